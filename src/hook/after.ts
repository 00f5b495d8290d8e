// Looks at a tool's result before the agent reads it. This runs after every tool, so most results go no further.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { userSettingsOf } from '../config/hook-files.ts';
import { CONFIG_PATH } from '../config/source.ts';
import { checkoutAround } from '../git/checkout.ts';
import { containsSecret } from '../scan/secrets.ts';
import { type Action, type HookContext, type HookEvent, type Notice, stringsIn } from './event.ts';
import { Memory } from './memory.ts';
import { fetchesText } from './screen.ts';

const isFromStrangers = (action: Action): boolean =>
  action.kind === 'remote' || (action.kind === 'command' && fetchesText(action.command));

/** Only a hint that the trusted settings are worth loading, so here the working tree's copy will do. */
function mayHaveOwnShapes(cwd: string, env: HookContext['env']): boolean {
  return [join(checkoutAround(cwd) ?? cwd, CONFIG_PATH), userSettingsOf(env)].some((path) => {
    try {
      return readFileSync(path, 'latin1').includes('prefix');
    } catch {
      return false;
    }
  });
}

export async function judgeAfter(
  event: HookEvent,
  context: HookContext,
  canMask: boolean,
): Promise<Notice | undefined> {
  const { action, output, cwd } = event;
  const memory = new Memory(event, context.env);
  const fromStrangers = isFromStrangers(action);
  const mayNameKey = stringsIn(action).some((text) => text.includes('.key'));
  const keys = mayNameKey ? (await import('./key-files.ts')).keysNamedBy(event) : [];
  const needsLook =
    keys.length > 0 ||
    fromStrangers ||
    memory.digests().size > 0 ||
    stringsIn(output).some((text) => containsSecret(text)) ||
    mayHaveOwnShapes(cwd, context.env);
  return needsLook
    ? (await import('./result.ts')).judgeResult(event, context, { memory, fromStrangers, canMask, keys })
    : undefined;
}
