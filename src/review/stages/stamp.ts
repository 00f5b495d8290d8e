import * as z from 'zod';
import { sameName } from '../../github/issues.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { isOwnStatus, readStatuses, type Status } from '../../github/statuses.ts';
import { STATUS_CONTEXT } from '../workflows.ts';

/** When an analysis read the pull requests, by GitHub's clock in seconds, and which run it was. */
export interface Moment {
  at: number;
  run: number;
  attempt: number;
}

const number = z.coerce.number().int();

/** What a status remembers, in the fragment of its link. Unlike a comment, it can be posted to a locked conversation. */
const stampSchema = z.object({
  at: number,
  run: number,
  attempt: number,
  /** The joint digest of what was judged. A status that is no verdict has none. */
  judged: z.string().optional(),
  /** The schedule should try again, and the last try did or did not cost a model's run. */
  retry: z.enum(['free', 'paid']).optional(),
});

export type Stamp = z.output<typeof stampSchema>;

/** What a commit shows under our context. */
export interface Shown {
  /** The status that counts, if we posted it. */
  latest?: Status;
  /** Absent on a status from before there were stamps. */
  stamp?: Stamp;
  /** Of all our statuses, newest first. */
  history: (Stamp | undefined)[];
}

/** The moment of a status that reports no analysis, and so holds no late one back. */
export const NO_MOMENT: Moment = { at: 0, run: 0, attempt: 0 };

export function isOlder({ at, run, attempt }: Moment, other: Moment): boolean {
  if (at !== other.at) return at < other.at;
  return run === other.run ? attempt < other.attempt : attempt === 1 && run < other.run;
}

export function stamped(url: string, stamp: Stamp): string {
  const fields = Object.entries(stamp).flatMap(([name, value]) => (value === undefined ? [] : `${name}=${value}`));
  return `${url}#${fields.join('&')}`;
}

export function stampIn(url: string | null): Stamp | undefined {
  return stampSchema.safeParse(Object.fromEntries(new URLSearchParams(url?.split('#')[1]))).data;
}

export async function readShown(github: GitHubReader, head: string): Promise<Shown> {
  const all = (await readStatuses(github, head)).filter(({ context }) => sameName(context, STATUS_CONTEXT));
  const own = all.filter((status) => isOwnStatus(github, status));
  const history = own.map(({ target_url }) => stampIn(target_url));
  return own[0] && own[0] === all[0] ? { latest: own[0], stamp: history[0], history } : { history };
}
