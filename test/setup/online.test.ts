import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCodeOwners } from '../../src/config/code-owners.ts';
import { runCli } from '../support/cli.ts';
import { filesOf } from '../support/github/contents.ts';
import { startGitHub } from '../support/github/index.ts';
import { protectionOf } from '../support/github/protection.ts';
import { settingsOf } from '../support/github/settings.ts';
import type { Permissions } from '../support/github/world.ts';
import { ADMINISTRATOR, check, installed, project } from './support.ts';

const DEMANDS = { checks: { 'asdd/review': 15368 }, codeOwners: true };
const MAIN = { name: 'main', type: 'branch' } as const;
const READER: Permissions = { ...ADMINISTRATOR, administration: 'read' };

type Change = Partial<ReturnType<typeof protectionOf>> & { owners?: string };

async function protectedBut({ owners = '* @all\n/.github/ @keepers\n', ...change }: Change = {}) {
  const [hub, site] = await Promise.all([startGitHub(), installed('review')]);
  Object.assign(protectionOf(hub.repo), { ruleset: DEMANDS, environments: { sallyport: [MAIN] } }, change);
  settingsOf(hub.repo).secrets = { sallyport: ['ANTHROPIC_API_KEY'] };
  filesOf(hub.addRepo('octo/sallyport', 'public')).set('action.yml', '');
  for (const name of ['intake', 'review', 'publish', 'review-schedule']) {
    filesOf(hub.repo).set(`.github/workflows/sallyport-${name}.yml`, '');
  }
  if (owners) filesOf(hub.repo).set('.github/CODEOWNERS', owners);
  return { hub, online: (permissions = ADMINISTRATOR) => check(site.directory, ['--online'], hub.env(permissions)) };
}

test.each<[string, Change, Permissions]>([
  [
    'a ruleset that only administrators may bypass',
    { ruleset: { ...DEMANDS, bypass: [{ actor_type: 'RepositoryRole', actor_id: 5 }] } },
    ADMINISTRATOR,
  ],
  ['branch protection', { ruleset: undefined, classic: DEMANDS }, ADMINISTRATOR],
  ['both together', { ruleset: { codeOwners: true }, classic: { checks: DEMANDS.checks } }, ADMINISTRATOR],
])('passes with %s, and writes nothing', async (_name, change, permissions) => {
  const { hub, online } = await protectedBut(change);
  expect([await online(permissions), hub.writes()]).toMatchObject([
    { code: 0, suspect: ['install/no-actionlint'] },
    [],
  ]);
});

test.each<[string, Change]>([
  ['required-status', { ruleset: { ...DEMANDS, checks: { test: 1 } } }],
  ['required-status', { ruleset: undefined, classic: { codeOwners: true } }],
  ['code-owners', { ruleset: { ...DEMANDS, codeOwners: false } }],
  ['code-owners', { owners: '' }],
  ['code-owners', { owners: '/.github/* @keepers\n' }],
  ['code-owners', { owners: '/.github/ @keepers\n/.github/sallyport/ # nobody\n' }],
  ['code-owners', { unknownOwners: ['@keepers'] }],
  ['environment', { environments: { sallyport: 'all' } }],
  ['environment', { environments: { sallyport: 'protected' } }],
  ['environment', { environments: { sallyport: [MAIN, { name: 'release/*', type: 'branch' }] } }],
  ['environment', { environments: { sallyport: [{ name: 'main', type: 'tag' }] } }],
])('%s fails with %j', async (rule, change) => {
  expect(await (await protectedBut(change)).online()).toMatchObject({
    code: 1,
    certain: [`install/${rule}`],
    unexamined: [],
  });
});

test('a status that anyone may set is a warning', async () => {
  const { online } = await protectedBut({ ruleset: { ...DEMANDS, checks: { 'asdd/review': null } } });
  expect(await online()).toMatchObject({ code: 0, suspect: expect.arrayContaining(['install/required-status']) });
});

const OPEN_TO_WRITERS: Change['ruleset'] = { ...DEMANDS, bypass: [{ actor_type: 'RepositoryRole', actor_id: 4 }] };

test.each<[Change, string[]]>([
  [{ ruleset: OPEN_TO_WRITERS }, ['code-owners', 'required-status']],
  [{ ruleset: OPEN_TO_WRITERS, classic: { checks: DEMANDS.checks } }, ['code-owners']],
  [{ ruleset: undefined, classic: { ...DEMANDS, excused: ['releaser'] } }, ['code-owners']],
])('a bypass list is a warning, unless another rule holds: %j', async (change, rules) => {
  const { code, suspect } = await (await protectedBut(change)).online();
  expect([code, suspect.toSorted()]).toEqual([0, [...rules, 'no-actionlint'].map((rule) => `install/${rule}`).sort()]);
});

test('a bypass list that GitHub hides is a warning too', async () => {
  const suspect = expect.arrayContaining(['install/required-status', 'install/code-owners']);
  expect(await (await protectedBut()).online(READER)).toMatchObject({ code: 0, suspect });
});

test('what the token cannot see is unexamined, never passed', async () => {
  const { hub, online } = await protectedBut({ ruleset: undefined, classic: DEMANDS });
  hub.fail({ on: /protection/, answer: 404 });
  const unexamined = [{ reason: expect.stringMatching(/code owners' reviews/) }];
  expect(await online()).toMatchObject({ code: 2, certain: [], unexamined });
});

test('--online needs a token and an installation', async () => {
  const hub = await startGitHub();
  const run = (env?: Record<string, string>) => runCli(['check', '--online'], { cwd: project().directory, env });
  expect(await run()).toMatchObject({ code: 2, stderr: expect.stringContaining('GITHUB_REPOSITORY') });
  expect(await run(hub.env(READER))).toMatchObject({ code: 2, stderr: expect.stringContaining('there is none') });
});

test.each([
  ['*', true],
  ['**', true],
  ['.github', true],
  ['.github/', true],
  ['/.github/**', true],
  ['workflows/', true],
  ['*.yml', true],
  ['.github/workflows/*', true],
  ['.github/*', false],
  ['/*', false],
  ['/workflows/', false],
  ['.GitHub/', false],
  ['!docs', false],
  ['*.{yml,toml}', false],
])('the CODEOWNERS pattern %s covers a workflow: %s', (pattern, covers) => {
  expect(
    parseCodeOwners(`# Owners\r\n\r\n${pattern} @a\r\n`).map((entry) => entry.covers('.github/workflows/a.yml')),
  ).toEqual([covers]);
});

test('any CODEOWNERS text is read, and a comment names no owner', () => {
  fc.assert(
    fc.property(fc.string(), (text) => {
      for (const { covers, owners } of parseCodeOwners(`${text} # @commented`)) {
        expect([typeof covers('.github/a'), owners.includes('@commented')]).toEqual(['boolean', false]);
      }
    }),
  );
});
