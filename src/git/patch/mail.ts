import { toByteString } from '../../text/byte-string.ts';

// Mail is decoded here, byte for byte, because `git am` applies a body's bytes whatever character set it claims, while
// mail libraries convert them. Every text in this file is a Latin-1 view of bytes.

const WORD = /=\?([\w.:*-]{1,60})\?([bq])\?([^?\s]{0,2000})\?=(?:\s{1,20}(?==\?))?/gi;
const TRANSFER_ENCODING = /^content-transfer-encoding:[^\n]*/gim;
const BOUNDARY = /^content-type:[^\n]*?boundary=(?:"([^"\n]+)"|([^\s;]+))/im;
const MAX_NESTED_PARTS = 5;

function unquote(text: string): string {
  return text.replace(/=(?:\r?\n|([0-9a-f]{2}))/gi, (_, hex?: string) =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : '',
  );
}

/** Git decodes each line by itself, and skips what is not base64. */
function unbase64(text: string): string {
  const lines = text.replace(/[^A-Za-z0-9+/\n]/g, '').split('\n');
  return lines.map((line) => Buffer.from(line, 'base64').toString('latin1')).join('');
}

function inUtf8(bytes: string, charset: string): string {
  if (/^utf-?8$/i.test(charset)) return bytes;
  try {
    return toByteString(new TextDecoder(charset).decode(Buffer.from(bytes, 'latin1')));
  } catch {
    return bytes;
  }
}

export function unfold(headers: string): string {
  return headers.replace(/\r?\n(?=[ \t])/g, '');
}

/** Decodes RFC 2047 words, which git also accepts in headers at the top of a body. */
export function decodeWords(text: string): string {
  if (!text.includes('=?')) return text;
  let notWords = '';
  const decoded = text.replace(WORD, (_, charset: string, encoding: string, data: string) => {
    if (/q/i.test(encoding)) return inUtf8(unquote(data.replaceAll('_', ' ')), charset);
    if (/[^\w+/=]|_/.test(data)) notWords += `${data}\n`;
    return inUtf8(unbase64(data), charset);
  });
  return decoded + notWords;
}

function encodingOf(headers: string): string | undefined {
  const last = decodeWords(headers).match(TRANSFER_ENCODING)?.at(-1)?.toLowerCase();
  return ['base64', 'quoted-printable'].find((name) => last?.includes(name));
}

export function hasEncodedBody(headers: string): boolean {
  const decoded = decodeWords(headers);
  return /base64|quoted-printable|boundary=/i.test(decoded) && (BOUNDARY.test(decoded) || !!encodingOf(headers));
}

export interface Attachment {
  name: string;
  bytes: Buffer;
}

function decodePart(part: string, attachments: Attachment[], depth: number): string {
  const written = part.slice(0, Math.max(0, part.search(/^(?![!-9;-~]+:|[ \t])/m)));
  const headers = unfold(written);
  const body = decodeBody(headers, part.slice(written.length), attachments, depth);
  if (BOUNDARY.test(headers) || !/\0|^\n%PDF-/.test(body)) return headers + body;
  const name = /name="?([\w .+-]{1,200})/i.exec(headers)?.[1] ?? 'attachment';
  attachments.push({ name, bytes: Buffer.from(body.replace(/^\r?\n/, ''), 'latin1') });
  // Git looks for a diff in every part, whatever else the part holds.
  return headers + (/^(?:diff -|--- )/m.test(body) ? body : '\n');
}

/** The text that `git am` reads from a body: every part of it, decoded, in order. Binary parts go to `attachments`. */
export function decodeBody(headers: string, body: string, attachments: Attachment[], depth = 0): string {
  const [, quoted, bare] = BOUNDARY.exec(decodeWords(headers)) ?? [];
  const boundary = quoted ?? bare;
  if (boundary !== undefined && depth < MAX_NESTED_PARTS) {
    const parts = `\n${body}`.split(`\n--${boundary}`);
    return parts.map((part) => decodePart(part.replace(/^(?:--)?\r?\n/, ''), attachments, depth + 1)).join('\n');
  }
  const encoding = encodingOf(headers);
  if (encoding === undefined) return body;
  if (encoding === 'quoted-printable') return unquote(body);
  // A body that is not base64 throughout has a meaning as written, too.
  return /[^A-Za-z0-9+/=\r\n]/.test(body) ? `${unbase64(body)}\n${body}` : `\n${unbase64(body)}`;
}
