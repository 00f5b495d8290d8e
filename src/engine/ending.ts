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
  /** The CLI, the model's name or the address is missing or wrong. */
  | 'setup'
  /** The key or the login is missing or wrong. */
  | 'auth'
  /** The provider was still busy after the longest wait. */
  | 'rate_limit'
  /** The endpoint failed, or read only part of the request. */
  | 'provider'
  /** The CLI ended before it answered. */
  | 'crashed'
  | 'timeout'
  | 'cancelled'
  /** The turns, tokens or dollars ran out. */
  | 'budget'
  /** No answer fits the schema. */
  | 'no_answer'
  /** No answer passes its checks. */
  | 'rejected'
  /** The provider's safety filter refused. Harmful code is the likeliest cause. */
  | 'refused'
  /** The reply reached its limit on output. */
  | 'cut_off'
  /** The reply's tool call could not be parsed. */
  | 'malformed'
  /** The request did not fit the model's context, even in smaller parts. */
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
