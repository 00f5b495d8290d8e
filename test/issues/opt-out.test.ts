import { expect, test } from 'vitest';
import { addComment, commentsOf } from '../support/github/comments.ts';
import { addDiscussion, addDiscussionComment } from '../support/github/discussions.ts';
import { addIssue } from '../support/github/issues.ts';
import { addLabels } from '../support/github/labels.ts';
import { reactionsOf } from '../support/github/reactions.ts';
import { BOT } from '../support/github/world.ts';
import { asking, discussionAnswer, triage } from './samples.ts';
import { assistant } from './support.ts';

test("a commenter's opt-out keeps all their comments from the model, and still objects to a duplicate", async () => {
  const { say, repo, model, labelsOn } = await assistant();
  addLabels(repo, addIssue(repo).number, BOT, ['possible-duplicate']);
  addComment(repo, 1, 'shy', 'Written before.');
  addComment(repo, 1, 'other', 'Do not type /assistant opt-out here.');
  await say(1, 'shy', '/Assistant opt-out\r\nWritten with it.');
  expect([labelsOn(1), reactionsOf(repo, commentsOf(repo).at(-1)?.id ?? 0)]).toMatchObject([[], [{ content: 'eyes' }]]);
  await say(1, 'maintainer', '/assistant again');
  expect(model.requests[0]?.text).toContain('Do not type');
  expect(model.requests[0]?.text).not.toMatch(/Written (?:before|with)/);
  await say(1, 'maintainer', '/assistant opt-out\nCould you send a log?');
  expect(model.requests).toHaveLength(1);
});

test("the reporter's opt-out mutes the issue", async () => {
  const { open, say, labelsOn } = await assistant({ script: { answer: triage(asking) } });
  await open();
  expect((await say(1, 'reporter', '/assistant opt-out\nVersion 2.')).tasks).toEqual([]);
  expect(labelsOn(1)).toEqual(['assistant-muted', 'bug', 'needs-triage']);
});

test('in a discussion it works for commenters and for the asker', async () => {
  const { analyze, repo, model } = await assistant({
    script: { answer: discussionAnswer() },
    config: '[discussions]\nanswer_categories = ["Q&A"]',
  });
  addDiscussionComment(repo, addDiscussion(repo), 'shy', '/assistant opt-out\nWritten with it.');
  addDiscussion(repo, { body: '/assistant opt-out\nHow do I start?' });
  await analyze([1, 2].map((number) => ({ name: 'discussion-answer', number })));
  expect(model.requests.map(({ text }) => text)).toEqual([expect.not.stringContaining('Written with')]);
});

test("an asker's opt-out in a comment keeps their discussion from the candidates", async () => {
  const { open, repo, model } = await assistant();
  addDiscussion(repo, { title: 'Parser crash, openly' });
  addDiscussionComment(repo, addDiscussion(repo, { title: 'Parser crash, shyly' }), 'asker', '/assistant opt-out');
  await open({ title: 'Parser crash' });
  expect(model.requests[0]?.text.match(/openly|shyly/g)).toEqual(['openly']);
});
