import { firstFrom } from './sorted.ts';

/** A string is searched several times faster than a buffer, so bytes are read as one character each. */
const searchable = (text: string | Buffer): string => (typeof text === 'string' ? text : text.toString('latin1'));

function lineBreaksIn(text: string): number[] {
  const breaks: number[] = [];
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) breaks.push(at);
  return breaks;
}

export function countLineBreaks(text: string | Buffer): number {
  return lineBreaksIn(searchable(text)).length;
}

/** Says how many lines end before an offset. The text is searched at the first question. */
export function rowFinder(text: string | Buffer): (offset: number) => number {
  let breaks: number[] | undefined;
  return (offset) => {
    breaks ??= lineBreaksIn(searchable(text));
    return firstFrom(breaks, offset, (at) => at);
  };
}
