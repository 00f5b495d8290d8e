// Finds a command in the catalogue, and sorts its arguments by what its row says of them.
import { lazy, memoised } from '../../text/memo.ts';
import { type CommandSpec, commandSpecs } from '../catalogue/commands.ts';
import { invocationOf, isWrapper } from '../shell/invocation.ts';
import type { Word } from '../shell/syntax.ts';
import { readArguments, wordOf } from '../shell/words.ts';
import { baseName } from './files.ts';

const KINDS = ['address', 'data', 'header', 'login', 'file', 'save', 'code', 'other'] as const;
type Kind = (typeof KINDS)[number];

export interface CommandLine {
  /** In lower case, without its folder, its version or `.exe`. */
  program: string;
  /** The program as it is written. */
  path: string;
  args: string[];
  wrappers: string[];
  spec?: CommandSpec;
  /** What follows the program and its subcommands, without the options. */
  readonly operands: string[];
  has(...options: string[]): boolean;
  values(kind: Kind): string[];
}

const byProgram = lazy(() => {
  const specs = new Map<string, CommandSpec[]>();
  // Rows with a condition or a subcommand come before the plain one.
  const narrowness = ({ words, when }: CommandSpec): number => words.length + (when ? 1 : 0);
  for (const spec of commandSpecs().sort((a, b) => narrowness(b) - narrowness(a))) {
    const [program = ''] = spec.words;
    if (!specs.get(program)?.push(spec)) specs.set(program, [spec]);
  }
  return specs;
});

export const programOf = memoised((path): string => {
  const name = baseName(path) || path;
  return name
    .toLowerCase()
    .replace(/\.exe$|^[@+]/g, '')
    .replace(/^(python|pypy|pip|php|perl|ruby|lua)[\d.]+$/, '$1');
});

export const isCatalogued = (path: string): boolean => byProgram().has(programOf(path));

const asWord = (value: string): Word =>
  wordOf([{ kind: 'text', value, quoted: true, start: 0, end: 0 }], { start: 0, end: 0 });
const asText = (word: Word | undefined): string => word?.literal ?? '';

/** The arguments after the subcommands, if those are there. Options may stand between them. */
function after(subcommands: string[], args: string[]): string[] | undefined {
  let rest = args;
  for (const subcommand of subcommands) {
    const at = rest.slice(0, 5).indexOf(subcommand);
    if (at === -1 || (at > 0 && rest[0]?.[0] !== '-')) return undefined;
    rest = rest.slice(at + 1);
  }
  return rest;
}

/** PowerShell and Windows have no groups of short options, and ignore case. */
function readWindowsArguments(args: string[], valued: string[]): { options: [string, string][]; operands: string[] } {
  const [options, operands]: [[string, string][], string[]] = [[], []];
  for (let at = 0; at < args.length; at++) {
    const [arg, name] = [args[at] as string, (args[at] as string).toLowerCase()];
    if (valued.includes(name))
      options.push([name, /^(?:-c|-command|\/[ck])$/.test(name) ? args.splice(at + 1).join(' ') : (args[++at] ?? '')]);
    else if (/^(?:-[a-z]+|\/[a-z]{1,12})$/.test(name)) options.push([name, '']);
    else operands.push(arg);
  }
  return { options, operands };
}

const WINDOWS_PROGRAM =
  /^[a-z]+-[a-z]+$|^(?:iwr|irm|iex|gc|gci|saps|start|pwsh|powershell|cmd|reg|certutil|bitsadmin|schtasks|openssl)$/;

function unwrapped(words: readonly string[]): { words: readonly string[]; wrappers: string[] } {
  if (!isWrapper(programOf(words[0] ?? ''))) return { words, wrappers: [] };
  const command = { assignments: [], redirects: [], words: words.map(asWord), start: 0, end: 0 };
  const { name, args, wrappers } = invocationOf({ kind: 'command', ...command }, false);
  return { words: [name, ...args].map(asText), wrappers };
}

const optionsIn = memoised((listed) => (listed ? listed.split(' ') : []));

export function readCommandLine(words: readonly string[]): CommandLine {
  const {
    words: [path = '', ...args],
    wrappers,
  } = unwrapped(words);
  const program = programOf(path);
  const fits = ({ words, when }: CommandSpec): boolean =>
    after(words.slice(1), args) !== undefined && (!when || args.some((arg) => when.test(arg)));
  const spec = byProgram().get(program)?.find(fits);
  const rest = (spec && after(spec.words.slice(1), args)) ?? args;
  const listed = (kind: Kind): string[] => optionsIn(spec?.[kind] ?? '');
  const read = lazy((): ReturnType<typeof readWindowsArguments> => {
    const valued = KINDS.flatMap(listed);
    if (WINDOWS_PROGRAM.test(program) && program !== 'ts-node') return readWindowsArguments([...rest], valued);
    const { options, operands } = readArguments(
      rest.map(asWord),
      valued,
      spec?.role === 'interpret' || spec?.role === 'remote',
    );
    return { options: options.map(({ name, value }) => [name, asText(value)]), operands: operands.map(asText) };
  });
  return {
    program,
    path,
    args,
    wrappers,
    spec,
    get operands() {
      return read().operands;
    },
    has: (...names) => read().options.some(([name]) => names.includes(name)),
    values: (kind) =>
      read()
        .options.filter(([name]) => listed(kind).includes(name))
        .map(([, value]) => value),
  };
}
