import { gateSettings } from '../../src/config/gate.ts';
import type { Action, ActionKind, LineComment } from '../../src/gate/actions.ts';
import { Gate, type GateOptions } from '../../src/gate/gate.ts';
import type { Grant } from '../../src/gate/grant.ts';
import { Ledger } from '../../src/gate/ledger/ledger.ts';
import { GitHubReader } from '../../src/github/reader.ts';
import { modelText } from '../../src/markdown/parts.ts';
import type { StateData } from '../../src/markdown/state.ts';
import { addPull } from '../support/github/pulls.ts';
import { patchesOf } from '../support/github/reviews.ts';
import type { FakeGitHub } from '../support/github/server.ts';
import { BOT, type Permissions, type Repo } from '../support/github/world.ts';

export const HEAD = 'a1'.repeat(20);
/** Stands for a key that the job holds. */
export const KNOWN_SECRET = ['Zq8', 'vR2m', 'Xk7p', 'Lw4n', 'Tb9c', 'Hd3f'].join('');

export const ALL_PERMISSIONS: Permissions = {
  contents: 'write',
  discussions: 'write',
  issues: 'write',
  'pull-requests': 'write',
  'security-events': 'write',
  statuses: 'write',
};

const ISSUE_ACTIONS: ActionKind[] = [
  'comment',
  'comment-state',
  'react',
  'add-labels',
  'remove-label',
  'assign',
  'set-type',
  'set-milestone',
  'close',
  'reopen',
  'lock',
];

export const WIDE_GRANT: Grant = {
  stage: 'test',
  permits: [
    { target: 'issue:*', actions: ISSUE_ACTIONS },
    { target: 'pull:*', actions: ['review', 'mark-line-comment', 'withdraw-review'] },
    { target: 'commit:*', actions: ['status'] },
    { target: 'discussion:*', actions: ['discussion-comment'] },
    { target: 'report:*', actions: ['report'] },
    { target: 'label:*', actions: ['define-label'] },
    { target: 'alert:*', actions: ['dismiss-alert'] },
    { target: 'branch:*', actions: ['propose'] },
  ],
  labels: ['bug', 'needs-info', 'area: cli/ü'],
  assignees: ['maintainer'],
  contexts: ['asdd/review'],
};

export function newLedger() {
  const origin = {
    repository: 'octo/project',
    run: '1.1',
    stage: 'test',
    identity: BOT,
    actor: null,
    accountable: 'octo',
  };
  return new Ledger(origin, () => new Date('2027-03-01T12:00:00Z'));
}

/** The gate of a new run, which knows nothing of earlier ones. */
export function newGate(hub: FakeGitHub, options: Partial<GateOptions> = {}) {
  const { connection = hub.connection(ALL_PERMISSIONS) } = options;
  return new Gate({
    github: new GitHubReader(connection),
    connection,
    grant: WIDE_GRANT,
    limits: gateSettings.parse({}),
    ledger: newLedger(),
    text: { secrets: [{ name: 'KEY', value: KNOWN_SECRET }] },
    ...options,
  });
}

export const body = (text: string, kind = 'note', data?: StateData) => ({
  state: { kind, data },
  parts: [modelText(text)],
});

export function comment(issue: number, text: string, more: Partial<Action<'comment'>> = {}): Action {
  return { kind: 'comment', issue, body: body(text), ...more };
}

export function status(state: Action<'status'>['state'], description: string = state, url?: string): Action {
  return { kind: 'status', commit: HEAD, context: 'asdd/review', state, description, url };
}

export function lineComment(key: string, line: number, more: Partial<LineComment> = {}): LineComment {
  return { key, path: 'a.js', side: 'new', line, endLine: line, body: body(`About ${key}.`, 'finding'), ...more };
}

export function review(pull: number, comments: LineComment[], requestsChanges = false): Action {
  return { kind: 'review', pull, commit: HEAD, body: body('See the lines.', 'review'), comments, requestsChanges };
}

/** A pull request whose diff has lines 10 to 14 of the new `a.js`, and 10 to 12 of the old. */
export function addChange(repo: Repo, by = 'contributor') {
  const { number } = addPull(repo, { by, head: { sha: HEAD } });
  patchesOf(repo).set(number, [{ filename: 'a.js', patch: '@@ -10,3 +10,5 @@\n a\n-b\n+c\n+d\n+e\n f' }]);
  return number;
}

export const outcomes = (list: readonly { outcome: string }[]) => list.map(({ outcome }) => outcome);
