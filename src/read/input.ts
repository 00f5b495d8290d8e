import { type Changes, type Gap, isGap, unreadable } from '../git/change.ts';
import { type Chunks, peek } from '../git/chunks.ts';
import type { FileIdentity } from '../git/file-change.ts';
import { readPatch } from '../git/patch/read.ts';
import { Repository } from '../git/repository.ts';
import type { GitContext } from '../git/run.ts';
import { readWholeFile, wholeFile } from '../git/whole-file.ts';
import { codeOf } from '../text/errors.ts';
import { type FilePath, gapOfError, type OpenFile, openFile } from './open.ts';
import { isSourceName, kindOf, SNIFF_BYTES, withoutBom } from './sniff.ts';

export interface InputOptions {
  /** The path that a plain file's findings get. */
  name: string;
  /** For input that must be a patch or a bundle. Anything else is still read, and is a gap as well. */
  expect?: 'change';
}

/** Reads files and streams as what they are: patches, bundles or plain files. */
export class Inputs {
  /** Lends the objects that patches and bundles build on. It need not exist. */
  readonly checkout: Repository;

  constructor(context: GitContext) {
    this.checkout = new Repository(context);
  }

  async *file(path: FilePath, { within, ...options }: InputOptions & { within?: string }): Changes {
    yield* this.opened(openFile(path, within), options);
  }

  async *opened(file: OpenFile | Gap, options: InputOptions): Changes {
    try {
      if (isGap(file)) return yield [file];
      const identity = plainFile(options.name, file.executable ? '100755' : '100644');
      if (options.expect) return yield* this.#read(file, options, identity);
      if (file.size >= SNIFF_BYTES && isSourceName(options.name)) return yield* readWholeFile(identity, file);
      if (file.size >= SNIFF_BYTES) return yield* this.#read(file, options, identity);
      // Most files are small and plain, and there may be very many: these skip the streams.
      const chunks = [...file];
      const bytes = chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
      const plain = kindOf(bytes, options.name) === 'plain';
      if (plain || isSourceName(options.name)) yield [wholeFile(identity, bytes)];
      if (!plain) yield* this.#read([bytes], options, identity);
    } catch (error) {
      if (codeOf(error) === undefined) throw error;
      yield [gapOfError(error)];
    }
  }

  stream(chunks: Chunks, options: InputOptions): Changes {
    return this.#read(chunks, options, plainFile(options.name));
  }

  close(): Promise<void> {
    return this.checkout.close();
  }

  async *#read(chunks: Chunks, { name, expect }: InputOptions, identity: FileIdentity): Changes {
    const { head, whole } = await peek(chunks, SNIFF_BYTES);
    const kind = kindOf(head, expect ? `${name}.patch` : name);
    if (kind === 'bundle') return yield* (await import('../git/bundle/read.ts')).readBundle(whole, this.checkout);
    if (kind === 'patch') return yield* readPatch(withoutBom(whole, head), (blob) => this.checkout.blob(blob));
    yield* readWholeFile(identity, whole);
    if (expect && /\S/.test(head.toString())) yield [unreadable('it is neither a patch nor a git bundle')];
  }
}

function plainFile(path: string, mode?: string): FileIdentity {
  return { path, status: 'added', mode, plain: true };
}
