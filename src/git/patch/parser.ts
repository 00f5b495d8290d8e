import type { Change, FileChange } from '../change.ts';
import { ChangedFile, type Diff, type FileIdentity } from '../file-change.ts';
import { BinaryPatch } from './base85.ts';
import { CommitInPatch, type Layout } from './commit.ts';
import type { Series } from './diff.ts';
import { FileHeader, type Header, UsualHeader } from './header.ts';
import { HunkReader, NO_NEWLINE } from './hunk-reader.ts';
import { hasEncodedBody } from './mail.ts';

/** @limit A mail with an encoded or multipart body | The rest of it is unexamined. */
export const MAX_ENCODED_MAIL_BYTES = 32 * 1024 * 1024;

/** As lax as `git mailsplit`: "From", anything, then a time and a year. */
const MAIL_START = /^From (?:([0-9a-f]{40,64}) Mon Sep 17 00:00:00 2001\s*$|.{0,1000}\d.\d\d:\d\d\s{0,9}\+?\d)/;
const LOG_START = /^commit ([0-9a-f]{40,64})(\r?\n)?/;
const DIFF_START = /^diff --(git|cc|combined) /;
const MAIL_HEADER = /^(?:[!-9;-~]+:|[ \t]|>From )/;
const LEFT_OUT = /^(?:Binary files|Files) (?=.* differ$).* and (.*) differ$/;
const BINARY_LEFT_OUT = 'the patch leaves out this binary file; make it with "git diff --binary"';
const HEADER_LINES = /(?:[!-9;-~]+:[^\n]*\n){1,99}/y;
/** Lines that cannot start or continue anything. */
const PROSE_LINES = /(?:\n|(?!From |commit |diff |--|Binary files )[^\n+@\\][^\n]*\n){1,999}/y;

export interface EncodedMail {
  kind: 'encoded mail';
  commit: string | undefined;
  headers: string;
  body: string;
}

/** A change, or something that takes more than parsing to become one. */
export type Parsed =
  | Change
  | EncodedMail
  | { kind: 'binary patch'; file: FileIdentity; patch: BinaryPatch; diff: Diff }
  | { kind: 'open end'; file: FileChange; blob: string | undefined };

const withoutEnding = (line: string): string => line.slice(0, line.endsWith('\r\n') ? -2 : -1);

/**
 * Sorts the lines of a patch into files and text. As in `git apply`, a file may start anywhere and a hunk's counts say
 * where it ends. Whatever is not part of a diff is the commit's text, so nothing but old content goes unread.
 */
export class PatchParser {
  readonly #series: Series;
  readonly #hunks = new HunkReader();
  /** Set for a body that is already decoded: it is one commit, whatever its lines look like. */
  readonly #singleCommit: boolean;
  #parsed: Parsed[] = [];
  #commit: CommitInPatch;
  #inMailHeaders: boolean;
  #encoded: EncodedMail | undefined;
  #header: Header | undefined;
  /** Set while more lines of the header may follow. */
  #openHeader: FileHeader | undefined;
  #binary: BinaryPatch | undefined;
  #isLeftOut = false;
  #previousLine = '';
  #lastWasText = true;
  #midLine = false;

  constructor(series: Series, decodedMail?: EncodedMail) {
    this.#series = series;
    this.#singleCommit = decodedMail !== undefined;
    this.#inMailHeaders = !this.#singleCommit;
    this.#commit = this.#newCommit(decodedMail?.commit, 'bare');
  }

  push(block: Buffer): Parsed[] {
    const text = block.toString('latin1');
    this.#hunks.load(block, text);
    let at = this.#midLine ? this.#continueLine(text) : 0;
    while (at < text.length) {
      if (this.#hunks.inHunk) {
        at = this.#hunks.read(at);
        this.#lastWasText = false;
      } else if (this.#binary) {
        at = this.#binary.read(block, text, at);
        if (at < text.length) this.#endFile();
      } else {
        at = this.#takeUsual(text, at) ?? this.#takeLine(text, at);
      }
    }
    this.#midLine = !text.endsWith('\n');
    if (this.#header && this.#hunks.full) {
      const file = this.#identify(this.#header, true);
      const part = this.#hunks.takePart(file.path, file.status === 'added');
      this.#parsed.push(new ChangedFile(file, part, this.#diffOf(file, this.#header)));
    }
    return this.#parsed.splice(0);
  }

  end(inMidLine: boolean): Parsed[] {
    const { lastWasAdded, inHunk } = this.#hunks;
    const header = inMidLine && lastWasAdded && !inHunk && !this.#lastWasText ? this.#header : undefined;
    this.#endFile();
    const file = this.#parsed.at(-1);
    if (header && file?.kind === 'file') this.#parsed.push({ kind: 'open end', file, blob: header.newBlob });
    this.#endCommit(true);
    return this.#parsed.splice(0);
  }

  #continueLine(text: string): number {
    const end = text.indexOf('\n') + 1 || text.length;
    if (this.#lastWasText) this.#addText(text.slice(0, end));
    else this.#hunks.continueLine(end);
    return end;
  }

  /** Takes many lines at once where their meaning is plain. */
  #takeUsual(text: string, start: number): number | undefined {
    if (this.#encoded) return undefined;
    const first = text[start];
    if (first === '@') return this.#header && this.#openHunk(text, start);
    if (this.#openHeader) return undefined;
    const header = first === 'd' && !this.#inMailHeaders ? UsualHeader.at(text, start) : undefined;
    if (header) {
      this.#startFile(header);
      this.#previousLine = '';
      return start + header.length;
    }
    const lines = this.#inMailHeaders ? HEADER_LINES : PROSE_LINES;
    lines.lastIndex = start;
    if (!lines.test(text)) return undefined;
    this.#previousLine = 'text';
    this.#addText(text.slice(start, lines.lastIndex));
    return lines.lastIndex;
  }

  #openHunk(text: string, start: number): number | undefined {
    const end = text.indexOf('\n', start) + 1 || text.length;
    if (!this.#hunks.open(start, end)) return undefined;
    this.#openHeader = undefined;
    this.#previousLine = '';
    this.#lastWasText = false;
    return end;
  }

  #takeLine(text: string, start: number): number {
    const end = text.indexOf('\n', start) + 1 || text.length;
    const line = text.slice(start, end);
    const previous = this.#previousLine;
    this.#previousLine = line;
    this.#lastWasText = false;
    if (this.#inMailHeaders && (previous + line).trim() && !MAIL_HEADER.test(line)) this.#endMailHeaders();
    if (this.#startsCommit(line)) return end;
    const inDiff =
      !this.#encoded && (this.#continuesFile(line, previous, start, end) || this.#startsFile(line, previous));
    if (!inDiff) this.#takeStray(line);
    return end;
  }

  #takeStray(line: string): void {
    if (this.#commit.layout === 'mail') {
      if (/^---\r?\n/.test(line)) this.#endFile();
    } else {
      const path = LEFT_OUT.exec(withoutEnding(line))?.[1];
      if (path !== undefined && path !== '/dev/null') this.#commit.addGap(BINARY_LEFT_OUT, path);
    }
    this.#addText(line);
  }

  #addText(line: string): void {
    this.#lastWasText = true;
    if (!this.#encoded) this.#commit.addText(line);
    else if (this.#encoded.body.length <= MAX_ENCODED_MAIL_BYTES) this.#encoded.body += line;
  }

  #startsCommit(line: string): boolean {
    if (this.#singleCommit || (line[0] !== 'F' && line[0] !== 'c')) return false;
    const mail = MAIL_START.exec(line);
    const start = mail ?? (this.#commit.layout === 'mail' || this.#encoded ? null : LOG_START.exec(line));
    if (!start) return false;
    this.#endCommit(false);
    this.#commit = this.#newCommit(start[1], mail ? 'mail' : 'log');
    this.#inMailHeaders = mail !== null;
    if (start[0] !== line) this.#addText(line);
    return true;
  }

  #newCommit(id: string | undefined, layout: Layout): CommitInPatch {
    this.#hunks.insertions = 0;
    return new CommitInPatch(id, layout, (change) => this.#parsed.push(change));
  }

  #endMailHeaders(): void {
    this.#inMailHeaders = false;
    const headers = this.#commit.endHeaders();
    if (hasEncodedBody(headers)) this.#encoded = { kind: 'encoded mail', commit: this.#commit.id, headers, body: '' };
  }

  #endCommit(endsPatch: boolean): void {
    this.#endFile();
    this.#commit.end(this.#hunks.insertions, endsPatch && !this.#encoded);
    if (this.#encoded) this.#parsed.push(this.#encoded);
    this.#encoded = undefined;
  }

  #startsFile(line: string, previous: string): boolean {
    const diff = line[0] === 'd' ? DIFF_START.exec(line) : null;
    if (!diff && !(line.startsWith('+++ ') && previous.startsWith('--- '))) return false;
    const header = diff
      ? new FileHeader(withoutEnding(line).slice(diff[0].length), diff[1] !== 'git')
      : new FileHeader();
    if (!diff) for (const side of [previous, line]) header.take(withoutEnding(side));
    this.#startFile(header);
    this.#openHeader = header;
    // The rest of an overlong line is no name.
    this.#lastWasText = true;
    return true;
  }

  #startFile(header: Header): void {
    this.#endFile();
    this.#commit.flushText();
    this.#header = header;
  }

  #continuesFile(line: string, previous: string, start: number, end: number): boolean {
    if (!this.#header) return false;
    if (this.#openHeader) return this.#continuesHeader(this.#openHeader, withoutEnding(line));
    if (line[0] === '\\') {
      this.#hunks.dropFinalNewline(line.endsWith('\r\n'));
      return withoutEnding(line) === NO_NEWLINE;
    }
    if (line[0] !== '+' || (line.startsWith('+++ ') && previous.startsWith('--- '))) return false;
    this.#hunks.addSurplus(start, end);
    return true;
  }

  #continuesHeader(header: FileHeader, line: string): boolean {
    this.#lastWasText = true;
    if (header.take(line)) return true;
    if (line === 'GIT binary patch') {
      this.#binary = new BinaryPatch(header.oldBlob, header.newBlob);
      return true;
    }
    // Git writes this for a merge even when it is told to take every file for text.
    if (header.merge && line === 'Binary files differ') {
      this.#isLeftOut = true;
      return true;
    }
    if (LEFT_OUT.test(line)) {
      const { path, status } = header.identify(this.#commit.id);
      if (status !== 'deleted') this.#commit.addGap(BINARY_LEFT_OUT, path);
      this.#commit.addText(`${line}\n`);
      this.#openHeader = undefined;
      return true;
    }
    // An editor may have put blank lines into the header; anything else ends it.
    if (line !== '') this.#endFile();
    return false;
  }

  #identify(header: Header, addsBytes: boolean): FileIdentity {
    const file = header.identify(this.#commit.id);
    return addsBytes && file.status === 'deleted' ? { ...file, status: 'modified' } : file;
  }

  #diffOf(file: FileIdentity, header: Header): Diff {
    if (this.#binary || this.#isLeftOut) return this.#series.add(file, header, undefined, 'left out');
    return this.#series.add(file, header, this.#hunks.written, this.#hunks.hasNul ? 'binary' : undefined);
  }

  #endFile(): void {
    const header = this.#header;
    if (!header) return;
    const { written, short, inHunk, remarks } = this.#hunks;
    const file = this.#identify(header, this.#hunks.addsBytes);
    const diff = this.#diffOf(file, header);
    const addition = this.#hunks.takeRest(file.status === 'added' && !this.#isLeftOut);
    if (this.#binary) {
      this.#parsed.push({ kind: 'binary patch', file, patch: this.#binary, diff });
    } else {
      this.#parsed.push(new ChangedFile(file, addition, diff));
      if (short || (inHunk && !header.merge) || this.#openHeader?.promisesContent) {
        this.#commit.addDamage(file.path);
      }
    }
    const stray = (header instanceof FileHeader ? header.strayText(file) : '') + remarks;
    if (stray) this.#commit.addText(stray);
    this.#commit.addFile(written, short);
    this.#header = this.#binary = undefined;
    this.#isLeftOut = false;
    this.#openHeader = undefined;
  }
}
