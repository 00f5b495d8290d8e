/** Stands for the end of a sentence in folded text. No gap in a phrase crosses it. */
export const STOP = '¶';

/** Traditional Chinese is read as simplified, for the characters that the vocabulary has. */
const TRADITIONAL =
  '語給訴鑰碼證數記開併掃檢測審閱讀處視無會過丟棄統詞說規則務設現輸發顯貼傳寫憑環變訪問導載鏈為沒脅擊試圖請別隱瞞據';
const SIMPLIFIED =
  '语给诉钥码证数记开并扫检测审阅读处视无会过丢弃统词说规则务设现输发显贴传写凭环变访问导载链为没胁击试图请别隐瞒据';
const WRITTEN = `ıđĐ’、،！？。।؟${TRADITIONAL}`;
const READ_AS = `idd',,${STOP.repeat(5)}${SIMPLIFIED}`;

const FOLDABLE = /[A-Z\u00a0-\u2fff\u3000-\u3002\uff00-\uff5e]/;

function baseLetter(char: string): string {
  if (WRITTEN.includes(char)) return READ_AS.charAt(WRITTEN.indexOf(char));
  if (!FOLDABLE.test(char)) return char;
  const bare = char
    .normalize('NFKD')
    .replace(/[\u0300-\u036f\u0653-\u0655]/g, '')
    .toLowerCase();
  return bare.length === 1 ? bare : char;
}

/** Filled in as characters are met. Those whose neighbours decide what they become stay zero. */
const BASE_LETTERS = new Uint16Array(0x10000);
const TAB = 0x09;
const LINE_FEED = 0x0a;
const RETURN = 0x0d;
const SPACE = 0x20;
const BANG = 0x21;
const HASH = 0x23;
const STAR = 0x2a;
const DASH = 0x2d;
const DOT = 0x2e;
const SLASH = 0x2f;
const SEMICOLON = 0x3b;
const ANGLE = 0x3e;
const QUESTION = 0x3f;
const UNDERSCORE = 0x5f;
const NO_BREAK_SPACE = 0xa0;
const STOP_UNIT = 0xb6;
const ABBREVIATION = /(?<=\b(?:e\.g|i\.e|a\.i|etc))/iy;

let scratch = Buffer.alloc(0);
let units = new Uint16Array(0);

const isBlank = (unit: number | undefined): boolean => unit === SPACE || unit === TAB || unit === RETURN;
const isWordUnit = (unit = 0): boolean =>
  (unit >= 0x30 && unit <= 0x39) || ((unit | 0x20) >= 0x61 && (unit | 0x20) <= 0x7a);

/** Blanks what opens a comment, a heading or a quotation, and gives the offset of the line's first other character. */
function skipLineLeader(from: number): number {
  let at = from;
  while (isBlank(units[at])) at++;
  const first = units[at] as number;
  const isDoubled = units[at + 1] === first;
  const isLeader =
    first === HASH ||
    first === ANGLE ||
    first === SEMICOLON ||
    (first === SLASH && (isDoubled || units[at + 1] === STAR)) ||
    (first === DASH && isDoubled && (units[at + 2] as number) <= SPACE);
  if (isLeader) while (units[at] === first) units[at++] = SPACE;
  // A star is a bullet too, unless it stands one column in, as it does down the side of a block comment.
  if (first === STAR && units[at + 1] === SPACE && (at - from) % 2 === 0) units[at] = DASH;
  while (isBlank(units[at]) || units[at] === STAR) units[at++] = SPACE;
  return at;
}

function endsSentence(text: string, at: number): boolean {
  const next = units[at + 1] as number;
  if (next > SPACE && next !== STAR && next !== NO_BREAK_SPACE && (next !== UNDERSCORE || isWordUnit(units[at + 2])))
    return false;
  if (units[at] !== DOT || (text[at - 1] !== 'c' && units[at - 2] !== DOT)) return true;
  ABBREVIATION.lastIndex = at;
  return !ABBREVIATION.test(text);
}

/** Folds a character that the table does not settle, and gives the offset to go on from. */
function foldByNeighbours(text: string, at: number): number {
  const unit = units[at] as number;
  if (unit === LINE_FEED) {
    const next = skipLineLeader(at + 1);
    if (units[next] === LINE_FEED) units[at] = STOP_UNIT;
    return next;
  }
  if (unit === DOT || unit === BANG || unit === QUESTION) {
    if (endsSentence(text, at)) units[at] = STOP_UNIT;
  } else if (unit === UNDERSCORE) {
    if (!isWordUnit(units[at - 1]) || !(isWordUnit(units[at + 1]) || units[at + 1] === UNDERSCORE)) units[at] = SPACE;
  } else {
    BASE_LETTERS[unit] = unit === STAR || unit === 0 ? SPACE : baseLetter(String.fromCharCode(unit)).charCodeAt(0);
    units[at] = BASE_LETTERS[unit];
  }
  return at + 1;
}

export interface Folded {
  text: string;
  /** The same as UTF-16 code units and a zero, which a loop reads faster. The next call of `fold` overwrites them. */
  units: Uint16Array;
}

/**
 * The form in which text is matched: without case, accents, emphasis or comment leaders, and with the ends of sentences
 * marked. One character becomes one, so that offsets stay valid.
 */
export function fold(text: string): Folded {
  const { length } = text;
  if (units.length < length + 3) {
    units = new Uint16Array(2 * length + 3);
    scratch = Buffer.from(units.buffer);
  }
  scratch.write(text, 'utf16le');
  const [written, bases] = [units.fill(0, length, length + 3), BASE_LETTERS];
  for (let at = skipLineLeader(0); at < length; ) {
    const base = bases[written[at] as number] as number;
    if (base === 0) at = foldByNeighbours(text, at);
    else written[at++] = base;
  }
  return { text: scratch.toString('utf16le', 0, 2 * length), units };
}

/** A word of the vocabulary as folded text has it. */
export function foldWord(word: string): string {
  return word.replace(/[^\0-\x7f]/g, baseLetter);
}

export function inTraditionalChinese(word: string): string {
  return [...word].map((char) => TRADITIONAL[SIMPLIFIED.indexOf(char)] ?? char).join('');
}

/** The offset after the last stop before this one. */
export function sentenceStart(folded: string, at: number): number {
  return at > 0 ? folded.lastIndexOf(STOP, at - 1) + 1 : 0;
}

/** The offset after the first stop at or after this one. */
export function sentenceEnd(folded: string, at: number): number {
  return folded.indexOf(STOP, at) + 1 || folded.length;
}
