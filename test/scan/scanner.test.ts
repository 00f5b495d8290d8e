import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compileExceptions } from '../../src/scan/exceptions.ts';
import { outcomeOf } from '../../src/scan/finding.ts';
import { Scanner } from '../../src/scan/scanner.ts';
import { containsSecret, maskSecrets } from '../../src/scan/secrets.ts';
import { githubToken, randomText } from '../support/credentials.ts';
import { certainRules, scanFile, scanText } from '../support/scan.ts';

const token = githubToken();
const base64 = (text: string | Buffer) => Buffer.from(text).toString('base64');
const hex = (text: string) => Buffer.from(text).toString('hex');
const each = (text: string, spell: (code: number) => string) =>
  [...text].map((character) => spell(character.charCodeAt(0))).join('');
const pieces = (text: string) => text.match(/.{1,7}/g) ?? [];
const rot13 = (text: string) =>
  text.replace(/[a-z]/gi, (letter) =>
    each(letter, (code) => String.fromCharCode(code + ((code | 32) < 110 ? 13 : -13))),
  );

const DISGUISES: Record<string, (text: string) => string> = {
  base64,
  'base64 at an offset': (text) => `x${base64(`k: ${text}`)}`,
  'wrapped base64 in a quote': (text) => base64(`token = ${text}\n`).replace(/.{20}/g, '$&\r\n> '),
  'base64 followed by prose': (text) => `${base64(` :${text}`)}\nThanks`,
  'nested base64': (text) => base64(base64(base64(text))),
  gzip: (text) => base64(gzipSync(text)),
  'UTF-16': (text) => base64(Buffer.from(text, 'utf16le')),
  hex,
  'a hex dump': (text) => hex(text).replace(/../g, '$& '),
  'a byte array': (text) => `[${hex(text).replace(/../g, '0x$&, ')}]`,
  percent: (text) => each(text, (code) => `%${code.toString(16)}`),
  'backslash u': (text) => each(text, (code) => `\\u00${code.toString(16)}`),
  octal: (text) => each(text, (code) => `\\${code.toString(8).padStart(3, '0')}`),
  entities: (text) => each(text, (code) => `&#${code};`),
  ROT13: rot13,
  reversal: (text) => [...text].reverse().join(''),
  'full-width letters': (text) => each(text, (code) => String.fromCharCode(code + 0xfee0)),
  'Cyrillic letters': (text) => text.replace(/[poeIA]/g, (letter) => 'роеІА'.charAt('poeIA'.indexOf(letter))),
  'invisible characters': (text) => [...text].join('\u200b'),
  'escaped invisible characters': (text) => [...text].join('\\u200d'),
  'tag characters': (text) => each(text, (code) => String.fromCodePoint(0xe0000 + code)),
  'variation selectors': (text) => `😀${each(text, (code) => String.fromCodePoint(0xe0100 + code - 16))}`,
  concatenation: (text) => `"${pieces(text).join('" + "')}"`,
  'concatenation over lines': (text) => `'${pieces(text).join("' +\n    '")}'`,
  'adjacent literals': (text) => `("${pieces(text).join('"\n    "')}")`,
  'a joined list': (text) => `${JSON.stringify(pieces(text))}.join("")`,
  appending: (text) => `key = "${pieces(text).join('";\nkey += "')}";`,
  'split base64': (text) => `"${pieces(base64(text)).join('" + "')}"`,
  'base64 of ROT13': (text) => base64(rot13(text)),
};

describe.each(Object.entries(DISGUISES))('a secret in %s', (_, disguise) => {
  test('gives one finding on its line, and is never shown', async () => {
    const findings = await scanFile('notes.txt', `First line.\nSee ${disguise(token)} for more.\n`);
    const secrets = findings.filter(({ category }) => category === 'secret_leak');
    expect(secrets).toMatchObject([{ rule: 'secret/github-token', confidence: 'certain', line: 2 }]);
    expect(JSON.stringify(findings)).not.toContain(token.slice(4, 9));
    expect(JSON.stringify(findings)).not.toContain(disguise(token).slice(12, 28));
  });

  test('is masked, with every line kept', () => {
    const text = `Before.\n${disguise(token)}\nAfter it, more.`;
    const masked = maskSecrets(text);
    expect(containsSecret(masked)).toBe(false);
    expect(masked.split('\n')).toHaveLength(text.split('\n').length);
    expect(masked).toMatch(/^Before\.\n.*more\.$/s);
  });

  test('is found by its exact value when it has no known shape', () => {
    const secrets = [{ name: 'DEPLOY_KEY', value: `po${randomText('known', 22)}` }];
    const findings = scanText(`See ${disguise(secrets[0].value)} here.`, 'output', { secrets });
    expect(certainRules(findings)).toContain('secret/known-value');
  });
});

test('a short known value is found in base64 at every offset', () => {
  const secrets = [{ name: 'PIN', value: 'k7!pQ2' }];
  for (const lead of ['', 'a', 'ab']) expect(containsSecret(base64(`${lead}k7!pQ2`), secrets)).toBe(true);
  expect(containsSecret('k7!pq2', secrets)).toBe(false);
});

test('a known value that would match ordinary text is refused', () => {
  expect(() => new Scanner({ secrets: [{ name: 'CI', value: 'true' }] })).toThrow('CI has fewer than 6');
});

test('two secrets in one encoded run are two findings', () => {
  expect(certainRules(scanText(base64(`${githubToken(1)} ${githubToken(2)}`)))).toHaveLength(2);
});

test('a secret that the agent only read is a lead, not a leak', () => {
  expect(scanText(`My token is ${token}`, 'untrusted')).toMatchObject([{ confidence: 'suspect' }]);
});

test('a secret in a file name is found and masked', async () => {
  const findings = await scanFile(`notes/${token}.txt`, 'Hello\n');
  expect(certainRules(findings)).toEqual(['secret/github-token']);
  expect(JSON.stringify(findings)).not.toContain(token.slice(4, 9));
});

test('a secret across the cut in a large text is found once, on its line', () => {
  const lines = Math.floor((2 * 1024 * 1024) / 5) - 2;
  expect(scanText(`${'word\n'.repeat(lines)}${token}\n${'word\n'.repeat(50_000)}`)).toMatchObject([
    { line: lines + 1 },
  ]);
});

test.each([
  ['a compression bomb', base64(gzipSync(Buffer.alloc(40 * 1024 * 1024))), 'inflates to more than'],
  ['endless nesting', Array.from({ length: 14 }).reduce<string>((text) => base64(text), token), 'nested more than'],
])('%s is unexamined, never clean', (_, text, reason) => {
  const scanner = new Scanner();
  scanner.scanText(text, { file: 'body', origin: 'output' });
  expect(outcomeOf(scanner.report())).toBe('incomplete');
  expect(scanner.report().unexamined).toMatchObject([{ cause: 'limit', reason: expect.stringContaining(reason) }]);
});

test('no noise around a secret hides it, and no bytes break the scanner', () => {
  const scraps = ['%4', '\\u00', '&#x', '" + "', 'H4sI', '\u200b', '\u{e0041}', '0x6a, ', '\n', 'QUJD', '\\u{110000}'];
  const noise = fc.oneof(
    fc.uint8Array({ maxLength: 200 }),
    fc.array(fc.constantFrom(...scraps), { maxLength: 40 }).map((parts) => Buffer.from(parts.join(''))),
  );
  fc.assert(
    fc.property(noise, noise, (before, after) => {
      const findings = scanText(Buffer.concat([before, Buffer.from(` ${token} `), after]));
      expect(certainRules(findings)).toContain('secret/github-token');
    }),
    { numRuns: 300 },
  );
});

describe('exceptions', () => {
  const rule = 'secret/github-token';

  test('a fingerprint excuses that secret and no other', async () => {
    const [{ fingerprint }] = scanText(token);
    const exceptions = await compileExceptions([{ rule, fingerprint, reason: 'Revoked' }]);
    expect(scanText(`Moved:\r\n${token}\r\n`, 'output', { exceptions })).toEqual([]);
    expect(scanText(githubToken(2), 'output', { exceptions })).toHaveLength(1);
  });

  test('a path excuses one rule in the files that it matches', async () => {
    const excused = await compileExceptions([{ rule, path: 'test/', reason: 'Fixtures' }]);
    const finding = { rule, file: 'a.patch', fingerprint: '' };
    expect(excused.cover({ ...finding, path: 'test/.keys/a' })).toBe(true);
    expect(excused.cover({ ...finding, path: 'src/test/a' })).toBe(false);
    expect(excused.cover({ ...finding, path: 'test/a', rule: 'secret/private-key' })).toBe(false);
  });

  test('an unknown rule is refused', async () => {
    await expect(compileExceptions([{ rule: 'secret/github', path: '**', reason: 'x' }])).rejects.toThrow(
      'unknown rule',
    );
  });

  test('no comment in the text silences a finding', () => {
    expect(certainRules(scanText(`${token} # gitleaks:allow sallyport:ignore nosec`))).toEqual([rule]);
  });
});
