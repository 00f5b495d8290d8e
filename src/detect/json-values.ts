import { firstFrom } from '../text/sorted.ts';
import type { JsonToken } from './json-tokens.ts';

/** A credential is one short line. Anything longer is a text of its own, in which the name round it means nothing. */
const MAY_BE_CREDENTIAL = /^[^\s"]{4,8192}(?: [^\s"]{1,4096}){0,2}$/;

/** The values of a JSON text that could be credentials, by where their bytes stand. */
export class ShortValues {
  readonly #json: string;
  readonly #values: { start: number; end: number; path: string }[] = [];
  #characters = 0;
  #bytes = 0;

  constructor(json: string) {
    this.#json = json;
  }

  /** Tokens come in order. */
  add({ text, isKey, start, end }: JsonToken, path: string): void {
    if (!isKey && MAY_BE_CREDENTIAL.test(text))
      this.#values.push({ start: this.#byteAt(start), end: this.#byteAt(end), path });
  }

  readonly pathAt = (offset: number): string | undefined => {
    const value = this.#values[firstFrom(this.#values, offset + 1, ({ end }) => end)];
    return value && value.start <= offset ? value.path : undefined;
  };

  #byteAt(index: number): number {
    this.#bytes += Buffer.byteLength(this.#json.slice(this.#characters, index));
    this.#characters = index;
    return this.#bytes;
  }
}
