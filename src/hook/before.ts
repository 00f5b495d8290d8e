// A tool call that got past the prefilter. Many commands turn out to publish nothing, and then no rule is loaded.
import { readCommand } from './command/read.ts';
import type { Decision, HookContext, HookEvent } from './event.ts';
import { Memory } from './memory.ts';
import { MASK, mayMatchPatchRule } from './screen.ts';
import { guardedAmong } from './tampering.ts';

export async function judgeBefore(event: HookEvent, context: HookContext): Promise<Decision | undefined> {
  const { action, cwd, hasLastingShell } = event;
  const options = { ...context, cwd, hasLastingShell, digests: new Memory(event, context.env).digests() };
  if (action.kind === 'edit') return (await import('./judge.ts')).judgeEdit(action, options);
  if (action.kind === 'remote') return (await import('./judge.ts')).judgeRemote(action, options);
  if (action.kind === 'local') return undefined;
  const effects = readCommand(action.command, options);
  const { publications, tampering, touched } = effects;
  const concerns = publications.length + tampering.size + guardedAmong(touched, options).length + options.digests.size;
  if (concerns === 0 && !action.command.includes(MASK) && !(await mayMatchPatchRule(action.command))) return undefined;
  return (await import('./judge.ts')).judgeCommand(action.command, effects, options);
}
