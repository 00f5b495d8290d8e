import { describeCapabilities } from '../../scan/capabilities.ts';
import { exceptedInWords, type Finding, outcomeOf, type Report, type Unexamined } from '../../scan/finding.ts';
import { placeOf } from '../../scan/place.ts';
import { logLine } from '../../text/log.ts';
import { counted } from '../../text/words.ts';
import type { Io } from '../io.ts';
import { levelOf } from './words.ts';

const STYLES = { error: '1;31', warning: '1;33', passed: '1;32', margin: '34', strong: '1' } as const;
const MOST_PLACES = 5;

type Group = [Finding, ...Finding[]];

export type Paint = (style: keyof typeof STYLES, text: string) => string;

function groupedBy(findings: readonly Finding[], keyOf: (finding: Finding) => string): Group[] {
  const groups = new Map<string, Group>();
  for (const finding of findings) {
    const key = keyOf(finding);
    if (!groups.get(key)?.push(finding)) groups.set(key, [finding]);
  }
  return [...groups.values()];
}

/** Findings repeat each other if they share a fingerprint, or would read the same but for their place. */
function repeatedTogether(findings: readonly Finding[]): Group[] {
  const wordings = new Map<string, string>();
  return groupedBy(findings, ({ fingerprint, rule, message, excerpt }) => {
    if (!wordings.has(fingerprint)) wordings.set(fingerprint, [rule, message, excerpt].join('\0'));
    return wordings.get(fingerprint) ?? '';
  });
}

export function paintFor({ stdout, env }: Pick<Io, 'stdout' | 'env'>): Paint {
  const coloured = stdout.isTTY && !env.NO_COLOR && env.TERM !== 'dumb';
  return (style, text) => (coloured ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text);
}

/** One line for each further fingerprint, since an exception needs it, with the first few of its places. */
function repeatsOf(group: readonly Finding[]): string[] {
  return groupedBy(group.slice(1), ({ fingerprint }) => fingerprint).map((same) => {
    const places = [...new Set(same.map(placeOf))];
    const more = places.length > MOST_PLACES ? ` and ${places.length - MOST_PLACES} more` : '';
    const fingerprint = same[0].fingerprint === group[0]?.fingerprint ? '' : ` (fingerprint: ${same[0].fingerprint})`;
    return `also at: ${places.slice(0, MOST_PLACES).join(', ')}${more}${fingerprint}`;
  });
}

function findingText(group: Group, paint: Paint): string {
  const [finding] = group;
  const level = levelOf(finding);
  const number = String(finding.line ?? '');
  const blank = ' '.repeat(Math.max(1, number.length));
  const margin = (left: string, mark: string): string => paint('margin', `${left.padStart(blank.length)} ${mark}`);
  const excerpt = (finding.excerpt?.split('\n') ?? []).map(
    (line, at) => `${margin(at === 0 ? number : '', '|')} ${logLine(line.replaceAll('\t', '  '))}`,
  );
  return [
    `${paint(level, logLine(`${level}[${finding.rule}]`))}: ${paint('strong', logLine(finding.message))}`,
    `${blank}${paint('margin', '-->')} ${logLine(placeOf(finding))}`,
    ...(excerpt.length > 0 ? [margin('', '|'), ...excerpt, margin('', '|')] : []),
    `${margin('', '=')} remedy: ${logLine(finding.remedy)}`,
    `${margin('', '=')} fingerprint: ${finding.fingerprint}`,
    ...repeatsOf(group).map((repeat) => `${margin('', '=')} ${logLine(repeat)}`),
    '\n',
  ].join('\n');
}

function unexaminedText(item: Unexamined, paint: Paint): string {
  return `${paint('warning', 'not examined')}: ${logLine(`${placeOf(item)}: ${item.reason}`)}\n`;
}

export function summaryOf(report: Report): string {
  const certain = report.findings.filter(({ confidence }) => confidence === 'certain').length;
  const suspect = report.findings.length - certain;
  const facts = [
    certain > 0 && counted(certain, 'certain finding'),
    suspect > 0 && counted(suspect, 'suspect finding'),
    report.unexamined.length > 0 && `${counted(report.unexamined.length, 'item')} not examined`,
  ].filter(Boolean);
  const verdict = { clean: 'Passed', threat: 'Blocked', incomplete: 'Incomplete' }[outcomeOf(report)];
  return `${verdict}: ${facts.join(', ') || 'no findings'}. ${exceptedInWords(report)}`.trim();
}

/** Certain findings come last, next to the verdict, where a terminal shows them. */
export function* reportAsText({ findings, unexamined, capabilities = [] }: Report, paint: Paint): Generator<string> {
  const able = describeCapabilities(capabilities).map((line) => `  ${logLine(line)}\n`);
  if (able.length > 0) yield `New in this change:\n${able.join('')}\n`;
  for (const wanted of ['suspect', 'certain']) {
    const chosen = findings.filter(({ confidence }) => confidence === wanted);
    for (const group of repeatedTogether(chosen)) yield findingText(group, paint);
  }
  for (const item of unexamined) yield unexaminedText(item, paint);
  if (unexamined.length > 0) yield '\n';
}
