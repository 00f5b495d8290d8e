import { UNSEEN_KEY } from '../../../../workflow/fragments.ts';
import type { Job, Step } from '../../../../workflow/model.ts';
import type { Node } from '../../../../workflow/yaml.ts';
import { WORKFLOW } from '../rules.ts';
import { WARN_ONLY, warnOnlyAt } from '../warn-only.ts';
import type { Weakness } from '../weakness.ts';
import { anyOf, type Check } from './check.ts';

const PUBLISHING_JOB = 'safe_outputs';
const GATE_NAME = /sallyport|threat-detect/;
const GATE_COMMAND = /\bsallyport(?:\.c?js)?(?:@\S+)? (?:detect|scan)\b|(?:^|[\s/])threat-detect\s/;

/** Whether gh-aw compiled the job's workflow. */
export function isCompiled({ workflow: { path, root } }: Job): boolean {
  return /\.lock\.ya?ml$/.test(path) || (root.get('jobs', 'activation').exists && root.get('jobs', 'agent').exists);
}

function weak(path: string, line: number, evidence: string, message: string): Weakness {
  return { rule: WORKFLOW.weakGate, confidence: 'suspect', message, path, line, evidence, identity: evidence };
}

export function warnsOnly({ node, steps, workflow }: Job): Weakness[] {
  const settings = [node, ...steps.map((step) => step.node)].map((holder) =>
    holder.get('env', WARN_ONLY.toLowerCase()),
  );
  const setting = settings.findLast(({ text }) => text.toLowerCase() === 'true');
  return setting ? [{ ...warnOnlyAt(setting.line), path: workflow.path, identity: '' }] : [];
}

function missingDetection({ id, node, workflow }: Job): Weakness[] {
  const jobs = workflow.root.get('jobs');
  if (id !== PUBLISHING_JOB || !jobs.get('agent').exists || workflow.root.get(UNSEEN_KEY).exists) return [];
  // Some versions of gh-aw detect inside the agent's job.
  if (jobs.get('detection').exists || /detection/.test(node.get('if').text)) return [];
  return [weak(workflow.path, node.line, 'safe_outputs:', "The agent's output is published with no threat detection.")];
}

function isGate({ script, action, node }: Step): boolean {
  const asAction =
    action.name.includes('sallyport') &&
    node
      .get('with')
      .scalars()
      .some(({ text }) => /^(?:detect|scan)\b/.test(text));
  return asAction || script.commandsIf(GATE_NAME).some(({ text }) => GATE_COMMAND.test(text));
}

function ignoredVerdict(step: Step, job: Job): Weakness[] {
  const is = (value: string, node: Node): boolean => node.text.replace(/[${}\s]/g, '') === value;
  const swallowed = step.script.commands.find(({ text, mayFail }) => mayFail && GATE_COMMAND.test(text));
  if (swallowed) return [weak(step.path, swallowed.line, swallowed.evidence, "The check's exit code is thrown away.")];
  return [step.node, job.node].flatMap((node) => {
    const [condition, lenient] = [node.get('if'), node.get('continue-on-error')];
    if (is('false', condition)) return [weak(step.path, condition.line, 'if: false', 'The check never runs.')];
    return is('true', lenient)
      ? [weak(step.path, lenient.line, 'continue-on-error: true', 'A failed check stops nothing.')]
      : [];
  });
}

/** Jobs that can write, and start whatever the gate's job decided. */
function bypasses({ id, workflow }: Job): Weakness[] {
  return [...workflow.root.get('jobs').fields].flatMap(([name, other]) => {
    const { text, line } = other.get('if');
    const follows = other
      .get('needs')
      .names()
      .some((need) => need.toLowerCase() === id);
    const writes =
      other.get('permissions', 'contents').text === 'write' || other.get('permissions').text === 'write-all';
    if (
      !follows ||
      !writes ||
      !/always\(\)|!\s*cancelled\(\)/.test(text) ||
      text.toLowerCase().includes(`needs.${id}.`)
    )
      return [];
    return [weak(workflow.path, line, `if: ${text}`, `The job "${name}" writes even when the check in "${id}" fails.`)];
  });
}

function findWeakGates(job: Job): Weakness[] {
  // gh-aw lets its detector's step fail, and decides in a later one.
  const gates = isCompiled(job) ? [] : job.steps.filter(isGate);
  return [
    ...missingDetection(job),
    ...gates.flatMap((step) => ignoredVerdict(step, job)),
    ...(gates.length > 0 ? bypasses(job) : []),
  ];
}

const HAS_GATE = anyOf(GATE_NAME, PUBLISHING_JOB);

export const weakGates: Check = { applies: ({ text }) => HAS_GATE.test(text), find: findWeakGates };
