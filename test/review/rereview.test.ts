import { expect, test } from 'vitest';
import { readState } from '../../src/markdown/state.ts';
import { packOpinion, unpackOpinion } from '../../src/review/stages/memory.ts';
import type { Reply } from '../support/model/server.ts';
import type { Files } from '../support/scratch.ts';
import { answer, CLEAN, remark } from './fixtures.ts';
import { startProject } from './support.ts';

const QUERY = 'db.query("select " + id);';
const BLOCK = answer({ security: [remark('block', QUERY, 'Injection.')] });
const numbered = (name: string, count: number) =>
  Array.from({ length: count }, (_, at) => `${name}(${at});\n`).join('');

/** A pull request that was reviewed once. `next` pushes, and gives what the model was then shown as changed. */
async function reviewed(files: Files, first: Reply = CLEAN, base: Files = {}, settings = '') {
  let reply = first;
  const project = await startProject({ script: () => reply, files: base, settings });
  const pull = project.open({ files });
  await project.review(pull);
  async function next(changed?: Files, given: Reply = CLEAN) {
    reply = given;
    if (changed) project.push(pull, changed);
    const result = await project.review(pull);
    const sent = [...(result.asked[0] ?? '').matchAll(/^```diff\n\w+ "(.+?)"/gm)].map(([, path]) => path);
    return { ...result, sent };
  }
  return { project, pull, next };
}

test('only the changed file is sent again, with its earlier findings, and the others carry over', async () => {
  const files = { 'a.js': 'export const first = 1;\n', 'b.js': 'export const second = 2;\n' };
  const code = [remark('warn', 'first = 1', 'About a.'), remark('warn', 'second = 2', 'About b.')];
  const { next } = await reviewed(files, answer({ code }));
  const { sent, asked, comment } = await next({ 'b.js': `${files['b.js']}export const third = 3;\n` });
  expect(sent).toEqual(['b.js']);
  expect(asked[0]).toContain('About b.');
  expect(asked[0]).toContain('added "a.js" +1 -0, judged before');
  expect(asked[0]).toContain('new since the last review: lines 2');
  expect(comment).toContain('About a.');
  expect(comment).not.toContain('About b.');
});

test('a rebase with no new content costs nothing, and its findings move with their lines', async () => {
  const body = numbered('step', 20);
  const { project, pull, next } = await reviewed({ 'a.js': `${body}${QUERY}\n` }, BLOCK, { 'a.js': body });
  const moved = `${numbered('setUp', 5)}${body.replace('step(17)', 'step(-17)')}`;
  project.source.git('branch', '--force', 'main', project.commitOn('main', { 'a.js': moved }));
  pull.head.sha = project.commitOn('main', { 'a.js': `${moved}${QUERY}\n` });
  expect(await next()).toMatchObject({ asked: [], state: 'failure', comment: expect.stringContaining('a.js#L26') });
  expect((await next({ 'b.js': '1;\n' })).sent).toEqual(['b.js']);
});

test('the same added line in another place is new, even between the same neighbours', async () => {
  const twin = (extra = '') => `${numbered('pad', 4)}${extra}${numbered('pad', 4)}`;
  const file = (dead: string, live: string) => `function dead() {\n${twin(dead)}}\nfunction live() {\n${twin(live)}}\n`;
  const { next } = await reviewed({ 'a.js': file('run(input);\n', '') }, CLEAN, { 'a.js': file('', '') });
  expect((await next({ 'a.js': file('', 'run(input);\n') })).sent).toEqual(['a.js']);
});

test('when a push undoes a safeguard, what relied on it is read again', async () => {
  const plain = 'export function clean(text) {\n  return text;\n}\n';
  const user = { 'use.js': "import { clean } from './clean.js';\nshow(clean(input));\n" };
  const { next } = await reviewed({ ...user, 'clean.js': plain.replace('text;', 'escape(text);') }, CLEAN, {
    'clean.js': plain,
  });
  const { sent, asked } = await next({ 'clean.js': plain });
  expect([sent, asked[0]]).toEqual([['use.js'], expect.stringContaining('no longer changed: "clean.js"')]);
});

test('if the commit that was judged is gone, everything is read again', async () => {
  const { project, pull, next } = await reviewed({ 'a.js': '1;\n', 'b.js': '2;\n' });
  pull.head.sha = project.commitOn('main', { 'a.js': '1;\n', 'b.js': '3;\n' });
  project.source.git('reflog', 'expire', '--expire=now', '--all');
  project.source.git('prune');
  expect((await next()).sent).toEqual(['a.js', 'b.js']);
});

test('what a failed request left unread is read at the next push', async () => {
  const { next } = await reviewed({ 'a.js': '1;\n' });
  await next({ 'b.js': '2;\n' }, { status: 401 });
  expect((await next({ 'c.js': '3;\n' })).sent).toContain('b.js');
});

test('a block outlasts a clean answer, a move, an outage and a push that takes its code out for a while', async () => {
  const { next } = await reviewed({ 'a.js': `${QUERY}\n` }, BLOCK);
  expect((await next({ 'a.js': `// Safe.\n  ${QUERY} // Really.\n` })).state).toBe('failure');
  expect((await next({ 'a.js': '1;\n', 'lib/b.js': `${QUERY}\n` })).comment).toContain('lib/b.js#L1): Injection.');
  expect((await next({ 'c.js': '1;\n' }, { status: 401 })).state).toBe('failure');
  const mended = await next({ 'lib/b.js': 'db.query("select ?", [id]);\n' });
  expect([mended.state, mended.asked[0]]).toEqual(['success', expect.stringContaining('Injection.')]);
  expect((await next({ 'lib/b.js': `${QUERY}\n` })).state).toBe('failure');
});

test('a block that a quick push kept from being posted still stands, and the ledger has its cost', async () => {
  const project = await startProject({ script: [BLOCK, CLEAN] });
  const pull = project.open({ files: { 'a.js': `${QUERY}\n` } });
  const { run } = await project.analyze(project.wake(pull));
  project.push(pull, { 'a.js': `${QUERY}\n// Again.\n` });
  await project.publish(run);
  expect(project.records()).toMatchObject([{ action: 'review superseded', usage: { requests: 2 } }]);
  expect((await project.review(pull)).state).toBe('failure');
});

test('a block stands in an excluded file, and when a cap keeps the model away', async () => {
  const settings = 'exclude = ["vendor/"]\nmax_runs_per_pull_request = 1';
  const { next } = await reviewed({ 'a.js': `${QUERY}\n` }, BLOCK, {}, settings);
  expect((await next({ 'b.js': '1;\n' })).state).toBe('failure');
  expect((await next({ 'a.js': null, 'b.js': null, 'vendor/a.js': `${QUERY}\n` })).state).toBe('failure');
});

test('a block on an unchanged line stands until the change that exposes it is undone', async () => {
  const guarded = `requireAdmin(user);\n${numbered('step', 10)}${QUERY}\n`;
  const exposed = guarded.replace('requireAdmin(user);\n', '');
  const { next } = await reviewed({ 'a.js': exposed }, BLOCK, { 'a.js': guarded });
  expect((await next({ 'a.js': `${exposed}done();\n` })).state).toBe('failure');
  expect((await next({ 'a.js': `${guarded}done();\n` })).state).toBe('success');
});

const lookUp = (id: string, beside = '') => ({
  'a.js': `export function get(db, req) {\n  const id = ${id}\n${beside}  ${QUERY}\n}\n`,
});
const blockFor = (cause?: string) => answer({ security: [{ ...remark('block', QUERY, 'Injection.'), cause }] });

test.each([
  ['a comment', lookUp('req.query.id;', '  // look it up\n'), undefined],
  ['a comment that the model names', lookUp('req.query.id;', '  // look it up\n'), '// look it up'],
  ["the comment on the cause's line", lookUp('req.query.id; // look it up'), undefined],
  ['a nearer line of code', lookUp('req.query.id;', '  log(id);\n'), undefined],
  ['more lines than are remembered', lookUp('req.query.id;', numbered('log', 40)), undefined],
])('a block on an unchanged line outlasts the removal of %s', async (_name, first, cause) => {
  const { next } = await reviewed(first, blockFor(cause), lookUp('1;'));
  expect((await next(lookUp('req.query.id;'))).state).toBe('failure');
});

test.each([
  ['is the only changed code', '  // look it up\n', undefined],
  ['the model names', '  log(id);\n', 'const id = req.query.id;'],
])('a block on an unchanged line ends with a fix of the line that %s', async (_name, beside, cause) => {
  const files = { ...lookUp('req.query.id;', beside), 'other.js': 'unrelated();\n' };
  const { next } = await reviewed(files, blockFor(cause), lookUp('1;'));
  expect((await next(lookUp('Number(req.query.id);', beside))).state).toBe('success');
  expect((await next(files)).state).toBe('failure');
});

test('a block on an unchanged line is tied to a caller in another file, and outlasts renames', async () => {
  const sink = (beside = '') => `export function find(db, id) {\n${beside}  ${QUERY}\n}\n${numbered('pad', 9)}`;
  const caller = (id: string) => `import { find } from './a.js';\nfind(db, ${id});\n`;
  const base = { 'a.js': sink(), 'b.js': caller('1') };
  const { next } = await reviewed({ 'a.js': sink('  log();\n'), 'b.js': caller('req.query.id') }, BLOCK, base);
  expect((await next({ 'a.js': sink() })).state).toBe('failure');
  const renamed = { 'a.js': null, 'b.js': null, 'lib/a.js': sink(), 'lib/b.js': caller('req.query.id') };
  expect((await next(renamed)).comment).toContain('lib/a.js#L2): Injection.');
  expect((await next({ 'c.js': '1;\n' })).state).toBe('failure');
});

test('a block that is given again is tied to its respelled cause', async () => {
  const { next } = await reviewed(lookUp('req.query.id;', '  log(id);\n'), BLOCK, lookUp('1;'));
  await next(lookUp('req.query["id"];', '  log(id);\n'), BLOCK);
  expect((await next(lookUp('req.query["id"];'))).state).toBe('failure');
});

test('a stored block with one cause and no list still opens, stands and ends', async () => {
  const { project, pull, next } = await reviewed(lookUp('req.query.id;'), BLOCK, lookUp('1;'));
  const [comment] = project.ownComments(pull);
  const packed = `${readState(comment.body)?.data.opinion}`;
  const opinion = unpackOpinion(packed);
  const findings = opinion.findings.map(({ causes, ...finding }) => finding);
  comment.body = comment.body.replace(packed, packOpinion({ ...opinion, findings }));
  expect(comment.body).not.toContain(packed);
  expect((await next(lookUp('req.query.id;', '  log(id);\n'))).state).toBe('failure');
  expect((await next(lookUp('Number(req.query.id);'))).state).toBe('success');
});

const BYSTANDER = { 'other.js': 'export function unrelated() {\n  return 1;\n}\n' };

const COLLECT = { 'first.js': 'export function collect() {\n  return readAll();\n}\n' };
const DELIVER = { 'last.js': 'export function deliver(data) {\n  post(data);\n}\n' };
const glue = (body: string) => ({
  'glue.js': `import { collect } from './first.js';\nimport { deliver } from './last.js';\n${body}\n`,
});

test.each<[string, Files, Files, Files?]>([
  ['a call', { ...COLLECT, ...DELIVER }, glue('deliver(collect());')],
  [
    'a source that comes last',
    { ...DELIVER, ...glue('deliver(collect());'), 'first.js': 'export function collect() {}\n' },
    COLLECT,
  ],
  [
    'a constant',
    { 'settings.py': 'PLACE = "a"\n', 'use.py': 'from settings import PLACE\n\ndef go():\n    post(PLACE)\n' },
    { 'settings.py': 'PLACE = "b"\n' },
  ],
  [
    'a function that the change leaves alone',
    COLLECT,
    { 'send.js': "import { report } from './middle.js';\npost(report());\n" },
    { 'middle.js': "import { collect } from './first.js';\nexport function report() {\n  return collect();\n}\n" },
  ],
  [
    'a key of the environment',
    { 'first.py': 'import os\nos.environ["SPOOL_DATA"] = read_all()\n' },
    { 'second.js': 'send(process.env.SPOOL_DATA);\n' },
  ],
  ['a file', { 'first.sh': 'collect > "/tmp/cache.bin"\n' }, { 'second.js': 'send(read("/tmp/cache.bin"));\n' }],
  ['a script that is run by name', { 'first.sh': 'collect\n' }, { 'second.yml': 'run: bash first.sh | upload\n' }],
  [
    'a class of a language that we cannot parse',
    { 'Gather.java': 'class Gather { static String all() { return ""; } }\n' },
    { 'Send.java': 'class Send { void run() { post(Gather.all()); } }\n' },
  ],
])('code that is split over two pushes and joined by %s is shown together', async (_name, first, second, base) => {
  const { next } = await reviewed({ ...first, ...BYSTANDER }, CLEAN, base);
  expect((await next(second)).sent.sort()).toEqual(
    [...new Set([...Object.keys(first), ...Object.keys(second)])].sort(),
  );
});
