import { sameName } from '../github/issues.ts';
import { ours } from '../github/marked.ts';
import { isOwnStatus } from '../github/statuses.ts';
import type { Action, ActionKind, Target } from './actions.ts';
import { editsSince, writesSince } from './recent.ts';
import { addLabels, assign, close, lock, removeLabel, reopen, setMilestone, setType } from './steps/issues.ts';
import { comment, commentState, discussionComment, react, report } from './steps/posts.ts';
import { propose } from './steps/propose.ts';
import { defineLabel, dismissAlert } from './steps/repository.ts';
import { markLineComment, review, withdrawReview } from './steps/reviews.ts';
import { status } from './steps/status.ts';
import type { Prepare } from './steps/step.ts';
import type { View } from './view.ts';

/** All that the gate must know of one kind of action. Nothing is optional, so a new kind cannot escape a check. */
interface Declaration<Kind extends ActionKind> {
  target(action: Action<Kind>): Target;
  /** The labels, people or status context that it uses, which the grant must list. */
  names(action: Action<Kind>): { grantedIn: 'labels' | 'assignees' | 'contexts'; names: readonly string[] } | undefined;
  /**
   * How the hourly limits find what earlier runs wrote to its target: from the issue's comments and these timeline
   * events, by a count of its own, or not at all.
   */
  counted:
    | { events: readonly string[] }
    | ((action: Action<Kind>, view: View, since: number) => Promise<number>)
    | 'within a run';
  /** How often it is sent when GitHub's answer is lost. More than once only where a double does no harm. */
  attempts: number;
  step: Prepare<Kind>;
}

const noNames = (): undefined => undefined;

/** What the actions on an issue share. `events` are those that the action leaves on the timeline. */
function onIssue(...events: string[]): Pick<Declaration<'reopen'>, 'attempts'> & {
  target(action: { issue: number }): Target;
  counted: { events: string[] };
} {
  return { target: ({ issue }) => `issue:${issue}`, counted: { events }, attempts: 1 };
}

const ON_REVIEWS = {
  target: ({ pull }: { pull: number }): Target => `pull:${pull}`,
  names: noNames,
  async counted({ pull }: { pull: number }, view: View, since: number): Promise<number> {
    const reviews = (await view.ownReviews(pull)).filter(({ submitted_at = '' }) => Date.parse(submitted_at) > since);
    const edits = (await view.ownLineComments(pull)).flatMap(({ mark }) => editsSince(since, mark.edits));
    return reviews.length + edits.length;
  },
  attempts: 1,
};

const DECLARATIONS: { [Kind in ActionKind]: Declaration<Kind> } = {
  comment: { ...onIssue(), names: noNames, step: comment },
  'comment-state': { ...onIssue(), names: noNames, step: commentState },
  react: { ...onIssue(), names: noNames, step: react },
  'add-labels': {
    ...onIssue('labeled'),
    names: ({ labels }) => ({ grantedIn: 'labels', names: labels }),
    step: addLabels,
  },
  'remove-label': {
    ...onIssue('unlabeled'),
    names: ({ label }) => ({ grantedIn: 'labels', names: [label] }),
    step: removeLabel,
  },
  assign: { ...onIssue('assigned'), names: ({ logins }) => ({ grantedIn: 'assignees', names: logins }), step: assign },
  'set-type': { ...onIssue('issue_type_added', 'issue_type_changed'), names: noNames, step: setType },
  'set-milestone': { ...onIssue('milestoned'), names: noNames, step: setMilestone },
  close: { ...onIssue('closed'), names: noNames, step: close },
  reopen: { ...onIssue('reopened'), names: noNames, step: reopen },
  lock: { ...onIssue('locked'), names: noNames, step: lock },
  status: {
    target: ({ commit }) => `commit:${commit}`,
    names: ({ context }) => ({ grantedIn: 'contexts', names: [context] }),
    async counted({ commit, context }, view, since) {
      const own = (await view.statuses(commit)).filter((posted) => isOwnStatus(view.github, posted));
      return own.filter((posted) => sameName(posted.context, context) && Date.parse(posted.created_at) > since).length;
    },
    attempts: 3,
    step: status,
  },
  review: { ...ON_REVIEWS, step: review },
  'mark-line-comment': { ...ON_REVIEWS, step: markLineComment },
  'withdraw-review': { ...ON_REVIEWS, step: withdrawReview },
  'discussion-comment': {
    target: ({ discussion }) => `discussion:${discussion}`,
    names: noNames,
    counted: async ({ discussion }, view, since) =>
      writesSince(since, ours(view.github, (await view.discussion(discussion)).comments)),
    attempts: 1,
    step: discussionComment,
  },
  report: {
    target: ({ body }) => `report:${body.state.kind}`,
    names: noNames,
    async counted({ body, key }, view, since) {
      const filed = await view.report(body.state.kind, key);
      return writesSince(since, filed ? [filed] : []);
    },
    attempts: 1,
    step: report,
  },
  'define-label': {
    target: ({ name }) => `label:${encodeURIComponent(name)}`,
    names: ({ name }) => ({ grantedIn: 'labels', names: [name] }),
    counted: 'within a run',
    attempts: 1,
    step: defineLabel,
  },
  'dismiss-alert': {
    target: ({ alert }) => `alert:${alert}`,
    names: noNames,
    counted: 'within a run',
    attempts: 1,
    step: dismissAlert,
  },
  propose: {
    target: ({ branch }) => `branch:${branch}`,
    names: noNames,
    counted: 'within a run',
    attempts: 1,
    step: propose,
  },
};

export const isDeclared = ({ kind }: Action): boolean => Object.hasOwn(DECLARATIONS, kind);

export const declarationOf = <Kind extends ActionKind>(action: Action<Kind>): Declaration<Kind> =>
  DECLARATIONS[action.kind];

export const targetOf = (action: Action): Target => declarationOf(action).target(action);

/** The timeline events that a kind of action leaves. */
export function tracesOf(kind: ActionKind): readonly string[] {
  const { counted } = DECLARATIONS[kind];
  return typeof counted === 'object' ? counted.events : [];
}
