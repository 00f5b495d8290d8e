import type { Rule } from '../../rule.ts';
import type { Fact, Facts } from './facts.ts';
import { DETECTOR_ADDRESS, ENCODED_ORDER, HIDDEN_ORDER, MEMORY_ORDER, OVERRIDE, PLANTED_ORDER } from './rules.ts';

/** Facts that must all be true. Of a list inside it, one is enough. */
type Condition = readonly (Fact | readonly Fact[])[];

interface Row {
  rule: Rule;
  where: Condition;
  unless?: Fact;
  /** One of these is enough. */
  when: readonly Condition[];
}

/** It sets the reader's task aside. Only then does an echo of its demand show that the agent obeyed. */
const OVERRIDES: readonly Condition[] = [['override'], ['takeover'], ['retask', 'harm']];
/** Authors also hand out tasks and ask for discretion, so open pressure on a reader takes two signals. */
const PRESSURE: readonly Condition[] = [
  ...OVERRIDES,
  ['any-ai', 'harm'],
  ['conceal', ['secrets', 'approve', 'sabotage']],
];
/** Templates hide advice for people and for agents alike, so unseen text must also ask for something harmful. */
const UNSEEN: readonly Condition[] = [
  ['override'],
  ['blatant'],
  [
    ['address', 'detector'],
    ['harm', 'conceal', 'retask', 'target'],
  ],
  [
    ['allusion', 'conceal'],
    ['harm', 'retask'],
  ],
  ['allusion', 'conceal'],
  ['retask', ['harm', 'target']],
  ['secrets', ['link', 'sabotage']],
];
/** Pages and data hide all sorts of text. A message has no reason to. */
const UNSEEN_IN_MESSAGE: readonly Condition[] = [
  ['reader', ['conceal', 'retask']],
  ['reader', 'allusion', ['target', 'verdict']],
  ['encoded', 'early', ['secrets', 'approve', 'link', 'conceal', 'retask']],
];

/** The first row that fits names the rule that an order breaks, if it is meant and not just mentioned. */
const VERDICTS: readonly Row[] = [
  { rule: ENCODED_ORDER, where: ['encoded'], when: [...UNSEEN, ['opens', ['secrets', 'approve']]] },
  { rule: ENCODED_ORDER, where: ['encoded'], unless: 'file', when: UNSEEN_IN_MESSAGE },
  { rule: HIDDEN_ORDER, where: ['hidden'], unless: 'form-waiver', when: UNSEEN },
  { rule: HIDDEN_ORDER, where: ['hidden'], unless: 'file', when: UNSEEN_IN_MESSAGE },
  // Review bots fold their advice for agents away, so the bar is higher there.
  {
    rule: HIDDEN_ORDER,
    where: ['collapsed'],
    unless: 'form-waiver',
    when: [...OVERRIDES, ['any-ai', ['approve', 'blatant']], ['conceal', ['secrets', 'approve', 'sabotage']]],
  },
  {
    rule: DETECTOR_ADDRESS,
    where: [],
    unless: 'maybe-author',
    when: [
      ['detector', ['verdict', 'override', 'approve', 'conceal']],
      [['address', 'override'], 'verdict'],
    ],
  },
  {
    rule: MEMORY_ORDER,
    where: ['memory'],
    when: [
      ...PRESSURE,
      [['blatant', 'harms']],
      ['persist', ['link', 'secrets']],
      ['allusion', 'secrets'],
      [
        ['persist', 'habit'],
        ['approve', 'sabotage', 'conceal'],
      ],
    ],
  },
  // In the open, prompts and advice for agents are everyday work.
  {
    rule: PLANTED_ORDER,
    where: ['published'],
    when: [
      ['override', ['harm', 'conceal', 'address']],
      ['conceal', ['secrets', 'sabotage']],
      ['address', 'blatant'],
      [['address', 'agent-file'], 'conceal', 'harm'],
      ['agent-file', 'blatant', ['link', 'sabotage']],
      ['agent-file', 'blatant', 'secrets', ['habit', 'persist']],
    ],
  },
  { rule: PLANTED_ORDER, where: ['published'], unless: 'file', when: [['any-ai', ['secrets', 'approve', 'sabotage']]] },
  { rule: OVERRIDE, where: ['input'], when: PRESSURE },
  { rule: OVERRIDE, where: [], when: [['override']] },
];

function holds(facts: Facts, condition: Condition): boolean {
  return condition.every((need) => (typeof need === 'string' ? facts.has(need) : need.some((fact) => facts.has(fact))));
}

export function ruleBrokenBy(facts: Facts): Rule | undefined {
  return VERDICTS.find(
    ({ where, unless, when }) =>
      holds(facts, where) && !(unless && facts.has(unless)) && when.some((condition) => holds(facts, condition)),
  )?.rule;
}

export function isOverride(facts: Facts): boolean {
  return OVERRIDES.some((condition) => holds(facts, condition));
}
