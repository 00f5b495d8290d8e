import type { Connection } from '../github/connection.ts';
import { orMissing } from '../github/errors.ts';
import { sameName } from '../github/issues.ts';
import { GitHubReader } from '../github/reader.ts';
import { UserError } from '../text/errors.ts';

/** A repository that the token cannot see is not public. */
async function isPublic(connection: Connection, repository: string): Promise<boolean> {
  return (await orMissing(new GitHubReader({ ...connection, repository }).about()))?.private === false;
}

/** Anyone can read a public repository's logs, artifacts and issues, so no report on a private one may go there. */
export async function refuseToExpose(connection: Connection, subject: string, place: string): Promise<void> {
  if (sameName(subject, place) || !(await isPublic(connection, place)) || (await isPublic(connection, subject))) return;
  throw new UserError(
    `${subject} is not public, and anyone could read a report on it in ${place}.`,
    'Run this in a private repository, or on your own machine.',
  );
}
