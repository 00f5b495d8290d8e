import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { messageOf } from '../text/errors.ts';
import { parseStrictJson } from '../text/json.ts';
import { EngineError } from './failure.ts';
import { correction } from './prompt.ts';
import type { Evidence, Task } from './task.ts';
import { parseInput, type ToolResult } from './tool-schema.ts';

const MAX_REFUSALS = 3;
/** Local servers leave a model's reasoning at the start of its message. */
const THOUGHTS = /^\s*<think>[\s\S]*<\/think>/;
const MAX_PROBLEM_CHARACTERS = 2000;

const withoutSpace = (text: string): string => text.replace(/[\s\\]/g, '');

/** Says what a model should correct in an answer that is still accepted once no turn or try is left. */
export type Doubt = (given: unknown) => Promise<string | undefined>;

/** Takes a model's answers to one question, until one is accepted. */
export class Answers<Answer> {
  /** All that the model gave as an answer, in order, whatever was wrong with it. */
  readonly given: unknown[] = [];
  refusals = 0;
  accepted: { answer: Answer } | undefined;
  /** Why the last answer was not accepted. */
  problem: string | undefined;
  /** The model will not be asked again. */
  isLastTurn = false;
  #hasFailedCheck = false;
  readonly #task: Task<Answer>;
  readonly #evidence: readonly Evidence[];
  readonly #doubt: Doubt | undefined;

  constructor(task: Task<Answer>, evidence: readonly Evidence[], doubt?: Doubt) {
    this.#task = task;
    this.#evidence = evidence;
    this.#doubt = doubt;
  }

  get schema(): z.ZodType<Answer> {
    return this.#task.schema;
  }

  async take(input: unknown): Promise<ToolResult> {
    this.given.push(input);
    const parsed = parseInput(this.schema, input);
    if (!parsed.success) return this.#refuse(z.prettifyError(parsed.error));
    const answer = parsed.data;
    const canRetry = !this.isLastTurn && this.refusals + 1 < MAX_REFUSALS;
    const problem = (await this.#task.check?.(answer, this.#evidence)) || (canRetry && (await this.#doubt?.(input)));
    if (problem) {
      this.#hasFailedCheck = true;
      return this.#refuse(problem);
    }
    if (this.accepted && !isDeepStrictEqual(this.accepted.answer, answer)) {
      return this.#refuse('You gave two different answers.');
    }
    this.accepted = { answer };
    return { text: 'Recorded. Stop now.', isError: false };
  }

  /** Takes an answer whose JSON is still text, so that a key given twice can be seen. */
  async takeJson(json: string): Promise<ToolResult> {
    let value: unknown;
    try {
      value = parseStrictJson(json);
    } catch (error) {
      await this.salvage(json);
      return this.#refuse(`It is not one valid JSON object: ${messageOf(error)}`);
    }
    return this.take(value);
  }

  /** Takes a message that is nothing but the answer, perhaps in a fence or in emphasis. */
  async takeMessage(reply: string): Promise<void> {
    const message = reply.replace(THOUGHTS, '');
    const [start, end] = [message.indexOf('{'), message.lastIndexOf('}') + 1];
    const around = message.slice(0, start) + message.slice(end);
    if (start < 0 || end <= start || /[^\s`*_~]/.test(around.replace(/json/i, ''))) return this.salvage(message);
    const json = message.slice(start, end);
    if (this.#isCopied(json)) this.#refuse('That text stands in the evidence, which cannot supply the answer.');
    else await this.takeJson(json);
  }

  /** Keeps what can be read of JSON that is broken, cut off or set in prose. It is never accepted, but its claims count. */
  async salvage(reply: string): Promise<void> {
    const text = reply.replace(THOUGHTS, '');
    const json = text.slice(Math.max(0, text.indexOf('{')));
    if (!this.#doubt || !json.startsWith('{') || this.#isCopied(json.slice(0, json.lastIndexOf('}') + 1 || undefined)))
      return;
    const { readingsOf } = await import('./broken-json.ts');
    this.given.push(...readingsOf(json));
  }

  /** Keeps answers that the model gave and its CLI may not have delivered. */
  overhear(inputs: readonly unknown[]): void {
    this.given.push(...inputs.filter((input) => !this.given.some((known) => isDeepStrictEqual(known, input))));
  }

  throwIfExhausted(): void {
    if (this.refusals >= MAX_REFUSALS) throw this.unanswered();
  }

  unanswered(): EngineError {
    if (!this.problem) return new EngineError('no_answer', 'The model ended without giving an answer.');
    const kind = this.#hasFailedCheck ? 'rejected' : 'no_answer';
    return new EngineError(kind, `The model gave no acceptable answer. The last one was refused: ${this.problem}`);
  }

  #isCopied(json: string): boolean {
    const compact = withoutSpace(json);
    return this.#evidence.some(({ text }) => withoutSpace(text).includes(compact));
  }

  #refuse(problem: string): ToolResult {
    this.refusals++;
    this.accepted = undefined;
    this.problem = problem.slice(0, MAX_PROBLEM_CHARACTERS);
    return { text: correction(this.problem), isError: true };
  }
}
