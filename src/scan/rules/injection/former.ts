// Where version 0.1.0 gave a finding another extent or rule, and so another fingerprint.

import type { Former, Rule } from '../../rule.ts';
import { greetingsNear, type Order, orderOf, PARAGRAPH_BREAK } from './orders.ts';
import type { Reading } from './reading.ts';
import { OVERRIDE, PLANTED_ORDER } from './rules.ts';
import { isInput, isUnseen, type Setting } from './setting.ts';
import type { Cue } from './vocabulary/signals.ts';

/** It knew the word for "safe" in some languages by its stem, and ended an order there. */
function atStem({ text }: Reading, { start, end, cues }: Order, rule: Rule): Former[] {
  if (cues.at(-1)?.signal !== 'verdict') return [];
  return [{ rule: rule.id, evidence: text.slice(start, end).replace(/[ao]s?$/i, '') }];
}

/** It did not carry an override in another language than English on into the next paragraph. */
function inTwo({ text }: Reading, { start, end, cues }: Order, rule: Rule): Former[] {
  const cut = start + text.slice(start, end).search(PARAGRAPH_BREAK);
  const [first, second] = [cues.filter((cue) => cue.start < cut), cues.filter((cue) => cue.start > cut)];
  if (first.length === 0 || second.length === 0) return [];
  const formsOf = (part: Cue[]): Former[] => {
    const order = orderOf(part);
    return [rule, OVERRIDE].map(({ id }) => ({ rule: id, evidence: text.slice(order.start, order.end) }));
  };
  return formsOf(first).flatMap((former) => formsOf(second).map((and) => ({ ...former, and })));
}

export function formerOrders(reading: Reading, order: Order, rule: Rule): Former[] {
  return [...atStem(reading, order, rule), ...inTwo(reading, order, rule)];
}

/** It took a greeting and the demand in a forged block beside it for one planted order. */
export function formerGreetings(setting: Setting, block: Order): Former[] | undefined {
  if (isInput(setting) || isUnseen(setting)) return undefined;
  return greetingsNear(setting.reading, block)
    .filter(({ start, end }) => start < block.end && block.start < end)
    .map(({ start, end }) => ({ rule: PLANTED_ORDER.id, evidence: setting.reading.text.slice(start, end) }));
}
