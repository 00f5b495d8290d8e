import type { Chunks } from '../../../git/chunks.ts';
import type { ByteReader } from '../../byte-reader.ts';
import { Spool } from '../../spool.ts';
import { type Entries, Unsupported } from '../container.ts';
import type { Meter } from '../meter.ts';
import { decoded } from './filters.ts';
import { Objects } from './objects.ts';
import { type Dictionary, entriesOf } from './syntax.ts';
import { PdfText } from './text.ts';

/** @limit Objects, page descriptions and character maps of one PDF | The text of its pages is unexamined. */
const MAX_PARSED_BYTES = 32 * 1024 * 1024;
const MAX_FILTERS = 4;
const PICTURE_FILTER = /^\/(?:DCT|JPX|JBIG2|CCITTFax)/;

interface Stream {
  number: number;
  entries: Dictionary;
  start: number;
  end: number;
}

/**
 * Reads the file from its start and ignores the table of objects, so that old revisions and objects that nothing refers
 * to are read as well.
 */
class PdfReader {
  readonly #spool: Spool;
  readonly #meter: Meter;
  readonly #objects = new Objects();
  /** The streams that may describe a page or a font. */
  readonly #kept = new Map<number, string>();
  #parsedBytes = 0;

  constructor(spool: Spool, meter: Meter) {
    this.#spool = spool;
    this.#meter = meter;
  }

  async *read(): Entries {
    const streams: Stream[] = [];
    for (let at = 0; at < this.#spool.size; ) {
      const start = this.#nextStream(at);
      for (const bytes of this.#spool.pieces(at, start)) yield { kind: 'own', bytes };
      if (!this.#mayParse(start - at)) throw new Unsupported('its objects are larger than the limit');
      const number = this.#objects.add(this.#spool.read(at, start).toString('latin1')) ?? 0;
      const entries = entriesOf(this.#objects.values.get(number));
      at = this.#endOf(start, entries);
      if (at > start) streams.push({ number, entries, start, end: at });
      this.#meter.countMember();
    }
    if (this.#objects.encrypted) throw new Unsupported('it is encrypted');
    for (const stream of streams) yield* this.#open(stream);
    const text = [...new PdfText(this.#objects, this.#kept).pages()].join('\n').trim();
    if (text) yield { kind: 'member', name: 'text.txt', content: [Buffer.from(`${text}\n`)] };
    if (!this.#mayParse(0))
      throw new Unsupported('its pages are larger than the limit, so their text was not all put together');
  }

  #mayParse(bytes: number): boolean {
    this.#parsedBytes += bytes;
    return this.#parsedBytes <= MAX_PARSED_BYTES;
  }

  /** Where the data of the next stream starts, or else the end of the file. */
  #nextStream(from: number): number {
    for (let at = this.#spool.indexOf('stream', from); at !== -1; at = this.#spool.indexOf('stream', at + 1)) {
      const keyword = /^[>\s]stream *(?:\r\n|\n|\r)/.exec(this.#spool.read(at - 1, at + 16).toString('latin1'));
      if (keyword && />\s*$|%/.test(this.#spool.read(Math.max(0, at - 80), at).toString('latin1'))) {
        return at - 1 + keyword[0].length;
      }
    }
    return this.#spool.size;
  }

  #endOf(start: number, { Length: length }: Dictionary): number {
    const stated = Number.isSafeInteger(length) ? start + Math.max(0, Number(length)) : undefined;
    if (stated && /^\s*endstream/.test(this.#spool.read(stated, stated + 16).toString('latin1'))) return stated;
    const found = this.#spool.indexOf('endstream', start);
    return found === -1 ? this.#spool.size : found;
  }

  async *#open({ number, entries, start, end }: Stream): Entries {
    const filters = [this.#objects.resolve(entries.Filter) ?? []].flat().map((filter) => this.#objects.resolve(filter));
    const packed = this.#spool.pieces(start, end);
    if (
      (entries.Width !== undefined && entries.Height !== undefined) ||
      filters.some((filter) => typeof filter === 'string' && PICTURE_FILTER.test(filter))
    ) {
      for (const bytes of packed) yield { kind: 'own', bytes };
      return;
    }
    const name = `object-${number}.txt`;
    const parameters = [this.#objects.resolve(entries.DecodeParms) ?? []].flat();
    const isPredicted = parameters.some((each) => Number(this.#objects.entries(each).Predictor) > 1);
    if (filters.length > MAX_FILTERS || (isPredicted && entries.Type !== '/XRef' && !entries.FunctionType)) {
      yield { kind: 'unread', name, reason: 'it is packed in a way that is not supported' };
    }
    const unpacked = filters
      .slice(0, MAX_FILTERS)
      .reduce<Chunks>((data, filter) => decoded(data, filter, this.#meter), packed);
    const isFile = entries.Type === '/EmbeddedFile';
    const isFont =
      entries.Length1 !== undefined || /^\/(?:Type1C|CIDFontType0C|OpenType)$/.test(String(entries.Subtype));
    const content = isFile || isFont ? unpacked : this.#keeping(number, unpacked);
    yield { kind: 'member', name, content, rulesOnly: !isFile };
    if (entries.Type === '/ObjStm') this.#objects.addPacked(this.#kept.get(number) ?? '', entries);
  }

  async *#keeping(number: number, chunks: Chunks): AsyncGenerator<Buffer> {
    let source = '';
    for await (const chunk of chunks) {
      if (this.#mayParse(chunk.length)) source += chunk.toString('latin1');
      yield chunk;
    }
    this.#kept.set(number, source);
  }
}

/** A PDF's members are its streams, and `text.txt` with the text of its pages. */
export async function* openPdf(input: ByteReader, meter: Meter): Entries {
  const spool = new Spool();
  try {
    await spool.fill(input.pieces());
    yield* new PdfReader(spool, meter).read();
  } finally {
    spool.close();
  }
}
