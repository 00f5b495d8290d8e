import type { Chunks } from '../git/chunks.ts';
import { ChangedFile } from '../git/file-change.ts';
import { markedEncoding } from '../text/decode.ts';
import type { Spool } from './spool.ts';

/** UTF-16 has a NUL in each line break and space, and other characters seldom look like so much ASCII. */
const NARROW_TEXT = /[\t\n\r -~]{16,}/g;
const CARRIED_BYTES = 16;

/** Text that starts with a byte-order mark, in UTF-8. Stretches of 8-bit text in it go to `narrow`. */
export async function* inUtf8(chunks: Chunks, narrow: Spool): AsyncGenerator<Buffer> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let carried = '';
  for await (const chunk of chunks) {
    decoder ??= new TextDecoder(markedEncoding(chunk) ?? undefined);
    const bytes = carried + chunk.toString('latin1');
    let done = 0;
    for (const { 0: run, index } of bytes.matchAll(NARROW_TEXT)) {
      done = index + run.length;
      const repeated =
        index === 0 && carried.length === CARRIED_BYTES && run.length >= CARRIED_BYTES ? CARRIED_BYTES : 0;
      narrow.append(Buffer.from(run.slice(repeated) + (done < bytes.length ? '\n' : '')));
    }
    carried = bytes.slice(done === bytes.length ? -CARRIED_BYTES : 1 - CARRIED_BYTES);
    yield Buffer.from(decoder.decode(chunk, { stream: true }));
  }
}

/** A shell skips the NULs in a script, and other tools take them for characters. The rules judge it both ways. */
export function withReadingsOfNuls(change: ChangedFile): ChangedFile[] {
  if (change.binary || !change.hasNul) return [change];
  const { addition, diff } = change;
  const drop = (text: string): string => text.replaceAll('\0', '');
  const bytes = Buffer.from(drop(addition.bytes.toString('latin1')), 'latin1');
  const skipped = new ChangedFile(
    { ...change, rulesOnly: true, plain: true },
    { ...addition, bytes },
    diff && {
      hunks: () => change.hunks().map((hunk) => ({ ...hunk, lines: hunk.lines.map(drop) })),
      versions: () =>
        change.versions().then((sides) => sides && { before: drop(sides.before), after: drop(sides.after) }),
    },
  );
  return [change, skipped];
}
