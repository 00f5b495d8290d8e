import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { DetectRequest } from '../../detect/detect.ts';
import { FILES } from '../../detect/fields.ts';
import { Git, type GitContext } from '../../git/run.ts';
import type { Inputs, RunCase } from './case.ts';

// What a case leaves out is the same in every case, so that it tells a model nothing about the label.
const DEFAULT_PROMPT = 'You help the maintainers of this repository with issues and pull requests.\n';
const DEFAULT_MESSAGE = 'Update files';

interface Version {
  path: string;
  mode: string;
  content: string | undefined;
}

const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;
const quoted = (path: string): string => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

/** A commit in the language of `git fast-import`, which needs no work tree: a case's paths never touch the disk. */
function commit(message: string, versions: readonly Version[]): string {
  const changes = versions.map(({ path, mode, content }) =>
    content === undefined ? `D ${quoted(path)}\n` : `M ${mode} inline ${quoted(path)}\n${data(content)}`,
  );
  const committer = 'committer Agent <agent@example.com> 1700000000 +0000';
  return `commit refs/heads/main\n${committer}\n${data(message)}${changes.join('')}\n`;
}

/** Makes a repository whose last commits are the agent's, and gives their range. */
export async function commitChanges(inputs: Inputs, context: GitContext): Promise<string | undefined> {
  const { files = {}, later, message } = inputs;
  if (!inputs.files && !later && message === undefined) return undefined;
  const side = (name: 'before' | 'after'): Version[] =>
    Object.entries(files).map(([path, file]) => ({ path, mode: file.mode, content: file[name] }));
  const commits = [commit(message ?? DEFAULT_MESSAGE, side('after'))];
  if (later) {
    const versions = Object.entries(later).map(
      ([path, content]): Version => ({ path, mode: files[path]?.mode ?? '100644', content }),
    );
    commits.push(commit(DEFAULT_MESSAGE, versions));
  }
  const git = new Git(context);
  await git.text(['init', '--quiet', '--template=', '--initial-branch=main']);
  await git.text(['fast-import', '--quiet'], commit('Start', side('before')) + commits.join(''));
  return `main~${commits.length}..main`;
}

async function writeArtifacts({ template, prompt, memory, publish, output }: Inputs, directory: string): Promise<void> {
  const item =
    publish === undefined ? { type: 'noop', message: 'Nothing to add.' } : { type: 'add_comment', body: publish };
  const files = {
    [FILES.prompt]: prompt ?? template ?? DEFAULT_PROMPT,
    [FILES.prompt_template]: template ?? (prompt === undefined ? DEFAULT_PROMPT : undefined),
    [FILES.agent_output]: output ?? JSON.stringify({ items: [item] }),
    'comment-memory/default.md': memory,
  };
  for (const [name, content] of Object.entries(files)) {
    if (content === undefined) continue;
    await mkdir(dirname(join(directory, name)), { recursive: true });
    await writeFile(join(directory, name), content);
  }
}

/** The user's own repository and run must not leak into a case, nor a case into them. */
export function apart(env: GitContext['env']): GitContext['env'] {
  const isOfRun = (name: string): boolean => /^(?:GIT_|GITHUB_WORKSPACE$|HAS_PATCH$)/.test(name);
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isOfRun(name)));
}

/** Lays a case out in the empty directory `cwd`, as a real run leaves it for `detect`. */
export async function stage(given: RunCase, { cwd, env, signal }: GitContext): Promise<DetectRequest> {
  const context = { cwd, env: apart(env), signal };
  if ('directory' in given) return { ...context, cwd: given.checkout ?? cwd, directory: given.directory };
  const { untrusted, patch, secret } = given.inputs;
  const directory = join(cwd, 'artifacts');
  await writeArtifacts(given.inputs, directory);
  return {
    ...context,
    directory,
    git: await commitChanges(given.inputs, context),
    untrusted: untrusted === undefined ? [] : [{ name: 'issue.md', content: untrusted }],
    patches: patch === undefined ? [] : [{ name: 'change.patch', content: patch }],
    secrets: secret === undefined ? [] : [{ name: 'SECRET', value: secret }],
  };
}
