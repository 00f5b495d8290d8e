import './guard.ts';
import { basename } from 'node:path';
import type { Io } from '../io.ts';
import { main } from '../main.ts';

function isSallyport([first, second]: string[]): boolean {
  // Each program restarts itself for one command, by a path with links resolved and so under any name.
  if (first === 'report-result') return false;
  return (first === 'replay' && second === 'detector') || basename(process.argv0) === 'sallyport';
}

async function program(args: string[], io: Io): Promise<number> {
  if (isSallyport(args)) return (await import('../sallyport.ts')).sallyport(args, io);
  return (await import('../../threat-detect/main.ts')).threatDetect(args, io);
}

void main(program, process.argv.slice(2), [process.execPath]);
