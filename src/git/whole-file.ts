import { countLineBreaks } from '../text/lines.ts';
import { isBinary } from './binary.ts';
import { type Chunks, inPieces } from './chunks.ts';
import { ChangedFile, type Diff, type FileIdentity, overlapStart, PART_BYTES, type Run } from './file-change.ts';

const FROM_THE_TOP: readonly Run[] = [{ row: 0, line: 1 }];

export function wholeFile(file: FileIdentity, bytes: Buffer, binary?: boolean): ChangedFile {
  return new ChangedFile(file, { bytes, runs: FROM_THE_TOP, whole: true, binary, part: undefined });
}

/** All of a file's bytes as added, in overlapping parts if there are many. */
export async function* readWholeFile(file: FileIdentity, chunks: Chunks, diff?: Diff): AsyncGenerator<ChangedFile[]> {
  let pieces: Buffer[] = [];
  let size = 0;
  let line = 1;
  let binary: boolean | undefined;
  for await (const piece of inPieces(chunks)) {
    if (size >= PART_BYTES) {
      const bytes = Buffer.concat(pieces);
      const next = overlapStart(bytes);
      binary ??= isBinary(bytes, file.innerPath ?? file.path);
      yield [new ChangedFile(file, { bytes, runs: [{ row: 0, line }], whole: true, binary, part: { next } }, diff)];
      if (!binary) line += countLineBreaks(bytes.subarray(0, next));
      pieces = [Buffer.from(bytes.subarray(next))];
      size = bytes.length - next;
    }
    pieces.push(piece);
    size += piece.length;
  }
  const bytes = pieces.length === 1 ? (pieces[0] as Buffer) : Buffer.concat(pieces);
  const part = binary === undefined ? undefined : {};
  yield [new ChangedFile(file, { bytes, runs: [{ row: 0, line }], whole: true, binary, part }, diff)];
}
