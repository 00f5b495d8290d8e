import { writeFile } from './files.ts';
import type { Machine } from './machine.ts';
import { sendTaints } from './network.ts';
import { runProcess } from './processes.ts';
import { atomsOf, thingsIn, type Value } from './values.ts';

const MOST_ITEMS = 256;

/** Puts data into whatever a value is: a connection, a file, a process's input, a buffer or a collection. */
export function feed(machine: Machine, target: Value, data: Value, depth = 0): void {
  for (const thing of thingsIn(target)) {
    if (thing.declares || data.includes(thing)) continue;
    if (thing.connection) sendTaints(machine, thing.connection, machine.heap.taintsOf(data), false);
    else if (thing.process) runProcess(machine, thing.process, data);
    else if (thing.paths)
      for (const path of thing.paths) machine.placedAt(thing.openedAt, () => writeFile(machine, path, data));
    else {
      thing.items ??= [];
      const last = thing.items.length >= MOST_ITEMS ? thing.items.splice(-1) : [];
      thing.items.push(machine.heap.union([...last, data]));
      machine.stored(data);
      if (thing.wraps && depth < 4) feed(machine, thing.wraps, data, depth + 1);
    }
  }
}

/** The arguments that are functions: the program's own, or a library's. */
export function callablesIn(
  values: readonly Value[],
  isCatalogued: (name: string, unbound?: boolean) => boolean,
): Value {
  return atomsOf(values).filter(
    (atom) =>
      typeof atom !== 'string' &&
      (atom.closure || (atom.name && atom.taints.length === 0 && isCatalogued(atom.name, atom.unbound))),
  );
}
