import { renderComment } from '../markdown/comment.ts';
import { code, heading, list, type Part, paragraph, strong } from '../markdown/parts.ts';
import type { Finding, Report } from '../scan/finding.ts';
import { fence } from '../text/fence.ts';
import { mermaidGraphs } from './mermaid.ts';
import type { AttackPath } from './paths.ts';

const LEGEND =
  'Each path leads from a stranger, through an agent, to what its job holds. A red agent has a shell. A dotted arrow has a hurdle that the files show but cannot prove.';
const NO_PATH = 'In the files that were read, no stranger can start an agent in a job with a secret or write access.';

function itemOf({ rule, file, line, message, remedy, fingerprint }: Finding): Part[] {
  return [
    paragraph(code(line ? `${file}:${line}` : file), ' ', strong(message)),
    paragraph(remedy, ' (', code(rule), ', ', code(fingerprint), ')'),
  ];
}

function section(title: string, items: readonly (readonly Part[])[]): string[] {
  return items.length > 0 ? [renderComment([heading(3, title), list(items)], {})] : [];
}

/** The result as a page for a job's summary, an issue or a wiki. */
export function checkAsMarkdown(
  { findings, unexamined }: Report,
  paths: readonly AttackPath[],
  summary: string,
): string {
  const having = (wanted: string): Part[][] => findings.filter(({ confidence }) => confidence === wanted).map(itemOf);
  const opening = [heading(2, 'Sallyport check'), ...summary.split('\n').map((line) => paragraph(line))];
  const blocks = [
    renderComment([...opening, heading(3, 'Paths to secrets'), paragraph(paths.length > 0 ? LEGEND : NO_PATH)], {}),
    // The sanitiser lets no diagram through, and these hold only escaped text.
    ...mermaidGraphs(paths).map((graph) => fence(graph, 'mermaid')),
    ...section('Certain findings', having('certain')),
    ...section('Warnings', having('suspect')),
    ...section(
      'Not examined',
      unexamined.map(({ file, reason }) => [paragraph(code(file), `: ${reason}`)]),
    ),
  ];
  return `${blocks.map((block) => block.trimEnd()).join('\n\n')}\n`;
}
