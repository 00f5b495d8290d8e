import * as z from 'zod';

export const TOOL_NAMES = ['read', 'search', 'answer'] as const;

export interface ToolDefinition {
  name: (typeof TOOL_NAMES)[number];
  description: string;
  inputSchema: { type: 'object' };
}

export interface ToolResult {
  text: string;
  isError: boolean;
}

/**
 * Limits are given in words and checked by us. Gemini's schema drops these keywords, and llama.cpp unrolls each into
 * a grammar rule for every repetition, which it then refuses as too large.
 */
const LIMITS = {
  minLength: (limit: number) => (limit > 1 ? `At least ${limit} characters.` : 'Not empty.'),
  maxLength: (limit: number) => `At most ${limit} characters.`,
  minItems: (limit: number) => `At least ${limit} items.`,
  maxItems: (limit: number) => `At most ${limit} items.`,
  minimum: (limit: number) => `At least ${limit}.`,
  exclusiveMinimum: (limit: number) => `More than ${limit}.`,
  maximum: (limit: number) => `At most ${limit}.`,
  exclusiveMaximum: (limit: number) => `Less than ${limit}.`,
};

function limitsToWords(node: Record<string, unknown>): void {
  const sentences = Object.entries(LIMITS).flatMap(([keyword, describe]) => {
    const limit = node[keyword];
    delete node[keyword];
    // Zod bounds every integer by the largest safe one, which tells a model nothing.
    return typeof limit === 'number' && Math.abs(limit) < Number.MAX_SAFE_INTEGER ? describe(limit) : [];
  });
  if (typeof node.pattern === 'string') sentences.push(`Matches /${node.pattern}/.`);
  delete node.pattern;
  if (sentences.length > 0) node.description = [node.description ?? [], sentences].flat().join(' ');
}

export function defineTool(name: ToolDefinition['name'], description: string, input: z.ZodType): ToolDefinition {
  const { $schema: _dialect, ...schema } = z.toJSONSchema(input, {
    io: 'input',
    unrepresentable: 'any',
    override: ({ jsonSchema }) => limitsToWords(jsonSchema),
  });
  return { name, description, inputSchema: { ...schema, type: 'object' } };
}

/** Some models write `null` for a field that they mean to leave out. */
export function withoutNulls(value: unknown, depth = 4): unknown {
  if (depth === 0 || typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => withoutNulls(item, depth - 1));
  const given = Object.entries(value).filter(([, member]) => member !== null);
  return Object.fromEntries(given.map(([key, member]) => [key, withoutNulls(member, depth - 1)]));
}

export function parseInput<Value>(schema: z.ZodType<Value>, input: unknown): z.ZodSafeParseResult<Value> {
  const asGiven = schema.safeParse(input);
  return asGiven.success ? asGiven : schema.safeParse(withoutNulls(input));
}
