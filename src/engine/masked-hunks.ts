import type { FileChange, Hunk } from '../git/change.ts';
import { MASK } from '../scan/mask.ts';
import { maskSecrets, WITHHELD } from '../scan/secrets.ts';
import { nameImpliedBy } from '../scan/unnamed.ts';

/** A full line of a PEM block, perhaps inside a string, and the shorter one that ends it. */
const KEY_LINE = /^\W{0,40}(?=\S*[a-z])(?=\S*[A-Z])[A-Za-z\d+/]{60,}={0,2}(?:\\r|\\n|\W)*$/;
const LAST_KEY_LINE = /^\W{0,40}[A-Za-z\d+/]{2,}={0,2}(?:\\r|\\n|\W)*$/;

/** Without the whole file, the middle of a private key can be told only by its shape. */
function withoutKeyLines(hunk: Hunk): Hunk {
  const lines = hunk.lines.map((line, at) => {
    const endsKey =
      KEY_LINE.test(hunk.lines[at - 1]?.slice(1) ?? '') || /-----END .*PRIVATE/.test(hunk.lines[at + 1] ?? '');
    const isKey = line[0] !== '+' && (endsKey ? LAST_KEY_LINE : KEY_LINE).test(line.slice(1));
    return isKey ? line[0] + MASK : line;
  });
  return { ...hunk, lines };
}

/** In a diff, a removed line can stand between a name and its new value. */
export const sideOf = (hunks: readonly Hunk[], leftOut: string): string =>
  hunks.flatMap(({ lines }) => lines.flatMap((line) => (line[0] === leftOut ? [] : line.slice(1)))).join('\n');

/** Each line that masking the whole text changes, with what it becomes. Nothing if the text must be withheld. */
function maskedLines(text: string, path: string): [string, string][] | undefined {
  const name = nameImpliedBy(path);
  const masked = maskSecrets(name + text).replace(name, '');
  if (masked === text) return [];
  if (masked.startsWith(WITHHELD)) return undefined;
  const lines = masked.split('\n');
  return text
    .split('\n')
    .flatMap((line, at): [string, string][] => (line === lines[at] ? [] : [[line, lines[at] || MASK]]));
}

/**
 * A change's hunks, cut from the file after it was masked whole: the context of a hunk can lie in the middle of a
 * private key. Nothing if the rules could not finish the file.
 */
export async function maskedHunks(change: FileChange): Promise<Hunk[] | undefined> {
  const versions = await change.versions();
  const hunks = versions ? change.hunks() : change.hunks().map(withoutKeyLines);
  const before = maskedLines(versions?.before ?? sideOf(hunks, '+'), change.path);
  const after = maskedLines(versions?.after ?? sideOf(hunks, '-'), change.path);
  if (!before || !after) return undefined;
  const masks = new Map([...before, ...after].filter(([line]) => /\w/.test(line)));
  const mask = (line: string): string => line[0] + (masks.get(line.slice(1)) ?? line.slice(1));
  return masks.size === 0 ? hunks : hunks.map((hunk) => ({ ...hunk, lines: hunk.lines.map(mask) }));
}
