import { LimitReached } from '../../text/budget.ts';
import { builtin } from '../../text/builtins.ts';
import { codeOf } from '../../text/errors.ts';
import type { Revealer, View } from './view.ts';

const MOST_INFLATED = 32 * 1024 * 1024;
const ZLIB_LEVELS = [0x01, 0x5e, 0x9c, 0xda];

function isCompressed(bytes: Uint8Array): boolean {
  if (bytes[0] === 0x78) return ZLIB_LEVELS.includes(bytes[1] as number);
  return bytes[0] === 0x1f && bytes[1] === 0x8b && bytes[2] === 0x08;
}

function utf16Order(bytes: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  if (bytes[0] && bytes[2] && bytes[4] && bytes[1] === 0 && bytes[3] === 0 && bytes[5] === 0) return 'utf-16le';
  if (bytes[1] && bytes[3] && bytes[5] && bytes[0] === 0 && bytes[2] === 0 && bytes[4] === 0) return 'utf-16be';
  return undefined;
}

export function isContainer(bytes: Uint8Array): boolean {
  // Nearly every text ends here.
  if (bytes.length < 6 || ((bytes[0] as number) >= 0x20 && (bytes[0] as number) < 0x78 && bytes[1] !== 0)) return false;
  return isCompressed(bytes) || utf16Order(bytes) !== undefined;
}

function inflate(bytes: Buffer): Buffer | undefined {
  const { constants, unzipSync } = builtin('node:zlib');
  try {
    // A stream that is cut off still gives up what it holds.
    return unzipSync(bytes, { finishFlush: constants.Z_SYNC_FLUSH, maxOutputLength: MOST_INFLATED });
  } catch (error) {
    if (codeOf(error) !== 'ERR_BUFFER_TOO_LARGE') return undefined;
    throw new LimitReached(`compressed data in it inflates to more than ${MOST_INFLATED / 1024 / 1024} MiB`);
  }
}

/** A whole text that is compressed or in UTF-16. */
export const containers: Revealer = {
  anchors: [],
  reveal(bytes): View[] {
    if (!isContainer(bytes)) return [];
    const order = utf16Order(bytes);
    const opened = order ? Buffer.from(new TextDecoder(order).decode(bytes)) : inflate(bytes);
    const whole = { start: 0, end: bytes.length };
    return opened ? [{ disguise: order ? 'UTF-16' : 'gzip', bytes: opened, source: () => whole }] : [];
  },
};
