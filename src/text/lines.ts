import { firstFrom } from './sorted.ts';

const SLICE = 64 * 1024;

/** A string is searched several times faster than a buffer, so bytes are read as one character each. */
function eachLineBreak(text: string | Buffer, visit: (offset: number) => void): void {
  for (let base = 0; base < text.length; base += SLICE) {
    const slice =
      typeof text === 'string' ? text.slice(base, base + SLICE) : text.toString('latin1', base, base + SLICE);
    for (let at = slice.indexOf('\n'); at !== -1; at = slice.indexOf('\n', at + 1)) visit(base + at);
  }
}

function lineBreaksIn(text: string | Buffer): number[] {
  const breaks: number[] = [];
  eachLineBreak(text, (offset) => breaks.push(offset));
  return breaks;
}

export function countLineBreaks(text: string | Buffer): number {
  let count = 0;
  eachLineBreak(text, () => count++);
  return count;
}

/** Says how many lines end before an offset. The text is searched at the first question. */
export function rowFinder(text: string | Buffer): (offset: number) => number {
  let breaks: number[] | undefined;
  return (offset) => {
    breaks ??= lineBreaksIn(text);
    return firstFrom(breaks, offset, (at) => at);
  };
}
