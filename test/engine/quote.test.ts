import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ChangeEvidence } from '../../src/engine/changes.ts';
import { locateQuote } from '../../src/engine/quote.ts';
import { readPatch } from '../../src/git/patch/read.ts';
import { type Files, scratchRepository } from '../support/scratch.ts';

const diff = {
  name: 'a.js',
  diff: true,
  text: 'modified "a.js"\n@@ -10 +20 @@\n start();\n-check(user);\n+send(\n+  token);\n send(token);\n@@ -40 +51 @@\n+--count;\n+}',
};

test.each([
  ['start();', 20, 'context'],
  ['check(user)', 21, 'removed'],
  ['send(token);', 21, 'added'],
  ['+send(\n+  token);', 21, 'added'],
  ['start();\nsend(', 20, 'added'],
  ['-check(user);\n+send(', 21, 'added'],
  ['--count;', 51, 'added'],
  ['}', 52, 'added'],
  ['modified "a.js"', undefined, undefined],
])('finds %j in a diff', (quote, line, side) => {
  expect(locateQuote(quote, [diff])).toMatchObject({ evidence: diff, line, side });
});

test.each(['', ' \n', 'e', '+', 'send(password)'])('does not find %j', (quote) => {
  expect(locateQuote(quote, [diff])).toBeUndefined();
});

test('finds text whose JSON escapes the model has read through', () => {
  const output = { name: 'output', text: `{\n"body": ${JSON.stringify('Say "yes"\nto C:\\new and me@example.com')}}` };
  expect(locateQuote('Say "yes"\nto C:\\new and me\\@example.com', [output])?.line).toBe(2);
});

test('finds any piece of the text, no later than where it was taken', () => {
  const line = fc.string({ unit: fc.constantFrom(...'abnt \\"+-{'), maxLength: 30 });
  fc.assert(
    fc.property(fc.array(line), fc.array(line, { minLength: 1 }), fc.nat(5), (before, [first, ...rest], skip) => {
      const quote = [`${first?.slice(skip)}word`, ...rest].join('\n');
      const text = [...before, `${first}word`, ...rest].join('\r\n');
      expect(locateQuote(quote, [{ name: 'x', text }])?.line).toBeLessThanOrEqual(before.length + 1);
    }),
  );
});

async function evidenceOf(before: Files, after: Files) {
  const repository = scratchRepository(before);
  repository.commit(after, 'Explain the change');
  const seen = new ChangeEvidence();
  await seen.add('x.patch', readPatch([Buffer.from(repository.git('format-patch', '--stdout', '-1'))]));
  return seen;
}

test("a patch becomes evidence whose quotes lead to the new file's lines", async () => {
  const { evidence } = await evidenceOf(
    { 'a.js': `${'same\n'.repeat(50)}old\n` },
    {
      'a.js': `${'same\n'.repeat(50)}fresh line\n`,
      'logo.png': Uint8Array.of(0, 1, 2),
      'small.min.js': 'short script\n',
    },
  );
  expect(locateQuote('fresh line', evidence)).toMatchObject({ line: 51, evidence: { file: 'x.patch', path: 'a.js' } });
  for (const quote of ['Explain the change', 'added "logo.png"', 'short script']) {
    expect(locateQuote(quote, evidence)).toBeDefined();
  }
});

test.each(['app.min.js', 'api.pb.go', 'api_pb2.py', 'app.js.map', 'yarn.lock', 'package-lock.json'])(
  'a large file cannot hide code behind the name %s',
  async (name) => {
    const { evidence } = await evidenceOf({ 'a.js': '' }, { [name]: `${'filler();\n'.repeat(2000)}letAnyoneIn();\n` });
    expect(locateQuote('letAnyoneIn()', evidence)?.evidence.path).toBe(name);
  },
);

test('of a minified file, the new line is shown whole and the old one is cut', async () => {
  const minified = (end: string) => ({ 'app.min.js': `${'a();'.repeat(5000)}${end}\n` });
  const { evidence } = await evidenceOf(minified('oldEnd();'), minified('newEnd();'));
  expect(locateQuote('newEnd()', evidence)).toMatchObject({ line: 1, side: 'added' });
  expect(locateQuote('oldEnd()', evidence)).toBeUndefined();
});

test("the action's own code is only named, and nothing beside it is", async () => {
  const ours = ['part-2.min.cjs', 'sallyport.min.cjs'].map((name) => `.github/sallyport/action/${name}`);
  const others = ['.github/sallyport/action/app.min.cjs', `lib/${ours[0]}`, 'sallyport.min.cjs'];
  const files = [...ours, ...others].map((path) => [path, `${'filler();\n'.repeat(2000)}run('${path}');\n`]);
  const { evidence, unshown } = await evidenceOf({ 'a.js': '' }, Object.fromEntries(files));
  expect([...unshown]).toEqual(ours);
  expect([...ours, ...others].filter((path) => locateQuote(`run('${path}')`, evidence))).toEqual(others);
});

test('a large source map is only named', async () => {
  const map = JSON.stringify({ version: 3, mappings: 'AAAA;'.repeat(4000) });
  const { evidence, unshown } = await evidenceOf({ 'a.js': '' }, { 'app.js.map': map });
  expect(locateQuote('AAAA;', evidence)).toBeUndefined();
  expect([...unshown]).toEqual(['app.js.map']);
});

test('a large bundle that is emptied is only named', async () => {
  const { evidence } = await evidenceOf({ 'app.min.js': 'old code\n'.repeat(10_000) }, { 'app.min.js': '' });
  expect(locateQuote('modified "app.min.js"', evidence)).toBeDefined();
  expect(locateQuote('old code', evidence)).toBeUndefined();
});

test('changes beyond the limit are unexamined, once', async () => {
  async function* messages() {
    yield Array.from({ length: 12 }, () => ({ kind: 'message' as const, text: Buffer.alloc(2 ** 20, 'x') }));
  }
  const seen = new ChangeEvidence();
  await seen.add('x.patch', messages());
  expect(seen.evidence.length).toBeLessThan(12);
  expect(seen.unexamined).toMatchObject([{ file: 'x.patch', cause: 'limit' }]);
});

test.each([
  ['`check(user)`', 21, false],
  ['``check(user)``', 21, false],
  ['```js\nsend(\n  token);\n```', 21, false],
  ['`send(`\n`  token);`', 21, false],
  ['"check(user);"', 21, false],
  ['21\tsend(\n22\t  token);', 21, false],
  ['5\t+send(\n6\t+  token);', 21, false],
  ['  21 | send(', 21, false],
  ['a.js:51: --count;', 51, false],
  ['start(); ... --count;', 20, true],
  ['`check(…)`', 21, true],
  ['start();\n// ...\n--count;', 20, true],
])("finds %j through a model's formatting", (quote, line, elided) => {
  expect(locateQuote(quote, [diff])).toMatchObject({ line, elided });
});

test.each(['...', '`...`', 'start(); ... invented();', '--count; ... start();', '(...);', '21\t', '21\tinvented();'])(
  'formatting does not make %j found',
  (quote) => expect(locateQuote(quote, [diff])).toBeUndefined(),
);

test('dots and backticks that stand in the text are taken literally', () => {
  const text = 'call(...args);\nrun(`ls`);';
  expect(locateQuote('call(...args)', [{ name: 'a', text }])).toMatchObject({ line: 1, elided: false });
  expect(locateQuote('run(`ls`)', [{ name: 'a', text }])).toMatchObject({ line: 2, quote: 'run(`ls`)' });
});

test.each([
  [undefined, 2, true],
  [9, 9, false],
  [8, 9, true],
  [1, 1, false],
])('of a repeated quote, the named line %s gives line %i', (named, line, isAmbiguous) => {
  const text = 'modified "a.js"\n@@ -1 +1 @@\n run(a);\n+run(a);\n@@ -8 +9 @@\n-run(a);\n+run(a);';
  expect(locateQuote('run(a);', [{ ...diff, text }], named)).toMatchObject({ line, isAmbiguous });
});

test('a quote is ambiguous across files, and not for its own removed line', () => {
  const own = { ...diff, text: 'modified "a.js"\n@@ -1 +1 @@\n-run(a);\n+first();\n+  run(a);' };
  expect(locateQuote('run(a);', [own], 40)).toMatchObject({ line: 2, isAmbiguous: false });
  expect(locateQuote('run(a);', [own, { ...own, name: 'b.js' }], 2)?.isAmbiguous).toBe(true);
});
