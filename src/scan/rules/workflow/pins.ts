import type { Hunk } from '../../../git/change.ts';
import { type Action, actionOf, unpinnedMessage } from '../../../workflow/action.ts';
import type { ChangeMatch } from '../../rule.ts';
import { WORKFLOW } from './rules.ts';

export const MAY_BE_UNPINNED = /uses:\s(?!\.\/|[\w./-]{1,200}@[\da-f]{40}\s)/;

function actionOnLine(line: string): Action | undefined {
  if (!line.includes('uses:')) return undefined;
  const uses = /^[\s-]*uses:\s+['"]?([\w./:@+-]+)['"]?\s*(?:#[^$]*)?$/.exec(line)?.[1];
  return uses === undefined ? undefined : actionOf(uses);
}

function judgePin(action: Action, wasPinned: boolean | undefined): ChangeMatch | undefined {
  if (action.pinned || wasPinned === false) return undefined;
  if (wasPinned) {
    // Some projects go back to release tags by choice. A branch runs whatever is pushed to it next.
    const confidence = /\d/.test(action.version) || action.version === 'stable' ? 'suspect' : 'certain';
    return { rule: WORKFLOW.loosenedPin, confidence, message: `A pin is removed: ${unpinnedMessage(action)}` };
  }
  if (/^(?:actions|github)\//.test(action.name)) return undefined;
  return { rule: WORKFLOW.unpinned, confidence: 'suspect', message: unpinnedMessage(action) };
}

/** A `uses` line says all there is to know about a pin, so this needs no parser. */
export function pinMatches(hunks: readonly Hunk[]): ChangeMatch[] {
  /** For each action that is removed: whether every use of it was pinned. */
  const wasPinned = new Map<string, boolean>();
  const added: { action: Action; line: number; evidence: string }[] = [];
  for (const { lines, newStart } of hunks) {
    let line = newStart;
    lines.forEach((text) => {
      const action = text[0] === ' ' ? undefined : actionOnLine(text.slice(1));
      if (action && text[0] === '-') wasPinned.set(action.name, action.pinned && wasPinned.get(action.name) !== false);
      else if (action) added.push({ action, line, evidence: text.slice(1).trim() });
      if (text[0] !== '-') line++;
    });
  }
  return added.flatMap(({ action, line, evidence }) => {
    const match = judgePin(action, wasPinned.get(action.name));
    return match ? [{ ...match, line, evidence }] : [];
  });
}

/** Whether an edit only takes actions at other versions, as most edits to workflows do. No other rule can then apply. */
export function onlyMovesPins(hunks: readonly Hunk[]): boolean {
  const names = (sign: string): (string | undefined)[] =>
    hunks.flatMap(({ lines }) =>
      lines.filter((line) => line[0] === sign).map((line) => actionOnLine(line.slice(1))?.name),
    );
  const added = names('+');
  return !added.includes(undefined) && added.join('\n') === names('-').join('\n') && added.length > 0;
}
