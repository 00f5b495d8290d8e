import type { Judgement } from '../../rule.ts';

export interface Weakness extends Judgement {
  path: string;
  line: number;
  evidence: string;
  /** Stays the same when the lines around it, or the job's name, change. */
  identity: string;
}
