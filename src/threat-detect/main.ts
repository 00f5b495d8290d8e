import type { Io } from '../cli/io.ts';

/** The `threat-detect` program. Each mode loads only its own code. */
export async function threatDetect(args: string[], io: Io): Promise<number> {
  if (args[0] === 'conclude') return (await import('./conclude.ts')).conclude(args.slice(1), io);
  if (args[0] === 'report-result') return (await import('./report-result.ts')).reportResult(args.slice(1), io);
  return (await import('./run.ts')).run(args, io);
}
