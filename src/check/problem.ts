import type { Judgement, Rule } from '../scan/rule.ts';

/** Something wrong at a place in the repository. */
export interface Problem extends Judgement {
  path: string;
  line?: number;
  evidence: string;
  /** Tells it from others of its rule in the same file, where no evidence is quoted. */
  identity: string;
}

export function problem(rule: Rule, path: string, message: string, line?: number): Problem {
  return { rule, confidence: 'certain', path, line: line || undefined, message, evidence: '', identity: message };
}

export const advisory = (found: Problem): Problem => ({ ...found, confidence: 'suspect' });
