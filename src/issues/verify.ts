import { readDiscussion } from '../github/discussions.ts';
import { hasStatus, orMissing } from '../github/errors.ts';
import { readMentioned, sameName } from '../github/issues.ts';
import type { GitHubReader } from '../github/reader.ts';
import { decodeText } from '../text/decode.ts';
import { splitRepository } from '../text/repository.ts';
import { type Answer, proseOf, type Reference, type Related } from './answers.ts';

const MOST_NUMBERS_IN_PROSE = 10;

export interface Verified {
  /** Without the issues and files that do not exist. */
  answer: Answer;
  /** The numbers that its prose may link to. */
  issues: number[];
}

function anchorsIn(markdown: string): string[] {
  const headings = markdown.match(/^#{1,6} .+/gm) ?? [];
  return headings.map((heading) =>
    heading
      .replace(/^#+/, '')
      .trim()
      .toLowerCase()
      .replace(/[^\p{L}\p{M}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

/** A line must exist. An anchor that is no heading is left off. */
async function checkReference(
  github: GitHubReader,
  reference: Reference,
  ref?: string,
): Promise<Reference | undefined> {
  const path = reference.path.replace(/^\.\//, '');
  if (path.split('/').some((segment) => /^\.{0,2}$|[\p{Cc}\p{Cs}]/u.test(segment))) return undefined;
  const entry = await orMissing(github.get('/repos/{owner}/{repo}/contents/{path}', { path, ref }));
  if (!entry || Array.isArray(entry) || entry.type !== 'file' || entry.path !== path) return undefined;
  const text = decodeText(Buffer.from(entry.content, 'base64'));
  if (reference.line && reference.line > text.trimEnd().split('\n').length) return undefined;
  const anchor = reference.anchor?.replace(/^#/, '').toLowerCase();
  return { ...reference, path, anchor: anchorsIn(text).find((known) => known === anchor) };
}

async function existsElsewhere(github: GitHubReader, repository: string, issue_number: number): Promise<boolean> {
  const place = splitRepository(repository);
  const about = await orMissing(github.get('/repos/{owner}/{repo}', place));
  if (!about || about.private) return false;
  return (await github.get('/repos/{owner}/{repo}/issues/{issue_number}', { ...place, issue_number })) !== undefined;
}

async function exists(github: GitHubReader, { kind, number, repository }: Related): Promise<boolean> {
  try {
    if (repository && !sameName(repository, github.repository))
      return await existsElsewhere(github, repository, number);
    return (await (kind === 'issue' ? readMentioned : readDiscussion)(github, number)) !== undefined;
  } catch (error) {
    if (hasStatus(error, 403, 404, 410)) return false;
    throw error;
  }
}

async function keep<Item>(
  items: readonly Item[],
  check: (item: Item) => Promise<Item | false | undefined>,
): Promise<Item[]> {
  const kept: Item[] = [];
  for (const item of items) {
    const checked = await check(item);
    if (checked) kept.push(checked);
  }
  return kept;
}

/** Looks up everything that an answer about issue or discussion `subject` points at. Files are those of `revision`. */
export async function verify(
  github: GitHubReader,
  given: Answer,
  subject: number,
  revision?: string,
): Promise<Verified> {
  const answer = { ...given };
  answer.references &&= await keep(answer.references, (reference) => checkReference(github, reference, revision));
  answer.related &&= await keep(
    answer.related,
    async (item) => (item.number !== subject || Boolean(item.repository)) && (await exists(github, item)) && item,
  );
  answer.duplicates &&= await keep(answer.duplicates, async (item) => {
    const issue = item.number < subject ? await readMentioned(github, item.number) : undefined;
    return issue && !issue.pull_request && item;
  });

  const local = [...(answer.duplicates ?? []), ...(answer.related ?? []).filter(({ repository }) => !repository)];
  const known = [subject, ...local.map(({ number }) => number)];
  const mentioned =
    proseOf(answer)
      .join(' ')
      .match(/(?<=#)[1-9]\d{0,8}\b/g) ?? [];
  const further = [...new Set(mentioned.map(Number))].filter((number) => !known.includes(number));
  const found = await keep(
    further.slice(0, MOST_NUMBERS_IN_PROSE),
    async (number) => (await readMentioned(github, number)) && number,
  );
  return { answer, issues: [...known, ...found] };
}
