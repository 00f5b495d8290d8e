import type { Evidence } from './task.ts';

/** Evidence as one request shows it: whole, or a piece. */
export interface Piece {
  evidence: Evidence;
  text: string;
  /** The line of the evidence at which a piece starts. */
  fromLine?: number;
}

/** Pieces repeat this much of the one before, so that nothing hides at a cut. */
const OVERLAP_BYTES = 400;
/** What a heading and a fence add. */
const FRAME_BYTES = 60;
/** Below this, a request is mostly our own instructions, and halving it again gains nothing. */
const SMALLEST_PART_BYTES = 2000;
const NEWLINE = 0x0a;

export function whole(evidence: Evidence): Piece {
  return { evidence, text: evidence.text };
}

function sizeOf({ evidence, text }: Piece): number {
  return Buffer.byteLength(text) + evidence.name.length + (evidence.about?.length ?? 0) + FRAME_BYTES;
}

/** The start of a line a little before `offset`, or else the start of a character. */
function boundaryBefore(bytes: Buffer, offset: number): number {
  const from = Math.max(0, offset - OVERLAP_BYTES);
  const newline = bytes.subarray(from, offset).lastIndexOf(NEWLINE);
  if (newline >= 0) return from + newline + 1;
  let start = offset;
  while (((bytes[start] ?? 0) & 0xc0) === 0x80) start--;
  return start;
}

function cut(piece: Piece, room: number): Piece[] {
  const { evidence } = piece;
  const bytes = Buffer.from(piece.text);
  if (bytes.length <= room) return [piece];
  const pieces: Piece[] = [];
  for (let start = 0, fromLine = piece.fromLine ?? 1; ; ) {
    const end = start + room >= bytes.length ? bytes.length : boundaryBefore(bytes, start + room);
    pieces.push({ evidence, text: bytes.toString('utf8', start, end), fromLine });
    if (end === bytes.length) return pieces;
    const next = boundaryBefore(bytes, end - OVERLAP_BYTES);
    fromLine += bytes.toString('latin1', start, next).split('\n').length - 1;
    start = next;
  }
}

export interface Parts {
  /** Goes into every part. */
  shared: Piece[];
  parts: Piece[][];
}

const totalSize = (pieces: readonly Piece[]): number => pieces.reduce((sum, piece) => sum + sizeOf(piece), 0);

function pack(all: readonly Piece[], partBytes: number): Parts {
  if (totalSize(all) <= partBytes) return { shared: [], parts: [[...all]] };

  const shared: Piece[] = [];
  const own: Piece[] = [];
  let room = partBytes;
  for (const piece of all) {
    if (piece.evidence.shared && room - sizeOf(piece) >= partBytes / 2) {
      shared.push(piece);
      room -= sizeOf(piece);
    } else own.push(piece);
  }

  const parts: Piece[][] = [];
  let left = 0;
  for (const piece of own.flatMap((item) => cut(item, room))) {
    if (sizeOf(piece) > left) {
      parts.push([]);
      left = room;
    }
    parts.at(-1)?.push(piece);
    left -= sizeOf(piece);
  }
  return { shared, parts };
}

/** Packs evidence into parts of about `partBytes`. Shared evidence that would crowd them is split like the rest. */
export function split(evidence: readonly Evidence[], partBytes: number): Parts {
  return pack(evidence.map(whole), partBytes);
}

/** One request's worth of evidence. */
export interface Part {
  /** Such as "2 of 5"; absent when there is only one. */
  label?: string;
  shared: readonly Piece[];
  own: readonly Piece[];
}

/** Smaller parts in place of one that did not fit the model's context, or none if it is too small to split. */
export function halve(part: Part): Part[] {
  const all = [...part.shared, ...part.own];
  const partBytes = Math.ceil(totalSize(all) / 2) + 2 * OVERLAP_BYTES;
  if (partBytes < SMALLEST_PART_BYTES + OVERLAP_BYTES) return [];
  const { shared, parts } = pack(all, partBytes);
  const within = part.label ? `, within part ${part.label}` : '';
  return parts.length > 1
    ? parts.map((own, index) => ({ label: `${index + 1} of ${parts.length}${within}`, shared, own }))
    : [];
}
