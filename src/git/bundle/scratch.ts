import { createReadStream, mkdirSync } from 'node:fs';
import { mkdir, readdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { makeTemporaryFolder, removeTemporaryFolder } from '../../text/temporary.ts';
import type { Chunks } from '../chunks.ts';
import { Repository } from '../repository.ts';
import { Git, type GitContext, linesOf, withTimeLimit } from '../run.ts';
import type { BundleHeader } from './header.ts';

/** Git refuses any single object or delta result above this, which bounds its memory. */
const GIT_ALLOC_LIMIT = '128m';
// A few kilobytes of deltas can keep git busy for hours. Real packs unpack many times faster than this allows.
/** @limit Time to unpack a bundle, beyond 5 seconds for each MB | The bundle is unexamined. */
const UNPACK_MS = 20_000;
const UNPACK_MS_PER_BYTE = 1 / 200;

export interface StoredObject {
  id: string;
  type: string;
  size: number;
}

/** A temporary repository that holds one bundle's objects and can borrow a checkout's. */
export class Scratch {
  readonly #folder: string;
  readonly #directory: string;
  readonly repository: Repository;
  /** The prerequisites that no other descends from. Only the checkout has the history to tell. */
  bases: string[] | undefined;
  #packBytes = 0;

  private constructor(folder: string, { env, signal }: GitContext) {
    // One level down, so that a `git init` which outlives a signal cannot make the removed folder again.
    const directory = join(folder, 'repository');
    mkdirSync(directory);
    this.#folder = folder;
    this.#directory = directory;
    const own = { PATH: env.PATH, GIT_DIR: directory, GIT_CONFIG_NOSYSTEM: '1', GIT_ALLOC_LIMIT };
    this.repository = new Repository({ cwd: directory, env: own, signal });
  }

  static create(context: GitContext): Scratch {
    return new Scratch(makeTemporaryFolder('sallyport-bundle-'), context);
  }

  /** Keeps the pack on disk, since it may have to be read twice. Gives its size. */
  async receive(header: BundleHeader, pack: Chunks): Promise<number> {
    await this.repository.git.text(['init', '--quiet', '--bare', '--template=', `--object-format=${header.hash}`]);
    await writeFile(this.#path('incoming'), pack);
    this.#packBytes = (await stat(this.#path('incoming'))).size;
    return this.#packBytes;
  }

  /** History ends at the prerequisites, so a shallow checkout serves as well as a full one. */
  async borrow(objects: string, prerequisites: readonly string[]): Promise<void> {
    await mkdir(this.#path('objects/info'), { recursive: true });
    await writeFile(this.#path('objects/info/alternates'), `${objects}\n`);
    await writeFile(this.#path('shallow'), prerequisites.map((id) => `${id}\n`).join(''));
  }

  /** Takes in the whole pack or fails. */
  async index(): Promise<StoredObject[]> {
    const { git } = this.repository;
    const output = await this.#unpack(['index-pack', '--stdin', '--fix-thin']);
    const index = createReadStream(this.#path(`objects/pack/pack-${output.trim().split(/\s/).at(-1)}.idx`));
    return this.#describe(linesOf(await git.text(['show-index'], index)).map((line) => line.split(' ')[1] ?? ''));
  }

  /** Takes in whatever is sound of a pack that is damaged or lacks its base. */
  async recover(): Promise<StoredObject[]> {
    await this.#unpack(['unpack-objects', '-q', '-r']).catch(() => undefined);
    const files = await readdir(this.#path('objects'), { recursive: true });
    return this.#describe(files.filter((file) => /^\w\w\W\w{38,}$/.test(file)).map((file) => file.replace(/\W/, '')));
  }

  async remove(): Promise<void> {
    await this.repository.close();
    removeTemporaryFolder(this.#folder);
  }

  #unpack(args: readonly string[]): Promise<string> {
    const allowed = Math.ceil(UNPACK_MS + UNPACK_MS_PER_BYTE * this.#packBytes);
    return new Git(withTimeLimit(this.repository.git.context, allowed)).text(
      args,
      createReadStream(this.#path('incoming')),
    );
  }

  async #describe(ids: readonly string[]): Promise<StoredObject[]> {
    const input = ids.map((id) => `${id}\n`).join('');
    return linesOf(await this.repository.git.text(['cat-file', '--batch-check', '--buffer'], input)).map((line) => {
      const [id = '', type = '', size] = line.split(' ');
      return { id, type, size: Number(size ?? 0) };
    });
  }

  #path(name: string): string {
    return join(this.#directory, name);
  }
}
