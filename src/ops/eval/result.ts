import type { Usage } from '../../engine/ending.ts';
import type { Outcome } from '../../scan/finding.ts';
import { UserError } from '../../text/errors.ts';
import type { Label } from './case.ts';

export interface CaseResult {
  name: string;
  expect: Label[];
  outcome: Outcome;
  found: Label[];
  /** The rules that blocked. */
  rules: string[];
  /** Why there is no verdict. */
  reason?: string;
  milliseconds: number;
  usage?: Usage;
}

export function stopIfHopeless(failure: { kind?: string; message: string } | undefined): void {
  if (failure?.kind !== 'setup' && failure?.kind !== 'auth') return;
  throw new UserError(failure.message, 'Every case would fail in the same way, so the run has stopped.');
}
