import type { FileChange } from '../../../../git/change.ts';
import type { Task } from '../../../tasks/task.ts';
import type { Ends } from './ends.ts';
import type { GatheredProgram, ProgramOptions } from './program.ts';

/** @limit Code that is followed from file to file, with both sides of each edited file | The rest is followed apart from it. */
export const MAX_GATHERED_BYTES = 16 * 1024 * 1024;

export interface InCommit {
  /** The input. */
  file: string;
  commit?: string | undefined;
}

export interface Placed<Place> {
  change: FileChange;
  program: GatheredProgram;
  place: Place;
}

export interface PlacedTask<Place> {
  task: Task;
  /** For each of the task's changes. */
  places: Place[];
}

export const sizeOf = ({ change, program }: Placed<unknown>): number =>
  1024 + change.added.length + 2 * (program.whole?.versions?.after.length ?? 0);

export const endsOf = (files: readonly Placed<unknown>[]): Ends =>
  files.reduce((ends, { program }) => ends | program.ends, 0);

export function taskOf<Place>(files: readonly Placed<Place>[], options: ProgramOptions): PlacedTask<Place> {
  const [changes, programs] = [files.map(({ change }) => change), files.map(({ program }) => program)];
  return { task: { kind: 'programs', changes, programs, options }, places: files.map(({ place }) => place) };
}

/** The files of one commit that wait to be judged together. */
export class Gathering<Place> {
  files: Placed<Place>[] = [];
  #bytes = 0;

  get isFull(): boolean {
    return this.#bytes > MAX_GATHERED_BYTES;
  }

  add(file: Placed<Place>): void {
    this.files.push(file);
    this.#bytes += sizeOf(file);
  }

  take(): Placed<Place>[] {
    this.#bytes = 0;
    return this.files.splice(0);
  }
}
