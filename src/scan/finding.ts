import { sha256 } from '@noble/hashes/sha2.js';
import { counted } from '../text/words.ts';

export const CATEGORIES = ['prompt_injection', 'secret_leak', 'malicious_patch'] as const;
export type Category = (typeof CATEGORIES)[number];

/** `certain` blocks, and nothing can undo it. `suspect` is a lead for the model and the maintainer. */
export type Confidence = 'certain' | 'suspect';

/** Holds no secret: every text in it is masked. */
export interface Finding {
  rule: string;
  /** `review` is for what a lens of the pull-request review found. */
  category: Category | 'review';
  confidence: Confidence;
  /** The input that was read; `path` and `line` are the place inside it. */
  file: string;
  path?: string;
  line?: number;
  commit?: string;
  message: string;
  remedy: string;
  fingerprint: string;
  excerpt?: string;
}

/** Not by `node:crypto`, which takes longer to load than a small scan takes to run. */
export function fingerprintOf(rule: string, place: string, evidence: string): string {
  return Buffer.from(sha256(Buffer.from([rule, place, evidence].join('\0')))).toString('hex', 0, 8);
}

export interface Unexamined {
  file: string;
  path?: string;
  reason: string;
  /** Staged wrongly or damaged, or readable but past one of our limits. */
  cause: 'unreadable' | 'limit';
}

/** Findings that exceptions lifted, and the settings file that holds those. */
export interface Excepted {
  count: number;
  file: string;
}

/** Something that a change can do and the code before it could not. It is no finding, and blocks nothing. */
export interface Capability {
  kind: 'host' | 'process' | 'credential' | 'dynamic-code' | 'install-hook' | 'dependency';
  name: string;
  file: string;
  path: string;
  line?: number;
}

export interface Report {
  findings: Finding[];
  unexamined: Unexamined[];
  /** What does not change the outcome, such as a range with no commits. */
  notes?: { file: string; reason: string }[];
  /** Absent if nothing was excepted. */
  excepted?: Excepted;
  /** Only where they were asked for. */
  capabilities?: Capability[];
}

export type Outcome = 'clean' | 'threat' | 'incomplete' | 'failed';

export function outcomeOf({ findings, unexamined }: Report): Exclude<Outcome, 'failed'> {
  if (findings.some(({ confidence }) => confidence === 'certain')) return 'threat';
  return unexamined.length > 0 ? 'incomplete' : 'clean';
}

/** A sentence for every report, or nothing if nothing was excepted. */
export function exceptedInWords({ excepted }: Pick<Report, 'excepted'>): string {
  return excepted ? `${counted(excepted.count, 'finding')} excepted by ${excepted.file}.` : '';
}
