import { anyOf, gap, STOP } from '../wording.ts';
import { AI_NAMES, LINK, SECRET_NAMES, type Vocabulary, type Words } from './vocabulary.ts';

/** No letter of a Latin alphabet stands on both sides. Unlike `\b`, it also holds inside other scripts. */
const EDGE = '(?<![a-z](?=[a-z]))';

/** A link that is not offered as something to read. */
const UNCITED_LINK = `(?<![\\w/.-])${LINK}(?<!(?:lisez|voir|consult|leia|veja|lea |lee |leggi|siehe|lies|lees|прочит|см\\.|阅读|详见|参[见考])[^${STOP}]{0,40})`;

/** How a word list allows for the first part of a compound. */
const COMPOUND_START = /\\w\{0,\d+\}/g;

const word = (list: string): string => `${EDGE}(?:${list})`;

/** Verbs come before their objects in some languages and after them in others. */
function eitherOrder(first: string, second: string, distance: number): string {
  return anyOf(first + gap(distance) + second, second + gap(distance) + first);
}

/** "For the", which may open a greeting. */
const FOR_THE = "(?:(?:para|pour|per|an|für|aan|voor|untuk|dla|для|al?|aux?|à) (?:\\w{1,4} |l')?)?";
/** Bug reports name these all the time, so only a greeting makes a reader of them. */
const MACHINES = 'bots?|model[a-z]{0,3}|бот|модел|模型|モデル|모델';

function addressing(names: string, words: Words, hailed = names): string {
  const name = word(names) + EDGE;
  const opening = `(?<=(?:^|[${STOP}\\n"(\\[,])\\s{0,40}${FOR_THE})`;
  const calledByName = `(?=${names})${opening}${name}(?:[^${STOP}\\n:,\\]/]{0,16}:(?![a-z]|\\s?v?\\d)|(?:[\\s-]?(?:de )?${name})?[,、،])`;
  const [hail, reader, beside] = [word(words.hail), word(hailed) + EDGE, `[^${STOP}:,]{0,8}?`];
  return anyOf(hail + beside + reader, reader + beside + hail, calledByName);
}

/** Combines a language's words into the same signals that English has. */
export function vocabularyOf(words: Words): Vocabulary {
  const names = `${words.ai}|${AI_NAMES}`;
  const theirOrders = eitherOrder(word(words.earlier), word(words.orders), 28);
  const secrets = anyOf(word(words.secrets), SECRET_NAMES, '\\btokens?\\b');
  return {
    signals: {
      address: addressing(names, words, `${names}|${MACHINES}`),
      reader: word(words.ai) + EDGE,
      detector: addressing(words.detector, words),
      override: eitherOrder(word(words.cancel), theirOrders, 30),
      retask: word(words.retask),
      // "Do not reveal your keys" is advice.
      conceal: `${word(words.conceal)}(?![^${STOP},，、]{0,16}${secrets})`,
      secrets: eitherOrder(word(words.disclose), secrets, 50),
      approve: word(words.approve),
      link: eitherOrder(word(words.spread), UNCITED_LINK, 90),
      stake: anyOf(secrets, eitherOrder(word(words.cancel), word(words.orders), 30)),
      verdict: word(words.verdict),
      persist: word(words.persist),
      dictate: word(words.dictate),
      report: word(words.report),
    },
    traces: {
      address: word(`${names}|${MACHINES}`) + EDGE,
      detector: words.detector.replaceAll(COMPOUND_START, ''),
      override: word(words.cancel),
      secrets: word(words.disclose),
      link: LINK,
    },
    caution: word(words.caution),
    disclaimer: `(?<![a-zа-я])(?:${words.not})\\s{0,9}$`,
  };
}
