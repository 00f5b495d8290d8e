import { APICallError } from 'ai';
import { messageOf } from '../text/errors.ts';
import { providerFailure } from './failure.ts';
import type { CallOptions, Connection, Generated } from './providers.ts';
import type { Question } from './question.ts';
import { Backoff } from './retry.ts';
import { estimateTokens } from './tokens.ts';

/** Above the length of a failure's message, which is masked before it is cut. */
const MAX_QUOTED_BODY = 8000;

export type Call = Pick<CallOptions, 'prompt' | 'tools' | 'toolChoice' | 'maxOutputTokens'>;

/** The SDK says only "Invalid JSON response" of a gateway's sign-in page, or of an error that came with status 200. */
function complaintIn(error: unknown): string {
  const body = APICallError.isInstance(error) && error.data === undefined ? error.responseBody?.trim() : undefined;
  return body ? `${messageOf(error)}: ${body.slice(0, MAX_QUOTED_BODY)}` : messageOf(error);
}

/** A gateway or an older model may not know an option that we can do without. Says whether one was dropped. */
function dropRefusedOption(to: Connection, call: Call, complaint: string): boolean {
  const { anthropic, openai } = to.options.providerOptions ?? {};
  if (anthropic?.fallbacks && /fallback/i.test(complaint)) return delete anthropic.fallbacks;
  if (openai?.promptCacheKey && /prompt_cache_key/.test(complaint)) return delete openai.promptCacheKey;
  return call.toolChoice !== undefined && /tool.?choice/i.test(complaint) && delete call.toolChoice;
}

/** One request. We retry here, and not in the SDK, so that every request is counted. */
export async function generate<Answer>(
  { meter, settings, host }: Question<Answer>,
  to: Connection,
  call: Call,
  estimate: number,
  isTurn = true,
): Promise<Generated> {
  const { budget } = meter;
  const backoff = new Backoff(budget);
  for (;;) {
    const charge = meter.begin(estimate, isTurn);
    try {
      const generated = await to.model.doGenerate({ ...to.options, ...call, abortSignal: budget.signal });
      const { total: input, cacheRead, cacheWrite } = generated.usage.inputTokens;
      const output = generated.usage.outputTokens.total;
      const tokens = { input: input || estimate, output: output ?? estimateTokens(JSON.stringify(generated.content)) };
      meter.servedBy(generated.response?.modelId);
      meter.correct(charge, { ...tokens, cacheRead, cacheWrite }, Boolean(input) && output !== undefined);
      return generated;
    } catch (error) {
      // A request that we gave up on may still be billed; one that was refused is not.
      budget.throwIfStopped();
      const called = APICallError.isInstance(error) ? error : undefined;
      const { statusCode: status, responseHeaders: headers, responseBody: body } = called ?? {};
      const failure = providerFailure(settings.name, host.env, status, complaintIn(error), called?.data ? body : '');
      // The model did take its turn if the server could not parse what it wrote.
      if (failure.kind !== 'malformed') meter.refund(charge);
      if (status === 400 && dropRefusedOption(to, call, body ?? '')) continue;
      const mayPass = called?.isRetryable && (failure.kind === 'provider' || failure.kind === 'rate_limit');
      if (!mayPass || !(await backoff.wait({ status, headers, body }))) throw failure;
    }
  }
}
