import { posix } from 'node:path';
import { isBinary } from '../git/binary.ts';
import { Git, GitError } from '../git/run.ts';
import { decodeText } from '../text/decode.ts';
import type { Mask } from './mask.ts';
import { CUT_MARK } from './presentation.ts';
import type { Evidence, Host, Repository } from './task.ts';

/** @limit A file that the model can read with its tools | The model is told that it cannot be read. */
const MAX_FILE_BYTES = 4 * 1024 * 1024;
/**
 * Copilot moves a result above 20 KB into a file, which its model could not read.
 * @limit One page that the model reads | It is told how to read on.
 */
/** @limit One page that the model reads | The model asks for the next. */
const PAGE_BYTES = 14_000;
/** @limit Characters of one line that the model reads with its tools | It is told that the line is cut. */
const MAX_LINE_CHARACTERS = 2000;
const MAX_SEARCHED_FILES = 30;
const MAX_MATCHES = 50;
const MATCH_CONTEXT = 100;
const WITHHELD_FILE = '(the settings keep this from you)';

function page(text: string, fromLine: number): string {
  const lines = text.split('\n');
  const shown: string[] = [];
  let number = fromLine;
  for (let bytes = 0; number <= lines.length && bytes < PAGE_BYTES; number++) {
    const line = lines[number - 1] ?? '';
    const cut = line.length > MAX_LINE_CHARACTERS ? CUT_MARK : '';
    shown.push(`${number}\t${line.slice(0, MAX_LINE_CHARACTERS)}${cut}`);
    bytes += Buffer.byteLength(shown.at(-1) ?? '') + 1;
  }
  if (number <= lines.length || shown.length === 0) shown.push(`[${lines.length} lines in all: use from_line]`);
  return shown.join('\n');
}

/** A secret that spans lines is recognised only without the markers of the diff between them. */
function maskDiff(text: string, mask: Mask): string {
  const lines = text.split('\n');
  const markers = lines.map((line) => /^[-+ ]?/.exec(line)?.[0] ?? '');
  const masked = mask(lines.map((line, index) => line.slice(markers[index]?.length)).join('\n'));
  return masked
    .split('\n')
    .map((line, index) => (markers[index] ?? '') + line)
    .join('\n');
}

function matchesIn(name: string, text: string, wanted: string): string[] {
  return text.split('\n').flatMap((line, index) => {
    const at = line.toLowerCase().indexOf(wanted.toLowerCase());
    if (at < 0) return [];
    return `${name}:${index + 1}: ${line.slice(Math.max(0, at - MATCH_CONTEXT), at + wanted.length + MATCH_CONTEXT)}`;
  });
}

/** All that a model can read: the masked evidence, and the files of one commit. */
export class Library {
  readonly evidence: readonly Evidence[];
  readonly #repository: Repository | undefined;
  readonly #mask: Mask;
  readonly #host: Pick<Host, 'env' | 'signal'>;

  constructor(evidence: readonly Evidence[], repository: Repository | undefined, mask: Mask, host: Host) {
    this.evidence = evidence.map((item) => ({
      ...item,
      name: mask(item.name),
      text: item.diff ? maskDiff(item.text, mask) : mask(item.text),
    }));
    this.#repository = repository;
    this.#mask = mask;
    this.#host = host;
  }

  get hasRepository(): boolean {
    return this.#repository !== undefined;
  }

  async read(name: string, fromLine: number, source?: 'evidence' | 'repository'): Promise<string> {
    const named = this.evidence.filter((item) => item.name === name).map(({ text }) => text);
    const tracked = source === 'evidence' ? undefined : await this.file(name);
    const text = tracked ?? (source !== 'repository' && named.length > 0 ? named.join('\n') : undefined);
    return text === undefined ? 'No evidence or readable tracked file has that name.' : page(text, fromLine);
  }

  async search(wanted: string): Promise<string> {
    const matches = this.evidence.flatMap(({ name, text }) => matchesIn(`evidence ${name}`, text, wanted));
    const paths = await this.#filesWith(wanted);
    // Files are masked whole and searched again, so that a search cannot confirm a guess at a secret.
    for (const path of paths.slice(0, MAX_SEARCHED_FILES)) {
      if (matches.length > MAX_MATCHES) break;
      matches.push(...matchesIn(this.#mask(path), (await this.file(path)) ?? '', wanted).slice(0, MAX_MATCHES + 1));
    }
    const more = matches.length > MAX_MATCHES || paths.length > MAX_SEARCHED_FILES;
    const lines = [...matches.slice(0, MAX_MATCHES), ...(more ? ['[there is more: search for something rarer]'] : [])];
    return lines.join('\n') || 'Nothing was found.';
  }

  get #revision(): string {
    return this.#repository?.revision ?? 'HEAD';
  }

  /** A file's content or a folder's entries. A symlink is only the text of its target. */
  async file(name: string): Promise<string | undefined> {
    // Git would resolve "./" and "../" itself, and so give a withheld file under another name.
    const path = posix.join('/', name).replace(/^\/|\/$/g, '');
    if (this.#repository?.isWithheld?.(path)) return WITHHELD_FILE;
    const bytes = await this.#git('cat-file', '-p', '--end-of-options', `${this.#revision}:${path}`);
    if (bytes === undefined) return undefined;
    const text = decodeText(bytes);
    if (isBinary(Buffer.from(text.slice(0, 8000)), path)) return '(binary content)';
    return this.#mask(text.replace(/^\d{6} (\w+) [\da-f]{40,64}\t/gm, '$1 '));
  }

  async #filesWith(wanted: string): Promise<string[]> {
    // Every file counts as text, since a NUL or an attribute would let the author keep one out of the search.
    const found = await this.#git('grep', '-laiFz', '--full-name', '-e', wanted, this.#revision, '--');
    return String(found ?? '')
      .split('\0')
      .flatMap((entry) => entry.slice(this.#revision.length + 1) || [])
      .filter((path) => !this.#repository?.isWithheld?.(path));
  }

  async #git(...args: string[]): Promise<Buffer | undefined> {
    if (!this.#repository || args.some((arg) => arg.includes('\0'))) return undefined;
    const chunks: Buffer[] = [];
    let bytes = 0;
    try {
      for await (const chunk of new Git({ ...this.#host, cwd: this.#repository.directory }).stream(args)) {
        chunks.push(chunk);
        bytes += chunk.length;
        if (bytes > MAX_FILE_BYTES) return undefined;
      }
    } catch (error) {
      if (error instanceof GitError) return undefined;
      throw error;
    }
    return Buffer.concat(chunks);
  }
}
