import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Runner, runCli } from '../support/cli.ts';
import { addComment, commentsOf } from '../support/github/comments.ts';
import { filesOf } from '../support/github/contents.ts';
import { startGitHub } from '../support/github/index.ts';
import { editIssue } from '../support/github/issue-graph.ts';
import { issueOf } from '../support/github/issue-store.ts';
import { addIssue } from '../support/github/issues.ts';
import { addCommit } from '../support/github/releases.ts';
import { user } from '../support/github/world.ts';
import { type Script, startModel } from '../support/model/server.ts';
import { scratch } from '../support/scratch.ts';
import { LABELS, triage } from './samples.ts';

type Variables = Record<string, string>;

function outputsIn(file: string): Variables {
  const entries = readFileSync(file, 'utf8').matchAll(/^(\S+)<<(\S+)\n(.*)\n\2$/gm);
  return Object.fromEntries([...entries].map(([, name, , value]) => [name, value]));
}

/** A repository with the assistant installed. Each stage runs as a command, with the permissions of its job. */
export async function assistant({
  script = { answer: triage() } as Script,
  config = '',
  labels = LABELS,
  cli = runCli as Runner,
} = {}) {
  const [hub, model] = await Promise.all([startGitHub(), startModel(script)]);
  const { repo } = hub;
  const directory = scratch();
  let jobs = 0;
  const runner: Variables = {};
  filesOf(repo)
    .set('.github/sallyport/config.toml', `[engine]\nname = "anthropic"\n${config}`)
    .set('.github/sallyport/labels.toml', labels)
    .set('SUPPORT.md', 'An AI reads new issues.\n')
    .set('src/parser.js', 'export function parse() {\n  return null;\n}\n');

  async function job(args: string[], env: Variables, cwd = directory) {
    const GITHUB_OUTPUT = join(directory, `output-${++jobs}`);
    writeFileSync(GITHUB_OUTPUT, '');
    const ended = await cli(['issues', ...args], { cwd, env: { GITHUB_OUTPUT, ...runner, ...env } });
    return { ...ended, log: ended.stdout + ended.stderr, outputs: outputsIn(GITHUB_OUTPUT) };
  }

  function event(name: string, payload: object, env: Variables = {}, flags: string[] = []) {
    const GITHUB_EVENT_PATH = join(directory, `event-${++jobs}.json`);
    writeFileSync(GITHUB_EVENT_PATH, JSON.stringify(payload));
    const isForDiscussions = name === 'discussion' || flags.includes('--discussions');
    const token = hub.env({ contents: 'read', issues: isForDiscussions ? 'read' : 'write', discussions: 'read' });
    return job(['event', ...flags], { ...token, GITHUB_EVENT_NAME: name, GITHUB_EVENT_PATH, ...env }).then((ended) => ({
      ...ended,
      tasks: JSON.parse(ended.outputs.tasks ?? '[]') as { name: string; number: number }[],
    }));
  }

  function analyze(tasks: object[], env: Variables = model.env('anthropic'), cwd?: string) {
    const token = hub.env({ contents: 'read', issues: 'read', discussions: 'read' });
    return job(['analyze'], { ...token, ...env, SALLYPORT_TASKS: JSON.stringify(tasks) }, cwd);
  }

  function apply(tasks: { name: string; number: number }[], results = '') {
    const writes = tasks[0]?.name === 'discussion-answer' ? 'discussions' : 'issues';
    const token = hub.env({ contents: 'read', issues: 'read', discussions: 'read', [writes]: 'write' });
    return job(['apply'], { ...token, SALLYPORT_TASKS: JSON.stringify(tasks), SALLYPORT_RESULTS: results });
  }

  /** The whole workflow. */
  async function run(name: string, payload: object, flags: string[] = []) {
    hub.clock.advance({ seconds: 5 });
    const { tasks, code, log } = await event(name, payload, {}, flags);
    if (tasks.length === 0) return { tasks, code, log, results: '' };
    const analysed = await analyze(tasks);
    const results = analysed.outputs.results ?? '';
    const applied = await apply(tasks, results);
    hub.clock.advance({ minutes: 1 });
    return { tasks, code: applied.code, log: log + analysed.log + applied.log, results };
  }

  const opening = (given?: Parameters<typeof addIssue>[1]) => {
    const issue = addIssue(repo, given);
    return { action: 'opened', issue: structuredClone(issue), sender: issue.user };
  };
  const commenting = (number: number, by: string, body: string) => {
    const comment = addComment(repo, number, by, body);
    return { action: 'created', issue: issueOf(repo, number), comment, sender: user(by) };
  };

  return {
    hub,
    repo,
    model,
    event,
    analyze,
    apply,
    run,
    opening,
    commenting,
    /** Commits the workflow, and sets what the runner would for it. */
    install() {
      const path = '.github/workflows/sallyport-issues.yml';
      hub.clock.advance({ minutes: 1 });
      addCommit(repo, 'Add Sallyport', { paths: [path] });
      hub.clock.advance({ minutes: 1 });
      runner.GITHUB_WORKFLOW_REF = `${repo.name}/${path}@refs/heads/main`;
    },
    open: (given?: Parameters<typeof addIssue>[1]) => run('issues', opening(given)),
    say: (number: number, by: string, body: string) => run('issue_comment', commenting(number, by, body)),
    edit(number: number, by: string, change: Parameters<typeof editIssue>[3]) {
      const changes = editIssue(repo, number, by, change);
      return run('issues', { action: 'edited', issue: issueOf(repo, number), changes, sender: user(by) });
    },
    labelsOn: (number: number) =>
      issueOf(repo, number)
        .labels.map(({ name }) => name)
        .sort(),
    /** What the assistant posted. */
    posted: (number: number) =>
      commentsOf(repo, number)
        .filter(({ user }) => user.type === 'Bot')
        .map(({ body }) => body),
  };
}
