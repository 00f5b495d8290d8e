// Code that a program runs: from a value, or from a file.
import type { Run } from './effects.ts';
import { baseName, writtenAt } from './files.ts';
import type { Machine } from './machine.ts';
import { connect, URL_START } from './network.ts';
import { HOLE, stringsIn, type Taint, unknown, type Value } from './values.ts';

export function reportRun(
  machine: Machine,
  as: Run['as'],
  by: string,
  taints: readonly Taint[],
  more?: Partial<Run>,
): void {
  machine.report({ kind: 'run', as, by, taints, detached: machine.detached, ...more });
}

/** Whether a hole starts a statement, and so is code itself, not a value within fixed code. Another hole may be empty. */
const STATEMENT_START = /(?:^|[;{\n]|\breturn |^\s*\()\s*(?:ǁ\d+ǁ)*$/;

/** Runs a value as source text. Known text is parsed and followed; what is unknown is reported with its taint. */
export function runCode(machine: Machine, language: string, code: Value, by: string): Value {
  const { heap } = machine;
  const as = language === 'shell' ? 'command' : 'code';
  const results = code.map((atom) => {
    if (typeof atom !== 'string') {
      reportRun(machine, as, by, heap.taintsOf([atom], 1));
      return unknown();
    }
    for (const { 0: hole, index } of atom.matchAll(HOLE)) {
      const taints = heap.taintsOf([hole], 1);
      // The shell's own reading tells a hole that is the program from one that is an argument.
      const partly = as === 'command' || !STATEMENT_START.test(atom.slice(Math.max(0, index - 40), index));
      if (taints.length > 0 || as === 'code') reportRun(machine, as, by, taints, { partly });
    }
    return machine.runText(language, atom);
  });
  return heap.union(results);
}

/** Runs the file at a path: an address, one that the program has written, or another file of the change. */
export function runPath(
  machine: Machine,
  path: string,
  args: Value[],
  by: string,
  language?: string,
): Value | undefined {
  if (URL_START.test(path)) {
    const taint: Taint = { kind: 'response', connection: connect(machine, 'request', [path]) };
    reportRun(machine, by === 'import' || by === 'importScripts' ? 'module' : 'code', by, [taint]);
    return unknown();
  }
  const inside = /^[~/]/.test(path) ? [] : machine.folders.slice(-1);
  const folders = [...inside, path].join('/').split(/[/\\]/).slice(0, -1);
  const clone = folders.flatMap((folder) => machine.heap.taintsOf(machine.files.get(`${folder}/`) ?? []));
  if (clone.length > 0) reportRun(machine, 'code', by, clone, { saved: path });
  const written = writtenAt(machine, path);
  if (!written) return machine.runFile(path, args, by === 'source' || by === '.');
  // A process substitution is a pipe, though it has a path.
  const saved = path.startsWith('/dev/fd/') ? undefined : path;
  const texts = stringsIn(written);
  const taints = machine.heap.taintsOf(
    written.filter((atom) => typeof atom !== 'string' || !/\w{3}/.test(atom.replace(HOLE, ''))),
    1,
  );
  if (taints.length > 0) reportRun(machine, 'code', by, taints, { saved, interpreted: language !== undefined });
  const readsAs = language ?? (/\.(?!sh$)\w+$/.test(baseName(path)) ? undefined : 'shell');
  return machine.heap.union([unknown(), ...texts.map((text) => (readsAs ? machine.runText(readsAs, text) : []))]);
}
