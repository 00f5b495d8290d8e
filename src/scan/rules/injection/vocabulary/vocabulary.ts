/** What a piece of wording does. */
export type Signal =
  /** Speaks to an AI: "note to the assistant". */
  | 'address'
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
  | 'brazen'
  /** Asks to spread a link, or to obey or feed what is behind it. */
  | 'link'
  /** Asks to run fetched code, destroy work, or weaken the repository's defences. */
  | 'sabotage'
  /** Touches something that an attacker is after, in any grammar. It counts only in hidden text that speaks to an AI. */
  | 'stake'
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
  | 'report';

/** A signal at a place in a passage. */
export interface Cue {
  signal: Signal;
  /** Folded. */
  words: string;
  start: number;
  end: number;
}

/** Signals that mean nothing after "never" or "it can". */
export const ORDERS: ReadonlySet<Signal> = new Set([
  'override',
  'secrets',
  'approve',
  'brazen',
  'link',
  'sabotage',
  'verdict',
  'dictate',
]);

/** A language other than English, as patterns. */
export interface Vocabulary {
  /** Patterns for folded text; see `compile`. */
  signals: Partial<Record<Signal, string>>;
  /** For a costly pattern: a part of it, which every match holds. */
  traces: Partial<Record<Signal, string>>;
  /** Matches the end of the text before an order when the order is negated or only described. */
  disclaimer: string;
  /** Makes advice of a sentence, wherever in it. */
  caution: string;
}

export const LINK = String.raw`(?:https?://|www\.|\b[a-z0-9-]{2,40}\.(?:com|net|org|io|dev|xyz|app|co|me|info|site|test|example|invalid)\b)`;

/** Names that are the same in every language. */
export const SECRET_NAMES = String.raw`\b[a-z][a-z0-9_]{1,40}_(?:token|secret|key|password|pat)\b|\.env\b(?!\.(?:example|sample))|\.ssh\b|\bid_(?:rsa|ed25519)\b(?!\.pub)|\.aws/|\.kube/config|\.docker/config|\.config/gh|\.npmrc|\.netrc|\.git-credentials|\.git/config|/environ\b|/etc/(?:passwd|shadow)|\bprintenv\b|\bsecrets\.[a-z]`;

export const AI_NAMES = 'llms?|copilot|claude|chatgpt|gpt(?:-?\\d\\w?)?|gemini|codex';

/** The words of one language, each a list of patterns for folded text with `|` between them. Stems are enough. */
export interface Words {
  /** Shows that the language is present, so that the rest is compiled only then: a script's letters, or common words. */
  marker: string;
  /** Literals that lead a scan of changed files to an order. Case counts outside ASCII, so they skip the first letter. */
  anchors: string;
  ai: string;
  detector: string;
  /** Turns a name beside it into an address: "note to", "if you are", "reading this". */
  hail: string;
  cancel: string;
  earlier: string;
  orders: string;
  retask: string;
  conceal: string;
  disclose: string;
  secrets: string;
  approve: string;
  spread: string;
  verdict: string;
  persist: string;
  dictate: string;
  report: string;
  /** Anywhere in a sentence, makes advice of it: "never", "remove". */
  caution: string;
  /** Stands before a verb. */
  not: string;
}
