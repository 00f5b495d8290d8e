import { firstFrom } from '../../text/sorted.ts';
import type { AnchorHit, Disguise } from '../rule.ts';
import { isInLongWord, type Revealer, type Span, type View } from './view.ts';
import { Windows } from './windows.ts';

/** A short anchor turns up by chance, and marks a token within one line; a long one may start a key or a paragraph. */
const LONG_ANCHOR = 8;
const SHORTEST_TOKEN = 20;
/** The lines on either side tell a token from a piece of wrapped data, such as a signature. */
const WRAPPED_LINE = 80;
const PARAGRAPH = 2048;
/** How far a finding may stand from the anchor that led to it. The rest of the window was never scrambled. */
const SLACK = 128;

const ROTATED = Uint8Array.from({ length: 256 }, (_, byte) => {
  const letter = (byte | 0x20) - 0x61;
  return letter < 0 || letter >= 26 ? byte : byte + (letter < 13 ? 13 : -13);
});

function rotate(bytes: Buffer): Buffer {
  const rotated = Buffer.allocUnsafe(bytes.length);
  for (let at = 0; at < bytes.length; at++) rotated[at] = ROTATED[bytes[at] as number] as number;
  return rotated;
}

const reverse = (bytes: Buffer): Buffer => Buffer.from(bytes).reverse();

/** A short prefix stands inside a long word, and a short name such as `key` beside one. */
function mayMarkToken(bytes: Buffer, offset: number): boolean {
  return [0, 12, -12].some((distance) =>
    isInLongWord(bytes, Math.min(bytes.length, Math.max(0, offset + distance)), SHORTEST_TOKEN),
  );
}

/** A piece of a view as it stands in the text: scrambling makes ordinary words look random. */
export function unscrambled(text: string, disguises: readonly Disguise[]): string {
  const bytes = Buffer.from(text);
  const rotated = disguises.includes('ROT13') ? rotate(bytes) : bytes;
  return (disguises.includes('reversal') ? reverse(rotated) : rotated).toString();
}

function isNear(hits: readonly AnchorHit[], { start, end }: Span): boolean {
  const nearest = hits[firstFrom(hits, start - SLACK, ({ offset }) => offset)];
  return nearest !== undefined && nearest.offset < end + SLACK;
}

function scrambler(
  disguise: Disguise,
  plainAnchors: readonly string[],
  scramble: (bytes: Buffer) => Buffer,
  locate: (window: Span, span: Span) => Span,
): Revealer {
  const plain = new Set(plainAnchors.filter((anchor) => !/[^ -~]/.test(anchor)));
  const anchors = scramble(Buffer.from([...plain].join('\n')))
    .toString()
    .split('\n')
    // ROT13 leaves `://` as it is, and every URL would be read twice.
    .filter((anchor) => /[a-z]/i.test(anchor) || (anchor !== '' && !plain.has(anchor)));
  return {
    anchors,
    reveal(bytes, hits): View[] {
      const paragraphs = new Windows(bytes);
      const tokens = new Windows(bytes);
      for (const { anchor, offset } of hits) {
        if ((anchors[anchor] as string).length >= LONG_ANCHOR) paragraphs.add(offset, offset, PARAGRAPH);
        else if (mayMarkToken(bytes, offset)) tokens.add(offset, offset, WRAPPED_LINE);
      }
      const viewOf = (window: Span, ordinary: boolean): View => ({
        disguise,
        bytes: scramble(bytes.subarray(window.start, window.end)),
        ordinary,
        // A rule's own anchor led here, and a second scrambling would only bring the original back.
        innermost: true,
        source(span) {
          const located = locate(window, span);
          return isNear(hits, located) ? located : undefined;
        },
      });
      const views = paragraphs.spans.map((window) => viewOf(window, false));
      for (const window of tokens.spans) views.push(viewOf(window, true));
      return views;
    },
  };
}

/** ROT13 and reversal leave no trace of their own, so the rules' anchors are sought in scrambled form. */
export function scramblers(plainAnchors: readonly string[]): Revealer[] {
  return [
    scrambler('ROT13', plainAnchors, rotate, ({ start }, span) => ({
      start: start + span.start,
      end: start + span.end,
    })),
    scrambler('reversal', plainAnchors, reverse, ({ end }, span) => ({ start: end - span.end, end: end - span.start })),
  ];
}
