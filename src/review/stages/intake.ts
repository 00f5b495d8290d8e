import * as z from 'zod';
import { UserError } from '../../text/errors.ts';
import { runIntake } from '../intake/intake.ts';
import type { Problem } from '../result.ts';
import { outlineOf } from '../subject.ts';
import { type Site, withSubject } from './objects.ts';
import { proposalOf, readOpenPulls } from './pulls.ts';
import type { WebhookEvent } from './runs.ts';

const payloadSchema = z.object({ pull_request: z.object({ number: z.int() }) });

/** The contributor's quick answer; nothing later relies on it. Gives nothing if there is no pull request to check. */
export async function intakeStage(site: Site, { name, payload }: WebhookEvent): Promise<Problem[] | undefined> {
  if (name !== 'pull_request') return undefined;
  const number = payloadSchema.safeParse(payload).data?.pull_request.number;
  if (number === undefined) throw new UserError('The event names no pull request.', 'Check GITHUB_EVENT_PATH.');
  const open = await readOpenPulls(site.github);
  const pull = open.find((candidate) => candidate.number === number);
  if (!pull || pull.draft) return undefined;
  return withSubject(site, { base: pull.base.ref, head: pull.head.sha }, async (subject) => {
    return (await runIntake(subject, proposalOf(site.github, pull, open), await outlineOf(subject))).problems;
  });
}
