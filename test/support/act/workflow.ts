import { join } from 'node:path';
import { data, Evaluator, Lexer, Parser } from '@actions/expressions';
import type { Permissions } from '../github/world.ts';

interface Step {
  id?: string;
  name?: string;
  uses?: string;
  run?: string;
  if?: string;
  with?: Record<string, unknown>;
  env?: Record<string, string>;
}

export interface Job {
  'runs-on': string;
  'timeout-minutes'?: number;
  permissions?: Permissions;
  environment?: string | { name: string; deployment?: boolean };
  outputs?: Record<string, string>;
  env?: Record<string, string>;
  steps: Step[];
}

export interface Workflow {
  name: string;
  'run-name'?: string;
  on: Record<string, { types?: string[]; workflows?: string[] } | null>;
  permissions?: Permissions;
  concurrency?: { group: string; queue?: string };
  jobs: Record<string, Job>;
}

// biome-ignore lint/suspicious/noExplicitAny: any webhook's payload.
export type Payload = Record<string, any>;

/** Filters on branches and paths are not applied. */
export function isTriggered({ on }: Workflow, event: string, { action, workflow_run }: Payload) {
  const { types = [action], workflows = [workflow_run?.name] } = on[event] ?? {};
  return event in on && types.includes(action) && workflows.includes(workflow_run?.name);
}

/** The run's title, by GitHub's own evaluator. */
export function titleOf(workflow: Workflow, event: Payload) {
  const contexts = JSON.parse(JSON.stringify({ github: { event }, inputs: event.inputs ?? {} }), data.reviver);
  const title = workflow['run-name']?.replace(/\$\{\{(.+?)\}\}/g, (_, expression) => {
    const parsed = new Parser(new Lexer(expression).lex().tokens, ['github', 'inputs'], []).parse();
    return new Evaluator(parsed, contexts).evaluate().coerceString();
  });
  return title || workflow.name;
}

export interface Provisions {
  token(permissions: Permissions): string;
  /** By environment. A job gets those of the environment that it names. */
  secrets: Record<string, Record<string, string>>;
}

const environmentOf = ({ environment }: Job) => (typeof environment === 'object' ? environment.name : environment);

/** GitHub lists a deployment for each run of such a job. */
export const deploys = ({ environment }: Job) =>
  typeof environment === 'object' ? environment.deployment !== false : environment !== undefined;

/** act passes on every output, so a last step drops those that the runner would. */
function withMasks(job: Job, secrets: string[]): Job {
  const outputs = Object.entries(job.outputs ?? {});
  if (outputs.length === 0) return job;
  const env = {
    JOB_SECRETS: JSON.stringify(secrets),
    OUTPUT_NAMES: JSON.stringify(outputs.map(([name]) => name)),
    ...Object.fromEntries(outputs.map(([, value], at) => [`OUTPUT_${at}`, value])),
  };
  const masking = { id: 'masked', if: 'always()', env, run: `node '${join(import.meta.dirname, 'job-outputs.cjs')}'` };
  const kept = outputs.map(([name]) => [name, `\${{ steps.masked.outputs.${name} }}`]);
  return { ...job, steps: [...job.steps, masking], outputs: Object.fromEntries(kept) };
}

/**
 * act has one token and one set of secrets for a whole run, so each job's own are written into a copy. The copy has no
 * `concurrency.queue` and no `environment.deployment`, which act does not know.
 */
export function provisioned(workflow: Workflow, { token, secrets }: Provisions) {
  const provision = (job: Job): Job => {
    const JOB_TOKEN = token(job.permissions ?? workflow.permissions ?? {});
    const own = secrets[environmentOf(job) ?? ''] ?? {};
    const text = JSON.stringify(job)
      .replaceAll('${{ github.token }}', JOB_TOKEN)
      .replace(/\$\{\{ secrets\.(\w+) \}\}/g, (_, name) => own[name] ?? '');
    const filled = withMasks(JSON.parse(text), [JOB_TOKEN, ...Object.values(own)]);
    return { ...filled, environment: environmentOf(job), env: { ...filled.env, JOB_TOKEN } };
  };
  const jobs = Object.entries(workflow.jobs).map(([id, job]) => [id, provision(job)]);
  const concurrency = workflow.concurrency && { ...workflow.concurrency, queue: undefined };
  return { ...workflow, concurrency, jobs: Object.fromEntries(jobs) } as Workflow;
}
