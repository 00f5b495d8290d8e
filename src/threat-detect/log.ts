import type { Output } from '../cli/io.ts';
import { ENGINE_PREFIX } from '../detect/result.ts';
import { annotation, logLine } from '../text/log.ts';
import { STATUS_MARKER, type Status, statusLine } from './status.ts';

/** @limit Files listed in the log of threat-detect | The rest are counted. */
const MAX_LISTED = 200;

/** The one writer of diagnostics. Nothing that passes it can start a line, a workflow command or a status. */
export class Log {
  readonly #output: Output;
  readonly #mask: (text: string) => string;

  constructor(output: Output, mask: (text: string) => string = (text) => text) {
    this.#output = output;
    this.#mask = mask;
  }

  #own(text: string): string {
    return this.#mask(text).replaceAll(STATUS_MARKER, STATUS_MARKER.replace(':', '\\:'));
  }

  line(text: string): void {
    this.#output.write(`${logLine(this.#own(text))}\n`);
  }

  /** A line of another log, shown as it stands there. */
  quote(text: string): void {
    this.#output.write(`${logLine(this.#mask(text))}\n`);
  }

  note(text: string): void {
    this.line(`[threat-detect] ${text}`);
  }

  list(lines: readonly string[], indent: string): void {
    for (const line of lines.slice(0, MAX_LISTED)) this.line(indent + line);
    if (lines.length > MAX_LISTED) this.line(`${indent}... ${lines.length - MAX_LISTED} more omitted`);
  }

  annotate(level: 'warning' | 'error', message: string): void {
    this.#output.write(`${annotation(level, this.#own(message))}\n`);
  }

  /** The engine layer has masked and bounded these lines. */
  engine(line: string): void {
    this.#output.write(`${ENGINE_PREFIX}${logLine(line)}\n`);
  }

  status(status: Required<Status>): void {
    this.#output.write(`${statusLine(status)}\n`);
  }
}
