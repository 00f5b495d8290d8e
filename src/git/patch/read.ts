import type { Change, Changes } from '../change.ts';
import { type Chunks, inBlocks } from '../chunks.ts';
import { ChangedFile } from '../file-change.ts';
import { readWholeFile } from '../whole-file.ts';
import { BinaryReader } from './binary.ts';
import { type Blobs, Series } from './diff.ts';
import { type Attachment, decodeBody } from './mail.ts';
import { isWhole } from './open-end.ts';
import { type EncodedMail, MAX_ENCODED_MAIL_BYTES, type Parsed, PatchParser } from './parser.ts';
import { asNewFile, takesNewRole } from './rename.ts';

const OPEN_END = 'the patch stops inside an added line, so it may be cut off; if it is whole, end it with a line break';

class PatchReader {
  readonly #series: Series;
  readonly #binaries: BinaryReader;

  constructor(series: Series) {
    series.startPatch();
    this.#series = series;
    this.#binaries = new BinaryReader(series.blobs);
  }

  async *read(chunks: Chunks, mail?: EncodedMail): Changes {
    const parser = new PatchParser(this.#series, mail);
    let endsInMidLine = false;
    const blocks = inBlocks(chunks, () => {
      endsInMidLine = !mail;
    });
    for await (const some of blocks) yield* this.#resolve(some.flatMap((block) => parser.push(block)));
    yield* this.#resolve(parser.end(endsInMidLine));
  }

  async *#resolve(parsed: readonly Parsed[]): Changes {
    const batch: Change[] = [];
    for (const item of parsed) {
      if (item.kind === 'binary patch' || item.kind === 'encoded mail') {
        if (batch.length > 0) yield batch.splice(0);
        yield* item.kind === 'binary patch'
          ? this.#binaries.read(item.file, item.patch, item.diff)
          : this.#readMail(item);
      } else if (item.kind === 'open end') {
        const { path, commit } = item.file;
        if (!(await isWhole(item.file, item.blob)))
          batch.push({ kind: 'gap', cause: 'unreadable', reason: OPEN_END, path, commit });
      } else if (item instanceof ChangedFile && takesNewRole(item)) {
        if (batch.length > 0) yield batch.splice(0);
        yield* asNewFile(item);
      } else {
        batch.push(item);
      }
    }
    if (batch.length > 0) yield batch;
  }

  async *#readMail(mail: EncodedMail): Changes {
    const { commit, headers, body } = mail;
    if (body.length > MAX_ENCODED_MAIL_BYTES) {
      yield [{ kind: 'gap', cause: 'limit', reason: 'an encoded mail is larger than the limit', commit }];
    }
    const decoded = new Set<string>();
    const attachments: Attachment[] = [];
    for await (const batch of this.read([Buffer.from(decodeBody(headers, body, attachments), 'latin1')], mail)) {
      for (const change of batch) if (change.kind === 'file') decoded.add(`${change.path}\0${change.added}`);
      yield batch;
    }
    for (const { name, bytes } of attachments)
      yield* readWholeFile({ commit, path: name, status: 'added', plain: true }, [bytes]);
    // `git apply` ignores the encoding, so a body that is a sound diff as written has a second meaning.
    const written: Change[] = [];
    for await (const batch of this.read([Buffer.from(body, 'latin1')], mail)) {
      if (batch.some(({ kind }) => kind === 'gap')) return;
      written.push(
        ...batch.filter((change) => change.kind === 'file' && !decoded.has(`${change.path}\0${change.added}`)),
      );
    }
    yield written;
  }
}

/** The changes in mails from `git format-patch`, in `git log -p` output or in a unified diff. A patch can build on those of its series. */
export function readPatch(chunks: Chunks, base: Blobs | Series = { read: async () => undefined }): Changes {
  return new PatchReader(base instanceof Series ? base : new Series(base)).read(chunks);
}
