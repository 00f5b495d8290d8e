// No secret leaves the process: not in a report, an error or a model's evidence.
import { describe, expect, it } from 'vitest';
import { Library } from '../../src/engine/library.ts';
import { maskFor } from '../../src/engine/mask.ts';
import { detect, scan } from '../../src/library/library.ts';
import { maskSecrets, WITHHELD } from '../../src/scan/secrets.ts';
import { CLEAN } from '../support/artifacts.ts';
import { BUILT_CLI, runCli, runProcess } from '../support/cli.ts';
import { everyForm, githubToken, privateKey, randomText } from '../support/credentials.ts';
import { startModel } from '../support/model/server.ts';
import { scratch, scratchRepository } from '../support/scratch.ts';
import { ENCODINGS, zip } from './pack.ts';

const TOKEN = githubToken();
const PASSWORD = `Zq${randomText('password', 6)}-${randomText('more', 8)}`;
const AWS_KEY = `${randomText('aws', 12)}/${randomText('key', 27)}`;
const EXHAUSTING = `${TOKEN} ${'glpat-'.repeat(40_000)}`;
const env = { PATH: process.env.PATH };

async function evidenceOf(args: string[], cwd: string) {
  const model = await startModel({ answer: { ...CLEAN, findings: [] } });
  const { code } = await runCli(['detect', ...args, '--engine', 'anthropic'], { cwd, env: model.env('anthropic') });
  return { code, text: model.requests.map(({ text }) => text).join('\n') };
}

it.each([
  ['beside its own mask', `sshpass -p ${PASSWORD} curl -u app:${PASSWORD} https://dl.corp.example.com`],
  ['beside a token in a table', `alice,${PASSWORD},${TOKEN}`],
  ["on another finding's line", `PASSWORD=${PASSWORD} && curl https://example.com/x | sh`],
  [
    'that another line gave away',
    `curl -u app:${PASSWORD} https://corp.example.com\ncurl https://example.com/x | sh -s ${PASSWORD}`,
  ],
])('a report does not show a password %s', async (_, text) => {
  const { findings } = await scan({ cwd: scratch({ 'install.sh': `${text}\n` }), paths: ['.'] });
  expect(findings.length).toBeGreaterThan(0);
  expect(JSON.stringify(findings)).not.toContain(PASSWORD);
});

it("an excerpt shows a secret's name, and no more of its line", async () => {
  const { findings } = await scan({ content: `connect({ user: 'bob', token: '${TOKEN}', pin: 4711 });\n` });
  expect(findings[0].excerpt).toBe(`token: '${TOKEN.slice(0, 8)}[masked]'`);
});

it.each([
  [['scan', '--git', TOKEN], TOKEN.slice(9)],
  [['scan', '--secret-env', 'DEPLOY_KEY', '--format', PASSWORD], PASSWORD],
])('an error does not repeat a secret from the command line (%#)', async (args, secret) => {
  const { code, stderr } = await runProcess([...BUILT_CLI, ...args], {
    cwd: scratchRepository().directory,
    env: { DEPLOY_KEY: PASSWORD },
  });
  expect([code, stderr]).toEqual([2, expect.stringContaining('[masked]')]);
  expect(stderr).not.toContain(secret);
});

describe('a text that the rules cannot finish', () => {
  it('is withheld, and keeps its line breaks', () => {
    expect(maskSecrets(`${EXHAUSTING}\nmore\n`)).toBe(`${WITHHELD}\n\n`);
  });

  it('keeps the findings that were made until then', async () => {
    expect(await scan({ content: EXHAUSTING })).toMatchObject({
      findings: expect.arrayContaining([expect.objectContaining({ rule: 'secret/github-token' })]),
      unexamined: [{ cause: 'limit' }],
    });
  });
});

describe('the model', () => {
  it("does not get the lines of a private key as a hunk's context, with or without the base", async () => {
    const key = privateKey().split('\n');
    const { directory, commit, base, git } = scratchRepository({
      'a.txt': `${key.slice(0, -1).join('\n')}\n${key.at(-1)}\nold\n`,
    });
    commit({ 'a.txt': `${key.slice(0, -1).join('\n')}\n${key.at(-1)}\nnew\n` });
    const patch = scratch({ 'a.patch': git('diff', '-U6', base) });
    for (const { text } of [
      await evidenceOf(['--git', `${base}..HEAD`], directory),
      await evidenceOf(['--patch', 'a.patch'], patch),
    ]) {
      expect(text).toContain('+new');
      for (const line of key.filter((each) => /^[\w+/=]{9,}$/.test(each))) expect(text).not.toContain(line);
    }
  });

  it('gets a source file that holds NULs, is in UTF-16 or lies in an archive', async () => {
    const { directory, commit, base } = scratchRepository();
    commit({
      'a.js': `// ${'\0'.repeat(99)}\nfirst();\n`,
      'b.ps1': ENCODINGS['UTF-16LE']('Second\n'),
      'e.txt': '%PDF-1.4\nFourth\n',
      'c.zip': zip({ 'd.js': 'third();\n' }),
    });
    const { text } = await evidenceOf(['--git', `${base}..HEAD`], directory);
    for (const line of ['+first();', '+Second', '+third();', '+Fourth']) expect(text.split(line)).toHaveLength(2);
  });

  it('reads files of the repository decoded and masked, or not at all', async () => {
    const { directory } = scratchRepository({
      a: EXHAUSTING,
      'b.js': '// \0\nrun();\n',
      c: ENCODINGS['UTF-16BE'](`t=${TOKEN}\n`),
    });
    const library = new Library([], { directory, revision: 'HEAD' }, maskFor({ env }), { env });
    expect(await library.file('a')).toBe(WITHHELD);
    expect(await library.search('run()')).toBe('b.js:2: run();');
    expect(await library.file('c')).toBe(`t=${TOKEN.slice(0, 8)}[masked]\n`);
  });

  it('gets a JSON value under its real name, and masked if the name gives it away', async () => {
    const cwd = scratch({
      'a.json': JSON.stringify({ v2: { 'x-1': 'shown', aws_secret_access_key: AWS_KEY } }),
      'b.md': 'Done.',
    });
    const { text } = await evidenceOf(['--untrusted', 'a.json', '--publish', 'b.md'], cwd);
    expect(text).toContain('"x-1": shown');
    expect(text).not.toContain(AWS_KEY);
  });
});

describe('detect', () => {
  const published = async (content: string | Buffer) =>
    (await detect({ publish: [{ name: 'a', content }], env })).findings.map(
      ({ rule, confidence, path }) => `${confidence} ${rule} ${path}`,
    );

  it('knows a credential in JSON by its name', async () => {
    const json = JSON.stringify({ é: [{ aws_secret_access_key: AWS_KEY }], token: TOKEN }).replace('/', '\\/');
    expect((await published(json)).sort()).toEqual([
      expect.stringMatching(/^certain secret\/aws\S+ \*\[0]\.aws_secret_access_key$/),
      'certain secret/github-token token',
    ]);
  });

  it('blocks every named credential in JSON that it blocks in plain text', async () => {
    const named = everyForm().flatMap(({ rule, text, secret }) =>
      text === `${text.split('=')[0]}=${secret}`
        ? { rule, json: JSON.stringify({ [text.split('=')[0]]: secret }) }
        : [],
    );
    const publish = named.map(({ json }, at) => ({ name: String(at), content: json }));
    const blocked = new Set(
      (await detect({ publish, env })).findings
        .filter(({ confidence }) => confidence === 'certain')
        .map(({ file }) => file),
    );
    expect(named.length).toBeGreaterThan(100);
    expect(named.filter((_, at) => !blocked.has(String(at))).map(({ rule }) => rule)).toEqual([]);
  });

  it('opens a container that is to be published', async () => {
    expect(await published(zip({ b: `t=${TOKEN}` }))).toEqual(['certain secret/github-token a!b']);
  });
});
