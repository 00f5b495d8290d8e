import { expect, test } from 'vitest';
import { maskSecrets } from '../../../src/scan/secrets.ts';
import { runCli } from '../../support/cli.ts';
import { randomText } from '../../support/credentials.ts';
import { DISGUISES } from '../../support/disguises.ts';
import { certainRules, scanText } from '../../support/scan.ts';
import { scratch } from '../../support/scratch.ts';

const shape = { name: 'Acme token', prefix: 'acme_live_', alphabet: 'base62', length: 32 } as const;
const token = shape.prefix + randomText('acme', 32);
const SETTINGS = '[[scan.secrets]]\nname = "Acme token"\nprefix = "acme_live_"\nalphabet = "base62"\nlength = 32\n';

function run(settings: string, ...args: string[]) {
  const cwd = scratch({ 'settings.toml': settings, 'reply.md': `It ran with ${token}.\n` });
  return runCli([...args, '--config', 'settings.toml'], { cwd, stdin: token });
}

test.each(Object.entries(DISGUISES))("an organisation's own shape holds under the disguise: %s", (_, disguise) => {
  expect(certainRules(scanText(disguise(token), 'output', { shapes: [shape] }))).toEqual(['secret/acme-token']);
});

test('it is masked like any token, and its placeholder passes', () => {
  expect(maskSecrets(token, [shape])).toBe(`${token.slice(0, 14)}[masked]`);
  expect(scanText(shape.prefix + 'x'.repeat(32), 'output', { shapes: [shape] })).toEqual([]);
});

test.each([[['scan', 'reply.md']], [['detect', '--publish', 'reply.md']], [['sanitize']]])(
  'the settings make %j block it without printing it',
  async (args) => {
    const { code, stdout, stderr } = await run(SETTINGS, ...args);
    expect([code, (stdout + stderr).includes(token.slice(-10))]).toEqual([1, false]);
  },
);

test('an exception can name its rule', async () => {
  const exception = '[[scan.exceptions]]\nrule = "secret/acme-token"\npath = "reply.md"\nreason = "A fixture."\n';
  expect((await run(SETTINGS + exception, 'scan', 'reply.md')).code).toBe(0);
});

test.each([
  ['"base62"', '"base63"', 'base64url'],
  ['"acme_live_"', '"a("', 'a prefix has'],
  ['32', '[40, 20]', 'the least comes first'],
])('%s written as %s is an error that says why', async (right, wrong, advice) => {
  const { code, stderr } = await run(SETTINGS.replace(right, wrong), 'scan', 'reply.md');
  expect([code, stderr]).toEqual([2, expect.stringContaining(advice)]);
});
