import { unscrambled } from '../../disguise/scramble.ts';
import type { Subject, TextMatch } from '../../rule.ts';
import { unpredictableLength } from './placeholder.ts';

const JUDGED_LENGTH = 128;
const LETTER = /[A-Za-z]/;

/**
 * ROT13 and reversal turn any word into something random, and now and then into a token's prefix. So what they reveal must
 * stand on its own, and must not read as words where it was written.
 */
export function isOrdinaryAsWritten(
  { bytes, disguises }: Subject,
  { start, end, prefixLength = 0 }: TextMatch,
): boolean {
  if (!disguises.includes('ROT13') && !disguises.includes('reversal')) return false;
  const body = bytes.toString('latin1', start + prefixLength, Math.min(end, start + JUDGED_LENGTH));
  const written = unscrambled(body, disguises);
  const hasDigits = /\d/.test(written);
  if (prefixLength > 0 && !hasDigits && LETTER.test(bytes.toString('latin1', Math.max(0, start - 1), start)))
    return true;
  const isOneCase = written === written.toLowerCase() || written === written.toUpperCase();
  if (!hasDigits && isOneCase && /[_-]|[aeiou].*[aeiou].*[aeiou]/.test(written)) return true;
  return unpredictableLength(written) < (hasDigits ? 0.35 : 0.6) * written.length;
}
