import { createHash } from 'node:crypto';

export const sha256 = (data: Uint8Array | string): string => createHash('sha256').update(data).digest('hex');

/** Ledgers and installation records store this form, so it must not change. */
export function digestOf(text: string): string {
  return `sha256:${sha256(text)}`;
}
