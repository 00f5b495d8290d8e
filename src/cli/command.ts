import { parseArgs } from 'node:util';
import { messageOf, UserError } from '../text/errors.ts';
import type { Io } from './io.ts';

export const EXIT = { passed: 0, blocked: 1, undecided: 2 } as const;

export interface Flag {
  type: 'string' | 'boolean';
  help: string;
  /** How the help names the flag's value, such as `FILE`. */
  value?: string;
  multiple?: boolean;
  default?: string;
  choices?: readonly string[];
}

type Flags = Record<string, Flag>;
type Single<F extends Flag> = F extends { type: 'boolean' }
  ? boolean
  : F extends { choices: readonly (infer Choice)[] }
    ? Choice
    : string;

export type FlagValues<F extends Flags> = {
  [Name in keyof F]: F[Name] extends { multiple: true }
    ? Single<F[Name]>[] | undefined
    : F[Name] extends { default: string }
      ? Single<F[Name]>
      : Single<F[Name]> | undefined;
};

interface Definition<F extends Flags> {
  /** The operands as the help shows them, such as `[PATH...]`. Without it the command takes none. */
  operands?: string;
  flags: F;
  examples: readonly string[];
  run(flags: FlagValues<F>, operands: string[], io: Io): Promise<number>;
}

export interface CommandName {
  name: string;
  summary: string;
}

export type Command = (named: CommandName, args: string[], io: Io) => Promise<number>;

export function helpTable(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}\n`).join('');
}

function flagRow([name, flag]: [string, Flag]): [string, string] {
  const value = flag.type === 'string' ? ` ${flag.value ?? flag.choices?.join('|') ?? 'VALUE'}` : '';
  const notes = `${flag.multiple ? ' (repeatable)' : ''}${flag.default ? ` (default: ${flag.default})` : ''}`;
  return [`--${name}${value}`, flag.help + notes];
}

function help({ name, summary }: CommandName, { operands, flags, examples }: Definition<Flags>): string {
  return [
    `Usage: sallyport ${name} [flags]${operands ? ` ${operands}` : ''}\n`,
    `${summary}.\n`,
    `Flags:\n${helpTable([...Object.entries(flags).map(flagRow), ['--help', 'Show this help']])}`,
    `Example:\n${examples.map((example) => `  ${example}\n`).join('')}`,
  ].join('\n');
}

function checkChoices(flags: Flags, values: Record<string, unknown>): void {
  for (const [name, { choices }] of Object.entries(flags)) {
    const unknown = [values[name] ?? []].flat().find((value) => choices?.includes(String(value)) === false);
    if (unknown !== undefined) throw new Error(`--${name} must be one of ${choices?.join(', ')}, not "${unknown}".`);
  }
}

function parse(name: string, args: string[], { flags, operands }: Definition<Flags>): ReturnType<typeof parseArgs> {
  try {
    const options = { ...flags, help: { type: 'boolean', short: 'h' } } as const;
    const parsed = parseArgs({ args, options, allowPositionals: operands !== undefined, tokens: true });
    // The last would win, and the other range would pass unread.
    if (parsed.tokens.filter((token) => token.kind === 'option' && token.rawName === '--git').length > 1) {
      throw new Error('--git can be given only once. Run the command for each range.');
    }
    checkChoices(flags, parsed.values);
    return parsed;
  } catch (error) {
    throw new UserError(messageOf(error).replace(/ To specify a positional.*/s, ''), `Run "sallyport ${name} --help".`);
  }
}

export function defineCommand<const F extends Flags>(definition: Definition<F>): Command {
  return async (named, args, io) => {
    const { values, positionals } = parse(named.name, args, definition);
    if (!values.help) return definition.run(values as FlagValues<F>, positionals, io);
    io.stdout.write(help(named, definition));
    return EXIT.passed;
  };
}
