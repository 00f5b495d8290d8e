import { expect, test } from 'vitest';
import { withState } from '../../src/markdown/state.ts';
import { addComment, commentsOf, deleteComment } from '../support/github/comments.ts';
import { issueOf } from '../support/github/issue-store.ts';
import { addIssue, closeIssue } from '../support/github/issues.ts';
import { addLabels } from '../support/github/labels.ts';
import { reactionsOf } from '../support/github/reactions.ts';
import { BOT, type Repo, user } from '../support/github/world.ts';
import { asking, followUp, form, triage } from './samples.ts';
import { assistant } from './support.ts';

const questioning = [{ answer: triage(asking) }, { answer: followUp(asking) }];

function closeAs(repo: Repo, number: number, kind: string) {
  addComment(repo, number, BOT, withState('Closed.', { kind }));
  closeIssue(repo, number, BOT);
}

const reactions = (repo: Repo) =>
  commentsOf(repo).flatMap(({ id }) => reactionsOf(repo, id).map(({ content }) => content));

test('a question is asked, answered and followed up, for two rounds at most', async () => {
  const { open, say, posted, labelsOn, model } = await assistant({ script: questioning });
  await open();
  expect((await say(1, 'bystander', 'Me too.')).tasks).toEqual([]);
  await say(1, 'reporter', 'Version 2.');
  expect(model.requests[1]?.text).toContain('Version 2.');
  expect(posted(1)[1]).toContain('That narrows it down.');
  expect(labelsOn(1)).toContain('needs-info');
  await say(1, 'reporter', 'Still version 2.');
  expect((await say(1, 'reporter', 'As I said.')).tasks).toEqual([]);
  expect([posted(1).length, labelsOn(1)]).toEqual([3, ['bug', 'needs-triage']]);
});

test('an edit of the body is an answer; a new title or a click on the box is not', async () => {
  const { open, edit, labelsOn } = await assistant({ script: questioning });
  await open({ body: form() });
  expect((await edit(1, 'reporter', { title: 'Another title' })).tasks).toEqual([]);
  expect((await edit(1, 'maintainer', { body: form({ text: 'Tidied.' }) })).tasks).toEqual([]);
  expect((await edit(1, 'reporter', { body: form({ text: 'Version 2.' }) })).tasks).toMatchObject([
    { name: 'follow-up' },
  ]);
  for (const optOut of [true, false]) {
    expect((await edit(1, 'reporter', { body: form({ text: 'Version 2.', optOut }) })).tasks).toEqual([]);
    expect(labelsOn(1)).toEqual(['assistant-muted', 'bug', 'needs-info', 'needs-triage']);
  }
});

test('a follow-up is dropped when a maintainer joins meanwhile', async () => {
  const { open, event, commenting, analyze, apply, posted, repo } = await assistant({ script: questioning });
  await open();
  const { tasks } = await event('issue_comment', commenting(1, 'reporter', 'Version 2.'));
  const { outputs } = await analyze(tasks);
  addComment(repo, 1, 'maintainer', 'I am on it.');
  expect(await apply(tasks, outputs.results)).toMatchObject({ code: 0 });
  expect(posted(1)).toHaveLength(1);
});

test("a maintainer's question makes the issue wait, unless the reporter has answered by then", async () => {
  const script = { answer: { waiting_for_reporter: true, reason: 'Asks for a log.' } };
  const { say, run, commenting, labelsOn, posted, repo, model } = await assistant({
    script,
    config: 'light_model = "small"',
  });
  addIssue(repo);
  await say(1, 'maintainer', 'Could you send a log?');
  expect([labelsOn(1), posted(1)]).toEqual([['needs-info'], []]);
  expect(model.requests[0]?.body).toContain('"model":"small"');

  addIssue(repo);
  const payload = commenting(2, 'maintainer', 'Could you send a log?');
  addComment(repo, 2, 'reporter', 'A newer comment');
  await run('issue_comment', payload);
  expect(labelsOn(2)).toEqual([]);
  expect(model.requests[1]?.text).not.toContain('A newer comment');
});

test("a late reply reopens what we closed as unanswered or as a duplicate, and leaves a person's closing", async () => {
  const { open, say, labelsOn, repo, posted } = await assistant({
    script: [{ answer: triage(asking) }, { answer: followUp() }],
  });
  await open();
  closeAs(repo, 1, 'closed-unanswered');
  closeAs(repo, addIssue(repo, { labels: ['duplicate'] }).number, 'closed-duplicate');
  addComment(repo, addIssue(repo).number, BOT, withState('Closed.', { kind: 'closed-unanswered' }));
  closeIssue(repo, 3, 'maintainer');
  for (const number of [1, 2, 3]) await say(number, 'reporter', 'Sorry, I was away. Mine crashes on start.');
  expect([1, 2, 3].map((number) => issueOf(repo, number).state)).toEqual(['open', 'open', 'closed']);
  expect([1, 2, 3].map(labelsOn)).toEqual([['bug', 'needs-triage'], ['needs-triage'], []]);
  expect(posted(1).slice(2)).toEqual([
    expect.stringContaining('open again'),
    expect.stringContaining('narrows it down'),
  ]);
});

test('after a release, two replies are judged, deleting them frees none, and a problem that remains reopens', async () => {
  const judged = (problem_persists: boolean) => ({
    answer: { language: 'de', problem_persists, reason: 'It says so.' },
  });
  const { say, repo, hub, posted, labelsOn } = await assistant({
    script: [judged(false), judged(false), judged(true)],
  });
  for (let count = 0; count < 3; count++) closeAs(repo, addIssue(repo).number, 'released');
  for (const expected of [1, 1, 0]) {
    expect((await say(1, 'reporter', 'Thanks!')).tasks).toHaveLength(expected);
    deleteComment(repo, commentsOf(repo, 1).at(-1)?.id ?? 0);
  }
  await say(2, 'reporter', 'Geht immer noch nicht.');
  expect([issueOf(repo, 1).state, issueOf(repo, 2).state, labelsOn(2)]).toEqual(['closed', 'open', ['needs-triage']]);
  expect(posted(2)[1]).toContain('wieder offen');
  hub.clock.advance({ days: 31 });
  expect((await say(3, 'reporter', 'Still broken.')).tasks).toEqual([]);
});

test('a maintainer gives commands, which are no objection to a notice', async () => {
  const script = { answer: { language: 'en', answer: 'In the parser.', references: [] } };
  const { say, repo, labelsOn, posted } = await assistant({ script });
  addIssue(repo);
  addIssue(repo);
  for (const line of ['duplicate #1', 'waiting', 'mute', 'ask Where is it?'])
    await say(2, 'maintainer', `/assistant ${line}\r\n`);
  expect(labelsOn(2)).toEqual(['assistant-muted', 'needs-info', 'possible-duplicate']);
  expect(posted(2)).toEqual([expect.stringContaining('the same as #1'), expect.stringContaining('In the parser.')]);
  await say(2, 'reporter', '/assistant not-duplicate');
  await say(1, 'maintainer', '/assistant duplicate #2');
  closeIssue(repo, 2, 'maintainer');
  for (const line of ['again', 'unmute']) await say(2, 'maintainer', `/assistant ${line}`);
  expect(labelsOn(2)).toEqual(['needs-info']);
  expect(reactions(repo)).toEqual(['eyes', 'eyes', 'eyes', 'eyes', 'eyes', 'confused', 'confused', 'eyes']);
});

test('a command from someone without the right is refused, and is an ordinary comment', async () => {
  const { say, repo, labelsOn } = await assistant();
  repo.roles.reader = 'read';
  addLabels(repo, addIssue(repo).number, BOT, ['possible-duplicate']);
  await say(1, 'reader', '/assistant mute');
  expect([labelsOn(1), reactions(repo)]).toEqual([[], ['confused']]);
});

test('a command that is not understood is refused, and goes to no model', async () => {
  const { say, repo, labelsOn, model } = await assistant();
  addIssue(repo);
  await say(1, 'reporter', '/assistant mute');
  for (const line of ['mute tomorrow', 'close', 'duplicate #1 or #2']) await say(1, 'maintainer', `/assistant ${line}`);
  expect([labelsOn(1), model.requests, reactions(repo)]).toEqual([[], [], Array(4).fill('confused')]);
  await say(1, 'maintainer', '/assistant mute please');
  expect([labelsOn(1), reactions(repo).at(-1)]).toEqual([['assistant-muted'], 'eyes']);
});

test('an answer below `again` ends the wait, and costs one run', async () => {
  const { open, say, labelsOn } = await assistant({ script: [{ answer: triage(asking) }, { answer: triage() }] });
  await open();
  expect((await say(1, 'reporter', '/assistant again\nVersion 2.')).tasks).toMatchObject([{ name: 'triage' }]);
  expect(labelsOn(1)).toEqual(['bug', 'needs-triage']);
});

test.each([
  ['closed-duplicate', 'reporter', '/assistant not-duplicate\nMine is in the exporter.', []],
  ['closed-duplicate', 'reporter', '/assistant not-duplicate', []],
  ['closed-duplicate', 'maintainer', '/assistant not-duplicate', []],
  ['closed-duplicate', 'reporter', '/assistant again', ['triage']],
  ['closed-unanswered', 'reporter', '/assistant again\nVersion 2.', ['triage']],
  ['closed-unanswered', 'reporter', '/assistant again', ['triage']],
])("after %s, the %s's %j reopens the issue and is obeyed", async (kind, by, body, started) => {
  const { open, say, repo } = await assistant({ script: [{ answer: triage(asking) }, { answer: triage() }] });
  await open();
  closeAs(repo, 1, kind);
  const { tasks } = await say(1, by, body);
  expect([issueOf(repo, 1).state, reactions(repo), tasks.map(({ name }) => name)]).toEqual(['open', ['eyes'], started]);
});

test("a reporter's `again` works once and lifts their own mute, but not a maintainer's", async () => {
  const { open, say, repo, labelsOn, posted } = await assistant();
  for (const _ of [1, 2]) await open({ body: form({ optOut: true }) });
  await say(2, 'maintainer', '/assistant mute');
  for (const number of [1, 1, 2]) await say(number, 'reporter', '/assistant again');
  expect(reactions(repo)).toEqual(['eyes', 'eyes', 'confused', 'confused']);
  expect([labelsOn(1), labelsOn(2)]).toEqual([
    ['bug', 'needs-triage'],
    ['assistant-muted', 'needs-triage'],
  ]);
  await say(2, 'maintainer', '/assistant again');
  expect([posted(1).at(-1), posted(2).at(-1)]).toEqual([
    expect.stringContaining('empty file'),
    expect.stringContaining('empty file'),
  ]);
});

test('a manual run is dry by default, needs write access, and comments twice only with an override', async () => {
  const { run, repo, hub, posted, model } = await assistant();
  repo.roles.writer = 'write';
  addIssue(repo);
  const start = (by: string, inputs: object) =>
    run('workflow_dispatch', { sender: user(by), inputs: { issue: '1', ...inputs } });
  expect((await start('writer', { instruction: 'Look at the lexer.' })).log).toContain('planned comment issue:1');
  expect([hub.writes(), model.requests[0]?.text]).toEqual([[], expect.stringContaining('Look at the lexer.')]);
  expect(await start('reporter', {})).toMatchObject({ code: 2, log: expect.stringContaining('"write"') });
  expect(await start('writer', { override: 'true' })).toMatchObject({
    code: 2,
    log: expect.stringContaining('"maintain"'),
  });
  expect(await start('writer', { issue: 'one' })).toMatchObject({
    code: 2,
    log: expect.stringContaining('inputs.issue'),
  });
  expect(await start('writer', { issue: '7' })).toMatchObject({
    code: 2,
    log: expect.stringContaining('no such issue'),
  });
  for (const _ of [1, 2]) await start('writer', { dry_run: 'false' });
  expect(posted(1)).toHaveLength(1);
  await start('maintainer', { dry_run: false, override: true });
  expect(posted(1)).toHaveLength(2);
});

test('of two opposite commands the later one holds, whichever run comes first', async () => {
  const { event, commenting, labelsOn, repo } = await assistant();
  addIssue(repo);
  const orders = ['mute', 'unmute'].map((line) => commenting(1, 'maintainer', `/assistant ${line}`));
  for (const order of orders.toReversed()) await event('issue_comment', order);
  expect([labelsOn(1), reactions(repo)]).toEqual([[], ['eyes', 'eyes']]);
});
