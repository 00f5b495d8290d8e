import { ContextAccess, type Expr, Literal } from '@actions/expressions/ast';
import type { Finding } from '../scan/finding.ts';
import { foldLookalikes, stripInvisible } from '../text/fold.ts';
import { accessOf, embeddedIn, parseExpression, pathOf } from '../workflow/expression.ts';
import type { Node } from '../workflow/yaml.ts';
import { STATUS_CONTEXT } from './workflows.ts';

/** Facts of a run that are numbers, hashes, or words that GitHub or the repository's owner picks. */
const FIXED_FACT =
  /^github\.(?:event_name|job|sha|actor|base_ref|ref_type|repository\w*|run_\w+|event\.action|event\..*\b(?:number|sha|id))$/;

const fold = (text: string): string => foldLookalikes(stripInvisible(text).toLowerCase()).replace(/\s/g, '');

/** The text around the expressions, and the expressions. */
function split(text: string): { pieces: string[]; expressions: Expr[] } {
  const embedded = embeddedIn(text);
  const pieces = [...embedded, undefined].map((next, at) => text.slice(embedded[at - 1]?.end ?? 0, next?.start));
  return { pieces, expressions: embedded.flatMap(({ code }) => parseExpression(code) ?? []) };
}

/** Whether the name can come out as ours, given some value for each of its expressions. */
function canSpell(name: string): boolean {
  const wanted = fold(STATUS_CONTEXT);
  const [first = '', ...pieces] = split(name).pieces.map(fold);
  const last = pieces.pop();
  if (last === undefined) return first === wanted;
  return wanted.startsWith(first) && wanted.endsWith(last) && pieces.every((piece) => wanted.includes(piece));
}

/** The strings and the contexts that an expression is made of. */
function leavesOf(expression: Expr): Expr[] {
  const { root } = accessOf(expression);
  if (root instanceof Literal || root instanceof ContextAccess) return [expression];
  const isExpression = (value: unknown): value is Expr => typeof (value as Expr | undefined)?.accept === 'function';
  return Object.values(root).flat().filter(isExpression).flatMap(leavesOf);
}

function ingredientsOf(texts: readonly string[]): { words: string; contexts: string[] } {
  const parts = texts.map(split);
  const leaves = parts.flatMap(({ expressions }) => expressions).flatMap(leavesOf);
  const literals = leaves.map((leaf) => (leaf instanceof Literal ? leaf.literal.coerceString() : ''));
  const words = fold([...parts.flatMap(({ pieces }) => pieces), ...literals].join(''));
  return { words, contexts: leaves.flatMap((leaf) => pathOf(leaf) ?? []) };
}

/**
 * Certain if the job holds the words of our name, or takes its name from something that a pull request's author
 * writes, such as the branch or a job's output. A matrix that another job computes is common, and only a suspect.
 */
function likenessOf(job: Node): Finding['confidence'] | undefined {
  const name = job.get('name').text;
  if (!canSpell(name)) return undefined;
  const own = ingredientsOf([name]);
  const usesMatrix = own.contexts.some((path) => /^(?:matrix|strategy)\b/.test(path));
  const matrix = ingredientsOf(
    usesMatrix
      ? job
          .get('strategy')
          .scalars()
          .map(({ text }) => text)
      : [],
  );
  const isAuthors = (path: string): boolean => /^github\b/.test(path) && !FIXED_FACT.test(path);
  const isOutput = (path: string): boolean => /^needs\b/.test(path) && !path.endsWith('.result');
  const holdsWords = STATUS_CONTEXT.split('/').every((word) => (own.words + matrix.words).includes(fold(word)));
  const all = [...own.contexts, ...matrix.contexts];
  if (holdsWords || all.some(isAuthors) || own.contexts.some(isOutput)) return 'certain';
  return all.some(isOutput) ? 'suspect' : undefined;
}

export interface Namesake {
  id: string;
  line: number;
  confidence: Finding['confidence'];
}

/**
 * The jobs of a workflow whose check could pass for our status. Branch protection tells checks apart by name and app,
 * and every workflow runs as the same app.
 */
export function jobsNamedLikeStatus(workflow: Node): Namesake[] {
  return [...workflow.get('jobs').fields].flatMap(([id, job]) => {
    const confidence = likenessOf(job);
    return confidence ? { id, line: job.get('name').line, confidence } : [];
  });
}
