import { withRestLogin } from '../github/discussions.ts';
import { hasStatus } from '../github/errors.ts';
import type { Issue, IssueComment, IssueEvent } from '../github/issues.ts';
import { ours } from '../github/marked.ts';
import { eachNode } from '../github/nodes.ts';
import { looksLikeInsider } from '../github/roles.ts';
import { addressesAssistant } from './command.ts';
import type { History, HistorySources } from './history.ts';
import { labellersOf, maintainersAmong } from './thread.ts';

/** @limit Comments and changes of an issue that one query can judge | The issue costs four requests in each run, due or not. */
const MOST_ITEMS = 50;

/** GraphQL's names for the events that the rules read, and REST's. */
const EVENTS: Record<string, string> = {
  LabeledEvent: 'labeled',
  UnlabeledEvent: 'unlabeled',
  AssignedEvent: 'assigned',
  UnassignedEvent: 'unassigned',
  ClosedEvent: 'closed',
  ReopenedEvent: 'reopened',
  RenamedTitleEvent: 'renamed',
  ConnectedEvent: 'connected',
  CommentDeletedEvent: 'comment_deleted',
};

const PERSON = '{ login type: __typename }';
const itemType = (name: string): string => name.replace(/\B[A-Z]/g, '_$&').toUpperCase();
const fragment = (name: string): string =>
  `... on ${name} { created_at: createdAt user: actor ${PERSON} ${/abeled/.test(name) ? 'label { name }' : ''} }`;
const FIELDS = `number lastEditedAt editor ${PERSON}
  timelineItems(last: ${MOST_ITEMS}, itemTypes: [ISSUE_COMMENT, ${Object.keys(EVENTS).map(itemType).join(', ')}]) {
    pageInfo { hasPreviousPage }
    nodes {
      kind: __typename
      ... on IssueComment {
        fullDatabaseId created_at: createdAt updated_at: updatedAt user: author ${PERSON} author_association: authorAssociation
        body reactionGroups { viewerHasReacted }
      }
      ${Object.keys(EVENTS).map(fragment).join('\n')}
    }
  }`;

interface Item {
  kind: string;
  created_at: string;
  user: { login: string; type: string } | null;
  fullDatabaseId?: string;
  reactionGroups?: { viewerHasReacted: boolean }[] | null;
}

interface Timeline {
  number: number;
  lastEditedAt: string | null;
  editor: { login: string; type: string } | null;
  timelineItems: { pageInfo: { hasPreviousPage: boolean }; nodes: (Item | null)[] };
}

async function sketchOf({ github, settings }: HistorySources, issue: Issue, timeline: Timeline): Promise<History> {
  const { lastEditedAt, editor, timelineItems } = timeline;
  const items = timelineItems.nodes.flatMap((item) => (item ? withRestLogin(item) : []));
  const posts = items
    .filter(({ kind }) => !(kind in EVENTS))
    .map((item) => ({ ...item, id: Number(item.fullDatabaseId) }));
  // Each has just the fields that the rules read.
  const comments = posts as unknown as IssueComment[];
  const events = items
    .filter(({ kind }) => kind in EVENTS)
    .map((item) => ({ ...item, event: EVENTS[item.kind], actor: item.user })) as unknown as IssueEvent[];
  // A private member looks like a stranger here. That can only make a step seem due, and the issue is then read whole.
  const likely = [issue, ...comments].filter(
    (post) => looksLikeInsider(post.author_association) || addressesAssistant(post.body),
  );
  const logins = [...likely.map(({ user }) => user?.login), ...labellersOf(issue, events, settings.labels)];
  const unheard = posts.filter(
    ({ reactionGroups }) => !reactionGroups?.some(({ viewerHasReacted }) => viewerHasReacted),
  );
  return {
    issue,
    comments,
    events,
    own: ours(github, comments),
    maintainers: await maintainersAmong(github, logins),
    login: github.login,
    names: settings.labels,
    edit: lastEditedAt ? { at: lastEditedAt, by: editor?.type === 'User' ? editor.login : undefined } : undefined,
    unheard: new Set(unheard.map(({ id }) => id)),
    originals: new Map(),
  };
}

/**
 * The histories of listed issues, a hundred to a request where reading each takes four. Most issues need nothing on most
 * days, and a sketch is enough to tell that; nothing is written from one. `filters` must find the same issues in GraphQL.
 * An issue that is missing from the result has to be read by itself.
 */
export async function readSketches(
  sources: HistorySources,
  issues: readonly Issue[],
  filters: string,
): Promise<Map<number, History>> {
  const sketches = new Map<number, History>();
  const wanted = new Map(issues.map((issue) => [issue.number, issue]));
  if (wanted.size === 0) return sketches;
  try {
    for await (const timeline of eachNode<Timeline>(sources.github, 'issues', filters, FIELDS)) {
      const issue = wanted.get(timeline.number);
      const isWhole = !timeline.timelineItems.pageInfo.hasPreviousPage;
      if (issue && isWhole) sketches.set(issue.number, await sketchOf(sources, issue, timeline));
      wanted.delete(timeline.number);
      if (wanted.size === 0) break;
    }
  } catch (error) {
    // GitHub gives up on a query after ten seconds.
    if (!hasStatus(error, 500, 502, 504)) throw error;
  }
  return sketches;
}
