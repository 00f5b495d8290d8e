// The words that betray an end of a flow. They are derived from the catalogue and the rules.
import { apisOf, isCommonWord, type Role } from '../../../../code/catalogue/calls.ts';
import { commandSpecs } from '../../../../code/catalogue/commands.ts';
import { CREDENTIAL_PATHS } from '../../../../code/catalogue/secrets.ts';
import { LANGUAGES } from '../../../../code/languages/index.ts';
import { OTHER_CALLS } from '../../../../code/languages/others.ts';
import { lazy } from '../../../../text/memo.ts';
import { BEHAVIOURS } from '../behaviour/index.ts';
import { END, type Ends } from './ends.ts';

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
  defer: END.defer,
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

export interface Term {
  /** Sought without regard to case, and then checked as it is written. */
  word: string;
  ends: Ends;
  role?: Role;
  language?: string;
  /** It is a global name, and so no method. */
  isGlobal?: boolean;
  /** Another word that the text must hold. */
  needs?: string;
  /** That word need not be the member that follows this one. */
  isLoose?: boolean;
  precededBy?: RegExp;
}

function termsOf(name: string, role: Role, language: string): Term[] {
  const ends = ENDS_OF[role];
  if (!ends) return [];
  const segments = name.split('.');
  const [last = '', owner = '*'] = [segments.at(-1), segments.at(-2)];
  // Go names the package at each use of it.
  const isTelling = !isCommonWord(last) && last.length >= 4 && (language !== 'go' || role === 'input');
  if (owner === '*' || last === 'environ' || isTelling) {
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
  // What a library's call gives is named after the library, however much stands between the two.
  if (segments.length > 2 && isCommonWord(owner) && !isCommonWord(segments[0] as string) && role === 'environment')
    return [{ word: segments[0] as string, needs: last, ends, language, isLoose: true }];
  const isSource = role === 'environment' || role === 'input';
  if (!isSource && owner.length > 3 && !isCommonWord(owner) && !/^https?$/i.test(owner))
    return [{ word: owner, needs: last, ends, role, language }];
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
  go: /[\w.] "[\w/]*$/,
  other: /$^/,
  powershell: /$^/,
};

/** The anchors, and for each the terms that are spelt so. */
export const terms = lazy(() => {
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
