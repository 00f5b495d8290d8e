import { sha256 } from '@noble/hashes/sha2.js';
import { rowFinder } from '../../text/lines.ts';
import { memoised } from '../../text/memo.ts';
import { echoesIn, isWarning, keysOf, STRENGTHS } from './echoes.ts';
import type { Indicator } from './indicator.ts';
import { Source } from './source.ts';

export { FROM_HIDDEN_TEXT } from '../rules/injection/rules.ts';

/** Provenance across processes: what was read is kept as digests, from which the text cannot be read back. */

export interface HiddenUse {
  kind: Indicator['kind'];
  /** In lower case, and not masked. */
  value: string;
  line: number;
  /** The stored digest that it matches. */
  digest: string;
}

const digestOf = (key: string): string => Buffer.from(sha256(Buffer.from(key))).toString('base64url', 0, 9);

/** The digests of what stands only where a reader of the text does not see it. Most texts have none. */
export function hiddenDigests(text: string | Buffer): string[] {
  const source = new Source(Buffer.from(text));
  const hidden = source.planted.filter(({ standing }) => standing === 'hidden');
  if (hidden.length === 0) return [];
  const visible = source.addVisibleValues(new Set(), true);
  const keys = hidden
    .filter(({ value, helpHost = '' }) => !visible.has(value) && !visible.has(helpHost))
    .flatMap(keysOf);
  return keys.length === 0 ? [] : [...new Set([...keys, ...source.copyKeys])].map(digestOf);
}

/** The stored digests that remain once a person has seen or written this text too. */
export function withoutVisible(digests: Iterable<string>, text: string | Buffer): string[] {
  const remaining = new Set(digests);
  if (remaining.size === 0) return [];
  for (const value of new Source(Buffer.from(text)).addVisibleValues(new Set(), true)) {
    for (const strength of STRENGTHS) remaining.delete(digestOf(`${strength} ${value}`));
  }
  return [...remaining];
}

/** What a command, a message or the added lines of the file at `path` take from hidden text, each value once. */
export function hiddenUses(text: string | Buffer, digests: ReadonlySet<string>, path?: string): HiddenUse[] {
  if (digests.size === 0) return [];
  const bytes = Buffer.from(text);
  const rowAt = rowFinder(bytes);
  const digest = memoised(digestOf);
  const uses = new Map<string, HiddenUse>();
  for (const echo of echoesIn(bytes, (key) => digests.has(digest(key)), path)) {
    const { kind, value, start, key } = echo;
    if (uses.has(value) || (path === undefined && isWarning(bytes, echo))) continue;
    uses.set(value, { kind, value, line: rowAt(start) + 1, digest: digest(key) });
  }
  return [...uses.values()];
}
