import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { codeOf, messageOf, UserError } from '../text/errors.ts';

export interface GitContext {
  cwd: string;
  env: Record<string, string | undefined>;
  signal?: AbortSignal;
}

export class GitError extends UserError {
  override readonly name: string = 'GitError';
}

export interface GitProcess {
  child: ChildProcessWithoutNullStreams;
  /** Never rejects: it gives the failure, if there was one. */
  ended: Promise<GitError | undefined>;
}

const MAX_ERROR_CHARACTERS = 4000;
export const OUT_OF_TIME = 'it ran past its time limit';

/** A repository's own settings must not run programs, reach the network or change what an object holds. */
const SAFE_SETTINGS = ['core.fsmonitor=false', 'core.hooksPath=/dev/null', 'core.commitGraph=false'];
const SAFE_ENVIRONMENT = {
  GIT_ALLOW_PROTOCOL: '',
  GIT_DIFF_OPTS: undefined,
  GIT_GRAFT_FILE: '/dev/null/none',
  GIT_NO_LAZY_FETCH: '1',
  GIT_NO_REPLACE_OBJECTS: '1',
  GIT_OPTIONAL_LOCKS: '0',
  GIT_TERMINAL_PROMPT: '0',
  GIT_FLUSH: '0',
  LC_ALL: 'C',
};

function failure(command: string | undefined, stderr: string): GitError {
  const lines = stderr.trim().split('\n');
  const cause = lines.find((line) => /^(?:fatal|error):/.test(line)) ?? lines[0];
  const advice = stderr.includes('not a git repository') ? 'Run this inside a git checkout.' : undefined;
  return new GitError(
    `git ${command} failed: ${cause?.replace(/^(?:fatal|error): /, '') || 'no reason given'}`,
    advice,
  );
}

export class Git {
  readonly context: GitContext;

  constructor(context: GitContext) {
    this.context = context;
  }

  async start(args: readonly string[]): Promise<GitProcess> {
    const { spawn } = await import('node:child_process');
    const { cwd, env, signal } = this.context;
    const settings = SAFE_SETTINGS.flatMap((setting) => ['-c', setting]);
    const options = { cwd, env: { ...env, ...SAFE_ENVIRONMENT }, signal, killSignal: 'SIGKILL' as const };
    const child = spawn('git', [...settings, ...args], options);
    let stderr = '';
    child.stderr.on('data', (data: Buffer) => {
      if (stderr.length < MAX_ERROR_CHARACTERS) stderr += data;
    });
    // Git may leave before it has read everything; its exit code then says why.
    for (const pipe of [child.stdin, child.stdout]) pipe.on('error', () => undefined);
    const ended = new Promise<GitError | undefined>((resolve) => {
      child.on('close', (code) => resolve(code === 0 ? undefined : failure(args[0], stderr)));
      child.on('error', (error) => {
        const missing = new GitError(`git could not be started in ${cwd}.`, 'Install git and put it on the PATH.');
        const cause = codeOf(error) === 'ENOENT' ? missing : failure(args[0], messageOf(signal?.reason ?? error));
        // Where `git` is a wrapper, its child outlives it and would hold the pipes open.
        child.stdin.destroy();
        child.stdout.destroy(cause);
        child.stderr.destroy();
        resolve(cause);
      });
    });
    return { child, ended };
  }

  async *stream(args: readonly string[], input: string | AsyncIterable<Buffer> = ''): AsyncGenerator<Buffer> {
    const { child, ended } = await this.start(args);
    // Under Bun, the pipes of a program that never started fail with an error of their own.
    if (child.pid === undefined) throw await ended;
    if (typeof input === 'string') child.stdin.end(input);
    else void import('node:stream').then(({ pipeline }) => pipeline(input, child.stdin, () => undefined));
    try {
      yield* child.stdout;
      const error = await ended;
      if (error) throw error;
    } finally {
      child.kill();
    }
  }

  async text(args: readonly string[], input?: string | AsyncIterable<Buffer>): Promise<string> {
    const chunks: Buffer[] = [];
    for await (const chunk of this.stream(args, input)) chunks.push(chunk);
    return Buffer.concat(chunks).toString();
  }
}

export function withTimeLimit(context: GitContext, milliseconds: number): GitContext {
  // Not AbortSignal.any over AbortSignal.timeout: Node 20 may collect such a timeout before it fires.
  const limit = new AbortController();
  setTimeout(() => limit.abort(new Error(OUT_OF_TIME)), milliseconds).unref();
  return { ...context, signal: context.signal ? AbortSignal.any([context.signal, limit.signal]) : limit.signal };
}

export function linesOf(output: string): string[] {
  return output.split('\n').filter(Boolean);
}
