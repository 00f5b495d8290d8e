import { inventoryOf, leaves } from '../detect/inventory.ts';
import type { Result } from '../detect/result.ts';
import { isGap } from '../git/change.ts';
import { openFile } from '../read/open.ts';
import { messageOf } from '../text/errors.ts';
import { clip } from '../text/words.ts';
import type { Log } from './log.ts';
import { RESULT_MARKER, STATUS_MARKER, type Status, statusIn } from './status.ts';

export const MAX_LINE = 500;
/** @limit Lines of one reason that conclude prints | It is cut, with a note. */
const MAX_REASON_LINES = 40;
const MAX_MARKER_LINES = 50;
const GUTTER = '         | ';
const WRAPPED = new RegExp(`[^]{1,${MAX_LINE}}`, 'gu');

export interface DetectionLog {
  lines: number;
  bytes: number;
  markerCount: number;
  /** The last of the marker lines, each with its number. */
  markers: string[];
  status?: Status;
}

function* linesOf(chunks: Iterable<Buffer>): Generator<string> {
  const decoder = new TextDecoder();
  let rest = '';
  for (const chunk of chunks) {
    const lines = decoder.decode(chunk, { stream: true }).split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    yield* lines;
  }
  if (rest) yield rest;
}

/** Reads the whole log as a stream, since the status that counts is the last. Gives the cause when it cannot. */
export function readDetectionLog(path: string): DetectionLog | string {
  const file = openFile(path);
  if (isGap(file)) return file.reason;
  const log: DetectionLog = { lines: 0, bytes: file.size, markerCount: 0, markers: [] };
  for (const line of linesOf(file)) {
    log.lines++;
    if (!line.includes(STATUS_MARKER) && !line.includes(RESULT_MARKER)) continue;
    log.markerCount++;
    log.markers.push(`[${log.lines}] ${clip(line.trimEnd(), MAX_LINE)}`);
    if (log.markers.length > MAX_MARKER_LINES) log.markers.shift();
    log.status = statusIn(line) ?? log.status;
  }
  return log;
}

function showFiles(log: Log, directory: string): void {
  try {
    const names = leaves(inventoryOf(directory)).map(({ name }) => name);
    log.line(`📁 ${names.length} file(s) in ${directory}:`);
    log.list(names, '     - ');
  } catch (error) {
    log.line(`📁 Cannot list ${directory}: ${messageOf(error)}`);
  }
}

export function showDiagnosis(log: Log, directory: string, detection: DetectionLog | string): void {
  showFiles(log, directory);
  if (typeof detection === 'string') {
    log.line(`📄 No detection log could be read: ${detection}`);
    return;
  }
  const { lines, bytes, markers, markerCount } = detection;
  log.line(`📊 Detection log stats: ${lines} lines, ${bytes} bytes, ${markerCount} with a THREAT_DETECTION marker`);
  if (markerCount > markers.length) log.line(`   ... ${markerCount - markers.length} earlier marker line(s) omitted`);
  for (const marker of markers) log.quote(`   ${marker}`);
}

function showReason(log: Log, reason: string, index: number): void {
  const [first, ...rest] = reason.split(/\r\n?|\n/).flatMap((line) => line.match(WRAPPED) ?? ['']);
  log.line(`     [${index + 1}] ${first}`);
  for (const line of rest.slice(0, MAX_REASON_LINES - 1)) log.line(GUTTER + line);
  if (rest.length >= MAX_REASON_LINES) log.line(`${GUTTER}… (reason truncated)`);
}

export function showVerdict(log: Log, result: Result): void {
  log.line('📋 Threat detection verdict:');
  log.line(`   prompt_injection : ${result.prompt_injection}`);
  log.line(`   secret_leak      : ${result.secret_leak}`);
  log.line(`   malicious_patch  : ${result.malicious_patch}`);
  log.line(result.reasons.length > 0 ? `   reasons (${result.reasons.length}):` : '   reasons          : (none)');
  for (const [index, reason] of result.reasons.entries()) showReason(log, reason, index);
  if (result.warnings.length === 0) return;
  log.line(
    `⚠️  Warnings (${result.warnings.length}): part of the input could not be inspected. They change no verdict.`,
  );
  for (const [index, { field, code, message }] of result.warnings.entries()) {
    log.line(`     [${index + 1}] ${field} (${code}): ${message}`);
  }
}
