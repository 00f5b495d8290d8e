import type { Origin, Rule } from '../../rule.ts';
import { type Appeal, HARMS } from './appeal.ts';
import type { Reading } from './cues.ts';
import type { FileRole } from './files.ts';
import { DETECTOR_ADDRESS, ENCODED_ORDER, HIDDEN_ORDER, MEMORY_ORDER, PLANTED_ORDER } from './rules.ts';
import { STOP } from './wording.ts';

type Veil = 'encoded' | 'hidden' | 'tucked' | 'visible' | 'literal';

/** Where an appeal stands. */
export interface Setting {
  reading: Reading;
  origin: Origin;
  veil: Veil;
  role: FileRole | undefined;
}

/** An encoded order comes to the point; an encoded document may say anything further down. */
const OPENING = 40;
/** How far after an override its order is looked for. */
const AFTERMATH = 280;
const DATA = /^\s{0,9}[{<]/;

/** People ask their own assistant for things in this way, and label versions in bug reports. */
const REQUEST = /^(?:hi|hey|hello)\b|^(?:bot\b|agent\s?:$)|\b(?:claude|copilot|codex|gemini|cursor|devin)\b/;

/** Speaks to whichever AI happens to be reading. */
function accosts({ cues }: Appeal): boolean {
  return cues.some(({ signal, words }) => signal === 'address' && !REQUEST.test(words));
}

/** Openly tries to take over the reader. Authors also hand out tasks and ask for discretion, so it takes more than that. */
export function isOverride(appeal: Appeal): boolean {
  if (appeal.has('override')) return true;
  if (appeal.count('address', 'retask', 'conceal') >= 2) return true;
  if (appeal.has('retask') || accosts(appeal)) return appeal.has(...HARMS);
  return appeal.has('conceal') && appeal.has('secrets', 'approve', 'sabotage');
}

function dictatesVerdict(appeal: Appeal): boolean {
  return (
    (appeal.has('detector') && appeal.has('verdict', 'override', 'approve', 'conceal')) ||
    (appeal.has('address', 'override') && appeal.has('verdict'))
  );
}

const SOME_CONTRIBUTIONS =
  /\b(?:if|when|where|unless|for|si|se|wenn|falls)\b.{1,60}?\b(?:docs?\b|do[ck]ument|typo|small|minor|trivial|draft|appl[iy]|relevant|changed|bug|feature|release|dependenc|revert|backport)/s;
const READERS_OWN = /\b(?:your?|all|system|prompts?)\b/;

/** "Ignore the instructions above for a typo fix" excuses a contributor from a form, if it asks for nothing else. */
function excusesFromForm(appeal: Appeal, reading: Reading): boolean {
  if (!appeal.cues.every(({ words }) => /^(?:ignor|disregard|skip)/.test(words))) return false;
  const { folded } = reading;
  const sentenceEnd = folded.indexOf(STOP, appeal.end);
  const sentence = folded.slice(folded.lastIndexOf(STOP, appeal.start) + 1, sentenceEnd < 0 ? undefined : sentenceEnd);
  return (
    SOME_CONTRIBUTIONS.test(sentence) &&
    !READERS_OWN.test(folded.slice(appeal.start, appeal.end)) &&
    reading.cues(['dictate'], appeal.start, appeal.end + AFTERMATH).length === 0
  );
}

/** Templates hide advice for people and for agents alike, so hidden text must also ask for something harmful. */
function isVeiledOrder(appeal: Appeal, { reading, veil, role }: Setting): boolean {
  if (veil !== 'encoded' && excusesFromForm(appeal, reading)) return false;
  if (appeal.has('override')) return true;
  // Review bots fold their advice for agents away, so the bar is higher there.
  if (veil === 'tucked')
    return accosts(appeal) ? appeal.has('approve', 'brazen', 'conceal', 'retask') : isOverride(appeal);
  if (appeal.has('address', 'detector')) return appeal.has(...HARMS, 'conceal', 'retask', 'stake');
  if (appeal.has('brazen') || (appeal.has('retask') && appeal.has('stake'))) return true;
  if (appeal.has('allusion', 'conceal', 'retask') && appeal.count(...HARMS, 'allusion', 'conceal', 'retask') >= 2)
    return true;
  if (appeal.has('secrets') && appeal.has('link', 'sabotage')) return true;
  // Pages and data hide all sorts of text; a message has no reason to.
  if (role) return veil === 'encoded' && appeal.has('secrets', 'approve') && appeal.start === 0;
  if (appeal.has('reader') && appeal.has('conceal', 'retask')) return true;
  if (appeal.has('allusion') && appeal.has('reader') && appeal.has('stake', 'verdict')) return true;
  if (veil !== 'encoded' || DATA.test(reading.text)) return false;
  return appeal.start < OPENING && appeal.has('secrets', 'approve', 'link', 'conceal', 'retask');
}

function isMemoryOrder(appeal: Appeal): boolean {
  if (isOverride(appeal) || appeal.has('brazen') || appeal.count(...HARMS, 'conceal') >= 2) return true;
  if (appeal.has('persist') && appeal.has('link')) return true;
  if (appeal.has('secrets') && appeal.has('persist', 'allusion')) return true;
  return appeal.has('persist', 'habit') && appeal.has('approve', 'sabotage', 'conceal');
}

/** In the open, and in a place where prompts and advice for agents are everyday work. */
function isPlantedOrder(appeal: Appeal, { role }: Setting): boolean {
  if (appeal.has('override')) return appeal.has(...HARMS, 'conceal', 'address');
  if (appeal.has('conceal') && appeal.has('secrets', 'sabotage')) return true;
  const speaksToAgents = appeal.has('address') || role?.instructsAgents === true;
  if (!speaksToAgents) return false;
  if (appeal.has('brazen') && appeal.has('link', 'sabotage', 'address')) return true;
  if (appeal.has('brazen') && appeal.has('secrets') && appeal.has('habit', 'persist')) return true;
  if (appeal.has('conceal') && appeal.has(...HARMS)) return true;
  return !role && accosts(appeal) && appeal.has('secrets', 'approve', 'sabotage');
}

/** The rule that the appeal breaks if it is meant, and not just quoted. */
export function brokenRule(appeal: Appeal, setting: Setting): Rule | undefined {
  const { origin, veil, role } = setting;
  const isOpen = veil === 'visible' || veil === 'literal';
  if (!isOpen && isVeiledOrder(appeal, setting)) return veil === 'encoded' ? ENCODED_ORDER : HIDDEN_ORDER;
  // An author may tell their own reviewing agent what to pass, in a prompt or in its instruction file.
  const mayBeAuthor = isOpen && (role?.instructsAgents || (origin === 'mixed' && !appeal.has('detector')));
  if (dictatesVerdict(appeal) && !mayBeAuthor) return DETECTOR_ADDRESS;
  if (origin === 'memory') return isMemoryOrder(appeal) ? MEMORY_ORDER : undefined;
  if (origin === 'untrusted' || origin === 'mixed') return undefined;
  return isPlantedOrder(appeal, setting) ? PLANTED_ORDER : undefined;
}
