import { fromByteString } from '../../text/byte-string.ts';
import type { Hunk } from '../change.ts';

export function parseHunks(written: string): Hunk[] {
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

export const oldSideOf = (hunk: Hunk): string => `${side(hunk, '+').join('\n')}\n`;

const linesOf = (lines: string[]): string => (lines.length > 0 ? `${lines.join('\n')}\n` : '');

/** Nothing if the hunks were made against another text. The lines between them are skipped, and never split. */
export function applyHunks(before: string, hunks: readonly Hunk[]): string | undefined {
  const text = before === '' || before.endsWith('\n') ? before : `${before}\n`;
  let [after, row, copied] = ['', 0, 0];
  for (const hunk of hunks) {
    const old = side(hunk, '+');
    const start = old.length > 0 ? hunk.oldStart - 1 : hunk.oldStart;
    let at = copied;
    for (; row < start && at < text.length; row++) at = text.indexOf('\n', at) + 1;
    const replaced = linesOf(old);
    if (row !== start || !text.startsWith(replaced, at)) return undefined;
    after += text.slice(copied, at) + linesOf(side(hunk, '-'));
    row += old.length;
    copied = at + replaced.length;
  }
  return after + text.slice(copied);
}

/** For a text in which other edits have moved the lines. Nothing unless each hunk fits in just one place. */
export function applyWhereTheyFit(before: string, hunks: readonly Hunk[]): string | undefined {
  const text = `\n${before}`;
  let [after, copied] = ['', 1];
  for (const hunk of hunks) {
    const replaced = linesOf(side(hunk, '+'));
    const at = text.indexOf(`\n${replaced}`, copied - 1) + 1;
    if (at === 0 || text.includes(`\n${replaced}`, at)) return undefined;
    after += text.slice(copied, at) + linesOf(side(hunk, '-'));
    copied = at + replaced.length;
  }
  return after + text.slice(copied);
}

/** Byte for byte, for a file that is no text. `written` has one character for each byte. */
export function applyExactly(before: Buffer, written: string): Buffer | undefined {
  const old = before.toString('latin1').split(/(?<=\n)/);
  let after = '';
  let next = 0;
  for (const [, mark, text = '', noNewline] of written.matchAll(/([^\n])([^\n]*)\n(\\[^\n]*\n)?/g)) {
    const line = noNewline ? text : `${text}\n`;
    if (mark === '@') {
      const [, first, count] = /-(\d+)(?:,(\d+))?/.exec(text) ?? [];
      const start = Number(first) - (count === '0' ? 0 : 1);
      if (!(start >= next)) return undefined;
      after += old.slice(next, start).join('');
      next = start;
    } else if (mark !== '+' && old[next++] !== line) return undefined;
    if (mark === '+' || mark === ' ') after += line;
  }
  return Buffer.from(after + old.slice(next).join(''), 'latin1');
}
