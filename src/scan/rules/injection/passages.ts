import { firstFrom } from '../../../text/sorted.ts';
import type { Span } from '../../disguise/view.ts';
import type { AnchorHit, Subject } from '../../rule.ts';
import { type AnchorKind, kindOfAnchor } from './anchors.ts';
import { isEncoded } from './disguise.ts';
import type { FileRole } from './files.ts';
import { type Layout, layoutOf } from './layout.ts';
import type { Visibility } from './setting.ts';

/** A stretch of the subject's bytes that is read as one. */
export interface Passage extends Span {
  visibility: Exclude<Visibility, 'encoded'>;
  place?: string;
}

export interface Passages {
  /** The concealed ones come first. */
  passages: Passage[];
  code: Layout['code'];
}

const WINDOW = 500;
const MAX_PASSAGE = 32 * 1024;
const OVERLAP = 2 * 1024;
const SHORTEST_ORDER = 14;
/** How far before hidden text the markup that hides it may stand. */
const OPENER_REACH = 80;
const SPACE = 0x20;

const COMMENTS =
  /(?:^[ \t]{0,80}(?:\/\/|#|--|;|\*)[^\n]*\n?)+|\/\*[\s\S]{0,4000}?\*\/|(?<=[;,)\w] {1,40})(?:\/\/|#) [^\n]*|(?<=^[ \t]{0,80}""")[\s\S]{8,4000}?(?=""")/gm;

function inPieces(passage: Passage): Passage[] {
  if (passage.end - passage.start <= MAX_PASSAGE) return [passage];
  const pieces: Passage[] = [];
  for (let start = passage.start; ; start += MAX_PASSAGE - OVERLAP) {
    pieces.push({ ...passage, start, end: Math.min(passage.end, start + MAX_PASSAGE) });
    if (start + MAX_PASSAGE >= passage.end) return pieces;
  }
}

/** What lies within reach of offsets that are in order, in a text of this size. */
function windowsRound(offsets: readonly number[], size: number): Span[] {
  const windows: Span[] = [];
  for (const offset of offsets) {
    const [start, end] = [Math.max(0, offset - WINDOW), Math.min(size, offset + WINDOW)];
    const last = windows.at(-1);
    if (last && start <= last.end) last.end = end;
    else windows.push({ start, end });
  }
  return windows;
}

function holdsOne(offsets: readonly number[], start: number, end: number): boolean {
  return (offsets[firstFrom(offsets, start, (offset) => offset)] ?? end) < end;
}

function offsetsOf(hits: readonly AnchorHit[], ...kinds: AnchorKind[]): number[] {
  return hits.filter(({ anchor }) => kinds.includes(kindOfAnchor(anchor))).map(({ offset }) => offset);
}

function sourcePassages(bytes: Buffer, hits: readonly AnchorHit[]): Passage[] {
  const leads = offsetsOf(hits, 'override', 'wording');
  const comments = windowsRound(leads, bytes.length).flatMap((window) =>
    [...bytes.toString('latin1', window.start, window.end).matchAll(COMMENTS)]
      .map(({ 0: comment, index }): Passage => {
        const start = window.start + index;
        return { visibility: 'visible', start, end: start + comment.length };
      })
      .filter(({ start, end }) => holdsOne(leads, start, end)),
  );
  // A program's strings count only as an override.
  const strings = windowsRound(offsetsOf(hits, 'override'), bytes.length);
  return [...comments, ...strings.map((window): Passage => ({ visibility: 'literal', ...window }))];
}

function pagePassages(
  bytes: Buffer,
  visible: readonly Span[],
  isWanted: (span: Span) => boolean,
  end: number,
): Passages {
  // One character for each byte, so that the layout's offsets are the subject's.
  const { concealed, code, preformatted } = layoutOf(bytes.toString('latin1', 0, end));
  // An attribute without a space is an address or a name.
  const mayGiveOrder = ({ start, end }: Span): boolean =>
    end - start >= SHORTEST_ORDER && bytes.subarray(start, end).some((byte) => byte <= SPACE || byte > 0x7f);
  const passages: Passage[] = concealed.filter((span) => isWanted(span) && mayGiveOrder(span));
  for (const span of visible) passages.push({ visibility: 'visible', ...span });
  return { passages: passages.flatMap(inPieces), code: code.concat(preformatted) };
}

/**
 * What to read: all of a text that an agent takes in, asks to publish or loads as its instructions, and of the far
 * larger rest only what the anchors point to.
 */
export function passagesOf(subject: Subject, hits: readonly AnchorHit[], role: FileRole | undefined): Passages {
  const { bytes, origin, disguises } = subject;
  const isShortCipher = isEncoded(subject) && bytes.length <= OVERLAP;
  if (isShortCipher || (role ? role.instructsAgents : origin !== 'history')) {
    return pagePassages(bytes, [{ start: 0, end: bytes.length }], () => true, bytes.length);
  }
  if (role && !role.isProse && disguises.length === 0) {
    return { passages: sourcePassages(bytes, hits).flatMap(inPieces), code: [] };
  }
  const forgeries: AnchorKind[] = !role || disguises.length > 0 ? ['forgery'] : [];
  const wordings = offsetsOf(hits, 'override', 'wording', ...forgeries);
  const leads = offsetsOf(hits, 'override', 'wording', 'markup', ...forgeries);
  if (leads.length === 0) return { passages: [], code: [] };
  const isWanted = ({ start, end }: Span): boolean => holdsOne(leads, start - OPENER_REACH, end);
  return pagePassages(bytes, windowsRound(wordings, bytes.length), isWanted, (leads.at(-1) ?? 0) + 4 * OVERLAP);
}
