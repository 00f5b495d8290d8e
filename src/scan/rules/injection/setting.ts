import type { Origin } from '../../rule.ts';
import type { FileRole } from './files.ts';
import type { Reading } from './reading.ts';

/** `literal` is source code outside comments: strings and data that a program uses. */
export type Visibility = 'encoded' | 'hidden' | 'collapsed' | 'visible' | 'literal';

/** Where a passage stands: who wrote it, and who can see it. */
export interface Setting {
  reading: Reading;
  origin: Origin;
  visibility: Visibility;
  /** Whether it is an alt text, a title or an attribute, whose job is to describe something. */
  isCaption: boolean;
  /** For a changed file. */
  role: FileRole | undefined;
  /** Whether an offset of the passage is in a code fence or span. */
  isCode(at: number): boolean;
}

export function isInput({ origin }: Setting): boolean {
  return origin === 'untrusted' || origin === 'mixed';
}

export function isUnseen({ visibility }: Setting): boolean {
  return visibility === 'hidden' || visibility === 'encoded';
}
