import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'smol-toml';
import { UserError } from '../text/errors.ts';
import { parseSettings, type Settings } from './schema.ts';

export type NewException = Settings['scan']['exceptions'][number] & {
  /** Where the finding stands, which is written as a comment. */
  place?: string;
};

const pairsOf = ({ place: _, ...keys }: NewException): string[] => stringify(keys).trim().split('\n');
const commentOf = ({ place }: NewException): string => (place ? ` # ${place.replace(/\p{C}/gu, '?')}` : '');

/** TOML cannot extend an array that was written inline, so each place where one may open is tried too. */
function* candidates(text: string, added: readonly NewException[], eol: string): Generator<string> {
  const tables = added.map((item) => [`[[scan.exceptions]]${commentOf(item)}`, ...pairsOf(item), ''].join(eol));
  yield [...(text.trim() === '' ? [] : [text.trimEnd() + eol]), ...tables].join(eol);
  const items = added.map((item) => `${eol}  { ${pairsOf(item).join(', ')} },${commentOf(item)}`).join('');
  for (const { index, 0: opening } of text.matchAll(/exceptions["']?[ \t]*=[ \t]*\[/g)) {
    const rest = text.slice(index + opening.length);
    yield text.slice(0, index) + opening + items + (rest.startsWith(eol) ? '' : eol) + rest;
  }
}

/** The settings' text with more exceptions. Everything that was there, comments included, stays as it is written. */
export function withExceptions(text: string, added: readonly NewException[], file: string): string {
  const before = parseSettings(text, file);
  const withoutExceptions = (settings: Settings): unknown => ({
    ...settings,
    scan: { ...settings.scan, exceptions: [] },
  });
  for (const candidate of candidates(text, added, text.includes('\r\n') ? '\r\n' : '\n')) {
    try {
      const after = parseSettings(candidate, file);
      const hasAll = after.scan.exceptions.length === before.scan.exceptions.length + added.length;
      if (hasAll && isDeepStrictEqual(withoutExceptions(before), withoutExceptions(after))) return candidate;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
  }
  throw new UserError(`Cannot add exceptions to ${file}.`, 'Write its "scan" table as [scan], and not inline.');
}
