import type { Step } from './model.ts';
import { carried } from './shell.ts';
import { distinct, type Scope, type Source } from './sources.ts';

const TARGET = /GITHUB_(?:OUTPUT|ENV)|::set-output/;
const SETS = /^(?:echo|printf)\s+(?:-\w+\s+)?["']?(?:::set-output name=)?([\w-]+)(=|<<|::)(.*)/s;
const SETS_IN_SCRIPT =
  /core\.(setOutput|exportVariable)\(\s*['"`]([\w-]+)['"`]\s*,\s*context\.payload\.([\w.?]+)\s*\)/g;

/** What a shell step writes to GITHUB_OUTPUT and GITHUB_ENV, as `outputs.NAME` and `env.NAME`. */
function writtenByShell({ commands, node }: Step): Map<string, Source[]> {
  const written = new Map<string, Source[]>();
  if (!TARGET.test(node.get('run').text)) return written;
  // A group of lines is redirected at its end, so each line looks ahead for its file.
  const targets: (string | undefined)[] = [];
  for (let at = commands.length - 1; at >= 0; at--) {
    const target = TARGET.exec(commands[at]?.text ?? '')?.[0];
    targets[at] = target ? (target === 'GITHUB_ENV' ? 'env' : 'outputs') : targets[at + 1];
  }
  let block: { sources: Source[]; end: string } | undefined;
  for (const [at, { text, sources }] of commands.entries()) {
    if (block) {
      if (text.includes(block.end)) block = undefined;
      else block.sources.push(...carried(text, sources));
      continue;
    }
    const [, name, sign, value = ''] = SETS.exec(text) ?? [];
    if (!name || !targets[at]) continue;
    const path = `${targets[at]}.${name}`;
    const held = written.get(path) ?? [];
    written.set(path, held);
    if (sign === '<<') block = { sources: held, end: /\w+/.exec(value)?.[0] ?? 'EOF' };
    else held.push(...carried(value.replace(/\|\s*tee\b.*/, ''), sources));
  }
  return written;
}

/** Makes what a step hands on known to the steps after it: variables in `job`, outputs in `steps`. */
export function bindResults(step: Step, steps: Scope, job: Scope): void {
  const written = writtenByShell(step);
  const script = step.node.get('with', 'script').text;
  for (const [, call, name, field = ''] of script === '' ? [] : script.matchAll(SETS_IN_SCRIPT)) {
    const source: Source = { kind: 'context', name: `github.event.${field.replaceAll('?', '').toLowerCase()}` };
    written.set(`${call === 'setOutput' ? 'outputs' : 'env'}.${name}`, [source]);
  }
  const { name = '', outputs = [], closedFields } = step.agent ?? {};
  for (const output of outputs) written.set(`outputs.${output}`, [{ kind: 'model', name, closedFields }]);
  const id = step.node.get('id').text;
  for (const [path, sources] of written) {
    if (!path.startsWith('env.')) steps.bind(`steps.${id}.${path}`, distinct(sources));
    else for (const scope of [job, steps]) scope.bind(path, distinct(sources));
  }
}
