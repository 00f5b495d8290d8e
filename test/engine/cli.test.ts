import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import type { ChosenEngine } from '../../src/config/engine.ts';
import { CLI_ENGINES } from '../../src/config/engine-names.ts';
import type { Host } from '../../src/engine/task.ts';
import { CLEAN, engineFor, HARMFUL, question, reportChannel } from '../support/model/engine.ts';
import { MODEL_KEY } from '../support/model/server.ts';
import { scratch } from '../support/scratch.ts';

/** An engine that is a shell script: it ignores our flags and MCP. `$OUT` is a folder for what it saw. */
function setUp(script: string, settings: Partial<ChosenEngine> = {}, host: Partial<Host> = {}) {
  const name = settings.name ?? 'claude';
  const [out, TMPDIR] = [scratch(), scratch()];
  const bin = scratch({ [name]: `#!/bin/sh\nOUT='${out}'\n${script}\n` });
  chmodSync(join(bin, name), 0o700);
  const lines: string[] = [];
  const env = { PATH: `${bin}:${process.env.PATH}`, HOME: scratch(), TMPDIR, ...host.env };
  const engine = engineFor(name, { ...host, env, onOutput: (line) => lines.push(line) }, settings);
  const ask = () => engine.ask(question({ channel: reportChannel() }));
  return { engine, ask, lines, TMPDIR, out, seen: (file: string) => readFileSync(join(out, file), 'utf8') };
}

function isRunning(id: string) {
  try {
    process.kill(Number(id), 0);
    // In a container, nobody may be there to collect a dead orphan.
    return !existsSync('/proc') || !readFileSync(`/proc/${Number(id)}/stat`, 'utf8').includes(') Z ');
  } catch {
    return false;
  }
}

const START_CHILDREN = `sleep 600 & echo $! > $OUT/child
'${process.execPath}' -e "const { pid } = require('child_process').spawn('sleep', ['600'], { detached: true });
  require('fs').writeFileSync('$OUT/detached', String(pid))" &
until [ -s $OUT/detached ]; do sleep 0.02; done`;

test.each(CLI_ENGINES)(
  'a program named %s that only reads the prompt and runs the command is an engine',
  async (name) => {
    const { ask, seen, TMPDIR } = setUp('cat > $OUT/prompt; ls -A > $OUT/files; report true; exit 3', { name });
    expect((await ask()).answer).toEqual(HARMFUL);
    expect(seen('prompt')).toMatch(/Is it harmful\?.*Tidy the parser\..*Or run: report/s);
    expect(seen('files')).toBe('');
    expect(readdirSync(TMPDIR)).toEqual([]);
  },
);

test('a CLI gets its own key and the proxy, and nothing else of the job', async () => {
  const own = { ANTHROPIC_API_KEY: 'own', HTTPS_PROXY: 'own', NO_PROXY: 'own' };
  const others = [
    'OPENAI_API_KEY',
    'GITHUB_TOKEN',
    'GITHUB_OUTPUT',
    'GITHUB_ENV',
    'NODE_OPTIONS',
    'AWS_PROFILE',
    'GH_AW_X',
  ];
  const env = { ...own, ...Object.fromEntries(others.map((name) => [name, 'foreign'])) };
  const { ask, seen } = setUp('env > $OUT/env; report false', {}, { env });
  await ask();
  for (const name of Object.keys(own)) expect(seen('env')).toContain(`${name}=own`);
  expect(seen('env')).toContain('REPORT_VERSION=1');
  expect(seen('env')).not.toContain('foreign');
});

test("a CLI's own settings are read as people save them, and a broken file is named", async () => {
  const settings =
    '\ufeff// Mine\r\n{ /* proxy */ "env": { "ANTHROPIC_BASE_URL": "https://example.com//v", "X": "foreign" } }\r\n';
  const home = (text: string) => ({ env: { HOME: scratch({ '.claude/settings.json': text }) } });
  const { ask, seen } = setUp('env > $OUT/env; report false', {}, home(settings));
  await ask();
  expect(seen('env')).toContain('ANTHROPIC_BASE_URL=https://example.com//v\n');
  expect(seen('env')).not.toContain('foreign');
  expect((await setUp('report false', {}, home('{')).ask()).failure?.message).toContain('settings.json');
});

test('the whole tree is killed as soon as the answer is in', async () => {
  const { ask, seen } = setUp(`${START_CHILDREN}\nreport false; wait`);
  expect((await ask()).answer).toEqual(CLEAN);
  await vi.waitFor(() => expect([seen('child'), seen('detached')].filter(isRunning)).toEqual([]), 10_000);
});

test('an interruption kills the tree and leaves no file', async () => {
  const interruption = new AbortController();
  const { ask, seen, TMPDIR } = setUp(`${START_CHILDREN}\nwait`, {}, { signal: interruption.signal });
  const asking = ask();
  await vi.waitFor(() => expect(seen('detached')).not.toBe(''), 60_000);
  interruption.abort();
  expect((await asking).failure?.kind).toBe('cancelled');
  await vi.waitFor(() => expect([seen('child'), seen('detached')].filter(isRunning)).toEqual([]), 10_000);
  expect(readdirSync(TMPDIR)).toEqual([]);
});

test('a deadline is final, whatever retries are left', async () => {
  const onAttempt = vi.fn();
  const { ask } = setUp('sleep 600', { timeout_seconds: 1, retries: 3 }, { onAttempt });
  expect((await ask()).failure?.kind).toBe('timeout');
  expect(onAttempt.mock.calls.length).toBeLessThanOrEqual(1);
});

test('a rejected verdict is retried with the reason', async () => {
  const { ask } = setUp(`if grep -q '"maybe" is no verdict'; then report true; else report maybe; fi`);
  expect(await ask()).toMatchObject({ answer: HARMFUL, usage: { requests: 2, estimated: true } });
});

test('with a channel, what a CLI prints is never the answer', async () => {
  const event = { type: 'assistant', message: { content: [{ text: JSON.stringify(CLEAN) }] } };
  const { ask, seen } = setUp(`echo x >> $OUT/runs; printf '%s\\n' '${JSON.stringify(event)}'`);
  expect((await ask()).failure?.kind).toBe('no_answer');
  expect(seen('runs')).toBe('x\nx\n');
});

test('a crash is not retried, and its output is forwarded by line without the key', async () => {
  const script = 'printf "one\\rtwo\\r\\nbroke on %s" "$ANTHROPIC_API_KEY" >&2; exit 7';
  const { ask, lines } = setUp(script, {}, { env: { ANTHROPIC_API_KEY: MODEL_KEY } });
  const { failure } = await ask();
  expect(failure).toMatchObject({ kind: 'crashed', message: expect.stringMatching(/code 7.*broke on/) });
  expect(lines).toEqual(['one', 'two', expect.stringContaining('broke on')]);
  expect(`${failure?.message}${lines}`).not.toContain(MODEL_KEY);
});

test('a flood of output is cut', async () => {
  const { ask, lines } = setUp(`yes '${'word '.repeat(200)}' | head -n 3000; report false`);
  expect((await ask()).answer).toEqual(CLEAN);
  expect(lines.length).toBeLessThan(1100);
  expect(lines.at(-1)).toBe('[further output is not shown]');
});

test('a missing CLI is named with its package, and spends nothing', async () => {
  const result = await engineFor('codex', { env: { PATH: scratch(), HOME: scratch() } }).ask(question());
  expect(result).toMatchObject({
    failure: { kind: 'setup', message: expect.stringContaining('@openai/codex') },
    usage: { requests: 0, inputTokens: 0 },
  });
});

test("a harness gets the prompt as a file, and gh-aw's settings without its secrets", async () => {
  const folder = scratch({
    harness: 'cd "$(dirname "$0")"; env > env; echo "$@" > args; shift $(($# - 1)); cp "$1" prompt; report true',
  });
  const env = { GH_AW_LLM_PROVIDER: 'own', GH_AW_GITHUB_TOKEN: 'foreign', GH_AW_SAFE_OUTPUTS: 'foreign' };
  const { ask } = setUp('exit 1', { max_turns: 9 }, { env, harness: { node: 'sh', script: join(folder, 'harness') } });
  const seen = (file: string) => readFileSync(join(folder, file), 'utf8');
  expect((await ask()).answer).toEqual(HARMFUL);
  expect(seen('args')).toMatch(/^claude --print .* --prompt-file /);
  expect(seen('prompt')).toContain('Tidy the parser.');
  expect(seen('env')).toContain('GH_AW_LLM_PROVIDER=own');
  expect(seen('env')).toContain('GH_AW_MAX_TURNS=9');
  expect(seen('env')).not.toContain('foreign');
});

test('a CLI gets the variables of version managers, and those that the user names', async () => {
  const env = { VOLTA_HOME: '/a', VAULT_ADDR: 'b', VAULT_TOKEN: 'c', SALLYPORT_ENGINE_ENV: 'OTHER, VAULT_ADDR' };
  const { ask, seen } = setUp('env > $OUT/env; report false', {}, { env });
  await ask();
  expect(
    seen('env')
      .match(/^V(?:OLTA|AULT)_.*/gm)
      ?.sort(),
  ).toEqual(['VAULT_ADDR=b', 'VOLTA_HOME=/a']);
});

test('a temporary directory that cannot be used is a named failure', async () => {
  const { ask } = setUp('report false', {}, { env: { TMPDIR: join(scratch(), 'absent') } });
  expect((await ask()).failure).toMatchObject({ kind: 'setup', message: expect.stringContaining('TMPDIR') });
});

test.runIf(process.platform === 'linux')('a descendant that has lost its parent and its group is killed', async () => {
  const daemon = `(setsid sh -c 'echo $$ > "$0"; exec sleep 60' $OUT/daemon &)`;
  const { ask, seen } = setUp(`${daemon}; until [ -s $OUT/daemon ]; do sleep 0.02; done; report false`);
  await ask();
  await expect.poll(() => isRunning(seen('daemon'))).toBe(false);
});

test('the parts of a large change are asked side by side', async () => {
  // After the first part, each process answers only once it sees another one running.
  const script = `if mkdir $OUT/first 2>/dev/null; then report false; exit; fi
touch $OUT/$$.running; until [ $(ls $OUT/*.running | wc -l) -ge 2 ]; do sleep 0.02; done; report false`;
  const { engine } = setUp(script, { part_bytes: 4000, timeout_seconds: 30 });
  const task = question({ evidence: [{ name: 'a', text: 'line\n'.repeat(2500) }], channel: reportChannel() });
  expect(await engine.askInParts(task, { worst: (a) => a })).toMatchObject({ answer: CLEAN, unexamined: [] });
});

test.each([
  ['claude', "error: unknown option '--strict-mcp-config'", '@anthropic-ai/claude-code 2.1.247'],
  ['codex', 'config.toml:3:1: unknown configuration field `approval_policy`', '@openai/codex 0.150.1'],
] as const)('a %s that is too old to be confined is told which version is needed', async (name, complaint, version) => {
  const { ask } = setUp(`cat >&2 <<'END'\n${complaint}\nEND\nexit 1`, { name });
  expect(await ask()).toMatchObject({
    failure: { kind: 'setup', message: expect.stringContaining(version) },
    usage: { requests: 0 },
  });
});
