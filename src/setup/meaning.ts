import { load } from 'js-yaml';
import { digestOf } from '../text/digest.ts';

/** The parsed value, and the letters and digits of the whole text, so that a new comment counts. JSON is YAML too. */
function structureOf(text: string): string {
  try {
    return JSON.stringify([load(text), text.replace(/[^\p{L}\p{N}]/gu, '')]);
  } catch {
    return text;
  }
}

/** A digest that a formatter does not change: it ignores indentation, wrapping, quotes and Markdown's markers. */
function meaningOf(path: string, text: string): string {
  if (/\.(?:ya?ml|json)$/.test(path)) return digestOf(structureOf(text));
  return digestOf(text.replace(path.endsWith('.md') ? /[\s*_\\-]/g : /[\s"']/g, ''));
}

/** Code is held to its bytes, since a space in it can matter. */
export function recordedDigest(path: string, text: string): string {
  return path.endsWith('.cjs') ? digestOf(text) : meaningOf(path, text);
}

/** Records of format 1 hold the digest of every file's exact text. */
export function matchesDigest(path: string, text: string, digest: string | undefined): boolean {
  return digest === digestOf(text) || digest === recordedDigest(path, text);
}
