import * as z from 'zod';
import { isAtLeast, isBot, roleOf } from '../../github/roles.ts';
import { UserError } from '../../text/errors.ts';
import { logLine } from '../../text/log.ts';
import { defineCommand, EXIT } from '../command.ts';
import { setOutputs } from '../runner.ts';
import { openStage, readEvent } from '../stage.ts';

const account = z.object({ login: z.string(), type: z.string().optional() });
const eventSchema = z.object({ sender: account, issue: z.object({ user: account.nullish() }).optional() });

export default defineCommand({
  flags: {},
  examples: ['GITHUB_EVENT_NAME=issues GITHUB_EVENT_PATH=event.json sallyport authorize'],
  async run(_flags, _operands, io) {
    const event = eventSchema.safeParse((await readEvent(io)).payload);
    if (!event.success)
      throw new UserError('The event names no sender.', 'Run this on "issues" or "workflow_dispatch".');
    const { sender, issue } = event.data;
    // An app has no role. To label another's issue or to start a workflow, it must have been given that right.
    const allowed = isBot(sender)
      ? sender.login !== issue?.user?.login
      : isAtLeast(await roleOf(openStage(io).github, sender.login), 'triage');
    const verdict = allowed
      ? 'may start the agent.'
      : 'may not start the agent: that takes the role "triage" or higher.';
    io.stdout.write(`${logLine(`${sender.login} ${verdict}`)}\n`);
    await setOutputs(io, { allowed });
    return EXIT.passed;
  },
});
