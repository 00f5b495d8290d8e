import { describe, expect, test } from 'vitest';
import { BUILT_CLI, runCli, runProcess } from '../support/cli.ts';
import { githubToken } from '../support/credentials.ts';

const run = (stdin: string, ...flags: string[]) => runCli(['sanitize', ...flags], { stdin });
const TOKEN = githubToken();

describe('sallyport sanitize', () => {
  test('makes stdin safe to post', async () => {
    const stdin = '\ufeff@a #7 #8 https://github.com/a/b/releases https://Docs.example.com https://example.com\r\n';
    const flags = ['--repo', 'a/b', '--allow-host', 'docs.example.com', '--allow-issue', '7'];
    expect(await runProcess([...BUILT_CLI, 'sanitize', ...flags], { stdin })).toEqual({
      code: 0,
      stdout: '`@a` #7 `#8` <https://github.com/a/b/releases> <https://Docs.example.com> `https://example.com`\n',
      stderr: '',
    });
  });

  test.each([[[]], [['--line']], [['--inbound']]])('exits 1 with no output for a secret (%j)', async (flags) => {
    const { code, stdout, stderr } = await run(`Use ${TOKEN.slice(0, 9)}**${TOKEN.slice(9)}**`, ...flags);
    expect([code, stdout]).toEqual([1, '']);
    expect(stderr).toContain('secret');
    expect(stderr).not.toContain(TOKEN.slice(9));
  });

  test('gives what a reader sees, the same in a fence, or the rest', async () => {
    const text = 'Hello <!-- psst -->';
    expect((await run(text, '--inbound')).stdout).toBe('Hello\n');
    expect((await run(text, '--inbound', '--hidden')).stdout).toBe('<!-- psst -->\n');
    expect((await run(text, '--inbound', '--author', 'a')).stdout).toBe(
      '### Comment by a (outsider)\n\n```text\nHello\n[hidden comments removed]\n```\n',
    );
  });

  test('says when it cut the text or could not read all of it', async () => {
    expect(await run('word '.repeat(14_000))).toMatchObject({ code: 0, stderr: expect.stringContaining('cut') });
    expect(await run('<div>'.repeat(300), '--inbound')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('nested'),
    });
  });

  test.each([['--repo', 'widgets'], ['--allow-host', 'https://example.com'], ['--hidden'], ['--inbound', '--line']])(
    'names the flag in a mistake such as %s',
    async (...flags) => {
      expect(await run('a', ...flags)).toMatchObject({
        code: 2,
        stdout: '',
        stderr: expect.stringContaining(flags[0] ?? ''),
      });
    },
  );
});
