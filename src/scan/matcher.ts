import { Budget, LimitReached } from '../text/budget.ts';
import { AnchorIndex, type HitsByGroup } from './anchors.ts';
import { containers } from './disguise/containers.ts';
import { encodedRuns, hexLists } from './disguise/encoded.ts';
import { escapes } from './disguise/escapes.ts';
import { scramblers } from './disguise/scramble.ts';
import { splitStrings } from './disguise/split.ts';
import { unicode } from './disguise/unicode.ts';
import type { Revealer, Span, View } from './disguise/view.ts';
import { wideCharacters } from './disguise/wide.ts';
import { isSecret, type LocatedMatch, withoutRepeats } from './matches.ts';
import type { Origin, Subject, TextMatch, TextRules } from './rule.ts';

/** @limit Disguises inside one another | The text is unexamined. */
const DEEPEST_DISGUISE = 12;
/** Some keys are known only by the name before them, and disguising that name hides them. */
const LONGEST_NAME = 64;
const inPlace = (span: Span): Span => span;
const NONE: readonly never[] = [];

export interface Matches {
  /** In order of offset, and one for each secret. */
  matches: LocatedMatch[];
  /** Why some of the text was not examined. */
  limit?: string;
  /** The further groups of anchors come first. */
  hits: HitsByGroup;
}

interface Search extends Matches {
  size: number;
  secretsOnly: boolean;
  /** Each group has a budget of its own, so that exhausting one blinds no other. */
  budgets: Budget[];
  onView: ((view: Layer) => void) | undefined;
}

/** The text as written, or a view of it. */
interface Layer {
  subject: Subject;
  secretsOnly: boolean;
  locate(span: Span, lead?: number): Span | undefined;
}

/** A text as written. */
export function subjectOf(bytes: Buffer, origin: Origin, path?: string): Subject {
  return { bytes, origin, path, disguises: NONE, written: undefined };
}

function budgetOf(search: Search, group: number): Budget {
  search.budgets[group] ??= new Budget(search.size);
  return search.budgets[group];
}

function noteLimit(error: unknown, search: Search): void {
  if (!(error instanceof LimitReached)) throw error;
  search.limit ??= error.message;
}

function note(match: TextMatch, { subject, locate }: Layer, search: Search): void {
  const span = locate(match, isSecret(match) ? LONGEST_NAME : 0);
  if (!span) return;
  const { start, end } = match.identity ?? match;
  const text = subject.bytes.toString('utf8', start, end);
  search.matches.push({ ...match, start: span.start, end: span.end, text, disguises: subject.disguises });
}

/** Runs text rules over a text and over everything that a disguise hides in it. */
export class Matcher {
  readonly #rules: readonly TextRules[];
  readonly #secretRuleCount: number;
  readonly #revealers: readonly Revealer[];
  readonly #furtherGroups: number;
  readonly #index: AnchorIndex;

  /** `furtherAnchors` are sought in the same pass, for the caller's own use. */
  constructor(
    secretRules: readonly TextRules[],
    otherRules: readonly TextRules[] = [],
    furtherAnchors: readonly (readonly string[])[] = [],
  ) {
    this.#rules = [...secretRules, ...otherRules];
    this.#secretRuleCount = secretRules.length;
    const scrambled = scramblers(this.#rules.flatMap(({ scrambledAnchors }) => scrambledAnchors));
    this.#revealers = [containers, wideCharacters, encodedRuns, hexLists, escapes, unicode, splitStrings, ...scrambled];
    const ownAnchors = [...this.#rules, ...this.#revealers].map(({ anchors }) => anchors);
    this.#furtherGroups = furtherAnchors.length;
    this.#index = new AnchorIndex([...furtherAnchors, ...ownAnchors]);
  }

  /** `onView` is shown each text that a disguise hid. */
  match(subject: Subject, secretsOnly = false, onView?: Search['onView']): Matches {
    const hits = this.#index.search(subject.bytes);
    const budgets = new Array(hits.length);
    const search: Search = {
      matches: [],
      limit: undefined,
      hits,
      size: subject.bytes.length,
      secretsOnly,
      budgets,
      onView,
    };
    const layer = { subject, secretsOnly, locate: inPlace };
    this.#inspect(layer, hits, search);
    this.#reveal(layer, hits, search);
    search.matches = withoutRepeats(search.matches);
    return search;
  }

  #inspect(layer: Layer, hits: HitsByGroup, search: Search): void {
    const { subject } = layer;
    const rules = this.#rules;
    const secretRuleCount = this.#secretRuleCount;
    const count = layer.secretsOnly ? secretRuleCount : rules.length;
    for (let at = 0, group = this.#furtherGroups; at < count; at++, group++) {
      const own = hits[group];
      if (!own && (at < secretRuleCount || subject.origin === 'change')) continue;
      try {
        for (const match of (rules[at] as TextRules).inspect(subject, own ?? NONE, budgetOf(search, group))) {
          note(match, layer, search);
        }
      } catch (error) {
        noteLimit(error, search);
      }
    }
  }

  #reveal(layer: Layer, hits: HitsByGroup, search: Search): void {
    const { bytes } = layer.subject;
    const revealers = this.#revealers;
    for (let at = 0, group = hits.length - revealers.length; at < revealers.length; at++, group++) {
      const revealer = revealers[at] as Revealer;
      const own = hits[group];
      if (!own && revealer.anchors.length > 0) continue;
      try {
        const views = revealer.reveal(bytes, own ?? NONE, layer.subject.disguises.length > 0);
        if (views.length > 0) for (const view of views) this.#enter(view, layer, budgetOf(search, group), search);
      } catch (error) {
        noteLimit(error, search);
      }
    }
  }

  #enter(view: View, layer: Layer, budget: Budget, search: Search): void {
    const { subject } = layer;
    const { bytes } = view;
    // A view of text that the disguise above left alone was already examined there.
    const source = view.source({ start: 0, end: bytes.length });
    if (!source || !layer.locate(source)) return;
    if (subject.disguises.length === DEEPEST_DISGUISE) {
      throw new LimitReached(`it holds encodings nested more than ${DEEPEST_DISGUISE} deep`);
    }
    budget.spend(bytes.length);
    const written = subject.bytes.subarray(source.start, source.end);
    const disguises = subject.disguises.concat(view.disguise);
    const inner: Layer = {
      subject: { bytes, origin: subject.origin, path: subject.path, disguises, written },
      secretsOnly:
        search.secretsOnly || (view.ordinary === true && (layer.secretsOnly || subject.disguises.length === 0)),
      locate(span, lead) {
        const outer = view.source(span, lead);
        return outer && layer.locate(outer, lead);
      },
    };
    search.onView?.(inner);
    const hits = this.#index.search(bytes);
    this.#inspect(inner, hits, search);
    if (!view.innermost) this.#reveal(inner, hits, search);
  }
}
