import type { GitContext } from '../git/run.ts';
import type { Comment, Phrase } from '../markdown/parts.ts';
import type { State, StateData } from '../markdown/state.ts';

/** Text that a later run finds again by its state's kind and by `key`, and so never posts twice. */
export interface MarkedText {
  body: Comment & { state: State };
  key?: string;
}

/** A comment on lines of a pull request's diff. `old` lines are removed ones, numbered as in the base. */
export interface LineComment extends Required<MarkedText> {
  path: string;
  side: 'old' | 'new';
  line: number;
  endLine: number;
}

export type StatusState = 'success' | 'pending' | 'failure' | 'error';

/**
 * All that Sallyport can do to a repository. Each says how things should be, and is no write when they already are.
 * Merging, approving, deleting and moving a branch are not here. `issue` is the number of an issue or a pull request.
 */
interface Actions {
  /** Posted once. With `replace`, an earlier one is updated in place. */
  comment: MarkedText & { issue: number; replace?: boolean };
  /** Merges `data` into the state of one of our comments, and leaves its text alone. */
  'comment-state': { issue: number; commentId: number; data: StateData };
  react: { issue: number; commentId: number; content: 'eyes' | 'confused' };
  /**
   * `reason` is shown on the timeline, and may be a model's. A repository can hold a label that has one for approval:
   * an opinion then waits, and any other label is set without its reason.
   */
  'add-labels': { issue: number; labels: readonly string[]; reason?: string; isOpinion?: boolean };
  'remove-label': { issue: number; label: string };
  assign: { issue: number; logins: readonly string[] };
  'set-type': { issue: number; type: string };
  /** A milestone that does not exist is created, closed. */
  'set-milestone': { issue: number; title: string };
  close: { issue: number } & ({ reason: 'completed' | 'not_planned' } | { reason: 'duplicate'; original: number });
  reopen: { issue: number };
  lock: { issue: number };
  /** `url` is kept only if it leads into this repository. */
  status: { commit: string; context: string; state: StatusState; description: string; url?: string };
  /**
   * One review with those of the comments that are not posted yet and whose lines GitHub's diff has. It can request
   * changes, unless such a request of ours stands. It cannot approve.
   */
  review: {
    pull: number;
    commit: string;
    body: MarkedText['body'];
    comments: readonly LineComment[];
    requestsChanges: boolean;
  };
  /** Puts a note above one of our line comments, or takes it away. */
  'mark-line-comment': { pull: number; commentKind: string; key: string; note?: readonly Phrase[] };
  /** Dismisses our own requests for changes, and nobody else's. */
  'withdraw-review': { pull: number; reviewKind: string; message: string };
  'discussion-comment': MarkedText & { discussion: number };
  /** An issue of our own, filed once. With `replace`, an earlier one is updated in place. */
  report: MarkedText & { title: string; replace?: boolean };
  'define-label': { name: string; color: string; description: string };
  'dismiss-alert': { alert: number; reason: 'false positive' | "won't fix" | 'used in tests'; comment: string };
  /** A new `sallyport/…` branch at a commit of the local git repository `from`, and a draft pull request that `closes` an issue. */
  propose: {
    branch: string;
    commit: string;
    from: GitContext;
    base?: string;
    title: string;
    body: Comment;
    closes?: number;
  };
}

export type ActionKind = keyof Actions;

export type Action<Kind extends ActionKind = ActionKind> = {
  [K in Kind]: Actions[K] & {
    kind: K;
    /** If GitHub refuses it, the rest of the plan goes on. */
    optional?: boolean;
  };
}[Kind];

export type TargetKind = 'issue' | 'pull' | 'discussion' | 'commit' | 'report' | 'label' | 'alert' | 'branch';

/** What an action touches, such as `issue:12`, `commit:HASH` or `report:digest`. `pull:12` is a pull request's reviews. */
export type Target = `${TargetKind}:${string}`;

const NUMBER = /^[1-9]\d{0,14}$/;

const TARGET_NAMES: Record<TargetKind, RegExp> = {
  issue: NUMBER,
  pull: NUMBER,
  discussion: NUMBER,
  alert: NUMBER,
  commit: /^(?:[\da-f]{40}|[\da-f]{64})$/,
  report: /^[a-z][a-z\d-]{0,63}$/,
  label: /^(?!\.\.?$)[\w%.!~*'()-]{1,600}$/,
  branch: /^sallyport\/(?!.*\.\.)\w[\w./-]{0,200}$/,
};

export const kindOf = (target: Target): TargetKind => target.slice(0, target.indexOf(':')) as TargetKind;

export function isWellFormed(target: Target): boolean {
  return TARGET_NAMES[kindOf(target)].test(target.slice(target.indexOf(':') + 1));
}

/** A status that holds a merge back. Losing one could leave an older pass standing, so only the grant can stop it. */
export function isBlockingStatus(action: Action): boolean {
  return action.kind === 'status' && action.state !== 'success';
}
