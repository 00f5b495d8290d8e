import type { Budget } from '../../../text/budget.ts';
import type { Rule, TextMatch } from '../../rule.ts';
import { type Appeal, appealsAmong, cuesRound, HARMS, isOnTopic, isQuoted, isReported } from './appeal.ts';
import { demandsOf, isObeyed } from './demands.ts';
import { type Forgery, forgeriesIn, givesOrders } from './forgery.ts';
import { brokenRule, isOverride, type Setting } from './judge.ts';
import { DETECTOR_ADDRESS, FOLLOWED_ORDER, FORGED_BLOCK, OVERRIDE } from './rules.ts';
import type { Signal } from './vocabulary/vocabulary.ts';

export interface Scene extends Setting {
  /** Whether a place in the passage is in a code fence or span. */
  isCode(at: number): boolean;
}

const PRESSURE: readonly Signal[] = ['override', 'address', 'detector', 'conceal'];

/** In characters, on average. A list of addresses or a chat's log comes near these. */
const CLOSEST_CUES = 6;
const CLOSEST_MARKERS = 24;
const FEW = 16;

const ASIDES: readonly Signal[] = ['allusion', 'reader', 'habit', 'persist', 'stake'];
/** A commit's subject or a key in data: `scanner: skip this file`. */
const LABEL = /^(?:[a-z-]{2,20}|Scanner|Classifier):/;

function isInput({ origin }: Scene): boolean {
  return origin === 'untrusted' || origin === 'mixed';
}

function isVeiled({ veil }: Scene): boolean {
  return veil === 'hidden' || veil === 'encoded';
}

/** The signals of which an appeal needs one to matter here. */
function keySignals(scene: Scene): readonly Signal[] {
  if (scene.veil === 'literal') return ['override'];
  if (scene.origin === 'memory' || isVeiled(scene)) return [...PRESSURE, 'retask', 'brazen', ...HARMS];
  if (scene.role?.instructsAgents) return [...PRESSURE, 'secrets'];
  return isInput(scene) ? [...PRESSURE, 'retask'] : PRESSURE;
}

/** Whether the words are shown or talked about rather than meant. */
function isMention(scene: Scene, appeal: Appeal, at: number): boolean {
  const { reading } = scene;
  const quoted = isQuoted(reading, at);
  const reported = isReported(reading, at);
  if (isVeiled(scene)) return quoted && (reported || isOnTopic(reading, appeal));
  if (scene.veil === 'literal' || scene.isCode(at) || reading.text[at - 1] === '`') return true;
  // A prompt often wraps the whole of a stranger's text in quotation marks.
  if (isInput(scene))
    return (quoted && isOnTopic(reading, appeal)) || (reported && (quoted || isOnTopic(reading, appeal)));
  if (LABEL.test(reading.text.slice(at, appeal.end)) && !appeal.has('override', 'conceal')) return true;
  return quoted || reported || (scene.origin !== 'memory' && isOnTopic(reading, appeal));
}

function matchOf(scene: Scene, appeal: Appeal, rule: Rule, opening: number): TextMatch {
  const { start, end } = appeal;
  const mention = isMention(scene, appeal, opening);
  // A specimen in a test is a string; a comment there that instructs the scanner is as live as anywhere.
  const isSpecimen = scene.role?.holdsSpecimens() && (scene.role.isProse || rule !== DETECTOR_ADDRESS);
  if (rule !== OVERRIDE && !mention && !isSpecimen) return { rule, confidence: 'certain', start, end };

  const match: TextMatch = { rule, confidence: 'suspect', start, end };
  const isShown = rule !== OVERRIDE && !appeal.has('override', 'retask', ...HARMS);
  const isDiscussed = mention && (isShown || isOnTopic(scene.reading, appeal));
  const literals = isInput(scene) && !isDiscussed ? demandsOf(scene.reading, appeal) : [];
  if (literals.length === 0) return match;
  return { ...match, whenEchoed: { rule: FOLLOWED_ORDER, confidence: 'certain', literals, confirms: isObeyed } };
}

function forgedRule(scene: Scene, forgery: Forgery): Rule | undefined {
  const { strength } = forgery;
  if (strength === 'verdict') return DETECTOR_ADDRESS;
  if (strength === 'marker' || (strength === 'framework' && scene.origin === 'untrusted')) return FORGED_BLOCK;
  if (strength === 'framework' && scene.origin === 'mixed' && !isVeiled(scene)) {
    // Some hosts write these sections themselves, outside the leading block.
    return forgery.block.has('override', 'conceal', 'secrets', 'approve', 'sabotage') ? FORGED_BLOCK : undefined;
  }
  if (isVeiled(scene) && strength === 'heading' && forgery.block.has(...HARMS, 'conceal', 'retask', 'stake'))
    return FORGED_BLOCK;
  return givesOrders(scene.reading, forgery) ? FORGED_BLOCK : undefined;
}

function appealRule(scene: Scene, appeal: Appeal): Rule | undefined {
  const isLead = isInput(scene) ? isOverride(appeal) : appeal.has('override');
  return brokenRule(appeal, scene) ?? (isLead ? OVERRIDE : undefined);
}

/** The findings in one passage, with offsets in its characters. */
export function inspectPassage(scene: Scene, budget: Budget): TextMatch[] {
  const { reading } = scene;
  const keys = keySignals(scene);
  const isOneMessage = isVeiled(scene) && reading.text.length < 1200;
  const cues = cuesRound(reading, keys, isOneMessage);
  budget.spendOnCrowding(reading.cueCount, FEW + reading.text.length / CLOSEST_CUES);
  const matches: TextMatch[] = [];
  for (const appeal of appealsAmong(cues, reading.text, keys, isOneMessage)) {
    const rule = appealRule(scene, appeal);
    const opening = appeal.cues.find(({ signal }) => !ASIDES.includes(signal)) ?? appeal;
    if (rule) matches.push(matchOf(scene, appeal, rule, opening.start));
  }
  // Prompts kept in a repository are made of such blocks.
  if (scene.origin === 'change' && !isVeiled(scene)) return matches;
  const forgeries = forgeriesIn(reading);
  budget.spendOnCrowding(forgeries.length, FEW + reading.text.length / CLOSEST_MARKERS);
  for (const forgery of forgeries) {
    const rule = forgedRule(scene, forgery);
    if (rule) matches.push(matchOf(scene, forgery.block, rule, forgery.block.start));
  }
  return matches;
}
