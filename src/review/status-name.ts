import { foldLookalikes, stripInvisible } from '../text/fold.ts';
import type { Node } from '../workflow/yaml.ts';
import { STATUS_CONTEXT } from './workflows.ts';

const EXPRESSION = /\$\{\{.*?\}\}/gs;
const LITERAL = /'([^']*)'/g;
const LONGEST_NAME = 1000;

const fold = (text: string): string => foldLookalikes(stripInvisible(text).toLowerCase()).replace(/\s/g, '');

/** Whether the name can come out as ours, given some value for each of its expressions. */
function canSpell(name: string, wanted: string): boolean {
  const [first = '', ...pieces] = name.split(EXPRESSION).map(fold);
  const last = pieces.pop();
  if (last === undefined) return first === wanted;
  return wanted.startsWith(first) && wanted.endsWith(last) && pieces.every((piece) => wanted.includes(piece));
}

/** A computed name counts only if the job also holds the words to build it from. */
function isNamedLikeStatus(job: Node): boolean {
  const short = job.get('name').text.replace(/\s+/g, ' ').slice(0, LONGEST_NAME);
  if (!canSpell(short, fold(STATUS_CONTEXT))) return false;
  const literalsOf = (expression: string): string => [...expression.matchAll(LITERAL)].map(([, text]) => text).join('');
  const values = job
    .get('strategy')
    .scalars()
    .map(({ text }) => text);
  const material = fold([short.replace(EXPRESSION, literalsOf), ...values].join());
  return STATUS_CONTEXT.split('/').every((word) => material.includes(fold(word)));
}

/**
 * The jobs of a workflow whose check would pass for our status, with the line of each. Branch protection tells checks
 * apart by name and app, and every workflow runs as the same app.
 */
export function jobsNamedLikeStatus(workflow: Node): { id: string; line: number }[] {
  return [...workflow.get('jobs').fields]
    .filter(([, job]) => isNamedLikeStatus(job))
    .map(([id, job]) => ({ id, line: job.get('name').line }));
}
