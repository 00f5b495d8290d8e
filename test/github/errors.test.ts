import { expect, test } from 'vitest';
import { graphqlError } from '../../src/github/errors.ts';
import { readIssue } from '../../src/github/issues.ts';
import { GitHubReader } from '../../src/github/reader.ts';
import { startGitHub } from '../support/github/index.ts';
import { addIssue } from '../support/github/issues.ts';

test.each([
  ['GitHub Actions is not permitted to create or approve pull requests.', 'Settings, Actions, General'],
  ['Resource not accessible by personal access token', 'Give the token access'],
  ['Resource protected by organization SAML enforcement.', 'single sign-on'],
  ['The `octo` organization has an IP allow list enabled', 'IP allow list'],
  ['Repository was archived so is read-only.', 'unarchive'],
  ['Unable to create comment because issue is locked.', 'Unlock'],
  ['Upgrade to GitHub Pro or make this repository public to enable this feature.', 'plan'],
  ['Advanced Security must be enabled for this repository to use code scanning.', 'Turn that feature on'],
])('the 403 "%s" gets advice of its own', (message, advice) => {
  expect(graphqlError([{ type: 'FORBIDDEN', message }]).advice).toContain(advice);
});

test('a 403 for an unknown reason is not blamed on permissions', () => {
  expect(graphqlError([{ type: 'FORBIDDEN', message: 'Blocked' }]).advice).toBeUndefined();
});

test('a missing permission is named', async () => {
  const hub = await startGitHub();
  addIssue(hub.repo);
  await expect(readIssue(new GitHubReader(hub.connection({})), 1)).rejects.toMatchObject({
    advice: expect.stringMatching(/"permissions".*issues=read/),
  });
});
