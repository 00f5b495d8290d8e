import { maskSecrets } from '../../scan/secrets.ts';
import { nameImpliedBy } from '../../scan/unnamed.ts';
import { decodeText } from '../../text/decode.ts';
import type { Subject, TouchedFile } from '../subject.ts';

/**
 * Whether either side of a file holds a secret, or cannot be searched for one. The rules report only added lines, but
 * a hunk also has removed and unchanged ones, and its header repeats a line from anywhere above.
 */
export async function mayHoldSecret({ repository, settings }: Subject, file: TouchedFile): Promise<boolean> {
  const sides = [
    [file.oldPath ?? file.path, file.blobs.before],
    [file.path, file.blobs.after],
  ] as const;
  for (const [path, id] of sides) {
    if (id === undefined) continue;
    const bytes = await repository.blob(id);
    if (!bytes) return true;
    const text = nameImpliedBy(path) + decodeText(bytes);
    if (maskSecrets(text, settings.scan.secrets) !== text) return true;
  }
  return false;
}
