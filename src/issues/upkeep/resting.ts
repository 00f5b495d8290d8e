import { withRestLogin } from '../../github/discussions.ts';
import { hasStatus } from '../../github/errors.ts';
import { type Issue, type IssueComment, type IssueEvent, sameName } from '../../github/issues.ts';
import { ours } from '../../github/marked.ts';
import { eachNode } from '../../github/nodes.ts';
import { looksLikeInsider } from '../../github/roles.ts';
import { LABEL } from '../labels.ts';
import { byMaintainer, mayWrite, type Thread } from '../thread.ts';
import { shifted } from './days.ts';
import { MOST_LISTED } from './lists.ts';
import type { Sources } from './plan.ts';
import { planWaiting } from './waiting.ts';

/** An issue with a longer history is read by itself. */
const MOST_STEPS = 50;
/** GitHub shows a private member as an outsider, so for so many days every commenter's role is looked up. */
const DOUBT_DAYS = 7;
const MOST_DOUBTED = 200;

const EVENTS: Record<string, string> = {
  LabeledEvent: 'labeled',
  UnlabeledEvent: 'unlabeled',
  AssignedEvent: 'assigned',
  ReopenedEvent: 'reopened',
};
const SEEING = ['IssueComment', 'LabeledEvent', 'AssignedEvent'];

const WAITING = `states: OPEN, labels: ["${LABEL.needsInfo}"]`;
const PERSON = '{ login type: __typename }';
const ACT = `created_at: createdAt user: actor ${PERSON}`;
const HISTORY = `number lastEditedAt editor { login }
  timelineItems(last: ${MOST_STEPS}, itemTypes: [ISSUE_COMMENT, LABELED_EVENT, UNLABELED_EVENT, ASSIGNED_EVENT, REOPENED_EVENT]) {
    pageInfo { hasPreviousPage }
    nodes {
      kind: __typename
      ... on IssueComment { created_at: createdAt user: author ${PERSON} author_association: authorAssociation body }
      ... on LabeledEvent { ${ACT} label { name } }
      ... on UnlabeledEvent { ${ACT} label { name } }
      ... on AssignedEvent { ${ACT} }
      ... on ReopenedEvent { ${ACT} }
    }
  }`;

interface Step {
  kind: string;
  created_at: string;
  user: { login: string; type: string } | null;
  author_association?: string;
  body?: string;
  label?: { name: string };
}

interface History {
  number: number;
  lastEditedAt: string | null;
  editor: { login: string } | null;
  timelineItems: { pageInfo: { hasPreviousPage: boolean }; nodes: Step[] };
}

/** Asks only about those who may well have rights, since every role costs a request. `doubted` is shared by a sweep. */
async function maintainersIn(
  { github, now }: Sources,
  issue: Issue,
  steps: readonly Step[],
  doubted: Set<string>,
): Promise<string[]> {
  const maintainers: string[] = [];
  for (const { kind, user, author_association, created_at } of steps) {
    if (user?.type !== 'User') continue;
    const isReporter = sameName(issue.user?.login, user.login);
    const isLikely = isReporter
      ? looksLikeInsider(issue.author_association)
      : kind in EVENTS || looksLikeInsider(author_association);
    const isRecent = created_at >= shifted(now, -DOUBT_DAYS);
    if (!isLikely && !isReporter && isRecent && doubted.size < MOST_DOUBTED) doubted.add(user.login);
    if ((isLikely || doubted.has(user.login)) && (await mayWrite(github, user.login))) maintainers.push(user.login);
  }
  return maintainers;
}

/** With just the fields that the rule for waiting issues reads. */
function sketchOf({ github }: Sources, issue: Issue, steps: readonly Step[], maintainers: string[]): Thread {
  const comments = steps.flatMap((step, at) => (step.kind in EVENTS ? [] : { ...step, id: at + 1 })) as unknown[];
  const events = steps.map((step) => ({ ...step, event: EVENTS[step.kind], actor: step.user })) as unknown[];
  return {
    issue,
    comments: comments as IssueComment[],
    own: ours(github, comments as IssueComment[]),
    events: events as IssueEvent[],
    maintainers,
    login: github.login,
  };
}

async function isResting(sources: Sources, issue: Issue, history: History, doubted: Set<string>): Promise<boolean> {
  const { timelineItems, lastEditedAt, editor } = history;
  if (timelineItems.pageInfo.hasPreviousPage) return false;
  const steps = timelineItems.nodes.map(withRestLogin);
  const thread = sketchOf(sources, issue, steps, await maintainersIn(sources, issue, steps, doubted));
  const editedAt = lastEditedAt && editor && sameName(issue.user?.login, editor.login) ? lastEditedAt : undefined;
  const facts = { editedAt, isSeen: steps.some((step) => SEEING.includes(step.kind) && byMaintainer(thread, step)) };
  return planWaiting(thread, facts, sources).length === 0;
}

/**
 * Most waiting issues need nothing on most days. One query tells that of a hundred, where reading each takes three
 * requests. Nothing is written on its word: it only chooses the issues to read.
 */
export async function withoutResting(sources: Sources, issues: readonly Issue[]): Promise<Issue[]> {
  if (issues.length === 0) return [];
  const awake = new Map(issues.map((issue) => [issue.number, issue]));
  const doubted = new Set<string>();
  let seen = 0;
  try {
    for await (const history of eachNode<History>(sources.github, 'issues', WAITING, HISTORY)) {
      const issue = awake.get(history.number);
      if (issue && (await isResting(sources, issue, history, doubted))) awake.delete(issue.number);
      if (++seen >= MOST_LISTED) break;
    }
  } catch (error) {
    // GitHub gives up on a query after ten seconds. The remaining issues are then read one by one.
    if (!hasStatus(error, 500, 502, 504)) throw error;
  }
  return [...awake.values()];
}
