import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import type { EngineName } from '../../../src/config/engine-names.ts';
import { runCli } from '../cli.ts';
import { addArtifact, addJob, addRun, runEvent, type StoredRun } from '../github/actions.ts';
import { filesOf } from '../github/contents.ts';
import { hostGit } from '../github/git.ts';
import { startGitHub } from '../github/index.ts';
import { repositoryView } from '../github/repository.ts';
import { type Permissions, user } from '../github/world.ts';
import { type Script, startModel } from '../model/server.ts';
import { type Files, scratch, scratchRepository } from '../scratch.ts';
import { NOWHERE, runAct } from './act.ts';
import { webhook } from './payloads.ts';
import { deploys, isTriggered, type Payload, provisioned, titleOf, type Workflow } from './workflow.ts';

const WORKFLOW_FOLDER = '.github/workflows';

export interface Installation {
  /** The arguments of `sallyport init`. */
  init: string[];
  script: Script;
  engine?: EngineName;
  /** In the repository before `init` runs. */
  files?: Files;
}

export interface Run extends Awaited<ReturnType<typeof runAct>> {
  /** As GitHub's API has it. */
  stored: StoredRun;
}

/** The address of a server on loopback that answers every request. */
async function startOpenHost() {
  const server = createServer((_request, response) => response.end()).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

function filesIn(folder: string) {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const named = paths.map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(named.map((path) => [path.slice(folder.length + 1), readFileSync(path)]));
}

/** A repository on the stand-in with Sallyport merged into its default branch, and GitHub Actions around it. */
export async function install({ init, script, engine = 'anthropic', files = {} }: Installation) {
  const [hub, model, openHost] = await Promise.all([startGitHub(), startModel(script), startOpenHost()]);
  const { repo } = hub;
  const local = scratchRepository({ 'README.md': '# Example\n', ...files });
  const { code, stderr } = await runCli(['init', ...init, '--engine', engine], { cwd: local.directory });
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  local.commit({}, 'Install Sallyport');
  const hosted = hostGit(repo, local.directory);

  const variables = Object.entries(model.env(engine));
  const isKey = ([name]: [string, string]) => name.endsWith('_KEY');
  /** Tests may change these between runs. */
  const settings = {
    vars: {
      SALLYPORT_PROBE_BLOCKED: NOWHERE,
      SALLYPORT_PROBE_REACHABLE: openHost,
      SALLYPORT_PROBE_PAUSE: '0',
    } as Record<string, string>,
    secrets: { sallyport: Object.fromEntries(variables.filter(isKey)) } as Record<string, Record<string, string>>,
    env: Object.fromEntries(variables.filter((pair) => !isKey(pair))),
    actions: {} as Record<string, string>,
  };
  const disabled = new Set<string>();
  /** The jobs for which GitHub has listed a deployment. */
  const deployments: string[] = [];

  /** Makes the stand-in's branches and files those of the local repository. */
  function push() {
    local.git('push', '--quiet', '--force', '--all', hosted);
    filesOf(repo).clear();
    for (const path of local.git('ls-tree', '-r', '--name-only', 'main').trim().split('\n')) {
      if (!/\/action\//.test(path)) filesOf(repo).set(path, local.git('show', `main:${path}`));
    }
  }

  function workflowsAt(revision: string) {
    const paths = local.git('ls-tree', '--name-only', revision, `${WORKFLOW_FOLDER}/`).split('\n').filter(Boolean);
    return paths.map((path) => ({ path, workflow: parse(local.git('show', `${revision}:${path}`)) as Workflow }));
  }

  async function runWorkflow(path: string, workflow: Workflow, event: string, payload: Payload): Promise<Run> {
    const head = payload.pull_request?.head ?? { sha: local.git('rev-parse', 'main').trim(), ref: 'main' };
    const isFork = (head.repo?.full_name ?? repo.name) !== repo.name;
    const stored = addRun(repo, {
      path,
      event,
      name: workflow.name,
      display_title: titleOf(workflow, payload),
      head_sha: head.sha,
      head_branch: head.ref,
      head_repository: head.repo?.full_name,
      actor: payload.sender.login,
    });
    const readOnly = (permissions: Permissions) =>
      Object.fromEntries(Object.keys(permissions).map((scope) => [scope, 'read']));
    const token = (permissions: Permissions) => hub.token(isFork ? readOnly(permissions) : permissions);
    const artifacts = scratch();
    const result = await runAct({
      workflow: provisioned(workflow, { token, secrets: isFork ? {} : settings.secrets }),
      event,
      payload,
      vars: settings.vars,
      actions: settings.actions,
      env: {
        ...settings.env,
        GITHUB_API_URL: hub.url,
        GITHUB_SERVER_URL: hub.url,
        GITHUB_REPOSITORY: repo.name,
        GITHUB_REF: payload.pull_request ? `refs/pull/${payload.number}/merge` : 'refs/heads/main',
        GITHUB_RUN_ID: String(stored.id),
        GITHUB_TRIGGERING_ACTOR: payload.sender.login,
        SHA_REF: head.sha,
        MERGE_COMMIT: payload.pull_request?.merge_commit_sha ?? '',
        ARTIFACTS: artifacts,
      },
    });
    deployments.push(...Object.keys(result.jobs).filter((id) => workflow.jobs[id] && deploys(workflow.jobs[id])));
    const isSkipped = result.conclusion === 'success' && Object.keys(result.jobs).length === 0;
    stored.conclusion = isSkipped ? 'skipped' : result.conclusion;
    for (const [name, ended] of Object.entries(result.jobs))
      addJob(repo, stored, { name, conclusion: ended as 'success' });
    for (const name of readdirSync(artifacts)) addArtifact(repo, stored, name, filesIn(join(artifacts, name)));
    hub.clock.advance({ seconds: 20 });
    return { ...result, stored };
  }

  /** One hop: the workflows that this event starts. A pull request runs its own head's. */
  async function start(event: string, facts: Payload, only = /./) {
    const repository = { ...repositoryView(repo), default_branch: 'main', fork: false };
    const payload = webhook(event, { sender: user('maintainer'), ...facts, repository });
    const runs: Run[] = [];
    for (const { path, workflow } of workflowsAt(facts.pull_request?.head.sha ?? 'main')) {
      const isWanted = only.test(path) && !disabled.has(path) && isTriggered(workflow, event, payload);
      if (isWanted) runs.push(await runWorkflow(path, workflow, event, payload));
    }
    return runs;
  }

  /** The next hop: what the end of this run starts. */
  const after = ({ stored }: Run) => start('workflow_run', runEvent(repo, stored));

  /** These runs, and all that follow from them, in order. */
  async function finish(runs: Run[]): Promise<Run[]> {
    const all = [...runs];
    for (const run of all) all.push(...(await after(run)));
    return all;
  }

  /** Sixty days without a commit: GitHub disables each workflow that has a schedule, whatever else starts it. */
  function goQuiet() {
    hub.clock.advance({ days: 60 });
    for (const { path, workflow } of workflowsAt('main')) if ('schedule' in workflow.on) disabled.add(path);
  }

  push();
  const fire = async (...event: Parameters<typeof start>) => finish(await start(...event));
  return {
    hub,
    repo,
    model,
    local,
    hosted,
    openHost,
    ...settings,
    deployments,
    goQuiet,
    push,
    start,
    after,
    finish,
    fire,
  };
}

export type Site = Awaited<ReturnType<typeof install>>;

/** Checks which jobs of each run ran and how they ended, and shows the logs if they differ. */
export function expectJobs(runs: Run[], jobs: Record<string, 'success' | 'failure'>[]) {
  const logs = runs.map(({ log }) => log).join('\n');
  expect(
    runs.map((run) => run.jobs),
    logs,
  ).toEqual(jobs);
}
