import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mermaidGraphs } from '../../src/check/mermaid.ts';
import { runCli } from '../support/cli.ts';
import { type Files, scratch, scratchRepository, writeFiles } from '../support/scratch.ts';
import { claude, OPEN_TO_ALL, PATH, workflow, x } from '../support/workflows.ts';
import { check } from './support.ts';

const CONFIG = '.github/sallyport/config.toml';
const PASTED = { run: `echo "${x('github.event.issue.title')}"` };
const INJECTED = workflow('issues', [PASTED]);
const EXCUSE = '[[scan.exceptions]]\nrule = "workflow/event-text-in-script"\npath = "**"\nreason = "Mine"\n';
const agent = (inputs: object) => workflow('issues', [claude({ ...OPEN_TO_ALL, ...inputs })]);

describe('from a subfolder', () => {
  const files = {
    '.git/HEAD': '',
    [PATH]: INJECTED,
    'app/deep/compose.yml': 'services: {}\n',
    'tool/action.yml': 'runs: {using: node20}\n',
  };

  test.each(['app/deep', 'tool', '.github/workflows'])('the whole repository is checked from %s', async (folder) => {
    const { code, stdout } = await runCli(['check'], { cwd: join(scratch(files), folder) });
    expect([code, stdout]).toEqual([1, expect.stringMatching(/example.yml:10.*Read 1 workflow in \.\./s)]);
  });

  test('a named folder stands for its repository, unless it has workflows of its own', async () => {
    const cwd = scratch({ ...files, 'samples/ci.yml': workflow('push', [{ run: 'true' }]) });
    expect((await check(cwd, ['app/deep'])).code).toBe(1);
    expect((await check(cwd, ['samples'])).code).toBe(0);
  });
});

test('a linked work tree, whose .git is a file, is checked like any other', async () => {
  const cwd = join(scratch(), 'linked');
  scratchRepository({ [PATH]: INJECTED }).git('worktree', 'add', '--quiet', '--detach', cwd);
  expect(await check(cwd)).toMatchObject({ code: 1, certain: ['workflow/event-text-in-script'] });
});

describe('a change', () => {
  function changed(before: Files, after: Files) {
    const repository = scratchRepository(before);
    writeFiles(repository.directory, after);
    const run = (env = {}, ...flags: string[]) => runCli(['check', ...flags], { cwd: repository.directory, env });
    return { ...repository, run, againstBase: () => run({}, '--base', 'HEAD') };
  }

  test('is not blamed for what the base has, though for a second copy of it', async () => {
    const before = { [PATH]: INJECTED, '.github/workflows/broken.yml': 'on: [' };
    const same = await changed(before, { [PATH]: `# Moved.\n${INJECTED}` }).againstBase();
    expect([same.code, same.stdout]).toEqual([0, expect.stringContaining('HEAD has the same: 2 items')]);
    expect((await changed(before, { [PATH]: workflow('issues', [PASTED, PASTED]) }).againstBase()).code).toBe(1);
    expect((await changed(before, { '.github/workflows/broken.yml': 'on: [ ' }).againstBase()).code).toBe(2);
  });

  test('cannot excuse itself, and is told which flag would apply its settings', async () => {
    const { run, againstBase } = changed({ 'README.md': '' }, { [PATH]: INJECTED, [CONFIG]: EXCUSE });
    const refused = {
      code: 1,
      stdout: expect.stringMatching(/would lift 1 finding.*--config .github\/sallyport\/config.toml/),
    };
    expect(await againstBase()).toMatchObject(refused);
    expect(await run({ GITHUB_EVENT_NAME: 'pull_request', GITHUB_BASE_REF: 'main' })).toMatchObject(refused);
    expect(await run({ GITHUB_EVENT_NAME: 'push' })).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('1 finding excepted'),
    });
  });

  test("gets the base's exceptions", async () => {
    const { run, againstBase, git } = changed({ [CONFIG]: EXCUSE }, { [PATH]: INJECTED, [CONFIG]: '' });
    git('update-ref', 'refs/remotes/origin/main', 'HEAD');
    expect((await againstBase()).code).toBe(0);
    expect((await run({ GITHUB_EVENT_NAME: 'pull_request', GITHUB_BASE_REF: 'main' })).code).toBe(0);
  });

  test('against an unknown commit is an error', async () => {
    const { code, stderr } = await changed({ [PATH]: INJECTED }, {}).run({}, '--base', 'nowhere');
    expect([code, stderr]).toEqual([2, expect.stringContaining('"nowhere" is not a commit')]);
  });
});

describe("an agent's command file", () => {
  const COMMAND = '.claude/commands/triage.md';
  const started = { [PATH]: agent({ prompt: `/triage ${x('github.event.issue.number')}` }) };

  test.each<[Files, number, RegExp]>([
    [{ [COMMAND]: '---\nallowed-tools: Bash(gh issue view:*), Read\n---\nTriage.' }, 0, /has a restricted shell/],
    [{ [COMMAND]: '---\r\nallowed-tools:\r\n  - Bash\r\n---\r\nTriage.' }, 1, /has a shell/],
    [{ '.claude/skills/triage/SKILL.md': '---\nallowed-tools: Bash(git:*)\n---\n' }, 1, /has a shell/],
    [{ [COMMAND]: '---\nargument-hint: [a] [b]\nallowed-tools: Bash\n---\n' }, 0, /\/triage, which was not read/],
    [{}, 0, /tools depend on the command \/triage, which was not read/],
  ])('is read, or said to be unread: %j', async (files, code, message) => {
    expect(await check(scratch({ ...started, ...files }))).toMatchObject({
      code,
      messages: expect.stringMatching(message),
    });
  });

  test('and so is its settings file', async () => {
    const files = { [PATH]: agent({ settings: 'ci/claude.json' }) };
    expect((await check(scratch(files))).messages).toContain('its settings file, which was not read');
    expect((await check(scratch({ ...files, 'ci/claude.json': '{"permissions":{"allow":["Bash"]}}' }))).code).toBe(1);
  });
});

describe("Claude's project settings", () => {
  const withProject = (permissions: object, inputs: Record<string, string> = {}) =>
    check(scratch({ [PATH]: agent(inputs), '.claude/settings.json': JSON.stringify({ permissions }) }));

  test.each<[object, Record<string, string>, RegExp]>([
    [{ allow: ['Bash'] }, {}, /settings\.json, which gives it a shell if it trusts the checkout/],
    [{ defaultMode: 'bypassPermissions' }, {}, /gives it a shell if/],
    [{ allow: ['Bash(npm test)'] }, {}, /gives it a restricted shell if/],
    [{ allow: ['Read'], deny: ['Bash(rm:*)'] }, {}, /^$/],
    [{ allow: ['Bash'] }, { claude_args: '--disallowedTools Bash' }, /^$/],
  ])('are named where they grant more, and only warn: %j %j', async (permissions, inputs, message) => {
    expect(await withProject(permissions, inputs)).toMatchObject({ code: 0, messages: expect.stringMatching(message) });
  });

  test("do not excuse the workflow's own grant, since the job may check out other ones", async () => {
    expect((await withProject({ deny: ['Bash'] }, { claude_args: '--allowedTools Bash' })).code).toBe(1);
  });
});

describe('Markdown', () => {
  test('draws the path from a stranger to the secret, on stdout and in the job summary', async () => {
    const cwd = scratch({ [PATH]: agent({ claude_args: '--allowedTools Bash' }), summary: '' });
    const { code, stdout } = await runCli(['check', '--format=markdown'], { cwd });
    expect(code).toBe(1);
    expect(stdout).toContain(`\`\`\`mermaid
flowchart LR
  stranger(["A stranger"])
  asset0[("ANTHROPIC_API_KEY")]
  agent0["Claude, with a shell<br>example.yml, job main"]
  stranger -->|"issues"| agent0
  agent0 --> asset0
`);
    expect(stdout).toMatch(/### Certain findings.*workflow\/agent-with-shell/s);
    await runCli(['check', '--format=github'], { cwd, env: { GITHUB_STEP_SUMMARY: join(cwd, 'summary') } });
    expect(readFileSync(join(cwd, 'summary'), 'utf8').trim()).toBe(stdout.trim());
  });

  test('draws nothing for an agent that no stranger can start', async () => {
    const { stdout } = await runCli(['check', '--format=markdown'], {
      cwd: scratch({ [PATH]: workflow('issues', [claude()]) }),
    });
    expect(stdout).toContain('no stranger can start an agent');
    expect(stdout).not.toContain('mermaid');
  });

  test('no name can add to a graph', () => {
    const shapeOf = (name: string) => {
      const holdings = { secrets: [name], writes: [], selfHosted: false };
      const [graph] = mermaidGraphs([
        { workflow: name, job: name, way: { hurdle: `a${name}` }, agent: { name, shell: 'any' }, holdings },
      ]);
      return graph.replace(/"(?:[\p{L}\p{N} _.,/'-]|#\d+;|<br>)*"/gu, '""');
    };
    fc.assert(
      fc.property(fc.oneof(fc.string(), fc.string({ unit: 'binary' })), (name) => shapeOf(name) === shapeOf('a')),
    );
  });
});
