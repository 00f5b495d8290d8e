import { mkdir, mkdtemp, realpath, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { CliEngineName } from '../../config/engine-names.ts';
import { codeOf, messageOf } from '../../text/errors.ts';
import type { Budget } from '../budget.ts';
import { EngineError, UnknownOption } from '../failure.ts';
import { correction, howToAnswer, ROLE } from '../prompt.ts';
import type { Question } from '../question.ts';
import { Backoff, isBusy } from '../retry.ts';
import type { AnswerChannel } from '../task.ts';
import { estimateTokens } from '../tokens.ts';
import type { Adapter } from './adapter.ts';
import { Attempt, type Start } from './attempt.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { childEnvironment, HARNESS_VARIABLES } from './environment.ts';
import { gemini } from './gemini.ts';
import { serveTools } from './mcp.ts';

const ADAPTERS: Record<CliEngineName, Adapter> = { claude, codex, copilot, gemini };
/** Past this, gh-aw's Copilot harness only tells the model where the prompt is, and ours cannot read files. */
const COPILOT_HARNESS_PROMPT_BYTES = 100 * 1024;

/** Asking each CLI for its version would cost every run a start, so an old one is found out by what it refuses. */
const unknownOptions = new WeakMap<Budget, Set<string>>();

function unknownTo(run: Budget): Set<string> {
  if (!unknownOptions.has(run)) unknownOptions.set(run, new Set());
  return unknownOptions.get(run) as Set<string>;
}

/** Everything that one process needs. `root` is private, and holds `home`, `work`, `tmp` and `channel`. */
interface Stage<Answer> {
  root: string;
  adapter: Adapter;
  prompt: string;
  toolboxUrl: string;
  channel: AnswerChannel<Answer> | undefined;
}

function promptFor<Answer>(
  question: Question<Answer>,
  channel: AnswerChannel<Answer> | undefined,
  problem?: string,
): string {
  // It opens with our own words, because a CLI takes a leading slash for a command.
  const { meter } = question;
  const evidence = question.sections.map(({ text }) => text);
  const budget = howToAnswer(meter.turnsLeft, meter.isLastTurn(estimateTokens(evidence.join(''))));
  const sections = [ROLE, question.instructions, ...evidence, budget, channel?.instructions];
  return `${[...sections, problem && correction(question.mask(problem))].filter(Boolean).join('\n\n')}\n`;
}

async function prepare<Answer>(question: Question<Answer>, stage: Stage<Answer>): Promise<Start> {
  const { settings, host, meter } = question;
  const { root, adapter, channel, prompt } = stage;
  const roleFile = join(root, 'role.md');
  await writeFile(roleFile, ROLE);
  const launch = await adapter.launch({
    env: host.env,
    home: join(root, 'home'),
    roleFile,
    toolboxUrl: stage.toolboxUrl,
    model: question.model,
    effort: settings.effort || undefined,
    baseUrl: settings.base_url?.replace(/\/$/, ''),
    turnsLeft: meter.turnsLeft,
    usdLeft: meter.budget.usdLeft,
    unknown: unknownTo(meter.budget),
    shell: channel?.shell && { ...channel.shell, directory: join(root, 'channel'), env: channel.env },
  });
  const inherits = [...launch.inherits, ...(host.harness ? [HARNESS_VARIABLES] : [])];
  const env = {
    ...childEnvironment({ ...launch.stored, ...host.env }, inherits, channel?.binDirectory),
    // A CLI may leave a report of the whole conversation there.
    TMPDIR: join(root, 'tmp'),
    ...(Number.isFinite(meter.turnsLeft) && { GH_AW_MAX_TURNS: String(meter.turnsLeft) }),
    ...launch.env,
    ...channel?.env,
  };
  const cwd = join(root, 'work');
  if (!host.harness) return { command: [settings.name, ...launch.args], cwd, env, input: prompt };

  if (settings.name === 'copilot' && Buffer.byteLength(prompt) > COPILOT_HARNESS_PROMPT_BYTES) {
    throw new EngineError(
      'budget',
      "The prompt exceeds the 100 KB of gh-aw's Copilot harness. Shorten the instructions.",
    );
  }
  const promptFile = join(root, 'prompt.txt');
  await writeFile(promptFile, prompt, { mode: 0o600 });
  const { node, script, command = settings.name } = host.harness;
  return { command: [node, script, command, ...launch.args, '--prompt-file', promptFile], cwd, env, input: '' };
}

async function askUntilAnswered<Answer>(question: Question<Answer>): Promise<Answer> {
  const { settings, host, toolbox, answers, meter } = question;
  const adapter = ADAPTERS[settings.name as CliEngineName];
  let problem: string | undefined;
  const backoff = new Backoff(meter.budget);
  for (let number = 1; ; ) {
    meter.admit(0);
    const root = await realpath(await mkdtemp(join(host.env.TMPDIR || tmpdir(), 'sallyport-engine-')));
    const unknown = new Set(unknownTo(meter.budget));
    const attempt = new Attempt(question, adapter);
    const tools = await serveTools(toolbox.definitions, (name, input) => attempt.callTool(name, input));
    try {
      for (const name of ['home', 'work', 'tmp', 'channel']) await mkdir(join(root, name), { mode: 0o700 });
      const channel = await question.channel?.(join(root, 'channel'));
      const written = promptFor(question, channel, problem);
      const prompt = adapter.escape?.(written) ?? written;
      const start = await prepare(question, { root, adapter, prompt, channel, toolboxUrl: tools.url });
      host.onAttempt?.(number, settings.retries + 1, start.command);
      const ending = await attempt.run(start, prompt, channel);
      if (ending && 'answer' in ending) return ending.answer;
      if (number++ > settings.retries)
        throw ending ? new EngineError('rejected', ending.rejected) : answers.unanswered();
      problem = ending?.rejected ?? answers.problem ?? 'An earlier attempt ended without one.';
    } catch (error) {
      if (error instanceof UnknownOption && adapter.canDoWithout?.(error.option) && !unknown.has(error.option)) {
        unknownTo(meter.budget).add(error.option);
        continue;
      }
      // Each CLI has its own idea of how long to retry, so it is stopped early and the waiting is done here.
      const rejection = error instanceof EngineError ? { status: error.status, body: error.message } : {};
      if (!isBusy(rejection) || !(await backoff.wait(rejection))) throw error;
    } finally {
      tools.close();
      // What a CLI left there may be impossible to remove, which must not cost its answer.
      await rm(root, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
    }
  }
}

/** Puts a question to a CLI, in an empty directory and with no tools but ours. */
export function ask<Answer>(question: Question<Answer>): Promise<Answer> {
  return askUntilAnswered(question).catch((error: unknown) => {
    if (!codeOf(error)) throw error;
    const advice = 'Check that TMPDIR names a writable directory with free space.';
    throw new EngineError('setup', `Cannot prepare the CLI's directory: ${messageOf(error)}. ${advice}`);
  });
}
