import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const SCRATCH = mkdtempSync(join(tmpdir(), 'sallyport-bench-'));
process.on('exit', () => rmSync(SCRATCH, { recursive: true, force: true }));

export interface Measurement {
  milliseconds: number;
  megabytes: number;
  code: number | null;
}

/** A shell holds the clock, since forking a benchmark that has its inputs in memory takes 10 ms or more. */
const TIMED =
  'start=$EPOCHREALTIME; /usr/bin/time -q -f %M -o "$0" "$@"; code=$?; echo $start $EPOCHREALTIME >>"$0"; exit $code';

function once(command: readonly string[], cwd: string): Measurement {
  const report = join(SCRATCH, 'time.txt');
  rmSync(report, { force: true });
  const { status } = spawnSync('bash', ['-c', TIMED, report, ...command], {
    cwd,
    env: { PATH: process.env.PATH, HOME: SCRATCH },
    stdio: 'ignore',
  });
  const [kibibytes, start, end] = readFileSync(report, 'utf8').trim().split(/\s/).map(Number);
  if (end === undefined) throw new Error('The benchmarks need GNU time and bash 5.');
  return { milliseconds: (end - start) * 1000, megabytes: (kibibytes * 1024) / 1e6, code: status };
}

/** Whole-process medians. The commands take turns, so that a busy moment hits them alike; slow ones run less often. */
export function measure(commands: readonly (readonly string[])[], cwd = SCRATCH, rounds = 15): Measurement[] {
  const runs = commands.map((): Measurement[] => []);
  for (let round = 0; round < rounds; round++) {
    commands.forEach((command, at) => {
      const spent = runs[at].reduce((sum, { milliseconds }) => sum + milliseconds, 0);
      if (spent < 10_000) runs[at].push(once(command, cwd));
    });
  }
  return runs.map((all) => all.sort((a, b) => a.milliseconds - b.milliseconds)[all.length >> 1]);
}

export function printTable(header: readonly string[], rows: readonly (readonly (string | number)[])[]): void {
  for (const row of [header, header.map(() => '---'), ...rows]) console.log(`| ${row.join(' | ')} |`);
}
