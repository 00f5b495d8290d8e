// The small language that every adapter lowers to. It keeps where values go, and drops types, order of branches and arithmetic.

/** An argument, an element or a field. */
export interface Entry {
  key?: Expr;
  value: Expr;
  /** Its own elements stand in its place. In a command, text is split at blanks. */
  spread?: boolean;
}

export interface Parameter {
  target: Expr;
  fallback?: Expr;
  /** The declared type, which says what an argument is when no caller is seen. */
  type?: Expr;
  /** It takes the remaining positional or named arguments. */
  rest?: 'positional' | 'named';
}

export interface FunctionExpr {
  kind: 'function';
  name?: string;
  /** The name by which a method knows its receiver. */
  self?: string;
  params: Parameter[];
  /** Its value is returned too. */
  body: Expr;
  start: number;
  end: number;
}

/** A second class of the same name adds to the first, as methods in Go and `impl` in Rust do. */
export interface ClassExpr {
  kind: 'class';
  name: string;
  bases: Expr[];
  members: Entry[];
  start: number;
  end: number;
}

export interface CallExpr {
  kind: 'call';
  callee: Expr;
  args: Entry[];
  /** `new`, or a literal of a named type. */
  constructs?: boolean;
  at: number;
}

export interface AssignExpr {
  kind: 'assign';
  /** A name, a member, or a collection of targets. */
  target: Expr;
  value: Expr;
  /** Where a new variable is made. Without it, the nearest one of that name is set. */
  declares?: 'block' | 'function';
}

/** Its value is the collection of what the body gave. */
export interface LoopExpr {
  kind: 'loop';
  key?: Expr;
  element?: Expr;
  over: Expr;
  body: Expr;
}

export type Expr =
  | { kind: 'text'; value: string }
  | { kind: 'name'; name: string }
  | { kind: 'member'; object: Expr; key: Expr; at?: number }
  | { kind: 'concat'; parts: Expr[] }
  | { kind: 'collection'; entries: Entry[] }
  /** Branches, any of which may be taken. */
  | { kind: 'either'; options: Expr[] }
  /** A comparison or a condition. Its operands do not flow on. */
  | { kind: 'test'; operands: Expr[]; negated?: boolean }
  /** Its value is that of its last expression, of none, or of all, as in a shell, where each command prints. */
  | { kind: 'block'; body: Expr[]; yields: 'last' | 'none' | 'all'; scoped?: boolean }
  | { kind: 'return'; value: Expr }
  /** `merges` brings the module's names into this scope. */
  | { kind: 'import'; module: string; merges?: boolean; at: number }
  /** Starts a program or a shell function. Its value is what that prints. */
  | { kind: 'command'; words: Entry[]; background?: boolean; at: number }
  /** Each stage reads the value of the one before it. */
  | { kind: 'pipe'; stages: Expr[] }
  | FunctionExpr
  | ClassExpr
  | CallExpr
  | AssignExpr
  | LoopExpr;

export const text = (value: string): Expr => ({ kind: 'text', value });
export const name = (name: string): Expr => ({ kind: 'name', name });
export const concat = (parts: Expr[]): Expr => ({ kind: 'concat', parts });
export const either = (options: Expr[]): Expr => ({ kind: 'either', options });
export const test = (operands: Expr[], negated = false): Expr => ({ kind: 'test', operands, negated });
export const collection = (entries: Entry[]): Expr => ({ kind: 'collection', entries });
export const positional = (values: Expr[]): Entry[] => values.map((value) => ({ value }));
export const list = (values: Expr[]): Expr => collection(positional(values));
export const sequence = (body: Expr[]): Expr => ({ kind: 'block', body, yields: 'last' });
export const statements = (body: Expr[]): Expr => ({ kind: 'block', body, yields: 'none' });
export const output = (body: Expr[]): Expr => ({ kind: 'block', body, yields: 'all' });
export const pipe = (stages: Expr[]): Expr => ({ kind: 'pipe', stages });
export const returns = (value: Expr): Expr => ({ kind: 'return', value });
export const NOTHING: Expr = statements([]);

export function member(object: Expr, key: string | Expr): Expr {
  return { kind: 'member', object, key: typeof key === 'string' ? text(key) : key };
}

/** `a.b.c`, from its segments. */
export function dotted([first = '', ...rest]: readonly string[]): Expr {
  return rest.reduce<Expr>(member, name(first));
}

export function call(callee: Expr, args: Entry[], at: number, constructs = false): Expr {
  return { kind: 'call', callee, args, constructs, at };
}

export function method(receiver: Expr, key: string, args: Expr[], at: number): Expr {
  return call(member(receiver, key), positional(args), at);
}

export function command(words: Expr[], at: number): Expr {
  return { kind: 'command', words: positional(words), at };
}

export function assign(target: Expr, value: Expr, declares?: AssignExpr['declares']): Expr {
  return { kind: 'assign', target, value, declares };
}

/** The operators that all these languages share. */
export function binary(operator: string, left: Expr, right: Expr, at: number): Expr {
  if (operator === '+') return concat([left, right]);
  if (['||', '??', 'or', '|'].includes(operator)) return either([left, right]);
  if (['&&', 'and'].includes(operator)) return sequence([test([left]), either([right])]);
  if (['^', '-'].includes(operator)) return call(name('(arithmetic)'), positional([left, right]), at);
  return test([left, right], ['!=', '!==', 'not in', '!~'].includes(operator));
}

/** `a = b`, `a += b` or `a ||= b`. */
export function update(operator: string, target: Expr, value: Expr, at: number): Expr {
  return assign(target, operator === '=' ? value : binary(operator.slice(0, -1), target, value, at));
}

function ofEntries(entries: Entry[]): Expr[] {
  const exprs: Expr[] = [];
  for (const { key, value } of entries) {
    if (key) exprs.push(key);
    exprs.push(value);
  }
  return exprs;
}

function childrenOf(expr: Expr): Expr[] {
  switch (expr.kind) {
    case 'member':
      return [expr.object, expr.key];
    case 'concat':
      return expr.parts;
    case 'collection':
      return ofEntries(expr.entries);
    case 'either':
      return expr.options;
    case 'test':
      return expr.operands;
    case 'block':
      return expr.body;
    case 'return':
      return [expr.value];
    case 'command':
      return ofEntries(expr.words);
    case 'pipe':
      return expr.stages;
    case 'function':
      return [...expr.params.flatMap(({ fallback }) => fallback ?? []), expr.body];
    case 'class':
      return [...expr.bases, ...ofEntries(expr.members)];
    case 'call':
      return [expr.callee, ...ofEntries(expr.args)];
    case 'assign':
      return [expr.target, expr.value];
    case 'loop':
      return [expr.over, expr.body];
    default:
      return [];
  }
}

/** Visits an expression and all within it, outermost first. */
export function walk(root: Expr, visit: (expr: Expr) => void): void {
  const pending = [root];
  for (let expr = pending.pop(); expr; expr = pending.pop()) {
    visit(expr);
    const children = childrenOf(expr);
    for (let at = children.length - 1; at >= 0; at--) pending.push(children[at] as Expr);
  }
}

/** The last segment of what a call or a command names, where that is written out. */
export function calleeOf(expr: Expr): string | undefined {
  const callee = expr.kind === 'call' ? expr.callee : expr.kind === 'command' ? expr.words[0]?.value : undefined;
  const last = callee?.kind === 'member' ? callee.key : callee;
  return last?.kind === 'name' ? last.name : last?.kind === 'text' ? last.value : undefined;
}
