import { addEvent, issueOf, reachIssue, type StoredLabel } from './issue-store.ts';
import { atMost, found, Reply, type Resource, refusal, route } from './route.ts';
import { perRepo, type Repo, same } from './world.ts';

export const labelsOf = perRepo((): StoredLabel[] => []);

/** With `holds`, a label that comes with a rationale waits for approval, and the answer is still 200. */
export const suggestionsOf = perRepo(() => ({ holds: false, pending: [] as string[] }));

const findLabel = (labels: StoredLabel[], wanted: string) => labels.find(({ name }) => same(name, wanted));

export function defineLabel(repo: Repo, name: string, { color = 'ededed', description = null as string | null } = {}) {
  atMost(50, 'name', name);
  atMost(100, 'description', description);
  if (findLabel(labelsOf(repo), name) || !/^[\da-f]{6}$/i.test(color)) throw refusal(422, 'Validation Failed');
  const label = { id: ++repo.lastId, name, color, description };
  labelsOf(repo).push(label);
  return label;
}

/** Like GitHub, it defines a label that does not exist yet. */
export function addLabels(repo: Repo, number: number, by: string, names: readonly string[]) {
  const issue = issueOf(repo, number);
  for (const name of names) {
    if (findLabel(issue.labels, name)) continue;
    const label = findLabel(labelsOf(repo), name) ?? defineLabel(repo, name);
    issue.labels.push(label);
    addEvent(repo, issue, by, 'labeled', { label: { name: label.name, color: label.color } });
  }
}

export function removeLabel(repo: Repo, number: number, by: string, name: string) {
  const issue = issueOf(repo, number);
  const label = found(findLabel(issue.labels, name));
  issue.labels = issue.labels.filter((other) => other !== label);
  addEvent(repo, issue, by, 'unlabeled', { label: { name: label.name, color: label.color } });
}

export const labels: Resource = {
  routes: [
    route('get', '/repos/{owner}/{repo}/labels', ({ repo, need, page }) => {
      need('read', 'issues', 'pull-requests');
      return page(labelsOf(repo));
    }),
    route('post', '/repos/{owner}/{repo}/labels', ({ repo, need, body }) => {
      need('write', 'issues', 'pull-requests');
      return defineLabel(repo, body.name, body);
    }),
    route('patch', '/repos/{owner}/{repo}/labels/{name}', ({ repo, need, params, body }) => {
      need('write', 'issues', 'pull-requests');
      atMost(100, 'description', body.description);
      const label = found(findLabel(labelsOf(repo), params.name));
      const { new_name: name = label.name, color = label.color, description = label.description } = body;
      return Object.assign(label, { name, color, description });
    }),
    route('post', '/repos/{owner}/{repo}/issues/{issue_number}/labels', (call) => {
      const issue = reachIssue(call, 'write');
      const given = (call.body as { labels: (string | { name: string })[] }).labels;
      const { holds, pending } = suggestionsOf(call.repo);
      for (const label of given) {
        if (typeof label !== 'string' && holds) pending.push(label.name);
        else addLabels(call.repo, issue.number, call.login, [typeof label === 'string' ? label : label.name]);
      }
      return new Reply(200, issue.labels);
    }),
    route('delete', '/repos/{owner}/{repo}/issues/{issue_number}/labels/{name}', (call) => {
      const issue = reachIssue(call, 'write');
      removeLabel(call.repo, issue.number, call.login, call.params.name);
      return issue.labels;
    }),
  ],
};
