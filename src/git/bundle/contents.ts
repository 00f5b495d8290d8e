import { fromByteString } from '../../text/byte-string.ts';
import type { Changes } from '../change.ts';
import type { FileIdentity } from '../file-change.ts';
import type { Repository } from '../repository.ts';
import { readWholeFile } from '../whole-file.ts';
import type { BundleHeader } from './header.ts';
import type { StoredObject } from './scratch.ts';
import { parseTree, type TreeEntry } from './tree.ts';

/** @limit Depth of a tree in a bundle | The bundle is unexamined. */
const MAX_TREE_DEPTH = 1000;
const READS_AT_ONCE = 256;

interface TreeShape {
  trees: string[];
  files: number;
  paths?: number;
}

/** A bundle's own objects, each read by itself: this needs no base, and no tree can multiply the work. */
export class Contents {
  readonly #repository: Repository;
  readonly #hash: BundleHeader['hash'];
  readonly #unread: Map<string, StoredObject>;

  constructor(repository: Repository, header: BundleHeader, objects: readonly StoredObject[]) {
    this.#repository = repository;
    this.#hash = header.hash;
    this.#unread = new Map(objects.map((object) => [object.id, object]));
  }

  /** The most paths in any one tree. Ten small trees that each name the next ten times hold ten billion. */
  async mostPaths(): Promise<number> {
    const shapes = await this.#treeShapes();
    const count = (id: string, depth: number): number => {
      const shape = shapes.get(id);
      if (!shape || depth > MAX_TREE_DEPTH) return shape ? Number.POSITIVE_INFINITY : 1;
      shape.paths ??= shape.trees.reduce((paths, tree) => paths + count(tree, depth + 1), shape.files || 1);
      return shape.paths;
    };
    return [...shapes.keys()].reduce((most, id) => Math.max(most, count(id, 0)), 0);
  }

  async *tags(): Changes {
    for (const { id } of this.#ofType('tag')) yield [{ kind: 'message', text: await this.#content(id) }];
  }

  /** Messages, and each file whole. A file that no readable tree names goes by its blob's name. */
  async *everything(): Changes {
    for (const { id: commit } of this.#ofType('commit')) {
      const text = await this.#content(commit);
      yield [{ kind: 'message', commit, text }];
      yield* this.#filesIn(/^tree (\w+)/.exec(text.toString('latin1', 0, 80))?.[1] ?? '', '', commit, 0);
    }
    for (const { id } of this.#ofType('blob'))
      yield* this.#file(id, { path: `blob ${id.slice(0, 12)}`, status: 'added' });
  }

  async *#filesIn(tree: string, folder: string, commit: string, depth: number): Changes {
    if (depth > MAX_TREE_DEPTH || !this.#unread.delete(tree)) return;
    for (const { id, name, mode, isTree } of await this.#entries(tree)) {
      const path = folder + fromByteString(name);
      if (isTree) yield* this.#filesIn(id, `${path}/`, commit, depth + 1);
      else yield* this.#file(id, { commit, path, status: 'added', mode });
    }
  }

  async *#file(id: string, file: FileIdentity): Changes {
    if (this.#unread.get(id)?.type !== 'blob') return;
    this.#unread.delete(id);
    yield* readWholeFile(file, [await this.#content(id)]);
  }

  async #treeShapes(): Promise<Map<string, TreeShape>> {
    const shapes = new Map<string, TreeShape>();
    const learn = async ({ id }: StoredObject): Promise<void> => {
      const entries = await this.#entries(id);
      const trees = entries.filter(({ isTree }) => isTree).map((entry) => entry.id);
      shapes.set(id, { trees, files: entries.length - trees.length });
    };
    const unread = this.#ofType('tree');
    while (unread.length > 0) await Promise.all(unread.splice(-READS_AT_ONCE).map(learn));
    return shapes;
  }

  #ofType(type: string): StoredObject[] {
    return [...this.#unread.values()].filter((object) => object.type === type);
  }

  async #entries(tree: string): Promise<TreeEntry[]> {
    return parseTree(await this.#content(tree), this.#hash);
  }

  async #content(id: string): Promise<Buffer> {
    return (await this.#repository.objects.read(id))?.content ?? Buffer.alloc(0);
  }
}
