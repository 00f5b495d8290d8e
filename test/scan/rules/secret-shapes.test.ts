import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { secretRules } from '../../../src/scan/rules/secret/index.ts';
import { checkShapes, faultsOfForms } from '../../../src/scan/rules/secret/shapes/check.ts';
import { maskSecrets } from '../../../src/scan/secrets.ts';
import {
  credential,
  credentials,
  everyForm,
  fill,
  githubToken,
  randomBytes,
  randomText,
  withChecksum,
} from '../../support/credentials.ts';
import { DISGUISES } from '../../support/disguises.ts';
import { certainRules, scanFile, scanText } from '../../support/scan.ts';

const blocked = (text: string) => certainRules(scanText(text));
const jwt = (claims: object) =>
  [JSON.stringify({ alg: 'HS256' }), JSON.stringify(claims), randomBytes('signature', 32)]
    .map((part) => Buffer.from(part).toString('base64url'))
    .join('.');

describe('the shape tables', () => {
  test('hold at least 150 shapes under distinct ids', () => {
    const ids = secretRules.rules.map(({ id }) => id);
    expect(new Set(ids).size).toBe(ids.length);
    expect(credentials().length).toBeGreaterThanOrEqual(150);
  });

  test('pass the check that the build makes', () => {
    expect(checkShapes).not.toThrow();
  });

  test.each(['acme_{q20}', 'acme_{a20', 'acme_{a30,20}', '(acme|other_{a20}', 'acme)_{a20}', 'a_{a20}', 'acme_'])(
    'refuse the form %s',
    (form) => {
      expect(faultsOfForms(form, { needsAnchor: true })).toHaveLength(1);
    },
  );

  test('give one finding for each form, and mask all of it', () => {
    const samples = everyForm();
    const text = samples.map((sample) => `It ran with ${sample.text} and stopped.${' '.repeat(60)}`).join('\n');
    expect(scanText(text).map(({ rule, confidence }) => `${confidence} ${rule}`)).toEqual(
      samples.map(({ rule }) => `certain ${rule}`),
    );
    const masked = maskSecrets(text).split('It ran with ').slice(1);
    expect(
      samples.filter(({ secret }, index) => masked[index]?.includes(secret.replace(/\n-----END.*/, '').slice(-7))),
    ).toEqual([]);
  });

  test.each(Object.entries(DISGUISES))('hold under the disguise: %s', (_, disguise) => {
    for (const rule of ['secret/github-token', 'secret/aws-access-key', 'secret/url-password']) {
      expect(blocked(disguise(credential(rule)))).toEqual([rule]);
    }
  });
});

describe('a token', () => {
  const body = randomText('body', 36);

  test('blocks without a valid checksum, and says so when it has one', () => {
    expect(scanText(`ghp_${body}`)).toMatchObject([
      { confidence: 'certain', message: expect.not.stringContaining('checksum') },
    ]);
    expect(scanText(githubToken())[0]?.message).toContain('checksum is valid');
  });

  test('blocks on a valid checksum however it looks', () => {
    expect(blocked(`ghp_${withChecksum('example'.padEnd(30, 'x'))}`)).toEqual(['secret/github-token']);
  });

  test('blocks whatever its random characters', () => {
    fc.assert(fc.property(fc.string(), (seed) => blocked(`ghp_${randomText(seed, 36)}`).length === 1));
  });

  test.each([
    ['with a placeholder word in it', `ghp_${body.slice(0, 12)}example${body.slice(19)}`],
    ['padded with a repeat', `ghp_${body}${'x'.repeat(300)}`],
    ['straight after a word', `tokenghp_${body}`],
    ['in a path of random parts', `https://example.com/${randomText('path', 30)}/ghp_${body}/x`],
    ['as a URL password', `https://x-access-token:ghp_${body}@example.com/a.git`],
    ['as a long installation token', `ghs_123456_${jwt({ installation: randomText('claims', 300) })}`],
    ['after a placeholder', `ghp_${'x'.repeat(36)} ghp_${body}`],
  ])('is one finding %s', (_, text) => {
    expect(scanText(text)).toMatchObject([{ rule: 'secret/github-token', confidence: 'certain' }]);
  });

  test.each([
    ['secret/aws-access-key', `"first\\n${credential('secret/aws-access-key')}\\n"`],
    ['secret/aws-access-key', `AKIATEST${randomText('aws', 12, 'BCDFGHJKLMNPQRSVWXZ234567')}`],
    ['secret/telegram-bot-token', `https://api.example.com/bot${credential('secret/telegram-bot-token')}/getMe`],
    ['secret/signed-jwt', `Authorization: Bearer ${jwt({ role: 'service_role', exp: 2_000_000_000 })}`],
  ])('of %s blocks in its usual surroundings', (rule, text) => {
    expect(blocked(text)).toEqual([rule]);
  });

  test.each(['test/fixtures/auth.test.js', 'package-lock.json'])('blocks in %s', async (path) => {
    expect(certainRules(await scanFile(path, `"token": "${githubToken()}"\n`))).toEqual(['secret/github-token']);
  });
});

describe('what is no secret', () => {
  test.each([
    ['ghp_', 'x'.repeat(36)],
    ['ghp_', '1234567890abcdefghijklmnopqrstuvwxyz'],
    ['ghp_', 'aBcDeFgHiJkLmNoPqRsTuVwXyZ0123456789'],
    ['ghp_', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'],
    ['ghp_', 'abc123def456ghi789jkl012mno345pqr678'],
    ['ghp_', 'Zk9q'.repeat(9)],
    ['ghp_', 'YourPersonalAccessTokenGoesRightHere'],
    ['ghp_', 'ThisIsNotARealTokenJustForTesting123'],
    ['ghp_', '16C7e42F292c6912E7710c838347Ae178B4a'],
    ['AKIA', 'IOSFODNN7EXAMPLE'],
    ['ASIA', 'PACIFICSOUTHEAST'],
    ['AWS_SECRET_ACCESS_KEY=', 'wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY'],
    ['sk-ant-api03-', 'your-key-from-the-console-goes-in-this-place'],
    ['sk-proj-', 'REPLACE_WITH_THE_KEY_OF_YOUR_OWN_PROJECT_BEFORE_RUNNING'],
    ['sk_test_', '4eC39HqLyjWDarjtT1zdp7dc'],
    ['xoxb-', '123456789012-1234567890123-abcdefghijklmnopqrstuvwx'],
    ['xoxb-', 'not-a-real-token-this-will-not-work'],
    ['https://hooks.slack.com/services/', `T00000000/B00000000/${'X'.repeat(24)}`],
    ['hf_', 'downloadModelFromTheHubWithRetries'],
    ['task-', randomText('task', 48)],
    ['pk_live_', randomText('publishable', 24)],
    ['GITHUB_TOKEN: ', '${{ secrets.GITHUB_TOKEN }}'],
    ['cache_key: ', randomBytes('cache', 20).toString('hex')],
    ['"integrity": "sha512-', randomBytes('digest', 64).toString('base64')],
    ['const token = ', 'base64EncodedAccessTokenFromHeader;'],
  ])('passes: %s%s', (prefix, rest) => {
    expect(scanText(prefix + rest)).toEqual([]);
  });

  test.each([
    `{ apiKey: "${credential('secret/google-api-key')}", authDomain: "app.example.com" }`,
    `https://example.com/a.png?X-Amz-Credential=${credential('secret/aws-access-key')}%2F20260101`,
    jwt({ iss: 'supabase', role: 'anon' }),
    jwt({ sub: '1234567890', name: 'John Doe' }),
    fill('pk.eyJ{u60}.{u22}', 1),
  ])('is only suspect when made to be seen: %s', (text) => {
    expect(scanText(text)).toMatchObject([{ confidence: 'suspect' }]);
  });

  test('passes when a prefix turns up by chance in base64', () => {
    const noise = (seed: string, length: number) => randomText(seed, length);
    expect(scanText(`${noise('a', 200)}/${fill('AIza{a35}', 1)}+${noise('b', 200)}`)).toEqual([]);
    expect(scanText(`${noise('a', 200)}ghp_${noise('b', 200)}`)).toEqual([]);
    expect(scanText([noise('a', 64), `EAAA${noise('b', 60)}`, noise('c', 64)].join('\n'))).toEqual([]);
    expect(scanText(randomBytes('image', 500_000).toString('base64url'))).toEqual([]);
  });
});
