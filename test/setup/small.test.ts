import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { decodeOutput, encodeOutput } from '../../src/cli/job-output.ts';
import { loadLabels } from '../../src/config/labels.ts';
import { parseSettings } from '../../src/config/schema.ts';
import { CONFIG_PATH } from '../../src/config/source.ts';
import { isOptedOut } from '../../src/issues/form.ts';
import { FLOW_NAMES } from '../../src/setup/flow.ts';
import { runCli, runProcess } from '../support/cli.ts';
import { startGitHub } from '../support/github/index.ts';
import { labelsOf } from '../support/github/labels.ts';
import { type Files, scratch, scratchRepository } from '../support/scratch.ts';
import { workflow } from '../support/workflows.ts';
import { check, installed, PUBLISHED, project } from './support.ts';

type Project = ReturnType<typeof project>;

const COPY = '.github/sallyport/action';
const HOSTED = `--action=${PUBLISHED}`;
const named = (name: string) => `.github/workflows/sallyport-${name}.yml`;

function filesIn({ directory }: Pick<Project, 'directory'>) {
  const entries = readdirSync(directory, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map(({ parentPath, name }) => join(parentPath, name).slice(directory.length + 1));
  return Object.fromEntries(paths.sort().map((path) => [path, readFileSync(join(directory, path), 'utf8')]));
}

const settingsOf = ({ read }: Project) => parseSettings(read(CONFIG_PATH), '');
const runCopy = ({ directory: cwd }: Project, INPUT_COMMAND: string) =>
  runProcess([process.execPath, `${COPY}/sallyport.min.cjs`], { cwd, env: { INPUT_COMMAND } });

describe('init scan', () => {
  test('leaves under 60 lines to read, no key and no manual step', async () => {
    const site = project();
    const { stdout } = await site.init('scan');
    const marked = site.read('.github/sallyport/.gitattributes');
    expect(marked).toMatch(/^action\/\*\* linguist-generated.*^installed.json linguist-generated/ms);
    const read = Object.entries(filesIn(site)).filter(([path]) => !/action\/|installed.json|^\.git\//.test(path));
    const text = read.map(([, content]) => content).join('');
    expect(text.split('\n').length).toBeLessThan(60);
    expect(text).not.toMatch(/secrets\.|\[engine\]\n/);
    expect(stdout).toMatch(/Left to do:\n {2}1\. Commit these changes and merge them\.\n$/);
    expect(await check(site.directory)).toMatchObject({ code: 0, suspect: [], unexamined: [] });
  });

  test('copies what its workflow runs and no more, until another workflow uses more', async () => {
    const site = project();
    await site.init('scan');
    expect(site.read(`${COPY}/NOTICES.txt`)).not.toMatch(/@ai-sdk|undici/);
    expect(await runCopy(site, 'check')).toMatchObject({ code: 0 });
    expect(await runCopy(site, 'sanitize')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('init --update'),
    });
    const steps = ['sanitize', 'detect --engine google a'].map((command) => ({ uses: `./${COPY}`, with: { command } }));
    site.write({ '.github/workflows/ours.yml': workflow('push', steps) });
    expect((await check(site.directory)).messages).toMatch(/no code for "sanitize".*no code for "google"/s);
    await site.init('--update');
    expect(await runCopy(site, 'sanitize')).toMatchObject({ code: 0 });
    expect(site.read(`${COPY}/NOTICES.txt`).match(/@ai-sdk\/(?:google|openai|anthropic)\b/g)).toEqual([
      '@ai-sdk/google',
    ]);
    expect((await check(site.directory)).code).toBe(0);
  });
});

test('a dry run prints what a real one does, and writes nothing', async () => {
  const site = project();
  const dry = await site.init('review', 'issues', HOSTED, '--dry-run');
  expect(Object.keys(filesIn(site))).toEqual(['.git/HEAD']);
  expect(dry.stdout).toBe(
    `${(await site.init('review', 'issues', HOSTED)).stdout}\nThis was a dry run: nothing was written.\n`,
  );
  const before = filesIn(site);
  expect((await site.init('--remove', '--dry-run')).stdout).toContain(`removed  ${named('review')}`);
  expect(filesIn(site)).toEqual(before);
});

describe('--remove', () => {
  test('leaves the repository as it was', async () => {
    const site = project({ '.github/CODEOWNERS': '* @us\n' });
    const before = filesIn(site);
    await site.init('scan');
    await site.init(...FLOW_NAMES, '--engine=claude', '--asdd');
    expect((await site.init('--remove')).stdout).toContain('Stop requiring the status check');
    expect([filesIn(site), readdirSync(join(site.directory, '.github'))]).toEqual([before, ['CODEOWNERS']]);
  });

  test('keeps what was edited, and the code that an edited workflow runs', async () => {
    const site = project();
    await site.init('scan', 'upkeep');
    const edited = { [CONFIG_PATH]: 'not = [toml', [named('scan')]: `${site.read(named('scan'))}# Ours.\n` };
    site.write(edited);
    expect((await site.init('--remove')).stdout).toContain(`kept     ${named('scan')} (it was edited`);
    expect(filesIn(site)).toMatchObject(edited);
    expect([(await runCopy(site, 'scan --help')).code, site.has(named('lifecycle'))]).toEqual([0, false]);
    site.write({ [named('scan')]: null });
    await site.init('--remove');
    expect(Object.keys(filesIn(site))).toEqual(['.git/HEAD', CONFIG_PATH]);
  });

  test('of one part leaves the others sound', async () => {
    const site = await installed('issues');
    await site.init('triage', 'findings', '--remove');
    expect(readdirSync(join(site.directory, '.github/workflows')).sort()).toEqual([
      'sallyport-labels.yml',
      'sallyport-lifecycle-schedule.yml',
      'sallyport-lifecycle.yml',
    ]);
    expect([site.has('SUPPORT.md'), (await check(site.directory)).code]).toEqual([false, 0]);
  });

  test.each([
    [['--remove'], /Sallyport is not installed/],
    [['review', '--remove'], /review is not installed/],
    [['--remove', '--update'], /cannot be given with --update/],
    [['scan', '--asdd'], /--asdd is for the review/],
    [['scan', '--runner=a b'], /--runner cannot be/],
  ])('%j is refused', async (args, message) => {
    expect(await project().init(...args)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  });
});

test('the runner is a setting, for every job but the one behind the firewall', async () => {
  const site = await installed(...FLOW_NAMES);
  expect((await site.init('--runner=big')).stderr).toContain('--update');
  await site.init('--update', '--runner=self-hosted, linux');
  const runners = new Set(Object.values(filesIn(site)).flatMap((text) => text.match(/(?<=runs-on: )[^$\n]+$/gm) ?? []));
  expect([...runners]).toEqual(['[self-hosted, linux]', 'ubuntu-24.04-firewall']);
  expect((await check(site.directory)).code).toBe(0);
});

test.each([
  ['google', /would lack GEMINI_API_KEY/],
  ['claude', /would not install Claude Code/],
])('an update to %s fails, and writes nothing, if an edited workflow could not follow', async (engine, message) => {
  const site = await installed('review');
  site.write({ [named('review')]: `${site.read(named('review'))}# Ours.\n` });
  const before = filesIn(site);
  expect(await site.init('--update', `--engine=${engine}`)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
  });
  expect(filesIn(site)).toEqual(before);
});

describe('an installation by 6f4b329', () => {
  // What its "init gate review issues" wrote, with stubs for the bundle and its notices.
  const OLD: Files = JSON.parse(readFileSync(join(import.meta.dirname, 'installed-by-6f4b329.json'), 'utf8'));

  test('is upgraded to what a new one would be, and keeps its settings and its rules for contributors', async () => {
    const [site, fresh] = [project(OLD), project()];
    const { code, stdout } = await site.init('--update');
    expect([code, stdout.match(/^kept.*/gm) ?? []]).toEqual([0, []]);
    await fresh.init('gate', 'review', 'issues');
    const upgraded = (of: Project) => Object.entries(filesIn(of)).filter(([path]) => /workflows\/|action\//.test(path));
    expect(upgraded(site)).toEqual(upgraded(fresh));
    expect(site.read(CONFIG_PATH)).toBe(OLD[CONFIG_PATH]);
    expect(settingsOf(site).review).toMatchObject({ require_signoff: true, require_disclosure: true });
    expect(await check(site.directory)).toMatchObject({ code: 0, unexamined: [] });
    expect((await site.init('--update')).stdout).toContain('Nothing was changed.');
  });

  test('takes a new flow only with --update, and says that an edited workflow lacks its schedule', async () => {
    const site = project({ ...OLD, [named('review')]: `${OLD[named('review')]}# Ours.\n` });
    expect(await site.init('scan')).toMatchObject({ code: 2, stderr: expect.stringContaining('Add --update') });
    expect((await site.init('scan', '--update')).stdout).toContain('does not follow "Sallyport review schedule"');
  });

  test('is not half upgraded without --update', async () => {
    const site = project(OLD);
    const before = filesIn(site);
    expect((await site.init()).stdout).toContain('--update upgrades it');
    expect(filesIn(site)).toEqual(before);
  });

  test('is removed, but for what may hold your own work', async () => {
    const site = project(OLD);
    await site.init('--remove');
    expect(Object.keys(filesIn(site)).filter((path) => /workflows|action\/|installed/.test(path))).toEqual([]);
    expect(site.read(CONFIG_PATH)).toBe(OLD[CONFIG_PATH]);
  });
});

describe('init review follows the project', () => {
  async function reviewOf(files: Files, messages: string[] = [], ...flags: string[]) {
    const { directory: cwd, git } = scratchRepository({ 'README.md': '', ...files });
    git('commit', '--amend', '--quiet', '--signoff', '--no-edit');
    for (const message of messages) git('commit', '--quiet', '--allow-empty', '--message', message);
    const { stdout } = await runCli(['init', 'review', HOSTED, ...flags], { cwd });
    const written = filesIn({ directory: join(cwd, '.github') });
    return { ...parseSettings(written['sallyport/config.toml'], '').review, stdout, written };
  }
  const SIGNED = Array(11).fill('Work\n\nSigned-off-by: Test Author <author@example.com>');
  const labelCheck = (inputs: object) => ({
    '.github/workflows/labels.yml': workflow('pull_request', [
      { uses: 'mheap/github-action-required-labels@v5', with: inputs },
    ]),
  });

  test('and asks for nothing that it does not ask for today', async () => {
    const { stdout, written, ...review } = await reviewOf({}, [...SIGNED, 'Unsigned']);
    expect(review).toMatchObject({ require_signoff: false, require_disclosure: false, lanes: [] });
    expect(stdout).toContain(
      'require_signoff = false: 12 of the last 13 commits by people are signed off by their authors.',
    );
    expect(written).not.toHaveProperty(['pull_request_template.md']);
  });

  test('whatever one large change does', async () => {
    const { directory: cwd, git, commit } = scratchRepository();
    for (const _ of SIGNED) commit({}, 'Unsigned');
    git('switch', '--quiet', '--create', 'large');
    for (let count = 0; count < 100; count += 1) git('commit', '--quiet', '--allow-empty', '--message', SIGNED[0]);
    git('switch', '--quiet', 'main');
    git('merge', '--quiet', '--no-ff', '--no-edit', 'large');
    expect((await runCli(['init', 'review', HOSTED], { cwd })).stdout).toContain(
      'require_signoff = false: 100 of the last 112',
    );
  });

  test('in sign-off, disclosure and required labels', async () => {
    const boxes = '- [ ] Written by a human\n- [ ] Written by an AI agent under human direction\n';
    const files = { 'docs/pull_request_template.md': boxes, ...labelCheck({ count: 1, labels: 'kind/bug, kind/new' }) };
    expect(await reviewOf(files, SIGNED)).toMatchObject({
      require_signoff: true,
      require_disclosure: true,
      lanes: ['kind/bug', 'kind/new'],
    });
  });

  test('but takes no forbidden label for a lane, and no key that is set already', async () => {
    const files = {
      ...labelCheck({ count: 0, labels: 'wip' }),
      [CONFIG_PATH]: '[review]\nrequire_signoff = true # Ours.\n',
    };
    expect(await reviewOf(files)).toMatchObject({ require_signoff: true, require_disclosure: false, lanes: [] });
  });

  test('unless --asdd turns the standard on, also later', async () => {
    const standard = {
      require_signoff: true,
      require_disclosure: true,
      lanes: ['feature', 'fix', 'docs', 'chore'],
      request_changes: true,
    };
    expect(await reviewOf({}, [], '--asdd')).toMatchObject(standard);
    const site = await installed('review');
    site.write({ [CONFIG_PATH]: site.read(CONFIG_PATH).replace('lanes = []', 'lanes = [\n  # None.\n]') });
    await site.init('--asdd');
    expect([settingsOf(site).review, site.has('.github/pull_request_template.md')]).toMatchObject([standard, true]);
  });
});

describe("the assistant's parts", () => {
  const TEMPLATE = '.github/ISSUE_TEMPLATE/bug.md';
  const OWN = {
    [TEMPLATE]: "---\r\nname: Bug\r\nlabels: 'type: bug, status/Needs Triage'\r\n---\r\nDescribe it.\r\n",
    '.github/labels.yml':
      '- name: "area: parser"\n  description: The parser\n- name: ":hourglass: awaiting response"\n',
  };
  const labelsIn = (site: Project) => loadLabels(async (path) => site.read(path));

  test.each(['triage', 'upkeep', 'labels', 'findings'])(
    '%s stands alone, and only triage needs a key',
    async (part) => {
      const site = project();
      const { stdout } = await site.init(part, HOSTED);
      expect([stdout.includes('gh secret set'), (await check(site.directory)).code]).toEqual([part === 'triage', 0]);
      expect(settingsOf(site).lifecycle.close_duplicates).toBe(part !== 'triage');
    },
  );

  test("use the project's labels, and leave them as they are", async () => {
    const site = project(OWN);
    await site.init('issues', HOSTED);
    expect(settingsOf(site).labels).toMatchObject({
      needs_triage: 'status/Needs Triage',
      needs_info: ':hourglass: awaiting response',
    });
    const labels = await labelsIn(site);
    expect(labels.filter(({ color }) => !color).map(({ name, group }) => `${group} ${name}`)).toEqual([
      'type type: bug',
      'lifecycle status/Needs Triage',
      'lifecycle :hourglass: awaiting response',
      'area area: parser',
    ]);
    expect(labels.filter(({ name }) => ['bug', 'needs-triage', 'installation'].includes(name))).toEqual([]);
    expect((await check(site.directory)).code).toBe(0);
  });

  test('read the labels from GitHub with --online, and put them in our forms', async () => {
    const [hub, site] = [await startGitHub(), project()];
    labelsOf(hub.repo).push(...['C-bug', 'A-docs', 'needs: info'].map((name) => ({ name }) as never));
    await runCli(['init', 'issues', '--online', HOSTED], { cwd: site.directory, env: hub.env({ issues: 'read' }) });
    expect(parse(site.read('.github/ISSUE_TEMPLATE/bug.yml')).labels).toEqual(['C-bug']);
    expect(settingsOf(site).labels.needs_info).toBe('needs: info');
    expect((await check(site.directory)).code).toBe(0);
  });

  test('advise Markdown for a Markdown template, and that advice works', async () => {
    const site = project(OWN);
    const { stdout } = await site.init('triage', HOSTED);
    expect((await check(site.directory)).messages).toContain('no "Automated analysis" box');
    const advice = /### Automated.*?out of this issue/s.exec(stdout)?.[0].replace(/^ +/gm, '') ?? '';
    expect(isOptedOut(advice.replace('[ ]', '[x]'), settingsOf(site).forms)).toBe(true);
    site.write({ [TEMPLATE]: `${OWN[TEMPLATE]}${advice}\n` });
    expect((await site.init()).stdout).not.toContain('Edit');
    expect((await check(site.directory)).suspect).not.toContain('install/forms');
  });
});

test("init action writes the whole action, rewrites its own, and refuses another's", async () => {
  const directory = scratch();
  const write = async (folder = directory) => runCli(['init', 'action', folder]);
  await write();
  const { main } = parse(readFileSync(join(directory, 'action.yml'), 'utf8')).runs;
  const env = { INPUT_COMMAND: 'stats --help' };
  expect(await runProcess([process.execPath, join(directory, main)], { env })).toMatchObject({ code: 0 });
  expect((await write()).stdout).toContain('Nothing was changed.');
  expect((await write(scratch({ 'action.yml': 'name: Theirs\n' }))).stderr).toContain("is not Sallyport's");
});

test('an encoded output has no ASCII for a mask to match, and comes back whole', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => {
      expect(encodeOutput(text)).toMatch(/^[^\0-\xff]+$/);
      expect([decodeOutput(encodeOutput(text)), decodeOutput(`[${text}]`)]).toEqual([text, `[${text}]`]);
    }),
  );
});
