import { embeddedIn, parseExpression } from '../../../workflow/expression.ts';
import type { Job } from '../../../workflow/model.ts';
import { PLAIN_PATH, Scope, type Source } from '../../../workflow/sources.ts';
import { agents } from './checks/agents.ts';
import { forkCode } from './checks/fork-code.ts';
import { weakGates } from './checks/gates.ts';
import { textInScripts } from './checks/scripts.ts';
import { secretDumps } from './checks/secrets.ts';
import type { Weakness } from './weakness.ts';

const CHECKS = [textInScripts, forkCode, agents, secretDumps, weakGates];

/** One for each rule and line: a step that several jobs share is judged by its worst use. */
export function worstOfEach(weaknesses: readonly Weakness[]): Weakness[] {
  const worst = new Map<string, Weakness>();
  for (const weakness of weaknesses) {
    const key = `${weakness.rule.id} ${weakness.line} ${weakness.path}`;
    const known = worst.get(key);
    if (!known || (known.confidence === 'suspect' && weakness.confidence === 'certain')) worst.set(key, weakness);
  }
  return [...worst.values()];
}

/** The rules that judge both a repository and a change to one of its files. */
export function auditJobs(jobs: readonly Job[]): Weakness[] {
  return worstOfEach(jobs.flatMap((job) => CHECKS.flatMap((check) => check.find(job))));
}

/** In a quoted YAML string, an escape can stand for any letter, and a word can run over two lines. */
const ESCAPE = /\\(?:x[0-7]|u00[0-7]|U000000[0-7]|(?<=[^\s"']\\)\r?\n)/;

/** Whether any check could find something in this text. */
export function isWorthParsing(text: string): boolean {
  if (ESCAPE.test(text)) return true;
  const scope = new Scope();
  const sources: Source[] = [];
  // Each is read by itself, so that a stray quote in a comment swallows none.
  for (const piece of text.split('${{').slice(1)) {
    const code = embeddedIn(`\${{${piece}`)[0]?.code;
    // YAML's quoting or folding has changed how it reads.
    if (
      code === undefined ||
      /''[^\s)]/.test(piece.slice(0, code.length + 4)) ||
      !(PLAIN_PATH.test(code) || parseExpression(code))
    )
      return true;
    sources.push(...scope.ofCode(code));
  }
  const workflow = { text, sources };
  return CHECKS.some((check) => check.applies(workflow));
}
