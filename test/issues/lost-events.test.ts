import { describe, expect, test } from 'vitest';
import { withState } from '../../src/markdown/state.ts';
import { HIDDEN_ORDER } from '../support/artifacts.ts';
import { githubToken } from '../support/credentials.ts';
import { addComment, commentsOf } from '../support/github/comments.ts';
import { addDiscussion, addDiscussionComment } from '../support/github/discussions.ts';
import { editIssue } from '../support/github/issue-graph.ts';
import { issueOf } from '../support/github/issue-store.ts';
import { addIssue, closeIssue } from '../support/github/issues.ts';
import { addLabels } from '../support/github/labels.ts';
import { reactionsOf } from '../support/github/reactions.ts';
import { BOT, user } from '../support/github/world.ts';
import { asking, discussionAnswer, followUp, form, triage } from './samples.ts';
import { assistant } from './support.ts';

type Assistant = Awaited<ReturnType<typeof assistant>>;

const questioning = [{ answer: triage(asking) }, { answer: followUp() }];
const namesOf = ({ tasks }: { tasks: { name: string }[] }) => tasks.map(({ name }) => name);

function later({ hub, run }: Assistant) {
  hub.clock.advance({ hours: 2 });
  return run('schedule', {});
}

const renaming = ({ edit }: Assistant) => edit(1, 'reporter', { title: 'Another title' });

describe.each([
  ["the reporter's next run", renaming],
  ['the schedule', later],
])('%s makes up for a lost event, once', (_name, next) => {
  /** Gives the tasks of the first run, having seen that a second does nothing. */
  async function recover(site: Assistant) {
    const first = await next(site);
    const writes = site.hub.writes().length;
    expect([first.code, (await next(site)).tasks, site.hub.writes().length]).toEqual([0, [], writes]);
    return namesOf(first);
  }

  test('an answer', async () => {
    const site = await assistant({ script: [{ answer: triage(asking) }, { answer: followUp(asking) }] });
    await site.open();
    addComment(site.repo, 1, 'reporter', 'Version 2.');
    expect(await recover(site)).toEqual(['follow-up']);
    expect(site.labelsOn(1)).toContain('needs-info');
  });

  test('an answer by an edit, which a click on a box is not', async () => {
    const site = await assistant({ script: questioning });
    await site.open({ body: '- [ ] I have searched' });
    editIssue(site.repo, 1, 'reporter', { body: '- [x] I have searched' });
    expect([await recover(site), site.labelsOn(1)]).toEqual([[], ['bug', 'needs-info', 'needs-triage']]);
    editIssue(site.repo, 1, 'reporter', { body: 'Version 2.' });
    expect([await recover(site), site.labelsOn(1)]).toEqual([['follow-up'], ['bug', 'needs-triage']]);
  });

  test('a command', async () => {
    const site = await assistant();
    await site.open();
    const { id } = addComment(site.repo, 1, 'reporter', '/assistant again');
    expect(await recover(site)).toEqual(['triage']);
    expect(reactionsOf(site.repo, id)).toMatchObject([{ content: 'eyes' }]);
  });

  test('a secret, an injection and an objection', async () => {
    const site = await assistant();
    await site.open();
    addLabels(site.repo, 1, BOT, ['possible-duplicate']);
    addComment(site.repo, 1, 'reporter', `My token is ${githubToken()}`);
    addComment(site.repo, 1, 'reporter', HIDDEN_ORDER);
    await recover(site);
    expect(site.labelsOn(1)).toEqual(['bug', 'needs-triage', 'prompt-injection']);
    expect(site.posted(1).slice(1)).toEqual([expect.stringContaining('Rotate it')]);
  });

  test('an edit that pastes a secret and opts out', async () => {
    const site = await assistant();
    await site.open({ body: form() });
    editIssue(site.repo, 1, 'reporter', { body: form({ text: githubToken(), optOut: true }) });
    await recover(site);
    expect([site.labelsOn(1)[0], site.posted(1)[1]]).toEqual(['assistant-muted', expect.stringContaining('Rotate')]);
  });

  test.each([
    ['released', true, 'open'],
    ['released', false, 'closed'],
    ['closed-unanswered', false, 'open'],
  ])('a reply after "%s", where the problem remains: %s', async (kind, problem_persists, state) => {
    const site = await assistant({ script: { answer: { language: 'en', problem_persists, reason: 'It says so.' } } });
    addComment(site.repo, addIssue(site.repo).number, BOT, withState('Closed.', { kind }));
    closeIssue(site.repo, 1, BOT);
    site.hub.clock.advance({ days: 10 });
    addComment(site.repo, 1, 'reporter', 'I tried it.');
    expect(await recover(site)).toEqual(kind === 'released' ? ['release-reply'] : []);
    expect(issueOf(site.repo, 1).state).toBe(state);
  });

  test('but not where the event ran, or where a maintainer has decided since', async () => {
    const site = await assistant({ script: questioning });
    await site.open({ body: `My token is ${githubToken()}` });
    await site.say(1, 'reporter', `This one too: ${githubToken()}`);
    addLabels(site.repo, 1, 'maintainer', ['possible-duplicate', 'needs-info']);
    const writes = site.hub.writes().length;
    expect([await recover(site), site.hub.writes().length]).toEqual([[], writes]);
  });
});

test("the schedule obeys a maintainer's lost command, but only once it can record that", async () => {
  const site = await assistant({ script: { answer: { language: 'en', answer: 'In the parser.', references: [] } } });
  addIssue(site.repo, { by: 'maintainer' });
  addComment(site.repo, 1, 'maintainer', '/assistant ask Where is it?');
  expect((await site.run('schedule', {})).tasks).toEqual([]);
  site.hub.fail({ on: /POST .*reactions/, answer: 403 });
  expect(await later(site)).toMatchObject({ tasks: [], log: expect.stringContaining('left for the next run') });
  expect([namesOf(await later(site)), namesOf(await later(site))]).toEqual([['maintainer-question'], []]);
});

test('the schedule reads no issue on which all is done', async () => {
  const site = await assistant({ script: questioning });
  await site.open();
  await site.say(1, 'reporter', 'Version 2.');
  await site.say(1, 'maintainer', '/assistant waiting');
  site.hub.fail({ on: /GET .*\/issues\/1\b/, answer: 403 });
  expect(await later(site)).toMatchObject({ code: 0, log: 'Tasks: []\n' });
});

test('with no key, the comment that announced a deferred analysis says that none came, and keeps its record', async () => {
  const { event, opening, analyze, apply, hub, repo, labelsOn } = await assistant({ config: 'max_per_day = 1' });
  for (const by of ['a', 'b']) await event('issues', opening({ by }));
  hub.clock.advance({ days: 1 });
  const { tasks } = await event('schedule', {});
  expect((await apply(tasks, (await analyze(tasks, {})).outputs.results)).code).toBe(0);
  expect(commentsOf(repo)).toMatchObject([{ body: expect.stringMatching(/"runs".*No automated analysis/s) }]);
  expect(labelsOn(2)).toEqual(['needs-triage']);
});

test('a discussion that was over the limit is answered a day later, and counts towards that day', async () => {
  const { run, repo, hub } = await assistant({
    script: { answer: discussionAnswer() },
    config: 'max_per_day = 1\n[discussions]\nanswer_categories = ["Q&A"]',
  });
  const ask = async (by: string) => {
    const discussion = addDiscussion(repo, { by });
    await run('discussion', { action: 'created', discussion, sender: user(by) });
    return discussion;
  };
  const daily = async () => {
    hub.clock.advance({ days: 1, minutes: 1 });
    return (await run('schedule', {}, ['--discussions'])).tasks.map(({ number }) => number);
  };
  const all = [await ask('a'), await ask('b'), await ask('c'), await ask('d')];
  addDiscussionComment(repo, all[1] ?? { comments: [] }, 'maintainer', 'See the manual.');
  expect(await daily()).toEqual([3]);
  all.push(await ask('e'));
  expect(all.map(({ comments }) => comments.length)).toEqual([1, 1, 1, 0, 0]);
  expect([await daily(), await daily(), await daily()]).toEqual([[4], [5], []]);
});
