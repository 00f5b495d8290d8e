import type { Command } from './commands.ts';

const ANY = ['*'];
const BUILDS = 'build test run check clippy bench publish restore task'.split(' ');
const NODE_SCRIPTS = 'ci i install run test t start exec build lint publish pack rebuild'.split(' ');
const PYTHON_PROJECTS = ['run', 'sync', 'install', 'build'];

/** The programs that run files of the folder they are in, with the subcommands that do. */
const SUBCOMMANDS = new Map<string, readonly string[]>([
  ...'npx bunx make cmake ninja tox nox pytest mvn gradle sbt rake bazel just pre-commit mkdocs jekyll eslint'
    .split(' ')
    .map((program) => [program, ANY] as const),
  ...['cargo', 'dotnet', 'swift', 'mix', 'flutter', 'dart', 'deno'].map((program) => [program, BUILDS] as const),
  ...['uv', 'poetry', 'pdm', 'hatch', 'pipenv'].map((program) => [program, PYTHON_PROJECTS] as const),
  ['npm', NODE_SCRIPTS],
  ['bun', NODE_SCRIPTS],
  ['go', ['test', 'run', 'generate']],
  ['composer', ['install', 'update']],
  ['bundle', ['install', 'exec']],
  ['docker', ['build', 'up']],
  ['docker-compose', ['build', 'up']],
  ['terraform', ['plan', 'apply']],
]);
/** Yarn and pnpm take any other word for the name of a script. */
const RUNS_NO_SCRIPT = ['config', 'cache', 'store', 'dlx', 'add', '-v', '--version', 'global', 'set'];
const INTERPRETER = /^(?:(?:ba|z)?sh|source|\.|python3?|node|tsx|ruby|perl|php|pwsh)$/;
const RELATIVE_FILE = /^(?!-)[\w.-]*(?:\.|(?<=.)\/)[\w./-]+$/;
/** The options of npm and its kin that take a value before the subcommand. */
const VALUED = ['--prefix', '--cwd', '--dir', '-C', '-w', '--workspace', '--filter', '-f'];

function installsProject(args: readonly string[]): boolean {
  const at = args.indexOf('install');
  return at >= 0 && args.slice(at + 1).some((arg) => arg === '-r' || arg === '-e' || /^\.(?!\w)/.test(arg));
}

/** Whether a command runs files of the folder that it starts in. */
export function runsProjectCode({ program, args, text }: Command): boolean {
  const operands = args.filter((arg, at) => arg[0] !== '-' && !VALUED.includes(args[at - 1] ?? ''));
  const [first = '', second = ''] = operands;
  if (/^(?:\.\/[\w.-]|[\w.-]+\/[\w./-]+\.(?:sh|py)(?: |$))/.test(text)) return true;
  if (/^(?:npm|pnpm|yarn|bun)$/.test(program) && /^(?:|ci|i|install)$/.test(first)) {
    if (args.some((arg) => /^(?:--ignore-scripts|-g|--global)\b/.test(arg))) return false;
  }
  if (program === 'yarn' || program === 'pnpm') return !RUNS_NO_SCRIPT.includes(first || (args[0] ?? ''));
  if (/^pip3?$/.test(program) || /^pip3?$/.test(first)) return installsProject(args);
  if (/^python3?$/.test(program) && args.includes('-m')) return /^(?:pytest|unittest|build|tox)$/.test(first);
  if (INTERPRETER.test(program)) return !args.includes('-c') && RELATIVE_FILE.test(first);
  const subcommands = SUBCOMMANDS.get(program) ?? [];
  return subcommands === ANY || subcommands.includes(/^(?:compose|buildx)$/.test(first) ? second : first);
}
