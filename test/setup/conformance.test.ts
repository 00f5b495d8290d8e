import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { differences } from '../../src/check/conformance/narrowing.ts';
import { FLOW_NAMES } from '../../src/setup/flow.ts';
import { parseYaml } from '../../src/workflow/yaml.ts';
import { runCli } from '../support/cli.ts';
import { check, installed, PUBLISHED, project } from './support.ts';

const workflow = (name: string) => `.github/workflows/sallyport-${name}.yml`;
const CONFIG = '.github/sallyport/config.toml';
const LABELS = '.github/sallyport/labels.toml';
const FORM = '.github/ISSUE_TEMPLATE/bug.yml';
const POLICY = '.github/egress-firewall.yaml';
const STEPS = '    steps:\n';
const step = (text: string) => `${STEPS}      - ${text}\n`;

/** What `check` says once a file of the flow that owns it is edited in one way. */
async function afterEdit(path: string, from: string | RegExp, to: string) {
  const flow = /gate/.test(path) ? 'gate' : /intake|review|publish/.test(path) ? 'review' : 'issues';
  const site = await installed(flow);
  const edited = site.read(path).replace(from, () => to);
  expect(edited).not.toBe(site.read(path));
  site.write({ [path]: edited });
  return check(site.directory);
}

test('our own workflows pass', async () => {
  expect(await check(join(import.meta.dirname, '../..'))).toMatchObject({ code: 0, certain: [], unexamined: [] });
});

test.each([[[]], [['--engine=none', `--action=${PUBLISHED}`]], [['--engine=codex', `--action=${PUBLISHED}`]]])(
  'all templates pass, with %j',
  async (flags) => {
    const site = project();
    await site.init(...FLOW_NAMES, ...flags);
    const { suspect, ...result } = await check(site.directory);
    expect(result).toMatchObject({ code: 0, certain: [], unexamined: [] });
    expect(suspect.filter((rule) => !['install/no-actionlint', 'install/settings'].includes(rule))).toEqual([]);
  },
);

test("a project's own forms, notice and policy give warnings after init, and no more", async () => {
  const site = project({
    '.github/ISSUE_TEMPLATE/crash.yml': 'name: Crash\nlabels: crash, bug\nbody: []\n',
    '.github/pull_request_template.md': 'Describe it.\n',
    '.github/workflows/ci.yml': 'on: push\njobs:\n  lint:\n    steps:\n      - run: actionlint\n',
    'docs/SUPPORT.md': 'Ask us.\n',
    [POLICY]: 'mode: log\n',
  });
  await site.init(...FLOW_NAMES, `--action=${PUBLISHED}`);
  expect(await check(site.directory)).toMatchObject({
    code: 0,
    suspect: ['install/egress-policy', 'install/forms', 'install/notice', 'install/settings'],
  });
});

describe('a template broken in one way fails', () => {
  const KEY = '${{ secrets.ANTHROPIC_API_KEY }}';
  test.each<[rule: string, file: string, from: string | RegExp, to: string]>([
    ['default-permissions', 'intake', '\npermissions:\n  contents: read', '\npermissions: write-all'],
    ['default-permissions', 'gate', '\npermissions: {}', ''],
    ['analysis-privilege', 'review', 'pull-requests: read', 'pull-requests: write'],
    ['analysis-privilege', 'review', KEY, `${KEY}\n          NPM_TOKEN: \${{ secrets.NPM_TOKEN }}`],
    ['analysis-privilege', 'review', STEPS, step('run: gh pr comment 1 --body-file review.json')],
    [
      'analysis-privilege',
      'gate',
      /contents: read(?=\n +outputs:\n +# The runner)/,
      'contents: read\n      id-token: write',
    ],
    ['analysis-origin', 'review', '  workflow_run:', '  pull_request_target:\n  workflow_run:'],
    ['analysis-origin', 'review', STEPS, step('run: gh pr checkout 1')],
    ['analysis-origin', 'issues', 'persist-credentials: false', 'ref: refs/pull/1/head'],
    ['intake-first', 'review', '[Sallyport intake,', '[CI,'],
    ['intake-first', 'review', 'review analyze --out review.json', 'detect --engine anthropic --git HEAD'],
    ['event-text', 'intake', STEPS, step('run: echo "${{ github.event.pull_request.title }}"')],
    ['event-text', 'issues', 'command: issues analyze', 'command: issues analyze ${{ github.event.comment.body }}'],
    ['unpinned-action', 'review', /upload-artifact@\w+/, 'upload-artifact@v7'],
    ['write-scope', 'intake', 'pull-requests: read', 'pull-requests: write'],
    ['write-scope', 'publish', '      contents: read', '      contents: write'],
    ['ungated-write', 'publish', STEPS, step('run: gh pr merge --auto')],
    ['key-exposure', 'review', STEPS, step(`run: echo "${KEY}" >> prompt.txt`)],
    ['key-exposure', 'review', STEPS, `    env:\n      KEY: ${KEY}\n${STEPS}`],
    ['intake', 'intake', 'command: review intake', 'command: rules'],
    ['intake', 'intake', STEPS, `    continue-on-error: true\n${STEPS}`],
    ['intake', 'intake', "!= 'closed'", "== 'closed'"],
    ['intake', 'intake', / {2}pull_request:\n(?: {4}.*\n)+/, ''],
    ['status', 'publish', 'statuses: write', 'statuses: read'],
    ['status', 'publish', 'review publish', 'review publish --dry-run'],
    ['status', 'publish', "conclusion != 'skipped'", "conclusion == 'success'"],
    // What actionlint would refuse cannot equal a template that it accepts.
    ['changed-file', 'intake', 'runs-on:', 'run-on:'],
    ['changed-file', 'gate', "if: needs.detect.result == 'success'", 'if: always()'],
    ['changed-file', 'gate', "result == 'success'", "result == 'success' || true"],
    ['changed-file', 'gate', "result == 'success'", "result == 'success' && always()"],
    ['changed-file', 'gate', "needs.detect.result == 'success'", "${{ needs.detect.result == 'success' }} && true"],
    ['changed-file', 'gate', '    types: [labeled]\n', ''],
    ['changed-file', 'gate', 'id: digest', 'id: digest\n        if: false'],
    ['changed-file', 'issues', 'github.com:443\n', 'github.com:443 example.com:443\n'],
  ])('%s: in %s, %s', async (rule, file, from, to) => {
    const { code, certain } = await afterEdit(workflow(file), from, to);
    expect([code, certain]).toEqual([1, expect.arrayContaining([`install/${rule}`])]);
  });

  test('a job that is named like the status', async () => {
    expect((await afterEdit(workflow('intake'), 'name: Intake', 'name: asdd/review')).certain).toEqual([
      'review/status-name',
    ]);
  });
});

test.each<[file: string, from: string | RegExp, to: string]>([
  ['review', /upload-artifact@.*/, `upload-artifact@${'b'.repeat(40)} # v9`],
  ['review', 'timeout-minutes: 120', 'timeout-minutes: 30'],
  ['review-schedule', '23 */6 * * *', '0 6 * * *'],
  ['intake', '  merge_group:\n', ''],
  ['issues', '[opened, edited]', '[opened]'],
  ['issues', 'issues: write', 'issues: read'],
  ['lifecycle', '[Release,', '[Publish,'],
  [
    'gate',
    "if: needs.detect.result == 'success'",
    "if: ${{ !github.event.repository.fork && (needs.detect.result=='success') }}",
  ],
  ['gate', /\n {2}export:.*/s, '\n'],
])('a narrower %s passes: %s', async (file, from, to) => {
  expect(await afterEdit(workflow(file), from, to)).toMatchObject({ code: 0, certain: [] });
});

test.each<[rule: string, path: string, from: string | RegExp, to: string, says: string]>([
  ['settings', CONFIG, 'remind_after_days', 'remind_after_day', 'Did you mean'],
  ['settings', CONFIG, /^\[engine]/m, '[engine]\nmodel = "--yolo"', 'a model name'],
  ['settings', LABELS, 'group = "type"', 'group = "kind"', 'group'],
  ['settings', '.github/sallyport/findings.toml', '# [[accept]]', '[[accept]]', 'required'],
  ['labels', LABELS, '"needs-info"', '"waiting"', 'needs-info'],
  ['labels', LABELS, /group = "type"(?:\n(?:ask|issue_type) .*)*/g, 'group = "topic"', '"type"'],
  [
    'labels',
    LABELS,
    /name = "stale"\n.*\n.*/,
    'name = "stale"\ncolor = "cccccc"\ndescription = "Closes in 7 days"',
    '7 days',
  ],
  ['forms', FORM, '[bug]', '[defect]', '"defect"'],
  ['forms', FORM, 'Other]', 'Other, Parser]', 'no labels'],
  ['forms', LABELS, '["Documentation"]', '["Documentation", "Installation"]', '2 labels'],
  ['forms', LABELS, '["Documentation"]', '["Documentation", "Site"]', 'No form offers "Site"'],
  ['forms', FORM, 'required: false', 'required: true', 'one optional box'],
  ['notice', 'SUPPORT.md', /An AI \(.*?\)/, 'A helper <!-- Anthropic API -->', 'does not name'],
  ['egress-policy', POLICY, 'enforce', 'log', '"enforce"'],
  ['egress-policy', POLICY, '- api.anthropic.com', '', 'api.anthropic.com is needed'],
  ['egress-policy', POLICY, 'allow:', 'allow:\n  - "*.example.com"', '*.example.com'],
])('%s: an edit of %s at %s fails', async (rule, path, from, to, says) => {
  const { code, certain, messages } = await afterEdit(path, from, to);
  expect([code, certain, messages]).toEqual([1, [`install/${rule}`], expect.stringContaining(says)]);
});

test('missing files, an edited action and a new engine fail, with or without the record', async () => {
  const site = project();
  await site.init('review');
  site.write({
    '.github/sallyport/action/action.yml': `${site.read('.github/sallyport/action/action.yml')}# Edited\n`,
  });
  expect((await check(site.directory)).messages).toContain('not the one that init recorded');
  site.write({
    [CONFIG]: '[engine]\nname = "openai"\n',
    [workflow('publish')]: null,
    '.github/sallyport/installed.json': null,
  });
  expect((await check(site.directory)).messages).toMatch(
    /installed.json is missing.*publish.yml is missing.*openai_api_key/s,
  );
});

test('an exception excuses a finding, and line endings and a BOM are no difference', async () => {
  const site = await installed('review', 'issues');
  for (const path of [workflow('issues'), workflow('review'), CONFIG, LABELS, FORM, POLICY, 'SUPPORT.md']) {
    site.write({ [path]: `\uFEFF${site.read(path).replaceAll('\n', '\r\n')}` });
  }
  const exception = `[[scan.exceptions]]\nrule = "install/changed-file"\npath = "${workflow('intake')}"\nreason = "Our runner."\n`;
  site.write({ [workflow('intake')]: site.read(workflow('intake')).replace('ubuntu-24.04', 'ours') });
  expect((await check(site.directory)).certain).toEqual(['install/changed-file']);
  site.write({ [CONFIG]: site.read(CONFIG) + exception });
  expect((await check(site.directory)).code).toBe(0);
});

test('an exception for a fingerprint covers that edit and no later one', async () => {
  const site = await installed('gate');
  const runOn = (runner: string) =>
    site.write({ [workflow('gate')]: site.read(workflow('gate')).replace(/runs-on: .*/, `runs-on: ${runner}`) });
  runOn('ours');
  const [{ fingerprint }] = JSON.parse(
    (await runCli(['check', '--format=json'], { cwd: site.directory })).stdout,
  ).findings;
  const exception = `[[scan.exceptions]]\nrule = "install/changed-file"\nfingerprint = "${fingerprint}"\nreason = "Ours."\n`;
  site.write({ [CONFIG]: site.read(CONFIG) + exception });
  expect((await check(site.directory)).code).toBe(0);
  runOn('theirs');
  expect((await check(site.directory)).code).toBe(1);
});

test("the manual's agents pass in the gate", async () => {
  const manual = readFileSync(join(import.meta.dirname, '../../docs/any-agent.md'), 'utf8');
  const agents = [...manual.matchAll(/```yaml\n(- uses: .*?)```/gs)].map(([, steps]) => parse(steps));
  expect(agents).toHaveLength(1);
  const site = await installed('gate');
  for (const steps of agents) {
    site.write({ '.github/sallyport/agent/action.yml': stringify({ runs: { using: 'composite', steps } }) });
    expect(await check(site.directory)).toMatchObject({ code: 0, suspect: [], unexamined: [] });
  }
});

test('a workflow equals itself in any layout, and never with one more variable', async () => {
  const text = (await installed('gate')).read(workflow('gate'));
  const template = parseYaml(text);
  const layouts = fc.record({
    indent: fc.integer({ min: 2, max: 6 }),
    lineWidth: fc.nat(120),
    sortMapEntries: fc.boolean(),
  });
  fc.assert(
    fc.property(layouts, fc.constantFrom('agent', 'detect', 'propose'), fc.string(), (layout, job, name) => {
      const value = parse(text);
      expect(differences(parseYaml(stringify(value, layout)), template)).toEqual([]);
      value.jobs[job].env = { [name]: 'x' };
      expect(differences(parseYaml(stringify(value, layout)), template)).toMatchObject([{ how: 'added' }]);
    }),
    { numRuns: 10 },
  );
});
