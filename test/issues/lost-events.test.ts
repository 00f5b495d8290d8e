import { describe, expect, test } from 'vitest';
import { withState } from '../../src/markdown/state.ts';
import { HIDDEN_ORDER } from '../support/artifacts.ts';
import { githubToken } from '../support/credentials.ts';
import { addComment, commentsOf, deleteComment } from '../support/github/comments.ts';
import { editIssue } from '../support/github/issue-graph.ts';
import { addEvent, issueOf } from '../support/github/issue-store.ts';
import { addIssue, closeIssue } from '../support/github/issues.ts';
import { addLabels, removeLabel } from '../support/github/labels.ts';
import { addReaction, reactionsOf } from '../support/github/reactions.ts';
import { BOT } from '../support/github/world.ts';
import { asking, followUp, form, triage } from './samples.ts';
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

  test.each([
    ['a comment', (site: Assistant, body: string) => site.say(1, 'reporter', body)],
    ['an edit', (site: Assistant, body: string) => site.edit(1, 'reporter', { body })],
  ])('but not the warning about %s that a maintainer deleted', async (_name, paste) => {
    const site = await assistant();
    await site.open();
    await paste(site, githubToken());
    expect(site.posted(1)).toHaveLength(2);
    deleteComment(site.repo, commentsOf(site.repo).at(-1)?.id ?? 0);
    addEvent(site.repo, issueOf(site.repo, 1), 'maintainer', 'comment_deleted');
    await recover(site);
    expect(site.posted(1)).toHaveLength(1);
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

describe('a command is obeyed once, and only while its author still means it', () => {
  const answer = { language: 'en', answer: 'In the parser.', references: [] };
  const ASK = '/assistant ask Where is it?';

  async function onAnIssue() {
    const site = await assistant({ script: { answer } });
    addIssue(site.repo, { by: 'maintainer' });
    return site;
  }

  test('its own run comes after the one that made up for it', async () => {
    const site = await onAnIssue();
    const delayed = site.commenting(1, 'maintainer', ASK);
    expect(namesOf(await later(site))).toEqual(['maintainer-question']);
    expect((await site.run('issue_comment', delayed)).tasks).toEqual([]);
  });

  test("another person's reaction does not stop its own run", async () => {
    const site = await onAnIssue();
    const event = site.commenting(1, 'maintainer', ASK);
    addReaction(site.repo, event.comment.id, 'bystander', 'eyes');
    expect(namesOf(await site.run('issue_comment', event))).toEqual(['maintainer-question']);
  });

  test('it ran, but its reaction failed', async () => {
    const site = await onAnIssue();
    site.hub.fail({ on: /POST .*reactions/, answer: 403 });
    await site.say(1, 'maintainer', ASK);
    expect([(await later(site)).tasks, site.model.requests.length]).toEqual([[], 1]);
  });

  test.each([
    [ASK, ASK, 1],
    [ASK, '/assistant ask And why?', 2],
    ['/assistant duplicate #1', '/assistant duplicate #1', 1],
  ])('"%s" was lost, and "%s" followed', async (lost, next, comments) => {
    const site = await onAnIssue();
    addComment(site.repo, addIssue(site.repo).number, 'maintainer', lost);
    await site.say(2, 'maintainer', next);
    await later(site);
    expect(site.posted(2).filter((body) => /In the parser|the same as/.test(body))).toHaveLength(comments);
  });

  test('an ordinary comment was edited into it', async () => {
    const site = await onAnIssue();
    const comment = addComment(site.repo, 1, 'maintainer', 'Thanks.');
    site.hub.clock.advance({ minutes: 1 });
    Object.assign(comment, { body: ASK, updated_at: site.hub.clock.stamp() });
    await site.edit(1, 'maintainer', { title: 'Another title' });
    await later(site);
    expect(site.hub.writes()).toEqual([]);
  });

  test('a person has since decided on its label', async () => {
    const site = await onAnIssue();
    addComment(site.repo, 1, 'maintainer', '/assistant mute');
    site.hub.clock.advance({ minutes: 1 });
    addLabels(site.repo, 1, 'maintainer', ['assistant-muted']);
    removeLabel(site.repo, 1, 'maintainer', 'assistant-muted');
    await later(site);
    expect(site.labelsOn(1)).toEqual([]);
  });

  test('the reporter opted out after it', async () => {
    const site = await assistant();
    await site.open();
    addComment(site.repo, 1, 'reporter', '/assistant again');
    expect((await site.say(1, 'reporter', '/assistant opt-out')).tasks).toEqual([]);
    expect([site.labelsOn(1)[0], site.model.requests.length]).toEqual(['assistant-muted', 1]);
  });

  test("a maintainer's private membership does not hide it, and a stranger's stays an ordinary comment", async () => {
    const site = await onAnIssue();
    addComment(site.repo, 1, 'maintainer', '/assistant mute').author_association = 'CONTRIBUTOR';
    addComment(site.repo, 1, 'bystander', '/assistant unmute');
    await later(site);
    expect(site.labelsOn(1)).toEqual(['assistant-muted']);
  });
});

test.each(['answered', 'lost'])("an event's requests do not grow with the %s commands before it", async (fate) => {
  async function requestsAfter(commands: number) {
    const { repo, hub, say } = await assistant();
    addIssue(repo);
    for (let at = 0; at < commands; at++) {
      const { id } = addComment(repo, 1, 'reporter', '/assistant not-duplicate');
      if (fate === 'answered') addReaction(repo, id, BOT, 'eyes');
    }
    await say(1, 'reporter', 'Hello?');
    return hub.requests.length;
  }
  expect(await requestsAfter(60)).toBe(await requestsAfter(6));
});

test("a reply after a release on a maintainer's own issue is not judged every hour", async () => {
  const site = await assistant({ script: { answer: { language: 'en', problem_persists: false, reason: 'Thanks.' } } });
  addComment(site.repo, addIssue(site.repo, { by: 'maintainer' }).number, BOT, withState('Out.', { kind: 'released' }));
  closeIssue(site.repo, 1, BOT);
  expect(namesOf(await site.say(1, 'maintainer', 'It works.'))).toEqual(['release-reply']);
  expect((await later(site)).tasks).toEqual([]);
});

test("a person's possible-duplicate from before the installation stays", async () => {
  const site = await assistant();
  addLabels(site.repo, addIssue(site.repo, { by: 'maintainer' }).number, 'maintainer', ['possible-duplicate']);
  addComment(site.repo, 1, 'bystander', 'It does look the same.');
  await later(site);
  expect(site.hub.writes()).toEqual([]);
});

test.each(['en', 'de'])(
  "a follow-up's warning in %s is not repeated, though its marker is silent",
  async (language) => {
    const site = await assistant({ script: [{ answer: triage(asking) }, { answer: followUp({ language }) }] });
    await site.open();
    await site.say(1, 'reporter', `My token is ${githubToken()}`);
    await renaming(site);
    await later(site);
    expect(site.posted(1)).toHaveLength(2);
  },
);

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

test('an issue from before the installation is no lost event', async () => {
  const site = await assistant();
  addIssue(site.repo, { by: 'early' });
  site.install();
  addIssue(site.repo, { by: 'late' });
  expect((await later(site)).tasks).toMatchObject([{ name: 'triage', number: 2 }]);
  expect(site.labelsOn(1)).toEqual([]);
});
