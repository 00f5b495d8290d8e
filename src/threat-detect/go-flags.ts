import { helpTable } from '../cli/command.ts';
import { UserError } from '../text/errors.ts';
import { parseBoolean, parseDuration, parseInteger } from './go-values.ts';

interface Values {
  string: string;
  strings: string[];
  boolean: boolean;
  /** A boolean whose value may also be the next word. */
  answer: boolean;
  integer: number;
  duration: number;
}

type Flags = Record<string, { type: keyof Values; help: string }>;

export interface ParsedFlags<F extends Flags> {
  values: { [Name in keyof F]?: Values[F[Name]['type']] };
  /** The first word that is no flag, and all that follows it. */
  operands: string[];
  help: boolean;
}

const asWritten = { parse: (text: string): string => text, expected: 'text' };
const asBoolean = { parse: parseBoolean, expected: 'true or false' };
const READERS = {
  string: asWritten,
  strings: asWritten,
  boolean: asBoolean,
  answer: asBoolean,
  integer: { parse: parseInteger, expected: 'a whole number' },
  duration: { parse: parseDuration, expected: 'a duration such as 90s or 5m' },
};

function takesNextWord(type: keyof Values, next: string | undefined): boolean {
  return type === 'answer' ? next !== undefined && !next.startsWith('-') : type !== 'boolean';
}

/** Reads a command line as Go's `flag` package does: one dash or two, and no flags after the first operand. */
export function parseGoFlags<const F extends Flags>(flags: F, args: readonly string[]): ParsedFlags<F> {
  const values: Record<string, unknown> = {};
  const words = [...args];
  let help = false;
  while (!help && /^-./s.test(words[0] ?? '')) {
    const word = words.shift() ?? '';
    if (word === '--') break;
    const [, name, attached] = /^--?([^-=][^=]*)(?:=(.*))?$/s.exec(word) ?? [];
    if (name === undefined) throw new UserError(`bad flag syntax: ${word}`);
    help = name === 'h' || name === 'help';
    if (help) continue;
    const type = Object.hasOwn(flags, name) ? flags[name]?.type : undefined;
    if (!type) throw new UserError(`flag provided but not defined: -${name}`);
    const text = attached ?? (takesNextWord(type, words[0]) ? words.shift() : 'true');
    if (text === undefined) throw new UserError(`flag needs an argument: -${name}`);
    const value = READERS[type].parse(text);
    if (value === undefined) {
      throw new UserError(`invalid value "${text}" for flag -${name}: expected ${READERS[type].expected}`);
    }
    values[name] = type === 'strings' ? [values[name] ?? [], value].flat() : value;
  }
  return { values: values as ParsedFlags<F>['values'], operands: words, help };
}

export function usage(synopsis: string, flags: Flags, example: string): string {
  const rows = Object.entries(flags).map(([name, { type, help }]): [string, string] => [
    type === 'boolean' ? `--${name}` : `--${name} ${type.toUpperCase()}`,
    help,
  ]);
  return `Usage: ${synopsis}\n\nFlags:\n${helpTable(rows)}\nExample:\n  ${example}\n`;
}
