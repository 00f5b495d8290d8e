import type { Chunks } from '../../git/chunks.ts';
import type { ByteReader } from '../byte-reader.ts';
import type { Meter } from './meter.ts';

export interface Member {
  kind: 'member';
  /** The one stream of a compressed file has none. */
  name?: string;
  /** As git writes it. */
  mode?: string;
  /** It throws where the data is damaged. Read it before asking for the next entry. */
  content: Chunks;
  /** Markup whose text is in another member, so that a model need not read it. */
  rulesOnly?: boolean;
}

/** What a container holds. Its members' data and its `own` bytes, such as names and comments, make up all of it. */
export type Entry = Member | { kind: 'own'; bytes: Buffer } | { kind: 'unread'; reason: string; name?: string };

export type Entries = AsyncIterable<Entry>;

export type Opener = (input: ByteReader, meter: Meter) => Entries;

/** Its message is a whole reason for the list of what was not examined. */
export class Unsupported extends Error {}

export const FOLLOWED = 'other bytes follow its end, and they were read only as bytes';

export const isPadding = (bytes: Buffer): boolean => bytes.every((byte) => byte === 0);

export function modeOf(permissions: number, isSymlink: boolean): string {
  if (isSymlink) return '120000';
  return permissions & 0o100 ? '100755' : '100644';
}

/** Whatever follows the end of a container. */
export async function* leftOver(chunks: Chunks): Entries {
  let followed = false;
  for await (const bytes of chunks) {
    followed ||= !isPadding(bytes);
    if (followed) yield { kind: 'own', bytes };
  }
  if (followed) yield { kind: 'unread', reason: FOLLOWED };
}
