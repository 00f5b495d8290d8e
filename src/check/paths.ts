import { wayToAgent } from '../scan/workflows.ts';
import type { Agent } from '../workflow/agents.ts';
import type { Way } from '../workflow/audience.ts';
import { type Holdings, holdingsOf, isPrivileged } from '../workflow/holdings.ts';
import type { Job } from '../workflow/model.ts';

/** How a stranger's text reaches an agent in a job that has something to lose. */
export interface AttackPath {
  workflow: string;
  job: string;
  way: Way;
  agent: Pick<Agent, 'name' | 'shell' | 'doubt'>;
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
