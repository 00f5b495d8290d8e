import { isUtf8 } from 'node:buffer';
import type { Changes } from '../../git/change.ts';
import { compareTexts } from '../../git/compare.ts';
import { protectionUnder } from '../../scan/policy.ts';
import { Scanner } from '../../scan/scanner.ts';
import { DIFF } from '../diff.ts';
import { type Anchor, MAX_TEXT_LENGTH, type ReviewFinding } from '../result.ts';
import { namesOf, type Subject, type TouchedFile } from '../subject.ts';

const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? '';
const squeezed = (text: string): string => text.replace(/\s/g, '');

/** A string or a here-document may run over several lines, whose indentation is then its content. */
const MAY_SPAN_LINES = /`|"{3}|'{3}|<<|\\$/m;
/** A suggestion would lose a byte-order mark, and what only some programs take for the end of a line. */
const UNWRITABLE = /[\ufeff\r\f\v\u0085\u2028\u2029]/;

/** How many brackets of each kind a text leaves open. */
function balanceOf(text: string): string {
  const count = (character: string): number => text.split(character).length;
  return ['()', '[]', '{}'].map(([open = '', close = '']) => count(open) - count(close)).join();
}

/** Models often drop the indentation of the first line, or of them all. Nothing if we cannot tell which. */
function indented(fix: string, lines: string): string | undefined {
  const indent = indentOf(lines);
  if (indentOf(fix) !== '' || indent === '') return indentOf(fix) === indent ? fix : undefined;
  if (!fix.includes('\n')) return indent + fix;
  const staysInside = (text: string): boolean =>
    text.split('\n').every((line, at) => at === 0 || line.trim() === '' || line.startsWith(indent));
  const mixesTabs = fix.split('\n').some((line) => / \t|\t /.test(indent.slice(-1) + indentOf(line)));
  const isFlush = staysInside(lines) && !staysInside(fix) && !MAY_SPAN_LINES.test(fix);
  return isFlush && !mixesTabs ? fix.replace(/^(?=.)/gm, indent) : undefined;
}

/** Of a quote of part of a line, the fix may replace more or less, unless it repeats all that stands beside the quote. */
function coversLines(lines: string, quote: string, fix: string): boolean {
  if (squeezed(quote) === squeezed(lines)) return true;
  const [before, after, ...again] = lines.split(quote.trim());
  if (before === undefined || after === undefined || again.length > 0) return false;
  const isFramed = (text: string): boolean =>
    text.trim().startsWith(before.trim()) && text.trim().endsWith(after.trim());
  return isFramed(fix) && !isFramed(quote);
}

/** What takes the place of the lines that hold the quote, if the fix can be read in one way only. */
export function replaced(lines: string, quote: string, given: string): string | undefined {
  const fix = given.replaceAll('\r\n', '\n').replace(/^\n+|\s+$/g, '');
  const fits = !UNWRITABLE.test(lines) && coversLines(lines, quote, fix) && balanceOf(fix) === balanceOf(lines);
  return fits ? indented(fix, lines) : undefined;
}

/** Even a suspect is too much in code that we offer to commit. The project's exceptions do not apply. */
async function passesScanner(
  { settings }: Subject,
  file: TouchedFile,
  before: string,
  after: string,
): Promise<boolean> {
  const scanner = new Scanner({ shapes: settings.scan.secrets });
  const change = await compareTexts({ path: file.path, status: 'modified' }, before, after);
  async function* changes(): Changes {
    yield [change];
  }
  await scanner.scanChanges(DIFF, changes());
  const { findings, unexamined } = scanner.report();
  return findings.length === 0 && unexamined.length === 0;
}

/** What GitHub may offer to commit in place of the anchored lines, if the model's fix is safe to offer. */
export async function suggestionFor(
  subject: Subject,
  file: TouchedFile,
  finding: ReviewFinding,
  anchor: Anchor,
): Promise<string | undefined> {
  const { fix, quote } = finding;
  const isWhollyAnchored = anchor.side === 'new' && anchor.line === finding.line && anchor.endLine === finding.endLine;
  if (!fix || !quote || !isWhollyAnchored || namesOf(file).some(protectionUnder(subject.settings))) return undefined;
  const bytes = file.blobs.after && (await subject.repository.blob(file.blobs.after));
  // GitHub would write the suggestion in UTF-8, whatever the rest of the file is in.
  if (!bytes || !isUtf8(bytes)) return undefined;
  const lines = bytes.toString().split(/\r?\n/);
  const quoted = lines.slice(anchor.line - 1, anchor.endLine).join('\n');
  const text = replaced(quoted, quote, fix);
  if (!text?.trim() || text === quoted || text.length > MAX_TEXT_LENGTH) return undefined;
  const fixed = lines.toSpliced(anchor.line - 1, anchor.endLine - anchor.line + 1, text);
  return (await passesScanner(subject, file, lines.join('\n'), fixed.join('\n'))) ? text : undefined;
}
