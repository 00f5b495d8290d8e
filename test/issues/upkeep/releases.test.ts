import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packageOf, packagesOf } from '../../../src/issues/releases/packages.ts';
import { startGitHub } from '../../support/github/index.ts';
import { issueOf } from '../../support/github/issue-store.ts';
import { addIssue } from '../../support/github/issues.ts';
import { addLabels } from '../../support/github/labels.ts';
import { changesOf } from '../../support/github/merged-pulls.ts';
import { addCommit, addRelease, commitsOf } from '../../support/github/releases.ts';
import { upkeep } from './support.ts';

const title = 'Keep the byte-order mark';

/** Issue 1, fixed by pull request 2. */
async function fixed({ config = '', paths = ['src/lexer.js'] } = {}) {
  const world = upkeep(await startGitHub(), config);
  addIssue(world.repo);
  const { commit } = world.merge('Fixes #1', { title, paths });
  await world.sweep();
  world.hub.clock.advance({ days: 1 });
  const shippedIn = async () => {
    expect(await world.sweepAfter(1)).toMatchObject({ code: 0, stderr: '' });
    return issueOf(world.repo, 1).milestone?.title;
  };
  return { ...world, commit, shippedIn };
}

test.each<[string, (commit: string) => string]>([
  ['by git', (commit) => `Revert "${title} (#2)"\n\nThis reverts commit ${commit}.`],
  [
    "by GitHub's button",
    () => 'Merge pull request #3 from octo/revert-2\n\nRevert "Something else"\n\nReverts octo/project#2',
  ],
  ['under a subject of its own', (commit) => `Mend the build\n\nThis reverts commit ${commit.slice(0, 8)}.`],
  ['in a conventional commit', () => `revert: ${title}`],
  ['in part', () => 'Partially back out #2'],
])('a fix that was reverted %s closes nothing, and its notice is taken back', async (_name, message) => {
  const { repo, commit, shippedIn, sweepAfter, labelsOn, said } = await fixed();
  addCommit(repo, message(commit));
  addRelease(repo, 'v2.0.0');
  expect((await sweepAfter(1)).stdout).toContain('was reverted\n\n- #1\n');
  expect([await shippedIn(), labelsOn(1), said(1)]).toEqual([undefined, [], ['fixed', 'reverted']]);
});

test('the revert of another change, and a revert that was itself reverted, stop nothing', async () => {
  const { repo, commit, shippedIn } = await fixed();
  addCommit(repo, 'Test the rollback of a save, after #2');
  addCommit(repo, 'Revert "Speed up the lexer (#20)"');
  const { sha } = addCommit(repo, `Revert "${title} (#2)"\n\nThis reverts commit ${commit}.`);
  addRelease(repo, 'v2.0.0');
  repo.clock.advance({ hours: 1 });
  addCommit(repo, `Reapply "${title} (#2)"\n\nThis reverts commit ${sha}.`);
  addRelease(repo, 'v2.0.1');
  expect(await shippedIn()).toBe('v2.0.1');
});

test('a second fix under the same title, after a revert, closes the issue', async () => {
  const { repo, commit, merge, shippedIn } = await fixed();
  addCommit(repo, `Revert "${title}"\n\nThis reverts commit ${commit}.`);
  merge('Fixes #1', { title });
  addRelease(repo, 'v2.0.0');
  expect(await shippedIn()).toBe('v2.0.0');
});

test.each<[string, (commit: string) => string]>([
  ['with -x', (commit) => `Another subject\n\n(cherry picked from commit ${commit})`],
  ['by a backport of the pull request', () => `[1.9] ${title} (#2) (#5)`],
  ['with its number', () => `${title} (#2) (#5)`],
  ['as a backport in its subject', () => 'Backport PR #2 on branch 1.9 (Mend the lexer) (#5)'],
  ['as a backport after its subject', () => 'Mend the lexer (backport #2) (#5)'],
  ['as a backport in its body', () => 'Mend the lexer (#5)\r\n\r\nBackport of #2 to 1.9.\r\n'],
  ["under a bot's title", () => `[1.9.x] ${title} (#5)`],
  ['under its own subject and date', () => title],
])('a fix that was cherry-picked %s is released from that branch', async (_name, message) => {
  const { repo, commit, shippedIn } = await fixed();
  const other = addCommit(repo, title, { branch: '1.8' });
  addRelease(repo, 'v1.8.4', { commits: [other.sha] });
  const { sha } = addCommit(repo, message(commit), { branch: '1.9', authoredAt: commitsOf(repo)[0].authoredAt });
  addRelease(repo, 'v1.9.1', { commits: [sha] });
  expect(await shippedIn()).toBe('v1.9.1');
});

test.each([
  'Add a known-issue note until we ship the fix (#2) (#99)',
  '[1.9] Add a test for the crash (#2)',
  'Prepare for the backport of #2',
  'Backport of #2 has to wait',
  'Mend the build\n\nBackport of #7, which the fix (#2) needs.',
  'Backport #20',
])('the commit %j only mentions a fix, and does not release it', async (message) => {
  const { repo, shippedIn } = await fixed();
  addRelease(repo, 'v1.9.1', { commits: [addCommit(repo, message, { branch: '1.9' }).sha] });
  expect(await shippedIn()).toBeUndefined();
});

test('a pull request of two commits needs both cherry-picks, and a revert on that branch undoes them', async () => {
  const { repo, shippedIn } = await fixed();
  const parts = ['Add a test', 'Mend the lexer'].map((message) => addCommit(repo, message, { branch: 'change' }));
  changesOf(repo).set(2, { commits: parts });
  const picks = parts.map(({ message, authoredAt }) => addCommit(repo, message, { branch: '1.9', authoredAt }).sha);
  const revert = addCommit(repo, `Undo it\n\nThis reverts commit ${picks[1]}.`, { branch: '1.9' });
  addRelease(repo, 'v1.9.1', { commits: picks.slice(0, 1) });
  addRelease(repo, 'v1.9.2', { commits: [...picks, revert.sha] });
  expect(await shippedIn()).toBeUndefined();
  addRelease(repo, 'v1.10.0', { commits: picks });
  expect(await shippedIn()).toBe('v1.10.0');
});

test("in a monorepo only the changed package's release counts", async () => {
  const { repo, shippedIn } = await fixed({
    paths: ['packages/core/src/lexer.js', '.changeset/mark.md', 'pnpm-lock.yaml'],
  });
  addRelease(repo, '@octo/cli@3.1.0');
  expect(await shippedIn()).toBeUndefined();
  addRelease(repo, '@octo/core@1.4.0');
  expect(await shippedIn()).toBe('@octo/core@1.4.0');
});

test('a package whose tags do not name its folder is listed, until the settings name it', async () => {
  const { repo, configure, sweepAfter, shippedIn } = await fixed({ paths: ['packages/compiler/index.js'] });
  addRelease(repo, 'kit@2.0.0');
  expect((await sweepAfter(1)).stdout).toContain('has the fix\n\n- #1\n');
  configure('[releases]\npackages = { kit = "packages/compiler/" }');
  expect(await shippedIn()).toBe('kit@2.0.0');
});

test('a label set by hand closes nothing with a release of long ago, of an older branch or of some package', async () => {
  const { hub, repo, sweepAfter, stateOf } = upkeep(await startGitHub());
  const label = () => addLabels(repo, addIssue(repo).number, 'maintainer', ['fixed-in-next-release']);
  label();
  hub.clock.advance({ days: 1 });
  addRelease(repo, 'v1.0.0');
  hub.clock.advance({ days: 900 });
  addCommit(repo, 'Mend it');
  label();
  hub.clock.advance({ days: 1 });
  addRelease(repo, 'v1.0.1', { commits: [] });
  expect((await sweepAfter(1)).stdout).toContain('has the fix\n\n- #1\n\n');
  addRelease(repo, 'plugin-v2.0.0');
  expect((await sweepAfter(1)).stdout).toContain('has the fix\n\n- #1\n- #2\n');
  expect([1, 2].map(stateOf)).toEqual(['open', 'open']);
});

test.each([
  ['v1.2.3', ''],
  ['2027.03.01', ''],
  ['2027-03-01', ''],
  ['v7', ''],
  ['release-1.2', ''],
  ['REL_16_1', ''],
  ['Project-1.2.post1', ''],
  ['v5.4.0.Final', ''],
  ['v1.2.3+build-1.2-3', ''],
  ['v1.2.3-4.5', undefined],
  ['v1.1.0-0', undefined],
  ['core@1.1.0-experimental.1', undefined],
  ['1.1.0.experimental', undefined],
  ['@octo/core@1.2.3', '@octo/core'],
  ['client-2fa-v1.0.0', 'client-2fa'],
  ['s3-v1.0.0+build.5', 's3'],
  ['sdk/metric/v1.2.0', 'sdk/metric'],
  ['go1.21.3', 'go'],
  ['nightly', undefined],
  ['v2.0.0-rc.1', undefined],
  ['3.0.0b2', undefined],
])('the tag %s is of the package %j', (tag, name) => {
  expect(packageOf(tag, 'octo/project')).toBe(name);
});

test('a name comes back from any version', () => {
  const names = fc
    .stringMatching(/^(@[a-z]{1,5}\/)?x[a-z\d]{1,6}(-[a-z][a-z\d]{1,4})?$/)
    .filter((name) => !/-v\d/.test(name));
  const versions = fc.array(fc.nat(99), { minLength: 2, maxLength: 4 }).map((parts) => parts.join('.'));
  fc.assert(
    fc.property(names, fc.constantFrom('@', '-v', '/v', '-', '_v'), versions, (name, joint, version) => {
      expect(packageOf(name + joint + version, 'octo/project')).toBe(name);
    }),
  );
});

test.each([
  [['sdk/metric/a.go'], ['sdk/metric']],
  [
    ['sdk/a.go', 'crates/cli/src/main.rs'],
    ['sdk', 'project-cli'],
  ],
  [['src/main.go'], ['']],
  [['packages/project/a.js'], ['']],
  [['packages/new/src/cli/a.js'], undefined],
  [[], undefined],
])('a change to %j is released with %j', (paths, packages) => {
  const layout = { repository: 'octo/project', released: ['', 'sdk', 'sdk/metric', 'project-cli'], folders: {} };
  expect(packagesOf(paths, layout)).toEqual(packages);
});
