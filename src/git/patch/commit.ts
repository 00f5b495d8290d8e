import type { Change } from '../change.ts';
import { OVERLAP_BYTES, PART_BYTES, withoutEditorMarks } from '../file-change.ts';
import { decodeWords, unfold } from './mail.ts';

const SUMMARY = /^ (\d+) files? changed(?:, (\d+) insertion)?/m;
const COVER_LETTER = /^Subject: \[[^\]\n]{0,200}\b0+\/\d+\]/m;
const OTHER_FORMAT = /^(?:\*{15}.*\r?\n\*\*\* \d|\d+(?:,\d+)?[acd]\d+(?:,\d+)?\r?\n[<>] )/m;
const ONLY_IN = /^Only in (.+?)\/?: (.+?)\r?$/gm;
const COMPARED = /^diff (?:-\S+ )*"?([^\s/"]+)\/\S* "?([^\s/"]+)\//m;
const SIGNATURE = /^\s{0,9}(?:-- \r?\n\d[\d.]{0,20}\s{0,9})?$/;

/** `mail` comes from `git format-patch`, `log` from `git log -p` and its kin; a `bare` diff has no commit. */
export type Layout = 'mail' | 'log' | 'bare';

/** One commit of a patch: collects its text, as Latin-1, and checks at the end that all of its diff arrived. */
export class CommitInPatch {
  readonly id: string | undefined;
  readonly layout: Layout;
  readonly #emit: (change: Change) => void;
  #text = '';
  #files = 0;
  #promised: { files: number; insertions: number } | undefined;
  #coverLetter = false;
  #signed = false;
  #messageEnded = false;
  #overlong = false;
  /** A message can quote a diff, and only a later `---` tells. Until then diffs and their damage are remembered. */
  #diffs = '';
  #damaged: string[] = [];
  /** Files that `diff -r` names but leaves out, and the folder that it compared against. */
  readonly #onlyIn: { folder: string; name: string }[] = [];
  #oldFolder: string | undefined;

  constructor(id: string | undefined, layout: Layout, emit: (change: Change) => void) {
    this.id = id;
    this.layout = layout;
    this.#emit = emit;
  }

  addText(lines: string): void {
    if (this.layout === 'mail') this.#noteLandmark(lines);
    this.#text += this.layout === 'log' ? lines.replace(/^ {4}/gm, '') : lines;
    if (this.#text.length < PART_BYTES) return;
    this.#overlong = true;
    const overlap = this.#text.slice(-OVERLAP_BYTES);
    this.flushText();
    this.#text = overlap;
  }

  /** Says that the text so far was a mail's headers, and gives them with one on each line. */
  endHeaders(): string {
    if (this.#overlong) this.addGap('the headers of a mail are too long to tell how its body is encoded');
    this.#text = unfold(this.#text);
    this.#coverLetter = COVER_LETTER.test(this.#text);
    return this.#text;
  }

  addFile(written: string | undefined, damaged: boolean): void {
    this.#files++;
    if (this.layout !== 'mail' || this.#promised || written === undefined) return;
    if (this.#diffs.length < OVERLAP_BYTES) this.#diffs += written;
    // A quoted hunk that stops short swallows the line that ends the message.
    if (damaged && /^---\r?\n .* \| /m.test(written)) this.#endMessage();
  }

  addDamage(path: string): void {
    this.#damaged.push(path);
  }

  addGap(reason: string, path?: string): void {
    this.#emit({ kind: 'gap', cause: 'unreadable', reason, commit: this.id, path });
  }

  flushText(): void {
    if (this.#text === '') return;
    if (this.layout === 'bare') this.#noteOtherDiffs();
    if (!SIGNATURE.test(this.#text)) {
      const text = withoutEditorMarks(Buffer.from(decodeWords(this.#text), 'latin1'), false);
      this.#emit({ kind: 'message', commit: this.id, text });
    }
    this.#text = '';
  }

  end(insertions: number, endsPatch: boolean): void {
    this.flushText();
    for (const path of this.#damaged) this.addGap('the diff of this file is cut off or damaged', path);
    for (const { folder, name } of this.#onlyIn) {
      const [top, ...below] = folder.split('/');
      if (top !== this.#oldFolder)
        this.addGap('the diff leaves out this file; make it with "diff -ruN"', [...below, name].join('/'));
    }
    if (this.#damaged.length === 0 && this.#lacksDiff(insertions, endsPatch)) {
      this.addGap('the patch is cut off: a commit lacks some or all of its diff');
    }
  }

  #noteOtherDiffs(): void {
    const text = this.#text;
    if (OTHER_FORMAT.test(text))
      this.addGap('it holds a diff that is not in the unified format; make it with "diff -u"');
    const [, old, other] = COMPARED.exec(text) ?? [];
    if (old !== other) this.#oldFolder ??= old;
    for (const [, folder = '', name = ''] of text.matchAll(ONLY_IN)) this.#onlyIn.push({ folder, name });
  }

  #lacksDiff(insertions: number, endsPatch: boolean): boolean {
    if (this.layout !== 'mail' || this.#coverLetter || this.#signed) return false;
    if (this.#promised) return this.#files < this.#promised.files || insertions < this.#promised.insertions;
    return endsPatch && this.#files === 0;
  }

  /** A line that starts with two dashes always comes alone. */
  #noteLandmark(lines: string): void {
    if (lines[0] === '-') {
      this.#signed = /^-- \r?\n/.test(lines);
      if (!this.#promised && /^---\r?\n/.test(lines)) this.#endMessage();
    }
    const summary = this.#messageEnded ? SUMMARY.exec(lines) : null;
    if (summary) this.#promised = { files: Number(summary[1]), insertions: Number(summary[2] ?? 0) };
  }

  #endMessage(): void {
    this.#messageEnded = true;
    this.#text += this.#diffs;
    this.#diffs = '';
    this.#damaged = [];
  }
}
