import { EngineError } from './failure.ts';

const BYTES_PER_TOKEN = 3.5;
/** No server has a smaller context window. A lower count is a gateway's placeholder, and shows nothing. */
const SMALLEST_WINDOW = 500;
/** The stretches that tokenisers split text into before they merge anything: each makes at least one token. */
const WORD = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}]{1,2}|\.?[\p{L}\p{M}]{1,12}|\p{N}{1,3}|[^\s\p{L}\p{N}]+/gu;

/** The tokens of one request, or of several. */
export interface Tokens {
  /** All input, whether it was read from the cache, written to it or neither. */
  input: number;
  cacheRead?: number;
  cacheWrite?: number;
  output: number;
}

export function estimateTokens(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

/** A count that a server which read all of the text would exceed, whatever its tokeniser. */
function fewestTokens(text: string): number {
  return 0.9 * Math.min(text.match(WORD)?.length ?? 0, text.length / 4);
}

/**
 * Local servers such as Ollama cut a prompt to their context window and answer as if they had read it all. The count
 * gives them away: it is too low for the text, or it is exactly a window's size while the text could be longer.
 */
export function throwIfCut(counted: number, text: string): void {
  const estimate = estimateTokens(text);
  if (counted < SMALLEST_WINDOW) return;
  const fillsWindow = [counted, counted + 1].some((size) => Number.isInteger(Math.log2(size)));
  if (!(fillsWindow && counted < 1.4 * estimate) && counted >= fewestTokens(text)) return;
  throw new EngineError(
    'provider',
    `The endpoint read only ${counted} tokens of a request of about ${Math.max(estimate, counted)}, so its answer does ` +
      "not count. Raise the server's context length, or lower engine.part_bytes.",
  );
}
