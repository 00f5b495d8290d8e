import { LimitReached } from '../text/budget.ts';
import { actionOf } from './action.ts';
import { agentOfAction, agentOfScript } from './agents.ts';
import { afterStep, behind, mayBeGate, through, type Way } from './audience.ts';
import type { Definition, Job, Neighbours, Step } from './model.ts';
import { bindResults } from './outputs.ts';
import { inOrder, openWays, waysToJob } from './reach.ts';
import { Script } from './script.ts';
import { Scope } from './sources.ts';
import { Node } from './yaml.ts';

/** @limit Jobs and steps of a workflow, with its local calls written out | The workflow is unexamined. */
const MAX_STEPS = 20_000;
/** @limit Local actions and workflows that call one another | The workflow is unexamined. */
const MAX_CALL_DEPTH = 10;

/** What a workflow gets from its triggers, or from the job that calls it. */
interface Start {
  triggers: readonly string[] | undefined;
  ways: readonly Way[];
  permissions: Node;
  inputs: Scope;
  depth: number;
}

/** The state of a job while its steps are read. */
interface Run {
  steps: Step[];
  variables: Scope;
  conditions: readonly string[];
}

const firstGiven = (...nodes: Node[]): Node => nodes.find(({ exists }) => exists) ?? Node.MISSING;

function bindMatrix(matrix: Node, scope: Scope): void {
  for (const row of [matrix, ...matrix.get('include').items]) {
    for (const [key, value] of row.fields) {
      scope.bind(`matrix.${key}`, [...(scope.lookUp(`matrix.${key}`) ?? []), ...scope.ofNode(value)].slice(-256));
    }
  }
}

function inputsOf(declared: Node, given: Node, caller: Scope, outer?: Scope): Scope {
  const scope = new Scope(outer);
  for (const [name, input] of declared.fields) scope.bind(`inputs.${name}`, caller.ofNode(input.get('default')));
  scope.bindAll('inputs', given, caller);
  for (const [name, input] of declared.fields) {
    if (/^(?:number|boolean)$/.test(input.get('type').text)) scope.bind(`inputs.${name}`, []);
  }
  return scope;
}

class Walk {
  readonly jobs: Job[] = [];
  readonly #neighbours: Neighbours | undefined;
  #stepsRead = 0;

  constructor(neighbours: Neighbours | undefined) {
    this.#neighbours = neighbours;
  }

  /** Gives a scope with the outputs of the workflow's jobs, as `jobs.ID.outputs.NAME`. */
  workflow(workflow: Definition, start: Start): Scope {
    const { root } = workflow;
    const shared = new Scope(start.inputs).bindAll('env', root.get('env'), start.inputs);
    const left = new Map<string, readonly Way[]>();
    for (const [id, node] of inOrder(root.get('jobs'))) {
      const ways = waysToJob(node, start.ways, left);
      const permissions = firstGiven(node.get('permissions'), root.get('permissions'), start.permissions);
      const scope = new Scope(shared);
      bindMatrix(node.get('strategy', 'matrix'), scope);
      scope.bindAll('env', node.get('env'), scope);
      const run: Run = { steps: [], variables: scope, conditions: [node.get('if').text] };
      const open = this.#steps({ path: workflow.path, root: node }, scope, ways, run, start.depth);
      // A job that tells maintainers from strangers may pass on the answer in its outputs.
      const sorts = node.get('outputs').exists && /author_association/i.test(node.get('if').text);
      left.set(id, sorts || mayBeGate(node) ? behind(`the choice that the job "${id}" makes`, open) : open);
      this.jobs.push({ id, workflow, node, triggers: start.triggers, permissions, steps: run.steps });
      const called = this.#call(node, scope, { ...start, ways, permissions });
      for (const [name, value] of (called?.outputs ?? node.get('outputs')).fields) {
        const sources = called ? called.scope.ofNode(value.get('value')) : scope.ofNode(value);
        for (const context of ['needs', 'jobs']) shared.bind(`${context}.${id}.outputs.${name}`, sources);
      }
    }
    return shared;
  }

  #open(node: Node, depth: number): Definition | undefined {
    const uses = node.get('uses').text.trim();
    if (++this.#stepsRead > MAX_STEPS) throw new LimitReached(`it has more than ${MAX_STEPS} jobs and steps`);
    if (!/^[.$]\//.test(uses)) return undefined;
    if (depth >= MAX_CALL_DEPTH) throw new LimitReached(`its local calls are nested more than ${MAX_CALL_DEPTH} deep`);
    return this.#neighbours?.open(uses);
  }

  #call(job: Node, scope: Scope, start: Start): { outputs: Node; scope: Scope } | undefined {
    const callee = this.#open(job, start.depth);
    if (!callee) return undefined;
    const declared = callee.root.get('on', 'workflow_call');
    const inputs = inputsOf(declared.get('inputs'), job.get('with'), scope);
    return {
      outputs: declared.get('outputs'),
      scope: this.workflow(callee, { ...start, inputs, depth: start.depth + 1 }),
    };
  }

  /** Gives the ways that are open after the last step. */
  #steps({ path, root }: Definition, outer: Scope, entry: readonly Way[], run: Run, depth: number): readonly Way[] {
    let open = entry;
    for (const node of root.get('steps').items) {
      const scope = new Scope(outer).bindAll('env', node.get('env'), outer);
      const action = actionOf(node.get('uses').text);
      const script = new Script(node.get('run'), scope);
      const read = this.#neighbours?.text?.bind(this.#neighbours);
      const agent = agentOfAction(action.name, node, scope, read) ?? agentOfScript(script, read);
      const conditions = [...run.conditions, node.get('if').text];
      const ways = through(node.get('if').text, open);
      const step = { path, node, action, scope, ways, conditions, script, agent };
      run.steps.push(step);
      bindResults(step, outer, run.variables);
      const local = this.#open(node, depth);
      if (local) {
        const inner = inputsOf(local.root.get('inputs'), node.get('with'), scope, scope);
        const after = this.#steps(
          { path: local.path, root: local.root.get('runs') },
          inner,
          ways,
          { ...run, conditions },
          depth + 1,
        );
        if (!node.get('if').exists) open = after;
        for (const [name, output] of local.root.get('outputs').fields) {
          outer.bind(`steps.${node.get('id').text}.outputs.${name}`, inner.ofNode(output.get('value')));
        }
      }
      open = afterStep(node, open);
    }
    return open;
  }
}

/** An action's steps, as the one job of a workflow whose triggers are not known. */
function asWorkflow({ path, root }: Definition): Definition {
  const jobs = new Node(1, { fields: new Map([['runs', root.get('runs')]]) });
  return { path, root: new Node(1, { fields: new Map([['jobs', jobs]]) }) };
}

/** The jobs of a workflow or an action, and of the local workflows that it calls. */
export function jobsOf(definition: Definition, neighbours?: Neighbours): Job[] {
  const { root } = definition;
  const on = root.get('on');
  const isKnown = on.exists && !on.names().includes('workflow_call');
  const walk = new Walk(neighbours);
  walk.workflow(root.get('runs').exists && !root.get('jobs').exists ? asWorkflow(definition) : definition, {
    triggers: isKnown ? on.names() : undefined,
    ways: [...openWays(on, neighbours), ...(isKnown ? [] : [{}])],
    permissions: Node.MISSING,
    inputs: inputsOf(root.get('inputs'), Node.MISSING, new Scope()),
    depth: 0,
  });
  return walk.jobs;
}
