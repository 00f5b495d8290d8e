import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Action } from '../../src/gate/actions.ts';
import { targetOf } from '../../src/gate/declarations.ts';
import { DeniedError } from '../../src/gate/errors.ts';
import type { Grant } from '../../src/gate/grant.ts';
import { toLine } from '../../src/gate/ledger/record.ts';
import { verifyLedger } from '../../src/gate/ledger/verify.ts';
import { addAlert, alertsOf } from '../support/github/alerts.ts';
import { addComment, commentsOf } from '../support/github/comments.ts';
import { addDiscussion, discussionsOf } from '../support/github/discussions.ts';
import type { Fault } from '../support/github/faults.ts';
import { eventsOf, issuesOf } from '../support/github/issue-store.ts';
import { addIssue, closeIssue } from '../support/github/issues.ts';
import { labelsOf } from '../support/github/labels.ts';
import { milestonesOf } from '../support/github/milestones.ts';
import { reactionsOf } from '../support/github/reactions.ts';
import { addReview, addThread, reviewsOf, threadsOf } from '../support/github/reviews.ts';
import { FakeGitHub } from '../support/github/server.ts';
import { statusesOf } from '../support/github/statuses.ts';
import { BOT } from '../support/github/world.ts';
import {
  addChange,
  body,
  comment,
  HEAD,
  lineComment,
  newGate,
  newLedger,
  review,
  status,
  WIDE_GRANT,
} from './support.ts';

const OWN_COMMENT = 1007;

/** Every kind of action but `propose`, which needs git and has a test of its own. */
const EVERYTHING: Action[] = [
  { kind: 'reopen', issue: 1 },
  { kind: 'define-label', name: 'bug', color: 'd73a4a', description: 'Broken' },
  { kind: 'add-labels', issue: 2, labels: ['bug'], reason: 'It crashes' },
  { kind: 'remove-label', issue: 2, label: 'needs-info' },
  { kind: 'assign', issue: 2, logins: ['maintainer'] },
  { kind: 'set-type', issue: 2, type: 'Bug' },
  { kind: 'set-milestone', issue: 2, title: 'v1' },
  { kind: 'react', issue: 2, commentId: OWN_COMMENT, content: 'eyes' },
  { kind: 'comment-state', issue: 2, commentId: OWN_COMMENT, data: { runs: [1] } },
  comment(2, 'A notice.'),
  comment(2, 'Revised.', { body: body('Revised.', 'review'), replace: true }),
  { kind: 'close', issue: 2, reason: 'duplicate', original: 1 },
  { kind: 'lock', issue: 2 },
  status('failure'),
  { kind: 'discussion-comment', discussion: 3, body: body('An answer.') },
  { kind: 'report', title: 'Digest', body: body('Quiet.', 'digest'), replace: true },
  { kind: 'dismiss-alert', alert: 1, reason: "won't fix", comment: 'Accepted.' },
  { kind: 'withdraw-review', pull: 4, reviewKind: 'earlier', message: 'It passes.' },
  review(4, [lineComment('one', 11), lineComment('two', 12, { endLine: 13 })], true),
  { kind: 'mark-line-comment', pull: 4, commentKind: 'finding', key: 'old', note: ['Outdated.'] },
];

function seed({ repo }: FakeGitHub) {
  closeIssue(repo, addIssue(repo).number, 'maintainer');
  addIssue(repo, { labels: ['needs-info'] });
  addDiscussion(repo);
  addAlert(repo);
  expect(addComment(repo, 2, BOT, '<!-- sallyport:v1 triage -->\nHello.').id).toBe(OWN_COMMENT);
  addComment(repo, 2, BOT, '<!-- sallyport:v1 review -->\nFirst draft.');
  addReview(repo, addChange(repo), BOT, 'CHANGES_REQUESTED', '<!-- sallyport:v1 earlier -->\nBlocked.');
  addThread(repo, 4, BOT, { path: 'a.js', line: 10, body: '<!-- sallyport:v1 finding {"_key":"old"} -->\nOld.' });
}

/** All that GitHub holds, timeline included, so that a doubled write shows even where it changes no field. */
function snapshot({ repo }: FakeGitHub) {
  const parts = [[...issuesOf(repo).values()], commentsOf(repo), eventsOf(repo), labelsOf(repo), milestonesOf(repo)];
  const more = [reactionsOf(repo, OWN_COMMENT), discussionsOf(repo), alertsOf(repo), statusesOf(repo, HEAD)[0]];
  return JSON.stringify([...parts, ...more, reviewsOf(repo, 4), threadsOf(repo, 4)]).replaceAll(repo.serverUrl, '');
}

async function onFreshGitHub<T>(work: (hub: FakeGitHub) => Promise<T>) {
  const hub = await FakeGitHub.listen();
  try {
    seed(hub);
    return await work(hub);
  } finally {
    hub.close();
  }
}

const grantFor = (plan: Action[]): Grant => ({
  ...WIDE_GRANT,
  permits: plan.map((action) => ({ target: targetOf(action), actions: [action.kind] })),
});

const undisturbed = (plan: Action[]) =>
  onFreshGitHub(async (hub) => {
    await newGate(hub, { grant: grantFor(plan) }).apply(plan);
    return { state: snapshot(hub), writes: hub.writes(), requests: hub.requests };
  });

async function expectRecovery(plan: Action[], fault: Fault, expected: Awaited<ReturnType<typeof undisturbed>>) {
  await onFreshGitHub(async (hub) => {
    const options = { grant: grantFor(plan), ledger: newLedger() };
    hub.fail(fault);
    await newGate(hub, options)
      .apply(plan)
      .catch(() => undefined);
    hub.faults.clear();
    await newGate(hub, options).apply(plan);

    expect(snapshot(hub), JSON.stringify(fault)).toBe(expected.state);
    // A failing status may overtake the rest, so the order can differ.
    expect(hub.writes().sort(), JSON.stringify(fault)).toEqual(expected.writes.toSorted());
    expect(verifyLedger(options.ledger.records.map(toLine).join('')).problem).toBeUndefined();
  });
}

// The work grows with the square of a plan's length, so the actions go in threes.
const SHORT_PLANS = EVERYTHING.flatMap((_, at) => (at % 3 === 0 ? [EVERYTHING.slice(at, at + 3)] : []));

test.each(SHORT_PLANS.map((plan) => [plan.map(({ kind }) => kind).join(', '), plan] as const))(
  'a rerun finishes %s after a crash before or after each request in turn',
  async (_name, plan) => {
    const expected = await undisturbed(plan);
    expect(expected.writes.length).toBeGreaterThanOrEqual(plan.length);
    for (const [skip, { isWrite }] of expected.requests.entries()) {
      // A read has no effect, so before and after are the same.
      for (const when of isWrite ? (['before', 'after'] as const) : (['before'] as const)) {
        await expectRecovery(plan, { skip, when, times: Number.POSITIVE_INFINITY, answer: 'drop' }, expected);
      }
    }
  },
);

test('any plan survives any passing failure', async () => {
  const fault = fc.record({
    skip: fc.nat(20),
    when: fc.constantFrom('before', 'after'),
    answer: fc.constantFrom<Fault['answer']>(500, 502, 503, 'drop', 'truncate'),
    times: fc.integer({ min: 1, max: 3 }),
  });
  const plans = fc.subarray(EVERYTHING, { minLength: 1 });
  const property = fc.asyncProperty(plans, fault, async (plan, given) =>
    expectRecovery(plan, given, await undisturbed(plan)),
  );
  await fc.assert(property, { numRuns: 10 });
});

test('nothing is written outside the grant, whatever is asked', async () => {
  const onIssue = (issue: number) => EVERYTHING.map((action) => ('issue' in action ? { ...action, issue } : action));
  const actions = fc.subarray([...onIssue(1), ...onIssue(2)]);
  const property = fc.asyncProperty(actions, actions, (granted, asked) =>
    onFreshGitHub(async (hub) => {
      const gate = newGate(hub, { grant: grantFor(granted) });
      for (const action of asked) {
        const before = hub.requests.length;
        const error = await gate.apply([action]).catch((thrown) => thrown);
        const sent = hub.requests.slice(before);
        const isGranted = granted.some((other) => other.kind === action.kind && targetOf(other) === targetOf(action));
        expect(error instanceof DeniedError).toBe(!isGranted);
        if (!isGranted) expect(sent).toEqual([]);
        const touched = sent.flatMap(({ isWrite, path }) => (isWrite && /issues\/(\d+)/.exec(path)?.[1]) || []);
        expect(touched.filter((number) => `issue:${number}` !== targetOf(action))).toEqual([]);
      }
    }),
  );
  await fc.assert(property, { numRuns: 12 });
});
