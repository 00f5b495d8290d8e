import { fromByteString } from '../../text/byte-string.ts';
import type { Hunk } from '../change.ts';
import { type DiffSource, type FileIdentity, type Versions, withoutEditorMarks } from '../file-change.ts';
import type { Header } from './header.ts';

/** Gives a blob by any name that git knows for it, or nothing if it is missing or too large. */
export type Blobs = (name: string) => Promise<Buffer | undefined>;

const MAX_REBUILT_CHARACTERS = 16 * 1024 * 1024;

function parseHunks(written: string): Hunk[] {
  const hunks: Hunk[] = [];
  const text = fromByteString(written);
  for (const line of text.split(text.includes('\r') ? /\r{0,2}\n/ : '\n').slice(0, -1)) {
    const header = line[0] === '@' ? /^@@ -(\d+)\S* \+(\d+)/.exec(line) : null;
    const hunk = hunks.at(-1);
    if (header) hunks.push({ oldStart: Number(header[1]), newStart: Number(header[2]), lines: [] });
    else if (line[1] === '\ufeff' && hunk?.newStart === 1 && hunk.lines.length < 2)
      hunk.lines.push(line.replace('\ufeff', ''));
    else if (line[0] !== '\\') hunk?.lines.push(line || ' ');
  }
  return hunks;
}

const side = (hunk: Hunk, leftOut: string): string[] =>
  hunk.lines.filter((line) => line[0] !== leftOut).map((line) => line.slice(1));

/** Nothing if the hunks were made against another text. */
function applyHunks(before: string, hunks: readonly Hunk[]): string | undefined {
  const lines = before === '' ? [] : before.replace(/\n$/, '').split('\n');
  const pieces: string[][] = [];
  let next = 0;
  for (const hunk of hunks) {
    const old = side(hunk, '+');
    const start = old.length > 0 ? hunk.oldStart - 1 : hunk.oldStart;
    if (start < next || start > lines.length || old.some((line, at) => line !== lines[start + at])) return undefined;
    pieces.push(lines.slice(next, start), side(hunk, '-'));
    next = start + old.length;
  }
  return [...pieces.flat(), ...lines.slice(next), ''].join('\n');
}

/**
 * Rebuilds whole files for one patch. The new side always comes from the hunks: the blob that a patch names for it is
 * only its author's word.
 */
export class Rebuilder {
  readonly blobs: Blobs | undefined;
  /** Results by path, for the series' later commits, whose base is in no repository. */
  readonly #rebuilt = new Map<string, { blob: string | undefined; text: string }>();
  #characters = 0;

  constructor(blobs: Blobs | undefined) {
    this.blobs = blobs;
  }

  diffOf(file: FileIdentity, header: Header, written: string): DiffSource {
    return { hunks: () => parseHunks(written), versions: (hunks) => this.#versions(file, header, hunks) };
  }

  async #versions(file: FileIdentity, header: Header, hunks: Hunk[]): Promise<Versions> {
    const before = await this.#before(file, header, hunks);
    const after = before === undefined ? undefined : hunks.length > 0 ? applyHunks(before, hunks) : before;
    if (before === undefined || after === undefined) return undefined;
    this.#characters += after.length;
    if (this.#characters > MAX_REBUILT_CHARACTERS) {
      this.#rebuilt.clear();
      this.#characters = after.length;
    }
    this.#rebuilt.set(file.path, { blob: header.newBlob, text: after });
    return { before, after };
  }

  async #before(file: FileIdentity, { oldBlob }: Header, [first]: Hunk[]): Promise<string | undefined> {
    if (file.status === 'added' || (first?.oldStart === 0 && oldBlob === undefined)) return '';
    if (file.status === 'deleted' && first) return `${side(first, '+').join('\n')}\n`;
    const path = file.oldPath ?? file.path;
    const earlier = this.#rebuilt.get(path);
    if (earlier && oldBlob !== undefined && earlier.blob === oldBlob) return earlier.text;
    const blob = await this.blobs?.(oldBlob ?? `${file.commit ? `${file.commit}^` : 'HEAD'}:${path}`);
    return blob && withoutEditorMarks(blob, true).toString();
  }
}
