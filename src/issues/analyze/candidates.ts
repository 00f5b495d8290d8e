import type { Settings } from '../../config/schema.ts';
import type { Evidence } from '../../engine/task.ts';
import { readDiscussion } from '../../github/discussions.ts';
import { GitHubError } from '../../github/errors.ts';
import { hasName, labelNames } from '../../github/issues.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { cut } from '../../markdown/writer.ts';
import { maskSecrets } from '../../scan/secrets.ts';
import { isOptedOut, isUnwanted } from '../form.ts';
import { type IssueHead, readDiscussionHeads, readIssueHeads } from '../recent.ts';
import { Boilerplate } from '../text/boilerplate.ts';
import { titleLine, visibleText } from './evidence.ts';
import { comparable, rank } from './similarity.ts';

const EXCERPT_LENGTH = 400;
/** For each candidate with an excerpt, so many more are named by their title alone, which costs a fifth as much. */
export const TITLES_PER_EXCERPT = 2;
const MOST_SEARCH_HITS = 30;
const MOST_HITS_ELSEWHERE = 5;
/** GitHub allows five operators in a query. */
const MOST_SEARCH_WORDS = 6;
const MOST_ERROR_NAMES = 3;
/** @limit Points of the hour's GraphQL quota that are kept for other runs | Quiet open issues are found only by GitHub's search. */
const RESERVED_POINTS = 600;

const ERROR_NAME = /\b(?:[A-Z][A-Za-z]{1,40}(?:Error|Exception)|E[A-Z]{4,20}|ERR_[A-Z_]{2,40})\b/g;
const WORD = /[\p{L}\p{N}_]+/gu;

interface Candidate {
  kind: 'issue' | 'discussion';
  number: number;
  /** Absent for this repository. */
  repository?: string;
  title: string;
  body: string;
  state?: string;
  labels: string[];
  /** The first few. They only help the ranking, and no model sees them. */
  comments?: string[];
}

/** A candidate as the model sees it. */
export type Similar = Omit<Candidate, 'body' | 'comments' | 'labels'> & { labels?: string[] } & Partial<
    ReturnType<typeof excerptOf>
  >;

interface Subject {
  number: number;
  title: string;
  body?: string | null;
}

interface Sources {
  github: GitHubReader;
  settings: Settings;
  log(line: string): void;
}

/** Plain lower-case words, so that no text can add a qualifier or an operator to the query. */
export function searchWords(title: string, body: string): string[] {
  const errors = [...new Set(`${title} ${body}`.match(ERROR_NAME))].slice(0, MOST_ERROR_NAMES);
  const longestFirst = (title.match(WORD) ?? [])
    .filter((word) => word.length > 3 && word.length <= 30)
    .sort((a, b) => b.length - a.length);
  return [...new Set([...errors, ...longestFirst].map((word) => word.toLowerCase()))].slice(0, MOST_SEARCH_WORDS);
}

async function search(github: GitHubReader, words: readonly string[], repository?: string): Promise<Candidate[]> {
  if (words.length === 0) return [];
  const scope = repository ? `repo:${repository} is:issue is:public` : `repo:${github.repository} is:issue`;
  const per_page = repository ? MOST_HITS_ELSEWHERE : MOST_SEARCH_HITS;
  const { items } = await github.get('/search/issues', {
    q: `${scope} (${words.join(' OR ')})`,
    advanced_search: 'true',
    per_page,
  });
  return items.map(({ number, title, body, state, state_reason, labels }) => ({
    kind: 'issue',
    number,
    repository,
    title,
    body: body ?? '',
    state: stateOf(state, state_reason),
    labels: labelNames({ labels }),
  }));
}

function stateOf(state: string, reason: string | null | undefined): string {
  return state.toLowerCase() === 'open' ? 'open' : `closed: ${reason?.toLowerCase() ?? 'completed'}`;
}

async function first<Item>(items: AsyncIterable<Item>, most: number): Promise<Item[]> {
  const taken: Item[] = [];
  if (most === 0) return taken;
  for await (const item of items) if (taken.push(item) === most) break;
  return taken;
}

/** The open issues that are not among the recent ones. A third of originals have been quiet for that long. */
async function readQuiet({ github, settings }: Sources, recent: readonly IssueHead[]): Promise<IssueHead[]> {
  const { max_issues, max_open_issues } = settings.context;
  if (recent.length < max_issues || max_issues === 0 || max_open_issues === 0) return [];
  const known = new Set(recent.map(({ number }) => number));
  const quiet: IssueHead[] = [];
  for await (const head of readIssueHeads(github, 'states: OPEN')) {
    if (!known.has(head.number) && quiet.push(head) === max_open_issues) break;
    if ((github.usage.remaining.graphql ?? RESERVED_POINTS) < RESERVED_POINTS) break;
  }
  return quiet;
}

async function readPool(sources: Sources, words: readonly string[]): Promise<Candidate[]> {
  const { github, settings, log } = sources;
  // The search has a small quota of its own, and discussions need a permission of their own. Triage can do without either.
  const optional = <Item>(what: string, read: Promise<Item[]>): Promise<Item[]> =>
    read.catch((error: unknown) => {
      if (!(error instanceof GitHubError)) throw error;
      log(`Going on without ${what}. ${error.message}`);
      return [];
    });
  const searches = [undefined, ...settings.related.repositories].map((repository) =>
    optional('a search', search(github, words, repository)),
  );
  const [recent, discussions, ...hits] = await Promise.all([
    first(readIssueHeads(github), settings.context.max_issues),
    optional('discussions', first(readDiscussionHeads(github), settings.context.max_discussions)),
    ...searches,
  ]);
  const issues = [...recent, ...(await optional('the quiet open issues', readQuiet(sources, recent)))];
  return [
    ...issues.map(
      ({ number, title, body, state, stateReason, labels, comments }): Candidate => ({
        kind: 'issue',
        number,
        title,
        body,
        state: stateOf(state, stateReason),
        labels: labels.nodes.map(({ name }) => name),
        comments: comments.nodes.map((comment) => comment.body),
      }),
    ),
    ...discussions.map(
      ({ number, title, body }): Candidate => ({ kind: 'discussion', number, title, body, labels: [] }),
    ),
    ...hits.flat(),
  ];
}

/** No label shows that an asker opted out in a comment, so each discussion that would be shown is read. */
async function mayBeShown({ github, settings }: Sources, { kind, number }: Candidate): Promise<boolean> {
  if (kind === 'issue') return true;
  const discussion = await readDiscussion(github, number);
  return discussion !== undefined && !isUnwanted(discussion, settings.forms);
}

/** The start of what the reporter wrote, and the first error that they pasted. */
export function excerptOf(visible: string, boilerplate: Boilerplate): { start: string; error?: string } {
  const lines = boilerplate.substanceOf(visible);
  const main = lines.filter(({ isAside, kind }) => !isAside && kind !== 'frame');
  const prose = main.filter(({ kind }) => kind === 'prose');
  const start = cut(
    [prose, main, lines]
      .find(({ length }) => length > 0)
      ?.map(({ text }) => text)
      .join('\n') ?? '',
    EXCERPT_LENGTH,
  );
  const error = lines.find(({ kind, text }) => kind === 'error' && !start.includes(text));
  return { start, error: error && cut(error.text, EXCERPT_LENGTH / 2) };
}

/** The issues and discussions most like the subject. Those whose authors opted out are never among them. */
export async function readCandidates(sources: Sources, subject: Subject): Promise<Similar[]> {
  const { forms, context, labels, scan } = sources.settings;
  const [title, body] = [maskSecrets(titleLine(subject.title), scan.secrets), visibleText(subject.body, scan.secrets)];
  const distinct = new Map<string, Candidate>();
  for (const candidate of await readPool(sources, searchWords(title, body))) {
    const key = `${candidate.repository ?? ''}#${candidate.number}`;
    if (!distinct.has(key) && key !== `#${subject.number}`) distinct.set(key, candidate);
  }
  const pool = [...distinct.values()].filter(
    (other) => !hasName(other.labels, labels.muted) && !isOptedOut(other.body, forms),
  );
  const boilerplate = new Boilerplate(pool.map((other) => comparable(other.body)));
  const shown: Similar[] = [];
  const ranked = rank({ title, body }, pool, boilerplate);
  for (const candidate of ranked.slice(0, context.max_analyzed)) {
    const { body: markdown, comments: _comments, ...facts } = candidate;
    if (!(await mayBeShown(sources, candidate))) continue;
    shown.push({
      ...facts,
      title: titleLine(facts.title),
      ...excerptOf(visibleText(markdown, scan.secrets), boilerplate),
    });
  }
  const further = ranked
    .slice(context.max_analyzed, context.max_analyzed * (1 + TITLES_PER_EXCERPT))
    .filter(({ kind }) => kind === 'issue');
  return [
    ...shown,
    ...further.map(({ kind, number, repository, state, title }) => ({
      kind,
      number,
      repository,
      state,
      title: titleLine(title),
    })),
  ];
}

export function candidateEvidence(candidates: readonly Similar[]): Evidence[] {
  const about =
    'Other issues and discussions with similar words, the most similar first, one a line. Later ones have only a title.';
  const text = candidates.map((candidate) => JSON.stringify(candidate)).join('\n');
  return candidates.length > 0 ? [{ name: 'similar', about, text }] : [];
}
