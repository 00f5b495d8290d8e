const BYTES_PER_TOKEN = 3.5;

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
