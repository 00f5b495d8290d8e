import { type Expr, NOTHING, sequence } from './ir.ts';

/** A node of a syntax tree, copied out of the parser's memory, where each question about it is slow. */
export class Syntax {
  readonly type: string;
  /** What it is to its parent. */
  readonly role: string | undefined;
  readonly start: number;
  readonly end: number;
  /** The named children, and the operators. */
  readonly children: Syntax[] = [];
  readonly #source: string;

  constructor(type: string, role: string | undefined, start: number, end: number, source: string) {
    this.type = type;
    this.role = role;
    this.start = start;
    this.end = end;
    this.#source = source;
  }

  get text(): string {
    return this.#source.slice(this.start, this.end);
  }

  field(role: string): Syntax | undefined {
    return this.children.find((child) => child.role === role);
  }

  fields(role: string): Syntax[] {
    return this.children.filter((child) => child.role === role);
  }

  child(type: string): Syntax | undefined {
    return this.children.find((child) => child.type === type);
  }

  /** The nearest nodes of a type below this one. */
  all(type: string, found: Syntax[] = []): Syntax[] {
    for (const child of this.children) {
      if (child.type === type) found.push(child);
      else child.all(type, found);
    }
    return found;
  }
}

export type Lower = (node: Syntax | undefined) => Expr;

/** How to lower each type of node. A key may name several types. */
export type Lowering = Record<string, (node: Syntax, lower: Lower) => Expr>;

/** A node of any other type, a syntax error among them, is the sequence of its children. */
export function lowerWith(lowering: Lowering): Lower {
  const byType = new Map(
    Object.entries(lowering).flatMap(([types, rule]) => types.split(' ').map((type) => [type, rule])),
  );
  const lower: Lower = (node) => {
    if (!node) return NOTHING;
    const rule = byType.get(node.type);
    const lowered = rule?.(node, lower);
    if (lowered?.kind === 'member') lowered.at ??= node.start;
    if (lowered) return lowered;
    return node.children.length === 1 ? lower(node.children[0]) : sequence(node.children.map(lower));
  };
  return lower;
}

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '', '\n': '' };

/** The value of a string's text, by the escapes that the C family shares. */
export function unescaped(literal: string): string {
  return literal.replace(/\\(?:x([\da-f]{2})|u([\da-f]{4})|([0-3][0-7]{2})|(.))/gis, (_, byte, unit, octal, other) => {
    if (other) return ESCAPES[other] ?? other;
    return String.fromCharCode(octal ? Number.parseInt(octal, 8) : Number.parseInt(byte ?? unit, 16));
  });
}
