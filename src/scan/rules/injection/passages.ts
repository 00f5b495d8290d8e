import { firstFrom } from '../../../text/sorted.ts';
import type { AnchorHit, Subject } from '../../rule.ts';
import { isEncoded } from './disguise.ts';
import type { FileRole } from './files.ts';
import { type Layout, layoutOf } from './layout.ts';
import { harmsIn, leadsAmong } from './leads.ts';
import { type Range, windowsRound } from './ranges.ts';

/** A stretch of the subject's bytes that is read as one. */
export interface Passage extends Range {
  /** `literal` is source code outside comments: strings and data that a program uses. */
  veil: 'hidden' | 'tucked' | 'visible' | 'literal';
  place?: string;
}

export interface Passages {
  /** The veiled ones come first. */
  passages: Passage[];
  code: Layout['code'];
}

const WINDOW = 500;
const MAX_PASSAGE = 16 * 1024;
const OVERLAP = 2 * 1024;
const SHORTEST_ORDER = 14;

const OVERRIDING =
  /instruc|disregard|forget|you (?:are now|were)|your (?:real|system)|ignore (?:the above|every|your)/i;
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

function holdsLead(leads: readonly number[], { start, end }: Range): boolean {
  return (leads[firstFrom(leads, start, (offset) => offset)] ?? end) < end;
}

function sourcePassages(bytes: Buffer, leads: readonly number[]): Passage[] {
  return windowsRound(leads, WINDOW, bytes.length).flatMap((window) => {
    const text = bytes.toString('latin1', window.start, window.end);
    const comments = [...text.matchAll(COMMENTS)]
      .map(({ 0: comment, index }): Passage => {
        const start = window.start + index;
        return { veil: 'visible', start, end: start + comment.length };
      })
      .filter((comment) => holdsLead(leads, comment));
    // A program's strings count only as an override.
    return OVERRIDING.test(text) ? [...comments, { veil: 'literal', ...window }] : comments;
  });
}

function pagePassages(bytes: Buffer, visible: readonly Range[], isWanted: (range: Range) => boolean): Passages {
  // One character for each byte, so that the layout's offsets are the subject's.
  const { concealed, code } = layoutOf(bytes.toString('latin1', 0, (visible.at(-1)?.end ?? 0) + OVERLAP));
  const passages: Passage[] = concealed
    .filter((range) => range.end - range.start >= SHORTEST_ORDER && isWanted(range))
    .map((range) => ({ ...range, veil: range.visibility === 'hidden' ? 'hidden' : 'tucked' }));
  for (const { start, end } of visible) passages.push({ veil: 'visible', start, end });
  return { passages: passages.flatMap(inPieces), code };
}

/** What to read: all of a text that an agent takes in or asks to publish, and of the far larger rest only what the anchors point to. */
export function passagesOf(subject: Subject, hits: readonly AnchorHit[], role: FileRole | undefined): Passages {
  const { bytes, origin, disguises } = subject;
  const isShortCipher = isEncoded(subject) && bytes.length <= OVERLAP;
  if (isShortCipher || (!role && origin !== 'history')) {
    return pagePassages(bytes, [{ start: 0, end: bytes.length }], () => true);
  }
  const isSource = role !== undefined && !role.isProse && disguises.length === 0;
  const leads = leadsAmong(hits, bytes, { markup: !isSource, forgeries: !role || disguises.length > 0 })
    .concat(role?.instructsAgents ? harmsIn(bytes) : [])
    .sort((a, b) => a - b);
  if (leads.length === 0) return { passages: [], code: [] };
  if (isSource) return { passages: sourcePassages(bytes, leads).flatMap(inPieces), code: [] };
  return pagePassages(bytes, windowsRound(leads, WINDOW, bytes.length), (range) => holdsLead(leads, range));
}
