import { describeWay, easiest } from '../../../../workflow/audience.ts';
import { type Command, plainPath } from '../../../../workflow/commands.ts';
import { canHold } from '../../../../workflow/condition.ts';
import { eventTextOf } from '../../../../workflow/event-text.ts';
import { embeddedIn } from '../../../../workflow/expression.ts';
import { UNSEEN_KEY } from '../../../../workflow/fragments.ts';
import { describeHoldings } from '../../../../workflow/holdings.ts';
import type { Job, Step } from '../../../../workflow/model.ts';
import { Script, sourcesOfPrinted } from '../../../../workflow/script.ts';
import type { Source } from '../../../../workflow/sources.ts';
import type { Node } from '../../../../workflow/yaml.ts';
import { WORKFLOW } from '../rules.ts';
import type { Weakness } from '../weakness.ts';
import { anyOf, type Check } from './check.ts';

/** Inputs that an action runs as code. */
const SCRIPT_INPUTS: readonly [RegExp, string[]][] = [
  [/^actions\/github-script$|^appleboy\/ssh-action$|^$/, ['script']],
  [/^azure\/(?:cli|powershell)$/, ['inlinescript']],
  [/^nick-(?:fields|invision)\/retry$/, ['command', 'on_retry_command']],
  [
    /^(?:addnab\/docker-run-action|uraimo\/run-on-arch-action|vmactions\/[\w-]+|cross-platform-actions\/action)$/,
    ['run'],
  ],
  [
    /^(?:reactivecircus\/android-emulator-runner|jannekem\/run-python-script-action|amadevus\/pwsh-script)$/,
    ['script'],
  ],
  [/^(?:mikefarah\/yq|devcontainers\/ci)$/, ['cmd', 'runcmd']],
];

/** A place where a value becomes code. */
interface Sink {
  line: number;
  evidence: string;
  /** How the script names the value. */
  via: string;
  /** `data`: only a line break gets out. `value`: JSON is safe there. */
  position: 'code' | 'data' | 'value';
  doubt?: string | undefined;
}

/** Outputs that give away a model's step which a patch does not show. */
const UNSEEN_MODEL =
  /^steps\.(?:[^.]+\.outputs\.(?:final-message|gemini_response)|(?:ai|[^.]*(?:inference|llm|gemini|claude|codex|copilot)[^.]*)\.outputs\.(?:response|summary))$/;

/** The triggers on which a step can run. */
function triggersOf({ conditions }: Step, { triggers }: Job): string[] | undefined {
  return triggers?.filter((event) =>
    conditions.every((condition) => canHold(condition, (path) => (path === 'github.event_name' ? event : undefined))),
  );
}

function isFromModel({ kind, name }: Source, job: Job): boolean {
  return (
    kind === 'model' || (kind !== 'literal' && job.workflow.root.get(UNSEEN_KEY).exists && UNSEEN_MODEL.test(name))
  );
}

/** Whether a stranger or a model wrote it, on any trigger. Few values are, so this is asked before a script is read. */
function isForeign(source: Source, job: Job): boolean {
  return isFromModel(source, job) || eventTextOf(source, undefined) !== undefined;
}

function judge(source: Source, sink: Sink, step: Step, job: Job): Weakness[] {
  const isModel = isFromModel(source, job);
  const text = isModel ? { multiline: true, doubt: undefined } : eventTextOf(source, triggersOf(step, job));
  if (!text || (source.json && sink.position !== 'code')) return [];
  const doubt =
    sink.doubt ??
    text.doubt ??
    (source.reshaped ? 'A command works on it first, which may make it harmless.' : undefined) ??
    (sink.position === 'data' && !text.multiline
      ? 'It is one line, in a place where the shell expands nothing.'
      : undefined);
  const origin = isModel ? `The output of ${source.name}` : `Text from outside (${source.name})`;
  const route = sink.via.toLowerCase().includes(source.name) ? '' : `, by way of ${sink.via}`;
  const way = easiest(step.ways);
  const parts = [
    way?.event && `${describeWay(way)}.`,
    `${origin} becomes part of a script${route}.`,
    doubt,
    describeHoldings(job),
  ];
  const { line, evidence } = sink;
  const rule = isModel ? WORKFLOW.modelOutput : WORKFLOW.eventText;
  const message = parts.filter(Boolean).join(' ');
  return [
    {
      rule,
      confidence: doubt ? 'suspect' : 'certain',
      message,
      path: step.path,
      line,
      evidence,
      identity: source.name,
    },
  ];
}

function pastedInto(script: Node, isShell: boolean, step: Step, job: Job): Weakness[] {
  const embedded = embeddedIn(script.text);
  if (!embedded.some(({ code }) => step.scope.ofCode(code).some((source) => isForeign(source, job)))) return [];
  const rows = script.text.split('\n');
  const shell = script === step.script.node ? step.script : new Script(script, step.scope);
  const doubt = step.node.get(UNSEEN_KEY).exists
    ? 'The patch does not show whether these lines are a script.'
    : undefined;
  let [row, rowStart] = [0, 0];
  return embedded.flatMap(({ code, start }, index) => {
    while (rowStart + (rows[row]?.length ?? 0) < start) rowStart += (rows[row++]?.length ?? 0) + 1;
    const text = rows[row] ?? '';
    const lead = text.slice(Math.max(0, start - rowStart - 200), start - rowStart);
    const isData = (isShell && shell.isInQuotedDocument(start)) || (isShell ? /^\s*#/ : /^\s*\/\//).test(text);
    const position = isData
      ? 'data'
      : !isShell && /(?:^|[=:(,[])\s*$/.test(lead) && !/[`]/.test(lead)
        ? 'value'
        : 'code';
    const evidence = (lead + text.slice(start - rowStart, start - rowStart + 300)).trim();
    const sink: Sink = { line: script.lineOfExpression(index), evidence, via: code, position, doubt };
    return step.scope.ofCode(code).flatMap((source) => judge(source, sink, step, job));
  });
}

const FETCHES_TEXT = /\b(?:issue|pr)\s+view\b/;

/** A variable is data until the script hands it to an interpreter. */
function evaluated(step: Step, job: Job): Weakness[] {
  const { script, agent } = step;
  const commands =
    agent || script.isGiven((source) => isForeign(source, job)) ? script.commands : script.commandsIf(FETCHES_TEXT);
  return commands.flatMap(({ evidence, line, args, evaluates, nameSources }) => {
    const isWholeScript = commands.length === 1 && args.length === 0;
    // What is pasted in with `${{ }}` is judged where it stands.
    const held = [...evaluates, ...(isWholeScript ? nameSources : [])].filter(
      ({ via, kind }) => via ?? kind !== 'context',
    );
    return held.flatMap((source) =>
      judge(source, { line, evidence, via: source.via ?? 'the same line', position: 'code' }, step, job),
    );
  });
}

function evaluatedInJavaScript(script: Node, step: Step, job: Job): Weakness[] {
  const call =
    /\b(?:eval|Function|execSync|exec\.exec)\(\s*(?:`[^`]{0,200}?\$\{\s*)?(process\.env|context\.payload)\.([\w.]+)/;
  if (script.text === '' || !call.test(script.text)) return [];
  return script.text.split('\n').flatMap((text, row) => {
    const [, holder, name = ''] = call.exec(text) ?? [];
    if (!holder) return [];
    const path = `${holder === 'process.env' ? 'env' : 'github.event'}.${name.toLowerCase()}`;
    const sink: Sink = {
      line: script.lineOfRow(row),
      evidence: text.trim(),
      via: `${holder}.${name}`,
      position: 'code',
    };
    const sources = step.scope.lookUp(path) ?? [{ kind: 'context', name: path }];
    return sources.flatMap((source) => judge(source, sink, step, job));
  });
}

function fileRunBy({ program, args, text }: Command): string | undefined {
  if (text.startsWith('./')) return plainPath(text.split(' ', 1)[0] ?? '');
  const isInterpreter = /^(?:(?:ba|z|da|pw)?sh|python3?|node|perl|ruby|source|\.)$/.test(program);
  return isInterpreter ? plainPath(args.find((arg) => arg[0] !== '-') ?? '') : undefined;
}

/** An agent's answer that is saved to a file, which the job then runs. */
function savedAndRun(job: Job): Weakness[] {
  const answers = new Map<string | undefined, Source>();
  return job.steps.flatMap((step) => {
    for (const { file, lines } of step.agent ? step.script.writes : []) {
      const answer = sourcesOfPrinted(lines).find(({ kind }) => kind === 'model');
      if (file !== undefined && answer) answers.set(plainPath(file), answer);
    }
    return (answers.size > 0 ? step.script.commands : []).flatMap((command) => {
      const file = fileRunBy(command);
      const answer = answers.get(file);
      const { line, evidence } = command;
      return answer && file ? judge(answer, { line, evidence, via: file, position: 'code' }, step, job) : [];
    });
  });
}

/** Event text and model output that become code. */
function findInScripts(job: Job): Weakness[] {
  const inSteps = job.steps.flatMap((step) => {
    const inputs = SCRIPT_INPUTS.find(([action]) => action.test(step.action.name))?.[1] ?? [];
    const isJavaScript = step.action.name === 'actions/github-script' || step.action.name === '';
    return [
      ...pastedInto(step.node.get('run'), !/python|node/.test(step.node.get('shell').text), step, job),
      ...inputs.flatMap((name) => pastedInto(step.node.get('with', name), !isJavaScript, step, job)),
      ...evaluated(step, job),
      ...(isJavaScript ? evaluatedInJavaScript(step.node.get('with', 'script'), step, job) : []),
    ];
  });
  return [...inSteps, ...savedAndRun(job)];
}

// What a model wrote needs an agent in the file, which is the sign of another check.
const READS_TEXT = anyOf(FETCHES_TEXT, 'context.payload');

export const textInScripts: Check = {
  applies: ({ text, sources }) =>
    READS_TEXT.test(text) ||
    sources.some((source) => UNSEEN_MODEL.test(source.name) || eventTextOf({ ...source, json: true }, undefined)),
  find: findInScripts,
};
