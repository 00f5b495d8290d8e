import { rewrite } from './rewrite.ts';
import { byteClass, type Revealer, type View } from './view.ts';
import { Windows } from './windows.ts';

const QUOTES = ['"', "'", '`'];
const TOKEN = String.raw`[\w+/=.:@$%&?;|~!-]`;
const TOKEN_BYTE = byteClass(new RegExp(TOKEN));
const QUOTE_BYTE = byteClass(/["'`]/);
const OPERATOR_BYTE = byteClass(/[\s\\+.]/);
const STRING_PREFIX = byteClass(/[bfru]/);
const LONGEST_SEAM = 200;
const LONGEST_NAME = 64;

/** What stands between two pieces of one string: a closing quote, an operator or none, and an opening quote. */
function seam(operators: string): string {
  const space = String.raw`(?:\s|\\\r?\n){0,96}`;
  // The look back comes second, so that V8 can skip to the next quote.
  const closing = String.raw`(?:["'\x60](?<=${TOKEN}.)|\\["'\x60](?<=${TOKEN}..))`;
  return String.raw`${closing}${space}(?:(?:${operators})${space})?[bfru]?\\?["'\x60](?=${TOKEN})`;
}

const OPERATORS = String.raw`\+|\.\.?|\)?\.concat\(|;?\s{1,96}[\w$]{1,64} ?[+.]=`;
const CONCATENATION = new RegExp(seam(OPERATORS), 'g');
const LIST = new RegExp(seam(`${OPERATORS}|,`), 'g');

const SEAM_STARTS = QUOTES.flatMap((quote) => [
  ...[' +', ' .', ' \\', '.concat('].map((rest) => quote + rest),
  ...[' ', '+', '.'].flatMap((operator) => QUOTES.map((opening) => quote + operator + opening)),
  ...['+ ', '+\n', '+\r', '\n ', '\n\t', '\n+', '\r\n'].map((rest) => quote + rest),
]);
/** A list of strings is one string only beside a call that joins it. */
const JOINS = ['join("")', "join('')", 'join(``)', '"".join(', "''.join(", '}, "")', '].join\n', 'concat(', '-join'];
const APPENDS = ['+= "', "+= '"];

/** A quick look before the pattern's: nearly every quote that ends a line is followed by something else. */
function seamLength(bytes: Buffer, offset: number): number {
  if (offset < 2 || !TOKEN_BYTE[bytes[bytes[offset - 1] === 0x5c ? offset - 2 : offset - 1] as number]) return 0;
  const end = Math.min(bytes.length - 2, offset + LONGEST_SEAM);
  let at = offset + 1;
  while (at < end && OPERATOR_BYTE[bytes[at] as number]) at++;
  if (bytes[at - 1] === 0x2e && bytes.toString('latin1', at, at + 7) === 'concat(') at += 7;
  // The shell's "$a" "$b" are two words.
  if (bytes[at + 1] === 0x24 && at === offset + 2) return 0;
  if (at < end && STRING_PREFIX[bytes[at] as number]) at++;
  return at <= end && QUOTE_BYTE[bytes[at] as number] && TOKEN_BYTE[bytes[at + 1] as number] ? at + 1 - offset : 0;
}

function joined(bytes: Buffer, { spans }: Windows, seams: RegExp): View[] {
  return spans.flatMap((window) => {
    const view = rewrite('split strings', bytes, window, seams, () => '');
    return view ? { ...view, ordinary: true } : [];
  });
}

/** String literals that a program puts together. */
export const splitStrings: Revealer = {
  anchors: [...SEAM_STARTS, ...APPENDS, ...JOINS],
  reveal(bytes, hits): View[] {
    const concatenations = new Windows(bytes);
    const lists = new Windows(bytes);
    for (const { anchor, offset } of hits) {
      if (anchor >= SEAM_STARTS.length + APPENDS.length) lists.add(offset, offset, LONGEST_SEAM);
      else if (anchor >= SEAM_STARTS.length) concatenations.add(offset, offset, LONGEST_NAME);
      else {
        const length = seamLength(bytes, offset);
        if (length > 0) concatenations.add(offset, offset + length);
      }
    }
    if (concatenations.spans.length + lists.spans.length === 0) return [];
    return joined(bytes, concatenations, CONCATENATION).concat(joined(bytes, lists, LIST));
  },
};
