/** How a file's text is read. `commands` is configuration that holds shell lines; `unknown` is read as code and as shell. */
export type Language =
  'javascript' | 'python' | 'ruby' | 'rust' | 'braces' | 'shell' | 'commands' | 'unknown' | 'prose' | 'data';

/** Who starts a file's commands unasked: a package manager or git, or an editor or agent that opens the project. */
export type Starter = 'install' | 'workspace';

const EXTENSIONS: [Language, string][] = [
  ['javascript', 'js mjs cjs jsx ts mts cts tsx vue svelte astro html htm gs'],
  ['python', 'py pyw pyi pyx pth bzl'],
  ['ruby', 'rb rake gemspec podspec ru pl pm'],
  ['rust', 'rs'],
  ['braces', 'go java kt kts scala groovy gradle cs c h cc cpp hpp m swift php dart lua sol zig'],
  ['shell', 'sh bash zsh ksh fish command bats ps1 psm1 bat cmd mk dockerfile envrc bashrc zshrc profile'],
  ['commands', 'yml yaml toml ini cfg service cron desktop tf gyp cmake csproj targets'],
  ['prose', 'md mdx mdc markdown rst txt adoc asciidoc org tex po pot rdoc 1 patch diff log'],
  ['data', 'json jsonc json5 jsonl lock sum mod svg css scss less map snap csv tsv xml properties strings xlf ftl arb'],
  ['data', 'golden out sql graphql proto pem gitignore gitattributes'],
];
const BY_EXTENSION = new Map(
  EXTENSIONS.flatMap(([language, list]) => list.split(' ').map((extension) => [extension, language] as const)),
);

const BY_NAME: [Language, RegExp][] = [
  ['shell', /(?:^|\/)(?:(?:docker|container|(?:gnu)?make|just)file(?:\.(?!md$|[jt]s$|go$|py$|pl$)[\w.-]+)?|pkgbuild)$/],
  ['ruby', /(?:^|\/)(?:gem|rake|pod|vagrant|fast)file$/],
  ['commands', /^\.github\/workflows\/[^/]+\.md$|cmakelists\.txt$|pom\.xml$|\.idea\/.+\.xml$|\.gitconfig$/],
  ['prose', /(?:^|\/)(?:readme|install|licen[sc]e|changelog|changes|news|notice|authors|contributing|\.\w+rules)$/],
];

export function languageOf(path: string): Language {
  const lower = path.toLowerCase();
  const named = BY_NAME.find((entry) => entry[1].test(lower));
  return named?.[0] ?? BY_EXTENSION.get(lower.slice(lower.lastIndexOf('.') + 1)) ?? 'unknown';
}

/** Lowers the path instead of ignoring case, which takes several times as long to compile. */
function names(...alternatives: string[]): Pick<RegExp, 'test'> {
  const pattern = new RegExp(`(?:^|/)(?:${alternatives.join('|')})$`);
  return { test: (path) => pattern.test(path.toLowerCase()) };
}

const INSTALL_SCRIPT = names(
  String.raw`setup\.py|build\.rs|extconf\.rb|[^/]+\.(?:gemspec|pth|gyp)|(?:site|user)customize\.py|gemfile`,
  String.raw`(?:pre|post)[-_]?install(?:\.\w+)?|\.pnpmfile\.cjs`,
  String.raw`(?:\.husky|\.?git-?hooks|\.git/hooks)/[^/]+|hooks/(?:pre|post)-(?:commit|checkout|merge|push)`,
  String.raw`\.?lefthook\.ya?ml|\.pre-commit-config\.ya?ml`,
);
const WORKSPACE_SCRIPT = names(
  String.raw`\.envrc|\.gitpod\.yml|\.(?:claude|cursor|gemini|codex|vscode)/(?:hooks/)?[^/]+\.(?:sh|[mc]?[jt]s|py|ps1)`,
  String.raw`\.codex/config\.toml|\.?mise\.toml`,
);

/** Settings in JSON whose values are commands. */
const HOOK_SETTINGS = names(
  String.raw`(?:package|composer|deno)\.json|\.?devcontainer\.json|[^/]*mcp[^/]*\.json|opencode\.jsonc?`,
  String.raw`\.vscode/(?:tasks|settings|launch)\.json|[^/]+\.code-workspace|\.zed/(?:tasks|settings)\.json`,
  String.raw`\.(?:claude|gemini|cursor|windsurf|kiro|github/hooks)/[^/]+\.json|hooks\.json|claude_desktop_config\.json`,
);

export const AGENT_INSTRUCTIONS = names(
  String.raw`(?:agents?|claude|gemini|skill|copilot-instructions)(?:\.local)?\.md|\.(?:cursor|windsurf|cline)rules`,
  String.raw`\.(?:claude|cursor|windsurf|clinerules|kiro|github/(?:instructions|prompts|agents))/.+\.mdc?`,
);

export const LOCK_FILE = names(
  String.raw`package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|pylock\.toml`,
  String.raw`(?:yarn|bun|poetry|uv|pdm|pipfile|cargo|gemfile|composer)\.lock`,
);

const REGISTRY_SETTINGS = names(
  String.raw`\.npmrc|\.yarnrc(?:\.yml)?|pip\.(?:conf|ini)|(?:bunfig|pyproject|uv|cargo)\.toml|pipfile|gemfile`,
  String.raw`(?:requirements/)?[\w.-]*(?:requirements|constraints)[\w.-]*\.(?:txt|in)|requirements/[^/]+\.(?:txt|in)`,
  String.raw`\.cargo/config(?:\.toml)?|\.bundle/config|go\.(?:mod|env)|package\.json`,
);

export const TEST_PATH =
  /(?:^|\/)(?:tests?|__tests__|spec|testdata|fixtures?|examples?)\/|[._-](?:test|spec)\.|\/test_/i;

export function starterOf(path: string): Starter | undefined {
  if (INSTALL_SCRIPT.test(path)) return 'install';
  return WORKSPACE_SCRIPT.test(path) ? 'workspace' : undefined;
}

const TRANSLATION = /(?:^|\/)(?:locales?|i18n|l10n|lang|translations?)\//i;

export function isCodeFile(path: string): boolean {
  const language = languageOf(path);
  return language !== 'prose' && language !== 'data' && !TRANSLATION.test(path);
}

// Asked about every change, so a look at the ending comes before the long pattern.
export function isHookSettings(path: string): boolean {
  return /\.(?:jsonc?|code-workspace)$/i.test(path) && HOOK_SETTINGS.test(path);
}

export function namesPackageSources(path: string): boolean {
  return LOCK_FILE.test(path) || REGISTRY_SETTINGS.test(path);
}
