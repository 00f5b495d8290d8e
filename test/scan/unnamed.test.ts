import { expect, test } from 'vitest';
import { maskedHunks } from '../../src/engine/masked-hunks.ts';
import { wholeFile } from '../../src/git/whole-file.ts';
import { blocking, CLEAN, outcome, outcomeOfFiles } from '../read/support.ts';
import { randomText } from '../support/credentials.ts';
import { scratch, scratchRepository } from '../support/scratch.ts';

const KEY = randomText('key', 32, '0123456789abcdef');
const LAYOUTS = [
  'const datadogApiKey =\n  "VALUE";\n',
  'env:\n  - name: DATADOG_API_KEY\n    value: VALUE\n',
  'env:\n  - value: VALUE\n    name: DATADOG_API_KEY\n',
  'DATADOG_API_KEY = (\n    "VALUE"\n)\n',
  '<key>DatadogApiKey</key>\n<string>VALUE</string>\n',
];

test.each(LAYOUTS)('a new value under an old name is found: %j', async (layout) => {
  const { directory: cwd, commit, git } = scratchRepository({ 'a.txt': layout.replace('VALUE', 'unset') });
  commit({ 'a.txt': layout.replace('VALUE', KEY) });
  const found = blocking('secret/datadog-key a.txt');
  expect(await outcome({ cwd, git: 'HEAD~1..HEAD' })).toEqual(found);
  expect(await outcome({ cwd: scratch({ 'a.diff': git('diff', 'HEAD~1') }), paths: ['a.diff'] })).toEqual(found);
  commit({ 'a.txt': `${layout.replace('VALUE', KEY)}"${randomText('other', 20)}1"\n` });
  expect(await outcome({ cwd, git: 'HEAD~1..HEAD' })).toEqual(CLEAN);
});

test("a Rails key is known by its file's path, and is kept from a model", async () => {
  expect(
    await outcomeOfFiles({
      'config/master.key': KEY,
      'a/config/credentials/production.key': `${KEY}\n`,
      'cache.key': KEY,
    }),
  ).toEqual(
    blocking(
      'secret/rails-master-key config/master.key',
      'secret/rails-master-key a/config/credentials/production.key',
    ),
  );
  const hunks = await maskedHunks(wholeFile({ path: 'config/master.key', status: 'added' }, Buffer.from(KEY)));
  expect(hunks?.[0]?.lines).toEqual(['+[masked]']);
});
