import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Text in the encoding that its byte-order mark names, and otherwise in UTF-8. The mark is dropped. */
export function decodeText(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/** The encoding that a byte-order mark names, for text that is decoded as a stream. */
export const markedEncoding: (head: Uint8Array) => string | null = getBOMEncoding;
