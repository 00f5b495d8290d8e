import MiniSearch from 'minisearch';
import type { Settings } from '../../config/schema.ts';
import type { Evidence } from '../../engine/task.ts';
import { readDiscussion } from '../../github/discussions.ts';
import { GitHubError } from '../../github/errors.ts';
import { hasName, labelNames } from '../../github/issues.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { maskSecrets } from '../../scan/secrets.ts';
import { isOptedOut, isUnwanted } from '../form.ts';
import { readDiscussionHeads, readIssueHeads } from '../recent.ts';
import { readable, titleLine } from './evidence.ts';

const INDEXED_LENGTH = 1500;
const EXCERPT_LENGTH = 400;
const MOST_QUERY_TERMS = 80;
const MOST_SEARCH_HITS = 30;
const MOST_HITS_ELSEWHERE = 5;
/** GitHub allows five operators in a query. */
const MOST_SEARCH_WORDS = 6;
const MOST_ERROR_NAMES = 3;

const ERROR_NAME = /\b(?:[A-Z][A-Za-z]{1,40}(?:Error|Exception)|E[A-Z]{4,20}|ERR_[A-Z_]{2,40})\b/g;
const WORD = /[\p{L}\p{N}_]+/gu;
const UNSPACED_PAIR = /(?=([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]{2}))/gu;

export interface Candidate {
  kind: 'issue' | 'discussion';
  number: number;
  /** Absent for this repository. */
  repository?: string;
  title: string;
  body: string;
  state?: string;
  labels: string[];
}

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

/** Scripts that put no spaces between words are indexed by pairs of characters. */
function termsOf(text: string): string[] {
  const pairs = [...text.matchAll(UNSPACED_PAIR)].map(([, pair = '']) => pair);
  return [...(text.toLowerCase().match(WORD) ?? []).filter((word) => word.length > 1), ...pairs];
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

async function readPool({ github, settings, log }: Sources, words: readonly string[]): Promise<Candidate[]> {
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
  const [issues, discussions, ...hits] = await Promise.all([
    first(readIssueHeads(github), settings.context.max_issues),
    optional('discussions', first(readDiscussionHeads(github), settings.context.max_discussions)),
    ...searches,
  ]);
  return [
    ...issues.map(
      ({ number, title, body, state, stateReason, labels }): Candidate => ({
        kind: 'issue',
        number,
        title,
        body,
        state: stateOf(state, stateReason),
        labels: labels.nodes.map(({ name }) => name),
      }),
    ),
    ...discussions.map(
      ({ number, title, body }): Candidate => ({ kind: 'discussion', number, title, body, labels: [] }),
    ),
    ...hits.flat(),
  ];
}

/** The candidates that share most with the subject, by BM25, so that the headings of a form count for little. */
export function rank(title: string, body: string, pool: readonly Candidate[], most: number): Candidate[] {
  const wanted = new Set([...new Set(termsOf(`${title} ${body.slice(0, INDEXED_LENGTH)}`))].slice(0, MOST_QUERY_TERMS));
  const inTitle = new Set(termsOf(title));
  // One query is asked, so only its terms are worth indexing.
  const index = new MiniSearch({
    fields: ['title', 'body'],
    tokenize: termsOf,
    processTerm: (term) => wanted.has(term) && term,
  });
  index.addAll(
    pool.map((candidate, id) => ({ id, title: candidate.title, body: candidate.body.slice(0, INDEXED_LENGTH) })),
  );
  const hits = index.search(
    { queries: [...wanted] },
    { boost: { title: 2 }, boostTerm: (term) => (inTitle.has(term) ? 2 : 1) },
  );
  return hits.slice(0, most).flatMap(({ id }) => pool[id] ?? []);
}

/** No label shows that an asker opted out in a comment, so each discussion that would be shown is read. */
async function mayBeShown({ github, settings }: Sources, { kind, number }: Candidate): Promise<boolean> {
  if (kind === 'issue') return true;
  const discussion = await readDiscussion(github, number);
  return discussion !== undefined && !isUnwanted(discussion, settings.forms);
}

/** The issues and discussions most like the subject. Those whose authors opted out are never among them. */
export async function readCandidates(sources: Sources, subject: Subject): Promise<Candidate[]> {
  const { forms, context } = sources.settings;
  const [title, body] = [maskSecrets(titleLine(subject.title)), readable(subject.body)];
  const pool = await readPool(sources, searchWords(title, body));
  const distinct = new Map(pool.map((candidate) => [`${candidate.repository ?? ''}#${candidate.number}`, candidate]));
  distinct.delete(`#${subject.number}`);
  const allowed = [...distinct.values()].filter(
    (other) => !hasName(other.labels, sources.settings.labels.muted) && !isOptedOut(other.body, forms),
  );
  const shown: Candidate[] = [];
  for (const candidate of rank(title, body, allowed, context.max_analyzed)) {
    if (await mayBeShown(sources, candidate)) shown.push(candidate);
  }
  return shown;
}

export function candidateEvidence(candidates: readonly Candidate[]): Evidence[] {
  const lines = candidates.map(({ title, body, ...facts }) =>
    JSON.stringify({ ...facts, title: titleLine(title), start: readable(body, EXCERPT_LENGTH) }),
  );
  const about = 'Other issues and discussions with similar words, the most similar first, one a line.';
  return lines.length > 0 ? [{ name: 'similar', about, text: lines.join('\n') }] : [];
}
