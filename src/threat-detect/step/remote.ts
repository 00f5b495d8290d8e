import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { GitContext } from '../../git/run.ts';
import { GitError } from '../../git/run.ts';
import { messageOf } from '../../text/errors.ts';

/** @limit One fetch of the gh-aw step | What builds on the missing commit is unexamined. */
const FETCH_MS = 5 * 60 * 1000;

/** The token goes in a variable, so that no process list shows it, and only to the server that issued it. */
function authorisation({
  GITHUB_TOKEN,
  GH_TOKEN,
  GITHUB_SERVER_URL,
  GIT_CONFIG_COUNT,
}: GitContext['env']): GitContext['env'] {
  const token = GITHUB_TOKEN || GH_TOKEN;
  if (!token || !GITHUB_SERVER_URL) return {};
  const index = Number(GIT_CONFIG_COUNT ?? 0);
  return {
    GIT_CONFIG_COUNT: String(index + 1),
    [`GIT_CONFIG_KEY_${index}`]: `http.${GITHUB_SERVER_URL.replace(/\/$/, '')}/.extraheader`,
    [`GIT_CONFIG_VALUE_${index}`]: `Authorization: Basic ${Buffer.from(`x-access-token:${token}`).toString('base64')}`,
  };
}

/** Runs git with the network, which `Git` never allows. Use it only in a repository that we made ourselves. */
export async function onlineGit(args: readonly string[], { cwd, env, signal }: GitContext): Promise<string> {
  const own = { GIT_ALLOW_PROTOCOL: 'https:http:file', GIT_TERMINAL_PROMPT: '0', GIT_DIR: undefined, LC_ALL: 'C' };
  const options = {
    cwd,
    env: { ...env, ...authorisation(env), ...own },
    signal,
    timeout: FETCH_MS,
    maxBuffer: 2 ** 28,
  };
  try {
    return (await promisify(execFile)('git', ['-c', 'core.hooksPath=/dev/null', ...args], options)).stdout;
  } catch (error) {
    signal?.throwIfAborted();
    const cause = /^(?:fatal|error): (.*)/m.exec(messageOf(error))?.[1];
    throw new GitError(`git ${args[0]} failed: ${cause ?? 'it could not be started, or ran out of time'}`);
  }
}

/** The address of a repository on the server that runs the job. */
export function addressOf(repository: string | undefined, env: GitContext['env']): string | undefined {
  return repository && env.GITHUB_SERVER_URL && `${env.GITHUB_SERVER_URL.replace(/\/$/, '')}/${repository}`;
}
