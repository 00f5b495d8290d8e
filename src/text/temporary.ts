import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { builtin } from './builtins.ts';

const REMOVAL_ATTEMPTS = 5;

const folders = new Set<string>();
let beforeFirst: (() => void) | undefined;

/** Lets a program prepare for signals only if it comes to have something to remove. */
export function beforeFirstTemporaryFolder(prepare: () => void): void {
  beforeFirst = prepare;
}

export function makeTemporaryFolder(prefix: string): string {
  beforeFirst?.();
  beforeFirst = undefined;
  const folder = mkdtempSync(join(builtin('node:os').tmpdir(), prefix));
  folders.add(folder);
  return folder;
}

export function removeTemporaryFolder(folder: string): void {
  for (let attempt = 1; ; attempt++) {
    try {
      rmSync(folder, { recursive: true, force: true, maxRetries: 1 });
      folders.delete(folder);
      return;
    } catch (error) {
      // A child process that is still ending may add a file, and Node's own retries do not list the folder again.
      if (attempt === REMOVAL_ATTEMPTS) throw error;
    }
  }
}

export function removeTemporaryFolders(): void {
  for (const folder of folders) removeTemporaryFolder(folder);
}
