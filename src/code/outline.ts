import { Budget, LimitReached } from '../text/budget.ts';
import { rowFinder } from '../text/lines.ts';
import { formatOf, languageNamed } from './formats.ts';
import { calleeOf, type Expr, walk } from './ir.ts';
import { lower, withGrammars } from './lower.ts';
import { snippetsOf } from './snippets.ts';

/** @limit A file whose functions are listed as context for the model | It is shown without them. */
const MAX_OUTLINED_BYTES = 512 * 1024;

/** Lines count from 1, and a name is the last segment of what is written. */
export interface Outline {
  definitions: { kind: 'function' | 'class'; name: string; startLine: number; endLine: number }[];
  calls: { name: string; line: number }[];
  imports: { module: string; names: string[]; line: number }[];
}

function outline(path: string, text: string): Outline {
  const found: Outline = { definitions: [], calls: [], imports: [] };
  const rowAt = rowFinder(text);
  const budget = new Budget(text.length);
  for (const snippet of snippetsOf(path, text)) {
    const lineAt = (at: number): number => rowAt(snippet.offsetOf(at)) + 1;
    const givenNames = new Map<Expr, string>();
    const imports = new Map<string, Outline['imports'][number]>();
    walk(lower(snippet, budget), (expr) => {
      if (expr.kind === 'assign') {
        const key = expr.target.kind === 'member' ? expr.target.key : expr.target;
        givenNames.set(expr.value, key.kind === 'name' ? key.name : key.kind === 'text' ? key.value : '');
      } else if (expr.kind === 'class' || expr.kind === 'collection') {
        for (const { key, value } of expr.kind === 'class' ? expr.members : expr.entries)
          if (key?.kind === 'text') givenNames.set(value, key.value);
      } else if (expr.kind === 'member' && expr.key.kind === 'text') {
        givenNames.set(expr.object, (expr.key.value === 'default' && givenNames.get(expr)) || expr.key.value);
      }
      const name =
        expr.kind === 'function' || expr.kind === 'class' ? expr.name || givenNames.get(expr) : calleeOf(expr);
      if ((expr.kind === 'function' || expr.kind === 'class') && name && expr.start >= 0) {
        found.definitions.push({ kind: expr.kind, name, startLine: lineAt(expr.start), endLine: lineAt(expr.end - 1) });
      } else if ((expr.kind === 'call' || expr.kind === 'command') && name && /^[\w$]/.test(name)) {
        found.calls.push({ name, line: lineAt(expr.at) });
      } else if (expr.kind === 'import') {
        const key = `${expr.at} ${expr.module}`;
        const entry = imports.get(key) ?? { module: expr.module, names: [], line: lineAt(expr.at) };
        const imported = givenNames.get(expr);
        if (imported) entry.names.push(imported);
        imports.set(key, entry);
      }
    });
    found.imports.push(...imports.values());
  }
  found.definitions.sort((a, b) => a.startLine - b.startLine);
  found.calls.sort((a, b) => a.line - b.line);
  return found;
}

/** What a file defines, calls and imports. Gives nothing for a language without a parser, or a file past the limits. */
export async function outlineOf(path: string, text: string): Promise<Outline | undefined> {
  const format = formatOf(path);
  if (text.length > MAX_OUTLINED_BYTES || !(languageNamed(format) || format === 'shell' || format === 'page'))
    return undefined;
  try {
    return await withGrammars(() => outline(path, text));
  } catch (error) {
    if (error instanceof LimitReached) return undefined;
    throw error;
  }
}
