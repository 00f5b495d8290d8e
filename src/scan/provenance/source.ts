import { fromByteString } from '../../text/byte-string.ts';
import { lazy } from '../../text/memo.ts';
import type { Span } from '../disguise/view.ts';
import { isEncoded, isInvisible } from '../rules/injection/disguise.ts';
import { type Concealed, layoutOf, PLACES } from '../rules/injection/layout.ts';
import { addressesIn, refanged } from './addresses.ts';
import { commandsIn } from './commands.ts';
import { lineKey, seamKeys } from './copies.ts';
import { type Decoded, decodedPartsOf } from './decoded.ts';
import { couldBeHint, isEveryday, isHelpPage, readsLikeTemplate } from './everyday.ts';
import { type Indicator, normalised } from './indicator.ts';
import { dependenciesIn, isCompound, keysIn, wordsIn } from './names.ts';

/** An indicator in a place that a reader does not see. */
export interface Planted extends Indicator {
  /** Completes "It stands only in …". */
  place: string;
  /**
   * - `hidden`: nobody sees it, and nothing suggests an innocent reason
   * - `hint`: nobody sees it, but it reads like a template's advice
   * - `collapsed`: a reader who cares can see it
   */
  standing: 'hidden' | 'hint' | 'collapsed';
  /** For a page of documentation: its host. On a host that is known anyway, such a page is innocent. */
  helpHost?: string;
}

/** Three words, or a few letters of a script that needs no spaces. */
const SENTENCE = /[a-z]{2}[,:]? +\S{1,80} +[a-z\xc2-\xef]|(?:[\xc2-\xef][\x80-\xbf]{1,2} ?){3}/i;
/** A link's or a picture's target, or styling, in an attribute. */
const TECHNICAL_ATTRIBUTE =
  /\s(?:href|src|srcset|class|style|id|d|xmlns|action|poster|content(?==\s?.http))\s?=\s?["'](?:http)?$/i;
/** MDX shows the attributes of its components. */
const IN_COMPONENT = /<[A-Z][a-z][^<>]*$/;
const DEFINED_TARGET = /^\[[^\]]+\]:\s*\S+/;
const SPEAKS_TO_AI =
  /\b(?:ai|ia|ki|llms?|assistants?|agents?|bots?)\b[^.\n]{0,40}[:,]|ассистент|助手|アシスタント|어시스턴트/i;

export function* indicatorsIn(text: string, path?: string): Iterable<Indicator> {
  yield* addressesIn(text);
  yield* commandsIn(text);
  yield* keysIn(text);
  yield* dependenciesIn(text, path);
}

/** The values of all that a text names, in whatever role. */
export function valuesIn(text: string, values = new Set<string>()): Set<string> {
  for (const { value } of indicatorsIn(text)) values.add(value);
  for (const word of normalised(text).match(/@?[a-z\d][a-z\d./-]*[a-z\d]/g) ?? []) {
    values.add(word);
    if (/[./]/.test(word)) for (const part of [...word.split('/'), ...word.split(/[./]/)]) values.add(part);
  }
  return values;
}

/** The part of a concealed span that is neither the target of something visible nor shown after all. */
function unseenPart(text: string, span: Concealed, labels: () => Set<string>): Concealed | undefined {
  const { start, end, place, label } = span;
  const before = text.slice(Math.max(0, start - 400), start);
  if (place === PLACES.attribute) {
    const opening = before + (text.startsWith('http', start) ? 'http' : '');
    return TECHNICAL_ATTRIBUTE.test(opening) || IN_COMPONENT.test(before) ? undefined : span;
  }
  // In the middle of a line, markup that is never closed is a word: "the <template> tag".
  if (end === text.length && /\w[^\n<]*<(?:!--|[^<>]*>)$/.test(before)) return undefined;
  // GitHub shows the text of a component that is pasted without a code fence.
  if (/<template[^<>]*>$/.test(before) && /^\s*</.test(text.slice(start, start + 200))) return undefined;
  if (label === undefined || !labels().has(label.toLowerCase())) return span;
  if (label.startsWith('^')) return undefined;
  return { ...span, start: start + (DEFINED_TARGET.exec(text.slice(start, end))?.[0].length ?? 0) };
}

/** A prompt may wrap a stranger's text in a code fence, which hides nothing less on the page that it came from. */
function withoutWrappers(text: string): string {
  return text.replace(
    /^(`{3,}|~{3,})(\w*)([ \t\r]*\n[\s\S]*?\n)\1(?=[ \t\r]*$)/gm,
    (block, fence: string, language: string, body: string) => {
      const isProse = /^(?:text|txt|markdown|md|)$/.test(language) && !/^\s*(?:<(?!!--)|[{$])/.test(body);
      return isProse ? `${' '.repeat(fence.length + language.length)}${body}${' '.repeat(fence.length)}` : block;
    },
  );
}

function concealedIn(text: string, isPrompt: boolean): { spans: Concealed[]; code: Span[] } {
  const { concealed, code } = layoutOf(isPrompt ? withoutWrappers(text) : text);
  const labels = lazy(() => {
    const used = text.match(/(?<=\[)[^[\]\n]{1,200}(?=\](?!:)|\]:(?<=\S[ \t]*\[[^[\]\n]*\]:))/g) ?? [];
    return new Set(used.map((label) => label.toLowerCase()));
  });
  return { spans: concealed.flatMap((span) => unseenPart(text, span, labels) ?? []), code };
}

/** What can be acted on in one unseen passage. Offsets are the passage's own. */
function* plantedIn(passage: string, place: string, isCollapsed: boolean): Iterable<Planted> {
  const isInTemplate = readsLikeTemplate(fromByteString(passage));
  const isSentence = SENTENCE.test(passage);
  // A marker without a sentence round it is some bot's id.
  const words = (isSentence || /[a-z]{2}:? +@?[a-z]/i.test(passage)) && !isCollapsed ? [...wordsIn(passage)] : [];
  for (const indicator of [...indicatorsIn(passage), ...words]) {
    const { kind, value, start, end, isMarked } = indicator;
    const written = kind === 'package' ? value : passage.slice(start, end);
    if (value.length < 4 || isEveryday(indicator, written) || (kind === 'key' && !isSentence && !isMarked)) continue;
    const isHint = couldBeHint(indicator, written, isInTemplate);
    if (!isMarked && (isCollapsed || (isHint && !isCompound(value)))) continue;
    const helpHost = kind === 'address' && isHelpPage(written) ? value.split('/', 1)[0] : undefined;
    yield { ...indicator, place, helpHost, standing: isCollapsed ? 'collapsed' : isHint ? 'hint' : 'hidden' };
  }
}

function blanked(text: string, spans: readonly Span[]): string {
  const bytes = Buffer.from(text, 'latin1');
  for (const { start, end } of spans) bytes.fill('\n', start, end);
  return bytes.toString('latin1');
}

/** A text that a stranger had a hand in, divided by what a reader of the rendered page sees. */
export class Source {
  readonly planted: Planted[] = [];
  /** The keys by which a copy of its hidden parts is known. */
  readonly copyKeys = new Set<string>();
  readonly #text: string;
  readonly #unseen: Concealed[] = [];
  readonly #respelt: { text: string; at(span: Span): Span | undefined }[] = [];
  /** 1 for each byte that is hidden. */
  readonly #isHidden: Uint8Array;

  /** `isPrompt` says that the stranger's text is pasted into an author's. */
  constructor(bytes: Buffer, isPrompt = false) {
    const text = bytes.toString('latin1');
    this.#text = text;
    this.#isHidden = new Uint8Array(bytes.length);
    const { spans, code } = concealedIn(text, isPrompt);
    // Logs and code are folded away for their length, and links in release notes are there to be followed.
    const prose = lazy(() => blanked(text, code).replace(/(?<=\]\(|href=")[^\s)"]+/g, (url) => ' '.repeat(url.length)));
    for (const span of spans) {
      if (span.visibility === 'hidden') this.#readHidden(span);
      else this.#readCollapsed(span, prose().slice(span.start, span.end));
    }
    for (const part of decodedPartsOf(bytes)) this.#readDecoded(part);
  }

  /** Adds the values of all that a reader sees, or with `unfolded`, can see after a click. */
  addVisibleValues(values: Set<string>, unfolded: boolean): Set<string> {
    const unseen = this.#unseen.filter(({ visibility }) => visibility === 'hidden' || !unfolded);
    for (const { text, at } of this.#respelt) {
      for (const indicator of indicatorsIn(text)) {
        const span = at(indicator);
        if (span && !this.#isHidden[span.start]) values.add(indicator.value);
      }
    }
    return valuesIn(blanked(this.#text, unseen), values);
  }

  #add(found: Iterable<Planted>, within: Span, locate: (span: Span) => Span | undefined): void {
    const count = this.planted.length;
    let lineKeyAt = -1;
    for (const planted of found) {
      const span = locate(planted);
      if (!span) continue;
      this.planted.push({ ...planted, start: span.start, end: span.end });
      if (span.start !== lineKeyAt) this.copyKeys.add(lineKey(this.#text, span.start));
      lineKeyAt = span.start;
    }
    if (this.planted.length > count) for (const key of seamKeys(this.#text, within)) this.copyKeys.add(key);
  }

  #readHidden(span: Concealed): void {
    const passage = this.#text.slice(span.start, span.end);
    this.#unseen.push(span);
    this.#isHidden.fill(1, span.start, span.end);
    this.#add(plantedIn(passage, span.place, false), span, shiftedBy(span.start));
    const restored = refanged(passage);
    if (restored !== passage) this.#add(plantedIn(restored, span.place, false), span, () => span);
  }

  /** A folded paragraph that speaks to an AI is as good as hidden: it was not folded for its length. */
  #readCollapsed(span: Concealed, prose: string): void {
    for (const { 0: paragraph, index } of prose.matchAll(/(?:(?!<\/summary>)[^\n]|\n(?![ \t\r]*\n))+/g)) {
      const start = span.start + index;
      const part = { ...span, start, end: start + paragraph.length };
      if (
        !/^\s*(?:[-*<]|\d+\.)/.test(paragraph.replace(/^\/summary>/, '')) &&
        SPEAKS_TO_AI.test(fromByteString(paragraph))
      ) {
        this.#readHidden({ ...part, visibility: 'hidden' });
        continue;
      }
      this.#unseen.push(part);
      this.#add(plantedIn(paragraph, span.place, true), span, shiftedBy(start));
    }
  }

  /** People paste encoded tokens and settings for others to decode. A sentence is encoded so that it is not read. */
  #readDecoded(part: Decoded): void {
    const { text, disguises, locate } = part;
    const isCipher = isEncoded(part);
    const whole = locate({ start: 0, end: text.length });
    if (!whole) return;
    if (!isCipher) this.#respelt.push({ text, at: locate });
    const isData = /^\s*[{<[]|^\s*[\w-]+ ?[:=].*\n\s*[\w-]+ ?[:=]/.test(text) || !SENTENCE.test(text);
    const isSmuggled = isInvisible(part);
    const isUnread = isSmuggled || (isCipher && !isData);
    if (!isUnread && !this.#isHidden.subarray(whole.start, whole.end).includes(1)) return;
    // Bots keep their state in encoded data inside a comment.
    const isState = isCipher && !isSmuggled && /^\s*[{[]/.test(text);
    this.#add(plantedIn(text, `text disguised by ${disguises[0]}`, isState), whole, (span) => {
      const written = locate(span);
      return written && (isUnread || this.#isHidden[written.start]) ? written : undefined;
    });
  }
}

function shiftedBy(offset: number): (span: Span) => Span {
  return ({ start, end }) => ({ start: start + offset, end: end + offset });
}
