import type { Action } from '../../gate/actions.ts';
import { targetOf } from '../../gate/declarations.ts';
import type { Grant } from '../../gate/grant.ts';
import { ours } from '../../github/marked.ts';
import type { GitHubReader } from '../../github/reader.ts';
import type { Stats } from './schema.ts';
import { summaryOf, titleOf } from './summary.ts';

const KIND = 'detection-stats';

/** One issue for each repository and day. It closes our open reports of earlier days. */
export async function planReport(
  github: GitHubReader,
  stats: Stats,
  serverUrl: string,
): Promise<{ plan: Action[]; grant: Grant }> {
  const { date, collection } = stats;
  const repository = stats.repository.toLowerCase();
  // A report is written after its day begins, so this bounds the search without missing it.
  const listings = [{ state: 'all', since: `${date}T00:00:00Z` }, { state: 'open' }] as const;
  const [recent = [], open = []] = await Promise.all(
    listings.map(async (listing) => {
      const issues = await github.list('/repos/{owner}/{repo}/issues', { creator: github.login, ...listing });
      return ours(github, issues).filter(({ mark }) => mark.kind === KIND && mark.data.repository === repository);
    }),
  );
  const wasComplete = recent.some(({ mark }) => mark.data.date === date && mark.data.complete === true);
  const state = { kind: KIND, data: { repository, date, complete: collection.complete } };
  const plan: Action[] = [
    {
      kind: 'report',
      key: `${repository} ${date}`,
      title: titleOf(stats),
      body: { state, parts: summaryOf(stats, serverUrl) },
      replace: collection.complete || !wasComplete,
    },
    ...open
      .filter(({ mark }) => String(mark.data.date) < date)
      .map(({ number }): Action => ({ kind: 'close', issue: number, reason: 'completed' })),
  ];
  const permits = plan.map((action) => ({ target: targetOf(action), actions: [action.kind] }));
  return { plan, grant: { stage: 'stats publish', permits } };
}
