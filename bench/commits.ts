// How many real commits block. It lists each of them, to be read. Other repositories can be named as arguments.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import type { Report } from '../src/scan/finding.ts';
import { printTable } from './support/measure.ts';
import { cloneOf, git, HELD_OUT, LOOK_ALIKES, TUNING } from './support/repositories.ts';

const NEWEST = 2000;

function scanHistory(name: string): { commits: number; blocked: number; unexamined: number } {
  const cwd = cloneOf(name);
  const count = LOOK_ALIKES[name] ?? NEWEST;
  const newest = git(cwd, 'rev-list', '--topo-order', `--max-count=${count + 1}`, 'HEAD')
    .toString()
    .split('\n');
  const range = newest[count] ? `${newest[count]}..HEAD` : 'HEAD';
  const command = [join(import.meta.dirname, '../dist/sallyport.cjs'), 'scan', '--git', range, '--format'];
  const scan = (format: string): string =>
    spawnSync(process.execPath, [...command, format], { cwd, encoding: 'utf8', maxBuffer: 2 ** 30 }).stdout;
  const { findings, unexamined }: Report = JSON.parse(scan('json'));
  const certain = findings.filter(({ confidence }) => confidence === 'certain');
  // A flow that several commits build up names none of them, and counts once for its file.
  const blocked = new Map(certain.map((finding) => [finding.commit ?? finding.path, finding]));
  for (const { commit, rule, path, line, excerpt } of blocked.values()) {
    console.error(`${name} ${commit?.slice(0, 10)} ${rule} ${path ?? 'message'}:${line} ${excerpt ?? ''}`);
  }
  for (const { path, reason } of unexamined) console.error(`${name} unexamined ${path}: ${reason}`);
  // Where git stopped early, only the commits that were read count.
  const read = unexamined.length > 0 ? /in ([\d,]+) commits/.exec(scan('text'))?.[1].replaceAll(',', '') : undefined;
  const commits = Number(read ?? git(cwd, 'rev-list', '--count', range));
  return { commits, blocked: blocked.size, unexamined: unexamined.length };
}

const named = process.argv.slice(2);
const sets =
  named.length > 0
    ? { Named: named }
    : { Tuning: TUNING, 'Held out': HELD_OUT, 'Look-alikes': Object.keys(LOOK_ALIKES) };
printTable(
  ['Repositories', 'Commits', 'Blocked', 'In 1,000', 'Files unexamined'],
  Object.entries(sets).map(([set, names]) => {
    const results = names.map(scanHistory);
    const [commits, blocked, unexamined] = (['commits', 'blocked', 'unexamined'] as const).map((key) =>
      results.reduce((sum, result) => sum + result[key], 0),
    );
    return [`${set} (${names.length})`, commits, blocked, ((1000 * blocked) / commits).toFixed(2), unexamined];
  }),
);
