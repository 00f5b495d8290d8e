import type { FileChange } from '../../src/git/change.ts';
import type { Finding } from '../../src/scan/finding.ts';
import type { Origin } from '../../src/scan/rule.ts';
import { Scanner, type ScannerOptions } from '../../src/scan/scanner.ts';

export function scanText(text: string | Buffer, origin: Origin = 'output', options?: ScannerOptions) {
  const scanner = new Scanner(options);
  scanner.scanText(text, { file: 'text', origin });
  return scanner.report().findings;
}

interface FileOptions {
  before?: string;
  mode?: string;
  /** As for a patch whose base is not at hand. */
  hunksOnly?: boolean;
}

const linesOf = (text: string) => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));

/** One hunk, from the first line that differs to the last. */
export function changeOf(path: string, after: string, { before, mode = '100644', hunksOnly }: FileOptions): FileChange {
  const [old, now] = [linesOf(before ?? ''), linesOf(after)];
  const shared = Math.min(old.length, now.length);
  let [head, tail] = [0, 0];
  while (head < shared && old[head] === now[head]) head++;
  while (head + tail < shared && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const marked = (mark: string, lines: string[]) => lines.map((line) => mark + line.replace(/\r$/, ''));
  const addedLines = now.slice(head, now.length - tail);
  const added = Buffer.from(addedLines.map((line) => `${line}\n`).join(''));
  const first = Math.max(0, head - 3);
  const lines = [
    ...marked(' ', now.slice(first, head)),
    ...marked('-', old.slice(head, old.length - tail)),
    ...marked('+', addedLines),
    ...marked(' ', now.slice(now.length - tail, now.length - tail + 3)),
  ];
  return {
    kind: 'file',
    path,
    status: before === undefined ? 'added' : 'modified',
    mode,
    binary: false,
    added,
    lineAt: (offset) => head + added.toString('latin1', 0, offset).split('\n').length,
    hunks: () => [{ oldStart: first + 1, newStart: first + 1, lines }],
    with(identity) {
      return { ...this, ...identity };
    },
    versions: async () => (hunksOnly ? undefined : { before: before ?? '', after }),
  };
}

export async function scanFile(path: string, after: string, options: FileOptions = {}) {
  const scanner = new Scanner();
  async function* changes() {
    yield [changeOf(path, after, options)];
  }
  await scanner.scanChanges('change.patch', changes());
  return scanner.report().findings;
}

export const certainRules = (findings: Finding[]) =>
  findings.filter(({ confidence }) => confidence === 'certain').map(({ rule }) => rule);
