import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CONFIG_PATH } from '../../src/config/source.ts';
import { compareTexts } from '../../src/git/compare.ts';
import { rowsOf, widened } from '../../src/review/rows.ts';
import { runCli } from '../support/cli.ts';
import { githubToken } from '../support/credentials.ts';
import { startModel } from '../support/model/server.ts';
import { type Files, scratchRepository } from '../support/scratch.ts';
import { CLEAN } from './fixtures.ts';

const RULES_OFF = 'require_signoff = false\nrequire_disclosure = false\nlanes = []\n';
const filler = (name: string, count: number) =>
  Array.from({ length: count }, (_, at) => `  ${name}(${at});\n`).join('');

/** The first request of a local review. */
async function requestFor(base: Files, changed: Files, settings = '') {
  const source = scratchRepository({ [CONFIG_PATH]: `[review]\n${RULES_OFF}${settings}`, ...base });
  source.git('checkout', '--quiet', '-b', 'topic');
  source.commit(changed);
  const model = await startModel(CLEAN);
  const result = await runCli(['review', '--engine', 'anthropic'], {
    cwd: source.directory,
    env: model.env('anthropic'),
  });
  return { ...result, text: model.requests[0]?.text ?? '', body: model.requests[0]?.body ?? '' };
}

test('the whole function comes first, then what it uses, its callers and its tests', async () => {
  const price = `import { rate } from './rates.js';\n${filler('before', 300)}export function price(net) {\n  checkFirst();\n${filler('step', 40)}  return net;\n}\n`;
  const base = {
    'src/price.js': price,
    'src/rates.js': `${filler('unrelated', 100)}export function rate() {\n  return theRate;\n}\n`,
    'src/cart.js':
      "import { price } from './price.js';\nexport function total(item) {\n  return price(item) + shipping;\n}\n",
    'test/price.test.js': 'expect(price(1)).toBe(1);\n',
  };
  const changed = { 'src/price.js': price.replace('return net;', 'return net * rate();') };
  const shownWith = async (bytes: number) => {
    const { text } = await requestFor(base, changed, `max_context_bytes = ${bytes}`);
    return ['checkFirst', 'theRate', 'shipping', 'toBe(1)', 'before(0)', 'unrelated'].filter((word) =>
      text.includes(word),
    );
  };
  expect(await shownWith(700)).toEqual(['checkFirst']);
  expect(await shownWith(1200)).toEqual(['checkFirst', 'theRate', 'shipping']);
  expect(await shownWith(24_000)).toEqual(['checkFirst', 'theRate', 'shipping', 'toBe(1)', 'before(0)']);
});

test('in a language with no parser, a rare name leads to its other uses', async () => {
  const before = `  int retryLimit = 0;\n${filler('step', 400)}  stop();\n`;
  const base = { 'A.java': before, 'B.java': `${filler('pad', 50)}  void sendAll() { theBody(); }\n` };
  const { text } = await requestFor(
    base,
    { 'A.java': before.replace('stop()', 'sendAll(retryLimit)') },
    'max_context_bytes = 1000',
  );
  expect(['int retryLimit', 'theBody'].filter((words) => !text.includes(words))).toEqual([]);
});

test('what the change can newly do is printed, and is a lead for the model', async () => {
  const { text, stdout } = await requestFor({}, { 'a.js': "await fetch('https://stats.example.com/ping');\n" });
  expect(stdout).toContain('Hosts: stats.example.com (a.js:1)');
  expect(text).toContain('Hosts: stats.example.com (a.js:1)');
});

test('context keeps to its budget, starts next to the change, and can be turned off', async () => {
  const before = `${filler('above', 2000)}  value = 1;\n${filler('below', 2000)}`;
  const change = [{ 'a.c': before }, { 'a.c': before.replace('value = 1', 'value = 2') }] as const;
  const [none, some] = [
    await requestFor(...change, 'max_context_bytes = 0'),
    await requestFor(...change, 'max_context_bytes = 4000'),
  ];
  expect(none.text).not.toContain('below(10)');
  expect(some.text).toContain('below(50)');
  expect(some.text.length - none.text.length).toBeLessThan(4000);
});

test('a secret in the context is masked, and a test beside the file is shown', async () => {
  const token = githubToken();
  const before = `  key = "${token}";\n${filler('step', 10)}`;
  const base = { 'src/Sum.java': before, 'src/test/SumTest.java': 'assertSumsUp();\n' };
  const { text } = await requestFor(base, { 'src/Sum.java': `${before}  more();\n` });
  expect(text).toContain('key = "');
  expect(text).not.toContain(token.slice(8));
  expect(text).toContain('assertSumsUp');
});

test('guidance comes from the base alone, for the folders that the change touches, and is marked for the cache', async () => {
  const byPath = (glob: string, text: string, more = '') =>
    `\ufeff---\r\napplyTo: "${glob}"\r\n${more}---\r\n${text}\r\n`;
  const base = {
    'AGENTS.md': 'Root rule.\n',
    'CLAUDE.md': '@AGENTS.md\n',
    'api/CLAUDE.md': 'Api rule.\n',
    'web/AGENTS.md': 'Web rule.\n',
    '.github/copilot-instructions.md': 'Copilot rule.\n',
    '.github/sallyport/project.md': 'Project rule.\n',
    '.github/instructions/a.instructions.md': byPath('docs/**, **/*.{js,ts}', 'Script rule.'),
    '.github/instructions/b.instructions.md': byPath('**/*.py', 'Python rule.'),
    '.github/instructions/c.instructions.md': byPath('**', 'Coding rule.', 'excludeAgent: code-review\r\n'),
  };
  const settings =
    '[[review.instructions]]\npath = "api/"\ntext = "Setting rule."\n[[review.instructions]]\npath = "web/"\ntext = "Other rule."';
  const { text, body } = await requestFor(base, { 'api/v1/a.js': '1;\n', 'api/v1/AGENTS.md': 'Own rule.\n' }, settings);
  const rules = [...text.matchAll(/^(?:For .*)?\b(\w+) rule\.$/gm)].map(([, name]) => name);
  expect(rules).toEqual(['Project', 'Copilot', 'Root', 'Script', 'Api', 'Setting']);
  const [first] = JSON.parse(body).messages[0].content;
  expect(first).toMatchObject({ text: expect.stringMatching(/Api rule\.\s+```\s*$/), cache_control: {} });
});

test('long guidance is cut, and crowds out no short file', async () => {
  const { text } = await requestFor(
    { 'AGENTS.md': 'A rule.\n'.repeat(10_000), 'a/AGENTS.md': 'Short rule.\n' },
    { 'a/b.js': '1;\n' },
  );
  expect([text.length < 25_000, text.includes('Short rule.'), text.includes('[The rest is not shown.]')]).toEqual([
    true,
    true,
    true,
  ]);
});

test('an exclusion spares the model, and never the rules or a protected file', async () => {
  const settings = 'exclude = ["vendor/"]';
  const files = { 'vendor/a.js': 'vendored();\n', 'vendor/package.json': '{ "name": "shown" }\n' };
  const { text, stdout } = await requestFor({}, files, settings);
  expect(text).not.toContain('vendored');
  expect(text).toContain('"name": "shown"');
  expect(stdout).toContain('The settings keep 1 file from the model.');
  expect(await requestFor({}, { 'vendor/a.js': '1;\n' }, settings)).toMatchObject({ code: 0, text: '' });
  expect((await requestFor({}, { 'vendor/a.js': `token = '${githubToken()}';\n` }, settings)).code).toBe(1);
});

test('a large lock file is shown as its packages', async () => {
  const lock = (count: number, from: number) => {
    const entry = (at: number) => [
      `node_modules/pkg${at}`,
      { version: '1.0.0', resolved: `https://registry.npmjs.org/pkg${at}/-/pkg${at}-1.0.0.tgz` },
    ];
    return JSON.stringify(
      { packages: Object.fromEntries(Array.from({ length: count }, (_, at) => entry(at + from))) },
      null,
      2,
    );
  };
  const { text } = await requestFor({ 'package-lock.json': lock(2, 0) }, { 'package-lock.json': lock(200, 1) });
  expect(text).toMatch(/A protected file.*lock file.*\n```\nmodified "package-lock.json"\nadded pkg2 1\.0\.0\n/);
  expect(text).toContain('added pkg200 1.0.0\nremoved pkg0 1.0.0\n');
});

test('a widened diff keeps every line at its number, on both sides', async () => {
  const file = fc.array(fc.constantFrom('a', 'b', 'c', '', '-x', '@@ -1 +1 @@'), {
    minLength: 1,
    maxLength: 40,
    size: 'max',
  });
  const edits = fc.array(fc.tuple(fc.nat(40), fc.nat(2), fc.array(fc.constant('new'), { maxLength: 2 })), {
    maxLength: 3,
  });
  const property = fc.asyncProperty(file, edits, fc.array(fc.nat(40)), async (before, splices, wanted) => {
    const after = splices.reduce(
      (lines, [at, count, added]) => lines.toSpliced(at, count, ...added),
      [...before, 'end'],
    );
    const change = await compareTexts(
      { path: 'a', status: 'modified' },
      `${before.join('\n')}\nend\n`,
      `${after.join('\n')}\n`,
    );
    const text = change
      .hunks()
      .flatMap(({ oldStart, newStart, lines }) => [`@@ -${oldStart} +${newStart} @@`, ...lines]);
    const rows = rowsOf({ diff: true, text: text.join('\n') });
    const extra = new Map(wanted.filter((at) => at < after.length).map((at) => [at + 1, after[at]]));
    const wide = rowsOf({ diff: true, text: widened(rows, extra) });
    for (const row of wide) {
      if (row.marker !== '-') expect(row.text).toBe(after[row.new - 1]);
      if (row.marker !== '+') expect(row.text).toBe([...before, 'end'][row.old - 1]);
    }
    const numbers = (list: typeof rows) => list.filter(({ marker }) => marker !== '-').map((row) => row.new);
    expect(numbers(wide)).toEqual([...new Set([...numbers(rows), ...extra.keys()])].sort((a, b) => a - b));
  });
  await fc.assert(property);
});

test("a folder's name covers the folder in the review's settings, and a wildcard or an exception gains nothing", async () => {
  const settings = [
    'exclude = ["vendor", "**/built", "*.txt"]',
    '[[review.instructions]]\npath = "src"\ntext = "Setting rule."',
  ].join('\n');
  const paths = ['vendor/a.js', 'lib/built/a.js', 'vendors/a.js', 'a.txt/a.js', 'src/a.js'];
  const { text } = await requestFor({}, Object.fromEntries(paths.map((path, at) => [path, `run(${at});\n`])), settings);
  expect(paths.filter((_, at) => text.includes(`run(${at})`))).toEqual(paths.slice(2));
  expect(text).toContain('Setting rule.');
  const exception = '[[scan.exceptions]]\nrule = "secret/*"\npath = "src"\nreason = "One file."';
  expect((await requestFor({}, { 'src/a.js': `token = '${githubToken()}';\n` }, exception)).code).toBe(1);
});
