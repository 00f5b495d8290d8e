// Whether a program is worth parsing: it names both ends of some flow. All of it is derived from the catalogue and the rules.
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
import { mayHoldCommands } from './command-filter.ts';

/** The ends of flows that a text may hold, as bits. */
export type Ends = number;

const [SECRET, NETWORK, PROCESS, LOAD, DECODE, INPUT, QUERY, REMOVE, HOME, COMMAND, ALONE, ADDRESS] = Array.from(
  { length: 12 },
  (_, bit) => 1 << bit,
) as [Ends, Ends, Ends, Ends, Ends, Ends, Ends, Ends, Ends, Ends, Ends, Ends];

const FLOWS = [
  ALONE,
  SECRET | NETWORK,
  NETWORK | PROCESS,
  NETWORK | LOAD,
  DECODE | PROCESS,
  DECODE | LOAD,
  INPUT | PROCESS,
  INPUT | QUERY,
  INPUT | LOAD,
  REMOVE | HOME,
  COMMAND | PROCESS,
];

const ENDS_OF: Partial<Record<Role, Ends>> = {
  environment: SECRET,
  variable: SECRET,
  secret: SECRET,
  input: INPUT,
  request: NETWORK,
  client: NETWORK,
  socket: NETWORK,
  listen: NETWORK,
  lookup: NETWORK,
  download: NETWORK,
  upload: NETWORK,
  // Text that is evaluated may spell anything, and such calls are rare.
  evaluate: ALONE,
  defer: LOAD,
  shell: PROCESS,
  spawn: PROCESS,
  builder: PROCESS,
  load: LOAD,
  deserialise: LOAD,
  remove: REMOVE,
  query: QUERY,
  decode: DECODE,
  unpack: DECODE,
  buffer: DECODE,
  home: HOME,
  global: ALONE,
};

/** What must follow a name for it to count. Each leaves out only uses that the analysis gives no taint. */
const FOLLOWED_BY: Partial<Record<Role, RegExp>> = {
  load: /^(?!\s*\(?\s*["'][\w@./:-]+(?<!\/\/.*)["'])\s*[( ]\s*\S/,
  defer: /^\s*\(\s*[\w.]+\((?!\))/,
  unpack: /^\s*\(\s*(?:b?["'[\d]|\.\.\.|[A-Z_]{3}|\w+ ?[-^])|^\)?[,)]/,
  buffer: /^\s*\((?:\s*\[|[^;]*["'`](?:base64|hex))/,
  global: /^(?:\(\))?\s*(?:\[[^\]]*[+(]|\.__dict__|,.*\+)/,
};
const ONE_VARIABLE = /^\s*(?:\??\.(?:get|fetch)\s*\(\s*["']|\??\.(?=[A-Z])|[[(]\s*["'])?(?<=[."':])(\w+)/;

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
  const segments = name.split('.').filter((segment) => segment !== '*');
  const [last = '', owner] = [segments.at(-1), segments.at(-2)];
  if (!owner || last === 'environ' || !(isCommonWord(last) || last.length < 4)) {
    const word = /^(?:Function|import|require|load|bytes|request|Image|URL|ws|sh|bat)$/.test(last) ? `${last}(` : last;
    const imported = language === 'javascript' && word !== last ? [`${last}'`, `${last}"`] : [];
    return [
      { word, ends, role, language, isGlobal: !name.includes('.') },
      ...imported.map((word) => ({ word, ends, language })),
    ];
  }
  const isSource = role === 'environment' || role === 'input';
  if (!isSource && owner.length > 3 && !isCommonWord(owner)) return [{ word: owner, needs: last, ends, language }];
  // The module's name is too common to seek alone, so it is sought as it is used and as it is imported.
  const imports = { python: [`import ${owner} as`, `from ${owner} `], rust: [`${owner}::{`, `${owner} as`] }[
    language
  ] ?? [`${owner}'`, `${owner}"`];
  return [
    {
      word: `${owner}${language === 'rust' ? '::' : language === 'powershell' ? ']::' : '.'}${last}`,
      ends,
      role,
      language,
    },
    ...(role === 'input' || role === 'query' ? [] : imports.map((word) => ({ word, needs: last, ends, language }))),
  ];
}

/** Each term stands under its anchor. Sinks that are spelt with a mark or two are sought apart, in `SHORT_SINKS`. */
const terms = lazy(() => {
  const calls = [...LANGUAGES, { name: 'other', calls: OTHER_CALLS }].flatMap(({ name, calls }) =>
    apisOf(calls).flatMap((api) => termsOf(api.name, api.role, name)),
  );
  const longest = (path: string): string =>
    path.split('/').find((segment) => segment[0] === '.' && !/^\.(?:config|git)$/.test(segment)) ?? path;
  const all: Term[] = [
    ...calls,
    ...CREDENTIAL_PATHS.map((path): Term => ({ word: longest(path), ends: SECRET })),
    ...['/environ', '} = process', "['env']", '["env"]'].map((word): Term => ({ word, ends: SECRET })),
    ...BEHAVIOURS.flatMap(({ words = [] }) =>
      words.map((word): Term => ({ word, ends: /^['"]|^start/.test(word) ? COMMAND : ALONE })),
    ),
    ...commandSpecs().flatMap(({ words: [word = ''], role }): Term | [] =>
      /^(?:request|socket|decode)$/.test(role) && word.length > 3 && !/^(?:https?|fetch)$/.test(word)
        ? { word, ends: ADDRESS }
        : [],
    ),
    // A call that the catalogue lacks is a request when it is named like one and is given a URL.
    ...['http://', 'https://', 'wss://'].flatMap((word): Term[] => [
      { word, ends: ADDRESS, precededBy: /["'`=]$/ },
      {
        word,
        ends: NETWORK,
        precededBy:
          /(?:get|post|put|patch|request|send|fetch|upload|download|submit|http|open|beacon|import|src ?=)\w*[\s(]*(?:["']\w+["'],\s*)?f?["'`]$/i,
      },
      { word, ends: ALONE, precededBy: /import\w*\(["'`]$/ },
    ]),
    ...['.post(', '.put(', '.patch('].map(
      (word): Term => ({ word, ends: NETWORK, precededBy: /(?:client|session|http|api)\w*$/i }),
    ),
    ...['"~', "'~", '("/"', "('/'", 'HOME', 'USERPROFILE']
      .filter((word) => word.length > 2)
      .map((word): Term => ({ word, ends: HOME })),
    ...['"~"', "'~'", '"~/"', "'~/'"].map((word): Term => ({ word, ends: HOME })),
    ...['[::-1]', 'reverse(', '.reverse'].map((word): Term => ({ word, ends: DECODE, precededBy: /["')]\.?$/ })),
    { word: '//go:generate', ends: PROCESS },
    { word: ';base64,', ends: ALONE, precededBy: /javascript$/ },
  ];
  const byAnchor = new Map<string, Term[]>();
  for (const term of all.filter(({ word }) => word.length >= 3)) {
    const anchor = term.word.toLowerCase();
    const known = byAnchor.get(anchor) ?? [];
    if (known.length === 0) byAnchor.set(anchor, known);
    known.push(term);
  }
  return { anchors: [...byAnchor.keys()], lists: [...byAnchor.values()] };
});

const SHORT_SINKS: Record<Format, RegExp | undefined> = {
  ruby: /^[^#\n]*(?:`|%x|\bsh[ (])/m,
  other: /`|\bqx|\b(?:sh|bat) ["']/,
  javascript: /\$(?:\(.*\))?`/,
  notebook: /"\s*[!%]/,
};
/** The formats whose code is in another language's catalogue. Any other that is no language may hold all of them. */
const READ_AS: Record<Format, string | undefined> = { page: 'javascript', notebook: 'python' };

export const programAnchors = (): readonly string[] => terms().anchors;

const index = lazy(() => new AnchorIndex([terms().anchors]));
const isWordByte = (byte = 0): boolean => /\w/.test(String.fromCharCode(byte));

function counts(term: Term, bytes: Buffer, offset: number): boolean {
  const { word, role, language, isGlobal, precededBy } = term;
  const end = offset + word.length;
  if (
    !precededBy &&
    (isWordByte(word.charCodeAt(0)) || word[0] === '.') &&
    isWordByte(bytes[offset - 1]) &&
    (language || term.ends === SECRET)
  )
    return false;
  if (
    (language || term.ends & (SECRET | HOME)) &&
    isWordByte(word.charCodeAt(word.length - 1)) &&
    isWordByte(bytes[end])
  )
    return false;
  if ((language ? language !== 'powershell' : term.ends === HOME) && bytes.toString('latin1', offset, end) !== word)
    return false;
  const before = (): string => bytes.toString('latin1', Math.max(0, offset - 60), offset);
  if (
    isGlobal &&
    bytes[offset - 1] === 0x2e &&
    !/(?:window|global\w*|self|builtins_*|Kernel|Bun|cp|process|shell|["']\))\.$/.test(before())
  )
    return false;
  if (precededBy) return precededBy.test(before());
  if (!role) return true;
  const after = bytes.toString('latin1', word.endsWith('(') ? end - 1 : end, end + 300);
  if (role === 'environment' || role === 'variable') {
    const name = ONE_VARIABLE.exec(after)?.[1];
    return name === undefined || SECRET_NAME.test(name);
  }
  // A word in a comment or a sentence is followed by another word.
  if (
    isGlobal &&
    language !== 'ruby' &&
    language !== 'other' &&
    /^ [a-z]{2}/.test(after) &&
    !/^ (?:as|from|if|else|for)\b/.test(after)
  )
    return false;
  return FOLLOWED_BY[role]?.test(after) ?? true;
}

/** The ends of flows that a text names. `hits` are those of `programAnchors`, where they are known already. */
export function endsIn(
  format: Format,
  bytes: Buffer,
  hits: readonly AnchorHit[] = index().search(bytes)[0] ?? [],
): Ends {
  const { lists } = terms();
  const own = READ_AS[format] ?? format;
  const isAny = format === 'unknown' || format === 'other' || isScript(format);
  const text = lazy(() => bytes.toString('latin1'));
  const needed = new Map<string, boolean>();
  let ends = 0;
  for (const { anchor, offset } of hits) {
    for (const term of lists[anchor] ?? []) {
      if (
        (ends & term.ends) !== 0 ||
        (term.language && term.language !== own && !isAny) ||
        !counts(term, bytes, offset)
      )
        continue;
      if (term.needs && !needed.has(term.needs))
        needed.set(
          term.needs,
          new RegExp(`\\b${term.needs.replace('$', '\\$')}\\b`, own === 'powershell' ? 'i' : '').test(text()),
        );
      if (!term.needs || needed.get(term.needs)) ends |= term.ends;
    }
  }
  if (SHORT_SINKS[format] && (ends !== 0 || format !== 'javascript') && SHORT_SINKS[format].test(text()))
    ends |= PROCESS;
  if (isScript(format) || format === 'unknown')
    ends |= mayHoldCommands(text()) ? ALONE : format === 'powershell' ? PROCESS : 0;
  else if (ends & (PROCESS | ADDRESS) && !(ends & ALONE) && mayHoldCommands(stringsOf(text()))) ends |= COMMAND;
  return ends;
}

/** A program's commands are in its strings, so lines without a quote are left out. */
function stringsOf(text: string): string {
  return /<<[~-]?["']?[A-Z]|"""|`[^`\n]*$/m.test(text)
    ? text
    : (text.match(/["'`].*|[%q]x.*|go:generate.*/g)?.join('\n') ?? '');
}

/** Every end, for a change that is read whatever it adds. */
export const ANY_END: Ends = -1;

/** A new address gives an old request a new meaning. */
const touched = (added: Ends): Ends => (added & ADDRESS ? added | NETWORK | COMMAND : added);

/** Whether a text holds both ends of a flow, and the added lines at least one. */
export function holdsFlow(ends: Ends, added = ANY_END): boolean {
  return (
    FLOWS.some((flow) => (ends & flow) === flow && (touched(added) & flow) !== 0) ||
    ((ends & ALONE) !== 0 && (added & (NETWORK | DECODE)) !== 0)
  );
}

/** Whether two files hold the two ends of a flow between them, and the added lines at least one. */
export function joinInFlow(a: Ends, b: Ends, added: Ends): boolean {
  const gives = (from: Ends, to: Ends): boolean =>
    FLOWS.some(
      (flow) =>
        (from & flow) !== 0 &&
        (to & flow & ~from) !== 0 &&
        ((from | to) & flow) === flow &&
        (touched(added) & flow) !== 0,
    ) ||
    ((to & ALONE) !== 0 && (from & added & (NETWORK | DECODE)) !== 0);
  return gives(a, b) || gives(b, a);
}
