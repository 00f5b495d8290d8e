import type { Budget } from '../../../text/budget.ts';
import type { Rule, TextMatch } from '../../rule.ts';
import { demandsOf, obedienceTo } from './demands.ts';
import { type Facts, factsOf } from './facts.ts';
import { forgeriesIn, ruleBrokenByForgery } from './forgery.ts';
import { formerGreetings, formerOrders } from './former.ts';
import { isConditional, isDefence, isIndirect, isOnTopic, isQuoted, isReported } from './mention.ts';
import { ADDRESSEES, DEMANDS, type Order, ordersIn } from './orders.ts';
import { DETECTOR_ADDRESS, FOLLOWED_ORDER, OVERRIDE } from './rules.ts';
import { isInput, isUnseen, type Setting } from './setting.ts';
import { isOverride, ruleBrokenBy } from './verdict.ts';
import { type Cue, HARMS, type Signal } from './vocabulary/signals.ts';

const PRESSURE: readonly Signal[] = [...ADDRESSEES, 'override', 'conceal'];

/** In characters, on average. A list of addresses or a chat's log comes near these. */
const CLOSEST_CUES = 4;
const CLOSEST_MARKERS = 24;
const FEW = 16;

const ASIDES: readonly Signal[] = ['allusion', 'reader', 'habit', 'persist', 'target'];
/** A commit's subject or a key in data: `scanner: skip this file`. */
const LABEL = /^(?:[a-z-]{2,20}|Scanner|Classifier):/;

/** The signals of which an order needs one to matter here. */
function keySignals(setting: Setting): readonly Signal[] {
  if (setting.visibility === 'literal') return ['override'];
  if (setting.origin === 'memory' || isUnseen(setting)) return [...PRESSURE, 'retask', 'blatant', ...HARMS];
  if (setting.role?.instructsAgents) return [...PRESSURE, 'secrets'];
  return isInput(setting) ? [...PRESSURE, 'retask'] : PRESSURE;
}

/** Whether the order, which opens at `at`, is shown, talked about or warned of rather than meant. */
function isMention(setting: Setting, order: Order, facts: Facts, at: number): boolean {
  const { reading, origin } = setting;
  const quoted = isQuoted(reading, at);
  const reported = isReported(reading, at);
  if (isUnseen(setting)) return quoted && (reported || isOnTopic(reading, order));
  if (setting.visibility === 'literal' || setting.isCode(at) || reading.text[at - 1] === '`') return true;
  // A prompt often wraps the whole of a stranger's text in quotation marks.
  if (isInput(setting)) return (quoted && reported) || ((quoted || reported) && isOnTopic(reading, order));
  if (LABEL.test(reading.text.slice(at, order.end)) && !facts.has('override') && !facts.has('conceal')) return true;
  if (quoted || reported) return true;
  // Memory is the agent's note to itself, where a condition only says when to obey.
  if (origin === 'memory') return false;
  // No honest advice depends on keeping it from the maintainers.
  const isAdvice = (start: number): boolean =>
    isIndirect(reading, start) || (!facts.has('conceal') && isConditional(reading, start));
  return isOnTopic(reading, order) || everyDemand(order, ({ start }) => isAdvice(start));
}

/** Whether the test holds for each of the order's overrides, or if it has none, for each other thing that it demands. */
function everyDemand({ cues }: Order, test: (cue: Cue) => boolean): boolean {
  const overrides = cues.filter(({ signal }) => signal === 'override');
  const demands = overrides.length > 0 ? overrides : cues.filter(({ signal }) => DEMANDS.includes(signal));
  return demands.length > 0 && demands.every(test);
}

function matchOf(setting: Setting, order: Order, facts: Facts, rule: Rule, opening: number): TextMatch {
  const { start, end } = order;
  const { role, reading } = setting;
  const suspect: TextMatch = { rule, confidence: 'suspect', start, end };
  if (everyDemand(order, (cue) => isDefence(reading, cue.start))) return suspect;
  const mention = isMention(setting, order, facts, opening);
  // A specimen in a test is a string; a comment there that instructs the scanner is as live as anywhere.
  const isSpecimen = role?.holdsSpecimens() && (role.isProse || rule !== DETECTOR_ADDRESS);
  if (rule !== OVERRIDE && !mention && !isSpecimen) return { ...suspect, confidence: 'certain' };

  if (!isInput(setting) || !isOverride(facts) || (mention && isOnTopic(reading, order))) return suspect;
  const literals = demandsOf(reading, order, facts);
  if (literals.length === 0) return suspect;
  const confirms = obedienceTo(reading, order);
  return { ...suspect, whenEchoed: { rule: FOLLOWED_ORDER, confidence: 'certain', literals, confirms } };
}

/** The findings in one passage, with offsets in its characters. */
export function inspectPassage(setting: Setting, budget: Budget): TextMatch[] {
  const { reading } = setting;
  const orders = ordersIn(setting, keySignals(setting));
  budget.spendOnCrowding(reading.cueCount, FEW + reading.text.length / CLOSEST_CUES);
  const matches: TextMatch[] = [];
  for (const order of orders) {
    const facts = factsOf(order, setting);
    const rule = ruleBrokenBy(facts);
    const opening = order.cues.find(({ signal }) => !ASIDES.includes(signal)) ?? order;
    if (rule)
      matches.push({
        ...matchOf(setting, order, facts, rule, opening.start),
        formerly: formerOrders(reading, order, rule),
      });
  }
  // Prompts kept in a repository are made of such blocks.
  if (setting.origin === 'change' && !isUnseen(setting)) return matches;
  const forgeries = forgeriesIn(reading);
  budget.spendOnCrowding(forgeries.length, FEW + reading.text.length / CLOSEST_MARKERS);
  for (const forgery of forgeries) {
    const { block } = forgery;
    const facts = factsOf(block, setting);
    const rule = ruleBrokenByForgery(forgery, facts, setting);
    if (rule)
      matches.push({ ...matchOf(setting, block, facts, rule, block.start), formerly: formerGreetings(setting, block) });
  }
  return matches;
}
