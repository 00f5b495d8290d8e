// The ends of flows that a file may hold, found without parsing it. The names are derived from the catalogue and the rules.
import { apisOf, isCommonWord, type Role } from '../../../../code/catalogue/calls.ts';
import { commandSpecs } from '../../../../code/catalogue/commands.ts';
import { CREDENTIAL_PATHS, SECRET_NAME } from '../../../../code/catalogue/secrets.ts';
import { type Format, isScript } from '../../../../code/formats.ts';
import { LANGUAGES } from '../../../../code/languages/index.ts';
import { OTHER_CALLS } from '../../../../code/languages/others.ts';
import { lazy } from '../../../../text/memo.ts';
import { AnchorIndex } from '../../../anchors.ts';
import type { AnchorHit } from '../../../rule.ts';
import { BEHAVIOURS } from '../behaviour/index.ts';
import { addressesIn, FORGES, isLocal } from '../hosts.ts';
import { endsOfCommands, HOLDS_PROGRAM } from './command-filter.ts';
import { END, type Ends, holdsFlow } from './ends.ts';

const ENDS_OF: Partial<Record<Role, Ends>> = {
  environment: END.secrets,
  variable: END.secrets,
  secret: END.secrets,
  input: END.input,
  request: END.network,
  client: END.network,
  socket: END.network,
  listen: END.network,
  lookup: END.network,
  download: END.network,
  upload: END.network,
  evaluate: END.evaluate,
  defer: END.evaluate,
  deserialise: END.evaluate,
  global: END.evaluate,
  shell: END.process,
  spawn: END.process,
  builder: END.process,
  load: END.load,
  remove: END.remove,
  query: END.query,
  decode: END.decode,
  buffer: END.decode,
  unpack: END.unpack,
  home: END.home,
};

/** What must follow a name for it to count. Each leaves out only uses to which the analysis gives no taint. */
const FOLLOWED_BY: Partial<Record<Role, RegExp>> = {
  load: /^(?!\s*\(?\s*["'](?!\/)[\w@./:-]+(?<!\/\/.*)["'])\s*[( ]\s*\S/,
  defer: /^\s*\(\s*[\w.]+\((?!\))/,
  buffer: /^\s*\((?:\s*\[|[^;]*["'`](?:base64|hex))/,
  global: /^(?:\(\))?\s*(?:\[|\.__dict__|,.*\+|;)/,
};
const ONE_VARIABLE = /^\s*(?:\??\.(?:get|fetch)\s*\(\s*["']|\??\.(?=[A-Z])|[[({]\s*["'])?(?<=[."':])(\w+)/;
const MEMBER = /^(?:\.|::)(?!default\b|promises\b|__|send\b|public_send\b|method\b)(\w+)/;
/** A line that is a comment, up to a place in it. A bracket could open code inside a string. */
const COMMENT = /\n[ \t]*(?:\/\/|#[ #]|\* [A-Z@a-z]+ )[^\n{]*$/;

interface Term {
  /** Sought without regard to case, and then checked as it is written. */
  word: string;
  ends: Ends;
  role?: Role;
  language?: string;
  /** It is a global name, and so no method. */
  isGlobal?: boolean;
  /** Another word that the text must hold. */
  needs?: string;
  precededBy?: RegExp;
}

function termsOf(name: string, role: Role, language: string): Term[] {
  const ends = ENDS_OF[role];
  if (!ends) return [];
  const segments = name.split('.');
  const [last = '', owner = '*'] = [segments.at(-1), segments.at(-2)];
  if (owner === '*' || last === 'environ' || !(isCommonWord(last) || last.length < 4)) {
    if (role === 'global' && /^(?:self|Object)$/.test(last)) return [];
    const word = /^(?:Function|import|require|load|bytes|request|Image|URL|ws|sh|bat|constructor)$/.test(last)
      ? `${last}(`
      : last;
    const term = {
      word,
      ends,
      role,
      language,
      isGlobal: segments.length === 1,
      precededBy: last === 'constructor' ? /\.$/ : undefined,
    };
    return language === 'javascript' && /^(?:ws|request)$/.test(last)
      ? [term, { word: `('${last}')`, ends, language }, { word: `from '${last}'`, ends, language }]
      : [term];
  }
  const isSource = role === 'environment' || role === 'input';
  if (!isSource && owner.length > 3 && !isCommonWord(owner) && !/^https?$/i.test(owner))
    return [{ word: owner, needs: last, ends, language }];
  // The module's name is too common to seek alone, so it is sought as it is used and as it is imported.
  const imports = {
    python: [
      `import ${owner} as`,
      `from ${owner} `,
      `__import__("${owner}"`,
      `__import__('${owner}'`,
      `import_module("${owner}"`,
      `import_module('${owner}'`,
    ],
    rust: [`${owner}::{`, `${owner} as`],
  }[language] ?? [`${owner}'`, `${owner}"`];
  const separators = { rust: ['::'], powershell: [']::'], ruby: ['.', '::'] }[language] ?? ['.'];
  return [
    ...separators.map((separator) => ({ word: owner + separator + last, ends, role, language })),
    ...(role === 'input' || role === 'query' || language === 'ruby'
      ? []
      : imports.map((word) => ({ word, needs: last, ends, language, precededBy: IMPORTED[language] }))),
  ];
}

/** What stands before a module's name where it is imported under a name that the catalogue cannot know. */
const IMPORTED: Record<string, RegExp | undefined> = {
  javascript: /(?:from |\()["'](?:node:|@\w+\/)?$/,
  go: /\w "[\w/]*$/,
  other: /$^/,
  powershell: /$^/,
};

const terms = lazy(() => {
  const languages = [...LANGUAGES, { name: 'other', calls: OTHER_CALLS }];
  const calls = languages.flatMap(({ name, calls }) =>
    apisOf(calls.filter(([, role]) => ENDS_OF[role])).flatMap((api) => termsOf(api.name, api.role, name)),
  );
  const telling = (path: string): string =>
    path.split('/').find((segment) => segment[0] === '.' && !/^\.(?:config|git)$/.test(segment)) ?? path;
  const termsFor = (words: readonly string[], ends: Ends, precededBy?: RegExp): Term[] =>
    words.map((word) => ({ word, ends, precededBy }));
  const tools = commandSpecs().flatMap(({ words: [word = ''], role }) =>
    /^(?:request|socket)$/.test(role) && word.length > 3 && !/^(?:https?|fetch)$/.test(word) ? word : [],
  );
  const schemes = ['http://', 'https://', 'wss://'];
  const all: Term[] = [
    ...calls,
    ...termsFor([...CREDENTIAL_PATHS.map(telling)], END.secrets, /[^\w)\]?]$/),
    ...termsFor(['} = process', "['env']", '["env"]'], END.secrets),
    ...termsFor(['/environ'], END.secrets, /proc\/\S+$/),
    ...termsFor(
      BEHAVIOURS.flatMap(({ words = [] }) => words),
      END.whole,
      /["'`][^\n]*$|<<[\s\S]*$|\n\s*$/,
    ),
    ...termsFor(tools, END.command, /\W$/),
    ...termsFor(schemes, END.address, /["'`=]$/),
    // A call that the catalogue lacks is a request when it is named like one and is given a URL.
    ...termsFor(
      schemes,
      END.network,
      /(?:get|post|put|patch|request|send|fetch|upload|download|submit|http|open|beacon|import|src ?=)\w*[\s(]*(?:["']\w+["'],\s*)?f?["'`]$/i,
    ),
    ...termsFor(schemes, END.whole, /import\w*\(["'`]$/),
    ...termsFor(['.post(', '.put(', '.patch('], END.network, /(?:client|session|http|api)\w*$/i),
    ...termsFor(['//go:generate'], END.process),
    ...termsFor([';base64,'], END.whole, /javascript$/),
  ];
  const byAnchor = new Map<string, Term[]>();
  for (const term of all) {
    const anchor = term.word.toLowerCase();
    if (anchor.length >= 3 && !byAnchor.get(anchor)?.push(term)) byAnchor.set(anchor, [term]);
  }
  return { anchors: [...byAnchor.keys()], lists: [...byAnchor.values()] };
});

/** Sinks that are spelt with a mark or two, too short to be anchors. */
const SHORT_SINKS: Record<Format, RegExp | undefined> = {
  ruby: /^[^#\n]*(?:`|%x|\bsh[ (])/m,
  other: /`|\bqx|\b(?:sh|bat) ["']/,
  javascript: /\$(?:\(.*\))?`/,
  notebook: /"\s*[!%]/,
};
/** The formats whose code is in another language's catalogue. */
const READ_AS: Record<Format, string | undefined> = { page: 'javascript', notebook: 'python' };

export const programAnchors = (): readonly string[] => terms().anchors;

const index = lazy(() => new AnchorIndex([terms().anchors]));
const WORD_BYTES = Uint8Array.from({ length: 256 }, (_, byte) => Number(/\w/.test(String.fromCharCode(byte))));
const isWordByte = (byte = 0): boolean => WORD_BYTES[byte] === 1;

function endsOfHit(term: Term, bytes: Buffer, offset: number): Ends {
  const { word, ends, role, language, isGlobal, needs, precededBy } = term;
  const end = offset + word.length;
  if (language && isWordByte(word.charCodeAt(0)) && isWordByte(bytes[offset - 1])) return 0;
  if ((language || ends === END.secrets) && isWordByte(word.charCodeAt(word.length - 1)) && isWordByte(bytes[end]))
    return 0;
  if (language && language !== 'powershell')
    for (let at = 0; at < word.length; at++) if (bytes[offset + at] !== word.charCodeAt(at)) return 0;
  const before = (offset < 100 ? '\n' : '') + bytes.toString('latin1', Math.max(0, offset - 100), offset);
  if (
    isGlobal &&
    bytes[offset - 1] === 0x2e &&
    !/(?:window|global\w*|self|builtins_*|Kernel|Bun|cp|process|shell|["']\))\.$/.test(before)
  )
    return 0;
  if ((precededBy && !precededBy.test(before)) || (word[0] !== '/' && COMMENT.test(before))) return 0;
  // `syscall.SIGTERM` is no use of `syscall.Exec`.
  const member = needs && MEMBER.exec(bytes.toString('latin1', end, end + 60))?.[1];
  if (member && member.toLowerCase() !== needs.toLowerCase()) return 0;
  if (!role) return ends;
  const after = bytes.toString('latin1', word.endsWith('(') ? end - 1 : end, end + 300);
  if (role === 'environment' || role === 'variable') {
    const name = ONE_VARIABLE.exec(after)?.[1];
    if (name !== undefined) return SECRET_NAME.test(name) ? END.token : 0;
    // One variable that is read by a name which is itself a value.
    if (/^(?:\[|\.get\(|\()\s*[\w.]+\s*[\]),]/.test(after)) return END.token;
  }
  // A word in a sentence is followed by another word.
  if (
    isGlobal &&
    language !== 'powershell' &&
    /^ [a-z]{2}/.test(after) &&
    !/^ (?:as|from|if|else|for)\b/.test(after) &&
    (language !== 'ruby' || /^ \w+ \w+ \w/.test(after))
  )
    return 0;
  return (role === 'load' && !isGlobal) || (FOLLOWED_BY[role]?.test(after) ?? true) ? ends : 0;
}

function endsOfCalls(
  language: string | undefined,
  bytes: Buffer,
  hits: readonly AnchorHit[],
  text: () => string,
): Ends {
  const { lists } = terms();
  const needed = new Map<string, boolean>();
  let ends = 0;
  for (const { anchor, offset } of hits) {
    for (const term of lists[anchor] as Term[]) {
      const { needs } = term;
      if (
        (ends & term.ends) !== 0 ||
        (term.language && language && term.language !== language) ||
        (needs && needed.get(needs) === false)
      )
        continue;
      const found = endsOfHit(term, bytes, offset);
      if (found && needs && !needed.has(needs))
        needed.set(
          needs,
          new RegExp(`\\b${needs.replace('$', '\\$')}\\b`, term.language === 'powershell' ? 'i' : '').test(text()),
        );
      if (!needs || needed.get(needs)) ends |= found;
    }
  }
  return ends;
}

/** The ends that a part of a file reaches through names which the file imports, such as `post` or an alias of a module. */
function endsOfImported(language: string | undefined, part: string, file: Buffer): Ends {
  const words = new Set(part.match(/[\w$]+/g));
  const imports =
    file
      .toString('latin1')
      .match(/^[ \t]*(?:import|from|use)\b.*|^[ \t]*(?:const|let|var|\})[^=\n]*= *require\(.*|^\t\w+ "[\w/]+"$/gm) ??
    [];
  const used = imports.filter((line) =>
    (
      line.replace(/["'].*["']|\b(?:import|from|use|const|let|var|as|type|require)\b/g, ' ').match(/[\w$]+/g) ?? []
    ).some((name) => words.has(name)),
  );
  if (used.length === 0) return 0;
  const lines = Buffer.from(used.join('\n'), 'latin1');
  return endsOfCalls(language, lines, index().search(lines)[0] ?? [], () => `${used.join('\n')}\n${part}`);
}

/** What is too common to seek in every file, and is sought once the other end of its flow has been seen. */
const OTHER_ENDS: [seen: Ends, pattern: RegExp, gives: Ends][] = [
  [END.evaluate, /reverse|\[::-1\]| \^ |-bxor|\[char|(?:\\x[\da-f]{2}){4}|\.pack\b/i, END.unpack],
  [
    END.unpack | END.process,
    /\[(?:\s*\w{2,4},){3}|(?:compress|decrypt|[sS]ync|pack)\w*\(\s*(?:b?["']|[A-Z_]{3})|\]\.pack|\bchr\(\d|CharCode\(\d/,
    END.decode,
  ],
  [END.token, /keys\((?:os|process)\.|\bin (?:os|process)\.|\bin ENV\b/, END.secrets],
  [END.remove, /["']~\/?["']|\(\s*["']\/["']|\bHOME\b|USERPROFILE/, END.home],
  [
    END.token | END.network,
    /["'`}][\w.-]*\.(?:com|net|org|io|dev|[a-z]{2}|xyz|top|app|site|fun)["'`:/]|\d\.\d+\.\d+\.\d/,
    END.address,
  ],
];
/** What a flow also needs before its end counts: a file must be written to be loaded, and a query is in SQL. */
const CONDITIONS: [end: Ends, pattern: RegExp][] = [
  [END.load, /write|download|retrieve|\.pipe\(|copy|https?:\/\/.*\.m?js|data:/i],
  [END.query, /["'`]\s*(?:select|insert|update|delete)\s/i],
];

/** A program's commands are in its strings, so the rest is left out where no string spans lines. */
function stringsOf(text: string): string {
  return /<<[~-]?["']?[A-Z]|"""|\[\s*$|`[^`\n]*$/m.test(text)
    ? text.replaceAll('\\n', '\n')
    : (text
        .match(/["'`].*|[%q]x.*|(?<=go:generate ).*/g)
        ?.join('\n')
        .replaceAll('\\n', '\n') ?? '');
}

const hasForeignHost = (text: string): boolean =>
  addressesIn(text).some((address) => !isLocal(address) && !FORGES.test(address.host));

/** The ends of flows that a text names. `hits` are those of `programAnchors`, where they are known already. `file` is the whole of which it is a part, whose imports explain its names. */
export function endsIn(format: Format, bytes: Buffer, hits?: readonly AnchorHit[], file?: Buffer): Ends {
  const text = lazy(() => bytes.toString('latin1'));
  const isCommands = isScript(format) || format === 'unknown';
  const holdsCalls = !isScript(format) || format === 'powershell' || HOLDS_PROGRAM.test(text());
  const language =
    (isCommands && format !== 'powershell') || format === 'other' ? undefined : (READ_AS[format] ?? format);
  let ends = holdsCalls ? endsOfCalls(language, bytes, hits ?? index().search(bytes)[0] ?? [], text) : 0;
  if (file && !isCommands) ends |= endsOfImported(language, text(), file);
  if ((ends !== 0 || format !== 'javascript') && SHORT_SINKS[format]?.test(text())) ends |= END.process;
  if (isCommands) ends = (ends & ~(END.command | END.address | END.whole)) | endsOfCommands(text());
  else if (ends & (END.process | END.command)) {
    const inStrings = endsOfCommands(stringsOf(text()));
    // Without a process in this file, its commands are only text, unless another file starts them.
    ends =
      (ends & ~END.command) | (ends & END.process ? inStrings & ~END.evaluate : holdsFlow(inStrings) ? END.command : 0);
    if (ends & END.process && holdsFlow(inStrings)) ends |= END.command;
  }
  for (const [end, pattern] of CONDITIONS) if (ends & end && !pattern.test(text())) ends &= ~end;
  for (const [seen, pattern, gives] of OTHER_ENDS)
    if ((ends & seen) === seen && !(ends & gives) && pattern.test(text())) ends |= gives;
  return isCommands && (text().includes('://') || ends & END.network) && hasForeignHost(text())
    ? ends | END.address
    : ends;
}
