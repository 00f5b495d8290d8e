import type { Change, Changes, FileChange, Hunk } from '../git/change.ts';
import type { Unexamined } from '../scan/finding.ts';
import { maskSecrets, WITHHELD } from '../scan/secrets.ts';
import { maskedHunks } from './masked-hunks.ts';
import { NOTES, presentationOf, type Spared, withOldLinesCut } from './presentation.ts';
import type { Evidence } from './task.ts';

// More than twice what the default budget of tokens can read.
/** @limit Changes kept for the model | The rest is unexamined. */
const MAX_BYTES = 8 * 1024 * 1024;

function headline({ status, path, oldPath, mode, oldMode }: FileChange): string {
  const source = oldPath ? ` from ${JSON.stringify(oldPath)}` : '';
  const before = oldMode && oldMode !== mode ? `${oldMode} -> ` : '';
  const modes = mode && (before || mode !== '100644') ? `, mode ${before}${mode}` : '';
  return `${status} ${JSON.stringify(path)}${source}${modes}`;
}

const linesOf = (hunks: readonly Hunk[]): string[] =>
  hunks.flatMap(({ oldStart, newStart, lines }) => [`@@ -${oldStart} +${newStart} @@`, ...lines]);

/** Collects streams of changes as evidence. Their gaps are left to the scanner, which reports them. */
export class ChangeEvidence {
  readonly evidence: Evidence[] = [];
  readonly unexamined: Unexamined[] = [];
  /** The files whose lines the rules alone read. */
  readonly unshown = new Set<string>();
  readonly #isSpared: Spared | undefined;
  /** The added lines that have been shown for each path. */
  readonly #shown = new Map<string, Set<string>>();
  #bytes = 0;

  constructor(isSpared?: Spared) {
    this.#isSpared = isSpared;
  }

  /** Passes the changes on, so that one reading serves the rules and the model. */
  async *watch(file: string, changes: Changes): Changes {
    for await (const batch of changes) {
      for (const change of batch) await this.#take(file, change);
      yield batch;
    }
  }

  async add(file: string, changes: Changes): Promise<void> {
    for await (const _batch of this.watch(file, changes));
  }

  async #take(file: string, change: Change): Promise<void> {
    if (change.kind === 'gap' || (change.kind === 'file' && !this.#isNew(change))) return;
    if (this.#bytes > MAX_BYTES) {
      if (this.unexamined.some((entry) => entry.file === file && entry.path === undefined)) return;
      const reason = `Changes beyond the first ${MAX_BYTES / 2 ** 20} MB were read by the rules alone, not by the model.`;
      this.unexamined.push({ file, reason, cause: 'limit' });
      return;
    }
    const { commit } = change;
    const evidence: Evidence =
      change.kind === 'message'
        ? { name: `commit message${commit ? ` ${commit.slice(0, 7)}` : ''}`, text: change.text.toString() }
        : { name: change.path, path: change.path, ...(await this.#present(file, change)) };
    this.#bytes += evidence.text.length;
    this.evidence.push({ ...evidence, file, commit });
  }

  /** The net change of a range is worth its tokens only where a merge brought in something that no commit shows. */
  #isNew({ path, added, binary, net, rulesOnly }: FileChange): boolean {
    if (rulesOnly || this.#bytes > MAX_BYTES) return !rulesOnly;
    const lines = binary ? [] : added.toString().split('\n').filter(Boolean);
    const shown = this.#shown.get(path);
    if (net && shown && lines.every((line) => shown.has(line))) return false;
    const all = shown ?? new Set();
    for (const line of lines) all.add(line);
    this.#shown.set(path, all);
    return true;
  }

  async #present(file: string, change: FileChange): Promise<Pick<Evidence, 'text' | 'diff' | 'about'>> {
    const asDiff = (lines: readonly string[]) => ({ diff: true, text: [headline(change), ...lines].join('\n') });
    const presentation = presentationOf(change, this.#isSpared);
    if (presentation !== 'lines' && presentation !== 'new lines') {
      if (!change.container) this.unshown.add(change.path);
      if (presentation !== 'packages') return asDiff([NOTES[presentation]]);
      const { describeLockChange } = await import('./lock-changes.ts');
      const text = [headline(change), ...(await describeLockChange(change))].join('\n');
      return { text, about: 'A large lock file, shown as what the change does to its packages.' };
    }
    const hunks = await maskedHunks(change);
    if (hunks) return asDiff(linesOf(presentation === 'lines' ? hunks : hunks.map(withOldLinesCut)));
    const reason = 'it could not be searched for secrets, so it was withheld from the model';
    this.unexamined.push({ file, path: maskSecrets(change.path), reason, cause: 'limit' });
    return asDiff([WITHHELD]);
  }
}
