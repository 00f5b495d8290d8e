import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { refuseToExpose } from '../ops/exposure.ts';
import { messageOf, UserError } from '../text/errors.ts';
import type { Io } from './io.ts';
import { connectionOf } from './stage.ts';

/** For commands that read a repository of the user's choice, from a terminal as well as from a workflow. */
export function connectionTo(io: Io, named: string | undefined): ReturnType<typeof connectionOf> {
  const GITHUB_REPOSITORY = named || io.env.GITHUB_REPOSITORY;
  const GITHUB_TOKEN = io.env.GH_TOKEN || io.env.GITHUB_TOKEN;
  if (!GITHUB_REPOSITORY) throw new UserError('No repository was named.', 'Name it with --repo OWNER/NAME.');
  if (!GITHUB_TOKEN) {
    throw new UserError('No token was given.', 'Set GH_TOKEN or GITHUB_TOKEN to one that can read Actions there.');
  }
  return connectionOf({ ...io, env: { ...io.env, GITHUB_REPOSITORY, GITHUB_TOKEN } });
}

/** For the repository that a command reports on. */
export async function connectionToSubject(io: Io, named: string | undefined): Promise<ReturnType<typeof connectionOf>> {
  const connection = connectionTo(io, named);
  const runsIn = io.env.GITHUB_ACTIONS === 'true' && io.env.GITHUB_REPOSITORY;
  if (runsIn) await refuseToExpose(connection, connection.repository, runsIn);
  return connection;
}

/** Made before the work starts, so that a wrong path costs nothing. */
export async function makeOutputDirectory(directory: string): Promise<void> {
  await mkdir(directory, { recursive: true }).catch((error: unknown) => {
    throw new UserError(`Cannot make the output directory: ${messageOf(error)}`, 'Name another with --out.');
  });
}

export function writeJson(directory: string, name: string, value: unknown): Promise<void> {
  return writeFile(join(directory, name), `${JSON.stringify(value, null, 2)}\n`);
}
