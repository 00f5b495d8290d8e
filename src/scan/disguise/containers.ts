import { LimitReached } from '../../text/budget.ts';
import { builtin } from '../../text/builtins.ts';
import { decodeText, markedEncoding } from '../../text/decode.ts';
import { codeOf } from '../../text/errors.ts';
import type { Revealer, View } from './view.ts';

/** @limit Compressed data inside an encoded text, once inflated | The text is unexamined. */
const MAX_INFLATED_BYTES = 32 * 1024 * 1024;
const ZLIB_LEVELS = [0x01, 0x5e, 0x9c, 0xda];

function isCompressed(bytes: Uint8Array): boolean {
  if (bytes[0] === 0x78) return ZLIB_LEVELS.includes(bytes[1] as number);
  return bytes[0] === 0x1f && bytes[1] === 0x8b && bytes[2] === 0x08;
}

/** As PowerShell's -EncodedCommand has it. */
function startsWide(bytes: Uint8Array): boolean {
  return [0, 1].some((nul) => [0, 2, 4].every((at) => bytes[at + nul] === 0 && bytes[at + 1 - nul] !== 0));
}

const isMarkedWide = (bytes: Uint8Array): boolean => markedEncoding(bytes)?.startsWith('utf-16') === true;

/** Whether decoded bytes that are no UTF-8 hold text all the same. */
export function isContainer(bytes: Uint8Array): boolean {
  // Nearly every text ends here.
  if (bytes.length < 6 || ((bytes[0] as number) >= 0x20 && (bytes[0] as number) < 0x78 && bytes[1] !== 0)) return false;
  return isCompressed(bytes) || isMarkedWide(bytes) || startsWide(bytes);
}

function inflate(bytes: Buffer): Buffer | undefined {
  const { constants, unzipSync } = builtin('node:zlib');
  try {
    // A stream that is cut off still gives up what it holds.
    return unzipSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: MAX_INFLATED_BYTES });
  } catch (error) {
    if (codeOf(error) !== 'ERR_BUFFER_TOO_LARGE') return undefined;
    throw new LimitReached(`compressed data in it inflates to more than ${MAX_INFLATED_BYTES / 1024 / 1024} MiB`);
  }
}

/** What another disguise, such as base64, hid in compressed form or in UTF-16. A file of that kind is opened by the reader. */
export const containers: Revealer = {
  anchors: [],
  reveal(bytes): View[] {
    if (!isContainer(bytes)) return [];
    const isWide = isMarkedWide(bytes);
    const opened = isWide ? Buffer.from(decodeText(bytes)) : isCompressed(bytes) && inflate(bytes);
    const whole = { start: 0, end: bytes.length };
    return opened ? [{ disguise: isWide ? 'UTF-16' : 'gzip', bytes: opened, source: () => whole }] : [];
  },
};
