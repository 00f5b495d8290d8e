import { AGENTS } from '../../config/hook-files.ts';
import { answerEvent } from '../../hook/hook.ts';
import { decodeText } from '../../text/decode.ts';
import { UserError } from '../../text/errors.ts';
import { logLine } from '../../text/log.ts';
import { defineCommand, EXIT } from '../command.ts';
import type { Io } from '../io.ts';
import { readPiped } from '../piped.ts';

/** @limit One event that an agent sends to a hook | The tool call is refused. */
const MAX_EVENT_BYTES = 256 * 1024 * 1024;

const readInput = async (io: Io): Promise<string> =>
  decodeText(await readPiped(io.blockingStdin ?? io.stdin, MAX_EVENT_BYTES, 'Send less in one tool call.'));

/** Git cannot ask, and people use it too, so the policy only warns here. */
async function runGitHook([name, remote = 'origin']: string[], io: Io): Promise<number> {
  if (name !== 'pre-commit' && name !== 'pre-push') {
    throw new UserError('--agent git needs the name of the hook.', 'Add pre-commit, or pre-push "$@".');
  }
  const { judgeCommit, judgePush } = await import('../../hook/git-hooks.ts');
  const context = { cwd: io.cwd, env: io.env };
  const decision = await (name === 'pre-commit'
    ? judgeCommit(context)
    : judgePush(await readInput(io), remote, context));
  if (decision) io.stderr.write(`${decision.reason}\n`);
  return decision?.verdict === 'deny' ? EXIT.blocked : EXIT.passed;
}

export default defineCommand({
  operands: '[pre-commit | pre-push REMOTE]',
  flags: {
    agent: {
      type: 'string',
      choices: [...AGENTS, 'git'],
      help: 'Whose event is on stdin, and whose protocol to answer in',
    },
    timeout: {
      type: 'string',
      value: 'SECONDS',
      default: '25',
      help: "Refuse a publishing command after this long; keep it below the agent's own timeout",
    },
  },
  examples: ['sallyport hook --agent claude < event.json', 'sallyport hook --agent git pre-commit'],
  async run({ agent, timeout }, operands, io) {
    if (!agent) throw new UserError('hook needs --agent.', 'Run "sallyport init hooks" to install it for your agents.');
    if (agent === 'git') return runGitHook(operands, io);
    const timeoutMs = Number(timeout) * 1000;
    if (!(timeoutMs > 0 && timeoutMs < 2 ** 31))
      throw new UserError('--timeout needs a number of seconds.', 'For example: 25');
    const { reply, failure } = await answerEvent(await readInput(io), { agent, cwd: io.cwd, env: io.env, timeoutMs });
    // Copilot refuses the tool after any exit code but 0, and Cursor expects JSON every time.
    if (failure) io.stderr.write(`${logLine(`Sallyport did not judge this event: ${failure}`)}\n`);
    if (reply || agent === 'cursor') io.stdout.write(`${JSON.stringify(reply ?? {})}\n`);
    return EXIT.passed;
  },
});
