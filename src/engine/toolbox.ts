import * as z from 'zod';
import type { Answers } from './answers.ts';
import type { Library } from './library.ts';
import { defineTool, TOOL_NAMES, type ToolDefinition, type ToolResult, withoutNulls } from './tool-schema.ts';

const readInput = z.object({
  name: z.string().describe('The name of a piece of evidence, or the path of a file or folder ("." is the top).'),
  from_line: z.int().min(1).default(1),
  source: z.enum(['evidence', 'repository']).optional().describe('For a name that is both; the default is repository.'),
});
const searchInput = z.object({ text: z.string().min(2).max(200) });

/** The model's three tools for one question, the same in-process and over MCP. */
export class Toolbox {
  readonly definitions: readonly ToolDefinition[];
  readonly #answers: Answers<unknown>;
  readonly #library: Library;

  constructor(answers: Answers<unknown>, library: Library) {
    this.#answers = answers;
    this.#library = library;
    const scope = library.hasRepository ? "the evidence and the repository's tracked files" : 'the evidence';
    this.definitions = [
      defineTool('read', `Reads from ${scope}.`, readInput),
      defineTool('search', `Finds literal text, in any letter case, in ${scope}.`, searchInput),
      defineTool('answer', 'Gives your final answer.', answers.schema),
    ];
  }

  async call(name: string, input: unknown): Promise<ToolResult> {
    if (name === 'answer') return this.#answers.take(input);
    if (name !== 'read' && name !== 'search') {
      return { text: `There is no such tool. The tools are ${TOOL_NAMES.join(', ')}.`, isError: true };
    }
    try {
      if (name === 'search') return { text: await this.#library.search(searchInput.parse(input).text), isError: false };
      const { name: wanted, from_line, source } = readInput.parse(withoutNulls(input));
      return { text: await this.#library.read(wanted, from_line, source), isError: false };
    } catch (error) {
      if (error instanceof z.ZodError) return { text: z.prettifyError(error), isError: true };
      throw error;
    }
  }
}
