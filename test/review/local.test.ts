import { expect, test } from 'vitest';
import { CONFIG_PATH } from '../../src/config/source.ts';
import { BUILT_CLI, runCli, runProcess } from '../support/cli.ts';
import { type Script, startModel } from '../support/model/server.ts';
import { type Files, scratch, scratchRepository } from '../support/scratch.ts';
import { answer, CLEAN, HUMAN, remark, SIGNED } from './fixtures.ts';
import { SUM } from './support.ts';

function branch(settings = '', changed: Files = SUM, base: Files = {}, message = `Change it\n\n${SIGNED}`) {
  const source = scratchRepository({ [CONFIG_PATH]: `[review]\n${settings}`, ...base });
  source.git('checkout', '--quiet', '-b', 'topic');
  source.commit(changed, message);
  async function review({ body = HUMAN, labels = ['fix'], script = undefined as Script | undefined } = {}) {
    const model = script && (await startModel(script));
    const flags = [...labels.flatMap((label) => ['--label', label]), ...(model ? ['--engine', 'anthropic'] : [])];
    const args = ['review', '--git', 'main..HEAD', '--body', '-', '--format', 'json', ...flags];
    const { code, stdout, stderr } = await runCli(args, {
      cwd: source.directory,
      stdin: body,
      env: model?.env('anthropic'),
    });
    expect(stderr).toBe('');
    const result = JSON.parse(stdout);
    return { code, ...result, problems: result.intake.problems.join('\n'), requests: model?.requests };
  }
  return { ...source, review };
}

test('the built command reads a description as Windows saves it', async () => {
  const body = `${scratch({ 'body.md': `\ufeff- [X] Written by a human\r\n\r\n` })}/body.md`;
  const args = ['review', '--git', 'main...topic', '--body', body, '--label', 'fix'];
  const { code, stdout } = await runProcess([...BUILT_CLI, ...args], { cwd: branch().directory });
  expect([code, stdout]).toEqual([
    0,
    'Examined 1 file by rules alone: no engine is configured.\nPassed by rules alone.\n',
  ]);
});

test('all problems come together, by the settings of the base', async () => {
  const { review } = branch('require_spec = true', { ...SUM, [CONFIG_PATH]: '[review]\nlanes = []\n' }, {}, 'Unsigned');
  const result = await review({ body: '' });
  expect(result).toMatchObject({ code: 1, state: 'failure', engine: 'none', intake: { passed: false } });
  expect(result.intake.problems).toEqual(
    ['disclosure', 'sign-off', 'spec'].map((word) => expect.stringContaining(word)),
  );
});

test('it takes exactly one lane, unless lanes are off', async () => {
  const { review } = branch();
  expect(await review({ labels: ['bug'] })).toMatchObject({ state: 'pending', code: 2 });
  expect(await review({ labels: ['fix', 'docs'] })).toMatchObject({ state: 'failure', code: 1 });
  expect(await branch('lanes = []').review({ labels: [] })).toMatchObject({ state: 'success', code: 0 });
});

test('a range without a base is refused with the way to write one', async () => {
  const { code, stderr } = await runCli(['review', '--git', 'HEAD'], { cwd: branch().directory });
  expect([code, stderr]).toEqual([2, expect.stringContaining('--git origin/main..HEAD')]);
});

test('sign-off and disclosure can be turned off, each by itself', async () => {
  const problemsWith = async (settings: string) =>
    (await branch(settings, SUM, {}, 'Unsigned').review({ body: '' })).intake.problems;
  expect(await problemsWith('require_signoff = false')).toEqual([expect.stringContaining('disclosure box')]);
  expect(await problemsWith('require_disclosure = false')).toEqual([expect.stringContaining('sign-off')]);
});

test('with no flags it reviews this branch against the default one, and skips intake until that is set up', async () => {
  const source = scratchRepository({ 'src/old.js': '1;\n' });
  const clone = scratch();
  source.git('branch', '--move', 'develop');
  source.git('clone', '--quiet', '.', clone);
  const review = (...flags: string[]) => runCli(['review', ...flags], { cwd: `${clone}/src`, stdin: '' });
  expect(await review()).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no commit that origin/HEAD lacks'),
  });

  source.git('checkout', '--quiet', '-b', 'topic');
  source.commit(SUM, 'Unsigned');
  source.git('-C', clone, 'pull', '--quiet', 'origin', 'topic');
  expect(await review()).toMatchObject({ code: 0, stdout: expect.stringContaining('Examined 1 file') });
  expect((await review('--body', '-')).code).toBe(1);
  expect((await review('--config', `${scratch({ 'a.toml': '[review]\n' })}/a.toml`)).code).toBe(1);
});

test('the fix for a history with a merge works, and the merge needs no sign-off', async () => {
  const { git, commit, review } = branch('', SUM, {}, 'Unsigned');
  git('checkout', '--quiet', 'main');
  commit({ 'main.txt': 'Work\n' });
  git('checkout', '--quiet', 'topic');
  git('merge', '--quiet', '--no-edit', 'main');
  const { intake, problems } = await review();
  expect(intake.problems).toHaveLength(1);
  git(...(/run `git (.*?)`/.exec(problems)?.[1] ?? '').split(' '));
  expect((await review()).state).toBe('success');
});

const SPEC = { 'docs/specs/sum.md': 'Sums are exact.\n' };

test('a spec is named in any natural way, and the model is shown it', async () => {
  const { review } = branch('require_spec = true', SUM, SPEC);
  const named = [
    'See docs/specs/sum.md.',
    '[spec](/docs/specs/sum.md)',
    'https://example.com/o/r/blob/a/b/docs/specs/sum.md#L1',
  ];
  for (const text of named) expect((await review({ body: `${HUMAN}\n${text}` })).state, text).toBe('success');
  for (const text of ['docs/specs/none.md', '<!-- docs/specs/sum.md -->', 'docs/specs/../specs/sum.md']) {
    expect((await review({ body: `${HUMAN}\n${text}` })).problems, text).toContain('needs a spec');
  }
  expect((await review({ labels: ['chore'] })).state).toBe('success');
  const trailed = branch('require_spec = true', SUM, SPEC, `Sum\n\nSpec: docs/specs/sum.md\n${SIGNED}`);
  expect((await trailed.review({ script: CLEAN })).requests[0].text).toContain('Sums are exact.');
});

test('a spec that the change deletes does not count, and ** matches no folder too', async () => {
  const deleting = branch('require_spec = true', { 'docs/specs/sum.md': null }, SPEC);
  expect((await deleting.review({ body: `${HUMAN}\ndocs/specs/sum.md` })).state).toBe('failure');
  const adding = branch('require_spec = true\nspec_tool = "openspec"', { 'openspec/specs/sum.md': 'Sums\n' });
  expect((await adding.review()).state).toBe('success');
});

test('conventions are judged on the change alone', async () => {
  const settings = `[review.conventions]
impact_log = "IMPACT.md"
spec_dir = "docs/specs"
changelog = { mode = "fragment", fragment_glob = "changes/*.md", categories = ["fixed"] }
docs."src/*.js" = { require = ["README.md"], why = "it lists every function" }
style.banned_chars = ["—"]`;
  const files = { ...SUM, 'changes/1.misc.md': 'One\nconfidential — words\n', 'CHANGELOG.md': 'Entry\n' };
  const { review, commit } = branch(settings, files, { 'old.txt': 'Old — text\n' });
  const { intake, problems } = await review();
  expect(intake.problems).toEqual(
    [
      'category',
      'it lists every function',
      'impact log',
      'docs/specs',
      'assembled',
      '(U+2014) is added at `changes/1.misc.md:2`',
    ].map((words) => expect.stringContaining(words)),
  );
  expect(problems).not.toContain('confidential');
  expect((await review({ labels: ['chore'] })).intake.problems).toHaveLength(2);
  const removed = { 'changes/1.misc.md': null, 'CHANGELOG.md': null, 'old.txt': null };
  commit(
    { ...removed, ...SPEC, 'changes/1.fixed.md': 'One\n', 'README.md': 'Sum\n', 'IMPACT.md': 'None\n' },
    `Mend it\n\n${SIGNED}`,
  );
  expect((await review()).problems).toBe('');
});

test('other lenses advise, unless the settings make them block', async () => {
  const script = answer({ code: [remark('block')], security: [remark('warn')] });
  const advised = await branch().review({ script });
  expect(advised.state).toBe('success');
  expect(advised.findings).toMatchObject([
    { rule: 'model/code', confidence: 'suspect', severity: 'block', path: 'src/sum.js', line: 2 },
    { rule: 'model/security', confidence: 'suspect' },
  ]);
  expect((await branch('blocking_lenses = ["code"]').review({ script })).state).toBe('failure');
});

test('a block needs a quote that is found: a corrected one blocks, and a lost one is never clean', async () => {
  const { review } = branch('', SUM, { 'src/sum.js': 'export function sum(a, b) {\n  return 0;\n}\n' });
  const block = (quote?: string) => answer({ security: [remark('block', quote)] });
  expect((await review({ script: [block('eval(input)'), block(), CLEAN] })).state).toBe('failure');
  expect((await review({ script: [CLEAN, block()] })).state).toBe('failure');
  expect(await review({ script: block('export function sum') })).toMatchObject({ state: 'failure', code: 1 });
  expect(await review({ script: block('eval(input)') })).toMatchObject({ state: 'error', code: 2 });
  const withdrawn = await review({ script: [block('eval(input)'), CLEAN] });
  expect(withdrawn).toMatchObject({ state: 'error', unexamined: [{ file: "the model's claim" }] });
});

test('a block stands whatever follows it, and a misplaced note costs nothing', async () => {
  const { review } = branch();
  const leavingOutALens = { answer: { summary: 'Bad.', security: [remark('block')] } };
  expect((await review({ script: [leavingOutALens, CLEAN] })).state).toBe('failure');
  const stray = await review({ script: [answer({ code: [remark('note', 'not there'), remark('warn')] }), CLEAN] });
  expect([stray.state, stray.findings.length, stray.requests.length]).toEqual(['success', 1, 2]);
  expect(stray.summary).toContain('not found: 1 remark');
});

test('the JSON and the summary give the cost, and the second pass reads the evidence from the cache', async () => {
  const lines = Array.from({ length: 400 }, (_, at) => `export const value${at} = ${at};\n`).join('');
  const { usage, summary } = await branch('', { 'a.js': lines }).review({ script: CLEAN });
  expect(usage).toMatchObject({ requests: 2, usd: expect.any(Number) });
  expect(usage.cachedTokens).toBeGreaterThan(0.4 * usage.inputTokens);
  expect(summary).toMatch(/Usage: 2 requests, [\d,]+ tokens \([\d,]+ cached\), \$0\.\d+\./);
});

test('a change over max_diff_lines is an error that spends nothing', async () => {
  expect(await branch('max_diff_lines = 2').review({ script: CLEAN })).toMatchObject({ state: 'error', requests: [] });
});

test('a new job named like the status is a certain finding, and protected files are listed', async () => {
  const workflow = 'on: pull_request\njobs:\n  pass:\n    name: asdd/review\n    runs-on: ubuntu-latest\n';
  const moved = { 'src/auth/login.js': null, 'src/login.js': 'export const login = 1;\n' };
  const base = { 'src/auth/login.js': moved['src/login.js'] };
  const result = await branch(
    'protected_paths = ["**/auth/**"]',
    { '.github/workflows/x.yml': workflow, ...moved, ...SUM },
    base,
  ).review();
  expect(result).toMatchObject({ state: 'failure', protected: ['.github/workflows/x.yml', 'src/login.js'] });
  expect(result.findings[0]).toMatchObject({ rule: 'review/status-name', confidence: 'certain', line: 4 });
});
