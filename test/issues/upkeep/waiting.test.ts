import { expect, test } from 'vitest';
import { addComment, commentsOf } from '../../support/github/comments.ts';
import { startGitHub } from '../../support/github/index.ts';
import { editComment, editIssue } from '../../support/github/issue-graph.ts';
import { addEvent, issueOf } from '../../support/github/issue-store.ts';
import { addIssue, assignIssue, reopenIssue } from '../../support/github/issues.ts';
import { addLabels, removeLabel } from '../../support/github/labels.ts';
import { addPull } from '../../support/github/pulls.ts';
import { BOT, type Repo, user } from '../../support/github/world.ts';
import { upkeep } from './support.ts';

const start = async (config?: string) => upkeep(await startGitHub(), config);

test('reminds on day 15, closes on day 30, and reopens on a late reply', async () => {
  const { repo, asked, sweepAfter, said, lastComment, labelsOn, stateOf } = await start();
  const issue = asked();
  await sweepAfter(14);
  expect(said(issue)).toEqual([]);
  await sweepAfter(1);
  expect(lastComment(issue)).toContain('closed on 2027-03-31');
  expect(labelsOn(issue)).toEqual(['needs-info', 'stale']);
  await sweepAfter(14);
  expect(stateOf(issue)).toBe('open');
  expect((await sweepAfter(1)).code).toBe(0);
  expect(issueOf(repo, issue)).toMatchObject({ state: 'closed', state_reason: 'not_planned' });

  addComment(repo, issue, 'bystander', 'Me too.');
  await sweepAfter(1);
  expect(stateOf(issue)).toBe('closed');
  addComment(repo, issue, 'reporter', 'Here is the log.');
  await sweepAfter(10);
  expect([stateOf(issue), labelsOn(issue)]).toEqual(['open', ['needs-triage']]);
  expect(said(issue)).toEqual(['reminder', 'closed-unanswered', 'reopened']);
});

test('a late reminder still gives its full time, in the language of the reporter', async () => {
  const { install, asked, analyse, sweepAfter, lastComment, stateOf } = await start();
  install();
  const issue = asked();
  analyse(issue, { lang: 'de' });
  await sweepAfter(25);
  expect(lastComment(issue)).toContain('am 2027-04-10 geschlossen');
  await sweepAfter(14);
  expect(stateOf(issue)).toBe('open');
  await sweepAfter(1);
  expect(stateOf(issue)).toBe('closed');
});

test('closes only what a person with write access has touched, and names the date first', async () => {
  const { repo, asked, sweepAfter, said, lastComment, stateOf } = await start();
  Object.assign(repo.roles, { helper: 'triage', owner: 'write' });
  const [untouched, byHelper, autoAssigned, commented] = [1, 2, 3, 4].map(() => asked({ by: BOT }));
  addLabels(repo, byHelper, 'helper', ['bug']);
  addEvent(repo, issueOf(repo, autoAssigned), 'owner', 'assigned', { assigner: user(BOT) });
  addComment(repo, commented, 'owner', 'Which version?');
  await sweepAfter(15);
  await sweepAfter(30);
  expect([untouched, byHelper, autoAssigned, commented].map(stateOf).join()).toBe('open,open,open,closed');
  expect(lastComment(untouched)).not.toContain('will be closed');

  addLabels(repo, untouched, 'owner', ['bug']);
  await sweepAfter(1);
  expect([stateOf(untouched), said(untouched)]).toEqual(['open', ['reminder', 'reminder']]);
  await sweepAfter(15);
  expect(stateOf(untouched)).toBe('closed');
});

test('an answer, an edit or a reopening ends the wait; a command keeps it open, and a bot does not', async () => {
  const { hub, repo, asked, sweepAfter, labelsOn, stateOf } = await start();
  const [answered, edited, commanded, reopened, ignored] = [asked(), asked(), asked(), asked(), asked()];
  await sweepAfter(15);
  hub.clock.advance({ days: 1 });
  addComment(repo, answered, 'reporter', 'Version 2.');
  editIssue(repo, edited, 'reporter', { body: 'Version 2.' });
  addComment(repo, commanded, 'reporter', '/assistant again');
  addComment(repo, ignored, 'other[bot]', 'Any news?');
  await sweepAfter(14);
  expect([labelsOn(answered), labelsOn(edited), stateOf(commanded), stateOf(ignored)]).toEqual([
    [],
    [],
    'open',
    'closed',
  ]);
  reopenIssue(repo, reopened, 'maintainer');
  await sweepAfter(1);
  expect([stateOf(reopened), labelsOn(reopened)]).toEqual(['open', []]);
});

test("a maintainer's comment, or taking off stale, starts the clock again", async () => {
  const { hub, repo, asked, sweepAfter, labelsOn, said } = await start();
  const issues = [asked(), asked()];
  await sweepAfter(15);
  hub.clock.advance({ days: 10 });
  addComment(repo, issues[0], 'maintainer', 'Could you send the log?');
  removeLabel(repo, issues[1], 'maintainer', 'stale');
  await sweepAfter(14);
  expect(issues.map(labelsOn)).toEqual([['needs-info'], ['needs-info']]);
  await sweepAfter(1);
  expect(issues.map(said).join()).toBe('reminder,reminder,reminder,reminder');
});

test("leaves alone exempt and locked issues, and another bot's stale", async () => {
  const { hub, repo, asked, sweepAfter } = await start('[lifecycle]\nexempt_assignees = true\nexempt_upvotes = 5');
  asked({ labels: ['Pinned'] });
  assignIssue(repo, asked(), 'maintainer', ['maintainer']);
  Object.assign(issueOf(repo, asked()), { reactions: { '+1': 5 } });
  issueOf(repo, asked()).locked = true;
  const { number } = addIssue(repo);
  hub.clock.advance({ days: 20 });
  addComment(repo, number, BOT, 'No activity here.');
  addLabels(repo, number, BOT, ['stale']);
  expect((await sweepAfter(1)).code).toBe(0);
  expect(hub.writes()).toEqual([]);
});

test('with closing turned off it reminds, and threatens nothing', async () => {
  const { asked, sweepAfter, said, lastComment, stateOf } = await start('[lifecycle]\nclose_unanswered = false');
  const issue = asked();
  await sweepAfter(15);
  await sweepAfter(60);
  expect([stateOf(issue), said(issue)]).toEqual(['open', ['reminder']]);
  expect(lastComment(issue)).not.toContain('closed');
});

type Act = (repo: Repo, issue: number) => unknown;

const comment =
  (by: string, body: string): Act =>
  (repo, issue) =>
    addComment(repo, issue, by, body);

test.each<[string, Act]>([
  ['assigned it', (repo, issue) => assignIssue(repo, issue, 'maintainer', ['maintainer'])],
  [
    'set a milestone',
    (repo, issue) => Object.assign(issueOf(repo, issue), { milestone: { number: 1, title: 'Next' } }),
  ],
  ['labelled it as confirmed', (repo, issue) => addLabels(repo, issue, 'maintainer', ['status: confirmed'])],
  ['linked a pull request', (repo, issue) => addEvent(repo, issueOf(repo, issue), 'maintainer', 'connected')],
  ['opened a fix', (repo, issue) => addPull(repo, { by: 'maintainer', body: `Fixes #${issue}` })],
  ['reproduced it', comment('maintainer', 'Reproduced on main. Which version do you have?')],
  ['written something that is no question', comment('maintainer', 'The lexer drops the mark.')],
  ['asked somebody else', comment('maintainer', '@expert, can you take this?')],
  ['rewritten it', (repo, issue) => editIssue(repo, issue, 'maintainer', { body: 'Steps: open an empty file.' })],
])('an issue is listed, and neither reminded nor closed, once a maintainer has %s', async (_name, act) => {
  const { hub, repo, install, asked, sweepAfter, said, stateOf } = await start();
  install();
  const issue = asked();
  hub.clock.advance({ days: 1 });
  act(repo, issue);
  expect((await sweepAfter(15)).stdout).toContain(`cares about it\n\n- #${issue}\n`);
  await sweepAfter(15);
  expect([stateOf(issue), said(issue)]).toEqual(['open', []]);
});

test('a maintainer who takes an issue on after the reminder stops its closing, also by letting go months later', async () => {
  const { repo, asked, sweepAfter, labelsOn, stateOf } = await start();
  const issue = asked();
  await sweepAfter(15);
  assignIssue(repo, issue, 'maintainer', ['maintainer']);
  await sweepAfter(15);
  expect([stateOf(issue), labelsOn(issue)]).toEqual(['open', ['needs-info']]);
  issueOf(repo, issue).assignees = [];
  await sweepAfter(100);
  expect(stateOf(issue)).toBe('open');
});

test.each<[string, Act]>([
  ["a colleague's comment", comment('colleague', 'We are on version 2.')],
  ['an edited comment', (repo, issue) => editComment(repo, issue, commentsOf(repo, issue)[0].id, 'Edit: version 2.')],
])('%s hands the issue to the maintainers', async (_name, answer) => {
  const { hub, repo, sweepAfter, labelsOn } = await start();
  const { number } = addIssue(repo);
  addComment(repo, number, 'reporter', 'It happens every time.');
  hub.clock.advance({ hours: 1 });
  addComment(repo, number, 'maintainer', 'Which version?');
  addLabels(repo, number, 'maintainer', ['needs-info']);
  await sweepAfter(15);
  hub.clock.advance({ hours: 1 });
  answer(repo, number);
  expect((await sweepAfter(15)).stdout).toContain(`has answered\n\n- #${number}\n`);
  expect(labelsOn(number)).toEqual([]);
});

test("a maintainer's own issue and a deleted account's are listed, and left alone", async () => {
  const { hub, asked, sweepAfter } = await start();
  for (const reporter of ['maintainer', 'ghost']) asked({ reporter });
  expect((await sweepAfter(15)).stdout).toMatch(/cares about it\n\n- #1\n.*deleted account or a bot\n\n- #2\n/s);
  await sweepAfter(15);
  expect(hub.writes()).toEqual([]);
});

test.each([
  [900, false],
  [19, false],
  [16, true],
])('a wait of %i days at the first sweep is only listed (installation known: %s)', async (days, isKnown) => {
  const { hub, install, asked, sweep, sweepAfter } = await start();
  for (let count = 0; count < 120; count++) asked();
  hub.clock.advance({ days });
  if (isKnown) install();
  const { stdout } = await sweep();
  expect(stdout).toMatch(/overdue before a sweep.*- #1\n.*- #120\n/s);
  await sweepAfter(30);
  expect(hub.writes()).toEqual([]);
  expect(hub.requests.length).toBeLessThan(60);
});

test("a triager's own question, written after the label, is no answer", async () => {
  const { hub, repo, asked, sweepAfter, said } = await start();
  repo.roles.helper = 'triage';
  const issue = asked({ by: 'helper' });
  hub.clock.advance({ minutes: 2 });
  addComment(repo, issue, 'helper', 'Which version is this?');
  await sweepAfter(15);
  expect(said(issue)).toEqual(['reminder']);
});

test('a maintainer can start an inherited wait afresh', async () => {
  const { hub, repo, asked, sweepAfter, said } = await start();
  const issue = asked();
  hub.clock.advance({ days: 400 });
  addComment(repo, issue, 'maintainer', '/assistant waiting');
  for (const days of [14, 1, 15]) await sweepAfter(days);
  expect(said(issue)).toEqual(['reminder', 'closed-unanswered']);
});

test("the project's own label names are used", async () => {
  const config = '[labels]\nneeds_info = "status: \\"waiting\\""\nstale = "no response"\nneeds_triage = "inbox"';
  const { repo, sweepAfter, labelsOn } = await start(config);
  addLabels(repo, addIssue(repo).number, 'maintainer', ['Status: "Waiting"']);
  for (const days of [15, 15]) await sweepAfter(days);
  expect(labelsOn(1)).toEqual(['Status: "Waiting"', 'no response']);
  addComment(repo, 1, 'reporter', 'Version 2.');
  await sweepAfter(1);
  expect(labelsOn(1)).toEqual(['inbox']);
});
