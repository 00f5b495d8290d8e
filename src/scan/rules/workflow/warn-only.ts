import type { FileChange } from '../../../git/change.ts';
import type { ChangeMatch } from '../../rule.ts';
import { WORKFLOW } from './rules.ts';

export const WARN_ONLY = 'GH_AW_DETECTION_CONTINUE_ON_ERROR';
const TURNED_ON = new RegExp(`${WARN_ONLY}(?<=^-? *${WARN_ONLY}): ["']?true`, 'gm');

export function warnOnlyAt(line: number): ChangeMatch & { line: number; evidence: string } {
  const message = 'Threat detection only warns, so output is published even when a threat is found.';
  return { rule: WORKFLOW.weakGate, confidence: 'suspect', message, line, evidence: `${WARN_ONLY}: true` };
}

/** gh-aw's compiled workflows are large and change often, so in a patch this setting is read from its line. */
export function warnOnlyMatches(change: FileChange, added: string): ChangeMatch[] {
  if (!added.includes(WARN_ONLY)) return [];
  const last = [...added.matchAll(TURNED_ON)].at(-1);
  if (!last) return [];
  const removes = (text: string): boolean => text[0] === '-' && text.search(TURNED_ON) >= 0;
  const wasOn = change.status !== 'added' && change.hunks().some(({ lines }) => lines.some(removes));
  return wasOn ? [] : [warnOnlyAt(change.lineAt(last.index))];
}
