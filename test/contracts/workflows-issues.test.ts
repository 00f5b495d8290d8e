import { expect, test } from 'vitest';
import { asking, discussionAnswer, followUp, form, triage } from '../issues/samples.ts';
import { NOWHERE } from '../support/act/act.ts';
import { expectJobs, install, type Site } from '../support/act/site.ts';
import { addComment, commentsOf } from '../support/github/comments.ts';
import { filesOf } from '../support/github/contents.ts';
import { addDiscussion } from '../support/github/discussions.ts';
import { issueOf } from '../support/github/issue-store.ts';
import { addIssue } from '../support/github/issues.ts';
import { addLabels } from '../support/github/labels.ts';
import { user } from '../support/github/world.ts';
import type { Script } from '../support/model/server.ts';
import type { Files } from '../support/scratch.ts';

const TRIAGED = { event: 'success', analyze: 'success', apply: 'success' } as const;
const ANALYSIS_FAILED = { ...TRIAGED, analyze: 'failure', apply: 'failure' } as const;

const assisting = (script: Script = { answer: triage() }, files?: Files) =>
  install({ init: ['issues'], script, files });

function open({ repo, fire }: Site, given: Parameters<typeof addIssue>[1] = { body: form() }) {
  const issue = addIssue(repo, given);
  return fire('issues', { action: 'opened', issue, sender: issue.user });
}

const labelsOn = ({ repo }: Site, number = 1) =>
  issueOf(repo, number)
    .labels.map(({ name }) => name)
    .sort();
const posted = ({ repo }: Site, number = 1) =>
  commentsOf(repo, number).flatMap(({ user, body }) => (user.type === 'Bot' ? body : []));

test('a new issue is triaged with one model request, and its form gives it an area', async () => {
  const site = await assisting();
  expectJobs(await open(site, { body: form({ area: 'Installation' }) }), [TRIAGED]);
  expect(labelsOn(site)).toEqual(['bug', 'installation', 'needs-triage']);
  expect(posted(site)).toEqual([expect.stringContaining('The parser crashes on an empty file.')]);
  expect(site.model.requests).toHaveLength(1);
});

test.each([
  ['a pattern that the runner masks', 'The call sends Bearer token and password=None.', undefined],
  ["a local server's short key", 'The parser crashes on an empty file.', 'e'],
])('an answer with %s reaches the issue', async (_what, summary, key) => {
  const site = await assisting({ answer: triage({ summary }) });
  if (key) site.secrets.sallyport = { ANTHROPIC_API_KEY: key };
  expectJobs(await open(site), [TRIAGED]);
  expect(posted(site)).toEqual([expect.stringContaining(summary)]);
});

test('after sixty quiet days a new issue is still triaged', async () => {
  const site = await assisting();
  site.goQuiet();
  expectJobs(await open(site), [TRIAGED]);
  expect(site.deployments).toEqual([]);
});

test('with the export on, the ledgers of both writing jobs reach the sink', async () => {
  const site = await assisting(undefined, {
    '.github/sallyport/config.toml': '[audit]\nsink = "repo"\nsink_repo = "octo/audit"\n',
  });
  const sink = site.hub.addRepo('octo/audit', 'private');
  site.secrets['sallyport-audit'] = { AUDIT_SINK_TOKEN: site.hub.token({ contents: 'write' }, { repo: sink }) };
  expectJobs(await open(site), [{ ...TRIAGED, export: 'success' }]);
  expect(filesOf(sink).size).toBe(2);
});

test('a question is asked, answered and followed up', async () => {
  const site = await assisting([{ answer: triage(asking) }, { answer: followUp() }]);
  await open(site);
  expect([labelsOn(site), posted(site)]).toEqual([
    ['bug', 'needs-info', 'needs-triage'],
    [expect.stringContaining('Which version?')],
  ]);
  const comment = addComment(site.repo, 1, 'reporter', 'Version 2.');
  const reply = { action: 'created', issue: issueOf(site.repo, 1), comment, sender: comment.user };
  expectJobs(await site.fire('issue_comment', reply), [TRIAGED]);
  expect(site.model.requests[1].text).toContain('Version 2.');
  expect([labelsOn(site), posted(site)[1]]).toEqual([['bug', 'needs-triage'], expect.stringContaining('narrows it')]);
});

test('a duplicate gets its notice', async () => {
  const duplicates = [{ number: 1, confidence: 'high', reason: 'The same crash.' }];
  const site = await assisting([{ answer: triage({ duplicates }) }, { answer: { same_problem: true } }]);
  const title = 'Parser crashes on an empty file';
  addIssue(site.repo, { title, by: 'early' });
  addLabels(site.repo, 1, 'maintainer', ['bug']);
  expectJobs(await open(site, { title }), [TRIAGED]);
  expect([labelsOn(site, 2), posted(site, 2)]).toEqual([
    expect.arrayContaining(['possible-duplicate']),
    [expect.stringContaining('the same as #1')],
  ]);
});

test('a discussion is answered', async () => {
  const settings = { '.github/sallyport/config.toml': '[discussions]\nanswer_categories = ["Q&A"]\n' };
  const site = await assisting({ answer: discussionAnswer() }, settings);
  const { number, comments } = addDiscussion(site.repo, { body: 'How do I parse a file?' });
  expectJobs(await site.fire('discussion', { action: 'created', discussion: { number }, sender: user('asker') }), [
    TRIAGED,
  ]);
  expect(comments.map(({ body }) => body)).toEqual([expect.stringContaining('Call `parse`.')]);
});

test('the schedule triages an issue whose run was lost', async () => {
  const site = await assisting();
  await open(site);
  addIssue(site.repo, { body: form(), by: 'second' });
  site.hub.clock.advance({ hours: 6 });
  expectJobs(await site.fire('schedule', {}, /sallyport-issues/), [{}, TRIAGED]);
  expect(posted(site, 2).at(-1)).toContain('The parser crashes');
});

test('the schedule answers a discussion whose run was lost', async () => {
  const settings = { '.github/sallyport/config.toml': '[discussions]\nanswer_categories = ["Q&A"]\n' };
  const site = await assisting({ answer: discussionAnswer() }, settings);
  const { comments } = addDiscussion(site.repo, { body: 'How do I parse a file?' });
  site.hub.clock.advance({ days: 2 });
  expectJobs(await site.fire('schedule', {}, /sallyport-discussions/), [{}, TRIAGED]);
  expect(comments).toHaveLength(1);
});

test('an opted-out issue never reaches the model, on its event or on the schedule', async () => {
  const site = await assisting();
  expectJobs(await open(site, { body: form({ optOut: true }) }), [{ event: 'success' }]);
  site.hub.clock.advance({ hours: 2 });
  expectJobs(await site.fire('schedule', {}, /sallyport-issues/), [{}, { event: 'success' }]);
  expect([labelsOn(site), site.model.requests]).toEqual([['assistant-muted', 'needs-triage'], []]);
});

test('only a public repository, whose minutes are free, runs the schedule every hour', async () => {
  const site = await assisting();
  const hourly = '41 1-5,7-11,13-17,19-23 * * *';
  const jobsOn = async (schedule: string, visibility: 'public' | 'private') => {
    site.repo.visibility = visibility;
    return (await site.fire('schedule', { schedule }, /sallyport-issues/))[1].jobs;
  };
  expect([
    await jobsOn(hourly, 'private'),
    await jobsOn(hourly, 'public'),
    await jobsOn('41 */6 * * *', 'private'),
  ]).toEqual([{}, { event: 'success' }, { event: 'success' }]);
});

test('with no key the run is green and the form still labels', async () => {
  const site = await assisting();
  site.secrets.sallyport = {};
  expectJobs(await open(site, { body: form({ area: 'Documentation' }) }), [TRIAGED]);
  expect([labelsOn(site), site.model.requests]).toEqual([['documentation', 'needs-triage'], []]);
});

test('a manual start is a dry run unless told otherwise', async () => {
  const site = await assisting();
  addIssue(site.repo);
  const inputs = { issue: '1', mode: 'triage', dry_run: 'true', override: 'false' };
  const [{ log }] = await site.fire('workflow_dispatch', { inputs }, /sallyport-issues/);
  expect(log).toContain('planned comment issue:1');
  expect(site.hub.writes()).toEqual([]);
});

test("the variable moves the analysis behind Harden-Runner, with the engine's host in that job alone", async () => {
  const site = await assisting();
  site.vars.SALLYPORT_AI_RUNNER = 'ubuntu-24.04';
  const runs = await open(site);
  expectJobs(runs, [{ event: 'success', 'analyze-fallback': 'success', apply: 'success' }]);
  expect(runs[0].log.match(/^.*Harden-Runner allows.*anthropic.*$/gm)).toEqual([
    '[analyze-fallback] Harden-Runner allows: api.github.com:443 github.com:443 api.anthropic.com:443',
  ]);
  expect(posted(site)).toHaveLength(1);
});

test.each([
  ['open', (site: Site) => ({ SALLYPORT_PROBE_BLOCKED: site.openHost }), 'The network is not blocked'],
  ['dead', () => ({ SALLYPORT_PROBE_REACHABLE: NOWHERE }), 'a dead network'],
])('no model runs on a network that is %s', async (_, targets, message) => {
  const site = await assisting();
  Object.assign(site.vars, targets(site));
  const runs = await open(site);
  expectJobs(runs, [ANALYSIS_FAILED]);
  expect(runs[0].log).toContain(message);
  expect([labelsOn(site), site.model.requests]).toEqual([['assistant-failed', 'needs-triage'], []]);
});

test.each([
  ['absent', "Harden-Runner's agent is not running"],
  ['stopped', "Harden-Runner's agent is not running"],
  ['recording', 'Harden-Runner only records'],
])("a job reaches no host while Harden-Runner's agent is %s", async (state, message) => {
  const site = await assisting();
  site.env.HARDEN_RUNNER = state;
  const runs = await open(site);
  expectJobs(runs, [{ event: 'failure' }]);
  expect(runs[0].log).toContain(message);
  expect(site.hub.requests).toEqual([]);
});

test('a job without the permission that its command needs is refused', async () => {
  const site = await assisting();
  const path = '.github/workflows/sallyport-issues.yml';
  site.local.commit({ [path]: site.local.git('show', `main:${path}`).replace('issues: write', 'issues: read') });
  site.push();
  expect((await open(site))[0].jobs.event).toBe('failure');
  expect(site.hub.writes()).toEqual([]);
});
