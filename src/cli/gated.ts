import { resolve } from 'node:path';
import { parseSettings, type Settings } from '../config/schema.ts';
import { CONFIG_PATH } from '../config/source.ts';
import { HeldError } from '../gate/errors.ts';
import { Gate, type Result } from '../gate/gate.ts';
import type { Grant } from '../gate/grant.ts';
import { Ledger } from '../gate/ledger/ledger.ts';
import type { TextPolicy } from '../markdown/policy.ts';
import { messageOf } from '../text/errors.ts';
import { logLine } from '../text/log.ts';
import { splitRepository } from '../text/repository.ts';
import type { FlagValues } from './command.ts';
import type { Io } from './io.ts';
import { setOutputs } from './runner.ts';
import type { Stage } from './stage.ts';

export const GATE_FLAGS = {
  'dry-run': { type: 'boolean', help: 'Print the plan and write nothing to GitHub' },
  ledger: { type: 'string', value: 'FILE', help: 'Add the audit records to this file' },
} as const;

function print(io: Io, { action, target, outcome, content, error }: Result): void {
  const shown = outcome === 'planned' && content ? content.trimEnd().split('\n') : [];
  const lines = [`${outcome} ${action.kind} ${target}`, ...shown.map((line) => `  | ${line}`)];
  io.stdout.write(lines.map((line) => `${logLine(line)}\n`).join(''));
  const isWarning = (action.optional && outcome === 'failed') || error instanceof HeldError;
  if (isWarning) io.stderr.write(`${logLine(`warning: ${messageOf(error)}`)}\n`);
}

async function openLedger({ io, github }: Stage, name: string, { audit }: Settings, file?: string): Promise<Ledger> {
  const { env } = io;
  const origin = {
    repository: github.repository,
    run: env.GITHUB_RUN_ID ? `${env.GITHUB_RUN_ID}.${env.GITHUB_RUN_ATTEMPT || 1}` : null,
    stage: name,
    identity: github.login,
    actor: env.GITHUB_TRIGGERING_ACTOR || env.GITHUB_ACTOR || null,
    accountable: audit.accountable ?? splitRepository(github.repository).owner,
  };
  const ledger = new Ledger(origin, () => new Date());
  if (file) await ledger.continueIn(resolve(io.cwd, file));
  return ledger;
}

/** Opens the gate for one stage, prints each result, and prints the ledger's tip however the work ends. */
export async function withGate<T>(
  stage: Stage,
  flags: FlagValues<typeof GATE_FLAGS>,
  { grant, text }: { grant: Grant; text?: TextPolicy },
  work: (gate: Gate) => Promise<T>,
): Promise<T> {
  const { io, github, connection } = stage;
  // Broken settings must not keep a stage from posting the status that says so.
  const settings = await stage.settings().catch((error: unknown) => {
    if (grant.contexts) return parseSettings('', CONFIG_PATH);
    throw error;
  });
  const ledger = await openLedger(stage, grant.stage, settings, flags.ledger);
  const secrets = [
    { name: 'GITHUB_TOKEN', value: connection.token },
    ...(text?.secrets ?? []),
    ...settings.scan.secrets,
  ];
  const gate = new Gate({
    github,
    connection,
    grant,
    ledger,
    limits: settings.gate,
    text: { ...text, secrets },
    dryRun: flags['dry-run'],
    onResult: (result) => print(io, result),
  });
  try {
    return await work(gate);
  } finally {
    if (ledger.tip) {
      io.stdout.write(`Ledger tip: ${ledger.tip}\n`);
      await setOutputs(io, {
        'ledger-tip': ledger.tip,
        'export-tip': settings.audit.sink === 'repo' ? ledger.tip : '',
      });
    }
  }
}
