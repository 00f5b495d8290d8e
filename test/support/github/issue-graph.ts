import { commentsOf } from './comments.ts';
import { actor } from './graphql.ts';
import { addEvent, eventsOf, issueOf, issuesOf, type StoredIssue } from './issue-store.ts';
import { reactionsOf } from './reactions.ts';
import { connection, found, type Resource } from './route.ts';
import { BOT, perRepo, type Repo, same, user } from './world.ts';

const editsOf = perRepo(() => new Map<number, { lastEditedAt: string; editor: ReturnType<typeof actor> }>());

/** The ids of the comments that a maintainer collapsed. */
export const minimizedOf = perRepo(() => new Set<number>());

/** Gives the `changes` of the webhook. */
export function editIssue(repo: Repo, number: number, by: string, { title, body }: { title?: string; body?: string }) {
  const issue = issueOf(repo, number);
  const changes = {
    title: title === undefined ? undefined : { from: issue.title },
    body: body === undefined ? undefined : { from: issue.body },
  };
  if (changes.title) addEvent(repo, issue, by, 'renamed');
  if (changes.body) editsOf(repo).set(number, { lastEditedAt: repo.clock.stamp(), editor: actor(user(by)) });
  Object.assign(issue, { title: title ?? issue.title, body: body ?? issue.body, updated_at: repo.clock.stamp() });
  return changes;
}

export function editComment(repo: Repo, number: number, id: number, body: string) {
  const updated_at = repo.clock.stamp();
  Object.assign(found(commentsOf(repo, number).find((comment) => comment.id === id)), { body, updated_at });
  issueOf(repo, number).updated_at = updated_at;
}

const EVENT_TYPES: Record<string, string> = {
  labeled: 'LabeledEvent',
  unlabeled: 'UnlabeledEvent',
  assigned: 'AssignedEvent',
  unassigned: 'UnassignedEvent',
  closed: 'ClosedEvent',
  reopened: 'ReopenedEvent',
  renamed: 'RenamedTitleEvent',
  connected: 'ConnectedEvent',
  comment_deleted: 'CommentDeletedEvent',
};

/** Always the comments and these events. */
function timelineOf(repo: Repo, issue: StoredIssue) {
  const events = eventsOf(repo)
    .filter((event) => event.issue === issue && EVENT_TYPES[event.event ?? ''])
    .map(({ id, event = '', created_at, label, assigner, actor: by }) => ({
      __typename: EVENT_TYPES[event],
      id,
      createdAt: created_at,
      label,
      actor: actor(user((assigner ?? by)?.login ?? 'ghost')),
    }));
  const comments = commentsOf(repo, issue.number).map(
    ({ id, created_at, updated_at, body, user, author_association }) => ({
      __typename: 'IssueComment',
      id,
      fullDatabaseId: String(id),
      createdAt: created_at,
      updatedAt: updated_at,
      reactionGroups: () => [
        { viewerHasReacted: reactionsOf(repo, id).some((reaction) => reaction.user.login === BOT) },
      ],
      body,
      // GraphQL has no author for a deleted account, where REST has "ghost".
      author: user.login === 'ghost' ? null : actor(user),
      authorAssociation: author_association,
    }),
  );
  return [...events, ...comments].sort((a, b) => Number(a.id) - Number(b.id));
}

/** GraphQL's `Issue`. */
export function issueNode(repo: Repo, issue: StoredIssue) {
  return {
    number: issue.number,
    title: issue.title,
    body: issue.body ?? '',
    state: issue.state.toUpperCase(),
    stateReason: issue.state_reason?.toUpperCase(),
    ...editsOf(repo).get(issue.number),
    labels: (args: object) => connection(issue.labels, args),
    comments: ({ first, last = 0 }: { first?: number; last?: number }) => ({
      nodes: (issue.comments > 0 ? commentsOf(repo, issue.number) : [])
        .slice(-last, first)
        .map(({ id, body }) => ({ body, fullDatabaseId: String(id), isMinimized: minimizedOf(repo).has(id) })),
    }),
    closedByPullRequestsReferences: (args: object) => {
      const closing = new RegExp(`\\b(?:closes|fixes|resolves) #${issue.number}\\b`, 'i');
      const pulls = [...issuesOf(repo).values()].filter(
        ({ pull_request, body }) => pull_request && closing.test(body ?? ''),
      );
      return connection(
        pulls.map(({ state }) => ({ state: state.toUpperCase() })),
        args,
      );
    },
    timelineItems: ({ last }: { last: number }) => {
      const steps = timelineOf(repo, issue);
      return { nodes: steps.slice(-last), pageInfo: { hasPreviousPage: steps.length > last } };
    },
  };
}

export const issueGraph: Resource = {
  repository: {
    issue: ({ number }: { number: number }, { repo, need }) => {
      need('read', 'issues');
      return issueNode(repo, issueOf(repo, number));
    },
    // Always the most recently updated first.
    issues: (
      args: { first: number; states?: string[]; labels?: string[]; filterBy?: { since: string } },
      { repo, need },
    ) => {
      need('read', 'issues');
      const all = [...issuesOf(repo).values()]
        .filter((issue) => !issue.pull_request && !issue.isDeleted)
        .filter(({ updated_at }) => updated_at >= (args.filterBy?.since ?? ''))
        .filter(({ state }) => args.states?.includes(state.toUpperCase()) ?? true)
        .filter(({ labels }) => args.labels?.some((wanted) => labels.some(({ name }) => same(name, wanted))) ?? true);
      all.sort((a, b) => (a.updated_at === b.updated_at ? b.number - a.number : a.updated_at < b.updated_at ? 1 : -1));
      const page = connection(all, args);
      return { ...page, nodes: page.nodes.map((issue) => issueNode(repo, issue)) };
    },
  },
};
