import * as z from 'zod';
import { UserError } from '../../text/errors.ts';
import { MAX_INSTRUCTION_LENGTH, TASK_NAMES } from '../tasks.ts';

const user = z.object({ login: z.string(), type: z.string().optional() });
const body = z.string().nullish();
const issue = z.object({ number: z.int().positive(), body, pull_request: z.unknown().optional() });
const common = {
  action: z.string().optional(),
  sender: user,
  repository: z.object({ fork: z.boolean().optional() }).optional(),
};

/** A manual run gives every input as text, and an empty one for a field left blank. */
const input = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>> =>
  z.preprocess((value) => String(value ?? '').trim() || undefined, schema);

const inputs = z.object({
  issue: input(
    z
      .string({ error: 'give the number of an issue or a discussion.' })
      .regex(/^#?[1-9]\d{0,8}$/, 'write a number.')
      .transform((text) => Number(text.replace('#', ''))),
  ),
  mode: input(z.enum(TASK_NAMES).exclude(['maintainer-question']).default('triage')),
  dry_run: input(z.stringbool().default(true)),
  instruction: input(z.string().max(MAX_INSTRUCTION_LENGTH).optional()),
  override: input(z.stringbool().default(false)),
});

const event = z.discriminatedUnion('name', [
  z.object({
    ...common,
    name: z.literal('issues'),
    issue,
    changes: z.object({ body: z.object({ from: body }).optional() }).optional(),
  }),
  z.object({ ...common, name: z.literal('issue_comment'), issue, comment: z.object({ id: z.int() }) }),
  z.object({ ...common, name: z.literal('discussion'), discussion: z.object({ number: z.int().positive() }) }),
  z.object({ ...common, name: z.literal('workflow_dispatch'), inputs }),
  z.object({ ...common, name: z.literal('schedule'), sender: user.optional(), forDiscussions: z.boolean() }),
]);

export type Event = z.output<typeof event>;
export type EventNamed<Name extends Event['name']> = Extract<Event, { name: Name }>;

const ACTIONS: Record<string, readonly (string | undefined)[]> = {
  issues: ['opened', 'edited'],
  issue_comment: ['created'],
  discussion: ['created'],
  workflow_dispatch: [undefined],
  schedule: [undefined],
};

/** Nothing for a kind of event that the assistant has no use for. */
export function parseEvent(
  { name, payload }: { name: string; payload: unknown },
  forDiscussions = false,
): Event | undefined {
  if (!Object.hasOwn(ACTIONS, name)) return undefined;
  const parsed = event.safeParse(Object.assign({}, payload, { name, forDiscussions }));
  if (parsed.success) return ACTIONS[name]?.includes(parsed.data.action) ? parsed.data : undefined;
  const problems = parsed.error.issues.map(({ path, message }) => `${z.core.toDotPath(path)}: ${message}`);
  const advice =
    name === 'workflow_dispatch' ? "Correct the run's inputs." : "Give the webhook's payload as GitHub sent it.";
  throw new UserError(`The "${name}" event cannot be used. ${problems.join(' ')}`, advice);
}
