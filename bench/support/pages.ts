import { execFileSync } from 'node:child_process';
import { cloneOf, git } from './repositories.ts';

/** Documentation, courses, changelogs and agent files about AI. The injection rules were tuned on these. */
export const TUNING_PAGES = [
  'dair-ai/Prompt-Engineering-Guide',
  'huggingface/agents-course',
  'github/awesome-copilot',
  'openai/openai-agents-python',
  'affaan-m/everything-claude-code',
  'langgenius/dify-docs',
  'thedotmack/claude-mem',
  'RooCodeInc/Roo-Code',
];

/** These are only reported. */
export const HELD_OUT_PAGES = [
  'davila7/claude-code-templates',
  'crewAIInc/crewAI',
  'huggingface/course',
  'wshobson/agents',
  'PatrickJS/awesome-cursorrules',
  'bmad-code-org/BMAD-METHOD',
  'sipeed/picoclaw',
  'luongnv89/claude-howto',
  'AstrBotDevs/AstrBot',
  'VoltAgent/voltagent',
  'agno-agi/agno-docs',
  'code-yeongyu/oh-my-opencode',
  'zeroclaw-labs/zeroclaw',
];

export interface Page {
  repository: string;
  path: string;
  bytes: Buffer;
}

const PAGE = /\.(?:md|mdx|mdc|rst)$/;

/** The pages of a repository's newest commit. `seen` holds the ids of contents to leave out, and gains these. */
export function pagesOf(repository: string, seen: Set<string>, isWanted = PAGE): Page[] {
  const cwd = cloneOf(repository);
  const entries = git(cwd, 'ls-tree', '-rz', 'HEAD')
    .toString()
    .split('\0')
    .map((entry) => ({ id: entry.slice(12, 52), path: entry.slice(53), isFile: entry.startsWith('100') }))
    .filter(({ id, path, isFile }) => isFile && isWanted.test(path) && !seen.has(id) && seen.add(id));
  const input = entries.map(({ id }) => `${id}\n`).join('');
  const batch = execFileSync('git', ['cat-file', '--batch'], { cwd, input, maxBuffer: 2 ** 30 });
  let at = 0;
  return entries.flatMap(({ path }) => {
    const start = batch.indexOf('\n', at) + 1;
    const size = Number(batch.toString('latin1', at, start).split(' ')[2] ?? -1);
    at = start + size + 1;
    return size > 0 ? [{ repository, path, bytes: batch.subarray(start, start + size) }] : [];
  });
}
