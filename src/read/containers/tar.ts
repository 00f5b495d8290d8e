import { Header } from 'tar/header';
import { Pax } from 'tar/pax';
import { takesNewRole } from '../../git/patch/rename.ts';
import type { ByteReader } from '../byte-reader.ts';
import { type Entries, isPadding, leftOver, modeOf } from './container.ts';
import type { Meter } from './meter.ts';

// npm's own `tar` reads the headers. Its streams are not used, since they pass over bytes that belong to no member.

const BLOCK_BYTES = 512;
const MAX_EXTENSION_BYTES = 1024 * 1024;
const EXTENSION = /^(?:(?:Global|Old)?ExtendedHeader|NextFileHasLong(?:Path|Linkpath)|OldGnuLongPath)$/;

/** What earlier headers say about the next member, and about all. */
interface Extensions {
  next?: Pax;
  all?: Pax;
}

function extend(extensions: Extensions, type: string, text: string): void {
  if (type === 'GlobalExtendedHeader') extensions.all = Pax.parse(text, extensions.all, true);
  else if (type.endsWith('ExtendedHeader')) extensions.next = Pax.parse(text, extensions.next, false);
  else {
    const field = type === 'NextFileHasLongLinkpath' ? 'linkpath' : 'path';
    extensions.next = new Pax({ ...extensions.next, [field]: text.split('\0', 1)[0] });
  }
}

async function* exactly(length: number, input: ByteReader): AsyncGenerator<Buffer> {
  const end = input.position + length;
  yield* input.pieces(length);
  if (input.position < end) throw new Error('it ends early');
}

export async function* openTar(input: ByteReader, meter: Meter): Entries {
  const extensions: Extensions = {};
  for (let head = await input.peek(BLOCK_BYTES); head.length >= BLOCK_BYTES; head = await input.peek(BLOCK_BYTES)) {
    // Empty blocks end an archive, but another may follow, and some tools read on.
    if (head[0] === 0 && isPadding(head.subarray(0, BLOCK_BYTES))) {
      input.advance(BLOCK_BYTES);
      continue;
    }
    const header = new Header(head, 0, extensions.next, extensions.all);
    const { cksumValid, type, size = 0, mode = 0 } = header;
    if (!cksumValid) break;
    meter.countMember();
    yield { kind: 'own', bytes: Buffer.from(input.advance(BLOCK_BYTES)) };
    if (EXTENSION.test(type)) {
      if (size > MAX_EXTENSION_BYTES) throw new Error('a header is too long');
      const bytes = await input.take(size);
      extend(extensions, type, bytes.toString());
      yield { kind: 'own', bytes };
    } else {
      const name = extensions.next?.path ?? header.path ?? '';
      const linkpath = extensions.next?.linkpath ?? header.linkpath ?? '';
      extensions.next = undefined;
      if (type === 'SymbolicLink')
        yield { kind: 'member', name, mode: modeOf(mode, true), content: [Buffer.from(linkpath)] };
      if (size > 0) yield { kind: 'member', name, mode: modeOf(mode, false), content: exactly(size, input) };
      // A hard link gives an earlier member another name, under which the rules might judge it differently.
      else if (type === 'Link' && takesNewRole({ oldPath: linkpath, path: name })) {
        yield { kind: 'unread', name, reason: 'it is a hard link that puts another member where tools run it' };
      }
    }
    const padding = await input.take(-size & (BLOCK_BYTES - 1));
    if (!isPadding(padding)) yield { kind: 'own', bytes: padding };
  }
  yield* leftOver(input.pieces());
}
