import type { Chunks } from '../../../git/chunks.ts';
import { LimitReached } from '../../../text/budget.ts';
import { ByteReader } from '../../byte-reader.ts';
import { Unsupported } from '../container.ts';
import { inflate } from '../inflate.ts';
import type { Meter } from '../meter.ts';
import { fromHex, type Value } from './syntax.ts';

/** @limit One stream of a PDF in ASCII85 or hexadecimal | It is unexamined. */
const MAX_ENCODED_BYTES = 8 * 1024 * 1024;
const ZLIB_HEADER_BYTES = 2;
const ZLIB_CHECKSUM_BYTES = 4;

async function asText(chunks: Chunks): Promise<string> {
  let text = '';
  for await (const chunk of chunks) {
    text += chunk.toString('latin1');
    if (text.length > MAX_ENCODED_BYTES) throw new LimitReached('it is larger than the limit for a stream in ASCII');
  }
  return text;
}

function fromAscii85(text: string): Buffer {
  const [data = ''] = text.split('~>', 1);
  const digits = data.replace(/^\s*<~|[^!-uz]/g, '').replaceAll('z', '!!!!!');
  const bytes = Buffer.alloc(4 * Math.ceil(digits.length / 5));
  for (let at = 0; at < digits.length; at += 5) {
    const group = [...digits.slice(at, at + 5).padEnd(5, 'u')];
    bytes.writeUInt32BE(group.reduce((value, digit) => value * 85 + digit.charCodeAt(0) - 33, 0) >>> 0, (at / 5) * 4);
  }
  return bytes.subarray(0, Math.floor((digits.length * 4) / 5));
}

export async function* decoded(chunks: Chunks, filter: Value | undefined, meter: Meter): AsyncGenerator<Buffer> {
  if (filter === '/ASCII85Decode' || filter === '/A85') yield fromAscii85(await asText(chunks));
  else if (filter === '/ASCIIHexDecode' || filter === '/AHx') yield fromHex(await asText(chunks));
  else if (filter === '/FlateDecode' || filter === '/Fl') {
    const input = new ByteReader(chunks);
    await input.take(ZLIB_HEADER_BYTES);
    yield* inflate(input, meter);
    await input.take(ZLIB_CHECKSUM_BYTES);
    yield* input.pieces();
  } else {
    const name = typeof filter === 'string' ? filter.slice(1, 40) : 'a filter that is named elsewhere';
    throw new Unsupported(`it is packed by ${name}, which is not supported`);
  }
}
