import type { Changes } from '../../git/change.ts';
import { compareTexts } from '../../git/compare.ts';
import { protectionUnder } from '../../scan/policy.ts';
import { Scanner } from '../../scan/scanner.ts';
import { DIFF } from '../diff.ts';
import { type Anchor, MAX_TEXT_LENGTH, type ReviewFinding } from '../result.ts';
import { namesOf, type Subject, type TouchedFile } from '../subject.ts';

const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? '';
const squeezed = (text: string): string => text.replace(/\s/g, '');

/** Models often drop the indentation of the first line, or of them all. */
function indented(fix: string, indent: string): string {
  const [first = '', ...rest] = fix.split('\n');
  if (indentOf(first) !== '') return fix;
  const isFlush = rest.some((line) => line.trim() !== '' && !line.startsWith(indent));
  return [indent + first, ...rest.map((line) => (isFlush && line !== '' ? indent + line : line))].join('\n');
}

/** The lines with the quote replaced. What stands beside a quote of part of a line is kept. */
export function replaced(lines: string, quote: string, given: string): string | undefined {
  const fix = given.replaceAll('\r\n', '\n').replace(/^\n+|\s+$/g, '');
  if (squeezed(quote) === squeezed(lines)) return indented(fix, indentOf(lines));
  const [before, after, ...again] = lines.split(quote.trim());
  if (before === undefined || after === undefined || again.length > 0) return undefined;
  const isWholeLine = fix.trim().startsWith(before.trim()) && fix.endsWith(after.trim());
  return isWholeLine ? indented(fix, indentOf(lines)) : before + fix.trim() + after;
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
  const lines = ((await subject.repository.filesAt(subject.head)(file.path)) ?? '').split(/\r?\n/);
  const quoted = lines.slice(anchor.line - 1, anchor.endLine).join('\n');
  const text = replaced(quoted, quote, fix);
  if (!text?.trim() || text === quoted || text.length > MAX_TEXT_LENGTH) return undefined;
  const fixed = lines.toSpliced(anchor.line - 1, anchor.endLine - anchor.line + 1, text);
  return (await passesScanner(subject, file, lines.join('\n'), fixed.join('\n'))) ? text : undefined;
}
