import { hasStatus, orMissing } from '../../github/errors.ts';
import { hasName, type Issue, labelNames, sameName } from '../../github/issues.ts';
import type { RequestBody } from '../../github/routes.ts';
import type { GitHubWriter } from '../../github/writer.ts';
import { sanitizeLine } from '../../markdown/sanitize.ts';
import { UserError } from '../../text/errors.ts';
import { HeldError } from '../errors.ts';
import { type Prepare, plainLine, type Write } from './step.ts';

const ISSUE = '/repos/{owner}/{repo}/issues/{issue_number}';
const MILESTONES = '/repos/{owner}/{repo}/milestones';

/** GitHub answers 200 to some changes that it does not make, so each answer is checked. */
function dropped(what: string): UserError {
  return new UserError(
    `GitHub accepted ${what}, but did not set it.`,
    'Check that it exists and that the token may set it.',
  );
}

function change(issue: Issue, fields: RequestBody<'patch', typeof ISSUE>): Write {
  return async (writer) => {
    Object.assign(issue, await writer.send('patch', ISSUE, { issue_number: issue.number, ...fields }));
    if (fields.type && !sameName(issue.type?.name, String(fields.type))) throw dropped('the type');
    if (fields.milestone && issue.milestone?.number !== fields.milestone) throw dropped('the milestone');
  };
}

const absentLabels = (issue: Issue, names: readonly string[]): string[] =>
  names.filter((name) => !hasName(labelNames(issue), name));

async function postLabels(
  writer: GitHubWriter,
  issue: Issue,
  names: string[],
  { rationale, isOpinion }: { rationale?: string; isOpinion?: boolean } = {},
): Promise<void> {
  const labels = rationale ? names.map((name) => ({ name, rationale })) : names;
  try {
    issue.labels = await writer.send('post', `${ISSUE}/labels`, { issue_number: issue.number, labels });
  } catch (error) {
    // Older servers know no reasons for labels.
    if (!(rationale && hasStatus(error, 422))) throw error;
    return postLabels(writer, issue, names);
  }
  const absent = absentLabels(issue, names);
  if (absent.length === 0) return;
  const what = `the label ${absent.join(', ')}`;
  if (!rationale) throw dropped(what);
  if (isOpinion) throw new HeldError(what);
  await postLabels(writer, issue, absent);
}

export const addLabels: Prepare<'add-labels'> = (action, policy) => {
  const reason = action.reason && sanitizeLine(action.reason, policy);
  return {
    content: [action.labels.join(', '), reason].filter(Boolean).join('\n'),
    async missing(view) {
      const issue = await view.issue(action.issue);
      const absent = absentLabels(issue, action.labels);
      const intent = { rationale: reason, isOpinion: action.isOpinion };
      return absent.length > 0 ? (writer) => postLabels(writer, issue, absent, intent) : undefined;
    },
  };
};

export const removeLabel: Prepare<'remove-label'> = (action) => ({
  content: action.label,
  async missing(view) {
    const issue = await view.issue(action.issue);
    const name = labelNames(issue).find((present) => sameName(present, action.label));
    if (name === undefined) return undefined;
    return async (writer) => {
      await orMissing(writer.send('delete', `${ISSUE}/labels/{name}`, { issue_number: issue.number, name }));
      issue.labels = labelNames(issue).filter((other) => other !== name);
    };
  },
});

export const assign: Prepare<'assign'> = (action) => ({
  content: action.logins.join(', '),
  async missing(view) {
    const issue = await view.issue(action.issue);
    const isAbsent = (name: string): boolean => !issue.assignees?.some(({ login }) => sameName(login, name));
    const assignees = action.logins.filter(isAbsent);
    if (assignees.length === 0) return undefined;
    return async (writer) => {
      Object.assign(issue, await writer.send('post', `${ISSUE}/assignees`, { issue_number: issue.number, assignees }));
      if (assignees.some(isAbsent)) throw dropped(`the assignee ${assignees.filter(isAbsent).join(', ')}`);
    };
  },
});

export const setType: Prepare<'set-type'> = (action, policy) => {
  const type = plainLine(action.type, policy, 64);
  return {
    content: type,
    async missing(view) {
      const issue = await view.issue(action.issue);
      return sameName(issue.type?.name, type) ? undefined : change(issue, { type });
    },
  };
};

export const setMilestone: Prepare<'set-milestone'> = (action, policy) => {
  const title = plainLine(action.title, policy, 255);
  return {
    content: title,
    async missing(view) {
      const issue = await view.issue(action.issue);
      if (sameName(issue.milestone?.title, title)) return undefined;
      const known = (await view.github.list(MILESTONES, { state: 'all' })).find((other) =>
        sameName(other.title, title),
      );
      return async (writer) => {
        const milestone = known ?? (await writer.send('post', MILESTONES, { title, state: 'closed' }));
        await change(issue, { milestone: milestone.number })(writer);
      };
    },
  };
};

export const close: Prepare<'close'> = (action) => ({
  content: action.reason === 'duplicate' ? `duplicate of ${action.original}` : action.reason,
  async missing(view) {
    const issue = await view.issue(action.issue);
    if (issue.state === 'closed') return undefined;
    const original = action.reason === 'duplicate' ? Number((await view.issue(action.original)).id) : undefined;
    return change(issue, { state: 'closed', state_reason: action.reason, duplicate_issue_id: original });
  },
});

export const reopen: Prepare<'reopen'> = (action) => ({
  content: '',
  async missing(view) {
    const issue = await view.issue(action.issue);
    return issue.state === 'open' ? undefined : change(issue, { state: 'open' });
  },
});

export const lock: Prepare<'lock'> = (action) => ({
  content: '',
  async missing(view) {
    const issue = await view.issue(action.issue);
    if (issue.locked) return undefined;
    return async (writer) => {
      await writer.send('put', `${ISSUE}/lock`, { issue_number: issue.number, lock_reason: 'resolved' });
      issue.locked = true;
    };
  },
});
