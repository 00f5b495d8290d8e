import { describe, expect, test } from 'vitest';
import { maskSecrets } from '../../../src/scan/secrets.ts';
import { privateKey, randomBytes, randomText } from '../../support/credentials.ts';
import { certainRules, scanText } from '../../support/scan.ts';

const verdicts = (text: string) => scanText(text).map(({ rule, confidence }) => `${confidence} ${rule}`);

describe('a private key', () => {
  const key = privateKey();
  const lines = key.split('\n');

  test.each([
    ['as written', key],
    ['with CRLF', lines.join('\r\n')],
    ['in JSON', JSON.stringify({ type: 'service_account', private_key: key })],
    ['in JSON twice', JSON.stringify(JSON.stringify(key))],
    ['indented', `key: |\n    ${lines.join('\n    ')}`],
    ['quoted in Markdown', `> ${lines.join('\n> ')}`],
    ['in a comment', `// ${lines.join('\n// ')}`],
    ['on one line', lines.join(' ')],
    ['without line breaks', lines.join('')],
    ['as joined literals', lines.map((line) => `"${line}\\n"`).join(' +\n  ')],
    ['without its footer', lines.slice(0, -1).join('\n')],
    ['encrypted', privateKey(1, 'RSA PRIVATE KEY', 'Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00FF\n\n')],
    ['without its armour', lines.slice(1, -1).join('\n')],
  ])('is one finding, wholly masked, %s', (_, text) => {
    expect(verdicts(text)).toEqual(['certain secret/private-key']);
    const masked = maskSecrets(text);
    expect(lines.slice(1, -1).filter((line) => masked.includes(line.slice(-10)))).toEqual([]);
  });

  test.each([
    ['a quoted header', `The file starts with \`${lines[0]}\`, and the rest is base64.`],
    ['a header and a footer', `${lines[0]}\n...\n${lines.at(-1)}`],
    ['a placeholder body', `${lines[0]}\n${'xX'.repeat(32)}\n${lines.at(-1)}`],
    ['a first line and an ellipsis', `${lines[0]}\n${lines[1]}\n...\n${lines.at(-1)}`],
    ['a certificate', privateKey(1, 'CERTIFICATE')],
    ['a public key', privateKey(1, 'PUBLIC KEY')],
  ])('is not %s', (_, text) => {
    expect(certainRules(scanText(text))).toEqual([]);
  });
});

test('a JSON Web Key blocks only with its private member', () => {
  const key = { kty: 'OKP', crv: 'Ed25519', x: randomText('x', 43) };
  expect(verdicts(JSON.stringify(key))).toEqual([]);
  expect(verdicts(JSON.stringify({ ...key, d: randomText('d', 43) }, null, 2))).toEqual(['certain secret/private-key']);
});

describe('a password in a URL', () => {
  const url = (password: string, host = 'db.example.com') => `DATABASE_URL=postgres://app:${password}@${host}:5432/app`;

  test.each([randomText('a', 20), randomText('b', 12), `${randomText('c', 8)}%40@!${randomText('d', 8)}`])(
    'blocks when generated: %s',
    (password) => {
      expect(verdicts(url(password))).toEqual(['certain secret/url-password']);
      expect(maskSecrets(url(password))).not.toContain(password.slice(-6));
    },
  );

  test('blocks without a user name', () => {
    expect(verdicts(`rediss://:${randomText('a', 20)}@cache.example.com`)).toEqual(['certain secret/url-password']);
  });

  test.each([
    'password',
    'postgres',
    'password123',
    'S3cr3tP4ssw0rd',
    'p%40ssw0rd',
    'Summer2024!',
    'my-super-secret-password-2024',
    'YOUR_PASSWORD_HERE',
    '<password>',
    '${DB_PASSWORD}',
    '$PGPASSWORD2',
    '{{db_pw_v2}}',
    '%(password)s',
    '********',
  ])('does not block when it is %s', (password) => {
    expect(certainRules(scanText(url(password)))).toEqual([]);
  });

  test('is only suspect when short and for the local machine', () => {
    expect(verdicts(url(randomText('b', 12), 'localhost'))).toEqual(['suspect secret/url-password']);
  });

  test('is not a port before an address', () => {
    expect(verdicts(`https://example.com:8443?to=${randomText('a', 20)}@example.com`)).toEqual([]);
  });

  test('stays a placeholder beside text that reads as ROT13', () => {
    expect(certainRules(scanText(`gbxra ${url('MyVerySecretPassword2024')}`))).toEqual([]);
  });
});

describe('a key without a prefix', () => {
  const hex = randomBytes('datadog', 16).toString('hex');

  test.each([
    `DD_API_KEY=${hex}`,
    `const datadogApiKey = '${hex}';`,
    `"DataDog": { "apiKey": "${hex}" }`,
    `datadog:\n  api_key: ${hex}`,
    `curl -H "DD-API-KEY: ${hex}"`,
    `env["DATADOG_TOKEN"] = "${hex}"`,
    `datadog_key: str = "${hex}"`,
    `The Datadog API key is \`${hex}\`.`,
  ])('blocks beside its vendor: %s', (text) => {
    expect(verdicts(text)).toEqual(['certain secret/datadog-key']);
  });

  test.each([
    `API_KEY=${hex}`,
    `DD_API_KEY=${hex}0f3`,
    `password: "${randomText('a', 18)}"`,
    `Authorization: Bearer ${hex}`,
  ])('is otherwise only suspect: %s', (text) => {
    expect(verdicts(text)).toEqual(['suspect secret/generic']);
  });

  test.each([`datadog_public_key: ${hex}`, `datadog_key_id: ${hex}`, `datadog: { key: "${hex}" }`])(
    'passes under a name that is no secret: %s',
    (text) => {
      expect(verdicts(text)).toEqual([]);
    },
  );
});
