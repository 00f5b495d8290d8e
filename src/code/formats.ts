// How a file is read, by its name. This loads no parser.
import { LANGUAGES } from './languages/index.ts';
import type { Language } from './languages/language.ts';
import { TOKEN_STYLES } from './languages/others.ts';

/** A language's name, or a kind of file that holds code. `unknown` is decided by the text. */
export type Format = string;

const SCRIPTS: Record<Format, string> = {
  shell: 'sh bash zsh ksh fish command bats envrc bashrc zshrc profile',
  batch: 'bat cmd',
  dockerfile: 'dockerfile',
  makefile: 'mk',
  yaml: 'yml yaml',
  settings: 'toml ini cfg service cron desktop tf gyp cmake csproj targets',
};

const BY_ENDING = new Map<string, Format>([
  ...Object.entries({ ...SCRIPTS, notebook: 'ipynb', page: 'html htm vue svelte astro' }).flatMap(([format, endings]) =>
    endings.split(' ').map((ending) => [ending, format] as const),
  ),
  ...Object.keys(TOKEN_STYLES).map((ending) => [ending, 'other'] as const),
  ...LANGUAGES.flatMap(({ name, grammars }) => Object.keys(grammars).map((ending) => [ending, name] as const)),
]);

const VARIANT = String.raw`(?:\.(?!md$|[jt]s$|go$|py$|pl$)[\w.-]+)?`;
const BY_NAME: [Format, RegExp][] = [
  ['dockerfile', new RegExp(`^(?:docker|container|earth)file${VARIANT}$`)],
  ['makefile', new RegExp(`^(?:(?:gnu)?make|just)file${VARIANT}$`)],
  ['shell', /^pkgbuild$/],
  ['ruby', /^(?:gem|rake|pod|vagrant|fast|cap|brew)file$/],
  ['other', /^jenkinsfile$/],
  ['settings', /^(?:cmakelists\.txt|pom\.xml|\.gitconfig)$/],
];

export const endingOf = (path: string): string => path.slice(path.lastIndexOf('.') + 1).toLowerCase();

export function formatOf(path: string): Format {
  const name = path.slice(path.lastIndexOf('/') + 1).toLowerCase();
  const named = /file|pkgb|cmakel|pom|gitc/.test(name)
    ? BY_NAME.find(([, pattern]) => pattern.test(name))?.[0]
    : undefined;
  if (name.endsWith('.md') && path.startsWith('.github/workflows/')) return 'yaml';
  if (name.endsWith('.xml') && path.includes('.idea/')) return 'settings';
  return named ?? BY_ENDING.get(endingOf(name)) ?? 'unknown';
}

export function formatByShebang(text: string): Format | undefined {
  const program = /^#!\s*\S*?(?:env (?:-\S+ )*)?([a-z-]+)[\d.]*(?:\s|$)(?<!env )/.exec(text)?.[1];
  if (!program) return undefined;
  return (
    LANGUAGES.find(({ interpreters }) => interpreters.includes(program))?.name ??
    (/sh$|bats/.test(program) ? 'shell' : 'other')
  );
}

/** Whether files of this format are made of commands. */
export const isScript = (format: Format): boolean => Object.hasOwn(SCRIPTS, format) || format === 'powershell';

export const languageNamed = (name: string): Language | undefined =>
  LANGUAGES.find((language) => language.name === name);
