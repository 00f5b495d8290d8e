import { hasName } from '../github/issues.ts';
import { type Action, type ActionKind, isWellFormed, kindOf, type Target } from './actions.ts';
import { declarationOf, isDeclared, targetOf } from './declarations.ts';

/** What one stage of a flow may do. Whatever it does not list is denied. */
export interface Grant {
  /** The command, such as `issues apply`. */
  stage: string;
  /** A target of `issue:*` is every issue, and so on for the other kinds. */
  permits: readonly { target: Target; actions: readonly ActionKind[] }[];
  /** The labels that it may add, remove or define. */
  labels?: readonly string[];
  /** The people whom it may assign. */
  assignees?: readonly string[];
  /** The contexts of the statuses that it may set. */
  contexts?: readonly string[];
}

function namesAllowed(grant: Grant, action: Action): boolean {
  const used = declarationOf(action).names(action);
  return used === undefined || used.names.every((name) => hasName(grant[used.grantedIn] ?? [], name));
}

/** Why the grant does not cover an action, or nothing if it does. It repeats no name, which a model may have chosen. */
export function objection(grant: Grant, action: Action): string | undefined {
  if (!isDeclared(action)) return 'the gate knows no such action.';
  const target = targetOf(action);
  const kind = kindOf(target);
  if (!isWellFormed(target)) return `"${action.kind}" does not name a valid ${kind}.`;
  const permits = grant.permits.filter((permit) => permit.target === target || permit.target === `${kind}:*`);
  if (!permits.some(({ actions }) => actions.includes(action.kind))) {
    return `"${grant.stage}" is not granted "${action.kind}" on ${target}.`;
  }
  return namesAllowed(grant, action) ? undefined : `"${action.kind}" uses a name that "${grant.stage}" is not granted.`;
}
