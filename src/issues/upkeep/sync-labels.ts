import type { Label } from '../../config/labels.ts';
import type { Action } from '../../gate/actions.ts';
import type { Grant } from '../../gate/grant.ts';
import { hasStatus } from '../../github/errors.ts';
import { hasName } from '../../github/issues.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { namesOf } from '../labels.ts';

const ISSUE_TYPES = `query ($owner: String!, $repo: String!) {
  repository(owner: $owner, name: $repo) { issueTypes(first: 100) { nodes { name } } }
}`;

interface TypesAnswer {
  repository: { issueTypes: { nodes: { name: string }[] } | null };
}

export function labelsGrant(labels: readonly Label[]): Grant {
  const permits = [{ target: 'label:*', actions: ['define-label'] }] as const;
  return { stage: 'issues sync-labels', permits, labels: namesOf(labels) };
}

/** Optional, so that a label that GitHub refuses holds up no other. */
export function planLabels(labels: readonly Label[]): Action[] {
  return labels.flatMap(({ name, color, description }): Action[] =>
    color ? [{ kind: 'define-label', name, color, description, optional: true }] : [],
  );
}

async function isAssignable(github: GitHubReader, assignee: string): Promise<boolean> {
  try {
    await github.get('/repos/{owner}/{repo}/assignees/{assignee}', { assignee });
    return true;
  } catch (error) {
    if (hasStatus(error, 404)) return false;
    throw error;
  }
}

/** What GitHub would pass over in silence when the assistant uses these labels. */
export async function* readWarnings(github: GitHubReader, labels: readonly Label[]): AsyncGenerator<string> {
  for (const owner of new Set(labels.flatMap(({ owners }) => owners))) {
    if (!(await isAssignable(github, owner))) yield `The owner "${owner}" cannot be assigned in this repository.`;
  }
  const wanted = new Set(labels.map(({ issue_type }) => issue_type).filter(Boolean));
  if (wanted.size === 0) return;
  const { issueTypes } = (await github.query<TypesAnswer>(ISSUE_TYPES)).repository;
  const known = issueTypes?.nodes.map(({ name }) => name) ?? [];
  for (const type of wanted) {
    if (!hasName(known, type)) yield `The issue type "${type}" does not exist in this repository.`;
  }
}
