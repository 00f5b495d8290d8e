import { ACTION_FOLDER } from '../../config/action-paths.ts';
import { ENGINE_NAMES, type EngineName } from '../../config/engine-names.ts';
import type { Node } from '../../workflow/yaml.ts';

/** The steps of a workflow or of a composite action. */
export function stepsIn(root: Node): Node[] {
  return [...root.get('jobs').fields.values(), root.get('runs')].flatMap((holder) => holder.get('steps').items);
}

export const commandOf = (step: Node): string => step.get('with', 'command').text.trim().replace(/\s+/g, ' ');

/** The steps that run the repository's copy of the action, wherever the job has checked it out. */
export function stepsUsingCopy(root: Node): Node[] {
  return stepsIn(root).filter((step) => step.get('uses').text.replace(/\/$/, '').endsWith(`/${ACTION_FOLDER}`));
}

const isExpression = (word = ''): boolean => word.includes('${{');
const wordsOf = (line: string): string[] =>
  line
    .replace(/^sallyport /, '')
    .replace(/["']/g, '')
    .split(/[ =]/);

/** Those of the `known` commands that a command line can start. An expression can stand for any word. */
export function commandsIn(line: string, known: readonly string[]): string[] {
  const words = wordsOf(line);
  const computed = words.findIndex(isExpression);
  const startsWith = (name: string, length = Number.POSITIVE_INFINITY): boolean =>
    name.split(' ').every((word, at) => at >= length || words[at] === word);
  const [longest] = known.filter((name) => startsWith(name)).sort((a, b) => b.length - a.length);
  return known.filter((name) => name === longest || (computed >= 0 && startsWith(name, computed)));
}

/** The engines that a command line can name with `--engine`. */
export function enginesIn(line: string): EngineName[] {
  const named = wordsOf(line).filter((_word, at, words) => words[at - 1] === '--engine');
  return ENGINE_NAMES.filter((name) => named.some((word) => word === name || isExpression(word)));
}
