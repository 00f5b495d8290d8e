// What `check` needs of the workflow rules to audit a whole repository.
export { auditJobs, worstOfEach } from './rules/workflow/audit.ts';
export { wayToAgent } from './rules/workflow/checks/agents.ts';
export { warnsOnly } from './rules/workflow/checks/gates.ts';
export { sharedCaches, unpinnedActions } from './rules/workflow/checks/supply.ts';
export type { Weakness } from './rules/workflow/weakness.ts';
