import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, messageOf } from '../../text/errors.ts';
import { ENGINES } from '../catalog.ts';
import { EngineError } from '../failure.ts';
import { LAST_TURN } from '../prompt.ts';
import type { Question } from '../question.ts';
import type { AnswerChannel } from '../task.ts';
import type { ToolResult } from '../tool-schema.ts';
import type { Adapter } from './adapter.ts';
import { type ChildOptions, runChild } from './child.ts';
import { Transcript } from './transcript.ts';

const POLL_MS = 25;

export type Start = Pick<ChildOptions, 'command' | 'cwd' | 'env' | 'input'>;
type Ending<Answer> = Awaited<ReturnType<AnswerChannel<Answer>['poll']>>;

/** One CLI process, from its start to the first of an answer, a failure, the deadline and its exit. */
export class Attempt<Answer> {
  readonly #question: Question<Answer>;
  readonly #adapter: Adapter;
  readonly #stop = new AbortController();
  #polled: Ending<Answer>;
  #accepted: { answer: Answer } | undefined;
  #error: unknown;

  constructor(question: Question<Answer>, adapter: Adapter) {
    this.#question = question;
    this.#adapter = adapter;
  }

  /** The tree is killed before an accepted answer is acknowledged, which saves the request that would follow. */
  async callTool(name: string, input: unknown): Promise<ToolResult> {
    const { toolbox, answers, meter } = this.#question;
    try {
      answers.isLastTurn = meter.turnsLeft <= 0;
      const result = await toolbox.call(name, input);
      this.#accepted ??= answers.accepted;
      if (this.#accepted) {
        const { secondAnswerMs } = this.#adapter;
        if (secondAnswerMs)
          await sleep(secondAnswerMs, undefined, { signal: this.#stop.signal }).catch(() => undefined);
        this.#stop.abort();
      } else answers.throwIfExhausted();
      const isLastTurn = meter.isLastTurn(meter.charges.at(-1)?.tokens.input ?? 0);
      return isLastTurn ? { ...result, text: `${result.text}\n\n${LAST_TURN}` } : result;
    } catch (error) {
      this.#fail(error);
      throw error;
    }
  }

  /** Gives nothing when the CLI ended well but without an answer. */
  async run(start: Start, prompt: string, channel: AnswerChannel<Answer> | undefined): Promise<Ending<Answer>> {
    const { meter, answers } = this.#question;
    const transcript = new Transcript(this.#question, this.#adapter, prompt);
    const polling = channel && this.#poll(channel).catch((error: unknown) => this.#fail(error));
    const exit = await this.#runChild(start, transcript);
    await polling;
    // The first accepted answer ends the process, so a second one in the same reply never reaches the toolbox.
    answers.overhear(transcript.answers);
    transcript.throwIfCut();

    // An answer that was given in time counts, however the process ended. The toolbox's ends the process at once,
    // so one in the channel came before it, and cannot be swapped.
    const ending = this.#polled ?? (await channel?.poll(true));
    if (ending && 'answer' in ending) return ending;
    if (this.#accepted) return this.#accepted;
    meter.budget.throwIfStopped();
    if (ending) return ending;
    const failure = this.#error ?? transcript.failure(exit);
    if (failure) throw failure;
    await (channel ? answers.salvage(transcript.message) : answers.takeMessage(transcript.message));
    return answers.accepted;
  }

  async #runChild(start: Start, transcript: Transcript): Promise<number | string> {
    const { settings, host, meter } = this.#question;
    const signal = AbortSignal.any([this.#stop.signal, meter.budget.signal]);
    const onLine: ChildOptions['onLine'] = (line, stream) => {
      try {
        transcript.take(line, stream);
      } catch (error) {
        this.#fail(error);
      }
    };
    try {
      return await runChild({ ...start, signal, onLine });
    } catch (error) {
      transcript.cancel();
      const cause = codeOf(error) === 'ENOENT' ? 'it is not on PATH' : messageOf(error);
      const advice = host.harness
        ? 'Install Node for the harness, or name it in GH_AW_NODE_BIN.'
        : `Install ${ENGINES[settings.name].package}, or choose another engine.`;
      throw new EngineError('setup', `Cannot start ${start.command[0]}: ${cause}. ${advice}`);
    } finally {
      this.#stop.abort();
    }
  }

  async #poll(channel: AnswerChannel<Answer>): Promise<void> {
    const { signal } = this.#stop;
    while (!signal.aborted) {
      this.#polled = await channel.poll(false);
      if (this.#polled) this.#stop.abort();
      else await sleep(POLL_MS, undefined, { signal }).catch(() => undefined);
    }
  }

  #fail(error: unknown): void {
    this.#error ??= error;
    this.#stop.abort();
  }
}
