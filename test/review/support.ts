import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CONFIG_PATH } from '../../src/config/source.ts';
import { STATUS_CONTEXT, WORKFLOWS } from '../../src/review/workflows.ts';
import { type Runner, runCli } from '../support/cli.ts';
import { addArtifact, addRun, runEvent, type StoredRun } from '../support/github/actions.ts';
import { commentsOf } from '../support/github/comments.ts';
import { filesOf } from '../support/github/contents.ts';
import { serveGit } from '../support/github/git.ts';
import { startGitHub } from '../support/github/index.ts';
import { addLabels } from '../support/github/labels.ts';
import { addPull, type StoredPull } from '../support/github/pulls.ts';
import { threadsOf } from '../support/github/reviews.ts';
import { statusesOf } from '../support/github/statuses.ts';
import { BOT } from '../support/github/world.ts';
import { type Script, startModel } from '../support/model/server.ts';
import { type Files, scratch, scratchRepository } from '../support/scratch.ts';
import { CLEAN, HUMAN, PERMISSIONS, SIGNED, titleAfter } from './fixtures.ts';

export const SUM = { 'src/sum.js': 'export function sum(a, b) {\n  return a + b;\n}\n' };

interface Opening {
  files?: Files;
  message?: string;
  body?: string;
  labels?: string[];
  by?: string;
  draft?: boolean;
  base?: string;
  sha?: string;
}

/** A repository with the review installed. Each stage runs with the token that its workflow gets, and no more. */
export async function startProject({
  settings = '',
  script = CLEAN as Script,
  engine = true,
  files = {} as Files,
  cli = runCli as Runner,
} = {}) {
  const [hub, model] = await Promise.all([startGitHub(), startModel(script)]);
  const { repo } = hub;
  const source = scratchRepository({ 'README.md': '# Example\n', ...files });
  const work = scratch();
  serveGit(repo, join(source.directory, '.git'));

  function configure(text: string) {
    filesOf(repo).set(CONFIG_PATH, `${engine ? '[engine]\nname = "anthropic"\n' : ''}[review]\n${text}`);
  }
  configure(settings);

  async function stage(name: keyof typeof PERMISSIONS, event: string, payload: object, env = {}, flags: string[] = []) {
    const cwd = scratch({ 'event.json': JSON.stringify(payload), outputs: '', summary: '' });
    const read = (file: string) => readFileSync(join(cwd, file), 'utf8');
    const runner = { GITHUB_OUTPUT: join(cwd, 'outputs'), GITHUB_STEP_SUMMARY: join(cwd, 'summary') };
    const variables = { ...hub.env(PERMISSIONS[name]), GITHUB_EVENT_NAME: event, GITHUB_EVENT_PATH: 'event.json' };
    const result = await cli(['review', name, ...flags], { cwd, env: { ...variables, ...runner, ...env } });
    const outputs = [...read('outputs').matchAll(/^(.+)<<.+\n(.*)/gm)].map(([, key, value]) => [key, value]);
    return { ...result, read, outputs: Object.fromEntries(outputs), summary: read('summary') };
  }

  function commitOn(parent: string, changed: Files, message = `Change it\n\n${SIGNED}`) {
    source.git('checkout', '--quiet', '--detach', parent);
    return source.commit(changed, message);
  }

  /** From a fork, as far as the API is concerned. */
  function open({ files = SUM, message, body = HUMAN, labels = ['fix'], base = 'main', sha, ...given }: Opening = {}) {
    const head = { sha: sha ?? commitOn('main', files, message), repo: { full_name: 'contributor/project' } };
    const pull = addPull(repo, { ...given, body, head, base: { ref: base } });
    addLabels(repo, pull.number, 'maintainer', labels);
    return pull;
  }

  function push(pull: StoredPull, changed: Files, message?: string) {
    pull.head.sha = commitOn(pull.head.sha, changed, message);
  }

  function wake(pull?: StoredPull, given: Partial<Parameters<typeof addRun>[1]> = {}) {
    hub.clock.advance({ minutes: 1 });
    const cause = pull
      ? { event: 'pull_request', head_sha: pull.head.sha, head_repository: 'contributor/project', actor: 'contributor' }
      : { event: 'schedule', head_sha: source.base };
    return addRun(repo, { path: WORKFLOWS.intake.path, ...cause, ...given });
  }

  /** The analysis run as GitHub starts it. Left at that, it is one that crashed. */
  function startAnalysis(intake: StoredRun) {
    const run = { path: WORKFLOWS.review.path, event: 'workflow_run', head_sha: source.base };
    return addRun(repo, { ...run, display_title: titleAfter(intake) });
  }

  async function analyze(intake: StoredRun, run = startAnalysis(intake), env = {}) {
    const identity = { GITHUB_RUN_ID: `${run.id}`, GITHUB_RUN_ATTEMPT: `${run.run_attempt}` };
    const variables = {
      ...model.env('anthropic'),
      ...identity,
      GITHUB_TRIGGERING_ACTOR: run.triggering_actor.login,
      ...env,
    };
    const result = await stage('analyze', 'workflow_run', runEvent(repo, intake), variables);
    if (result.code !== 0) throw new Error(result.stderr);
    const text = result.read('review.json');
    addArtifact(repo, run, result.outputs.artifact, { 'review.json': text });
    return { ...result, run, text };
  }

  const ledger = join(work, 'ledger.jsonl');
  const publish = (run: StoredRun, ...flags: string[]) =>
    stage('publish', 'workflow_run', runEvent(repo, run), {}, ['--ledger', ledger, ...flags]);
  const statusAt = (sha: string) => statusesOf(repo, sha).find(({ context }) => context === STATUS_CONTEXT);
  const ownComments = (pull: StoredPull) => commentsOf(repo, pull.number).filter(({ user }) => user.login === BOT);

  /** The chain from a wake-up call to the comment. */
  async function review(pull: StoredPull, intake = wake(pull), env = {}) {
    const before = model.requests.length;
    const analysis = await analyze(intake, undefined, env);
    const published = await publish(analysis.run);
    const { state, description } = statusAt(pull.head.sha) ?? {};
    const asked = model.requests.slice(before).map(({ text }) => text);
    return { analysis, published, asked, state, description, comment: ownComments(pull)[0]?.body ?? '' };
  }

  const threads = (pull: StoredPull) => threadsOf(repo, pull.number);
  const records = () =>
    readFileSync(ledger, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
  const acts = { configure, stage, commitOn, open, push, wake, startAnalysis, analyze, publish, review };
  return { hub, repo, model, source, statusAt, ownComments, threads, records, ...acts };
}
