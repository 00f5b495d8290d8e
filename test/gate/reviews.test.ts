import { expect, test } from 'vitest';
import type { Action } from '../../src/gate/actions.ts';
import { LimitError } from '../../src/gate/errors.ts';
import { GitHubWriter } from '../../src/github/writer.ts';
import { modelText, suggestion } from '../../src/markdown/parts.ts';
import { startGitHub } from '../support/github/index.ts';
import { addReview, addThread, reviewsOf, threadsOf } from '../support/github/reviews.ts';
import { statusesOf } from '../support/github/statuses.ts';
import { BOT } from '../support/github/world.ts';
import { ALL_PERMISSIONS, addChange, HEAD, lineComment, newGate, outcomes, review, status } from './support.ts';

async function withPull(by?: string) {
  const hub = await startGitHub();
  addChange(hub.repo, by);
  const apply = async (...plan: Action[]) => outcomes(await newGate(hub).apply(plan));
  const states = () => reviewsOf(hub.repo, 1).map(({ state }) => state);
  return { hub, apply, states, threads: () => threadsOf(hub.repo, 1) };
}

test('the stand-in refuses a whole review for one line outside the diff, as GitHub does', async () => {
  const { hub, threads } = await withPull();
  const writer = new GitHubWriter(hub.connection(ALL_PERMISSIONS), { requests: 0, remaining: {} });
  const comments = [11, 15].map((line) => ({ path: 'a.js', body: 'Here.', line }));
  const fields = { pull_number: 1, event: 'COMMENT', body: 'Two.', comments } as const;
  await expect(writer.send('post', '/repos/{owner}/{repo}/pulls/{pull_number}/reviews', fields)).rejects.toThrow('422');
  expect(threads()).toEqual([]);
});

test("a comment outside GitHub's diff is left out, and costs the others nothing", async () => {
  const { apply, threads, states } = await withPull();
  const outside = [
    lineComment('after', 15),
    lineComment('across', 14, { endLine: 15 }),
    lineComment('old', 13, { side: 'old' }),
    lineComment('elsewhere', 11, { path: 'b.js' }),
  ];
  const plan = review(1, [
    ...outside,
    lineComment('range', 11, { endLine: 13 }),
    lineComment('gone', 11, { side: 'old' }),
  ]);
  expect([await apply(plan), await apply(plan)]).toEqual([['written'], ['unchanged']]);
  expect(threads()).toMatchObject([
    { start_line: 11, line: 13, side: 'RIGHT' },
    { line: 11, side: 'LEFT' },
  ]);
  expect(states()).toEqual(['COMMENTED']);
});

test("a stranger's copy of the marker does not keep a comment from being posted", async () => {
  const { hub, apply, threads } = await withPull();
  addThread(hub.repo, 1, 'stranger', { path: 'a.js', body: '<!-- sallyport:v1 finding {"_key":"one"} -->\nNothing.' });
  await apply(review(1, [lineComment('one', 11)]));
  expect(threads()).toHaveLength(2);
});

test('only the typed part makes a suggestion, and it is posted letter for letter or not at all', async () => {
  const { apply, threads } = await withPull();
  const code = '\tif (a < b && c) return `@${d} #1`; // ```';
  const parts = [
    [suggestion(code)],
    [modelText('```suggestion\nrun()\n```')],
    [modelText('No.'), suggestion('a\u202eb')],
  ];
  const comments = parts.map((own, at) =>
    lineComment(`${at}`, 11, { body: { state: { kind: 'finding' }, parts: own } }),
  );
  await apply(review(1, comments));
  expect(threads().map(({ body }) => body.slice(body.indexOf('\n') + 1))).toEqual([
    `\`\`\`\`suggestion\n${code}\n\`\`\`\``,
    '```\nrun()\n```',
    'No.',
  ]);
});

test('a note goes above a line comment once, and comes off again', async () => {
  const { apply, threads } = await withPull();
  const mark = (note?: string[]): Action => ({
    kind: 'mark-line-comment',
    pull: 1,
    commentKind: 'finding',
    key: 'one',
    note,
  });
  const text = () => threads()[0]?.body.replace(/.*\n/, '');
  await apply(review(1, [lineComment('one', 11)]));
  expect(await apply(mark(['Changed.']), mark(['Changed again.']))).toEqual(['written', 'unchanged']);
  expect(text()).toBe('Changed.\n\nAbout one.');
  await apply(mark());
  expect(text()).toBe('About one.');
});

test('changes are requested once, and only our own request is withdrawn', async () => {
  const { hub, apply, states } = await withPull();
  addReview(hub.repo, 1, 'maintainer', 'CHANGES_REQUESTED', '<!-- sallyport:v1 review -->\nNo.');
  addReview(hub.repo, 1, BOT, 'CHANGES_REQUESTED', "Another workflow's.");
  expect(await apply(review(1, [], true), review(1, [], true))).toEqual(['written', 'unchanged']);
  await apply({ kind: 'withdraw-review', pull: 1, reviewKind: 'review', message: 'It passes.' });
  expect(states()).toEqual(['CHANGES_REQUESTED', 'CHANGES_REQUESTED', 'DISMISSED']);
});

test('a pull request of our own gets the comments without the request, which GitHub would refuse', async () => {
  const { apply, states } = await withPull(BOT);
  await apply(review(1, [lineComment('one', 11)], true));
  expect(states()).toEqual(['COMMENTED']);
});

test("reviews of earlier runs count against the pull request's hourly limit", async () => {
  const { hub } = await withPull();
  const limits = { max_per_hour: 500, max_per_target_per_hour: 2 };
  const post = (key: string) => newGate(hub, { limits }).apply([review(1, [lineComment(key, 11)])]);
  await post('one');
  await post('two');
  await expect(post('three')).rejects.toThrow(LimitError);
  hub.clock.advance({ hours: 1 });
  expect(outcomes(await post('three'))).toEqual(['written']);
});

test('a passing status is sent again after a 502', async () => {
  const { hub, apply } = await withPull();
  hub.fail({ on: /POST .*statuses/, times: 2 });
  expect(await apply(status('success'))).toEqual(['written']);
  expect(statusesOf(hub.repo, HEAD)).toHaveLength(1);
});
