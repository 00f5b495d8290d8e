import { lazy } from '../text/memo.ts';
import { INSTALL, STATUS_NAME } from './installation-rules.ts';
import { KNOWN_SECRET } from './known-secrets.ts';
import type { ChangeRules, Rule } from './rule.ts';
import { injectionRules } from './rules/injection/index.ts';
import { BEHAVIOURS } from './rules/patch/behaviour/index.ts';
import { patchRules } from './rules/patch/index.ts';
import { POLICY } from './rules/policy/rules.ts';
import { secretRules } from './rules/secret/index.ts';
import { workflowRules } from './rules/workflow/index.ts';
import type { Task } from './tasks/task.ts';

export const CHANGE_RULES: readonly ChangeRules<Task>[] = [...patchRules, ...workflowRules];

/** Listed at the first call, which a plain scan never makes. */
export const allRules = lazy((): readonly Rule[] => {
  const listed = [injectionRules, { rules: BEHAVIOURS.map(({ rule }) => rule) }, ...CHANGE_RULES, secretRules].flatMap(
    ({ rules }) => rules,
  );
  return [...new Set([...listed, ...Object.values(POLICY), KNOWN_SECRET, STATUS_NAME, ...Object.values(INSTALL)])];
});
