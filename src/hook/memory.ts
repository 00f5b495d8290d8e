// What a conversation has read in hidden text, as digests in a file that only its user can read.
import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { conversationsOf } from '../config/hook-files.ts';
import type { HookContext, HookEvent } from './event.ts';

/** @limit How long a conversation's digests of hidden text are kept after the last one | They are deleted. */
const MEMORY_SECONDS = 24 * 60 * 60;
/** Marks a line that takes a digest back. Hooks can run side by side, so the file is only ever appended to. */
const FORGET = '!';

const isExpired = (path: string): boolean | undefined => {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats && Date.now() - stats.mtimeMs > MEMORY_SECONDS * 1000;
};

export class Memory {
  readonly #path: string | undefined;

  constructor({ conversation }: Pick<HookEvent, 'conversation'>, env: HookContext['env']) {
    this.#path = conversation && join(conversationsOf(env), conversation.replace(/[^\w-]/g, '_').slice(-128));
  }

  digests(): Set<string> {
    const digests = new Set<string>();
    const expired = this.#path === undefined ? undefined : isExpired(this.#path);
    if (this.#path === undefined || expired === undefined) return digests;
    if (expired) rmSync(this.#path, { force: true });
    for (const line of expired ? [] : readFileSync(this.#path, 'utf8').split('\n')) {
      if (line.startsWith(FORGET)) digests.delete(line.slice(1));
      else if (line !== '') digests.add(line);
    }
    return digests;
  }

  update(added: readonly string[], forgotten: readonly string[]): void {
    if (this.#path === undefined || added.length + forgotten.length === 0) return;
    const folder = dirname(this.#path);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const name of readdirSync(folder))
      if (isExpired(join(folder, name))) rmSync(join(folder, name), { force: true });
    const lines = [...forgotten.map((digest) => FORGET + digest), ...added];
    appendFileSync(this.#path, `${lines.join('\n')}\n`, { mode: 0o600 });
  }
}
