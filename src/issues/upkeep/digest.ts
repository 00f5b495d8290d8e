import type { Settings } from '../../config/schema.ts';
import type { Action } from '../../gate/actions.ts';
import { type Issue, type IssueComment, type IssueEvent, sameName } from '../../github/issues.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { looksLikeInsider } from '../../github/roles.ts';
import { heading, issueLink, list, type Part, paragraph } from '../../markdown/parts.ts';
import { shifted } from '../days.ts';
import { hasLabel, type LabelNames } from '../labels.ts';
import { inLanguage } from '../language.ts';
import { marked } from '../markers.ts';
import type { Doubt } from '../reconcile/plan.ts';
import { CATALOGUE } from '../reconcile/wording.ts';
import { readLabelled } from './lists.ts';

const MOST_SHOWN = 20;
/** @limit Issues that the digest lists for each reason why they were not closed | The oldest are listed. */
const MOST_DOUBTS_SHOWN = 200;
/** @limit Untriaged issues, events and comments that are read for the digest | The others are not listed. */
const MOST_READ = 1000;
const UNTRIAGED_DAYS = 3;
const RECENT_DAYS = 7;

/** Lists of issues are oldest first; events and comments are those of the last days. */
export interface Backlog {
  untriaged: Issue[];
  deferred: Issue[];
  waiting: Issue[];
  fixed: Issue[];
  events: IssueEvent[];
  comments: IssueComment[];
  login: string;
  now: string;
}

/** What happened to any issue, newest first. */
async function readEventsSince(github: GitHubReader, since: string): Promise<IssueEvent[]> {
  const events: IssueEvent[] = [];
  for await (const event of github.each('/repos/{owner}/{repo}/issues/events', {})) {
    if (event.created_at < since || events.push(event) >= MOST_READ) break;
  }
  return events;
}

export async function readBacklog(github: GitHubReader, { labels: names }: Settings, now: string): Promise<Backlog> {
  const since = shifted(now, -RECENT_DAYS);
  const newestFirst = { since, sort: 'created', direction: 'desc' } as const;
  return {
    untriaged: await readLabelled(github, names.needs_triage, MOST_READ),
    deferred: await readLabelled(github, names.deferred, MOST_SHOWN + 1),
    waiting: await readLabelled(github, names.needs_info, MOST_READ),
    fixed: await readLabelled(github, names.fixed, MOST_SHOWN + 1),
    events: await readEventsSince(github, since),
    comments: await github.list('/repos/{owner}/{repo}/issues/comments', newestFirst, MOST_READ),
    login: github.login,
    now,
  };
}

function isForMaintainers(issue: Issue, names: LabelNames): boolean {
  const waitsForOthers = hasLabel(issue, names.needs_info, names.possible_duplicate, names.fixed, names.deferred);
  return issue.state === 'open' && !issue.pull_request && !waitsForOthers;
}

/** Issues from which we took a label, and on which no insider has written since. */
function handedBack({ events, comments, login }: Backlog, name: string, names: LabelNames): Issue[] {
  const byInsiders = comments.filter(({ author_association }) => looksLikeInsider(author_association));
  const isTakenUp = (number: number, time: string): boolean =>
    byInsiders.some(({ issue_url, created_at }) => issue_url.endsWith(`/${number}`) && created_at >= time);
  return events
    .filter(
      ({ event, label, actor }) =>
        event === 'unlabeled' && sameName(label?.name, name) && sameName(actor?.login, login),
    )
    .flatMap(({ issue, created_at }) => (issue && !isTakenUp(issue.number, created_at) ? [issue] : []))
    .filter((issue) => isForMaintainers(issue, names))
    .reverse();
}

/** Numbers and links only: titles are strangers' text. */
export function digestOf(
  backlog: Backlog,
  doubts: ReadonlyMap<number, Doubt>,
  { maintainers, labels: names }: Settings,
): Part[] {
  const words = inLanguage(CATALOGUE, maintainers.language).digest;
  const section = (title: string, issues: readonly { number: number }[], label?: string, most = MOST_SHOWN): Part[] => {
    const numbers = [...new Set(issues.map(({ number }) => number))];
    if (numbers.length === 0) return [];
    const more = numbers.length > most ? [paragraph(...(label ? words.moreWith(label) : [words.more]))] : [];
    return [heading(3, title), list(numbers.slice(0, most).map((number) => issueLink(number))), ...more];
  };
  const overdue = backlog.untriaged.filter(({ created_at }) => created_at < shifted(backlog.now, -UNTRIAGED_DAYS));
  const doubted = (wanted: string): { number: number }[] =>
    [...doubts].flatMap(([number, doubt]) => (doubt === wanted ? { number } : [])).sort((a, b) => a.number - b.number);
  const parts = [
    ...section(
      words.untriaged(UNTRIAGED_DAYS),
      overdue.filter((issue) => isForMaintainers(issue, names)),
      names.needs_triage,
    ),
    ...section(words.answered, handedBack(backlog, names.needs_info, names)),
    ...section(words.objected, handedBack(backlog, names.possible_duplicate, names)),
    ...section(words.reverted, handedBack(backlog, names.fixed, names)),
    ...Object.entries(words.doubts).flatMap(([doubt, title]) =>
      section(title, doubted(doubt), undefined, MOST_DOUBTS_SHOWN),
    ),
    ...section(words.deferred, backlog.deferred, names.deferred),
    ...section(
      words.waiting,
      backlog.waiting.filter(({ number }) => !doubts.has(number)),
      names.needs_info,
    ),
    ...section(words.fixed, backlog.fixed, names.fixed),
  ];
  return parts.length > 0 ? parts : [paragraph(words.nothing)];
}

export function planDigest(parts: readonly Part[], { digest }: Settings): Action[] {
  return digest.issue
    ? [{ kind: 'report', title: digest.title, body: marked('digest', {}, parts), replace: true }]
    : [];
}
