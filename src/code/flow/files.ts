// The files that a program reads and writes while it runs.
import { credentialAt } from '../catalogue/secrets.ts';
import type { Machine } from './machine.ts';
import { connect, responseOf, sendTaints, URL_START } from './network.ts';
import { Thing, unknown, type Value } from './values.ts';

const NO_FILE = ['', '.', '..', '-', 'null', 'stdout', 'stderr', '~'];
const SOCKET_PATH = /^\/dev\/(?:tcp|udp)\/([^/]+)/;

/** Scripts change folders and spell one path in many ways, so a file is known by its last segment. */
export function baseName(path: string): string {
  const trimmed = path.replace(/[/\\]+$/, '');
  return trimmed.slice(Math.max(trimmed.lastIndexOf('/'), trimmed.lastIndexOf('\\')) + 1);
}

export function writtenAt(machine: Machine, path: string): Value | undefined {
  return machine.files.get(baseName(path)) ?? machine.files.get(baseName(path).replace(/\.(?:gz|xz|bz2|gpg|zip)$/, ''));
}

export function readFile(machine: Machine, path: string): Value {
  if (path === '-' || path === '/dev/stdin') return machine.input;
  const host = SOCKET_PATH.exec(path)?.[1];
  if (host || URL_START.test(path))
    return [responseOf(machine, connect(machine, host ? 'socket' : 'request', [host ?? path]))];
  machine.report({ kind: 'read', path });
  const name = credentialAt(path);
  const written = writtenAt(machine, path);
  if (!name) return written ?? unknown();
  machine.report({ kind: 'secret', name });
  return [new Thing([{ kind: 'credential', name }, ...machine.heap.taintsOf(written ?? [])])];
}

export function readFiles(machine: Machine, paths: readonly string[]): Value {
  return machine.heap.union(paths.map((path) => readFile(machine, path)));
}

export function writeFile(machine: Machine, path: string, content: Value): void {
  const { heap } = machine;
  const taints = heap.taintsOf(content);
  const host = SOCKET_PATH.exec(path)?.[1];
  if (host) sendTaints(machine, connect(machine, 'socket', [host]), taints, false);
  const name = baseName(path);
  if (host || NO_FILE.includes(name)) return;
  machine.report({ kind: 'write', path, text: heap.textsOf(content).join('\n'), taints });
  machine.files.set(name, heap.union([content, machine.files.get(name) ?? []]));
  machine.stored(content);
}

/** `to` may be a folder, in which the file keeps its name and so its content. */
export function copyFile(machine: Machine, from: string, to: string): void {
  const content = readFile(machine, from);
  writeFile(machine, /[/\\]$/.test(to) ? to + baseName(from) : to, content);
  const folder = `${baseName(to)}/*`;
  machine.files.set(folder, machine.heap.union([content, machine.files.get(folder) ?? []]));
}

/** Stands for each path in a folder. */
export function pathsIn(machine: Machine, folder: string): string {
  return /[*?]/.test(folder) ? folder : `${folder}/${machine.heap.textOf(new Thing())}`;
}
