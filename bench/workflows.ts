// Findings and time of `sallyport check` beside zizmor. WORKFLOWS names a folder with one checkout in each subfolder;
// without it, this repository is used. Certain findings are listed on stderr, to be read.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { WorkflowFiles } from '../src/check/files.ts';
import type { Report } from '../src/scan/finding.ts';
import { jobsOf } from '../src/workflow/walk.ts';
import { tool } from '../test/support/tools.ts';
import { printTable, SCRATCH } from './support/measure.ts';

interface PeerFinding {
  ident: string;
  determinations: { severity: string; confidence: string };
}

const ROOT = join(import.meta.dirname, '..');
const folder = process.env.WORKFLOWS;
const repositories = (folder ? readdirSync(folder).map((name) => resolve(folder, name)) : [ROOT]).filter((path) =>
  existsSync(join(path, '.github/workflows')),
);

const ours = (path: string): string[] => [
  process.execPath,
  join(ROOT, 'dist/sallyport.cjs'),
  'check',
  path,
  '--format',
  'json',
];
const peer = (path: string): string[] => [tool('zizmor'), '--offline', '--no-config', '--format', 'json', path];

const counts = new Map<string, number>();
function add(name: string, amount = 1): void {
  counts.set(name, (counts.get(name) ?? 0) + amount);
}

/** Runs a tool once, and counts its processor time. */
function output(name: string, command: string[]): string {
  const times = join(SCRATCH, 'times.txt');
  const env = { PATH: process.env.PATH, HOME: SCRATCH };
  const timed = ['-q', '-f', '%U %S', '-o', times, ...command];
  const { stdout } = spawnSync('/usr/bin/time', timed, { encoding: 'utf8', env, maxBuffer: 2 ** 30 });
  for (const seconds of readFileSync(times, 'utf8').split(' ')) add(`time: ${name}, ms of CPU`, 1000 * Number(seconds));
  return stdout;
}

for (const path of repositories) {
  const files = new WorkflowFiles(path);
  for (const workflow of files.workflows) {
    add('input: workflows');
    add('input: bytes', readFileSync(join(path, workflow.path)).length);
    if (jobsOf(workflow, files).some(({ steps }) => steps.some(({ agent }) => agent)))
      add('input: workflows with agents');
  }
  const { findings, unexamined }: Report = JSON.parse(output('sallyport', ours(path)));
  add('sallyport: unexamined', unexamined.length);
  for (const { confidence, rule, file, line, excerpt } of findings) {
    add(`sallyport: ${confidence} ${rule}`);
    if (confidence === 'certain') console.error(`${join(path, file)}:${line} ${rule} ${excerpt}`);
  }
  const theirs = output('zizmor', peer(path));
  if (theirs === '') add('zizmor: repositories with no result');
  for (const { ident, determinations } of JSON.parse(theirs || '[]') as PeerFinding[]) {
    add('zizmor: all findings');
    if (determinations.severity === 'High') add(`zizmor: high ${ident}`);
  }
}

const rows = [...counts].sort().map(([name, count]) => [name, Math.round(count)]);
printTable([`${repositories.length} repositories, one process each`, 'Total'], rows);
