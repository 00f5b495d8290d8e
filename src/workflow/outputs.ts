import type { Step } from './model.ts';
import { sourcesOfPrinted } from './script.ts';
import { distinct, type Scope, type Source } from './sources.ts';

const TARGET = /GITHUB_(?:OUTPUT|ENV)|::set-output/;
const SETS = /^(::set-output name=)?([\w-]+)(=|<<|::)(.*)/s;
const SETS_IN_SCRIPT =
  /core\.(setOutput|exportVariable)\(\s*['"`]([\w-]+)['"`]\s*,\s*context\.payload\.([\w.?]+)\s*\)/g;

/** What a shell step writes to GITHUB_OUTPUT and GITHUB_ENV, as `outputs.NAME` and `env.NAME`. */
function writtenByShell({ script }: Step): Map<string, Source[]> {
  const written = new Map<string, Source[]>();
  if (!TARGET.test(script.node.text)) return written;
  let block: { sources: Source[]; end: string } | undefined;
  for (const { file = '', lines } of script.writes) {
    const isRunnerFile = TARGET.test(file);
    for (const line of lines) {
      const [, command, name, sign, value = ''] = SETS.exec(line.text) ?? [];
      if (block && isRunnerFile) {
        if (line.text.trim() === block.end) block = undefined;
        else block.sources.push(...sourcesOfPrinted([line]));
      } else if (name && (isRunnerFile || command)) {
        const path = `${file.includes('GITHUB_ENV') ? 'env' : 'outputs'}.${name}`;
        const held = [...(written.get(path) ?? []), ...sourcesOfPrinted([line])];
        written.set(path, held);
        // One `printf` can write the whole block.
        if (sign === '<<' && !/\\n|\n/.test(value)) block = { sources: held, end: value.trim() };
      }
    }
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
