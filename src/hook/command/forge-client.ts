// What a forge's command-line client would publish, by a table of its subcommands.
import { readArguments } from '../../code/shell/words.ts';
import { afterMark, type Content, INEXACT, splitAt, stringOf } from './content.ts';
import { pushOf } from './git.ts';
import { outputOf, type Program } from './programs.ts';
import type { Call } from './shell.ts';

/** Each list names options, with spaces between them. Those that take a value and are in no list are short for a name. */
export interface Subcommand {
  /** Text for people to read. */
  texts?: string;
  /** Files that hold such text. */
  bodies?: string;
  /** Files that are uploaded as they are. */
  files?: string;
  /** `key=value`, where `@path` reads a file. */
  fields?: string;
  /** Other options that take a value. It matters only where operands are files or text. */
  valued?: string;
  /** The operands from this one on are files. */
  filesFrom?: number;
  /** Whether the operands are text. */
  hasTextOperands?: boolean;
  /** When it takes its content from stdin. */
  readsStdin?(options: ReadonlySet<string>, operands: number): boolean;
  /** The commits that it sends, or whose messages it posts. */
  pushes?(given: Given): Parameters<typeof pushOf>[1] | false;
}

/** What a subcommand was given. */
interface Given {
  has(...options: string[]): boolean;
  option(...names: string[]): string | undefined;
  operand(at: number): string | undefined;
}

/** Whether no file is named. */
export const withoutOperands: Subcommand['readsStdin'] = (_, operands) => operands === 0;

/** Subcommands that write files here. */
const WRITES_FILES = /^(?:\w+ (?:checkout|clone|download|sync|develop|fork)|co|extension)\b|^pr merge$/;
const REPOSITORY = ['-R', '--repo'];
/** Fields of the API that name something. What a command looks up to fill them need not be known. */
const IDENTIFIER = /^(?:\w*(?:id|sha|number|oid)|owner|repo|name|ref|head|base|state|cursor|page|per_page)$/i;

const listOf = (names = ''): string[] => names.split(' ').filter(Boolean);

function publishOptions(name: string, subcommand: Subcommand, call: Call): void {
  const { args, stdin, shell } = call;
  const { texts, bodies, files, fields, valued, filesFrom = Number.POSITIVE_INFINITY } = subcommand;
  const { options, operands } = readArguments(args, [
    ...[texts, bodies, files, fields, valued].flatMap(listOf),
    ...REPOSITORY,
  ]);
  // An asset may carry a label after "#".
  const upload = (path: Content): Content =>
    [path, splitAt(path, /#/)?.[0] ?? []].flatMap((each) => shell.read(each, stdin));
  for (const { name: option, value } of options) {
    const [label, content] = [`the ${option} of ${name}`, shell.contentOf(value)];
    const is = (names?: string): boolean => listOf(names).includes(option);
    const [key, , field = []] = (fields && (is(fields) || is(texts)) && splitAt(content, /=/)) || [];
    const path = is(fields) ? afterMark(field, /@/) : undefined;
    const isIdentifier = key?.some((piece) => piece.kind === 'text' && IDENTIFIER.test(piece.text));
    if (path) shell.publish(label, shell.read(path, stdin), 'text');
    else if (is(bodies)) shell.publish(label, shell.read(content, stdin), 'text');
    else if (is(files)) shell.publish(label, upload(content), 'file');
    else if (is(texts) || is(fields)) shell.publish(label, content, isIdentifier ? 'argument' : 'text');
    else if (!is('-H --header')) shell.publish(label, content, 'argument');
  }
  const own = operands.slice(name.split(' ').length - 1).map((word) => shell.contentOf(word));
  for (const [at, content] of own.entries()) {
    shell.publish(`an argument of ${name}`, content, subcommand.hasTextOperands ? 'text' : 'argument');
    if (at >= filesFrom) shell.publish(`a file of ${name}`, upload(content), 'file');
  }
  const given = new Set(options.flatMap(({ name: option }) => (REPOSITORY.includes(option) ? [] : option)));
  if (subcommand.readsStdin?.(given, own.length)) shell.publish(`the input of ${name}`, stdin, 'file');

  const push = subcommand.pushes?.({
    has: (...names) => names.some((option) => given.has(option)),
    option: (...names) => shell.stringOf(options.findLast((option) => names.includes(option.name))?.value),
    operand: (at) => own[at] && stringOf(own[at]),
  });
  if (push) pushOf(call, push);
}

export const forgeClient =
  (client: string, subcommands: readonly [RegExp, Subcommand][]): Program =>
  (call) => {
    const { args, shell } = call;
    if (args.some(({ literal }) => literal === '--help')) return [INEXACT];
    const words = readArguments(args, REPOSITORY).operands.map((word) => shell.stringOf(word));
    const name = words[0] === 'api' ? 'api' : words.slice(0, 2).join(' ');
    const [, subcommand] = subcommands.find(([pattern]) => pattern.test(name)) ?? [];
    const fullName = `${client} ${name}`;
    if (subcommand) publishOptions(fullName, subcommand, call);
    if (WRITES_FILES.test(name))
      shell[/download|clone|extension/.test(name) ? 'changedFiles' : 'movedFiles'] ??= fullName;
    // What these print is the address of what they made.
    return subcommand && name !== 'api' ? [INEXACT] : outputOf(fullName);
  };
