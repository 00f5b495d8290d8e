// Whether an API read all of a conversation, by its own counts of tokens.
import { type Count, showsAnything, throwIfCut, throwUnlessGrown } from './cut.ts';
import { EngineError } from './failure.ts';
import type { Connection, Generated } from './providers.ts';
import type { Question } from './question.ts';
import { type Call, generate } from './request.ts';
import { estimateTokens } from './tokens.ts';

type Message = Call['prompt'][number];

const PADDING = `\n${'one two three four five six seven eight nine ten '.repeat(3)}`;

/** A request and its reply. */
export interface Exchange {
  call: Call;
  generated: Generated;
}

/** All that a server must read of a prompt. It may leave out earlier reasoning and calls. */
function textOf(prompt: readonly Message[]): string {
  const texts = prompt.flatMap(({ role, content }) => {
    if (role === 'system') return content;
    if (role === 'assistant') return [];
    return content.map((part) =>
      'text' in part ? part.text : 'output' in part && 'value' in part.output ? part.output.value : '',
    );
  });
  return texts.join('\n');
}

const countOf = ({ call, generated }: Exchange): Count => ({
  text: textOf(call.prompt),
  tokens: generated.usage.inputTokens.total ?? 0,
});

/** The last message grows, since a further one would make some templates leave out the reasoning before it. */
function padded(prompt: readonly Message[]): Message[] {
  const copy = structuredClone([...prompt]);
  const part = copy.at(-1)?.content.at(-1);
  if (typeof part !== 'object') return copy;
  if ('text' in part) part.text += PADDING;
  else if ('output' in part && 'value' in part.output) part.output.value = `${part.output.value}${PADDING}`;
  return copy;
}

export function throwIfPlainlyCut(exchange: Exchange): void {
  throwIfCut(countOf(exchange));
}

/**
 * One count cannot show a modest cut, because tokenisers differ by more than that. So a server that costs nothing gets
 * the last request again with a few more words: if it had no room left, its count does not grow.
 */
export async function confirmWhole<Answer>(
  question: Question<Answer>,
  to: Connection,
  first: Exchange,
  last: Exchange,
): Promise<void> {
  const count = countOf(last);
  if (!question.meter.isFree || !showsAnything(count)) return;
  // Some servers drop whole messages instead. The last turn is offered fewer tools, which counts for less too.
  const tools = ({ call }: Exchange): number => estimateTokens(JSON.stringify(call.tools));
  throwUnlessGrown(countOf(first), count, 2 * (tools(first) - tools(last)));
  const call = { ...last.call, prompt: padded(last.call.prompt), maxOutputTokens: 1 };
  try {
    throwUnlessGrown(count, countOf({ call, generated: await generate(question, to, call, count.tokens, false) }));
  } catch (error) {
    // A server that refuses what does not fit cuts nothing, and one token may be no reply that it can parse.
    if (!(error instanceof EngineError && (error.kind === 'overflow' || error.kind === 'malformed'))) throw error;
  }
}
