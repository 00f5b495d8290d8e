import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stamped, stampIn } from '../../src/review/stages/stamp.ts';
import { withCleanup } from '../support/cleanup.ts';
import { githubToken } from '../support/credentials.ts';
import type { StoredRun } from '../support/github/actions.ts';
import { issueOf } from '../support/github/issue-store.ts';
import { addLabels, removeLabel } from '../support/github/labels.ts';
import type { StoredPull } from '../support/github/pulls.ts';
import { addStatus } from '../support/github/statuses.ts';
import { CLEAN, HUMAN } from './fixtures.ts';
import { startProject } from './support.ts';

const rulesOnly = () => startProject({ engine: false });

test('a description that gains a token before publishing is pending, until the schedule judges it', async () => {
  const project = await rulesOnly();
  const pull = project.open();
  const { run } = await project.analyze(project.wake(pull));
  issueOf(project.repo, pull.number).body = `${HUMAN}\n${githubToken()}`;
  await project.publish(run);
  expect(project.statusAt(pull.head.sha)?.state).toBe('pending');
  expect((await project.review(pull, project.wake())).state).toBe('failure');
});

test('a base that is rewound to purge a secret ends the pass of a pull request that would bring it back', async () => {
  const project = await rulesOnly();
  project.source.commit({ '.env': `TOKEN=${githubToken()}\n` });
  const pull = project.open();
  expect((await project.review(pull)).state).toBe('success');
  project.source.git('branch', '--force', 'main', project.source.base);
  expect((await project.review(pull, project.wake())).state).toBe('failure');
});

test('a base that only moves on, and talk, cost the schedule no review', async () => {
  const project = await rulesOnly();
  const pull = project.open();
  await project.review(pull);
  project.source.git('branch', '--force', 'main', project.commitOn('main', { 'later.js': '1;\n' }));
  project.hub.clock.advance({ hours: 1 });
  issueOf(project.repo, pull.number).updated_at = project.hub.clock.stamp();
  expect((await project.analyze(project.wake())).stdout).toContain('no open pull request to review');
});

test('a blocked pull request that becomes a draft still blocks its head on another branch', async () => {
  const project = await rulesOnly();
  project.source.git('branch', 'release');
  const blocked = project.open({ body: '' });
  await project.review(blocked);
  blocked.draft = true;
  expect((await project.review(project.open({ sha: blocked.head.sha, base: 'release' }))).state).toBe('failure');
});

test('a draft keeps its pass until it changes, and one that never had a status gets none', async () => {
  const project = await rulesOnly();
  const [pull, fresh] = [project.open(), project.open({ draft: true, files: { 'other.js': '1;\n' } })];
  await project.review(pull);
  pull.draft = true;
  expect((await project.review(pull)).state).toBe('success');
  issueOf(project.repo, pull.number).title = 'Something else';
  expect((await project.review(pull)).state).toBe('pending');
  expect((await project.review(fresh)).state).toBeUndefined();
});

test('in a locked conversation, an older success does not overwrite a newer failure', async () => {
  const project = await rulesOnly();
  const pull = project.open();
  issueOf(project.repo, pull.number).locked = true;
  const older = await project.analyze(project.wake(pull));
  project.configure('require_spec = true');
  await project.review(pull);
  await project.publish(older.run);
  expect(project.statusAt(pull.head.sha)?.state).toBe('failure');
});

test('what has changed is pending even where the schedule has no room for it', async () => {
  const project = await rulesOnly();
  const pull = project.open();
  await project.review(pull);
  for (const digit of '0123456789') project.open({ sha: digit.repeat(40) });
  issueOf(project.repo, pull.number).title = 'Something else';
  await project.publish(project.startAnalysis(project.wake()));
  expect(project.statusAt(pull.head.sha)?.state).toBe('pending');
});

test('a run that dies leaves a pass alone, and the schedule mends the errors that it does leave', async () => {
  const project = await rulesOnly();
  const [passed, waiting] = [project.open(), project.open({ files: { 'other.js': '1;\n' } })];
  await project.review(passed);
  project.hub.clock.advance({ hours: 1 });
  issueOf(project.repo, passed.number).updated_at = project.hub.clock.stamp();
  const states = () => [passed, waiting].map(({ head }) => project.statusAt(head.sha)?.state);
  await project.publish(project.startAnalysis(project.wake()));
  await project.publish(project.startAnalysis(project.wake(passed)));
  expect(states()).toEqual(['success', 'error']);
  await project.review(waiting, project.wake());
  expect(states()).toEqual(['success', 'success']);
});

test('the schedule tries a failing model three times in all, and then spends no more', async () => {
  const project = await startProject({ script: { status: 401 } });
  const pull = project.open();
  for (let round = 0; round < 5; round++) await project.review(pull, project.wake());
  expect(project.model.requests).toHaveLength(3);
});

test('the schedule does not pay again for what a model refused', async () => {
  const project = await startProject({ script: { finish: 'refusal' } });
  const pull = project.open();
  expect((await project.review(pull)).state).toBe('error');
  expect((await project.review(pull, project.wake())).asked).toEqual([]);
});

test('the schedule heals an outage of the model, and makes up for a lost comment', async () => {
  const project = await startProject({ script: [{ status: 401 }, CLEAN] });
  const pull = project.open();
  await project.review(pull);
  project.hub.fail({ on: /PATCH .*comments/ });
  expect(await project.review(pull, project.wake())).toMatchObject({
    state: 'success',
    comment: expect.stringContaining('Not finished'),
  });
  expect((await project.review(pull, project.wake())).comment).toContain('Passed.');
  expect(project.model.requests).toHaveLength(3);
});

test("the schedule gives a merge queue's commit the status that it lost", async () => {
  const project = await rulesOnly();
  const head_sha = project.commitOn('main', { 'a.js': '1;\n' });
  const head_branch = `gh-readonly-queue/main/pr-1-${'a'.repeat(40)}`;
  project.source.git('branch', head_branch, head_sha);
  const { run } = await project.analyze(project.wake(undefined, { event: 'merge_group', head_branch, head_sha }));
  project.hub.fail({ on: /POST .*statuses/, times: 3 });
  await project.publish(run);
  expect(project.statusAt(head_sha)).toBeUndefined();
  await project.publish((await project.analyze(project.wake())).run);
  expect(project.statusAt(head_sha)?.state).toBe('success');
});

test('a status from before there were stamps stands until its pull request is updated, and an error is mended', async () => {
  const project = await rulesOnly();
  const [passed, stuck] = [project.open({ body: '' }), project.open({ files: { 'other.js': '1;\n' } })];
  addStatus(project.repo, passed.head.sha, { context: 'asdd/review', state: 'success' });
  addStatus(project.repo, stuck.head.sha, { context: 'asdd/review', state: 'error' });
  expect((await project.review(stuck, project.wake())).state).toBe('success');
  expect(project.statusAt(passed.head.sha)?.state).toBe('success');
  issueOf(project.repo, passed.number).updated_at = project.hub.clock.stamp();
  expect((await project.review(passed, project.wake())).state).toBe('failure');
});

test('a stamp survives its link, and no other text is one', () => {
  const stamp = fc.record({
    at: fc.nat(),
    run: fc.maxSafeNat(),
    attempt: fc.nat(),
    judged: fc.option(fc.stringMatching(/^[\da-f]{32}$/), { nil: undefined }),
  });
  fc.assert(
    fc.property(stamp, fc.webUrl({ withFragments: true }), (given, other) => {
      expect(stampIn(stamped('https://example.com/runs/1', given))).toEqual({ ...given });
      expect(stampIn(other)).toBeUndefined();
    }),
  );
});

const CHANGES = ['push', 'share', 'edit', 'retitle', 'retarget', 'draft', 'label', 'rewind', 'lock'] as const;
const step = fc.record({
  change: fc.constantFrom(...CHANGES),
  which: fc.nat(1),
  /** GitHub starts no workflow for a pull request with a conflict. */
  isSilent: fc.nat(4).map((roll) => roll === 0),
  /** What happens next to the waiting runs, in any order. */
  runs: fc.array(fc.tuple(fc.constantFrom('analyze', 'analyze', 'publish', 'publish', 'die'), fc.nat(5)), {
    maxLength: 3,
  }),
});

test('once all runs have ended, a commit is green only if every pull request at it was judged as it stands', async () => {
  let greens = 0;
  const property = fc.asyncProperty(fc.array(step, { minLength: 3, maxLength: 6 }), (steps) =>
    withCleanup(async () => {
      const project = await rulesOnly();
      const { repo, source } = project;
      source.commit({ 'base.js': '1;\n' });
      source.git('branch', 'release');
      const pulls = [project.open(), project.open({ files: { 'other.js': '1;\n' } })] as const;
      const standing = ({ number, head, base }: StoredPull) => {
        const { title, body, labels } = issueOf(repo, number);
        const mergeBase = source.git('merge-base', base.ref, head.sha);
        return JSON.stringify([number, head.sha, base.ref, mergeBase, title, body, labels.map(({ name }) => name)]);
      };
      const seenBy = new Map<number, string[]>();
      const woken = [project.wake()];
      const ended: StoredRun[] = [];
      async function advance(what: string, at: number) {
        const queue = what === 'publish' ? ended : woken;
        const [run] = queue.splice(at % Math.max(1, queue.length), 1);
        if (!run) return;
        project.hub.clock.advance({ seconds: at % 2 });
        if (what === 'publish') return void (await project.publish(run));
        const analysis = what === 'die' ? project.startAnalysis(run) : (await project.analyze(run)).run;
        seenBy.set(analysis.id, what === 'die' ? [] : pulls.map(standing));
        ended.push(analysis);
      }
      await advance('analyze', 0);
      await advance('publish', 0);

      let needsSchedule = false;
      for (const { change, which, isSilent, runs } of steps) {
        const [pull, other] = which ? pulls : [pulls[1], pulls[0]];
        const issue = issueOf(repo, pull.number);
        const toggle = <T>(now: T, one: T, another: T) => (now === one ? another : one);
        const changes = {
          push: () => project.push(pull, { 'more.js': `${repo.lastId};\n` }),
          share: () => Object.assign(pull.head, { sha: other.head.sha }),
          edit: () => Object.assign(issue, { body: toggle(issue.body, HUMAN, '') }),
          retitle: () => Object.assign(issue, { title: toggle(issue.title, 'A change', 'Another') }),
          retarget: () => Object.assign(pull.base, { ref: toggle(pull.base.ref, 'main', 'release') }),
          draft: () => Object.assign(pull, { draft: !pull.draft }),
          label: () =>
            issue.labels.length > 0
              ? removeLabel(repo, pull.number, 'maintainer', 'fix')
              : addLabels(repo, pull.number, 'maintainer', ['fix']),
          rewind: () => source.git('branch', '--force', pull.base.ref, source.base),
          lock: () => Object.assign(issue, { locked: true }),
        };
        const wasShared = pull.head.sha === other.head.sha;
        changes[change]();
        if (isSilent || change === 'rewind' || (change === 'push' && wasShared)) needsSchedule = true;
        else woken.push(project.wake(pull));
        for (const [what, at] of runs) await advance(what, at);
      }
      if (needsSchedule) woken.push(project.wake());
      while (woken.length > 0) await advance('analyze', steps.length);
      while (ended.length > 0) await advance('publish', ended.length - 1);

      for (const pull of pulls) {
        const status = project.statusAt(pull.head.sha);
        if (status?.state !== 'success') continue;
        greens += 1;
        expect(seenBy.get(Number(/runs\/(\d+)/.exec(status.target_url ?? '')?.[1]))).toContain(standing(pull));
        expect(issueOf(repo, pull.number).body).toBe(HUMAN);
      }
    }),
  );
  await fc.assert(property, { numRuns: Number(process.env.REVIEW_INTERLEAVINGS ?? 8) });
  expect(greens).toBeGreaterThan(0);
}, 600_000);
