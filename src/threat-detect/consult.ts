import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Environment, Io } from '../cli/io.ts';
import { engineSettings } from '../config/engine.ts';
import type { EngineName } from '../config/engine-names.ts';
import { type Artifacts, checkoutOf } from '../detect/artifacts.ts';
import { eligibilityOf } from '../detect/eligibility.ts';
import { type Opinion, type Question, secondOpinion } from '../detect/opinion.ts';
import { threatsIn, type Verdict, verdictFrom } from '../detect/verdict.ts';
import { Engine } from '../engine/engine.ts';
import type { Host } from '../engine/task.ts';
import type { Category } from '../scan/finding.ts';
import { openChannel } from './channel.ts';
import type { Log } from './log.ts';
import type { Options } from './options.ts';
import { REPORT_COMMAND } from './sink.ts';
import { instructionsFor } from './template.ts';

const UNLIMITED = Number.POSITIVE_INFINITY;
const HOST_COPILOT = '/usr/local/bin/copilot';
const HOST_FIREWALL_CONFIG = '/tmp/gh-aw/awf-config.json';

type EngineOptions = Options & { engine: EngineName };

/** gh-aw starts each CLI through a script of its own, which adds retries and resolves model aliases. */
function harnessFor(engine: EngineName, env: Environment): Host['harness'] {
  const script = env.RUNNER_TEMP && join(env.RUNNER_TEMP, 'gh-aw/actions', `${engine}_harness.cjs`);
  if (!script || !existsSync(script)) return undefined;
  const command = engine === 'copilot' && existsSync(HOST_COPILOT) ? HOST_COPILOT : undefined;
  return { node: env.GH_AW_NODE_BIN || 'node', script, command };
}

/** The harness finds its aliases in the firewall's settings, which some hosts leave only under `RUNNER_TEMP`. */
function withFirewallConfig(env: Environment): Environment {
  const path = env.RUNNER_TEMP && join(env.RUNNER_TEMP, 'gh-aw/awf-config.json');
  const needed = path && !env.GH_AW_AWF_CONFIG_PATH && existsSync(path) && !existsSync(HOST_FIREWALL_CONFIG);
  return needed ? { ...env, GH_AW_AWF_CONFIG_PATH: path } : env;
}

function engineFor(options: EngineOptions, host: Host): Engine {
  const limits = {
    retries: options.retries,
    max_turns: options.maxTurns || UNLIMITED,
    timeout_seconds: options.timeoutMs / 1000 || UNLIMITED,
    // The host's proxy meters credits, and the protocol has no flag that could raise a cap of ours.
    max_budget_usd: UNLIMITED,
  };
  return new Engine({ ...engineSettings.parse({}), ...limits, name: options.engine, model: options.model }, host);
}

function describePrompt(instructions: string, { prompt }: Artifacts, options: Options, log: Log): void {
  const { workflowName, workflowDescription, customPrompt } = options;
  const { scaffolding = 'none', markers = [] } = prompt?.analysis ?? {};
  log.note(
    `prompt context: workflow_name="${workflowName}" workflow_description="${workflowDescription}" ` +
      `custom_prompt_applied=${customPrompt.text !== ''} custom_prompt_source=${customPrompt.source} ` +
      `custom_prompt_bytes=${Buffer.byteLength(customPrompt.text)}`,
  );
  log.note(
    `prompt built: prompt_bytes=${Buffer.byteLength(instructions)} ` +
      `framework_scaffolding_detected=${scaffolding !== 'none'} ` +
      `framework_scaffolding_host_removed=${scaffolding === 'removed'} ` +
      `framework_scaffolding_markers=${markers.join(', ') || '(none)'}`,
  );
}

/** Puts the run to the engine, which may answer through our toolbox or through the report command. */
export async function consult(
  {
    artifacts,
    exhibits,
    report,
    secrets,
  }: Pick<Question, 'exhibits' | 'report' | 'secrets'> & { artifacts: Artifacts },
  options: EngineOptions,
  io: Io,
  log: Log,
): Promise<Opinion> {
  const instructions = instructionsFor(artifacts, options);
  describePrompt(instructions, artifacts, options, log);
  const harness = harnessFor(options.engine, io.env);
  const engine = engineFor(options, {
    env: withFirewallConfig(io.env),
    signal: io.interruption(),
    secrets,
    harness,
    onOutput: (line) => log.engine(line),
    onAttempt: (attempt, of, argv) => {
      log.note(`detection attempt ${attempt} of ${of}`);
      log.note(`engine invocation: argv=${JSON.stringify(argv)}`);
    },
  });
  const eligible = eligibilityOf(exhibits.all(), artifacts);
  const shell = harness !== undefined || options.template.includes(REPORT_COMMAND);
  const recorded = new Set<Category>();
  const onRecorded = (verdict: Verdict): void => {
    log.note(`the engine recorded a verdict via the ${REPORT_COMMAND} tool`);
    for (const threat of threatsIn(verdict)) recorded.add(threat);
  };
  const opinion = await secondOpinion(engine, {
    instructions,
    exhibits,
    report,
    secrets,
    eligible,
    repository: io.env.GITHUB_WORKSPACE ? { directory: checkoutOf(io).cwd } : undefined,
    channel: (directory) => openChannel(directory, { self: io.self, eligible, shell, onRecorded }),
  });
  const { requests, inputTokens, cachedTokens, outputTokens, usd, estimated } = engine.usage;
  log.note(
    `usage: requests=${requests} input_tokens=${inputTokens} output_tokens=${outputTokens} estimated=${estimated} ` +
      `cached_tokens=${cachedTokens} usd=${usd ?? 'unknown'}`,
  );
  // An answer through the toolbox cannot take back what is in the sink.
  return { ...opinion, verdict: verdictFrom((category) => opinion.verdict[category] || recorded.has(category)) };
}
