// Processes that a program starts through a library.
import { runCommand } from './commands.ts';
import { type Machine, withDetached, withInput } from './machine.ts';
import { runCode } from './running.ts';
import { type Process, stringsIn, Thing, thingsIn, type Value } from './values.ts';

/** A named argument, or a field of an object of options. */
export function optionOf(args: Thing, name: RegExp): Value {
  const holders = [args, ...thingsIn((args.items ?? []).flat()).filter((thing) => !thing.name)];
  return holders.flatMap(({ fields }) => [...(fields ?? [])].flatMap(([key, value]) => (name.test(key) ? value : [])));
}

/** The words that arguments make. Lists give their elements, and options and callbacks give none. */
export function wordsIn(values: readonly Value[], depth = 0): Value[] {
  return values.flatMap((value) => {
    const list = thingsIn(value).find(({ items }) => items);
    if (list?.items && depth < 3)
      return [...wordsIn(list.items, depth + 1), ...(list.taints.length > 0 ? [[new Thing(list.taints)]] : [])];
    return thingsIn(value).some(({ closure, fields, name }) => closure || (fields && !name)) ? [] : [value];
  });
}

function resultOf(machine: Machine, process: Process, printed: Value): Value {
  return [new Thing(machine.heap.taintsOf(printed), { process, name: '?.process' })];
}

/** A command line is one word for the shell's `-c`. */
export function runProcess(machine: Machine, process: Process, input: Value): Value {
  const run = (): Value => machine.placedAt(process.site, () => runCommand(machine, process.words));
  const printed = withInput(machine, input.length > 0 ? input : machine.input, () =>
    withDetached(machine, process.detached, run),
  );
  return resultOf(machine, process, printed);
}

export function startProcess(
  machine: Machine,
  args: Thing,
  index: number,
  role: 'shell' | 'spawn' | 'builder',
  by: string,
): Value {
  const given = [
    ...(args.items ?? []).slice(index),
    ...[optionOf(args, /^(?:args|cmd|command)$/)].filter((value) => value.length > 0),
  ];
  const [first = []] = given;
  const isOn = (name: RegExp): boolean => optionOf(args, name).some((atom) => atom !== 'false' && atom !== '0');
  const detached = isOn(/^(?:detached|start_new_session|creationflags)$/);
  const isList = thingsIn(first).some(({ items }) => items);
  // Ruby, C# and the like take either one command line, or a program and its arguments.
  const hasArguments =
    machine.language !== 'python' &&
    given.length > 1 &&
    !stringsIn(first).some((text) => /\s/.test(text)) &&
    stringsIn(given[1] ?? []).some((text) => !/^[rw]b?\+?$/.test(text));
  const words = wordsIn(
    role === 'shell' && !hasArguments
      ? [first, ...given.slice(1).filter((value) => thingsIn(value).some(({ items }) => items))]
      : given,
  );
  const isLine =
    isOn(/^shell$/) ||
    (role === 'shell' && !isList && !hasArguments && words.length === 1) ||
    (machine.language === 'other' &&
      words.length === 2 &&
      stringsIn(words[1] ?? []).some((text) => /^[-/]\w+ /.test(text)));
  const process = { words, detached, site: machine.site() };
  if (role === 'builder') return [new Thing([], { process, name: '?.builder' })];
  const streams = [
    ...optionOf(args, /^(?:input|stdin|in)$/),
    ...thingsIn(optionOf(args, /^stdio$/)).flatMap(({ items }) => items?.[0] ?? []),
  ];
  const input = streams.filter((atom) => typeof atom !== 'string' || !/^(?:pipe|inherit|ignore)$/.test(atom));
  if (!isLine) return runProcess(machine, process, input);
  const line = machine.heap.concat(words, ' ');
  const run = (): Value => runCode(machine, 'shell', line, by);
  const printed = withInput(machine, input.length > 0 ? input : machine.input, () =>
    withDetached(machine, detached, run),
  );
  return resultOf(machine, { ...process, words: [['sh'], ['-c'], line] }, printed);
}
