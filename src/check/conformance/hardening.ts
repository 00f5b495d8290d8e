import { INSTALL } from '../../scan/installation-rules.ts';
import { commandOf } from '../../setup/action/usage.ts';
import { actionOf, unpinnedMessage } from '../../workflow/action.ts';
import { embeddedIn } from '../../workflow/expression.ts';
import type { Definition } from '../../workflow/model.ts';
import { type Node, parseYaml } from '../../workflow/yaml.ts';
import { type Problem, problem } from '../problem.ts';
import { scopesBeyond } from './narrowing.ts';

/** An installed workflow beside what `init` would write. */
export interface Pair extends Definition {
  template: Node;
}

interface JobPair {
  path: string;
  id: string;
  job: Node;
  /** Missing for a job that was added. */
  template: Node;
  steps: readonly Node[];
  permissions: Node;
}

const MODEL_COMMAND = /^(?:detect|(?:review|issues) analyze)\b/;
const POSTS = /\bgh\s+(?:pr|issue)\s+(?:comment|review)\b/;
const CHECKS_OUT = /\b(?:gh\s+pr\s+checkout|git\s+(?:checkout|switch|merge|pull|worktree))\b/;
const DEFAULT_BRANCH = /^(?:\$\{\{\s*github\.event\.repository\.default_branch\s*\}\})?$/;
const EVENT_FIELD =
  /\bgithub\.(?:head_ref|event\.(?:pull_request|issue|comment|review|discussion|workflow_run)\b(?!\.(?:number|id)\b)[\w.]*)/i;
const SECRET = /\bsecrets\b(?:\.\w+)?/gi;

const expressionsIn = (node: Node): string[] =>
  node.scalars().flatMap(({ text }) => embeddedIn(text).map(({ code }) => code));

/** As `secrets.NAME`, or `secrets` where all of them or a computed one is read. */
export function secretsIn(node: Node): string[] {
  const named = expressionsIn(node).flatMap((code) => code.match(SECRET) ?? []);
  return [...new Set(named)].filter((name) => name.toLowerCase() !== 'secrets.github_token');
}

const actionIn = (node: Node): string => actionOf(node.get('uses').text).name;

function hasModel({ template }: JobPair): boolean {
  return template
    .get('steps')
    .items.some((step) => MODEL_COMMAND.test(commandOf(step)) || step.get('with', 'key').exists);
}

function writeScope(pair: JobPair): Problem[] {
  const { path, id, permissions, template } = pair;
  const writes = scopesBeyond(permissions, template.get('permissions')).filter((scope) => scope.includes('write'));
  const rule = hasModel(pair) ? INSTALL.analysisPrivilege : INSTALL.writeScope;
  return writes.map((scope) => problem(rule, path, `The job "${id}" has "${scope}".`, permissions.line));
}

function analysisPrivilege(pair: JobPair): Problem[] {
  if (!hasModel(pair)) return [];
  const { path, id, job, template, steps } = pair;
  const found = (what: string, { line }: Node): Problem =>
    problem(INSTALL.analysisPrivilege, path, `The job "${id}" has a model, and ${what}.`, line);
  const others = secretsIn(job).filter((name) => !secretsIn(template).includes(name));
  return [
    ...others.map((name) => found(`also holds ${name}`, job)),
    ...steps.filter((step) => POSTS.test(step.get('run').text)).map((step) => found('posts with gh', step)),
  ];
}

function foreignCode({ path, id, steps }: JobPair): Problem[] {
  const isForeign = (step: Node): boolean =>
    actionIn(step) === 'actions/checkout'
      ? step.get('with', 'repository').exists || !DEFAULT_BRANCH.test(step.get('with', 'ref').text)
      : CHECKS_OUT.test(step.get('run').text);
  const message = `The job "${id}" checks out something other than the default branch.`;
  return steps.filter(isForeign).map(({ line }) => problem(INSTALL.analysisOrigin, path, message, line));
}

function eventText({ path, id, steps }: JobPair): Problem[] {
  const texts = steps.flatMap((step) => [step.get('run'), ...step.get('with').scalars()]);
  return texts.flatMap((node) =>
    expressionsIn(node)
      .flatMap((code) => EVENT_FIELD.exec(code)?.[0] ?? [])
      .map((field) => problem(INSTALL.eventText, path, `The job "${id}" pastes ${field} into a step.`, node.line)),
  );
}

function unpinned({ path, job, steps }: JobPair): Problem[] {
  return [job, ...steps].flatMap((node) => {
    const { text, line } = node.get('uses');
    const action = actionOf(text);
    return action.pinned ? [] : [problem(INSTALL.unpinned, path, unpinnedMessage(action), line)];
  });
}

function ungatedWrites({ path, id, template, steps, permissions }: JobPair): Problem[] {
  if (!permissions.scalars().some(({ text }) => text.startsWith('write'))) return [];
  const deedOf = (step: Node): string => actionIn(step) || step.get('run').text;
  const known = new Set(template.get('steps').items.map(deedOf));
  const message = `The job "${id}" can write, and has a step that goes round the gate.`;
  return steps
    .filter((step) => !known.has(deedOf(step)))
    .map(({ line }) => problem(INSTALL.ungatedWrite, path, message, line));
}

function exposed(path: string, node: Node, where: string): Problem[] {
  return secretsIn(node).map((name) => problem(INSTALL.keyExposure, path, `${name} stands in ${where}.`, node.line));
}

function keyExposure({ path, id, job, steps }: JobPair): Problem[] {
  // The agent's own action can get its key in no other way than as an input.
  const inputsOf = (step: Node): Node[] =>
    [...step.get('with').fields].flatMap(([name, node]) => (name === 'key' ? [] : node));
  return [
    ...exposed(path, job.get('env'), `the environment of the whole job "${id}"`),
    ...steps
      .flatMap((step) => [step.get('run'), ...inputsOf(step)])
      .flatMap((node) => exposed(path, node, `a script or an input of the job "${id}"`)),
  ];
}

function defaultPermissions({ path, root }: Pair): Problem[] {
  const permissions = root.get('permissions');
  const rule = INSTALL.defaultPermissions;
  if (!permissions.exists) return [problem(rule, path, 'The workflow sets no top-level permissions.')];
  return scopesBeyond(permissions, parseYaml('contents: read')).map((scope) =>
    problem(rule, path, `Every job gets "${scope}" by default.`, permissions.line),
  );
}

const JOB_LINES = [writeScope, analysisPrivilege, foreignCode, eventText, unpinned, ungatedWrites, keyExposure];

/** The lines of ASDD's hardening checklist that hold for the workflows of every flow. */
export function hardening(pair: Pair): Problem[] {
  const { path, root, template } = pair;
  const jobs = [...root.get('jobs').fields].map(
    ([id, job]): JobPair => ({
      path,
      id,
      job,
      template: template.get('jobs', id),
      steps: job.get('steps').items,
      permissions: (job.get('permissions').exists ? job : root).get('permissions'),
    }),
  );
  return [
    ...defaultPermissions(pair),
    ...exposed(path, root.get('env'), 'the environment of the whole workflow'),
    ...jobs.flatMap((job) => JOB_LINES.flatMap((line) => line(job))),
  ];
}
