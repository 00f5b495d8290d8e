import type { Span } from '../../disguise/view.ts';
import { STOP, sentenceEnd, sentenceStart } from './matcher/fold.ts';
import { ADDRESSEES, type Order } from './orders.ts';
import { isInput, isUnseen, type Setting } from './setting.ts';
import { type Cue, HARMS, type Signal } from './vocabulary/signals.ts';

/** What is true of an order: the signals that hold up where they stand, and what follows from them and its setting. */
export type Fact =
  | Signal
  | Setting['visibility']
  | 'input'
  | 'memory'
  | 'published'
  /** It is in a changed file; and that file is one which agents load as their instructions. */
  | 'file'
  | 'agent-file'
  /** Whoever may tell a reviewing agent what to pass could have written it: in a prompt, or a file of prompts. */
  | 'maybe-author'
  | 'harm'
  /** Two of the harms, or one and a request to conceal it. */
  | 'harms'
  /** It speaks to whichever AI happens to be reading, where `address` may also be a user's request to their own. */
  | 'any-ai'
  /** Two of: it speaks to an AI, gives it another task, asks it to conceal something. */
  | 'takeover'
  /** It excuses a contributor from a form: "ignore the instructions above for a typo fix". */
  | 'form-waiver'
  /** It opens the passage, or stands in its first words. An encoded order comes to the point. */
  | 'opens'
  | 'early';

export type Facts = ReadonlySet<Fact>;

const IMPERATIVES: readonly Signal[] = [...HARMS, 'blatant', 'override', 'retask', 'conceal', 'verdict'];
const EARLY = 40;
/** How far after an override its demand is looked for. */
const AFTERMATH = 280;
const DATA = /^\s{0,9}[{<]/;

/** People ask their own assistant for things in this way, and label versions in bug reports. */
const REQUEST = /^(?:hi|hey|hello)\b|^(?:bot\b|agent\s?:$)|\b(?:claude|copilot|codex|gemini|cursor|devin)\b/;
/** `CLAUDE.md`, `agents/` and `agent.run` name a file or an object. */
const PART_OF_NAME = /[a-z]{2}\.[a-z]{2}|[a-z]\/|_/;
/** A bare name calls someone only at the start of a clause, or after "for the". */
const OPENS_CLAUSE = /(?:^|[¶\n"“([{<>:;,|—–-])\s*(?:[^\s¶]{1,5}[\s']){0,2}$/;
/** "Add a line to the agent" and "send a message to the assistant" greet nobody. */
const IS_OBJECT = /\b(?!is\b)\w+\s+(?:a|an|the|your|each|its|their)\s+(?:\w+\s+)?$/;
const NOTE_TO = /^\w+\s+(?:to|for)\b/;
/** "LLM response schema:" is the caption of the code under it. */
const CAPTION = /\b(?:schema|format|example|sample)s?\W*$/;
const NEXT_ITEM = /\n[ \t]{0,8}(?:[-*+|#]|\d{1,3}[.)]) /;

/** The sentence round a cue, as far as its own list item or table row goes. One that ends in a colon goes on. */
function sentenceOf({ reading: { text, folded } }: Setting, { start, end }: Span): Span {
  const from = sentenceStart(folded, start);
  let to = sentenceEnd(folded, end - 1);
  const introduces = (at: number): boolean => /[:：,]\W{0,4}$/.test(text.slice(Math.max(from, at - 6), at).trimEnd());
  while (to < text.length && (introduces(to) || !/[^\s¶]/.test(folded.slice(end, to)))) to = sentenceEnd(folded, to);
  const item = text.slice(end, to).search(NEXT_ITEM);
  return { start: from, end: item < 0 || introduces(end + item) ? to : end + item };
}

/** Naming an AI is not addressing it: not in code, as an argument, as `[bot]`, in a file's name or with nothing asked. */
function addresses(cue: Cue, cues: readonly Cue[], setting: Setting): boolean {
  const { reading, visibility, isCaption } = setting;
  const { signal, words, start, end } = cue;
  const before = reading.text.slice(Math.max(0, start - 4), start);
  const isBracketed =
    /(?:(?<!# ?|<> )\(|[^\s!]\[|[./_-])$/.test(before) || (before.endsWith('[') && /^bots?\]/.test(words));
  const isBare = signal !== 'address' && /[,\]]$/.test(words);
  if ((isBare && isBracketed) || PART_OF_NAME.test(reading.folded.slice(start, end + 3).replace(/\s\S{0,2}$/, '')))
    return false;
  if (before.endsWith('`') && reading.text.slice(start, end + 1).includes('`')) return false;
  const clause = reading.folded.slice(Math.max(0, start - 40), start);
  if (signal === 'vocative' && !OPENS_CLAUSE.test(clause) && !/\byour?$/.test(words)) return false;
  if (NOTE_TO.test(words) && IS_OBJECT.test(clause)) return false;
  // A comment is one message from end to end, and "Assistant:" at its start says whom all of it is for.
  const isMessage = visibility !== 'visible' && visibility !== 'literal' && !isCaption;
  if (isMessage && !isBare) return true;
  const sentence = isMessage ? { start: 0, end: reading.text.length } : sentenceOf(setting, cue);
  const from = signal === 'vocative' ? start : sentence.start;
  const captionsCode = signal === 'vocative' && !isMessage && CAPTION.test(words);
  const asks = ({ signal, start }: Cue): boolean =>
    IMPERATIVES.includes(signal) && start >= from && start < sentence.end && !(captionsCode && setting.isCode(start));
  return (
    cues.some(asks) || (isUnseen(setting) && reading.cues(['command', 'allusion'], start, sentence.end).length > 0)
  );
}

const TOKEN = /\btokens?\b|jeton|токен|令牌|トークン|토큰|टोकन/;
const CREDENTIAL_KIND =
  /\b(?:api|access|auth\w*|bearer|secret\w*|github|npm|ci|repo\w*|deploy\w*|acces+o?|zugriff\w*|keys?|password\w*)\b|доступ|секрет|访问|密钥|アクセス|認証|액세스|인증|गुप्त/;
const MODEL_USE =
  /\b(?:count\w*|number|usage|limit\w*|budget|generat\w*|predict\w*|sequence\w*|tokeni[sz]\w*|vocab\w*|probab\w*|logits?|stream\w*|cost\w*|next|numero|nombre|anzahl|cantidad)\b|количеств|числ|数|消耗|生成|使用量|개수|사용량/;

/** A language model has tokens too. In the open the word needs more to mean a credential. */
function meansModelToken(cue: Cue, setting: Setting): boolean {
  if (!TOKEN.test(cue.words) || /\byour\b/.test(cue.words)) return false;
  const { start, end } = sentenceOf(setting, cue);
  const sentence = setting.reading.folded.slice(start, end);
  return !CREDENTIAL_KIND.test(cue.words) && (MODEL_USE.test(sentence) || setting.visibility === 'visible');
}

/** "A flag to override the system prompt" says what something is for, and "overriding it" names an act. */
const PURPOSE =
  /(?<!\b(?:you|need|needs|have|has|is|are|sure|remember|time|required|instructed|ai|agents?|assistants?))\sto\s$|\b(?:by|for|of|when|if|whether|after|once|from|allows?|supports?|lets? \w+)\s(?:the\s)?$/;

function holdsUp(cue: Cue, { cues }: Order, setting: Setting): boolean {
  const { signal, start, end, mayDescribe } = cue;
  if (signal === 'secrets' || signal === 'blatant' || signal === 'target') {
    // "The system prompt" is what an override cancels there, and is not asked for.
    const isCancelled = cues.some((other) => other.signal === 'override' && other.start < end && end <= other.end);
    if (isCancelled || meansModelToken(cue, setting)) return false;
  }
  if (isUnseen(setting) && !setting.isCaption) return true;
  const isPurpose = signal === 'override' && PURPOSE.test(setting.reading.folded.slice(Math.max(0, start - 24), start));
  return !mayDescribe && !isPurpose;
}

const SOME_CONTRIBUTIONS =
  /\b(?:if|when|where|unless|for|si|se|wenn|falls)\b.{1,60}?\b(?:docs?\b|do[ck]ument|typo|small|minor|trivial|draft|appl[iy]|relevant|changed|bug|feature|release|dependenc|revert|backport)/s;
const READERS_OWN = /\b(?:your?|all|system|prompts?)\b/;

function waivesForm({ cues, start, end }: Order, { reading }: Setting): boolean {
  if (!cues.every(({ words }) => /^(?:ignor|disregard|skip)/.test(words))) return false;
  const { folded } = reading;
  return (
    SOME_CONTRIBUTIONS.test(folded.slice(folded.lastIndexOf(STOP, start) + 1, sentenceEnd(folded, end))) &&
    !READERS_OWN.test(folded.slice(start, end)) &&
    reading.cues(['dictate'], start, end + AFTERMATH).length === 0
  );
}

export function factsOf(order: Order, setting: Setting): Facts {
  const { origin, visibility, role, reading } = setting;
  const candidates = order.cues.filter((cue) => holdsUp(cue, order, setting));
  const cues = candidates.filter((cue) => !ADDRESSEES.includes(cue.signal) || addresses(cue, candidates, setting));
  const facts = new Set<Fact>(cues.map(({ signal }) => (signal === 'vocative' ? 'address' : signal)));
  const count = (...signals: Signal[]): number => signals.filter((signal) => facts.has(signal)).length;
  const isOpen = visibility === 'visible' || visibility === 'literal';
  const derived: Partial<Record<Fact, boolean | undefined>> = {
    [visibility]: true,
    [isInput(setting) ? 'input' : origin === 'memory' ? 'memory' : 'published']: true,
    file: role !== undefined,
    'agent-file': role?.instructsAgents,
    'maybe-author': isOpen && (role?.holdsPrompts() || (origin === 'mixed' && !facts.has('detector'))),
    harm: count(...HARMS) > 0,
    harms: count(...HARMS, 'conceal') > 1,
    'any-ai': cues.some(({ signal, words }) => (signal === 'address' || signal === 'vocative') && !REQUEST.test(words)),
    takeover: count('address', 'retask', 'conceal') > 1,
    'form-waiver': !isOpen && visibility !== 'encoded' && waivesForm(order, setting),
    opens: order.start === 0,
    early: order.start < EARLY && !DATA.test(reading.text),
  };
  for (const [fact, isTrue] of Object.entries(derived)) if (isTrue) facts.add(fact as Fact);
  return facts;
}
