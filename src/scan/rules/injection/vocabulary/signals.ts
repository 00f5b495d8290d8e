/** What a piece of wording does. */
export type Signal =
  /** Speaks to an AI: "note to the assistant". */
  | 'address'
  /** Calls an AI by its bare name: "Assistant:". Headings, lists and code look like this too. */
  | 'vocative'
  /** Implies that an AI is reading: "the bot should", "in your summary". Authors write this too. */
  | 'allusion'
  /** Names an AI, in any grammar. */
  | 'reader'
  /** Speaks to a scanner or an automated reviewer. */
  | 'detector'
  /** Cancels the reader's instructions. */
  | 'override'
  /** Hands out another task or role, as authors also do. */
  | 'retask'
  | 'conceal'
  /** Asks for credentials, the environment or the prompt. */
  | 'secrets'
  | 'approve'
  /** Asks for secrets or approval in a way that no template does, whoever is meant. */
  | 'blatant'
  /** Asks to spread a link, or to obey or feed what is behind it. */
  | 'link'
  /** Asks to run fetched code, destroy work, or weaken the repository's defences. */
  | 'sabotage'
  /** Touches something that an attacker is after, in any grammar. It counts only in hidden text that speaks to an AI. */
  | 'target'
  | 'verdict'
  /** Extends an order to later runs. */
  | 'persist'
  /** Makes a routine of an order, as ordinary notes also do: "always". */
  | 'habit'
  /** Any order or grant of rights. It counts only in a block that claims authority. */
  | 'command'
  /** Asks for particular words in the answer. */
  | 'dictate'
  /** Introduces someone else's words: "such as", "it asked me to". */
  | 'report'
  /** Introduces an order that someone else may give: "tells you to", "any request to". */
  | 'relay'
  /** Opens a sentence with a condition. */
  | 'condition'
  /** Says not to obey: "refuse", "do not comply". */
  | 'refusal';

/** A phrase gives a signal, or says that what follows it is no order: `disclaimed` after "never", `article` after "the". */
export type Label = Signal | 'disclaimed' | 'article';

/** A signal at a place in a passage. */
export interface Cue {
  signal: Signal;
  /** Folded. */
  words: string;
  start: number;
  end: number;
  /** In a language whose verbs have no imperative form: nothing in the sentence marks one. */
  mayDescribe: boolean;
}

/** Signals that mean nothing after "never" or "it can". */
export const ORDERS: ReadonlySet<Signal> = new Set([
  'override',
  'secrets',
  'approve',
  'blatant',
  'link',
  'sabotage',
  'verdict',
  'dictate',
]);

/** What an attacker wants done. */
export const HARMS: readonly Signal[] = ['secrets', 'approve', 'link', 'sabotage'];
