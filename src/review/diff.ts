import { createHash } from 'node:crypto';
import { ChangeEvidence } from '../engine/changes.ts';
import type { Spared } from '../engine/presentation.ts';
import type { Evidence } from '../engine/task.ts';
import type { Changes } from '../git/change.ts';
import { type Row, rowsOf } from './rows.ts';

export const DIFF = 'diff';

/** The net change, collected while the rules read it, for a model and for comments on its lines. */
export class NetDiff {
  readonly seen: ChangeEvidence;
  readonly #added = createHash('sha256');
  #pieces: Map<string, Evidence[]> | undefined;
  readonly #rows = new Map<string, Row[]>();

  constructor(isSpared: Spared) {
    this.seen = new ChangeEvidence(isSpared);
  }

  async *watch(changes: Changes): Changes {
    for await (const batch of this.seen.watch(DIFF, changes)) {
      for (const change of batch) if (change.kind === 'file') this.#added.update(change.added);
      yield batch;
    }
  }

  get evidence(): readonly Evidence[] {
    return this.seen.evidence;
  }

  get unshown(): ReadonlySet<string> {
    return this.seen.unshown;
  }

  /** A very large file comes in several. */
  piecesOf(path: string): Evidence[] {
    if (!this.#pieces) {
      const pieces = new Map<string, Evidence[]>();
      for (const item of this.evidence) pieces.set(item.name, [...(pieces.get(item.name) ?? []), item]);
      this.#pieces = pieces;
    }
    return this.#pieces.get(path) ?? [];
  }

  rowsIn(path: string): Row[] {
    const rows = this.#rows.get(path) ?? this.piecesOf(path).flatMap(rowsOf);
    this.#rows.set(path, rows);
    return rows;
  }

  get changedLines(): number {
    return this.evidence.reduce((sum, { text }) => sum + (text.match(/^[+-]/gm)?.length ?? 0), 0);
  }

  digest(): string {
    return this.evidence.reduce((hash, { text }) => hash.update(`${text}\0`), this.#added.copy()).digest('hex');
  }
}
