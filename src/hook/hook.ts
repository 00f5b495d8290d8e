import type { Agent } from '../config/hook-files.ts';
import { messageOf } from '../text/errors.ts';
import type { Decision, HookContext, HookEvent, Notice } from './event.ts';
import { canMask, refusalOf, replyTo } from './protocols.ts';
import { readEvent } from './read-event.ts';
import { mayPublish, needsLookBefore } from './screen.ts';

export interface HookOptions extends Pick<HookContext, 'env'> {
  agent: Agent;
  cwd: string;
  /** Every agent runs the tool when its own wait ends, so ours must end first. */
  timeoutMs: number;
}

export interface HookResult {
  /** JSON for the agent. Without it the hook says nothing. */
  reply?: object | undefined;
  /** Why the event could not be judged, where the tool may run all the same. */
  failure?: string;
}

const unjudged = (cause: string): string =>
  `Sallyport could not judge what this would publish, so it was not run: ${cause}`;

async function withDeadline<T>(milliseconds: number, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const expiry = new Promise<never>((_, reject) => {
    timer = setTimeout(() => {
      const error = new Error(`judging it took more than ${milliseconds / 1000} seconds. Publish less at a time.`);
      reject(error);
      controller.abort(error);
    }, milliseconds);
  });
  return Promise.race([expiry, work(controller.signal)]).finally(() => clearTimeout(timer));
}

async function judge(event: HookEvent, { agent, env, timeoutMs }: HookOptions): Promise<Decision | Notice | undefined> {
  if (event.phase === 'before') {
    if (!(await needsLookBefore(event, env))) return undefined;
    return withDeadline(timeoutMs, async (signal) => (await import('./before.ts')).judgeBefore(event, { env, signal }));
  }
  if (event.action.kind === 'edit' || !event.output) return undefined;
  const { judgeAfter } = await import('./after.ts');
  return withDeadline(timeoutMs, (signal) => judgeAfter(event, { env, signal }, canMask(agent, event)));
}

/** Judges one event of an agent. It never throws: a failure stops what may publish, and nothing else. */
export async function answerEvent(json: string, options: HookOptions): Promise<HookResult> {
  let event: HookEvent | undefined;
  try {
    event = readEvent(json, options.cwd);
    const answer = event && (await judge(event, options));
    return { reply: event && answer && replyTo(options.agent, event, answer) };
  } catch (error) {
    const cause = event ? messageOf(error) : 'the event on stdin is not JSON of the kind that the agent sends.';
    const { phase = 'before', action = { kind: 'command', command: json } as const } = event ?? {};
    const publishes = action.kind === 'remote' || (action.kind === 'command' && mayPublish(action.command));
    if (phase === 'after' || !publishes) return { failure: cause };
    const { maskSecrets } = await import('../scan/secrets.ts');
    return { reply: refusalOf(options.agent, unjudged(maskSecrets(cause))) };
  }
}
