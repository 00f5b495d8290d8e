import type { CommandLine } from './command-line.ts';
import type { Machine } from './machine.ts';
import { elementsOf } from './members.ts';
import { listOf, Thing, thingsIn, unknown, type Value } from './values.ts';

/** The shell's own commands that move values or change the folder. */
export function builtIn(machine: Machine, { program, args }: CommandLine): Value | undefined {
  const operands = args.filter((arg) => arg[0] !== '-');
  const { folders, heap } = machine;
  switch (program) {
    case 'read':
    case 'mapfile':
    case 'readarray': {
      const value = heap.union(
        elementsOf(machine, heap.taintsOf(machine.input).length > 0 ? machine.input : unknown()).map(
          ({ value }) => value,
        ),
      );
      for (const name of operands) machine.setVariable(name, value);
      return [];
    }
    case 'shift':
      machine.setVariable(
        '@',
        listOf(thingsIn(machine.variable('@') ?? [])[0]?.items?.slice(Number(args[0] ?? 1)) ?? []),
      );
      for (let at = 1; at < 10; at++)
        machine.setVariable(`${at}`, thingsIn(machine.variable('@') ?? [])[0]?.items?.[at - 1] ?? unknown());
      return [];
    case 'pushd':
      folders.push(operands[0] ?? folders.at(-1) ?? '.');
      return [];
    case 'popd':
      folders.pop();
      return [];
    case 'cd':
    case 'set-location':
      folders.splice(-1, 1, operands[0] ?? '~');
      return [];
    case 'mktemp':
    case 'new-temporaryfile':
      return [`/tmp/${heap.textOf(new Thing())}`];
    case 'join-path':
      return [operands.join('/')];
    case 'which':
    case 'realpath':
    case 'readlink':
    case 'resolve-path':
    case 'command':
      return operands.slice(-1);
    case 'trap':
      return machine.runText('shell', args[0] ?? '');
    case '<(': {
      const path = `/dev/fd/${heap.textOf(new Thing())}`;
      machine.files.set(path.slice(8), machine.input);
      return [path];
    }
    default:
      return undefined;
  }
}
