import { SETTINGS_FOLDER } from '../../config/source.ts';
import { ENGINES, hasKey, keyOf } from '../../engine/catalog.ts';
import { Engine } from '../../engine/engine.ts';
import { analyze } from '../../issues/analyze/run.ts';
import { loadSetup } from '../../issues/setup.ts';
import { type Result, type Task, toJobOutput } from '../../issues/tasks.ts';
import type { KnownSecret } from '../../scan/known-secrets.ts';
import { containsSecret, maskSecrets } from '../../scan/secrets.ts';
import { defineCommand, EXIT, type FlagValues } from '../command.ts';
import { ENGINE_FLAGS, engineSettingsFrom } from '../engine.ts';
import type { Io } from '../io.ts';
import { logTo, readTasks } from '../issues.ts';
import { encodeOutput, fitsInVariable } from '../job-output.ts';
import { setOutputs } from '../runner.ts';
import { openStage } from '../stage.ts';

/** A shorter one, such as a local server takes, is an ordinary word. */
const SHORTEST_KEY = 12;

/** The runner's masks cannot see into the encoded output, so every text in it is checked here, errors too. */
function withoutSecrets(result: Result, secrets: readonly KnownSecret[]): Result {
  const masked = (_key: string, value: unknown): unknown =>
    typeof value === 'string' && containsSecret(value, secrets) ? maskSecrets(value, secrets) : value;
  return JSON.parse(JSON.stringify(result, masked));
}

/** Only answers of the greatest length that hardly compress can be too much together. The last then gives way. */
function fitted(results: Result[]): Result[] {
  const last = results.findLastIndex(({ outcome }) => outcome === 'answered');
  if (last < 0 || fitsInVariable(encodeOutput(toJobOutput(results)))) return results;
  return fitted(results.with(last, { outcome: 'failed', reason: 'The answers are too long to pass on together.' }));
}

async function resultsOf(tasks: Task[], flags: FlagValues<typeof ENGINE_FLAGS>, io: Io): Promise<Result[]> {
  const stage = openStage(io);
  const { github, connection } = stage;
  const { settings, labels } = await loadSetup(stage);
  const { name = 'claude', ...table } = await engineSettingsFrom(flags, { name: 'claude', ...settings.engine });
  const skipAll = (reason: string): Result[] => tasks.map(() => ({ outcome: 'skipped', reason }));
  if (name === 'none') return skipAll('No engine is chosen.');
  const chosen = { ...table, name };
  if (!hasKey(chosen, io.env)) return skipAll(`${ENGINES[name].keyVariables[0]} is not set, so no model was asked.`);

  const keys = [
    { name: 'GITHUB_TOKEN', value: connection.token },
    { name: "the engine's key", value: keyOf(chosen, io.env) ?? '' },
  ].filter(({ value }) => value.length >= SHORTEST_KEY);
  const secrets = [...keys, ...settings.scan.secrets];
  const host = { env: io.env, signal: io.interruption(), secrets };
  const { repository, serverUrl } = connection;
  const context = {
    github,
    settings: { ...settings, engine: chosen },
    labels,
    checkout: { cwd: io.cwd, env: io.env, signal: host.signal },
    revision: io.env.GITHUB_SHA || undefined,
    projectNotes: await stage.files(`${SETTINGS_FOLDER}/project.md`),
    policy: { repository, serverUrl, allowedHosts: settings.links.hosts, secrets },
    log: logTo(io),
  };
  const results: Result[] = [];
  for (const task of tasks) {
    const engine = new Engine(chosen, host);
    results.push(withoutSecrets(await analyze({ ...context, engine }, task), secrets));
    const { requests, inputTokens, outputTokens } = engine.usage;
    context.log(`${task.name} of #${task.number}: ${requests} model request(s), ${inputTokens + outputTokens} tokens`);
  }
  return results;
}

export default defineCommand({
  flags: ENGINE_FLAGS,
  examples: [`SALLYPORT_TASKS='[{"name":"triage","number":12}]' sallyport issues analyze --engine anthropic`],
  async run(flags, _operands, io) {
    const results = fitted(await resultsOf(readTasks(io), flags, io));
    io.stdout.write(`${toJobOutput(results)}\n`);
    await setOutputs(io, { results: toJobOutput(results), 'results-encoded': encodeOutput(toJobOutput(results)) });
    return results.some(({ outcome }) => outcome === 'failed') ? EXIT.undecided : EXIT.passed;
  },
});
