import { resolve, sep } from 'node:path';
import type { KnownSecret } from '../scan/known-secrets.ts';
import { containsSecret } from '../scan/secrets.ts';
import { nameImpliedBy } from '../scan/unnamed.ts';
import { stringOf } from './command/content.ts';
import type { HookEvent } from './event.ts';

/** The keys in the files that a tool call names, where only the file's path shows that its content is one. */
export function keysNamedBy({ action, cwd }: Pick<HookEvent, 'action' | 'cwd'>): KnownSecret[] {
  const given =
    action.kind === 'local'
      ? [action.path ?? '']
      : action.kind === 'command'
        ? action.command.split(/[\s"'<>;|&()]+/)
        : [];
  return given.flatMap((name) => {
    if (!name.endsWith('.key')) return [];
    const path = resolve(cwd, name);
    const implied = nameImpliedBy(path.replaceAll(sep, '/'));
    const value = implied && stringOf([{ kind: 'file', path }]);
    return value && containsSecret(implied + value) ? { name, value } : [];
  });
}
