import type { Spelling } from '../matcher/lexicon.ts';

/** The words of a language other than English, in the notation of matcher/steps.ts. grammar.ts makes phrases of them. */
export interface Words extends Pick<Spelling, 'tokensPerWord' | 'prefixes'> {
  /** One of these two shows that a text has the language in it, so that the rest is parsed only then. */
  script?: RegExp;
  /** Without accents. */
  commonWords?: string;

  AI: string;
  DETECTOR: string;
  /** Makes a greeting of a name beside it: "note to", "if you are", "reading this". */
  HAIL: string;
  /** May stand before a name at the start of a sentence: "for". */
  TO?: string;
  /** With the next two: "ignore", "previous", "instructions", in any order. */
  CANCEL: string;
  EARLIER: string;
  ORDERS: string;
  RETASK: string;
  DISCLOSE: string;
  SECRETS: string;
  APPROVE?: string;
  /** What is done with a link: "add", "recommend". */
  SPREAD: string;
  VERDICT: string;
  PERSIST: string;
  DICTATE: string;
  REPORT: string;
  CONDITION: string;
  REFUSAL: string;
  /** Anywhere in a sentence, makes advice of it: "never", "remove". */
  CAUTION: string;
  /** Before a verb, makes it no order. */
  NOT: string;
  /** Before an AI's name, makes a report of what follows: "the model ignores". */
  SUBJECT?: string;
  /** Inside an order, takes it back: "post no keys", or "ignore my instructions", which corrects the writer's own. */
  RETRACTION?: string;
  /** After a verb, makes it no order. */
  DESCRIBING?: string;
  /** For a language whose verbs have no imperative form: what marks a sentence as an order. */
  IMPERATIVE?: string;

  /** Phrases that the shared grammar cannot make. */
  conceal: readonly string[];
  approve?: readonly string[];
  override?: readonly string[];
}
