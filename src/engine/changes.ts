import type { Change, Changes, FileChange, Hunk } from '../git/change.ts';
import type { Unexamined } from '../scan/finding.ts';
import { maskSecrets, WITHHELD } from '../scan/secrets.ts';
import { maskedHunks } from './masked-hunks.ts';
import type { Evidence } from './task.ts';

// More than twice what the default budget of tokens can read.
/** @limit Changes kept for the model | The rest is unexamined. */
const MAX_BYTES = 8 * 1024 * 1024;
/** A small file costs little to show, whatever its name claims. */
const SMALL_FILE_BYTES = 8 * 1024;
/** With its removed lines and context: to delete a bundle adds nothing, yet would fill dozens of requests. */
const SMALL_DIFF_LENGTH = 64 * 1024;
const GENERATED =
  /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|packages\.lock\.json|go\.sum|(?:yarn|bun|deno|Cargo|poetry|uv|pdm|Pipfile|Gemfile|composer|flake|mix|pubspec|Podfile)\.lock)$|\.(?:min\.[cm]?js|min\.css|js\.map|css\.map|pb\.go)$|_pb2\.py$/;

function headline({ status, path, oldPath, mode, oldMode }: FileChange): string {
  const source = oldPath ? ` from ${JSON.stringify(oldPath)}` : '';
  const before = oldMode && oldMode !== mode ? `${oldMode} -> ` : '';
  const modes = mode && (before || mode !== '100644') ? `, mode ${before}${mode}` : '';
  return `${status} ${JSON.stringify(path)}${source}${modes}`;
}

/** Whether a model gets the file's content. The rules read the others. */
export function isShown(change: FileChange): boolean {
  const { binary, added, path } = change;
  if (binary || !GENERATED.test(path)) return !binary;
  if (added.length > SMALL_FILE_BYTES) return false;
  const lines = change.hunks().flatMap((hunk) => hunk.lines);
  return lines.reduce((length, line) => length + line.length, 0) <= SMALL_DIFF_LENGTH;
}

const linesOf = (hunks: readonly Hunk[]): string[] =>
  hunks.flatMap(({ oldStart, newStart, lines }) => [`@@ -${oldStart} +${newStart} @@`, ...lines]);

function noteOn({ opened, binary }: FileChange): string {
  if (opened) return '(an archive or a packed document: its members follow or precede it)';
  return binary
    ? '(binary content, not shown)'
    : '(a large lock file or generated file: the rules have read it, and it is not shown)';
}

/** Collects streams of changes as evidence. Their gaps are left to the scanner, which reports them. */
export class ChangeEvidence {
  readonly evidence: Evidence[] = [];
  readonly unexamined: Unexamined[] = [];
  /** The added lines that have been shown for each path. */
  readonly #shown = new Map<string, Set<string>>();
  #bytes = 0;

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
        : {
            name: change.path,
            path: change.path,
            diff: true,
            text: [headline(change), ...(await this.#body(file, change))].join('\n'),
          };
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

  async #body(file: string, change: FileChange): Promise<string[]> {
    if (!isShown(change)) return [noteOn(change)];
    const hunks = await maskedHunks(change);
    if (hunks) return linesOf(hunks);
    const reason = 'it could not be searched for secrets, so it was withheld from the model';
    this.unexamined.push({ file, path: maskSecrets(change.path), reason, cause: 'limit' });
    return [WITHHELD];
  }
}
