import * as z from 'zod';
import { type Finding, fingerprintOf, type Unexamined } from '../scan/finding.ts';
import { clip } from '../text/words.ts';
import type { Library } from './library.ts';
import type { Mask } from './mask.ts';
import { distanceTo, type Location, locateQuote } from './quote.ts';
import type { Evidence } from './task.ts';
import { parseInput } from './tool-schema.ts';

const MAX_EXCERPT = 300;
/** @limit Characters in the message of a model's finding | It is cut. */
const MAX_MESSAGE = 1000;
/** How many changed files are opened to look for a quote that is not in the evidence. */
const MAX_OPENED_FILES = 30;
/** @limit Unverified claims of a model that are listed | The outcome is incomplete all the same. */
const MAX_UNVERIFIED = 20;

export const QUOTE = z.string().describe('A short passage, copied exactly from the evidence.');

/** Something that a model says is wrong, with the quote that should show it. */
export interface Claim extends Pick<Finding, 'rule' | 'category' | 'message' | 'remedy'> {
  quote: string;
  /** The evidence that the model names. It is searched first. */
  path?: string | null;
  /** The line that the model names, which chooses among the places of a repeated quote. */
  line?: number | null;
  /** Once located, it is a `certain` finding. */
  blocks: boolean;
  /** Whether the quote may come from this evidence. */
  standsIn(evidence: Evidence): boolean;
  /** In a diff, only a line that the change adds can show it. */
  addedOnly?: boolean;
}

export interface Located<C extends Claim> {
  claim: C;
  finding: Finding;
  location: Location;
}

export interface Settlement<C extends Claim> {
  /** Distinct, with the blocks first. */
  located: Located<C>[];
  /** Blocks whose quote was never found. They block nothing, and the result is incomplete. */
  unverified: C[];
  /** How many other claims were dropped because their quote was not found. */
  dropped: number;
}

/** The items of a list in an answer that fit a schema, whatever is wrong with the rest of the answer. */
export function listedIn<Item>(given: unknown, key: string, item: z.ZodType<Item>): Item[] {
  const list = (given as Record<string, unknown> | null | undefined)?.[key];
  return [typeof list === 'string' ? unwrapped(list) : list].flat().flatMap((entry) => {
    const parsed = parseInput(item, entry);
    return parsed.success ? [parsed.data] : [];
  });
}

/** Models sometimes send a list as a string of JSON. */
function unwrapped(list: string): unknown {
  try {
    return JSON.parse(list);
  } catch {
    return [];
  }
}

/** Models sometimes put the whole answer into a list, or under one key such as "answer". */
function wrappedIn(given: unknown): unknown[] {
  const members = typeof given === 'object' && given !== null ? Object.values(given) : [];
  const inner = Array.isArray(given) || members.length === 1 ? members : [];
  return inner.map((member) => (typeof member === 'string' ? unwrapped(member) : member));
}

function findingOf(claim: Claim, { evidence, line, quote }: Location): Finding {
  const { rule, category, blocks, message, remedy } = claim;
  const { name, file = name, path, commit, diff, firstLine = diff ? 1 : undefined } = evidence;
  return {
    rule,
    category,
    confidence: blocks ? 'certain' : 'suspect',
    file,
    path,
    line: firstLine && line && firstLine + line - 1,
    commit,
    message,
    remedy,
    fingerprint: fingerprintOf(rule, path ?? file, quote),
    excerpt: quote.slice(0, MAX_EXCERPT),
  };
}

/** Two tries at one finding, whose quotes may differ. */
function isSamePlace({ claim, location }: Located<Claim>, other: Located<Claim>): boolean {
  const { evidence, line } = other.location;
  return claim.rule === other.claim.rule && location.evidence === evidence && location.line === line;
}

export function asUnexamined({ rule, message, quote }: Claim): Unexamined {
  const why = quote ? `Its quote ${JSON.stringify(quote)} is not in what was examined.` : 'It quoted nothing.';
  return {
    file: "the model's claim",
    reason: `Unverified, and no finding: [${rule}] ${message} ${why}`,
    cause: 'limit',
  };
}

/** The one place that decides which of a model's claims count. */
export class Claims<C extends Claim> {
  readonly #claimsIn: (given: unknown) => C[];
  readonly #library: Library;
  readonly #mask: Mask;
  readonly #files = new Map<string, Promise<Evidence>>();

  constructor(claimsIn: (given: unknown) => C[], library: Library, mask: Mask) {
    this.#claimsIn = claimsIn;
    this.#library = library;
    this.#mask = mask;
  }

  /** Only a block is worth another request. */
  async correctionFor(given: unknown): Promise<string | undefined> {
    const { lost } = await this.#sort(given);
    const lines = lost
      .filter(({ blocks }) => blocks)
      .map(({ rule, quote }) =>
        quote
          ? `${rule}: ${JSON.stringify(clip(quote, 80))} was not found where such a finding can stand. Copy it exactly.`
          : `${rule} is reported, but no finding quotes evidence for it.`,
      );
    return lines.join('\n') || undefined;
  }

  /** Takes, for each request of a task, all the answers that the model gave to it. */
  async settle(conversations: readonly (readonly unknown[])[]): Promise<Settlement<C>> {
    const located: Located<C>[] = [];
    const unverified: C[] = [];
    let dropped = 0;
    for (const answers of conversations) {
      // From the last answer back. A located claim stands whatever follows it; a later wording only replaces it.
      const later: Located<C>[] = [];
      const doubts: C[] = [];
      for (const [age, given] of answers.toReversed().entries()) {
        const { found, lost } = await this.#sort(given);
        const isRepeated = (item: Located<C>): boolean =>
          later.some((other) => isSamePlace(item, other) && (other.claim.blocks || !item.claim.blocks));
        // A block with a bad quote was corrected if a later answer has a block of its rule that this one lacks.
        const corrections = later.filter(
          (item) => item.claim.blocks && !found.some((own) => own.claim.blocks && isSamePlace(own, item)),
        );
        const known = [...corrections.map(({ claim }) => claim), ...doubts];
        doubts.push(...lost.filter(({ blocks, rule }) => blocks && !known.some((other) => other.rule === rule)));
        later.push(...found.filter((item) => !isRepeated(item)));
        if (age === 0) dropped += lost.filter(({ blocks }) => !blocks).length;
      }
      located.push(...later);
      unverified.push(...doubts);
    }
    const blocksFirst = located.toSorted((a, b) => Number(b.claim.blocks) - Number(a.claim.blocks));
    return {
      located: distinct(blocksFirst, ({ finding }) => finding.fingerprint),
      unverified: distinct(unverified, ({ rule, quote }) => rule + quote)
        .slice(0, MAX_UNVERIFIED)
        .map((claim) => ({ ...claim, quote: clip(this.#mask(claim.quote), MAX_EXCERPT) })),
      dropped,
    };
  }

  async #sort(given: unknown): Promise<{ found: Located<C>[]; lost: C[] }> {
    const [found, lost]: [Located<C>[], C[]] = [[], []];
    for (const said of [given, ...wrappedIn(given)].flatMap((answer) => this.#claimsIn(answer))) {
      const claim = { ...said, message: clip(this.#mask(said.message), MAX_MESSAGE) };
      const location = await this.#locate(claim);
      if (location) found.push({ claim, location, finding: findingOf(claim, location) });
      else lost.push(claim);
    }
    return { found, lost };
  }

  async #locate(claim: Claim): Promise<Location | undefined> {
    const { quote, path, standsIn, addedOnly } = claim;
    const line = claim.line ?? undefined;
    const places = this.#library.evidence.filter((evidence) => standsIn(evidence));
    const named = places.filter((evidence) => path && (evidence.name === path || evidence.path === path));
    for (const candidates of [named, places]) {
      const location = locateQuote(quote, candidates, line);
      if (!location || (addedOnly && location.side && location.side !== 'added')) continue;
      if (line === undefined || distanceTo(line, location) === 0) return location;
      // The named line may hold the same text outside the hunks.
      const outside = await this.#inWholeFile(claim, location.evidence);
      return outside && distanceTo(line, outside) === 0 ? outside : location;
    }
    if (addedOnly || !quote) return undefined;
    // The line that a change exposes can lie outside its hunks, where the model read it with its tools.
    for (const evidence of [...new Set([...named, ...places])].filter(({ diff }) => diff).slice(0, MAX_OPENED_FILES)) {
      const location = await this.#inWholeFile(claim, evidence);
      if (location) return location;
    }
    return undefined;
  }

  async #inWholeFile({ quote, line }: Claim, evidence: Evidence): Promise<Location | undefined> {
    if (!evidence.diff || !evidence.path) return undefined;
    const location = locateQuote(quote, [await this.#file(evidence.path)], line ?? undefined);
    return location && { ...location, evidence, side: 'context' };
  }

  #file(path: string): Promise<Evidence> {
    const file = this.#files.get(path) ?? this.#library.file(path).then((text = '') => ({ name: path, text }));
    this.#files.set(path, file);
    return file;
  }
}

/** Keeps the first of each key. */
function distinct<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  const seen = new Set<string>();
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}
