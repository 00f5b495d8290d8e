// What a terminal or a mail program puts round the lines of a diff. Every text here has one character for a byte.
import { type Chunks, inBlocks } from '../chunks.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour codes start with this character.
const COLOUR = /\x1b\[[\d;]*[mK]/g;
/** The lines of `git log --graph`, indentation, or the marks of a quoted mail. */
const MARGIN = /^[ |/\\_>]*/;
const FILE_START = /^([ |/\\_>]{0,2000}?)diff --(?:git|cc) /m;
const GRAPH_COMMIT = /^[ |/\\_]*\*[ |/\\_.-]* /;

export interface Decoration {
  colour: boolean;
  margin: boolean;
}

export function decorationOf(text: string): Decoration | undefined {
  // Colour codes in a file's own lines are content. Git's stand in front of the lines that name a commit or a file.
  const colour =
    text.includes('\x1b') && /^[ |*]*\0(?:diff --|--- |commit |[0-9a-f]{7})/m.test(text.replace(COLOUR, '\0'));
  const plain = colour ? text.replace(COLOUR, '') : text;
  const margin = plain.includes('diff --') && Boolean(FILE_START.exec(plain)?.[1]) && !/^diff --git /m.test(plain);
  return colour || margin ? { colour, margin } : undefined;
}

/** Gives a function to call with one block of whole lines after another. */
export function undecorate({ colour, margin }: Decoration): (block: string) => string {
  // The margin keeps its width for the whole of a file's diff.
  let width = 0;
  const withoutMargin = (line: string): string => {
    width = FILE_START.exec(line)?.[1]?.length ?? width;
    const drawn = MARGIN.exec(line)?.[0].length ?? 0;
    if (width > 0 && (drawn >= width || /^\r?\n$/.test(line.slice(drawn)))) return line.slice(Math.min(drawn, width));
    width = 0;
    return line.replace(GRAPH_COMMIT, '');
  };
  return (block) => {
    const plain = colour ? block.replace(COLOUR, '') : block;
    return margin ? plain.replace(/[^\n]*\n?/g, withoutMargin) : plain;
  };
}

export async function* undecorated(chunks: Chunks, decoration: Decoration): AsyncGenerator<Buffer> {
  const strip = undecorate(decoration);
  for await (const blocks of inBlocks(chunks, () => undefined)) {
    for (const block of blocks) yield Buffer.from(strip(block.toString('latin1')), 'latin1');
  }
}
