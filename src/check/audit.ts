import type { Weakness } from '../scan/workflows.ts';
import { auditJobs, sharedCaches, unpinnedActions, warnsOnly, worstOfEach } from '../scan/workflows.ts';
import type { Definition, Job, Neighbours } from '../workflow/model.ts';
import { jobsOf } from '../workflow/walk.ts';
import type { WorkflowFiles } from './files.ts';
import { type AttackPath, attackPaths } from './paths.ts';

const isOnlyCalled = ({ root }: Definition): boolean => root.get('on').names().join() === 'workflow_call';

/** What is called is judged with its callers' triggers and conditions, and by itself only if nothing here calls it. */
function allJobs(files: WorkflowFiles): Job[] {
  const called = new Set<Definition | undefined>();
  const neighbours: Neighbours = {
    named: (name) => files.named(name),
    text: (path) => files.text(path),
    open(uses) {
      const definition = files.open(uses);
      called.add(definition);
      return definition;
    },
  };
  const read = (definition: Definition): Job[] =>
    files.attempt(definition.path, () => jobsOf(definition, neighbours)) ?? [];
  const started = files.workflows.filter((workflow) => !isOnlyCalled(workflow)).flatMap(read);
  const others = [...files.workflows.filter(isOnlyCalled), ...files.actions()];
  return [...started, ...others.flatMap((definition) => (called.has(definition) ? [] : read(definition)))];
}

/** The paths from a stranger's text to damage, in any repository's workflows. */
export function audit(files: WorkflowFiles): { weaknesses: Weakness[]; paths: AttackPath[] } {
  const jobs = allJobs(files);
  const inEach = jobs.flatMap(
    (job) =>
      files.attempt(job.workflow.path, () => [...auditJobs([job]), ...unpinnedActions(job), ...warnsOnly(job)]) ?? [],
  );
  const caches = files.attempt('.github/workflows', () => sharedCaches(jobs)) ?? [];
  const paths = jobs.flatMap((job) => files.attempt(job.workflow.path, () => attackPaths([job])) ?? []);
  return { weaknesses: worstOfEach([...inEach, ...caches]), paths };
}
