import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { TrustedFiles } from '../config/source.ts';
import { decodeText } from '../text/decode.ts';
import { UserError } from '../text/errors.ts';
import type { Changes } from './change.ts';
import { checkoutAround } from './checkout.ts';
import type { Chunks } from './chunks.ts';
import { ObjectReader } from './objects.ts';
import { readPatch } from './patch/read.ts';
import { Git, type GitContext, GitError } from './run.ts';

/**
 * For plumbing commands, which ignore the user's diff settings. `--text` overrides the attributes with which a change
 * could call its own files binary.
 */
const DIFF_FLAGS = ['-p', '-M', '--full-index', '--no-ext-diff', '--no-textconv', '--ignore-submodules=none'];
const COMMIT_FLAGS = ['--stdin', '--always', '--root', '--cc', '--pretty=raw', '--encoding=none', '--no-abbrev'];
const COMMIT_FIELDS = ['%H', '%P', '%an', '%ae', '%cn', '%ce', '%B'];

const unlimited = (output: Chunks): Chunks => output;

export interface Range {
  /** The left side, which the range's commits cannot have changed. A lone revision has none. */
  base?: string;
  head: string;
  /** As `git rev-list` takes them. */
  revisions: readonly string[];
}

export interface Person {
  name: string;
  email: string;
}

export interface Commit {
  id: string;
  parents: string[];
  author: Person;
  committer: Person;
  message: string;
}

/** Spares a patch that is scanned outside any repository the start of git. */
function mayBeInRepository({ cwd, env }: GitContext): boolean {
  return env.GIT_DIR !== undefined || existsSync(join(cwd, 'HEAD')) || checkoutAround(resolve(cwd)) !== undefined;
}

/** Reads a repository and never changes it. It starts git only when asked for something. */
export class Repository {
  #exists: boolean | undefined;
  readonly git: Git;
  readonly objects: ObjectReader;
  /** Git reads a working file instead of a blob if the index says that they match, and an index can be forged. */
  readonly #withoutIndex: Git;

  constructor(context: GitContext) {
    this.git = new Git(context);
    this.#withoutIndex = new Git({ ...context, env: { ...context.env, GIT_INDEX_FILE: '' } });
    this.objects = new ObjectReader(this.git);
  }

  /** The commit that a revision names, if it names one. */
  async find(revision: string): Promise<string | undefined> {
    const object = await this.objects.read(revision);
    return (object?.type === 'tag' ? await this.objects.read(`${object.id}^{commit}`) : object)?.id;
  }

  async resolve(revision: string): Promise<string> {
    const id = await this.find(revision);
    if (id !== undefined && (await this.objects.read(id))?.type === 'commit') return id;
    throw new UserError(
      `"${revision}" is not a commit in this repository.`,
      'Check the name, and fetch it if the clone is shallow (in Actions: fetch-depth: 0).',
    );
  }

  async mergeBase(one: string, other: string): Promise<string> {
    const commits = [await this.resolve(one), await this.resolve(other)];
    const base = await this.git.text(['merge-base', ...commits]).catch(() => undefined);
    if (base) return base.trim();
    throw new UserError(`${one} and ${other} have no common commit here.`, 'Fetch their full history.');
  }

  /** `A..B` and `A...B` both mean the commits that B has and A lacks, as in a pull request. */
  async range(text: string): Promise<Range> {
    const [, left, right] = /^(.*?)\.{2,3}(.*)$/s.exec(text) ?? [];
    if (left?.trim() === '' || right?.trim() === '') {
      const advice = 'Name both sides, as in origin/main..HEAD. If a variable holds one, check that it is set.';
      throw new UserError(`The range "${text}" has an empty side.`, advice);
    }
    const head = await this.resolve(right ?? text);
    // A tag stands for itself here, so that its message is read.
    const tip = (await this.objects.read(right ?? text))?.id ?? head;
    if (left === undefined) return { head, revisions: [tip] };
    const base = await this.resolve(left);
    return { base, head, revisions: [tip, `^${base}`] };
  }

  /** Oldest first. */
  async commits({ revisions }: Pick<Range, 'revisions'>): Promise<Commit[]> {
    const format = `--format=%x00${COMMIT_FIELDS.join('%x00')}%x00`;
    const fields = (await this.revList(revisions, ['--encoding=UTF-8', format])).split('\0');
    const commits: Commit[] = [];
    for (let at = 1; at < fields.length; at += COMMIT_FIELDS.length + 1) {
      const [id = '', parents = '', name = '', email = '', committerName = '', committerEmail = '', message = ''] =
        fields.slice(at, at + COMMIT_FIELDS.length);
      const committer = { name: committerName, email: committerEmail };
      commits.push({ id, parents: parents.split(' ').filter(Boolean), author: { name, email }, committer, message });
    }
    return commits;
  }

  /** What each commit changes, as git stores it. `src/read/git.ts` makes documents of this and of the next two. */
  ofCommits(commits: readonly string[], limit = unlimited): Changes {
    const args = ['diff-tree', ...COMMIT_FLAGS, ...DIFF_FLAGS, '--text'];
    return this.#read(limit(this.#withoutIndex.stream(args, `${commits.join('\n')}\n`)), 'HEAD');
  }

  /** The net difference between two trees or commits, given by id. */
  between(before: string, after: string, limit = unlimited): Changes {
    return this.#read(limit(this.#withoutIndex.stream(['diff-tree', ...DIFF_FLAGS, '--text', before, after])), before);
  }

  /** The index against a tree or a commit, given by id. */
  indexAgainst(base: string): Changes {
    return this.#read(this.git.stream(['diff-index', '--cached', ...DIFF_FLAGS, '--text', base]), base);
  }

  async emptyTree(): Promise<string> {
    return (await this.git.text(['hash-object', '-t', 'tree', '--stdin'])).trim();
  }

  /** The net difference as a unified diff. It takes every file for text, since attributes cannot be trusted. */
  async diffText(from: string, to: string): Promise<string> {
    return this.#withoutIndex.text([
      'diff-tree',
      ...DIFF_FLAGS,
      '--text',
      await this.resolve(from),
      await this.resolve(to),
    ]);
  }

  filesAt(revision: string): TrustedFiles {
    return async (path) => {
      const object = await this.objects.read(`${revision}:${path}`);
      if (object?.type !== 'blob') return undefined;
      if (!object.content) throw new UserError(`${path} at ${revision} is too large to read.`);
      return decodeText(object.content);
    };
  }

  /** A blob, if this is a repository and has it. */
  async blob(name: string): Promise<Buffer | undefined> {
    this.#exists ??= mayBeInRepository(this.git.context);
    if (!this.#exists) return undefined;
    try {
      const object = await this.objects.read(name);
      return object?.type === 'blob' ? object.content : undefined;
    } catch (error) {
      if (error instanceof GitError) return undefined;
      throw error;
    }
  }

  async gitPath(name: string): Promise<string> {
    return resolve(this.git.context.cwd, (await this.git.text(['rev-parse', '--git-path', name])).slice(0, -1));
  }

  close(): Promise<void> {
    return this.objects.close();
  }

  revList(revisions: readonly string[], flags: readonly string[]): Promise<string> {
    return this.git.text(['rev-list', '--reverse', '--topo-order', ...flags, '--stdin'], `${revisions.join('\n')}\n`);
  }

  async *#blobInPieces(id: string): AsyncGenerator<Buffer> {
    const blob = await this.blob(id);
    yield* blob ? [blob] : this.git.stream(['cat-file', 'blob', id]);
  }

  #read(diff: Chunks, base: string): Changes {
    return readPatch(diff, {
      read: (name) => this.blob(name.replace(/^HEAD:/, `${base}:`)),
      stream: (id) => this.#blobInPieces(id),
    });
  }
}
