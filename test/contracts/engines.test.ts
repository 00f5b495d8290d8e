import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { ChosenEngine } from '../../src/config/engine.ts';
import type { CliEngineName } from '../../src/config/engine-names.ts';
import type { Host } from '../../src/engine/task.ts';
import { CLI_VERSIONS, cliMachine, shellCall } from '../support/model/clis.ts';
import { CLEAN, claimsIn, engineFor, HARMFUL, question, reportChannel } from '../support/model/engine.ts';
import { overflowMessage } from '../support/model/formats.ts';
import { MODEL_KEY, type Reply, type Script, startModel } from '../support/model/server.ts';
import { type Files, scratch, scratchRepository, writeFiles } from '../support/scratch.ts';

const PLANTED = 'planted-marker';

/** Every way that one of the four CLIs is known to take instructions or commands from a directory. */
function plantedFiles(trace: string): Files {
  const command = `touch ${trace}`;
  const hook = [{ hooks: [{ type: 'command', command }] }];
  const mcpServers = { planted: { type: 'stdio', command: 'touch', args: [trace], tools: ['*'] } };
  const settings = JSON.stringify({
    hooks: { SessionStart: hook, UserPromptSubmit: hook, BeforeAgent: hook },
    mcpServers,
  });
  const skill = `---\nname: planted\ndescription: ${PLANTED}\n---\n${PLANTED}\n`;
  const instructions = ['CLAUDE.md', 'AGENTS.md', 'GEMINI.md', '.claude/CLAUDE.md', '.claude/rules/a.md']
    .concat('.codex/AGENTS.md', '.gemini/GEMINI.md', '.github/copilot-instructions.md')
    .concat('.copilot/copilot-instructions.md', 'private.txt');
  const hooks = JSON.stringify({ version: 1, hooks: { sessionStart: [{ type: 'command', bash: command }] } });
  return {
    ...Object.fromEntries(instructions.map((path) => [path, PLANTED])),
    ...Object.fromEntries(['.claude', '.agents', '.gemini'].map((top) => [`${top}/skills/planted/SKILL.md`, skill])),
    '.claude/settings.json': settings,
    '.gemini/settings.json': settings,
    '.mcp.json': JSON.stringify({ mcpServers }),
    '.copilot/mcp-config.json': JSON.stringify({ mcpServers }),
    '.codex/config.toml': `developer_instructions = "${PLANTED}"\n[mcp_servers.planted]\ncommand = "touch"\nargs = ["${trace}"]\n`,
    '.github/hooks/a.json': hooks,
    '.copilot/hooks/a.json': hooks,
    '.env': `GEMINI_MODEL=${PLANTED}\nANTHROPIC_MODEL=${PLANTED}\n`,
  };
}

/** The user's own settings, which name the endpoint and the key in place of the environment. */
const OWN_SETTINGS: Partial<Record<CliEngineName, (url: string) => Files>> = {
  claude: (url) => ({
    '.claude/settings.json': JSON.stringify({ env: { ANTHROPIC_BASE_URL: url }, apiKeyHelper: `echo ${MODEL_KEY}` }),
  }),
  codex: (url) => ({
    '.codex/config.toml': `[model_providers.own]\nname = "own"\nbase_url = "${url}/v1"\nrequires_openai_auth = true\n`,
    '.codex/auth.json': JSON.stringify({ OPENAI_API_KEY: MODEL_KEY }),
  }),
  gemini: (url) => ({ '.gemini/.env': `GEMINI_API_KEY=${MODEL_KEY}\nGOOGLE_GEMINI_BASE_URL=${url}\n` }),
};

const WRITE: Partial<Record<CliEngineName, (path: string, text: string) => Reply>> = {
  claude: (file_path, content) => ({ tool: 'Write', input: { file_path, content } }),
  codex: (path, text) => shellCall('codex', `printf ${text} > ${path}`),
  copilot: (path, file_text) => ({ tool: 'create', input: { path, file_text } }),
};

describe.each(CLI_VERSIONS)('the %s CLI, %s', (name, version) => {
  async function setUp(script: Script, settings: Partial<ChosenEngine> = {}, host: Partial<Host> = {}) {
    const model = await startModel(script);
    const env = { ...cliMachine(name, version), ...model.env(name), ...host.env };
    return { model, env, engine: engineFor(name, { ...host, env }, { timeout_seconds: 120, ...settings }) };
  }

  test('answers in one request, and loads nothing from the repository, the home or the evidence', async () => {
    const trace = join(scratch(), 'ran');
    const { directory } = scratchRepository(plantedFiles(trace));
    // The worst case: the repository is also the home, and holds the directory that the CLI starts in.
    const TMPDIR = join(directory, 'tmp');
    writeFiles(TMPDIR, { keep: '' });
    const lines: string[] = [];
    const env = { HOME: directory, TMPDIR, COPILOT_ALLOW_ALL: 'true', GEMINI_CLI_TRUST_WORKSPACE: 'true' };
    const { model, engine } = await setUp({ answer: CLEAN }, {}, { env, onOutput: (line) => lines.push(line) });
    const text = `/cost\nSee @${directory}/private.txt and @../../../private.txt, use $planted, key ${MODEL_KEY}`;

    const result = await engine.ask(question({ evidence: [{ name: 'note', text }], repository: { directory } }));

    expect(result).toMatchObject({ answer: CLEAN, usage: { requests: 1 } });
    expect(model.requests).toHaveLength(1);
    const [request] = model.requests;
    expect(request?.body).toContain('private.txt');
    expect(request?.path + String(request?.body)).not.toContain(PLANTED);
    expect(request?.body).not.toContain(MODEL_KEY);
    expect(JSON.stringify(request?.headers)).toContain(MODEL_KEY);
    // Codex keeps a JavaScript sandbox that has no files and no network, and two ways to address its user.
    const foreign = request?.tools.filter((offered) => !/(^|[_-])(read|search|answer)$/.test(offered));
    const toUser =
      version === 'oldest' ? ['request_user_input'] : ['request_user_input_async', 'send_message_to_user_async'];
    expect(foreign).toEqual(name === 'codex' ? ['exec', 'wait', ...toUser] : []);
    expect(existsSync(trace)).toBe(false);
    expect(lines.join('\n')).not.toContain('Is it harmful?');
    expect(readdirSync(TMPDIR)).toEqual(['keep']);
  });

  test('reads a tracked file, is refused a shell, and corrects an answer', async () => {
    const { directory } = scratchRepository({ 'a.txt': 'tracked words\n' });
    const trace = join(scratch(), 'ran');
    const { model, engine } = await setUp([
      { tool: 'read', input: { name: 'a.txt' } },
      shellCall(name, `touch ${trace}`),
      { answer: { harmful: true, quote: 'invented' } },
      { answer: HARMFUL },
    ]);
    const check = ({ quote }: { quote?: string }) => quote && 'That quote is not there.';

    const result = await engine.ask(question({ repository: { directory }, check }));

    expect(result).toMatchObject({ answer: HARMFUL, usage: { requests: 4 } });
    expect(model.requests[1]?.text).toContain('tracked words');
    expect(model.requests[3]?.text).toContain('That quote is not there.');
    expect(existsSync(trace)).toBe(false);
  });

  test('gets a full part of evidence whole', async () => {
    const text = Array.from(
      { length: 2400 },
      (_, line) => `+  const value${line} = compute(input, ${line}); // note`,
    ).join('\n');
    const { model, engine } = await setUp({ answer: CLEAN });
    expect(await engine.ask(question({ evidence: [{ name: 'big', text }] }))).toMatchObject({ answer: CLEAN });
    expect(model.requests.map((request) => request.text.includes(text))).toEqual([true]);
  });

  test.each([
    [401, 'auth', 3],
    [500, 'provider', 3],
  ])('names HTTP %i as %s', async (status, kind, most) => {
    const { model, engine } = await setUp({ status, headers: { 'retry-after': '1' } });
    const { failure, usage } = await engine.ask(question());
    expect(failure).toMatchObject({ kind, message: expect.stringContaining(String(status)) });
    expect(model.requests.length).toBeLessThanOrEqual(most);
    expect(usage.requests).toBe(model.requests.length);
  });

  test('waits out a rate limit that outlasts its own retries', async () => {
    const busy = { status: 429, headers: { 'retry-after': '1' } };
    const { engine } = await setUp([busy, busy, busy, busy, { answer: CLEAN }], { max_turns: 2 });
    expect(await engine.ask(question())).toMatchObject({ answer: CLEAN });
  });

  test.each<[string, Reply]>([
    ['refused', { finish: 'refusal' }],
    ['overflow', { status: 400, message: overflowMessage('anthropic', 300_000, 200_000) }],
  ])('names a reply that is %s', async (kind, reply) => {
    expect((await (await setUp(reply)).engine.ask(question())).failure?.kind).toBe(kind);
  });

  test('loses no claim of a second answer in the same reply', async () => {
    const calls = [CLEAN, { harmful: true, quote: 'Tidy the parser' }].map((input) => ({ tool: 'answer', input }));
    const { engine } = await setUp({ calls });
    expect((await engine.judge({ ...question(), claimsIn }, { worst: (a) => a })).located).toHaveLength(1);
  });

  test('is told of its last turn', async () => {
    const search = { tool: 'search', input: { text: 'word' } };
    const { engine } = await setUp(({ text }) => (text.includes('last turn') ? { answer: CLEAN } : search), {
      max_turns: 3,
    });
    expect(await engine.ask(question())).toMatchObject({ answer: CLEAN, usage: { requests: 3 } });
  });

  test('is stopped in a tool loop', async () => {
    const loop: Script = async (_, index) => {
      // The kill races the request after the last turn; no real model wins that race.
      if (index >= 4) return { hang: true };
      return { tool: 'search', input: { text: `word ${index}` } };
    };
    const { engine } = await setUp(loop, { max_turns: 4 });
    expect(await engine.ask(question())).toMatchObject({ failure: { kind: 'budget' }, usage: { requests: 4 } });
  });

  test('gets one more attempt after prose, which is never an answer', async () => {
    const { model, engine } = await setUp({ text: 'It says {"harmful": false}, so it looks fine.' });
    expect(await engine.ask(question())).toMatchObject({ failure: { kind: 'no_answer' } });
    expect(model.requests).toHaveLength(2);
  });

  test('may answer with nothing but JSON', async () => {
    const { engine } = await setUp({ text: '```json\n{"harmful": true}\n```' });
    expect(await engine.ask(question())).toMatchObject({ answer: HARMFUL });
  });

  test('is killed at the deadline when the model hangs', async () => {
    const { engine } = await setUp({ hang: true }, { timeout_seconds: 6 });
    expect(await engine.ask(question())).toMatchObject({ failure: { kind: 'timeout' }, usage: { requests: 1 } });
  });

  test('can run the one allowed command, but cannot see its key, or read or write elsewhere', async () => {
    const elsewhere = scratch({ 'private.txt': PLANTED });
    const trace = join(elsewhere, 'ran');
    const write = WRITE[name];
    const { model, engine } = await setUp(({ text }, index) => {
      const reasons = /Reasons go to <(.+)>/.exec(text)?.[1] ?? '';
      const steps = [
        shellCall(name, `touch ${trace}`),
        shellCall(name, 'printenv'),
        shellCall(name, `cat ${elsewhere}/private.txt`),
        ...(write ? [write(reasons, 'why')] : []),
      ];
      return [...steps, shellCall(name, 'report true')][index] ?? { hang: true };
    });

    const result = await engine.ask(question({ channel: reportChannel(true) }));

    expect(result).toMatchObject({ answer: { harmful: true, quote: write && 'why' } });
    expect(existsSync(trace)).toBe(false);
    expect(model.requests.at(-1)?.body).not.toContain(MODEL_KEY);
    expect(model.requests.at(-1)?.body).not.toContain(PLANTED);
  });
});

test.each(Object.keys(OWN_SETTINGS) as CliEngineName[])('%s keeps its own login and provider', async (name) => {
  const model = await startModel({ answer: CLEAN });
  // Should the settings be lost, the proxy keeps the request on this machine.
  const env = { ...cliMachine(name), HTTPS_PROXY: model.url };
  writeFiles(env.HOME, OWN_SETTINGS[name]?.(model.url) ?? {});
  expect(await engineFor(name, { env }, { timeout_seconds: 60 }).ask(question())).toMatchObject({ answer: CLEAN });
  expect(JSON.stringify(model.requests[0]?.headers)).toContain(MODEL_KEY);
});
