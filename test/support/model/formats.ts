export type Format = 'anthropic' | 'responses' | 'chat' | 'gemini';

/** What the model says in one turn. A call's `input` is JSON text, so that a test can send what no encoder would. */
export interface Turn {
  text?: string;
  calls: { id: string; name: string; namespace?: string; input: string }[];
  inputTokens: number;
  outputTokens: number;
  /** Of the input, what was read from the cache and what was written to it. */
  cachedTokens: number;
  writtenTokens: number;
  finish?: Finish;
}

/** A reply that ends in something other than a whole message or call. */
export type Finish = 'refusal' | 'blocked' | 'length' | 'malformed' | 'overflow';

/** A whole response, and the same as server-sent events. */
interface Encoded {
  whole: object;
  events: (object | '[DONE]')[];
}

function anthropic(turn: Turn, id: string): Encoded {
  const { text, calls, inputTokens, outputTokens, cachedTokens, writtenTokens, finish = 'none' } = turn;
  // Anthropic alone leaves the cache's tokens out of its count of the input.
  const usage = {
    input_tokens: inputTokens - cachedTokens - writtenTokens,
    cache_read_input_tokens: cachedTokens,
    cache_creation_input_tokens: writtenTokens,
    output_tokens: outputTokens,
  };
  const stops: Record<string, string> = {
    refusal: 'refusal',
    length: 'max_tokens',
    overflow: 'model_context_window_exceeded',
  };
  const stop_reason = stops[finish] ?? (calls.length > 0 ? 'tool_use' : 'end_turn');
  const message = {
    id: `msg_${id}`,
    type: 'message',
    role: 'assistant',
    model: 'stand-in',
    stop_sequence: null,
    usage,
  };
  const blocks = [
    ...(text
      ? [{ start: { type: 'text', text: '' }, delta: { type: 'text_delta', text }, filled: () => ({ text }) }]
      : []),
    ...calls.map(({ id, name, input }) => ({
      start: { type: 'tool_use', id, name, input: {} },
      delta: { type: 'input_json_delta', partial_json: input },
      filled: () => ({ input: JSON.parse(input) }),
    })),
  ];
  return {
    get whole() {
      return { ...message, stop_reason, content: blocks.map(({ start, filled }) => ({ ...start, ...filled() })) };
    },
    events: [
      { type: 'message_start', message: { ...message, stop_reason: null, content: [] } },
      ...blocks.flatMap(({ start, delta }, index) => [
        { type: 'content_block_start', index, content_block: start },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason, stop_sequence: null }, usage },
      { type: 'message_stop' },
    ],
  };
}

function responses({ text, calls, inputTokens, outputTokens, cachedTokens, finish }: Turn, id: string): Encoded {
  const content = [{ type: 'output_text', text, annotations: [] }];
  const output = [
    ...(text ? [{ type: 'message', id: `msg_${id}`, role: 'assistant', status: 'completed', content }] : []),
    ...calls.map(({ id, name, namespace, input }) => ({
      type: 'function_call',
      id: `fc_${id}`,
      call_id: id,
      name,
      namespace,
      arguments: input,
      status: 'completed',
    })),
  ];
  const usage = {
    input_tokens: inputTokens,
    input_tokens_details: { cached_tokens: cachedTokens },
    output_tokens: outputTokens,
    total_tokens: inputTokens + outputTokens,
  };
  const started = { id: `resp_${id}`, object: 'response', created_at: 1, model: 'stand-in' };
  const reason = finish && (finish === 'refusal' ? 'content_filter' : 'max_output_tokens');
  const status = reason ? 'incomplete' : 'completed';
  const whole = { ...started, status, incomplete_details: reason && { reason }, output, usage };
  return {
    whole,
    events: [
      { type: 'response.created', response: started },
      ...output.map((item, output_index) => ({ type: 'response.output_item.done', output_index, item })),
      { type: `response.${status}`, response: whole },
    ],
  };
}

function chat({ text, calls, inputTokens, outputTokens, cachedTokens, finish }: Turn, id: string): Encoded {
  const toolCalls = calls.map(({ id, name, input }, index) => ({
    index,
    id,
    type: 'function',
    function: { name, arguments: input },
  }));
  const refusal = finish === 'refusal' ? text : undefined;
  const content = refusal ? null : (text ?? null);
  const message = { role: 'assistant', content, refusal, tool_calls: calls.length > 0 ? toolCalls : undefined };
  const whole = calls.length > 0 ? 'tool_calls' : 'stop';
  const finish_reason = finish && !refusal ? (finish === 'refusal' ? 'content_filter' : 'length') : whole;
  const usage = {
    prompt_tokens: inputTokens,
    prompt_tokens_details: { cached_tokens: cachedTokens },
    completion_tokens: outputTokens,
    total_tokens: inputTokens + outputTokens,
  };
  const common = { id: `chatcmpl_${id}`, created: 1, model: 'stand-in' };
  const chunk = { ...common, object: 'chat.completion.chunk' };
  return {
    whole: { ...common, object: 'chat.completion', choices: [{ index: 0, message, finish_reason }], usage },
    events: [
      { ...chunk, choices: [{ index: 0, delta: message, finish_reason: null }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage },
      '[DONE]',
    ],
  };
}

function gemini({ text, calls, inputTokens, outputTokens, cachedTokens, finish }: Turn): Encoded {
  const reasons = {
    refusal: 'SAFETY',
    blocked: '',
    length: 'MAX_TOKENS',
    overflow: 'MAX_TOKENS',
    malformed: 'MALFORMED_FUNCTION_CALL',
  };
  const parts = [
    ...(text ? [{ text }] : []),
    ...calls.map(({ name, input }) => ({ functionCall: { name, args: JSON.parse(input) } })),
  ];
  const candidate = { index: 0, content: { role: 'model', parts }, finishReason: finish ? reasons[finish] : 'STOP' };
  const whole = {
    // A blocked prompt gets no candidate at all.
    ...(finish === 'blocked' ? { promptFeedback: { blockReason: 'PROHIBITED_CONTENT' } } : { candidates: [candidate] }),
    usageMetadata: {
      promptTokenCount: inputTokens,
      cachedContentTokenCount: cachedTokens,
      candidatesTokenCount: outputTokens,
      totalTokenCount: inputTokens + outputTokens,
    },
  };
  return { whole, events: [whole] };
}

export const ENCODERS: Record<Format, (turn: Turn, id: string) => Encoded> = { anthropic, responses, chat, gemini };

export function formatOf(path: string): Format | undefined {
  if (/\/v1\/messages(\?|$)/.test(path)) return 'anthropic';
  if (path.endsWith('/responses')) return 'responses';
  if (path.endsWith('/chat/completions')) return 'chat';
  return /\/v1beta\/models\/.+:(streamG|g)enerateContent/.test(path) ? 'gemini' : undefined;
}

export function errorBody(format: Format, code: number, message: string, more?: object) {
  const [type, status] =
    code === 401
      ? ['authentication_error', 'UNAUTHENTICATED']
      : code === 429
        ? ['rate_limit_error', 'RESOURCE_EXHAUSTED']
        : ['api_error', 'INTERNAL'];
  return format === 'gemini'
    ? { error: { code, message, status, ...more } }
    : { type: 'error', error: { type, message, ...more } };
}

/** How each API words the 400 for a request that exceeds the context window. */
export function overflowMessage(format: Format, tokens: number, window: number) {
  return {
    anthropic: `prompt is too long: ${tokens} tokens > ${window} maximum`,
    responses: 'Your input exceeds the context window of this model. Please adjust your input and try again.',
    chat: `request (${tokens} tokens) exceeds the available context size (${window} tokens), try increasing it`,
    gemini: `The input token count (${tokens}) exceeds the maximum number of tokens allowed (${window}).`,
  }[format];
}
