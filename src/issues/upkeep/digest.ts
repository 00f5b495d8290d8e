import type { Settings } from '../../config/schema.ts';
import type { Action } from '../../gate/actions.ts';
import { type Issue, type IssueComment, type IssueEvent, sameName } from '../../github/issues.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { looksLikeInsider } from '../../github/roles.ts';
import { heading, issueLink, list, type Part, paragraph } from '../../markdown/parts.ts';
import { hasLabel, LABEL } from '../labels.ts';
import { inLanguage } from '../language.ts';
import { marked } from '../markers.ts';
import { shifted } from './days.ts';
import { readLabelled } from './lists.ts';
import { CATALOGUE } from './wording.ts';

const MOST_SHOWN = 20;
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

export async function readBacklog(github: GitHubReader, now: string): Promise<Backlog> {
  const since = shifted(now, -RECENT_DAYS);
  const newestFirst = { since, sort: 'created', direction: 'desc' } as const;
  return {
    untriaged: await readLabelled(github, LABEL.needsTriage, MOST_READ),
    deferred: await readLabelled(github, LABEL.deferred, MOST_SHOWN + 1),
    waiting: await readLabelled(github, LABEL.needsInfo, MOST_SHOWN + 1),
    fixed: await readLabelled(github, LABEL.fixed, MOST_SHOWN + 1),
    events: await readEventsSince(github, since),
    comments: await github.list('/repos/{owner}/{repo}/issues/comments', newestFirst, MOST_READ),
    login: github.login,
    now,
  };
}

function isForMaintainers(issue: Issue): boolean {
  const waitsForOthers = hasLabel(issue, LABEL.needsInfo, LABEL.possibleDuplicate, LABEL.fixed, LABEL.deferred);
  return issue.state === 'open' && !issue.pull_request && !waitsForOthers;
}

/** Issues from which we took a label, and on which no insider has written since. */
function handedBack({ events, comments, login }: Backlog, name: string): Issue[] {
  const byInsiders = comments.filter(({ author_association }) => looksLikeInsider(author_association));
  const isTakenUp = (number: number, time: string): boolean =>
    byInsiders.some(({ issue_url, created_at }) => issue_url.endsWith(`/${number}`) && created_at >= time);
  return events
    .filter(
      ({ event, label, actor }) =>
        event === 'unlabeled' && sameName(label?.name, name) && sameName(actor?.login, login),
    )
    .flatMap(({ issue, created_at }) => (issue && !isTakenUp(issue.number, created_at) ? [issue] : []))
    .filter(isForMaintainers)
    .reverse();
}

/** Numbers and links only: titles are strangers' text. */
export function digestOf(backlog: Backlog, { maintainers }: Settings): Part[] {
  const words = inLanguage(CATALOGUE, maintainers.language).digest;
  const section = (title: string, issues: readonly Issue[], label?: string): Part[] => {
    const numbers = [...new Set(issues.map(({ number }) => number))];
    if (numbers.length === 0) return [];
    const more = numbers.length > MOST_SHOWN ? [paragraph(...(label ? words.moreWith(label) : [words.more]))] : [];
    return [heading(3, title), list(numbers.slice(0, MOST_SHOWN).map((number) => issueLink(number))), ...more];
  };
  const overdue = backlog.untriaged.filter(({ created_at }) => created_at < shifted(backlog.now, -UNTRIAGED_DAYS));
  const parts = [
    ...section(words.untriaged(UNTRIAGED_DAYS), overdue.filter(isForMaintainers), LABEL.needsTriage),
    ...section(words.answered, handedBack(backlog, LABEL.needsInfo)),
    ...section(words.objected, handedBack(backlog, LABEL.possibleDuplicate)),
    ...section(words.deferred, backlog.deferred, LABEL.deferred),
    ...section(words.waiting, backlog.waiting, LABEL.needsInfo),
    ...section(words.fixed, backlog.fixed, LABEL.fixed),
  ];
  return parts.length > 0 ? parts : [paragraph(words.nothing)];
}

export function planDigest(parts: readonly Part[], { digest }: Settings): Action[] {
  return digest.issue
    ? [{ kind: 'report', title: digest.title, body: marked('digest', {}, parts), replace: true }]
    : [];
}
