import { posix } from 'node:path';
import { type Outline, outlineOf } from '../../code/outline.ts';
import { Git, GitError, withTimeLimit } from '../../git/run.ts';
import { maskSecrets } from '../../scan/secrets.ts';
import { decodeText } from '../../text/decode.ts';
import type { Subject } from '../subject.ts';

/** @limit A file from which the review takes context | The model gets its diff alone, and can read the rest. */
const MAX_SOURCE_BYTES = 1024 * 1024;
/** @limit One search of the repository for a review's context | The context holds what was found until then. */
const SEARCH_TIMEOUT_MS = 20_000;
const MAX_MATCH_BYTES = 8 * 1024 * 1024;
const MOST_SEARCHED_WORDS = 300;

/** Files of these endings use each other's definitions. */
const FAMILIES = [
  ['.js', '.jsx', '.mjs', '.cjs', '.ts', '.tsx', '.mts', '.cts'],
  ['.py', '.pyi'],
  ['.sh', '.bash'],
];

export interface Source {
  path: string;
  /** Masked as a whole, because a secret that an excerpt cuts in two is no longer recognised. */
  lines: string[];
  /** Absent for a language that we have no reader for. */
  outline?: Outline;
}

export function endingsLike(path: string): string[] {
  const ending = posix.extname(path);
  return FAMILIES.find((family) => family.includes(ending)) ?? (ending ? [ending] : []);
}

/** The files of the head, each read and parsed once. They come from git's objects, and nothing is checked out. */
export class Sources {
  readonly #subject: Subject;
  readonly #read = new Map<string, Promise<Source | undefined>>();

  constructor(subject: Subject) {
    this.#subject = subject;
  }

  /** Nothing for a file that is absent, binary or too large. */
  file(path: string): Promise<Source | undefined> {
    const source = this.#read.get(path) ?? this.#load(path);
    this.#read.set(path, source);
    return source;
  }

  /** The files that hold each word. With `endings`, only such files are searched. */
  async filesWith(
    words: Iterable<string>,
    endings: readonly string[],
    revision = this.#subject.head,
  ): Promise<Map<string, Set<string>>> {
    const wanted = [...words].slice(0, MOST_SEARCHED_WORDS).map((word) => word.replace(/[$.]/g, '[$&]'));
    const found = new Map<string, Set<string>>();
    if (wanted.length === 0) return found;
    const paths = endings.map((ending) => `:(top)*${ending}`);
    const flags = ['-I', '-o', '-w', '-z', '-E', '--full-name', '--no-color', '--no-line-number', '--no-column'];
    const output = await this.#search([
      'grep',
      ...flags,
      '-e',
      wanted.join('|'),
      revision,
      '--',
      ...(paths.length > 0 ? paths : [':/']),
    ]);
    for (const line of output.split('\n')) {
      const [name = '', word] = line.split('\0');
      if (word) found.set(word, (found.get(word) ?? new Set<string>()).add(name.slice(revision.length + 1)));
    }
    return found;
  }

  async paths(revision = this.#subject.head, ...folders: string[]): Promise<string[]> {
    const listing = await this.#search(['ls-tree', '-r', '-z', '--name-only', '--full-tree', revision, ...folders]);
    return listing.split('\0').slice(0, -1);
  }

  async #load(path: string): Promise<Source | undefined> {
    const { repository, head, settings } = this.#subject;
    const bytes = await repository.blob(`${head}:${path}`);
    const text = bytes && bytes.length <= MAX_SOURCE_BYTES ? decodeText(bytes) : undefined;
    if (text === undefined || text.includes('\0')) return undefined;
    const lines = maskSecrets(text, settings.scan.secrets)
      .replace(/\r?\n$/, '')
      .split(/\r?\n/);
    return { path, lines, outline: await outlineOf(path, text) };
  }

  /** Git also fails when nothing matches. A search only adds context, so whatever it gave until then will do. */
  async #search(args: readonly string[]): Promise<string> {
    const chunks: Buffer[] = [];
    let bytes = 0;
    try {
      const git = new Git(withTimeLimit(this.#subject.repository.git.context, SEARCH_TIMEOUT_MS));
      for await (const chunk of git.stream(args)) {
        bytes += chunk.length;
        if (bytes > MAX_MATCH_BYTES) break;
        chunks.push(chunk);
      }
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
    }
    return Buffer.concat(chunks).toString();
  }
}
