import { canHold } from '../../../../workflow/condition.ts';
import { embeddedIn } from '../../../../workflow/expression.ts';
import type { Node } from '../../../../workflow/yaml.ts';
import { agentNamedIn } from '../agents.ts';
import { describeWay, easiest } from '../audience.ts';
import { eventTextOf } from '../event-text.ts';
import { UNSEEN_KEY } from '../fragments.ts';
import { describeHoldings } from '../holdings.ts';
import type { Job, Step, Weakness } from '../model.ts';
import { WORKFLOW } from '../rules.ts';
import { heredocRows, variablesIn } from '../shell.ts';
import type { Source } from '../sources.ts';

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
  const heredocs = isShell ? heredocRows(rows) : [];
  const doubt = step.node.get(UNSEEN_KEY).exists
    ? 'The patch does not show whether these lines are a script.'
    : undefined;
  let [row, rowStart] = [0, 0];
  return embedded.flatMap(({ code, start }, index) => {
    while (rowStart + (rows[row]?.length ?? 0) < start) rowStart += (rows[row++]?.length ?? 0) + 1;
    const text = rows[row] ?? '';
    const lead = text.slice(Math.max(0, start - rowStart - 200), start - rowStart);
    const isData = heredocs[row] === 'quoted' || (isShell ? /^\s*#/ : /^\s*\/\//).test(text);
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

const INTERPRETER = '(?:sudo )?(?:(?:ba|z|da)?sh|pwsh|python3?|node|perl|ruby)';
/** Each captures the part of a line that is run as code. */
const EVALUATES = [
  /(?:^|[;&|(]\s*|\b(?:then|do) )(?:eval|iex|Invoke-Expression) ([^;&|]*)/i,
  new RegExp(String.raw`\b${INTERPRETER} (?:-\w*[ce]|-Command|<<<) ?("(?:[^"\\]|\\.){0,2000}|\$\S+)`),
  new RegExp(String.raw`^(.*)\|\s*${INTERPRETER}(?: -s?)?\s*(?:$|[;&|>])`),
];
const WHOLE_SCRIPT = /^("?\$\{?\w+\}?"?)$/;

/** A variable is data until the script hands it to an interpreter. */
function evaluated(step: Step, job: Job): Weakness[] {
  const forms = step.commands.length === 1 ? [...EVALUATES, WHOLE_SCRIPT] : EVALUATES;
  return step.commands.flatMap(({ text, line, variables, sources }) => {
    if (!sources.some((source) => isForeign(source, job))) return [];
    const code = forms
      .map((form) => form.exec(text.slice(0, 4000))?.[1] ?? '')
      .join('\n')
      .trim();
    const sink = (via: string): Sink => ({ line, evidence: text, via, position: 'code' });
    if (agentNamedIn(code) && !/^\s*"(?!\$\()/.test(code))
      return sources.flatMap((source) => judge(source, sink('the same line'), step, job));
    return variablesIn(code).flatMap((name) =>
      (variables.get(name) ?? []).flatMap((source) => judge(source, sink(`$${name}`), step, job)),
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

const SAVES = /\s>>?\s*["']?(?:\.\/)?([\w./-]{1,200})["']?$/;
const RUNS_FILE = new RegExp(
  String.raw`(?:^|[;&] ?)(?:(?:${INTERPRETER}|source|\.) (?:-[eux]+ )?["']?(?:\.\/)?|\.\/)([\w./-]{1,200})`,
);

/** An agent's answer that is saved to a file, which the job then runs. */
function savedAndRun(job: Job): Weakness[] {
  if (!job.steps.some(({ agent }) => agent)) return [];
  const answers = new Map<string, Source>();
  return job.steps.flatMap((step) =>
    step.commands.flatMap(({ text, line, sources: [source] }) => {
      const run = answers.size > 0 ? (RUNS_FILE.exec(text)?.[1] ?? '') : '';
      const answer = answers.get(run);
      const saved = source?.kind === 'model' && agentNamedIn(text) && SAVES.exec(text)?.[1];
      if (saved) answers.set(saved, { ...source, reshaped: text.includes('|', text.search(/ (?:-|exec|run)/)) });
      return answer ? judge(answer, { line, evidence: text, via: run, position: 'code' }, step, job) : [];
    }),
  );
}

/** Event text and model output that become code. */
export function textInScripts(job: Job): Weakness[] {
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
