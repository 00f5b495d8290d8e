import type { Agent } from '../scan/rules/workflow/agents.ts';
import type { Way } from '../scan/rules/workflow/audience.ts';
import { wayToAgent } from '../scan/rules/workflow/checks/agents.ts';
import { type Holdings, holdingsOf, isPrivileged } from '../scan/rules/workflow/holdings.ts';
import type { Job } from '../scan/rules/workflow/model.ts';

/** How a stranger's text reaches an agent in a job that has something to lose. */
export interface AttackPath {
  workflow: string;
  job: string;
  way: Way;
  agent: Pick<Agent, 'name' | 'shell' | 'unread'>;
  holdings: Holdings;
}

export function attackPaths(jobs: readonly Job[]): AttackPath[] {
  return jobs.flatMap((job) =>
    job.steps.flatMap((step) => {
      const [way, { agent }] = [wayToAgent(step), step];
      if (!way || !agent || !isPrivileged(holdingsOf(job))) return [];
      return { workflow: job.workflow.path, job: job.id, way, agent, holdings: holdingsOf(job) };
    }),
  );
}
