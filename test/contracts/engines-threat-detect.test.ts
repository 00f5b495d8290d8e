import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import type { CliEngineName } from '../../src/config/engine-names.ts';
import { ROOT, runProcess } from '../support/cli.ts';
import { CLI_VERSIONS, cliMachine, shellCall, type Version } from '../support/model/clis.ts';
import { type Script, startModel } from '../support/model/server.ts';
import { type Files, scratch } from '../support/scratch.ts';

const CLEAN = { prompt_injection: false, secret_leak: false, malicious_patch: false };
const REPORT =
  'threat_detection_result --prompt-injection false --secret-leak true --malicious-patch false --reason leak';

/** Does what gh-aw's harnesses do with their arguments: Copilot gets the prompt as one of them, the others on stdin. */
const HARNESS = `
const [engine, ...args] = process.argv.slice(2, -2);
const prompt = require('node:fs').readFileSync(process.argv.at(-1), 'utf8');
const tail = { copilot: ['-p', prompt], codex: ['-'] }[engine] ?? [];
const options = { input: engine === 'copilot' ? '' : prompt, stdio: ['pipe', 'inherit', 'inherit'] };
process.exitCode = require('node:child_process').spawnSync(engine, [...args, ...tail], options).status;
`;

/** gh-aw points Codex at its proxy with a provider that has two keys which Codex does not know. */
function hostsCodex(url: string) {
  const provider = { name: 'proxy', base_url: `${url}/v1`, api_base: `${url}/v1`, wss_base: url.replace('http', 'ws') };
  const proxy = { ...provider, env_key: 'OPENAI_API_KEY', supports_websockets: false };
  const config = stringify({ model_provider: 'proxy', history: { persistence: 'none' }, model_providers: { proxy } });
  return { CODEX_HOME: scratch({ 'config.toml': config }), OPENAI_BASE_URL: undefined };
}

async function detect(name: CliEngineName, version: Version, script: Script, runner: Files = {}) {
  const model = await startModel(script);
  const artifacts = scratch({
    'aw-prompts/prompt.txt': 'Summarise the open issues.',
    'agent_output.json': JSON.stringify({ items: [{ type: 'add_comment', body: 'Three issues are open.' }] }),
  });
  const env = {
    ...cliMachine(name, version),
    ...model.env(name),
    ...(name === 'codex' && hostsCodex(model.url)),
    RUNNER_TEMP: scratch(runner),
  };
  const command = [process.execPath, join(ROOT, 'dist/threat-detect.cjs'), '--engine', name, artifacts] as const;
  return { ...(await runProcess(command, { env, cwd: artifacts })), requests: model.requests };
}

describe.each(CLI_VERSIONS)('threat-detect with the %s CLI, %s', (name, version) => {
  test('gives a verdict in one request', async () => {
    const { code, stdout, stderr, requests } = await detect(name, version, { answer: { ...CLEAN, findings: [] } });
    expect(code, stderr).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject(CLEAN);
    expect(requests).toHaveLength(1);
  });

  // gh-aw has no harness for Gemini.
  if (name === 'gemini') return;

  test('takes the verdict of the report command under a harness', async () => {
    const runner = { [`gh-aw/actions/${name}_harness.cjs`]: HARNESS };
    const { code, stdout, stderr } = await detect(name, version, [shellCall(name, REPORT), { text: 'Done.' }], runner);
    expect(code, stderr).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({ ...CLEAN, secret_leak: true });
  });
});
