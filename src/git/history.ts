import { promises as fs } from 'node:fs';
import { type Change, type Changes, type FileChange, unreadable } from './change.ts';
import type { Chunks } from './chunks.ts';
import { ChangedFile } from './file-change.ts';
import type { Repository } from './repository.ts';
import { linesOf } from './run.ts';

const MAX_NESTED_TAGS = 100;

export interface HistoryOptions {
  /** As `git rev-list` takes them. The message of an annotated tag among them is read too. */
  revisions: readonly string[];
  /**
   * Also read the net change. A merge's own diff does not show what it restores from one parent, or renames. With `code`
   * that is done only after a merge or for several tips, and for the flows of the files that the commits edit.
   */
  net?: FileChange['net'];
  /** The commits that the net change may start from, where the repository lacks their history and cannot tell. */
  bases?: readonly string[];
  /** Bounds git's output. */
  limit?(output: Chunks): Chunks;
}

/** The commits of a range, oldest first, each with its parents. */
type Graph = Map<string, string[]>;

async function* tagMessages(repository: Repository, revision: string): Changes {
  let object = await repository.objects.read(revision);
  for (let depth = 0; object?.type === 'tag'; depth++) {
    const { content } = object;
    if (!content || depth === MAX_NESTED_TAGS) return yield [unreadable('a tag is too large or nested too deeply')];
    yield [{ kind: 'message', text: content }];
    object = await repository.objects.read(/^object (\w+)/.exec(content.toString('latin1', 0, 80))?.[1] ?? '');
    if (object?.type === 'blob' || object?.type === 'tree')
      yield [unreadable(`a tag names a ${object.type}, not a commit`)];
  }
}

async function* shallowEnds(repository: Repository, graph: Graph): Changes {
  const roots = [...graph].filter(([, parents]) => parents.length === 0).map(([id]) => id);
  if (roots.length === 0) return;
  const cutOff = new Set(linesOf(await fs.readFile(await repository.gitPath('shallow'), 'utf8').catch(() => '')));
  const reason = 'the history before this commit is missing from a shallow clone; run "git fetch --unshallow"';
  for (const commit of roots.filter((id) => cutOff.has(id))) {
    const hasParent = /^tree \w+\nparent /.test(String((await repository.objects.read(commit))?.content));
    if (hasParent) yield [{ ...unreadable(reason), commit }];
  }
}

/** The net change of a range, without what one of its commits has already shown as it is. */
class NetChange {
  readonly #repository: Repository;
  readonly #options: HistoryOptions;
  readonly #bases: readonly string[];
  readonly #tips: readonly string[];
  /** The last change that was shown of each path. */
  readonly #seen = new Map<string, string>();

  constructor(repository: Repository, graph: Graph, options: HistoryOptions) {
    this.#repository = repository;
    this.#options = options;
    const parents = new Set([...graph.values()].flat());
    const outside = [...parents].filter((id) => !graph.has(id));
    const hasMerge = [...graph.values()].some(({ length }) => length > 1);
    const named = new Set(outside.length > 0 ? options.revisions : []);
    const tips = [...graph.keys()].filter((id) => !parents.has(id) || named.has(id));
    const addsUp = options.net === true ? graph.size > 1 && outside.length > 0 : tips.length > 1;
    this.#bases = outside.length > 0 ? (options.bases ?? outside) : [];
    this.#tips = options.net && (hasMerge || addsUp) ? tips : [];
  }

  note(batch: readonly Change[]): void {
    if (this.#tips.length === 0) return;
    for (const change of batch) {
      // A merge's own diff calls a file that it renames modified, and shows none of its lines.
      const isShown =
        change instanceof ChangedFile && (this.#bases.length > 0 || change.status === 'added' || change.oldPath);
      if (!isShown) continue;
      if (this.#bases.length > 0 && this.#seen.has(change.oldPath ?? '')) this.#seen.set(change.oldPath ?? '', '');
      this.#seen.set(change.path, this.#keyOf(change));
    }
  }

  async *read(): Changes {
    if (this.#options.net === 'code' && (await this.#joinsBases())) return;
    for (const tip of this.#tips) {
      for await (const batch of this.#repository.between(await this.#baseOf(tip), tip, this.#options.limit)) {
        const { net } = this.#options;
        const unseen = batch.filter((change) => this.#isUnseen(change));
        yield unseen.map((change) => (change instanceof ChangedFile ? change.with({ net }) : change));
        if (this.#tips.length > 1)
          this.note(batch.filter((change) => !(change instanceof ChangedFile && change.addition.part?.next)));
      }
    }
  }

  /** Against one of two such bases, what the other holds would count as new. */
  async #joinsBases(): Promise<boolean> {
    if (this.#tips.length === 0 || this.#bases.length < 2) return false;
    return linesOf(await this.#repository.git.text(['merge-base', '--independent', ...this.#bases])).length > 1;
  }

  #isUnseen(change: Change): boolean {
    const isWhole = this.#options.net === true;
    if (!(change instanceof ChangedFile)) return isWhole;
    const seen = this.#seen.get(change.path);
    return seen !== this.#keyOf(change) && (isWhole || seen !== undefined);
  }

  /** A whole history has shown every line already, so only a path that no commit has shown is new. */
  #keyOf({ path, oldPath, mode, diff }: ChangedFile): string {
    return `${path}\0${this.#bases.length > 0 ? `${oldPath}\0${mode} ${diff?.blobIds}` : ''}`;
  }

  async #baseOf(tip: string): Promise<string> {
    const [first, ...others] = this.#bases;
    if (first && others.length === 0 && this.#tips.length === 1) return first;
    const found = first && (await this.#repository.git.text(['merge-base', tip, first, ...others]).catch(() => ''));
    return found?.trim() || this.#repository.emptyTree();
  }
}

/** Every commit's own change, oldest first, as git stores it. A merge's is what none of its parents has. */
export async function* readHistory(repository: Repository, options: HistoryOptions): Changes {
  const { revisions, limit } = options;
  const listed = linesOf(await repository.revList(revisions, ['--parents'])).map((line) => line.split(' '));
  const graph: Graph = new Map(listed.map(([id = '', ...parents]) => [id, parents]));
  for (const revision of revisions) if (revision[0] !== '^') yield* tagMessages(repository, revision);
  if (graph.size === 0) return;
  const net = new NetChange(repository, graph, options);
  for await (const batch of repository.ofCommits([...graph.keys()], limit)) {
    net.note(batch);
    yield batch;
  }
  yield* shallowEnds(repository, graph);
  yield* net.read();
}
