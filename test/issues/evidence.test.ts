import fc from 'fast-check';
import { expect, test } from 'vitest';
import { excerptOf } from '../../src/issues/analyze/candidates.ts';
import { rank } from '../../src/issues/analyze/similarity.ts';
import { cluesIn } from '../../src/issues/code/clues.ts';
import { termCounter } from '../../src/issues/code/locate.ts';
import { mapOf } from '../../src/issues/code/tree.ts';
import { Boilerplate } from '../../src/issues/text/boilerplate.ts';
import { condense } from '../../src/issues/text/logs.ts';
import { githubToken } from '../support/credentials.ts';
import { addComment } from '../support/github/comments.ts';
import { addIssue, closeIssue } from '../support/github/issues.ts';
import { scratchRepository } from '../support/scratch.ts';
import { assistant } from './support.ts';

const lines = (count: number, line: (at: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at)).join('\n');
const padding = lines(150, (at) => `const filler${at} = ${at};`);

/** What the model is sent about an issue, in a checkout with a dozen files that have nothing to do with it. */
async function promptFor(body: string, files: Record<string, string> = {}) {
  const { analyze, model, repo } = await assistant();
  const others = Array.from({ length: 12 }, (_, at) => [`src/other${at}.js`, 'export const open = (file) => file;\n']);
  addIssue(repo, { title: 'It fails to open a file', body });
  const { directory } = scratchRepository({ ...Object.fromEntries(others), ...files });
  expect((await analyze([{ name: 'triage', number: 1 }], undefined, directory)).code).toBe(0);
  return model.requests[0]?.text ?? '';
}

test.each([
  ["Node's trace", '```\nTypeError: x\n    at run (/home/ann/node_modules/project/src/deep/zebra.js:151:9)\n```'],
  ["Python's trace from Windows", '```\n  File "C:\\Users\\ann\\project\\src\\deep\\zebra.js", line 151, in run\n```'],
  ['an identifier', 'I think `splitMarker` is at fault.'],
  ['a message', 'It prints "the stripes of 12 are out of order" and stops.'],
])('%s leads the model to the line', async (_name, body) => {
  const culprit = `function splitMarker(n) { throw new Error(\`the stripes of \${n} are out of order\`); }`;
  const text = await promptFor(body, {
    'src/deep/zebra.js': `${padding}\n${culprit}\n${padding}`,
    'test/zebra.test.js': culprit,
  });
  expect(text).toContain(`151\t${culprit}`);
  expect(text).not.toContain('filler60 ');
});

test('the model is told the name and the files of the repository, and sees no secret in its code', async () => {
  const token = githubToken();
  const text = await promptFor('See src/keys.js', { 'src/keys.js': `export const key = "${token}";\n` });
  expect(text).toMatch(/repository octo\/project.*src\/: keys.js other0.js.*export const key.*follow the trace/s);
  expect(text).not.toContain(token);
});

test('of a long log the model gets the start, the errors and the question below it', async () => {
  const log = (from: number) => lines(700, (at) => `compiling module number ${from + at} of the build`);
  const text = await promptFor(
    `It broke.\n\n\`\`\`\n${log(0)}\nerror: the mark is missing\n${log(700)}\nfatal: gave up\n\`\`\`\n\nShould I downgrade?`,
  );
  expect(text).toMatch(/It broke.*the mark is missing.*fatal: gave up.*Should I downgrade/s);
  expect(text).not.toContain('number 650 ');
});

test('a condensed text keeps its ends, and stays near its limit', () => {
  const texts = fc.array(
    fc.oneof(fc.string({ unit: 'grapheme', maxLength: 400 }), fc.constantFrom('Error: x', '  at f (a.js:1)')),
    { maxLength: 200, size: 'max' },
  );
  fc.assert(
    fc.property(texts, (given) => {
      const short = condense(['start', ...given, 'end'].join('\n'), 1000);
      expect(short).toMatch(/^start.*end$/s);
      expect(short.length).toBeLessThan(1100);
    }),
  );
});

test('any text gives terms that can be searched for', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom('$', 'a', 'B', '_', '.', '(', '\\', ' ', '"', 'error: ', '-'), maxLength: 60 }),
      (text) => {
        const terms = [...cluesIn(text, text).terms.keys()];
        expect(terms).toEqual(expect.arrayContaining([...termCounter(terms)(text).keys()]));
      },
    ),
  );
});

test('the map of a large repository is its upper folders', () => {
  const paths = Array.from({ length: 20_000 }, (_, at) => `packages/p${at % 40}/src/part${at % 500}/file${at}.ts`);
  const map = mapOf(['README.md', ...paths], () => false);
  expect(map).toMatch(/README.md.*packages\/ \(20000\).*packages\/p39\/src\/ \(500\)/s);
  expect(map.length).toBeLessThanOrEqual(5000);
});

const inForm = (text: string, version = '2.4') =>
  `### Checklist\r\n\r\n${lines(6, (at) => `- [x] Rule ${at} of the contribution guide, on searching for existing reports, is met.`)}\r\n\r\n### Version\r\n\r\n${version}\r\n\r\n### What happened?\r\n\r\n${text}\r\n\r\n### Logs\r\n\r\n_No response_`;

test("an excerpt starts with the description, and not with the form's checklist", () => {
  const boilerplate = new Boilerplate(['a', 'b', 'c', 'd'].map((text) => inForm(text)));
  expect(excerptOf(inForm('Saving loses the mark.\n\n```\nTypeError: no mark\n```', '3.1'), boilerplate)).toEqual({
    start: 'Saving loses the mark.',
    error: 'TypeError: no mark',
  });
});

test('the same error and frames outweigh the same title and the same form', () => {
  const trace =
    '```\nRangeError: offset is out of bounds\n    at readMark (lexer.js:10:3)\n    at openFile (files.js:80:1)\n```';
  const pool = [
    { title: 'Crash on start', body: inForm('It crashes when the theme is dark.') },
    { title: 'Cannot open my notes', body: trace },
    ...['one', 'two', 'three', 'four'].map((word) => ({ title: `Crash in ${word}`, body: inForm(word) })),
  ];
  const [first] = rank(
    { title: 'Crash', body: inForm(`It crashes.\n\n${trace}`) },
    pool,
    new Boilerplate(pool.map(({ body }) => body)),
  );
  expect(first).toBe(pool[1]);
});

test('an earlier duplicate leads to its original, whatever words that uses', () => {
  const pool = [
    { number: 1, title: 'Offsets are computed too early', body: '' },
    { number: 2, title: 'Zebra theme', body: '' },
    { number: 3, title: 'Saving a zebra crashes', body: '', state: 'closed', comments: ['Duplicate of #1'] },
  ];
  const ranked = rank({ title: 'Crash on saving a zebra', body: '' }, pool, new Boilerplate([]));
  expect(
    ranked
      .map(({ number }) => number)
      .slice(0, 2)
      .sort(),
  ).toEqual([1, 3]);
});

test('after the candidates with an excerpt come twice as many with only a title', async () => {
  const { open, repo, model } = await assistant({ config: '[context]\nmax_analyzed = 1' });
  for (const word of ['one', 'two', 'three', 'four'])
    addIssue(repo, { by: 'maintainer', title: `Zebra ${word}`, body: `Stripe ${word}` });
  await open({ title: 'Zebra' });
  const count = (pattern: RegExp) => model.requests[0]?.text.match(pattern)?.length;
  expect([count(/"title":"Zebra /g), count(/Stripe/g)]).toEqual([3, 1]);
});

test('a quiet open issue is a candidate by its comments, which the model does not see', async () => {
  const { open, repo, hub, model } = await assistant({ config: '[context]\nmax_issues = 5' });
  addComment(repo, addIssue(repo, { title: 'Reading fails' }).number, 'bystander', 'It loses a zebra here too.');
  hub.clock.advance({ days: 2 });
  for (let count = 0; count < 20; count++)
    closeIssue(repo, addIssue(repo, { by: 'maintainer', title: 'Something else' }).number, 'maintainer');
  await open({ title: 'Zebras' });
  expect(model.requests[0]?.text).toContain('Reading fails');
  expect(model.requests[0]?.text).not.toContain('here too');
});
