import { createHash } from 'node:crypto';
import type { Change, Changes, FileChange, FileIdentity } from '../git/change.ts';
import { beyondParents, compareTexts, Difference } from '../git/compare.ts';
import type { ChangedFile } from '../git/file-change.ts';

/** Past this, a text that has changed is read whole. */
const MAX_KEPT_BYTES = 32 * 1024 * 1024;

/** Names each document of one file in a way that holds from one version of the file to the next. */
class Keys {
  readonly #counts = new Map<string, number>();

  /** A file can have several readings, and an archive several members of one name. */
  of({ path, rulesOnly }: FileChange): string {
    const name = `${path}\0${rulesOnly ?? false}`;
    const count = (this.#counts.get(name) ?? 0) + 1;
    this.#counts.set(name, count);
    return `${name}\0${count}`;
  }
}

const digestOf = ({ mode, container, added }: FileChange): string =>
  createHash('sha256')
    .update(`${container && mode}\0`)
    .update(added)
    .digest('base64');

const isWholeText = (document: FileChange): boolean => !document.binary && !(document as ChangedFile).addition.part;

/** The documents of a file's earlier version. */
export class Earlier {
  readonly digests = new Map<string, string>();
  readonly texts = new Map<string, string>();

  static async of(documents: Changes): Promise<Earlier> {
    const earlier = new Earlier();
    const keys = new Keys();
    let kept = 0;
    for await (const batch of documents) {
      for (const document of batch) {
        if (document.kind !== 'file') continue;
        const key = keys.of(document);
        earlier.digests.set(key, digestOf(document));
        if (!isWholeText(document) || kept > MAX_KEPT_BYTES) continue;
        earlier.texts.set(key, document.added.toString());
        kept += document.added.length;
      }
    }
    return earlier;
  }
}

async function changedIn(
  document: FileChange,
  key: string,
  file: FileIdentity,
  parents: readonly Earlier[],
): Promise<FileChange[]> {
  const isFileItself = document.path === file.path && !document.rulesOnly;
  const digest = digestOf(document);
  if (!isFileItself && parents.some(({ digests }) => digests.get(key) === digest)) return [];
  const texts = isWholeText(document) ? parents.flatMap(({ texts }) => texts.get(key) ?? []) : [];
  const after = texts.length > 0 ? document.added.toString() : '';
  const [first, ...others] = await Promise.all(texts.map((before) => compareTexts(document, before, after)));
  return [
    first
      ? beyondParents(
          first,
          others.map((other) => new Difference().note(other)),
        )
      : document,
  ];
}

/** What is new in a file's documents, so that an old line in an archive or in UTF-16 gives no finding either. */
export async function* newIn(documents: Changes, file: FileIdentity, parents: readonly Earlier[]): Changes {
  const keys = new Keys();
  for await (const batch of documents) {
    const changed: Change[] = [];
    for (const document of batch) {
      changed.push(
        ...(document.kind === 'file' ? await changedIn(document, keys.of(document), file, parents) : [document]),
      );
    }
    yield changed;
  }
}
