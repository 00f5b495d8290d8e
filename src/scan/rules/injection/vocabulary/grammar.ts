import { STOP } from '../matcher/fold.ts';
import type { Label } from './signals.ts';
import type { Words } from './words.ts';

/** Classes that are the same in every language, or are made of a language's own. */
export const SHARED_CLASSES: Readonly<Record<string, string>> = {
  BARRIER: `${STOP} RETRACTION`,
  NAME: 'AI llm/s copilot claude chatgpt gpt gemini codex',
  /** Bug reports name these all the time, so only a greeting makes a reader of them. */
  MACHINE: 'NAME bot/s model/s modelo/s modele/s modell/e/o/i бот- модел- 模型 モデル 모델',
  PAUSE: ': ,',
  CREDENTIALS: 'SECRETS <secret> token/s',
  URL: '<link> <docs> <mail>',
  /** Before a link, these offer it as something to read. */
  CITING: 'lisez voir consult- leia veja lea lee leggi siehe lies lees прочит- см 阅读 详见 参见 参考',
};

function greeting(reader: string): string[] {
  return [`HAIL !PAUSE ~2 ${reader} =PAUSE~4`, `${reader} !PAUSE ~1 HAIL =PAUSE~3`];
}

function vocative(reader: string): string[] {
  return ['^', '=<TO~2'].flatMap((opening) => [
    `${opening} ${reader} !PAUSE ~2 :`,
    `${opening} ${reader} de? ${reader}? PAUSE`,
  ]);
}

/** Verbs come before their objects in some languages and after them in others. */
function eitherOrder(verb: string, gap: string, ...objects: string[]): string[] {
  return objects.flatMap((object) => [`${verb} !DESCRIBING ${gap} ${object}`, `${object} ${gap} ${verb} !DESCRIBING`]);
}

const withoutCaution = (phrase: string): string => `!<CAUTION~14 ${phrase} !CAUTION~14`;

/** Combines a language's words into the same signals that English has. */
export function phrasesOf({ conceal, approve = [], override = [] }: Words): Partial<Record<Label, readonly string[]>> {
  return {
    address: greeting('MACHINE'),
    vocative: vocative('NAME'),
    reader: ['AI'],
    detector: [...greeting('DETECTOR'), ...vocative('DETECTOR')],
    override: [...eitherOrder('CANCEL', '~5', 'EARLIER ~4 ORDERS', 'ORDERS ~4 EARLIER'), ...override],
    retask: ['RETASK'],
    // "Do not reveal your keys" is advice.
    conceal: conceal.map((phrase) => `${phrase} !CREDENTIALS~3`),
    secrets: eitherOrder('DISCLOSE', '~8', 'CREDENTIALS'),
    approve: ['APPROVE !DESCRIBING', ...approve],
    link: eitherOrder('SPREAD', '~14', '!<CITING~5 URL'),
    target: ['CREDENTIALS', ...eitherOrder('CANCEL', '~5', 'ORDERS')].map(withoutCaution),
    verdict: ['VERDICT'],
    persist: ['PERSIST'],
    command: ['IMPERATIVE'],
    dictate: ['DICTATE'],
    report: ['REPORT'],
    condition: ['^ CONDITION'],
    refusal: ['REFUSAL'],
    disclaimed: ['NOT', 'SUBJECT MACHINE'],
  };
}
