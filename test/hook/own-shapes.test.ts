import { expect, test } from 'vitest';
import { BUILT_CLI, runProcess } from '../support/cli.ts';
import { randomText } from '../support/credentials.ts';
import { CONFIG, machine } from './support.ts';

const SHAPE = '[[scan.secrets]]\nname = "Acme key"\nprefix = "acme_"\nalphabet = "letters"\nlength = 12\n';
const KEY = `acme_${randomText('own', 12, 'bcdfghjklmnpqrstvwxz')}`;

test('an own shape is denied, masked in a result, and not overwritten by its mask', async () => {
  const { run, after, before, write } = machine({ [CONFIG]: SHAPE });
  write({ 'notes.md': `${KEY}\n` });
  expect((await run('gh gist create notes.md')).reason).toContain('secret/acme-key');
  const reply = JSON.stringify(await after('Bash', { command: 'cat notes.md' }, { stdout: KEY }));
  expect(reply).toContain('acme_[masked]');
  expect(reply).not.toContain(KEY);
  expect(await before('Write', { file_path: 'notes.md', content: 'acme_[masked]\n' })).toMatchObject({
    verdict: 'deny',
  });
});

test.each([['scan', '--git', `main..${KEY}`], ['review', '--format', KEY], [KEY]])(
  'an error masks an own shape, case %#',
  async (...args) => {
    const { cwd, env } = machine({ [CONFIG]: SHAPE });
    const { stderr } = await runProcess([...BUILT_CLI, ...args], { cwd, env });
    expect(stderr).toContain('acme_[masked]');
    expect(stderr).not.toContain(KEY);
  },
);

test('a Rails key is masked when its file is read', async () => {
  const key = randomText('rails', 32, '0123456789abcdef');
  const { after, write } = machine();
  write({ 'config/master.key': key });
  for (const reply of [
    await after('Read', { file_path: 'config/master.key' }, { file: { content: key } }),
    await after('Bash', { command: 'cat config/master.key' }, { stdout: key }),
  ]) {
    expect(JSON.stringify(reply)).toContain('"[masked]"');
    expect(JSON.stringify(reply)).not.toContain(key);
  }
});
