// The tokens and objects of ISO 32000, section 7.3. Every string in this file has one character for a byte.

export interface Dictionary {
  [name: string]: Value | undefined;
}

/** A name keeps its slash. Any other string is a keyword or an operator. */
export type Value = number | string | Value[] | { text: string } | { reference: number } | { dictionary: Dictionary };

const MAX_NESTING = 100;
const TOKEN = /[\s\0]*(?:%[^\r\n]*|(<<|>>|[[\](){}>]|<[\da-fA-F\s]*>|\/?[^\s\0()<>[\]{}/%]+|[/<]))/y;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' };

const byteOf = (digits: string, radix: number): string => String.fromCharCode(Number.parseInt(digits, radix) & 0xff);

export function fromHex(digits: string): Buffer {
  const hex = digits.replace(/[^\da-f]/gi, '');
  return Buffer.from(hex.length % 2 ? `${hex}0` : hex, 'hex');
}

class Parser {
  readonly #source: string;
  #at = 0;

  constructor(source: string) {
    this.#source = source;
  }

  valuesUntil(closer: string | undefined, depth: number): Value[] {
    if (depth > MAX_NESTING) throw new Error('its objects are nested too deeply');
    const values: Value[] = [];
    for (let token = this.#next(); token !== undefined && token !== closer; token = this.#next()) {
      const number = values.at(-2);
      if (token === 'R' && typeof number === 'number') values.splice(-2, 2, { reference: number });
      else values.push(this.#valueOf(token, depth));
      // The bytes of a picture stand between these two operators.
      if (token === 'ID') this.#at = this.#source.indexOf('\nEI', this.#at) + 1 || this.#at;
    }
    return values;
  }

  #valueOf(token: string, depth: number): Value {
    if (token === '[') return this.valuesUntil(']', depth + 1);
    if (token === '<<') return { dictionary: paired(this.valuesUntil('>>', depth + 1)) };
    if (token === '(') return { text: this.#literal() };
    if (token[0] === '<') return { text: fromHex(token).toString('latin1') };
    if (token[0] === '/') return token.replace(/#([\da-f]{2})/gi, (_, hex: string) => byteOf(hex, 16));
    return Number.isNaN(Number(token)) ? token : Number(token);
  }

  #next(): string | undefined {
    for (;;) {
      TOKEN.lastIndex = this.#at;
      const match = TOKEN.exec(this.#source);
      if (!match) return undefined;
      this.#at = TOKEN.lastIndex;
      if (match[1]) return match[1];
    }
  }

  #literal(): string {
    const start = this.#at;
    for (let open = 1; open > 0 && this.#at < this.#source.length; this.#at++) {
      const character = this.#source[this.#at];
      if (character === '\\') this.#at++;
      else if (character === '(') open++;
      else if (character === ')') open--;
    }
    return this.#source
      .slice(start, this.#at - 1)
      .replace(/\\(?:([0-7]{1,3})|\r\n?|\n|(.))/g, (_, octal?: string, other = '') =>
        octal ? byteOf(octal, 8) : (ESCAPES[other] ?? other),
      );
  }
}

function paired(values: readonly Value[]): Dictionary {
  const entries: Dictionary = Object.create(null);
  for (let at = 0; at + 1 < values.length; at += 2) entries[String(values[at]).slice(1)] = values[at + 1];
  return entries;
}

export function parseValues(source: string): Value[] {
  return new Parser(source).valuesUntil(undefined, 0);
}

export const textOf = (value: Value | undefined): string | undefined =>
  typeof value === 'object' && 'text' in value ? value.text : undefined;

export const referenceOf = (value: Value | undefined): number | undefined =>
  typeof value === 'object' && 'reference' in value ? value.reference : undefined;

export const entriesOf = (value: Value | undefined): Dictionary =>
  typeof value === 'object' && 'dictionary' in value ? value.dictionary : {};
