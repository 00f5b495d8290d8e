import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseSync } from 'rolldown/utils';

const SOURCE = join(import.meta.dirname, '../../src');

/** As much of ESTree as the reference pages need. */
export interface SyntaxNode {
  type: string;
  start: number;
  // biome-ignore lint/suspicious/noExplicitAny: each kind of node has its own fields
  [field: string]: any;
}

export interface SourceFile {
  /** Below `src/`. */
  path: string;
  program: SyntaxNode;
  /** The doc comment that stands directly before a node, on one line. */
  commentOn(node: SyntaxNode): string | undefined;
}

/** The parsed source files below a folder of `src/` whose text has `sign` in it. */
export function sourceFiles(folder: string, sign = ''): SourceFile[] {
  const paths = readdirSync(join(SOURCE, folder), { recursive: true, encoding: 'utf8' }).filter((path) =>
    path.endsWith('.ts'),
  );
  return paths.sort().flatMap((name) => {
    const path = join(folder, name);
    const text = readFileSync(join(SOURCE, path), 'utf8');
    if (!text.includes(sign)) return [];
    const { program, comments } = parseSync(path, text);
    const commentOn = ({ start }: SyntaxNode): string | undefined => {
      const comment = comments.findLast(({ end }) => end <= start);
      if (!comment?.value.startsWith('*') || text.slice(comment.end, start).trim() !== '') return undefined;
      return comment.value
        .replace(/^\s*\*/gm, '')
        .replace(/\s+/g, ' ')
        .trim();
    };
    return [{ path, program, commentOn }];
  });
}

export function* descendants(node: SyntaxNode): Generator<SyntaxNode> {
  yield node;
  for (const child of Object.values(node).flat()) if (typeof child?.type === 'string') yield* descendants(child);
}

export function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |\n`;
  return [head, head.map(() => '---'), ...rows].map(line).join('');
}

export const code = (text: string): string => `\`${text}\``;
