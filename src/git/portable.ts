// A change as plain data, which can be handed to another thread.
import type { Hunk } from './change.ts';
import { type Addition, ChangedFile, type FileIdentity } from './file-change.ts';
import { parseHunks } from './patch/hunks.ts';

export interface PortableChange {
  identity: FileIdentity;
  addition: Omit<Addition, 'bytes'> & { bytes: Uint8Array };
  /** As written where possible, since one string is quicker to copy than its lines. */
  hunks: string | Hunk[] | undefined;
}

export function toPortable(change: ChangedFile): PortableChange {
  const { added: _added, ...identity } = change;
  const { addition, binary, diff } = change;
  return { identity, addition: { ...addition, binary }, hunks: diff?.written ?? diff?.hunks() };
}

/** The whole file stays behind, so `versions` gives nothing. */
export function fromPortable({ identity, addition, hunks }: PortableChange): ChangedFile {
  const { buffer, byteOffset, length } = addition.bytes;
  return new ChangedFile(
    identity,
    { ...addition, bytes: Buffer.from(buffer, byteOffset, length) },
    { hunks: () => (typeof hunks === 'string' ? parseHunks(hunks) : hunks), versions: async () => undefined },
  );
}
