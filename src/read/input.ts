import { type Changes, type FileIdentity, type Gap, isGap, unreadable } from '../git/change.ts';
import type { Chunks } from '../git/chunks.ts';
import { PART_BYTES } from '../git/file-change.ts';
import { undecorated } from '../git/patch/decoration.ts';
import { Series } from '../git/patch/diff.ts';
import { readPatch } from '../git/patch/read.ts';
import { Repository } from '../git/repository.ts';
import type { GitContext } from '../git/run.ts';
import { readWholeFile, wholeFile } from '../git/whole-file.ts';
import { markedEncoding } from '../text/decode.ts';
import { codeOf } from '../text/errors.ts';
import type { ByteReader } from './byte-reader.ts';
import { Allowance } from './containers/meter.ts';
import { ContentReader, isSelfEvident, unpackedName } from './content.ts';
import { Documents, mayBePointer } from './documents.ts';
import { type FilePath, gapOfError, type OpenFile, openFile } from './open.ts';
import { type Clues, holdsDiff, type Reading, readingOf, SNIFF_BYTES } from './sniff.ts';
import { Spool } from './spool.ts';

export interface InputOptions {
  /** The path that a plain file's findings get. */
  name: string;
  /** For input that must be a patch or a bundle. Anything else is still read, and is a gap as well. */
  expect?: 'change';
  /** For a file that a walk of a folder came to. A diff that it merely quotes is not read as a patch. */
  inFolder?: boolean;
}

const GARBLED = 'it is a diff in wide characters that cannot be read as a patch; save it as UTF-8';
const LATE_DIFF = 'a diff starts too far into it to be read as a patch; scan the diff by itself';

/** Reads files and streams as what they are: patches, bundles, containers or plain files. */
export class Inputs {
  /** Lends the objects that patches and bundles build on. It need not exist. */
  readonly checkout: Repository;
  readonly #documents: Documents;
  readonly #allowance = new Allowance();
  readonly #series = new Series({ read: (name) => this.checkout.blob(name) });

  constructor(context: GitContext) {
    this.checkout = new Repository(context);
    this.#documents = new Documents(this.checkout);
  }

  async *file(path: FilePath, { within, ...options }: InputOptions & { within?: string }): Changes {
    yield* this.opened(openFile(path, within), options);
  }

  async *opened(file: OpenFile | Gap, options: InputOptions): Changes {
    try {
      if (isGap(file)) return yield [file];
      const identity = plainFile(options.name, file.executable ? '100755' : '100644');
      if (!options.inFolder || file.size >= SNIFF_BYTES) return yield* this.#read(file, options, identity);
      // Most files are small and plain, and there may be very many: these skip the streams.
      const chunks = [...file];
      const bytes = chunks.length === 1 && chunks[0] ? chunks[0] : Buffer.concat(chunks);
      const change = wholeFile(identity, bytes);
      if (isSelfEvident(change) && !mayBePointer(change) && !readingOf(bytes, options).kind) yield [change];
      else yield* this.#read([bytes], options, identity);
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

  async *#read(chunks: Chunks, { expect, inFolder }: InputOptions, identity: FileIdentity): Changes {
    let isChange: boolean | undefined;
    const readUnpacked = async function* (this: Inputs, file: FileIdentity, input: ByteReader): Changes {
      const name = file.innerPath ?? file.path;
      const isInput = name === identity.path || name === unpackedName(identity.path);
      const clues = { name, isOperand: isInput && !inFolder, isExpectedToBeChange: isInput && expect !== undefined };
      let head = await input.peek(SNIFF_BYTES / 2);
      let reading = readingOf(head.subarray(0, SNIFF_BYTES), clues);
      if (!reading.kind && clues.isOperand && head.length >= SNIFF_BYTES / 2) {
        head = await input.peek(PART_BYTES / 2);
        reading = readingOf(head, clues);
      }
      if (reading.kind || !isInput || /\S/.test(head.toString('utf8', 0, SNIFF_BYTES)))
        isChange ||= reading.kind !== undefined;
      yield* this.#readAs(reading, file, input, clues);
    };
    yield* new ContentReader(readUnpacked.bind(this), this.#allowance).read(identity, chunks);
    if (expect && isChange === false) yield [unreadable('it is neither a patch nor a git bundle')];
  }

  async *#readAs(reading: Reading, file: FileIdentity, input: ByteReader, clues: Clues): Changes {
    if (reading.kind === undefined) return yield* this.#readPlain(file, input, clues);
    if (reading.kind === 'garbled diff') {
      yield* readWholeFile(file, input.pieces());
      return yield [{ ...unreadable(GARBLED), path: file.path }];
    }
    if (markedEncoding(await input.peek(3)) === 'utf-8') input.advance(3);
    if (!reading.alsoPlain) return yield* this.#readChange(reading, input.pieces());
    const spool = new Spool();
    try {
      await spool.fill(input.pieces());
      yield* readWholeFile(file, spool.pieces());
      yield* this.#readChange(reading, spool.pieces());
    } finally {
      spool.close();
    }
  }

  async *#readPlain(file: FileIdentity, input: ByteReader, clues: Clues): Changes {
    for await (const batch of readWholeFile(file, input.pieces())) {
      yield* batch.some(mayBePointer) ? this.#documents.of([batch]) : [batch];
      if (input.position > PART_BYTES && batch.some(({ added, binary }) => !binary && holdsDiff(added, clues))) {
        yield [{ ...unreadable(LATE_DIFF), path: file.path }];
      }
    }
  }

  async *#readChange({ kind, decoration }: Reading, chunks: Chunks): Changes {
    const { checkout } = this;
    yield* this.#documents.of(
      kind === 'bundle'
        ? (await import('../git/bundle/read.ts')).readBundle(chunks, checkout)
        : readPatch(decoration ? undecorated(chunks, decoration) : chunks, this.#series),
    );
  }
}

/** The way to a file from the working folder is no part of its name: the rules would take `..` for an attack. */
function plainFile(name: string, mode?: string): FileIdentity {
  return { path: name.replace(/^(?:.*\/)?\.\.\//s, ''), status: 'added', mode, plain: true };
}
