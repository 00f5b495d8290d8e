export type Chunks = Iterable<Buffer> | AsyncIterable<Buffer>;

/** Small enough that a piece and its copies stay in the processor's cache and in V8's young generation. */
export const PIECE_BYTES = 96 * 1024;

export function iteratorOf<Item>(items: Iterable<Item> | AsyncIterable<Item>): Iterator<Item> | AsyncIterator<Item> {
  return Symbol.asyncIterator in items ? items[Symbol.asyncIterator]() : items[Symbol.iterator]();
}

export async function* inPieces(chunks: Chunks): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += PIECE_BYTES) yield chunk.subarray(at, at + PIECE_BYTES);
  }
}

/** Blocks of whole lines, a piece's worth at a time. Only a line longer than a piece is cut, and the last line always gets its newline. */
export async function* inBlocks(chunks: Chunks, onMissingNewline: () => void): AsyncGenerator<Buffer[]> {
  let rest: Buffer = Buffer.alloc(0);
  let midLine = false;
  for await (const piece of inPieces(chunks)) {
    const firstEnd = piece.indexOf(0x0a) + 1;
    if (firstEnd === 0) {
      rest = Buffer.concat([rest, piece]);
      if (rest.length < PIECE_BYTES) continue;
      yield [rest];
      [rest, midLine] = [Buffer.alloc(0), true];
      continue;
    }
    // Only the line that spans two pieces is copied.
    const start = rest.length > 0 ? firstEnd : 0;
    const end = piece.lastIndexOf(0x0a) + 1;
    const blocks = [Buffer.concat([rest, piece.subarray(0, start)]), piece.subarray(start, end)];
    yield blocks.filter(({ length }) => length > 0);
    [rest, midLine] = [piece.subarray(end), false];
  }
  if (rest.length === 0 && !midLine) return;
  onMissingNewline();
  yield [Buffer.concat([rest, Buffer.from('\n')])];
}

/** At least `size` leading bytes, if there are that many, and then the same stream from its start. */
export async function peek(chunks: Chunks, size: number): Promise<{ head: Buffer; whole: Chunks }> {
  const pieces = inPieces(chunks);
  const taken: Buffer[] = [];
  for (let length = 0; length < size; ) {
    const { done, value } = await pieces.next();
    if (done) break;
    taken.push(value);
    length += value.length;
  }
  const head = Buffer.concat(taken);
  async function* whole(): AsyncGenerator<Buffer> {
    try {
      yield head;
      yield* pieces;
    } finally {
      await pieces.return(undefined);
    }
  }
  return { head, whole: whole() };
}
