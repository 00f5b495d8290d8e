import { counted } from '../text/words.ts';

export interface Usage {
  requests: number;
  /** All that was sent, the cached tokens included. */
  inputTokens: number;
  /** The input tokens that the provider read from its cache, at a lower price. */
  cachedTokens: number;
  outputTokens: number;
  /** The cost in US dollars. Absent where no price is known, as for a local server. */
  usd?: number;
  /** Some tokens were counted from the size of the text, or their model has no listed price. */
  estimated: boolean;
}

export type FailureKind =
  | 'setup'
  | 'auth'
  | 'rate_limit'
  | 'provider'
  | 'crashed'
  | 'timeout'
  | 'cancelled'
  | 'budget'
  | 'no_answer'
  | 'rejected'
  | 'refused'
  | 'cut_off'
  | 'malformed'
  | 'overflow';

export interface Failure {
  kind: FailureKind;
  /** Names the cause and what to do. It is masked, and may quote the provider. */
  message: string;
}

/** The engine worked, but this input got no verdict: the outcome is incomplete, and running again will not help. */
export function isInconclusive({ kind }: Failure): boolean {
  return kind === 'budget' || kind === 'rejected' || kind === 'refused';
}

/** For example "2 requests, 12,400 tokens (8,000 cached), $0.0312". */
export function describeUsage({ requests, inputTokens, cachedTokens, outputTokens, usd, estimated }: Usage): string {
  const tokens = `${counted(inputTokens + outputTokens, 'token')} (${cachedTokens.toLocaleString('en-US')} cached)`;
  const cost = usd === undefined ? [] : [`${estimated ? 'about ' : ''}$${usd.toFixed(usd < 1 ? 4 : 2)}`];
  return [counted(requests, 'request'), tokens, ...cost].join(', ');
}
