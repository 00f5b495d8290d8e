import type { Format } from './formats.ts';

/** No provider caches a shorter prefix. */
const SMALLEST_TOKENS = 1024;

const tokensOf = (length: number) => (length / 4 >= SMALLEST_TOKENS ? Math.floor(length / 4) : 0);

function commonLength(a: string, b: string) {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/**
 * A provider's cache of the starts of requests, read in the order tools, system prompt, messages. Anthropic keeps
 * only what ends at a mark; the others keep any start.
 */
export class PrefixCache {
  readonly #kept: string[] = [];

  take({ format, body }: { format: Format; body: string }) {
    const { model, tools, system, systemInstruction, messages, input, contents } = JSON.parse(body);
    const ordered = JSON.stringify([model, tools, system ?? systemInstruction, messages ?? input ?? contents]);
    const stretches = ordered.split(/,"cache_control":\{[^}]*\}/);
    const text = stretches.join('');
    if (format !== 'anthropic') {
      const read = tokensOf(Math.max(0, ...this.#kept.map((kept) => commonLength(kept, text))));
      this.#kept.push(text);
      return { read, written: 0 };
    }
    const marked = stretches.slice(1).map((_, index) => stretches.slice(0, index + 1).join(''));
    const upToLastMark = marked.at(-1) ?? '';
    const read = tokensOf(Math.max(0, ...this.#kept.map((kept) => (upToLastMark.startsWith(kept) ? kept.length : 0))));
    this.#kept.push(...marked);
    return { read, written: tokensOf(upToLastMark.length) - read };
  }
}
