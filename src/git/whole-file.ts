import { countLineBreaks } from '../text/lines.ts';
import type { Changes } from './change.ts';
import { type Chunks, inPieces } from './chunks.ts';
import { type Addition, ChangedFile, type FileIdentity, looksBinary, overlapStart, PART_BYTES } from './file-change.ts';

export function wholeFile(file: FileIdentity, bytes: Buffer): ChangedFile {
  return new ChangedFile(file, { bytes, runs: [{ row: 0, line: 1 }] });
}

/** All of a file's bytes as added, in overlapping parts if there are many. */
export async function* readWholeFile(file: FileIdentity, chunks: Chunks): Changes {
  let pieces: Buffer[] = [];
  let size = 0;
  let line = 1;
  let partOf: Addition['partOf'];
  for await (const piece of inPieces(chunks)) {
    if (size >= PART_BYTES) {
      const bytes = Buffer.concat(pieces);
      partOf ??= { binary: looksBinary(bytes) };
      yield [new ChangedFile(file, { bytes, runs: [{ row: 0, line }], partOf })];
      const cut = overlapStart(bytes);
      line += countLineBreaks(bytes.subarray(0, cut));
      pieces = [Buffer.from(bytes.subarray(cut))];
      size = bytes.length - cut;
    }
    pieces.push(piece);
    size += piece.length;
  }
  yield [new ChangedFile(file, { bytes: Buffer.concat(pieces), runs: [{ row: 0, line }], partOf })];
}
