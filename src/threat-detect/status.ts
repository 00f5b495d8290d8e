import type { Environment } from '../cli/io.ts';
import { ENGINE_PREFIX } from '../detect/result.ts';
import { UserError } from '../text/errors.ts';

export const STATUS_MARKER = 'THREAT_DETECTION_STATUS:';

/** Starts the verdict in the log of gh-aw's older, inline detector. */
export const RESULT_MARKER = 'THREAT_DETECTION_RESULT:';

export type FailureReason =
  'config_error' | 'engine_error' | 'engine_timeout' | 'invalid_report_exhausted' | 'output_write_error' | 'cancelled';

/** A run that ends with no verdict, and the reason that its status line gives. */
export class RunFailure extends UserError {
  readonly reason: FailureReason;

  constructor(reason: FailureReason, cause: string, advice?: string) {
    super(cause, advice);
    this.reason = reason;
  }
}

export interface Status {
  reason: string;
  exit?: number;
}

export function statusLine({ reason, exit }: Required<Status>): string {
  return `${STATUS_MARKER} reason=${reason} exit=${exit}`;
}

/** The status on a line of a captured log. What an engine printed never counts. */
export function statusIn(line: string): Status | undefined {
  const at = line.lastIndexOf(STATUS_MARKER);
  if (at < 0 || line.trimStart().startsWith(ENGINE_PREFIX)) return undefined;
  const reason = /\breason=(\w+)/.exec(line.slice(at))?.[1];
  const exit = /\bexit=(\d+)/.exec(line.slice(at))?.[1];
  return reason === undefined ? undefined : { reason, exit: exit === undefined ? undefined : Number(exit) };
}

/** What the host has said about errors or warnings: go on, stop, or nothing that we understand. */
export function continuesOn(what: 'ERROR' | 'WARNING', env: Environment): boolean | undefined {
  const word = env[`GH_AW_DETECTION_CONTINUE_ON_${what}`]?.trim().toLowerCase();
  return word === 'true' || word === 'false' ? word === 'true' : undefined;
}
