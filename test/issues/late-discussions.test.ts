import { expect, test } from 'vitest';
import { githubToken } from '../support/credentials.ts';
import { addDiscussion, addDiscussionComment } from '../support/github/discussions.ts';
import { user } from '../support/github/world.ts';
import type { Script } from '../support/model/server.ts';
import { discussionAnswer } from './samples.ts';
import { assistant } from './support.ts';

const ANSWER = { answer: discussionAnswer() };
const SPAM = { answer: discussionAnswer({ kind: 'spam' }) };
const FAILURE = { answer: { language: 'en' } };

async function forum(script: Script = ANSWER) {
  const site = await assistant({ script, config: 'max_per_day = 1\n[discussions]\nanswer_categories = ["Q&A"]' });
  const created = (given: Parameters<typeof addDiscussion>[1]) => {
    const discussion = addDiscussion(site.repo, given);
    return { action: 'created', discussion, sender: user(discussion.author.login) };
  };
  async function ask(given: Parameters<typeof addDiscussion>[1]) {
    const event = created(given);
    await site.run('discussion', event);
    return event.discussion;
  }
  async function daily() {
    site.hub.clock.advance({ days: 1, minutes: 1 });
    return (await site.run('schedule', {}, ['--discussions'])).tasks.map(({ number }) => number);
  }
  return { ...site, created, ask, daily };
}

test('a discussion that was over the limit is answered a day later, and counts towards that day', async () => {
  const { ask, daily, repo } = await forum();
  const all = [await ask({ by: 'a' }), await ask({ by: 'b' }), await ask({ by: 'c' }), await ask({ by: 'd' })];
  addDiscussionComment(repo, all[1] ?? { comments: [] }, 'maintainer', 'See the manual.');
  expect(await daily()).toEqual([3]);
  all.push(await ask({ by: 'e' }));
  expect(all.map(({ comments }) => comments.length)).toEqual([1, 1, 1, 0, 0]);
  expect([await daily(), await daily(), await daily()]).toEqual([[4], [5], []]);
});

test.each([
  ['spam', SPAM],
  ['a failure', FAILURE],
])('a late run that ends in %s counts too, and is the last', async (_name, script) => {
  const { ask, daily, event, created } = await forum(script);
  const { comments } = await ask({ by: 'a' });
  expect([comments.length, await daily()]).toEqual([0, [1]]);
  expect(comments).toMatchObject([{ body: expect.stringContaining('No automated answer') }]);
  expect((await event('discussion', created({ by: 'b' }))).tasks).toEqual([]);
  expect([await daily(), await daily()]).toEqual([[2], []]);
});

const WARNED = [{ body: expect.stringContaining('Rotate it') }];

test.each([
  ['an answer', ANSWER],
  ['spam', SPAM],
  ['a failure', FAILURE],
])('a secret in a discussion gets one warning when the run ends in %s', async (_name, script) => {
  const { ask, daily } = await forum(script);
  const { comments } = await ask({ body: githubToken() });
  expect([await daily(), comments]).toMatchObject([[], WARNED]);
});

test('it gets one with no model after an opt-out, from a maintainer and over the limit, but not in another category', async () => {
  const { ask, created, model } = await forum();
  const body = githubToken();
  expect((await ask({ body: `/assistant opt-out\n${body}` })).comments).toMatchObject(WARNED);
  expect((await ask({ by: 'maintainer', body })).comments).toMatchObject(WARNED);
  created({ by: 'first' });
  expect((await ask({ by: 'second', body })).comments).toMatchObject(WARNED);
  expect((await ask({ body, category: 'Ideas' })).comments).toEqual([]);
  expect(model.requests).toEqual([]);
});

test.each([
  ['the model is off and the analysis gives nothing', { SALLYPORT_AI: 'off' }],
  ['there is no key', undefined],
])('it gets one when %s', async (_name, off) => {
  const { created, event, analyze, apply } = await forum();
  const payload = created({ body: githubToken() });
  const { tasks } = await event('discussion', payload, off);
  const { code } = await apply(tasks, off ? '' : (await analyze(tasks, {})).outputs.results);
  expect([code, payload.discussion.comments]).toMatchObject([0, WARNED]);
});

test('a discussion from before the installation is not answered', async () => {
  const { created, install, daily } = await forum();
  created({ by: 'early' });
  install();
  created({ by: 'late' });
  expect(await daily()).toEqual([2]);
});
