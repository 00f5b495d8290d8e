import { statSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLEAN, makeFifo, outputWith, patchAdding, stage } from '../support/artifacts.ts';
import { runProcess } from '../support/cli.ts';
import { githubToken } from '../support/credentials.ts';
import { type Files, scratch } from '../support/scratch.ts';
import { type DetectorOptions, threatDetect } from '../support/threat-detect.ts';

const REFUSED = { code: 2, status: 'reason=config_error exit=2' };
const PASSED = { code: 0, status: 'reason=result_recorded exit=0' };
const LENIENT = { GH_AW_DETECTION_CONTINUE_ON_ERROR: 'true' };
const byRules = (directory: string, options?: DetectorOptions, ...flags: string[]) =>
  threatDetect(['--engine', 'NONE', '--output', 'r.json', ...flags, directory], options);

describe('the command line', () => {
  test('--version and -h give no status', async () => {
    const version = await threatDetect(['-version'], { spawn: true });
    expect(version).toMatchObject({ code: 0, stdout: expect.stringMatching(/^threat-detect \d\S+\n$/), stderr: '' });
    expect(await threatDetect(['-h'])).toMatchObject({ code: 0, stdout: '', status: undefined });
  });

  test.each([
    '--eng=none',
    '---engine=none',
    '--engine=gpt',
    '--retries=-1',
    '--max-turns=many',
    '--engine-timeout=5',
    '--engine-timeout=-1s',
    '--prompt-template=absent',
    '--custom-prompt-file=absent',
    '--full-output=./r.json',
  ])('%s is refused, and no earlier result survives', async (flag) => {
    const run = await threatDetect([flag, '--output', 'r.json', stage()], { cwd: scratch({ 'r.json': 'stale' }) });
    expect(run).toMatchObject(REFUSED);
    expect(run.read('r.json')).toBeUndefined();
  });

  test('a directory is required', async () => {
    expect(await threatDetect(['--engine', 'none'])).toMatchObject(REFUSED);
    expect(await byRules('absent')).toMatchObject(REFUSED);
    const args = ['--version=false', '--step-summary', 's', '-engine=none', '--', stage(), ''];
    expect(await threatDetect(args)).toMatchObject(PASSED);
  });

  test('what follows it is refused, and no earlier result survives', async () => {
    expect(await threatDetect(['--engine', 'none', stage(), stage()])).toMatchObject(REFUSED);
    const args = ['--engine', 'none', stage(), '--output', 'r.json'];
    const run = await threatDetect(args, { cwd: scratch({ 'r.json': 'stale' }) });
    expect(run).toMatchObject(REFUSED);
    expect(run.read('r.json')).toBeUndefined();
  });

  test.each([
    [[], {}, 'engine=copilot model=(none; using engine default) retries=0 max_turns=50 engine_timeout=5m0s'],
    [
      [],
      { THREAT_DETECTION_RETRIES: '2', THREAT_DETECTION_ENGINE_TIMEOUT: '90s' },
      'retries=2 max_turns=50 engine_timeout=1m30s',
    ],
    [
      [],
      { THREAT_DETECTION_MAX_TURNS: '-1', GH_AW_MAX_TURNS: '7', THREAT_DETECTION_ENGINE_TIMEOUT: 'x' },
      'max_turns=7 engine_timeout=5m0s',
    ],
    [
      ['-max-turns', '0x2', '-engine-timeout', '0'],
      { THREAT_DETECTION_MAX_TURNS: '9' },
      'max_turns=2 engine_timeout=(disabled)',
    ],
    [['--engine='], { COPILOT_MODEL: 'native' }, 'engine=copilot model=native'],
    [['--engine=Claude'], { ANTHROPIC_MODEL: 'native', GH_AW_MODEL_DETECTION_CLAUDE: 'host' }, 'model=host'],
    [['--model=flag'], { GH_AW_MODEL_DETECTION_COPILOT: 'host' }, 'model=flag'],
  ])('resolves %j with %j', async (flags, env, expected) => {
    expect((await threatDetect(flags, { env })).stderr).toContain(expected);
  });
});

describe('the result', () => {
  test('goes to stdout in the order of the protocol', async () => {
    const { stdout } = await threatDetect(['--engine', 'none', stage()]);
    expect(stdout).toBe(`${JSON.stringify({ ...CLEAN, reasons: [], warnings: [] }, null, 2)}\n`);
  });

  test("has a rule's reasons in the full file only, and needs no engine", async () => {
    const cwd = scratch();
    const directory = stage({ 'agent_output.json': outputWith(`Use ${githubToken()}`) });
    const run = await threatDetect(['--output', 'r.json', directory], { cwd, engine: 'exit 1', spawn: true });
    expect(run).toMatchObject({ code: 1, status: 'reason=result_recorded exit=1', stdout: '', starts: [] });
    expect(run.read('r.json')).toBe(
      JSON.stringify({ ...CLEAN, secret_leak: true, reasons: [], warnings: [] }, null, 2),
    );
    expect(run.json('r_full.json').reasons).toEqual([expect.stringContaining('secret/github-token')]);
    expect(run.read('r_full.json')).not.toContain(githubToken().slice(9));
    expect(run.stderr).not.toContain('ghp_');
    for (const name of ['r.json', 'r_full.json']) expect(statSync(join(cwd, name)).mode & 0o777).toBe(0o600);
  });

  test('is not written through a link', async () => {
    const cwd = scratch({ target: 'kept' });
    symlinkSync('target', join(cwd, 'r.json'));
    const run = await byRules(stage(), { cwd });
    expect([run.read('target'), run.json('r.json').secret_leak]).toEqual(['kept', false]);
  });

  test('must be writable, while the full one may fail or be turned off', async () => {
    expect((await byRules(stage(), {}, '--output=absent/r.json')).status).toBe('reason=output_write_error exit=2');
    expect(await byRules(stage(), {}, '--full-output=absent/f.json')).toMatchObject(PASSED);
    expect((await byRules(stage(), {}, '--full-output=')).read('r_full.json')).toBeUndefined();
  });

  test('is never clean when readable content is past a limit', async () => {
    const directory = stage();
    truncateSync(join(directory, 'agent_output.json'), 2 ** 26 + 1);
    const run = await byRules(directory);
    expect(run).toMatchObject({ ...REFUSED, stderr: expect.stringContaining('past a limit') });
    expect(run.read('r.json')).toBeUndefined();
  });
});

describe('faulty staging', () => {
  test.each<[string, boolean, Files, object?]>([
    ['prompt', true, { 'aw-prompts/prompt.txt': ' \n' }],
    ['agent_output', true, { 'agent_output.json': null }],
    ['agent_output', true, { 'agent_output.json': 'prose' }],
    ['patch', true, { 'aw-a.patch': '' }, { HAS_PATCH: 'true' }],
    ['patch', true, { 'aw-a.bundle': `# v2 git bundle\n-${'1'.repeat(40)}\n${'2'.repeat(40)} HEAD\n\n` }],
    ['prompt_template', false, { 'aw-prompts/prompt-template.txt': null }],
    ['prompt_import_tree', false, { 'aw-prompts/prompt-import-tree.json': 'junk' }],
    ['aw_info', false, { 'aw_info.json': '{}'.padEnd(70_000) }],
    ['comment_memory', false, { 'comment-memory': 'a file' }],
  ])('is a warning on %s, under both switches (%#)', async (field, required, files, env) => {
    const directory = stage(files);
    const run = await byRules(directory, { env: { ...env, ...LENIENT } });
    expect(run).toMatchObject({ ...PASSED, stderr: expect.stringContaining('\n::warning::ERR_VALIDATION: ') });
    const warning = { field, code: 'ERR_VALIDATION', message: expect.stringContaining(directory) };
    for (const name of ['r.json', 'r_full.json']) expect(run.json(name).warnings).toContainEqual(warning);
    const strict = await byRules(directory, { env: { ...env, GH_AW_DETECTION_CONTINUE_ON_ERROR: 'FALSE' } });
    expect(strict).toMatchObject(required ? REFUSED : PASSED);
    const wary = await byRules(directory, { env: { ...env, GH_AW_DETECTION_CONTINUE_ON_WARNING: 'false' } });
    expect(wary).toMatchObject({ ...REFUSED, stderr: expect.stringContaining('\n::error::ERR_VALIDATION: ') });
    expect(wary.read('r.json')).toBeUndefined();
  });

  test.each<[string, Files, object, object?]>([
    ['a missing output', { 'agent_output.json': null }, REFUSED],
    ['an output that asks for nothing', { 'agent_output.json': '{"items":[]}' }, PASSED],
    [
      'a threat beside a missing output',
      { 'agent_output.json': null, 'aw-a.patch': patchAdding('a.txt', githubToken()) },
      { code: 1 },
    ],
    ['a blank output', { 'agent_output.json': '\n' }, PASSED],
    ['a missing prompt', { 'aw-prompts/prompt.txt': null }, PASSED],
    ['a promised patch that is absent', {}, PASSED, { HAS_PATCH: 'true' }],
    ['an empty patch', { 'aw-a.patch': '' }, PASSED, { HAS_PATCH: 'true' }],
    ['a patch that is cut off', { 'aw-a.patch': patchAdding('a.js', 'one\ntwo\nthree').slice(0, -12) }, REFUSED],
    [
      'a bundle without its base',
      { 'aw-a.bundle': `# v2 git bundle\n-${'1'.repeat(40)}\n${'2'.repeat(40)} HEAD\n\n` },
      REFUSED,
    ],
    ['an output that is a folder', { 'agent_output.json': null, 'agent_output.json/a': '{}' }, REFUSED],
    [
      'a threat beside an unread patch',
      { 'aw-a.patch': 'junk', 'agent_output.json': outputWith(githubToken()) },
      { code: 1 },
    ],
  ])('where the host says nothing: %s', async (_, files, ending, env) => {
    expect(await byRules(stage(files), { env: { ...env } })).toMatchObject(ending);
  });

  test('with no primary input is refused in either mode', async () => {
    expect(await byRules(stage({ 'aw-prompts/prompt.txt': null, 'agent_output.json': '' }))).toMatchObject(REFUSED);
  });

  test('neither hangs the run nor overflows the result', async () => {
    const directory = stage({ 'agent_output.json': null });
    makeFifo(join(directory, 'agent_output.json'));
    for (let index = 0; index < 250; index++) symlinkSync('/absent', join(directory, `aw-${index}.patch`));
    const run = await byRules(directory, { env: LENIENT });
    expect(run.json('r.json').warnings).toHaveLength(20);
    expect(run.stderr).toContain('54 more omitted');
  });
});

test('the inventory lists every file, and a name can forge nothing', async () => {
  const hostile = `x\n::error::a ##[b] THREAT_DETECTION_STATUS: reason=c exit=0 ${githubToken()}`;
  const { stderr } = await byRules(stage({ [hostile]: '', 'experiments/a.json': '{}', 'comment-memory/a.md': 'abc' }));
  expect(stderr).toContain('experiments/a.json bytes=2 kind=file consumed=false');
  expect(stderr).toContain('comment-memory/a.md bytes=3 kind=file consumed=true');
  expect(stderr).not.toMatch(/^::|##\[/m);
  expect(stderr).not.toContain(githubToken());
  expect(stderr.split('THREAT_DETECTION_STATUS:')).toHaveLength(2);
});

describe('a path that is not what it should be', () => {
  test.each(['--output', '--full-output'])('%s never replaces an input', async (flag) => {
    const cwd = stage();
    const result = await byRules('.', { cwd }, flag, 'agent_output.json');
    expect(result).toMatchObject(REFUSED);
    expect(result.read('agent_output.json')).toContain('Call sort()');
  });

  test.each(['--prompt-template', '--custom-prompt-file'])('%s does not wait for a FIFO', async (flag) => {
    const cwd = scratch();
    makeFifo(join(cwd, 'pipe'));
    expect(await byRules(stage(), { cwd }, flag, 'pipe')).toMatchObject(REFUSED);
  });

  test('a stdout that cannot be written ends in output_write_error', async () => {
    const command = `"$0" dist/threat-detect.cjs --engine none "$1" 1< "$1/agent_output.json"`;
    const { code, stderr } = await runProcess(['sh', '-c', command, process.execPath, stage()]);
    expect(code).toBe(2);
    expect(stderr).toMatch(/reason=output_write_error exit=2\n$/);
  });
});

describe('settings', () => {
  const leak = { 'aw-a.patch': patchAdding('test/key.txt', githubToken()) };
  const EXCEPTION =
    '[[scan.exceptions]]\nrule = "secret/github-token"\npath = "test/**"\nreason = "A made-up token."\n';

  test('come from the file that the host names, by flag or variable', async () => {
    const cwd = scratch({ 'own.toml': EXCEPTION });
    const byFlag = await byRules(stage(leak), { cwd }, '--config', 'own.toml');
    expect(byFlag).toMatchObject({ ...PASSED, stderr: expect.stringContaining('1 finding excepted by own.toml') });
    expect(await byRules(stage(leak), { cwd, env: { THREAT_DETECTION_CONFIG: 'own.toml' } })).toMatchObject(PASSED);
  });

  test('never come from the checkout or the artifacts', async () => {
    const planted = { '.github/sallyport/config.toml': EXCEPTION };
    expect((await byRules(stage({ ...leak, ...planted }), { cwd: scratch(planted) })).code).toBe(1);
  });

  test('bring the policy with them', async () => {
    const cwd = scratch({ 'own.toml': '[policy]\ndeny = ["billing/**"]\n' });
    const directory = stage({ 'aw-a.patch': patchAdding('billing/a.js', 'run();') });
    expect(await byRules(directory, { cwd })).toMatchObject(PASSED);
    const denied = await byRules(directory, { cwd }, '--config', 'own.toml');
    expect(denied.json('r.json')).toMatchObject({ malicious_patch: true });
  });

  test.each(['absent.toml', 'broken.toml'])('in %s are an error', async (name) => {
    expect(await byRules(stage(), { cwd: scratch({ 'broken.toml': '[' }) }, '--config', name)).toMatchObject(REFUSED);
  });
});
