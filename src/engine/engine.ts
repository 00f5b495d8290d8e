import type { ChosenEngine } from '../config/engine.ts';
import type { EngineName } from '../config/engine-names.ts';
import type { Finding, Unexamined } from '../scan/finding.ts';
import { Answers, type Doubt } from './answers.ts';
import { Budget, type Charge, usageOf } from './budget.ts';
import { ENGINES } from './catalog.ts';
import { asUnexamined, type Claim, Claims, type Settlement } from './claims.ts';
import type { Failure, FailureKind, Usage } from './ending.ts';
import { EngineError } from './failure.ts';
import { Library } from './library.ts';
import { type Mask, maskFor } from './mask.ts';
import { Meter } from './meter.ts';
import { type Tariff, tariffFor } from './prices.ts';
import { renderEvidence, renderLeads } from './prompt.ts';
import type { Question } from './question.ts';
import { halve, type Part, type Piece, split, whole } from './split.ts';
import type { Asked, Combination, Host, Reply, Result, SplitResult, Task } from './task.ts';
import { Toolbox } from './toolbox.ts';

const PARALLEL_REQUESTS = 4;
/**
 * A harness may pass the prompt as one argument, whose size the system limits.
 * @limit Evidence in one request under gh-aw's harness | It is split into parts.
 */
const HARNESS_PART_BYTES = 64_000;
const MAX_MESSAGE_CHARACTERS = 2000;

/** What the parts of one task have in common. */
interface Inquiry<Answer> {
  task: Task<Answer>;
  library: Library;
  doubt?: Doubt;
  charges: Charge[];
  /** One for each request that was put. */
  conversations: Answers<Answer>[];
  /** The parts that have not been started, each of which needs a turn. */
  waiting: Part[];
}

/** Other failures would only repeat themselves on the next part. */
const CONCERNS_ONE_PART: readonly FailureKind[] = ['no_answer', 'rejected', 'refused', 'cut_off', 'malformed'];

function leadsFor({ leads = [], evidence }: Task<unknown>, pieces: readonly Piece[]): Finding[] {
  const known = new Set(evidence.map(({ path }) => path));
  const shown = new Set(pieces.map((piece) => piece.evidence.path));
  return leads.filter(({ path }) => !path || shown.has(path) || !known.has(path));
}

function unexaminedIn(pieces: readonly Piece[], { message }: Failure, mask: Mask): Unexamined[] {
  return [...new Set(pieces.map(({ evidence }) => evidence))].map(({ name, file = name, path }) => ({
    file: mask(file),
    path: path && mask(path),
    reason: `Not judged by the model in full. ${message}`,
    cause: 'limit',
  }));
}

function recordOf({ library, charges }: Pick<Inquiry<unknown>, 'library' | 'charges'>): Asked {
  return { evidence: library.evidence, usage: usageOf(charges) };
}

/** A model behind one budget. Make one for each run, and put all of the run's questions to it. */
export class Engine {
  readonly #settings: ChosenEngine;
  readonly #host: Host;
  readonly #budget: Budget;
  readonly #mask: Mask;
  readonly #tariff: Tariff;

  constructor(settings: ChosenEngine, host: Host) {
    this.#settings = settings;
    this.#host = host;
    this.#budget = new Budget(settings, host.signal);
    this.#mask = maskFor(host);
    this.#tariff = tariffFor(settings, host.env);
  }

  get name(): EngineName {
    return this.#settings.name;
  }

  /** Absent when the choice is left to a CLI. */
  get model(): string | undefined {
    return this.#settings.model || ENGINES[this.name].defaultModel;
  }

  /** What the run has spent so far, failures included. */
  get usage(): Usage {
    return this.#budget.usage;
  }

  /** Asks with all the evidence in one request. */
  async ask<Answer>(task: Task<Answer>): Promise<Result<Answer>> {
    const inquiry = this.#open(task);
    const reply = await this.#put(inquiry, { shared: [], own: inquiry.library.evidence.map(whole) });
    return { ...reply, ...recordOf(inquiry) };
  }

  /** Asks once for each part of evidence of any size. */
  askInParts<Answer>(task: Task<Answer>, combination: Combination<Answer>): Promise<SplitResult<Answer>> {
    return this.#inParts(this.#open(task), combination);
  }

  /** Asks in parts, and settles the claims in everything that the model answered. */
  async judge<Answer, C extends Claim>(
    task: Task<Answer> & {
      /** Reads the claims in an answer, which may not fit the schema. */
      claimsIn(given: unknown): C[];
    },
    combination: Combination<Answer>,
  ): Promise<SplitResult<Answer> & Settlement<C>> {
    const inquiry = this.#open(task);
    const claims = new Claims(task.claimsIn, inquiry.library, this.#mask);
    const result = await this.#inParts({ ...inquiry, doubt: (given) => claims.correctionFor(given) }, combination);
    const settled = await claims.settle(inquiry.conversations.map(({ given }) => given));
    return { ...result, ...settled, unexamined: [...settled.unverified.map(asUnexamined), ...result.unexamined] };
  }

  #open<Answer>(task: Task<Answer>): Inquiry<Answer> {
    const library = new Library(task.evidence, task.repository, this.#mask, this.#host);
    return { task, library, charges: [], conversations: [], waiting: [] };
  }

  async #inParts<Answer>(inquiry: Inquiry<Answer>, combination: Combination<Answer>): Promise<SplitResult<Answer>> {
    const { library, waiting } = inquiry;
    const partBytes = Math.min(this.#settings.part_bytes, this.#host.harness ? HARNESS_PART_BYTES : Infinity);
    const { shared, parts } = split(library.evidence, partBytes);
    const label = (index: number): string | undefined =>
      parts.length > 1 ? `${index + 1} of ${parts.length}` : undefined;
    waiting.push(...parts.map((own, index) => ({ label: label(index), shared, own })));
    const asked: { part: Part; reply?: Reply<Answer> }[] = [];
    let stop: Failure | 'decided' | undefined;

    const askNext = async (): Promise<void> => {
      const entry: (typeof asked)[number] = { part: waiting.shift() as Part };
      asked.push(entry);
      entry.reply = await this.#put(inquiry, entry.part);
      const { failure, answer } = entry.reply;
      const halves = failure?.kind === 'overflow' ? halve(entry.part) : [];
      if (halves.length > 0) {
        asked.splice(asked.indexOf(entry), 1);
        waiting.unshift(...halves);
      } else if (failure && !CONCERNS_ONE_PART.includes(failure.kind)) stop ??= failure;
      else if (!failure && combination.decisive?.(answer)) stop ??= 'decided';
    };
    const work = async (): Promise<void> => {
      while (!stop && waiting.length > 0) await askNext();
    };
    // The first part goes alone, so that a wrong key costs one request, and the others find the cache filled.
    while (asked.length === 0) await askNext();
    await Promise.all(Array.from({ length: PARALLEL_REQUESTS }, work));

    const answers = asked.flatMap(({ reply }) => (reply && !reply.failure ? [reply.answer] : []));
    const failed = asked.filter(({ reply }) => reply?.failure);
    const failure = (stop === 'decided' ? undefined : stop) ?? failed[0]?.reply?.failure;
    const left = [...failed.map(({ part }) => part), ...waiting].flatMap(({ own }) => own);
    const why: Failure = failure ?? { kind: 'budget', message: 'An earlier part had decided the result.' };
    return {
      answer: answers.length > 0 ? answers.reduce((a, b) => combination.worst(a, b)) : undefined,
      failure,
      unexamined: unexaminedIn(answers.length > 0 ? left : [...shared, ...left], why, this.#mask),
      ...recordOf(inquiry),
    };
  }

  async #put<Answer>(inquiry: Inquiry<Answer>, { label, shared, own }: Part): Promise<Reply<Answer>> {
    const { task, library, waiting } = inquiry;
    const model = (task.light && this.#settings.light_model) || this.model;
    const answers = new Answers(task, library.evidence, inquiry.doubt);
    inquiry.conversations.push(answers);
    const after = [renderLeads(leadsFor(task, [...shared, ...own])), task.focus].filter(Boolean).join('\n\n');
    const question: Question<Answer> = {
      settings: this.#settings,
      host: this.#host,
      mask: this.#mask,
      model,
      instructions: this.#mask(task.instructions),
      sections: [
        ...renderEvidence(shared, own, { part: label, repeated: task.repeated }),
        ...(after ? [{ text: this.#mask(after) }] : []),
      ],
      channel: task.channel,
      answers,
      toolbox: new Toolbox(answers, library),
      meter: new Meter(this.#budget, {
        model,
        tariff: this.#tariff,
        maxTurns: task.maxTurns,
        reserved: () => waiting.length + (task.reserveTurns ?? 0),
      }),
    };
    try {
      const { ask } = await (ENGINES[this.name].kind === 'api' ? import('./api.ts') : import('./cli/ask.ts'));
      return { answer: await ask(question) };
    } catch (error) {
      if (!(error instanceof EngineError)) throw error;
      return { failure: { kind: error.kind, message: this.#mask(error.message).slice(0, MAX_MESSAGE_CHARACTERS) } };
    } finally {
      inquiry.charges.push(...question.meter.charges);
    }
  }
}
