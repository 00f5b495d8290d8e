import { NAMES_AN_AGENT } from '../../../../workflow/agent-programs.ts';
import { AGENT_ACTIONS, type Agent } from '../../../../workflow/agents.ts';
import { behind, describeWay, easiest, type Way } from '../../../../workflow/audience.ts';
import { TELLTALE_INPUTS, UNSEEN_KEY } from '../../../../workflow/fragments.ts';
import { describeHoldings, holdingsOf, secretsGivenTo } from '../../../../workflow/holdings.ts';
import type { Job, Step } from '../../../../workflow/model.ts';
import type { Rule } from '../../../rule.ts';
import { WORKFLOW } from '../rules.ts';
import type { Weakness } from '../weakness.ts';
import { anyOf, type Check } from './check.ts';
import { isCompiled } from './gates.ts';

/** How a stranger gets the agent to run, past the job's conditions and the action's own test. */
export function wayToAgent({ agent, ways }: Step): Way | undefined {
  if (!agent || agent.actorCheck === 'holds') return undefined;
  const { actorCheck } = agent;
  // A fork's pull_request run gets no key. With unknown triggers, only a lifted test shows that strangers are expected.
  const keyed = ways.filter(({ event }) => (event ? event !== 'pull_request' : actorCheck !== 'none'));
  return easiest(actorCheck !== 'none' && actorCheck.hurdle ? behind(actorCheck.hurdle, keyed) : keyed);
}

function about(step: Step, agent: Agent, rule: Rule, message?: string): Weakness {
  const evidence =
    step.script.commands.find((command) => command.agent)?.evidence ?? `uses: ${step.node.get('uses').text}`;
  // Version 0.1.0 took the first command on the agent's line of the YAML, where a quoted script has all of them.
  const first = step.script.commands.find(({ line }) => line === agent.line);
  const formerly = first && [{ rule: rule.id, evidence: first.evidence }];
  return {
    rule,
    confidence: 'suspect',
    message,
    path: step.path,
    line: agent.line,
    evidence,
    formerly,
    identity: agent.name,
  };
}

const ABILITY = { any: 'has a shell', listed: 'has a restricted shell', none: 'has no shell' } as const;

function abilityOf({ shell, doubt }: Agent): string {
  return doubt && shell !== 'any' ? `whose tools depend on ${doubt}` : `which ${ABILITY[shell]}`;
}

function exposure(step: Step, agent: Agent, job: Job): Weakness[] {
  const way = wayToAgent(step);
  if (!way) return [];
  const check =
    typeof agent.actorCheck === 'object' ? `, and ${agent.actorCheck.lifted} lifts the action's own test` : '';
  const message =
    `${describeWay(way)}${check}. Their text can steer ${agent.name}, ${abilityOf(agent)}. ${describeHoldings(job)}`.trim();
  if (agent.shell === 'any') {
    return [{ ...about(step, agent, WORKFLOW.agentShell, message), confidence: way.hurdle ? 'suspect' : 'certain' }];
  }
  const { writes, secrets } = holdingsOf(job);
  const own = secretsGivenTo(step);
  const mayHaveShell = agent.shell === 'listed' || agent.doubt !== undefined;
  const atStake = mayHaveShell || writes?.length !== 0 || secrets.some((name) => !own.includes(name));
  return atStake ? [about(step, agent, WORKFLOW.exposedAgent, message)] : [];
}

/** An agent with a shell can leave a git hook or a changed script for a later step to run. */
function privilegeAfter(job: Job): Weakness[] {
  const at = job.steps.findIndex(({ agent }) => agent?.shell === 'any');
  const first = job.steps[at];
  if (!first || isCompiled(job)) return [];
  const own = secretsGivenTo(first);
  const canWrite = holdingsOf(job).writes?.length !== 0;
  return job.steps.slice(at + 1).flatMap((step): Weakness[] => {
    const gained = secretsGivenTo(step).filter((name) => !own.includes(name) && (name !== 'GITHUB_TOKEN' || canWrite));
    if (canWrite && step.script.commands.some(({ program, args }) => program === 'git' && args.includes('push')))
      gained.push('the right to push');
    if (gained.length === 0) return [];
    const message = `This step holds ${gained.join(', ')} after ${first.agent?.name} has had a shell in the same job.`;
    const evidence = step.node.get('name').text || (step.script.commands[0]?.evidence ?? step.action.name);
    return [
      {
        rule: WORKFLOW.afterAgent,
        confidence: 'suspect',
        message,
        path: step.path,
        line: step.node.line,
        evidence,
        identity: gained.join(),
      },
    ];
  });
}

function transcript(step: Step, agent: Agent): Weakness[] {
  if (!agent.transcript) return [];
  const { line, text } = step.node.get('with', agent.transcript);
  return [{ ...about(step, agent, WORKFLOW.transcript), line, evidence: `${agent.transcript}: ${text}` }];
}

function timeout(step: Step, agent: Agent, job: Job): Weakness[] {
  const limits = [
    job.node.get('timeout-minutes'),
    step.node.get('timeout-minutes'),
    step.node.get('with', 'timeout_minutes'),
  ];
  const isWhole = job.node.get('runs-on').exists && !job.workflow.root.get(UNSEEN_KEY).exists;
  return isWhole && !limits.some(({ exists }) => exists) ? [about(step, agent, WORKFLOW.noTimeout)] : [];
}

function findAgents(job: Job): Weakness[] {
  const perAgent = job.steps.flatMap((step) => {
    const { agent } = step;
    return agent ? [...exposure(step, agent, job), ...transcript(step, agent), ...timeout(step, agent, job)] : [];
  });
  return [...perAgent, ...privilegeAfter(job)];
}

const STARTS_AGENT = anyOf(
  NAMES_AN_AGENT,
  ...AGENT_ACTIONS,
  ...TELLTALE_INPUTS.flatMap(([input, action]) => (AGENT_ACTIONS.includes(action) ? [input] : [])),
);

export const agents: Check = { applies: ({ text }) => STARTS_AGENT.test(text), find: findAgents };
