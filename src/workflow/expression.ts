import { ContextAccess, type Expr, Grouping, IndexAccess, Literal } from '@actions/expressions/ast';
import { Lexer } from '@actions/expressions/lexer';
import { Parser } from '@actions/expressions/parser';

const CONTEXTS = 'github env vars job jobs steps runner secrets strategy matrix needs inputs'.split(' ');
const FUNCTIONS = ['always', 'success', 'failure', 'cancelled', 'hashFiles'].map((name) => ({
  name,
  minArgs: 0,
  maxArgs: 255,
}));

/** A `${{ }}` in a text. */
export interface Embedded {
  /** What stands between the braces. */
  code: string;
  start: number;
  end: number;
}

const CLOSING_OR_QUOTE = /\}\}|'/g;

/** Braces inside a string do not close an expression. */
function closingAfter(text: string, from: number): number {
  CLOSING_OR_QUOTE.lastIndex = from;
  while (CLOSING_OR_QUOTE.test(text)) {
    const end = CLOSING_OR_QUOTE.lastIndex;
    if (text[end - 1] === '}') return end - 2;
    CLOSING_OR_QUOTE.lastIndex = text.indexOf("'", end) + 1 || text.length;
  }
  return -1;
}

export function embeddedIn(text: string): Embedded[] {
  const found: Embedded[] = [];
  for (let start = text.indexOf('${{'); start >= 0; ) {
    const at = closingAfter(text, start + 3);
    if (at < 0) break;
    found.push({ code: text.slice(start + 3, at).trim(), start, end: at + 2 });
    start = text.indexOf('${{', at);
  }
  return found;
}

const MAX_REMEMBERED = 4096;
const parsed = new Map<string, Expr | undefined>();

function tryParse(code: string): Expr | undefined {
  try {
    return new Parser(new Lexer(code).lex().tokens, CONTEXTS, FUNCTIONS).parse();
  } catch {
    return undefined;
  }
}

/** Nothing for an expression that is empty, or that GitHub's own parser refuses. */
export function parseExpression(code: string): Expr | undefined {
  if (parsed.size >= MAX_REMEMBERED) parsed.clear();
  if (!parsed.has(code)) parsed.set(code, tryParse(code));
  return parsed.get(code);
}

/** `a.b['c'][0]` as its root and `['b', 'c', '*']`. Numbers and computed keys count as any key. */
export function accessOf(expression: Expr): { root: Expr; keys: string[] } {
  const keys: string[] = [];
  let root = expression;
  while (root instanceof IndexAccess || root instanceof Grouping) {
    if (root instanceof IndexAccess) {
      const key = root.index instanceof Literal ? root.index.literal.coerceString().toLowerCase() : '*';
      keys.unshift(/^\d+$/.test(key) ? '*' : key);
    }
    root = root instanceof IndexAccess ? root.expr : root.group;
  }
  return { root, keys };
}

/** The dotted name, in lower case, of an expression that only reads a context. */
export function pathOf(expression: Expr): string | undefined {
  const { root, keys } = accessOf(expression);
  return root instanceof ContextAccess ? [root.name.lexeme.toLowerCase(), ...keys].join('.') : undefined;
}
