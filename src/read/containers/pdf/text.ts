import { decodeText } from '../../../text/decode.ts';
import type { Objects } from './objects.ts';
import { type Dictionary, entriesOf, parseValues, referenceOf, textOf, type Value } from './syntax.ts';

/** In thousandths of the font's size. A wider step between two strings is a space, and a narrower one is kerning. */
const WORD_GAP = 180;
const MAX_MAPPED_CODES = 1_000_000;
const MAX_PAGE_TREE_DEPTH = 32;

/** Which characters a font's codes stand for. */
interface CharacterMap {
  codeLength: number;
  characters: Map<number, string>;
}

const codeOf = (bytes: string): number => [...bytes].reduce((code, byte) => code * 256 + byte.charCodeAt(0), 0);
const fromUtf16 = (bytes: string): string => decodeText(Buffer.from(`\xfe\xff${bytes}`, 'latin1'));

/** Recovers the text that a PDF shows. Its words are cut up for kerning, and most fonts number their letters anew. */
export class PdfText {
  readonly #objects: Objects;
  readonly #streams: ReadonlyMap<number, string>;
  readonly #maps = new Map<number | undefined, CharacterMap | undefined>([[undefined, undefined]]);
  readonly #drawn = new Set<number | undefined>();
  #codesLeft = MAX_MAPPED_CODES;

  constructor(objects: Objects, streams: ReadonlyMap<number, string>) {
    this.#objects = objects;
    this.#streams = streams;
  }

  /** The text of each page and of each form that is drawn on pages. */
  *pages(): Generator<string> {
    for (const [reference, value] of this.#objects.values) {
      const entries = entriesOf(value);
      if (entries.Subtype === '/Form') yield this.#shownBy([{ reference }], entries);
      if (entries.Type !== '/Page') continue;
      const contents = this.#objects.resolve(entries.Contents);
      yield this.#shownBy(Array.isArray(contents) ? contents : [entries.Contents], entries);
    }
  }

  #fontsOf(owner: Dictionary, depth = 0): Dictionary {
    const { Resources: resources, Parent: parent } = owner;
    if (resources || !parent || depth > MAX_PAGE_TREE_DEPTH)
      return this.#objects.entries(this.#objects.entries(resources).Font);
    return this.#fontsOf(this.#objects.entries(parent), depth + 1);
  }

  #shownBy(contents: readonly (Value | undefined)[], owner: Dictionary): string {
    const fresh = contents.map(referenceOf).filter((number) => !this.#drawn.has(number) && this.#drawn.add(number));
    const values = parseValues(fresh.map((number) => this.#streams.get(number as number) ?? '').join('\n'));
    const fonts = this.#fontsOf(owner);
    let map: CharacterMap | undefined;
    let text = '';
    const heights: Record<string, Value | undefined> = {};
    values.forEach((operator, at) => {
      const operand = values[at - 1];
      if (operator === 'Tf') map = this.#mapOf(fonts[String(values[at - 2]).slice(1)]);
      else if (operator === 'Tj' || operator === 'TJ') text += shown(operand, map);
      else if (operator === "'" || operator === '"') text += `\n${shown(operand, map)}`;
      else if (operator === 'T*' || ((operator === 'Td' || operator === 'TD') && operand !== 0)) text += '\n';
      else if ((operator === 'Tm' || operator === 'cm') && operand !== heights[operator]) {
        heights[operator] = operand;
        text += '\n';
      }
    });
    return text.replace(/\n{3,}/g, '\n\n');
  }

  #mapOf(font: Value | undefined): CharacterMap | undefined {
    const number = referenceOf(this.#objects.entries(font).ToUnicode);
    if (!this.#maps.has(number)) this.#maps.set(number, this.#parseMap(this.#streams.get(number as number) ?? ''));
    return this.#maps.get(number);
  }

  #parseMap(source: string): CharacterMap | undefined {
    const map: CharacterMap = { codeLength: 0, characters: new Map() };
    const values = parseValues(source);
    let width = 0;
    for (let at = 0; at < values.length; at++) {
      const value = values[at];
      if (typeof value === 'string') width = value === 'beginbfchar' ? 2 : value === 'beginbfrange' ? 3 : 0;
      else if (width > 0) {
        this.#addRange(map, textOf(value) ?? '', textOf(values[at + width - 2]) ?? '', values[at + width - 1]);
        at += width - 1;
      }
    }
    return map.codeLength > 0 ? map : undefined;
  }

  #addRange(map: CharacterMap, low: string, high: string, target: Value | undefined): void {
    const [first, last] = [codeOf(low), codeOf(high)];
    const start = fromUtf16(textOf(target) ?? '');
    map.codeLength = low.length;
    for (let step = 0; step <= last - first; step++) {
      if (--this.#codesLeft < 0) throw new Error('its fonts map too many codes');
      const counted = start.slice(0, -1) + String.fromCharCode(start.charCodeAt(start.length - 1) + step);
      map.characters.set(first + step, Array.isArray(target) ? fromUtf16(textOf(target[step]) ?? '') : counted);
    }
  }
}

/** A ligature stands for three letters at most. */
const LONGEST_LIGATURE = 4;

function shown(operand: Value | undefined, map: CharacterMap | undefined): string {
  if (Array.isArray(operand)) return operand.map((item) => shown(item, map)).join('');
  if (typeof operand === 'number') return -operand > WORD_GAP ? ' ' : '';
  const codes = textOf(operand) ?? '';
  if (!map) return codes.replace(/[^\n -\xff]/g, '');
  let text = '';
  for (let at = 0; at < codes.length; at += map.codeLength) {
    text += map.characters.get(codeOf(codes.slice(at, at + map.codeLength)))?.slice(0, LONGEST_LIGATURE) ?? '';
  }
  return text;
}
