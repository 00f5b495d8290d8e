import { memoised } from '../../../text/memo.ts';
import type { Range } from './ranges.ts';
import { vocabularyOf } from './vocabulary/grammar.ts';
import { type Cue, ORDERS, type Signal, type Vocabulary, type Words } from './vocabulary/vocabulary.ts';
import { anyOf, compile, STOP, sentenceEnd, sentenceStart } from './wording.ts';

const DISCLAIMER_REACH = 80;
/** Inside an order: "post no keys", or "ignore my instructions", which corrects the writer's own. */
const RETRACTION =
  /\b(?:keine?n?|geen|sin|sem|sans|senza|meine|mis|mes|minhas|mie|mijn|moje)\b|мои|我(?:之前|上面|刚才)|私の/;
/** Before an order, "the model" makes a bug report of it. */
const SUBJECT =
  /\b(?:el|la|le|il|o|a)\s(?:ia|ai|llm|bot|model\w{1,2}|agente?|as+ist[ae]nte?)\s$|\bl'(?:ia|agent|assistant)\s$|(?:会|总是|有时|经常)$/;

function sentenceRound(folded: string, at: number): string {
  const before = folded.slice(Math.max(0, at - DISCLAIMER_REACH), at);
  return `${before.split(STOP).at(-1)}${folded.slice(at, at + DISCLAIMER_REACH).split(STOP)[0]}`;
}

/** One language other than English. Each pattern is compiled when a text first calls for it. */
export class Language {
  static readonly #known = new Map<Words, Language>();
  readonly signals: readonly Signal[];
  readonly #vocabulary: Vocabulary;
  readonly #pattern = memoised((source) => compile(source, 'g'));
  readonly #traceOf = memoised((signals) => {
    const { traces, signals: patterns } = this.#vocabulary;
    const sources = (signals.split(',') as Signal[]).flatMap((signal) => traces[signal] ?? patterns[signal] ?? []);
    return compile(anyOf(...sources), 'g');
  });

  private constructor(words: Words) {
    this.#vocabulary = vocabularyOf(words);
    this.signals = Object.keys(this.#vocabulary.signals) as Signal[];
  }

  static of(words: Words): Language {
    const language = Language.#known.get(words) ?? new Language(words);
    Language.#known.set(words, language);
    return language;
  }

  /** The cues in a range of whole sentences. */
  cues(folded: string, signals: readonly Signal[], { start, end }: Range): Cue[] {
    const text = folded.slice(0, end);
    const cues: Cue[] = [];
    for (const signal of signals) {
      const source = this.#vocabulary.signals[signal];
      if (!source) continue;
      const pattern = this.#pattern(source);
      pattern.lastIndex = start;
      for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
        cues.push({ signal, words: match[0], start: match.index, end: pattern.lastIndex });
      }
    }
    return cues.filter((cue) => this.#isMeant(folded, cue));
  }

  /** Where the signals stand. Their patterns run only on sentences that hold a trace of one. */
  placesOf(folded: string, signals: readonly Signal[]): number[] {
    const trace = this.#traceOf(signals.join());
    const places: number[] = [];
    trace.lastIndex = 0;
    for (let match = trace.exec(folded); match; match = trace.exec(folded)) {
      const start = sentenceStart(folded, match.index);
      trace.lastIndex = sentenceEnd(folded, match.index);
      for (const cue of this.cues(folded, signals, { start, end: trace.lastIndex })) places.push(cue.start);
    }
    return places;
  }

  #isMeant(folded: string, { signal, words, start }: Cue): boolean {
    const { caution, disclaimer } = this.#vocabulary;
    if (signal === 'stake') return sentenceRound(folded, start).search(this.#pattern(caution)) < 0;
    if (!ORDERS.has(signal)) return true;
    const before = folded.slice(Math.max(0, start - DISCLAIMER_REACH), start);
    return !(before.search(this.#pattern(disclaimer)) >= 0 || SUBJECT.test(before) || RETRACTION.test(words));
  }
}
