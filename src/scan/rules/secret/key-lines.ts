import type { Window } from './window.ts';

/** What separates a key's lines in JSON, source code, comments, quotations, tables and HTML. */
const GAP = String.raw`(?:\\{1,4}[nr]|<br ?/?>|&#(?:10|13|x[aAdD]);|[\s"'\x60,.;|>#*\\()\[\]-]|\+(?=[\s"'])|//(?= )|[bf](?=["'])){0,200}`;
const ARMOUR_FIELD = new RegExp(
  `${GAP}(?:Proc-Type: 4,\\w+|DEK-Info: [\\w,-]{1,80}|(?:Version|Comment|Charset): [^\\r\\n\\\\]{0,120})`,
  'y',
);
const LINE = new RegExp(`${GAP}((?:[A-Za-z0-9+/=]|\\\\/){1,16384})`, 'y');
const FOOTER_TEXT = 'END [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)? ?-{0,5}';
const FOOTER = new RegExp(GAP + FOOTER_TEXT, 'y');
const FOOTER_ANYWHERE = new RegExp(FOOTER_TEXT);
/** The rest of a line, up to a line break that is real or written as an escape. */
const REST_OF_LINE = /(?:[^\n\\]|\\(?!n)){0,1000}(?:\\n[^\n\w]{0,24}\n|\n|\\n|$)/y;
const RUN = /[A-Za-z0-9+/]{4,}={0,2}/g;

export const FULL_LINE = 32;
const MOST_LINES = 280;
/** Other programs write to the same log, and a formatter may put a call's name on a line of its own. */
const MOST_LINES_BETWEEN = 4;

export interface KeyLines {
  /** The base64 of each full line. */
  lines: string[];
  /** Where the last piece of the key ends in the window. */
  end: number;
  hasFooter: boolean;
}

/** Skips fields such as `DEK-Info:`, which follow the header. */
export function afterArmourFields(window: Window, from: number): number {
  let at = from;
  for (let count = 0; count < 4; count++) at += window.match(ARMOUR_FIELD, at)?.[0].length ?? 0;
  return at;
}

/** Reads lines that only punctuation separates, then the short last line, a PGP checksum and the footer. */
export function readAdjacentLines(window: Window, from: number): KeyLines {
  const lines: string[] = [];
  let end = from;
  let next = from;
  let shortLines = 0;
  for (let count = 0; count < MOST_LINES && shortLines <= 2; count++) {
    const footer = window.match(FOOTER, next);
    if (footer) return { lines, end: next + footer[0].length, hasFooter: true };
    const [read, line] = window.match(LINE, next) ?? [];
    if (read === undefined || line === undefined) break;
    window.budget.spend(4 * read.length);
    next += read.length;
    if (line.length >= FULL_LINE) lines.push(line);
    else shortLines++;
    if (line.length >= FULL_LINE || line.endsWith('=')) end = next;
  }
  return { lines, end, hasFooter: false };
}

/** A line's longest run of base64. Ids and digests in a line's prefix do not mix their cases. */
export function base64In(line: string): RegExpExecArray | undefined {
  let longest: RegExpExecArray | undefined;
  for (const run of line.matchAll(RUN)) {
    const isData = run[0].length >= FULL_LINE ? /A{4}|[a-z][A-Z]/.test(run[0]) : run[0].endsWith('=');
    if (isData && run[0].length >= (longest?.[0].length ?? 0)) longest = run;
  }
  return longest;
}

/**
 * Reads lines that stand among other text, such as a log's timestamps or `echo "…" >> key.pem`.
 * `glued` is the end of the prefix where it looks like base64, as the `+` of a diff does.
 */
export function readPrefixedLines(window: Window, from: number, glued: number): KeyLines {
  const lines: string[] = [];
  let end = from;
  let next = from;
  for (let between = 0, count = 0; between <= MOST_LINES_BETWEEN && count < 2 * MOST_LINES; count++) {
    const line = window.match(REST_OF_LINE, next)?.[0];
    if (!line) break;
    window.budget.spend(8 * line.length);
    const footer = FOOTER_ANYWHERE.exec(line);
    const run = base64In(footer ? line.slice(0, footer.index) : line);
    if (run && run[0].length >= FULL_LINE) lines.push(run[0].slice(next === from ? 0 : glued));
    if (footer) return { lines, end: next + footer.index + footer[0].length, hasFooter: true };
    if (line.includes('BEGIN ')) break;
    between = run ? 0 : between + 1;
    if (run) end = next + run.index + run[0].length;
    next += line.length;
  }
  return { lines, end, hasFooter: false };
}
