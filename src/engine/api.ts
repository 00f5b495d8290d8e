import { sha256 } from '../text/digest.ts';
import { EngineError, type Unfinished, unfinished } from './failure.ts';
import { correction, howToAnswer, LAST_TURN, ROLE, type Section } from './prompt.ts';
import { type CallOptions, type Connection, connect, type Generated } from './providers.ts';
import type { Question } from './question.ts';
import { confirmWhole, type Exchange, throwIfPlainlyCut } from './recount.ts';
import { type Call, generate } from './request.ts';
import { estimateTokens } from './tokens.ts';

type Message = CallOptions['prompt'][number];
type Said = Extract<Message, { role: 'assistant' }>['content'];
type ToolCall = Extract<Generated['content'][number], { type: 'tool-call' }>;

/** What a model is told after a reply that cannot be used. It gets this many further tries. */
const SECOND_CHANCES = {
  cut_off: {
    tries: 1,
    problem: 'It was cut off at the limit on output. Think less, and give only the gravest findings.',
  },
  malformed: {
    tries: 2,
    problem: 'Its tool call could not be parsed. Write the arguments as valid JSON, and keep quotes short.',
  },
};

function user(text: string): Message {
  return { role: 'user', content: [{ type: 'text', text }] };
}

/** Only a provider with cache marks gets several parts: local servers' templates often expect one string. */
function opening(instructions: string, sections: readonly Section[], { cacheMark }: Connection): Message[] {
  const system: Message = { role: 'system', content: instructions, providerOptions: cacheMark };
  if (!cacheMark) return [system, user(sections.map(({ text }) => text).join('\n\n'))];
  // Anthropic allows four marks: the instructions, two here, and the end of a conversation that goes on.
  const cached = sections.filter(({ cache }) => cache);
  const content = sections.map((section) => ({
    type: 'text' as const,
    text: `${section.text}\n\n`,
    providerOptions: section === cached[0] || section === cached.at(-1) ? cacheMark : undefined,
  }));
  return [system, { role: 'user', content }];
}

function argumentsOf({ input }: ToolCall): unknown {
  try {
    return JSON.parse(input);
  } catch {
    return {};
  }
}

/** The model's turn as the next request repeats it. Providers need their metadata back, such as signed reasoning. */
function repeat({ content }: Generated): Said {
  return content.flatMap((part): Said => {
    const providerOptions = part.providerMetadata;
    if (part.type === 'tool-call') return [{ ...part, input: argumentsOf(part), providerOptions }];
    return part.type === 'reasoning' || (part.type === 'text' && part.text) ? [{ ...part, providerOptions }] : [];
  });
}

function flawOf({ finishReason: { unified, raw }, response }: Generated): Unfinished | undefined {
  // Chat Completions ends a refusal with "stop", in a field that the SDK for compatible servers does not read.
  const body = response?.body as { choices?: { message?: { refusal?: unknown } }[] } | undefined;
  if (unified === 'content-filter' || body?.choices?.[0]?.message?.refusal) return 'refused';
  if (raw === 'model_context_window_exceeded') return 'overflow';
  if (unified === 'length') return 'cut_off';
  return unified === 'error' || /MALFORMED|UNEXPECTED_TOOL_CALL/.test(raw ?? '') ? 'malformed' : undefined;
}

async function runTools<Answer>({ toolbox, answers }: Question<Answer>, calls: readonly ToolCall[]): Promise<Message> {
  const content: Extract<Message, { role: 'tool' }>['content'] = [];
  for (const call of calls) {
    const { toolName, toolCallId, input } = call;
    if (!toolbox.definitions.some(({ name }) => name === toolName)) await answers.salvage(input);
    const { text, isError } = await (toolName === 'answer'
      ? answers.takeJson(input)
      : toolbox.call(toolName, argumentsOf(call)));
    content.push({
      type: 'tool-result',
      toolName,
      toolCallId,
      output: { type: isError ? 'error-text' : 'text', value: text },
    });
  }
  return { role: 'tool', content };
}

/** One whole reply. One that was cut off is never an answer, even if it parses: its findings may be what is missing. */
async function nextReply<Answer>(question: Question<Answer>, to: Connection, prompt: Message[]): Promise<Exchange> {
  const { meter, toolbox, answers } = question;
  const tools = toolbox.definitions.map((tool) => ({ type: 'function' as const, ...tool }));
  for (let failures = 0; ; failures++) {
    const estimate = estimateTokens(JSON.stringify([prompt, tools]));
    const isLastTurn = meter.isLastTurn(estimate);
    if (isLastTurn && !answers.isLastTurn) prompt.push(user(LAST_TURN));
    answers.isLastTurn ||= isLastTurn;
    // A model that has started to read will probably send all of this again.
    const marked = prompt.map((message, index) =>
      index > 1 && index === prompt.length - 1 && !answers.isLastTurn
        ? { ...message, providerOptions: to.cacheMark }
        : message,
    );
    const call: Call = { prompt: marked, tools };
    if (answers.isLastTurn) {
      // llama.cpp and others ignore a choice by name, so the other tools are taken away instead.
      Object.assign(call, { tools: tools.filter(({ name }) => name === 'answer'), toolChoice: { type: 'required' } });
    }
    try {
      const generated = await generate(question, to, call, estimate);
      const flaw = flawOf(generated);
      for (const part of generated.content) {
        if (flaw && part.type === 'tool-call' && part.toolName === 'answer') await answers.salvage(part.input);
        if (flaw && part.type === 'text') await answers.salvage(part.text);
      }
      if (flaw) throw unfinished(flaw, generated.finishReason.raw);
      return { call, generated };
    } catch (error) {
      const kind = error instanceof EngineError ? error.kind : undefined;
      const chance = kind === 'cut_off' || kind === 'malformed' ? SECOND_CHANCES[kind] : undefined;
      if (!chance || failures >= chance.tries || meter.turnsLeft <= 0) throw error;
      prompt.push(user(correction(chance.problem)));
    }
  }
}

/** Puts a question to a vendor's API, with the toolbox in this process. */
export async function ask<Answer>(question: Question<Answer>): Promise<Answer> {
  const { settings, answers, meter, sections } = question;
  const instructions = `${ROLE}\n\n${question.instructions}`;
  const connection = await connect(settings, question.model, question.host.env, sha256(instructions).slice(0, 32));
  answers.isLastTurn = meter.turnsLeft <= 1;
  const prompt = opening(
    instructions,
    [...sections, { text: howToAnswer(meter.turnsLeft, answers.isLastTurn) }],
    connection,
  );
  let first: Exchange | undefined;
  for (let reminders = 0; ; ) {
    const exchange = await nextReply(question, connection, prompt);
    const { generated } = exchange;
    first ??= exchange;
    const said = repeat(generated);
    if (said.length > 0) prompt.push({ role: 'assistant', content: said });
    const calls = generated.content.filter((part) => part.type === 'tool-call');
    const message = said.map((part) => (part.type === 'text' ? part.text : '')).join('');
    const refusals = answers.refusals;
    if (calls.length > 0) {
      await answers.salvage(message);
      prompt.push(await runTools(question, calls));
    } else await answers.takeMessage(message);
    // After the answer is taken: what the model found in the part that it did read still counts.
    throwIfPlainlyCut(exchange);

    // An answer given beside a refused one is not the model's last word.
    if (answers.refusals > refusals) answers.accepted = undefined;
    if (answers.accepted) {
      await confirmWhole(question, connection, first, exchange);
      return answers.accepted.answer;
    }
    answers.throwIfExhausted();
    if (calls.length > 0) continue;
    if (answers.refusals === refusals && reminders++ >= settings.retries) throw answers.unanswered();
    prompt.push(user(correction(answers.problem ?? 'It was prose.')));
  }
}
