import { unscrambled } from '../../disguise/scramble.ts';
import { isInLongWord } from '../../disguise/view.ts';
import type { Confidence } from '../../finding.ts';
import type { Rule, TextMatch } from '../../rule.ts';
import { hasValidChecksum } from './checksum.ts';
import { exposureRule } from './exposure.ts';
import { anchorOf, type Part, partsOf, sourceOf } from './form.ts';
import { isPlaceholder, JUDGING_COST } from './placeholder.ts';
import { isPublicByContext } from './public.ts';
import { isInsideData, isInsideWord } from './surroundings.ts';
import type { Finder, Window } from './window.ts';

/** Vendors lengthen their tokens, so the last field takes in what follows, and all of it is masked. */
const LONGEST_TAIL = 4096;
/** So many literal characters do not turn up by chance in encoded data. */
const UNMISTAKABLE = 8;

const SHORTEST_TOKEN = 16;

const isTokenSized = (bytes: Buffer, offset: number): boolean => isInLongWord(bytes, offset, SHORTEST_TOKEN);

interface Compiled {
  rule: Rule;
  /** Sticky at the anchor. Group 1 is what stands before the anchor, and the other groups are the fields. */
  pattern: RegExp;
  /** The most characters that a failed match reads. */
  reach: number;
  literalLength: number;
  prefixLength: number;
  /** Its literals are so short that they also end ordinary words. */
  needsBoundary: boolean;
}

function withOpenEnd(parts: Part[]): Part[] {
  const last = parts.at(-1);
  return typeof last === 'object' ? parts.with(-1, { ...last, max: LONGEST_TAIL }) : parts;
}

function compile(name: string, form: string, anchor: string): Compiled {
  const exact = partsOf(form);
  const literals = exact.filter((part) => typeof part === 'string').join('');
  const needsBoundary = /^(?:[\w-]{3}|[A-Za-z0-9]{4})$/.test(literals);
  const parts = needsBoundary ? exact : withOpenEnd(exact);
  const split = parts.indexOf(anchor);
  const source = `(?<=(${sourceOf(parts.slice(0, split))}))${sourceOf(parts.slice(split))}(?:={1,2}(?![\\w=]))?`;
  return {
    rule: exposureRule(name),
    pattern: new RegExp(source, 'y'),
    reach: exact.reduce((sum, part) => sum + (typeof part === 'string' ? part.length : part.max), 0),
    literalLength: literals.length,
    prefixLength: typeof exact[0] === 'string' ? exact[0].length : 0,
    needsBoundary,
  };
}

/** One form of a credential that carries its issuer's mark. Its pattern is built at the first hit. */
export class PrefixedForm implements Finder {
  readonly anchor: string;
  readonly screen: Finder['screen'];
  readonly plainOnly: boolean;
  readonly #name: string;
  readonly #form: string;
  readonly #confidence: Confidence;
  #compiled: Compiled | undefined;

  constructor(name: string, form: string, confidence: Confidence) {
    this.anchor = anchorOf(form);
    // `path` is no token.
    this.screen = this.anchor.length <= 4 && /^[\w.-]+$/.test(this.anchor) ? isTokenSized : undefined;
    // Scrambled, these two are `er_` and `cks`, which ordinary code is full of.
    this.plainOnly = this.anchor === 're_' || this.anchor.toLowerCase() === 'skc';
    this.#name = name;
    this.#form = form;
    this.#confidence = confidence;
  }

  find(window: Window): TextMatch | undefined {
    if (!window.text.startsWith(this.anchor, window.at)) return undefined;
    this.#compiled ??= compile(this.#name, this.#form, this.anchor);
    const { rule, pattern, reach, literalLength, prefixLength, needsBoundary } = this.#compiled;
    window.budget.spend(reach);
    const found = window.match(pattern, window.at);
    if (!found) return undefined;
    window.budget.spend(JUDGING_COST * found[0].length);
    const [rest, lead = '', ...fields] = found;
    const token = lead + (rest.endsWith('.') ? rest.slice(0, -1) : rest);
    const start = window.at - lead.length;
    const end = start + token.length;
    const match = { rule, start: window.base + start, end: window.base + end, prefixLength };
    if (hasValidChecksum(token)) {
      return { ...match, confidence: 'certain', message: `${rule.summary} Its checksum is valid.` };
    }
    if (needsBoundary && isInsideWord(window, start, end)) return undefined;
    // A tail far past its usual length is data that the open end took in.
    const usualEnd = Math.min(end, start + reach);
    if (literalLength < UNMISTAKABLE && isInsideData(window, start, usualEnd)) return undefined;
    const secret = secretPart(fields);
    const written = unscrambled(secret, window.subject.disguises);
    if (isPlaceholder(secret) || (written !== secret && isPlaceholder(written))) return undefined;
    return { ...match, confidence: isPublicByContext(token, window) ? 'suspect' : this.#confidence };
  }
}

/** A long last field is the secret or the signature, and the fields before it only say whose it is. */
function secretPart(fields: string[]): string {
  const last = fields.at(-1) ?? '';
  return last.length >= 20 ? last : fields.join('');
}
