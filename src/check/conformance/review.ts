import { jobsNamedLikeStatus } from '../../review/status-name.ts';
import { WORKFLOWS } from '../../review/workflows.ts';
import { INSTALL, STATUS_NAME } from '../../scan/installation-rules.ts';
import type { Rule } from '../../scan/rule.ts';
import { commandOf, stepsIn } from '../../setup/action/usage.ts';
import { scheduleName } from '../../setup/schedule.ts';
import { advisory, type Problem, problem } from '../problem.ts';
import { type Pair, secretsIn } from './hardening.ts';
import type { Installation } from './installation.ts';

type Stage = keyof typeof WORKFLOWS;

/** The stage's job must run its template's command, under no new condition, and fail when that does. */
function runsAlways({ path, root, template }: Pair, id: string, rule: Rule): Problem[] {
  const job = root.get('jobs', id);
  const wanted = template.get('jobs', id).get('steps').items.find(commandOf);
  const command = wanted ? commandOf(wanted) : '';
  const step = job.get('steps').items.find((candidate) => commandOf(candidate) === command);
  if (!step) return [problem(rule, path, `No job "${id}" runs "${command}".`, job.line)];
  const own = [template.get('jobs', id).get('if').text, wanted?.get('if').text];
  const conditions = [job.get('if'), step.get('if')].filter(({ text }, at) => text && text !== own[at]);
  const excuses = [job, step]
    .map((node) => node.get('continue-on-error'))
    .filter(({ text }) => text && text !== 'false');
  return [
    ...conditions.map(({ line }) => problem(rule, path, `A condition can skip "${command}".`, line)),
    ...excuses.map(({ line }) => problem(rule, path, `A failure of "${command}" is ignored.`, line)),
  ];
}

function follows({ path, root }: Pair, stage: Stage, rule: Rule): Problem[] {
  const on = root.get('on');
  const { name } = WORKFLOWS[stage];
  const followed = on.get('workflow_run');
  const others = followed
    .get('workflows')
    .names()
    .filter((other) => stage !== 'intake' || other !== scheduleName('review'));
  const isChained = others.join() === name && followed.names().every(isNoFilter);
  return [
    ...on
      .names()
      .filter((event) => event !== 'workflow_run')
      .map((event) => problem(INSTALL.analysisOrigin, path, `The workflow also starts on ${event}.`, on.line)),
    ...(isChained ? [] : [problem(rule, path, `It must follow every run of "${name}", and no other.`, on.line)]),
  ];
}

const isNoFilter = (key: string): boolean => !key.startsWith('branches');

function intake(pair: Pair): Problem[] {
  const on = pair.root.get('on');
  const isStarted = on.names().includes('pull_request');
  return [
    ...runsAlways(pair, 'intake', INSTALL.intake),
    ...(isStarted ? [] : [problem(INSTALL.intake, pair.path, 'Intake does not start on pull_request.', on.line)]),
  ];
}

function review(pair: Pair): Problem[] {
  const message = 'A step other than "review analyze" holds the key, so intake does not guard it.';
  return [
    ...follows(pair, 'intake', INSTALL.intakeFirst),
    ...(pair.root.get('jobs', 'analyze').exists
      ? []
      : [problem(INSTALL.status, pair.path, 'The analysis has no job.')]),
    ...stepsIn(pair.root)
      .filter((step) => secretsIn(step).length > 0 && !commandOf(step).startsWith('review analyze'))
      .map(({ line }) => problem(INSTALL.intakeFirst, pair.path, message, line)),
  ];
}

function publish(pair: Pair): Problem[] {
  const permissions = pair.root.get('jobs', 'publish').get('permissions');
  const lacking = problem(INSTALL.status, pair.path, 'The job "publish" lacks "statuses: write".', permissions.line);
  return [
    ...follows(pair, 'review', INSTALL.status),
    ...runsAlways(pair, 'publish', INSTALL.status),
    ...(permissions.get('statuses').text === 'write' ? [] : [lacking]),
  ];
}

/** The checklist's lines about one of the review's three workflows. */
export function reviewChain(pair: Pair): Problem[] {
  const checks: Record<string, (pair: Pair) => Problem[]> = {
    [WORKFLOWS.intake.path]: intake,
    [WORKFLOWS.review.path]: review,
    [WORKFLOWS.publish.path]: publish,
  };
  return checks[pair.path]?.(pair) ?? [];
}

/** The checklist's lines about the repository's other workflows. */
export function besideReview(installation: Installation): Problem[] {
  const { workflows } = installation.files;
  const isLinted = workflows
    .flatMap(({ root }) => stepsIn(root))
    .some((step) => /actionlint|super-linter|megalinter/i.test(step.get('uses').text + step.get('run').text));
  const found = isLinted
    ? []
    : [advisory(problem(INSTALL.actionlint, WORKFLOWS.intake.path, INSTALL.actionlint.summary))];
  for (const { path, root } of workflows) {
    for (const { id, line } of jobsNamedLikeStatus(root)) {
      found.push({ ...problem(STATUS_NAME, path, STATUS_NAME.summary, line), identity: id });
    }
  }
  return found;
}
