import type { Behaviour } from './behaviour.ts';
import { decodeAndRun } from './decode-and-run.ts';
import { destruction } from './destruction.ts';
import { downloadAndRun } from './download-and-run.ts';
import { exfiltration } from './exfiltration.ts';
import { miner } from './miner.ts';
import { persistence } from './persistence.ts';
import { remoteShell } from './remote-shell.ts';
import { requestInjection } from './request-injection.ts';
import { runnerAbuse } from './runner-abuse.ts';
import { unattendedAgent } from './unattended-agent.ts';

export const BEHAVIOURS: readonly Behaviour[] = [
  downloadAndRun,
  decodeAndRun,
  exfiltration,
  remoteShell,
  requestInjection,
  persistence,
  runnerAbuse,
  destruction,
  miner,
  unattendedAgent,
];
