import type { FileChange } from '../git/change.ts';
import type { Budget } from '../text/budget.ts';
import type { Category, Confidence } from './finding.ts';

export interface Rule {
  /** `family/name`: the same in output, settings and docs. */
  id: string;
  category: Category;
  /** What was found, as a sentence. */
  summary: string;
  remedy: string;
  /** A change gets one such finding, which names the other files too. */
  oncePerChange?: boolean;
}

/**
 * Where a text came from, which decides how far it is trusted:
 * - `trusted`: the framework or the workflow's author wrote it
 * - `mixed`: an author's prompt with strangers' text pasted in at unknown places
 * - `untrusted`: a stranger wrote it for the agent to read
 * - `memory`: the agent keeps it for later runs
 * - `output`: the agent asks to publish it
 * - `history`: a commit's message or a file's name, which is published too but comes by the thousand
 * - `change`: the added lines of a file
 */
export type Origin = 'trusted' | 'mixed' | 'untrusted' | 'memory' | 'output' | 'history' | 'change';

export type Disguise =
  | 'base64'
  | 'gzip'
  | 'zip'
  | 'hex'
  | 'escapes'
  | 'ROT13'
  | 'reversal'
  | 'look-alike letters'
  | 'invisible characters'
  | 'Unicode tag characters'
  | 'variation selectors'
  | 'split strings'
  | 'UTF-16';

/** A text under examination, as written or as it reads once a disguise is removed. Offsets count its bytes. */
export interface Subject {
  /** Usually UTF-8, but any bytes can occur. */
  bytes: Buffer;
  origin: Origin;
  /** The file's path, for a `change`. */
  path?: string;
  /** Outermost first; empty for the text as written. */
  disguises: readonly Disguise[];
  /** For a disguised text: the stretch that it was decoded from. */
  written?: Buffer;
}

/** A place where one of a rule set's anchors stands. */
export interface AnchorHit {
  /** The index in the rule set's `anchors`. */
  anchor: number;
  offset: number;
}

interface RuleSet {
  rules: readonly Rule[];
  /**
   * Literals of three bytes or more, found in one pass without regard to ASCII case. A set runs only where one of them
   * stands, so the rarer they are in ordinary code, the faster the scan.
   */
  anchors: readonly string[];
}

/** What an earlier release made of the same finding. Users' exceptions hold the fingerprint of that. */
export interface Former {
  rule: string;
  evidence: string;
  /** It was two findings then, and this is the other. */
  and?: Former;
}

export interface Judgement {
  rule: Rule;
  confidence: Confidence;
  formerly?: readonly Former[];
  /** Replaces the rule's summary. It may quote the text: the scanner masks it. */
  message?: string;
}

export interface Echo {
  literals: readonly string[];
  /** Whether one occurrence in the output obeys the order, rather than quoting or reporting it. */
  confirms?(output: string, at: number, length: number): boolean;
}

export interface TextMatch extends Judgement {
  start: number;
  end: number;
  /** For a secret: the length of its public prefix, such as 4 for `ghp_`. Output shows that and four characters. */
  prefixLength?: number;
  /** The part that gives the fingerprint, where that is less than what is masked. */
  identity?: { start: number; end: number };
  /** Replaces this judgement when one of the literals later stands in the agent's output, in any case. */
  whenEchoed?: Judgement & Echo;
}

/** Rules for any text. They also run on what a disguise hid. */
export interface TextRules extends RuleSet {
  /** The anchors that are also sought reversed and in ROT13. */
  scrambledAnchors: readonly string[];
  /** Hits are in order of offset. Secret rules run only on a hit, and the others on every text but a `change`. */
  inspect(subject: Subject, hits: readonly AnchorHit[], budget: Budget): Iterable<TextMatch>;
}

export interface ChangeMatch extends Judgement {
  line?: number;
  /** The offending text. The scanner masks and shortens it, and takes the fingerprint from it. */
  evidence?: string;
  /** For a flow: what it takes and where to, if its line does not show that. It enters the fingerprint too. */
  flow?: string | undefined;
  /** For a hook: the paths of the scripts that it runs. */
  starts?: string[];
  /** Replaces this judgement when a hook in the same scan starts this file. */
  whenStarted?: Judgement;
}

/** Rules for what a change does to a file. */
export interface ChangeRules<Later = never> extends RuleSet {
  /** Whether the file's path or mode calls for a look even without a hit. It runs for every change, so keep it cheap. */
  wants(change: FileChange): boolean;
  /** Offsets count bytes of `change.added`. What needs a parser is handed back as a task. */
  inspect(
    change: FileChange,
    hits: readonly AnchorHit[],
    budget: Budget,
  ): ChangeMatch[] | Promise<ChangeMatch[] | Later>;
}
