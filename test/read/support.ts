import { scan } from '../../src/library/library.ts';
import type { ScanOptions } from '../../src/library/options.ts';
import { type Files, scratch } from '../support/scratch.ts';

/** What blocks and what was not examined, each as a short line. */
export async function outcome(options: ScanOptions) {
  const { findings, unexamined } = await scan({ env: { PATH: process.env.PATH }, ...options });
  return {
    blocks: findings
      .filter(({ confidence }) => confidence === 'certain')
      .map(({ rule, path }) => `${rule} ${path}`)
      .sort(),
    unread: unexamined.map(({ path, reason }) => `${path}: ${reason}`),
  };
}

export const outcomeOfFiles = (files: Files) => outcome({ cwd: scratch(files), paths: ['.'] });

export const CLEAN = { blocks: [], unread: [] };
export const blocking = (...blocks: string[]) => ({ blocks: blocks.sort(), unread: [] });
export const tokenIn = (path: string) => `secret/github-token ${path}`;
export const hookIn = (path: string) => `patch/download-and-run ${path}`;
