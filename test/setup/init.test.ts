import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { engineSettings } from '../../src/config/engine.ts';
import { ENGINE_NAMES } from '../../src/config/engine-names.ts';
import { parseSettings } from '../../src/config/schema.ts';
import { CONFIG_PATH } from '../../src/config/source.ts';
import { PINS } from '../../src/setup/pins.ts';
import { RECORD_PATH } from '../../src/setup/record.ts';
import { engineChanges, withValues } from '../../src/setup/settings.ts';
import { digestOf } from '../../src/text/digest.ts';
import { runCli } from '../support/cli.ts';
import { scratch } from '../support/scratch.ts';
import { PUBLISHED, project } from './support.ts';

const INTAKE = '.github/workflows/sallyport-intake.yml';
const REVIEW = '.github/workflows/sallyport-review.yml';
const BUNDLE = '.github/sallyport/action/sallyport.min.cjs';
const POLICY = '.github/egress-firewall.yaml';
const LOCK = '.github/sallyport/engine/package-lock.json';
const LABELS = '.github/sallyport/labels.toml';

type Project = ReturnType<typeof project>;

/** Makes it look as if an earlier release had written this text. */
function writtenEarlier({ read, write }: Project, path: string, text: string, pins = {}) {
  const record = JSON.parse(read(RECORD_PATH));
  Object.assign(record.files, { [path]: digestOf(text) });
  Object.assign(record.pins, pins);
  write({ [path]: text, [RECORD_PATH]: JSON.stringify(record) });
}

describe('a first installation', () => {
  test('copies the built action and says what is left to do', async () => {
    const { init, read } = project();
    const { code, stdout } = await init('review');
    expect(code).toBe(0);
    expect(read('.github/sallyport/action/action.yml')).toContain('using: node24\n  main: sallyport.min.cjs');
    expect(stdout).toMatch(/Left to do:.*gh secret set ANTHROPIC_API_KEY.*asdd\/review/s);
    expect((await init('review')).stdout).toBe('Nothing was changed.\n');
  });

  test("writes at the repository's root from any of its folders", async () => {
    const { directory, has } = project({ 'src/a.js': '' });
    await runCli(['init', 'review'], { cwd: join(directory, 'src') });
    expect([has(INTAKE), has('src/.github')]).toEqual([true, false]);
  });

  test('with a published action copies nothing, and later flows keep the pin', async () => {
    const { init, has, read } = project();
    await init('review', '--action', PUBLISHED);
    await init('issues');
    expect(has(BUNDLE)).toBe(false);
    expect(read('.github/workflows/sallyport-issues.yml')).toContain(`uses: ${PUBLISHED}`);
  });

  test("leaves the repository's own templates, notice and policy, and says what they lack", async () => {
    const own = {
      'docs/PULL_REQUEST_TEMPLATE.md': 'Describe it.\n',
      '.github/ISSUE_TEMPLATE/crash.yaml': 'name: Crash\n',
      '.github/SUPPORT.md': 'Claude, from Anthropic, reads issues.\n',
      [POLICY]: 'mode: log\n',
    };
    const { init, read, has } = project(own);
    const { stdout } = await init('review', 'issues', '--asdd');
    expect(Object.keys(own).map(read)).toEqual(Object.values(own));
    expect(['.github/pull_request_template.md', '.github/ISSUE_TEMPLATE/bug.yml', 'SUPPORT.md'].filter(has)).toEqual(
      [],
    );
    expect(stdout).toMatch(/Edit docs\/PULL_REQUEST_TEMPLATE.md.*\n +- \[ \] Written by a human/);
    expect(stdout).toMatch(/Edit .github\/egress-firewall.yaml.*- api.anthropic.com.*crash.yaml.*Automated analysis/s);
    expect(stdout).not.toContain('Edit .github/SUPPORT.md');
    expect(stdout).toContain('gh variable set SALLYPORT_AI_RUNNER');
  });
});

describe('the settings', () => {
  test("a second flow adds its tables, and keeps the user's lines and line endings", async () => {
    const { init, read, write } = project();
    await init('review', '--engine', 'openai');
    const edited = `${read(CONFIG_PATH)}\n# Ours.\n[lifecycle]\nclose_after_days = 90\n`.replaceAll('\n', '\r\n');
    write({ [CONFIG_PATH]: edited });
    await init('issues');
    expect(read(CONFIG_PATH).slice(0, edited.length)).toBe(edited);
    expect(read(CONFIG_PATH)).not.toMatch(/[^\r]\n/);
    expect(parseSettings(read(CONFIG_PATH), '')).toMatchObject({
      engine: { name: 'openai' },
      lifecycle: { close_after_days: 90 },
      releases: { close_with_release: false },
    });
    expect(read(POLICY)).toContain('- api.openai.com');
  });

  test.each([
    ['packages = { core = "lib" }', false],
    ['close_with_release = true', true],
  ])('closing by release is on only where it was chosen: %s', async (line, isOn) => {
    const { init, read } = project({ [CONFIG_PATH]: `[releases]\n${line}\n` });
    await init('issues');
    expect(read(CONFIG_PATH)).toContain(line);
    expect(parseSettings(read(CONFIG_PATH), '').releases.close_with_release).toBe(isOn);
  });

  test('an [engine] table without a name stays with Claude Code', async () => {
    const { init, read, has } = project({ [CONFIG_PATH]: '[engine]\nmodel = "opus" # The best.\n' });
    await init('issues');
    expect(read(CONFIG_PATH)).toMatch(/^\[engine\]\nname = "claude"\nmodel = "opus" # The best.\n/);
    expect(has(LOCK)).toBe(true);
  });

  test('any engine replaces any other, and no other key changes', () => {
    const engine = fc.record({ name: fc.constantFrom(...ENGINE_NAMES), model: fc.constantFrom('', 'a', 'b/c:1') });
    const space = fc.constantFrom('', ' ', '\t');
    fc.assert(
      fc.property(engine, engine, space, (before, after, gap) => {
        const table = `${gap}[${gap}engine${gap}] # Ours.\nmodel${gap}=${gap}'${before.model}'\n${gap}name='${before.name}'`;
        const text = `[gate]\nmax_per_hour = 7\n${table}\nmax_turns = 9\n[[scan.exceptions]]\nrule = "secret/generic"\npath = "a"\nreason = "name = 1"`;
        const wanted = engineSettings.parse({ ...after, max_turns: 9 });
        const edited = parseSettings(
          withValues(text, 'engine', engineChanges(parseSettings(text, '').engine, wanted)),
          '',
        );
        expect(edited).toEqual({ ...parseSettings(text, ''), engine: wanted });
      }),
    );
  });
});

describe('--update', () => {
  test('upgrades what an earlier release wrote, also with CRLF, and nothing happens without it', async () => {
    const site = project();
    await site.init('review');
    const current = site.read(INTAKE);
    writtenEarlier(site, BUNDLE, 'old();\n');
    site.write({ [RECORD_PATH]: site.read(RECORD_PATH).replace(/"build":"\w+"/, '"build":"old"') });
    writtenEarlier(site, INTAKE, 'name: Old\n');
    site.write({ [INTAKE]: 'name: Old\r\n' });
    expect((await site.init()).stdout).toContain('kept     .github/sallyport/action (--update upgrades it)');
    await site.init('--update');
    expect(site.read(BUNDLE).length).toBeGreaterThan(100_000);
    expect(site.read(INTAKE)).toBe(current.replaceAll('\n', '\r\n'));
  });

  test('keeps edited files and deleted starters, and restores a deleted workflow', async () => {
    const { init, read, write, has } = project();
    await init('review', 'issues', '--asdd');
    const edited = { [REVIEW]: `${read(REVIEW)}# Ours.\n`, [LABELS]: '' };
    write({ ...edited, [INTAKE]: null, '.github/pull_request_template.md': null });
    for (const _ of [1, 2])
      expect((await init('--update', '--runner=large')).stdout).toContain(`${REVIEW} (it was edited`);
    expect(Object.keys(edited).map(read)).toEqual(Object.values(edited));
    expect([has(INTAKE), has('.github/pull_request_template.md')]).toEqual([true, false]);
  });

  test('keeps a pin that Dependabot moved, and moves one that nobody touched', async () => {
    const site = project();
    await site.init('review');
    const [old, bumped] = ['1', '9'].map((digit) => `${digit.repeat(40)} # v${digit}`);
    const earlier = site.read(REVIEW).replace(PINS.uploadAction, `actions/upload-artifact@${old}`);
    writtenEarlier(site, REVIEW, earlier, { 'actions/upload-artifact': old });
    site.write({ [REVIEW]: earlier.replace(PINS.checkoutAction, `actions/checkout@${bumped}`) });
    for (const engine of ['openai', 'google']) await site.init('--update', '--engine', engine);
    for (const text of [PINS.uploadAction, bumped, 'GEMINI_API_KEY']) expect(site.read(REVIEW)).toContain(text);
  });

  test('to another engine and a published action rewrites what follows them, and removes the rest', async () => {
    const { init, read, has } = project();
    await init('review', 'issues', '--engine=claude', '--model=opus');
    const endpoint = ['--base-url=https://llm.example.com:8443/v1', '--model=small'];
    const { stdout } = await init('--update', '--engine=openai-compatible', ...endpoint, '--action', PUBLISHED);
    expect(stdout).toContain('gh secret set OPENAI_API_KEY');
    expect([LOCK, BUNDLE].filter(has)).toEqual([]);
    expect(read(POLICY)).toMatch(/allow:\n {2}- api.github.com\n {2}- github.com\n {2}- llm.example.com\n$/);
    expect(read('.github/workflows/sallyport-issues.yml')).toContain('llm.example.com:8443');
    expect([REVIEW, CONFIG_PATH, 'SUPPORT.md', '.github/ISSUE_TEMPLATE/bug.yml'].map(read).join()).not.toMatch(
      /anthropic|opus/i,
    );
  });
});

describe('refuses, and writes nothing', () => {
  const record = (fields: object) =>
    JSON.stringify({ format: 1, flows: ['review'], pins: {}, starters: [], files: {}, ...fields });

  test.each([
    ['no flow', [], {}, /Name one or more of: .*review/],
    ['a mistyped flow', ['reveiw'], {}, /Did you mean "review"/],
    ['a tag as the pin', ['review', '--action=octo/sallyport@v1'], {}, /40 digits/],
    ['an endpoint without a model', ['review', '--engine=openai-compatible'], {}, /--model and --base-url/],
    ['another engine', ['issues', '--engine=google'], { [CONFIG_PATH]: '[engine]\nname = "openai"' }, /--update/],
    ['another action', ['issues', '--action', PUBLISHED], { [RECORD_PATH]: record({}) }, /--update/],
    ['broken settings', ['review'], { [CONFIG_PATH]: '[reveiw]' }, /unknown key "reveiw"/],
    ['an inline table', ['review'], { [CONFIG_PATH]: 'engine = { model = "opus" }' }, /Set name = "claude"/],
    ['settings in Latin-1', ['review'], { [CONFIG_PATH]: Buffer.from('# Zoë\n', 'latin1') }, /not UTF-8/],
    ['a later format', ['--update'], { [RECORD_PATH]: record({ format: 3 }) }, /newer Sallyport/],
    ['a record of other files', ['--update'], { [RECORD_PATH]: record({ files: { '.github/../a': '' } }) }, /damaged/],
  ])('with %s', async (_, args, files, message) => {
    const { init, has } = project(files);
    expect(await init(...args)).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
    expect(has('.github/workflows')).toBe(false);
  });

  test('through a link', async () => {
    const { init, directory, has } = project({ '.github/CODEOWNERS': '' });
    const elsewhere = scratch();
    symlinkSync(elsewhere, join(directory, '.github/sallyport'));
    expect((await init('review')).stderr).toContain('.github/sallyport is not a plain folder');
    expect([readdirSync(elsewhere), has(INTAKE)]).toEqual([[], false]);
  });
});
