import { expect, test } from 'vitest';
import { CONFIG_PATH, loadSettings } from '../../src/config/source.ts';
import { filesIn } from '../../src/read/text.ts';
import { scratch } from '../support/scratch.ts';

const load = (text: string) => loadSettings(filesIn(scratch({ [CONFIG_PATH]: text })));
const EXCEPTION = '[[scan.exceptions]]\nrule = "secret/jwt"\npath = "test/**"\nreason = "Expired fixture"\n';

test('a repository without settings gets the defaults', async () => {
  expect((await loadSettings(filesIn(scratch()))).scan.exceptions).toEqual([]);
});

test('a BOM and CRLF change nothing', async () => {
  expect(await load(`\ufeff${EXCEPTION.replaceAll('\n', '\r\n')}`)).toEqual(await load(EXCEPTION));
});

test('an unknown key is refused with a suggestion', async () => {
  await expect(load(EXCEPTION.replace('reason', 'raeson'))).rejects.toThrow('Did you mean "reason"?');
});

test('an exception must be narrower than a whole rule', async () => {
  await expect(load(EXCEPTION.replace(/path.*\n/, ''))).rejects.toThrow('needs a "path" or a "fingerprint"');
});

test('a syntax error names its line', async () => {
  await expect(load('\n[scan\n')).rejects.toThrow('config.toml:2:');
});
