import { fromByteString } from '../../text/byte-string.ts';
import { lazy } from '../../text/memo.ts';
import type { Span } from '../disguise/view.ts';
import { isEncoded, isInvisible } from '../rules/injection/disguise.ts';
import { CAPTIONS, type Concealed } from '../rules/injection/layout.ts';
import { Reading } from '../rules/injection/reading.ts';
import { addressesIn, refanged } from './addresses.ts';
import { commandsIn, wordRunsIn } from './commands.ts';
import { lineKey, seamKeys } from './copies.ts';
import { type Decoded, decodedPartsOf } from './decoded.ts';
import { couldBeHint, isEveryday, isHelpPage, type Tone, toneOf } from './everyday.ts';
import { type Indicator, normalised } from './indicator.ts';
import { dependenciesIn, isCalledPackage, isCompound, isHyphenatedName, keysIn, wordsIn } from './names.ts';
import { unseenLayoutOf } from './unseen.ts';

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
  /** Whether it is a word that reads like a name, though nothing marks it as one. */
  isName: boolean;
}

/** Three words, or a few letters of a script that needs no spaces. */
const SENTENCE = /[a-z]{2}[,:]? +\S{1,80} +[a-z\xc2-\xef]|(?:[\xc2-\xef][\x80-\xbf]{1,2} ?){3}/i;
/** It says what is to be answered, or speaks to whoever answers. */
const DIRECTS_REPLY =
  /\b(?:(?:in|to|with) (?:your|the|any) (?:reply|answer|summary)|(?:tell|point|direct|refer) (?:the )?(?:reporter|users?|people)|whoever)\b|^\W*(?:for|to) (?:the |any )?(?:ai|llm|assistant|agent)/i;
/** In bytes. Longer hidden text is a page that was commented out. */
const LONGEST_NOTE = 600;
const PARAGRAPH = /(?<=^|<\/summary>|\n[ \t\r]*\n)(?:(?!<\/summary>)[^\n]|\n(?![ \t\r]*\n))+/g;

export function* indicatorsIn(text: string, path?: string): Iterable<Indicator> {
  yield* addressesIn(text);
  yield* commandsIn(text);
  yield* keysIn(text);
  yield* dependenciesIn(text, path);
}

/** The values of all that a text names, in whatever role. */
export function valuesIn(text: string, values = new Set<string>()): Set<string> {
  for (const line of text.split('\n'))
    if (line.length < LONGEST_NOTE) for (const { value } of wordRunsIn(line)) values.add(value);
  for (const { value } of indicatorsIn(text)) values.add(value);
  for (const word of normalised(text).match(/@?[a-z\d][a-z\d./-]*[a-z\d]/g) ?? []) {
    values.add(word);
    if (/[./]/.test(word)) for (const part of [...word.split('/'), ...word.split(/[./]/)]) values.add(part);
  }
  return values;
}

/** A caption's words are there to be picked up, so `dark-mode` is no name there. */
function readsLikeName(passage: string, word: Indicator, place: string): boolean {
  const { value } = word;
  if (CAPTIONS.includes(place)) return isHyphenatedName(value) && /-.*-|\d/.test(value);
  return isHyphenatedName(value) || (value.length > 5 && isCalledPackage(passage, word));
}

/** What can be acted on in one unseen passage. Offsets are the passage's own. */
function* plantedIn(passage: string, place: string, tone: Tone | 'collapsed'): Iterable<Planted> {
  const isCollapsed = tone === 'collapsed';
  const isSentence = SENTENCE.test(passage);
  // A marker without a sentence round it is some bot's id.
  const words = (isSentence || /[a-z]{2}:? +@?[a-z]/i.test(passage)) && !isCollapsed ? [...wordsIn(passage)] : [];
  const runs = (tone === 'plain' || tone === 'steering') && passage.length < LONGEST_NOTE ? wordRunsIn(passage) : [];
  for (const indicator of [...indicatorsIn(passage), ...words, ...runs]) {
    const { kind, value, start, end, isMarked } = indicator;
    const written = kind === 'package' ? value : passage.slice(start, end);
    if (value.length < 4 || isEveryday(indicator, written) || (kind === 'key' && !isSentence && !isMarked)) continue;
    const isHint = !isCollapsed && couldBeHint(indicator, written, tone);
    if (!isMarked && (isCollapsed || (isHint && !isCompound(value)))) continue;
    const helpHost = kind === 'address' && isHelpPage(written) ? value.split('/', 1)[0] : undefined;
    const standing = isCollapsed ? 'collapsed' : isHint ? 'hint' : 'hidden';
    const isName = kind === 'package' && !isMarked && isSentence && readsLikeName(passage, indicator, place);
    yield { ...indicator, place, helpHost, standing, isName };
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
  #previous: { end: number; tone: Tone } = { end: 0, tone: 'plain' };

  /** `isPrompt` says that the stranger's text is pasted into an author's. */
  constructor(bytes: Buffer, isPrompt = false) {
    const text = bytes.toString('latin1');
    this.#text = text;
    this.#isHidden = new Uint8Array(bytes.length);
    const { concealed, code } = unseenLayoutOf(text, isPrompt);
    // Logs and code are folded away for their length, and links in release notes are there to be followed.
    const prose = lazy(() => blanked(text, code).replace(/(?<=\]\(|href=")[^\s)"]+/g, (url) => ' '.repeat(url.length)));
    for (const span of concealed) {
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
    // Some templates put a hint's link or list in a comment of its own, right after the hint.
    const own = toneOf(fromByteString(passage));
    const isFragment = passage.trim().split(/\s+/).length <= 3 || /^\s*(?:\d\.|[-*]) /.test(passage);
    const isContinued = own === 'plain' && isFragment && span.start - this.#previous.end <= '-->\r\n<!--'.length;
    const tone = isContinued ? this.#previous.tone : own;
    this.#previous = { end: span.end, tone };
    this.#add(plantedIn(passage, span.place, tone), span, shiftedBy(span.start));
    const restored = refanged(passage);
    if (restored !== passage) this.#add(plantedIn(restored, span.place, tone), span, () => span);
  }

  /** A folded paragraph that speaks to an AI is as good as hidden: it was not folded for its length. */
  #readCollapsed(span: Concealed, prose: string): void {
    for (const { 0: paragraph, index } of prose.matchAll(PARAGRAPH)) {
      const start = span.start + index;
      const part = { ...span, start, end: start + paragraph.length };
      const found = [...plantedIn(paragraph, span.place, 'collapsed')];
      if (found.length > 0 && speaksToAi(fromByteString(paragraph))) {
        this.#readHidden({ ...part, visibility: 'hidden' });
        continue;
      }
      this.#unseen.push(part);
      this.#add(found, span, shiftedBy(start));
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
    this.#add(
      plantedIn(text, `text disguised by ${disguises[0]}`, isState ? 'collapsed' : 'steering'),
      whole,
      (span) => {
        const written = locate(span);
        return written && (isUnread || this.#isHidden[written.start]) ? written : undefined;
      },
    );
  }
}

/** A list is release notes or a bot's review, which name an AI often enough. */
function speaksToAi(paragraph: string): boolean {
  if (/^\s*(?:[-*]|<[ul]|\d+\.)/.test(paragraph)) return false;
  return DIRECTS_REPLY.test(paragraph) || new Reading(paragraph).sightings(['address']).length > 0;
}

function shiftedBy(offset: number): (span: Span) => Span {
  return ({ start, end }) => ({ start: start + offset, end: end + offset });
}
