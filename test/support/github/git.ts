import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import { join } from 'node:path';
import { scratch } from '../scratch.ts';
import { type Caller, found, Reply, type Resource, route } from './route.ts';
import { perRepo, type Repo } from './world.ts';

export const GIT_PATH = /^\/([^/]+\/[^/]+?)(?:\.git)?(\/(?:info\/refs|git-upload-pack|git-receive-pack))$/;

const ENVIRONMENT = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };

const hosted = perRepo((): { directory?: string } => ({}));

/** Serves a bare copy of a local repository over HTTP, and gives the copy's directory. */
export function hostGit(repo: Repo, source: string) {
  const directory = scratch();
  const settings = ['--config=uploadpack.allowFilter=true', '--config=uploadpack.allowAnySHA1InWant=true'];
  execFileSync('git', ['clone', '--quiet', '--mirror', ...settings, source, directory], { env: ENVIRONMENT });
  hosted(repo).directory = directory;
  return directory;
}

/** Serves a git directory in place, so that later commits show, whether a ref leads to them or not. */
export function serveGit(repo: Repo, directory: string) {
  appendFileSync(join(directory, 'config'), '[uploadpack]\nallowAnySHA1InWant = true\n');
  hosted(repo).directory = directory;
}

/** What git prints in the hosted repository; nothing if it fails, or if none is hosted. */
export function askGit(repo: Repo, ...args: string[]) {
  const cwd = hosted(repo).directory;
  const options = { cwd, env: ENVIRONMENT, encoding: 'utf8', maxBuffer: 2 ** 30 } as const;
  return (cwd && spawnSync('git', args, options).stdout.replace(/\n$/, '')) || undefined;
}

export const branchTip = (repo: Repo, branch: string) =>
  askGit(repo, 'rev-parse', '--quiet', '--verify', `refs/heads/${branch}`);

export function answerGit(
  request: IncomingMessage,
  url: URL,
  body: Buffer,
  call: Caller & { findRepo(name: string): Repo },
) {
  const [, name = '', service] = GIT_PATH.exec(url.pathname) ?? [];
  call.need(url.href.endsWith('receive-pack') ? 'write' : 'read', 'contents');
  const output = execFileSync('git', ['http-backend'], {
    input: body,
    maxBuffer: 2 ** 30,
    env: {
      ...ENVIRONMENT,
      GIT_PROJECT_ROOT: found(hosted(call.findRepo(name)).directory),
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: request.headers['git-protocol'] as string | undefined,
      PATH_INFO: service,
      QUERY_STRING: url.search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
      REMOTE_USER: call.login,
    },
  });
  const end = output.indexOf('\r\n\r\n');
  const head = output.subarray(0, end).toString();
  const status = Number(/^Status: (\d+)/m.exec(head)?.[1] ?? 200);
  return new Reply(status, output.subarray(end + 4), { 'content-type': /^Content-Type: (.+)/m.exec(head)?.[1] ?? '' });
}

export const refs: Resource = {
  routes: [
    route('get', '/repos/{owner}/{repo}/git/matching-refs/{ref}', ({ repo, need, params: { ref } }) => {
      need('read', 'contents');
      const lines = askGit(repo, 'for-each-ref', '--format=%(objectname) %(refname)')?.split('\n') ?? [];
      return lines
        .map((line) => line.split(' '))
        .filter(([, name]) => name?.startsWith(`refs/${ref}`))
        .map(([sha, name]) => ({ ref: name, object: { type: 'commit', sha } }));
    }),
    route('get', '/repos/{owner}/{repo}/git/ref/{ref}', ({ repo, need, params: { ref } }) => {
      need('read', 'contents');
      return {
        ref: `refs/${ref}`,
        object: { type: 'commit', sha: found(branchTip(repo, ref.replace(/^heads\//, ''))) },
      };
    }),
  ],
};
