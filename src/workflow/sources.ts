import { type Expr, FunctionCall, Literal, Logical } from '@actions/expressions/ast';
import { LimitReached } from '../text/budget.ts';
import { accessOf, embeddedIn, parseExpression, pathOf } from './expression.ts';
import type { Node } from './yaml.ts';

/** Where a value, or part of it, comes from. */
export interface Source {
  /** `fetched` is a stranger's text that a script asked GitHub for. */
  kind: 'context' | 'literal' | 'model' | 'fetched';
  /** The context's dotted path, the literal's text, the agent's name, or the command. */
  name: string;
  /** It has been through `toJSON`. */
  json?: boolean;
  /** A command has worked on it, and may have made it harmless. */
  reshaped?: boolean;
  /** The shell variable that it was last read from, as `$NAME`. */
  via?: string;
  /** For a model: the fields of its answer that a schema keeps from holding free text. */
  closedFields?: readonly string[];
}

const MAX_LITERALS = 64;
const MAX_SOURCES = 1000;
/** Most expressions are no more than this, and need no parser. */
export const PLAIN_PATH = /^[a-zA-Z]+(?:\.[a-zA-Z_][\w-]*)+$/;

/** Without repeats. Literals carry no stranger's text, so only the first are kept. */
export function distinct(sources: readonly Source[]): readonly Source[] {
  if (sources.length < 2) return sources;
  const unique = new Map(sources.map((it) => [`${it.kind} ${it.json} ${it.reshaped} ${it.name}`, it]));
  let literals = 0;
  const kept = [...unique.values()].filter(({ kind }) => kind !== 'literal' || ++literals <= MAX_LITERALS);
  if (kept.length > MAX_SOURCES) throw new LimitReached(`one of its values has more than ${MAX_SOURCES} sources`);
  return kept;
}

/** What the names in a step's expressions stand for: `env.title`, `inputs.ref`, `steps.ask.outputs.response`. */
export class Scope {
  /** Every value that a name has had, so that a step sees only what was set before it. */
  readonly #bound = new Map<string, { time: number; sources: readonly Source[] }[]>();
  readonly #outer: Scope | undefined;
  readonly #outerTime: number;
  #time = 0;

  /** It sees the outer scope as that stands now. */
  constructor(outer?: Scope) {
    this.#outer = outer;
    this.#outerTime = outer ? outer.#time : 0;
  }

  bind(path: string, sources: readonly Source[]): void {
    const history = this.#bound.get(path.toLowerCase()) ?? [];
    history.push({ time: ++this.#time, sources });
    this.#bound.set(path.toLowerCase(), history);
  }

  /** Binds each key of a mapping below a prefix, reading the values in `from`. */
  bindAll(prefix: string, mapping: Node, from: Scope): this {
    if (mapping.fields.size === 0) return this;
    const values = [...mapping.fields].map(([key, value]) => [key, from.ofNode(value)] as const);
    for (const [key, sources] of values) this.bind(`${prefix}.${key}`, sources);
    return this;
  }

  /** Everything that is bound below a prefix. */
  below(prefix: string): Source[] {
    return this.#paths().flatMap((path) => (path.startsWith(`${prefix}.`) ? (this.lookUp(path) ?? []) : []));
  }

  #paths(): string[] {
    return [...this.#bound.keys(), ...(this.#outer ? this.#outer.#paths() : [])];
  }

  lookUp(path: string, asOf = this.#time): readonly Source[] | undefined {
    return (
      this.#bound.get(path)?.findLast(({ time }) => time <= asOf)?.sources ?? this.#outer?.lookUp(path, this.#outerTime)
    );
  }

  ofNode(node: Node): readonly Source[] {
    if (node.text) return distinct(this.ofText(node.text));
    return distinct(node.scalars().flatMap(({ text }) => this.ofText(text)));
  }

  ofText(text: string): Source[] {
    const embedded = embeddedIn(text);
    if (embedded.length === 0) return [{ kind: 'literal', name: text }];
    const sources = embedded.flatMap(({ code }) => this.ofCode(code));
    const whole = embedded.length === 1 && text.trim().length === (embedded[0]?.end ?? 0) - (embedded[0]?.start ?? 0);
    return whole ? sources : [{ kind: 'literal', name: text }, ...sources];
  }

  ofCode(code: string): readonly Source[] {
    if (PLAIN_PATH.test(code)) return distinct(this.#ofPath(code.toLowerCase()));
    const expression = parseExpression(code);
    if (expression) return distinct(this.#flows(expression));
    // Syntax newer than the parser: any name in it may reach the result.
    return distinct((code.toLowerCase().match(/\b[a-z]+(?:\.[\w*-]+)+/g) ?? []).flatMap((path) => this.#ofPath(path)));
  }

  /** The literal texts that a value can be, one a line. */
  literal(node: Node): string {
    return this.ofNode(node)
      .flatMap(({ kind, name }) => (kind === 'literal' ? [name] : []))
      .join('\n');
  }

  /** Only what can reach the result: a comparison gives a boolean, and `a && b` gives `a` only when it is empty. */
  #flows(expression: Expr): readonly Source[] {
    const path = pathOf(expression);
    if (path !== undefined) return this.#ofPath(path);
    const { root, keys } = accessOf(expression);
    if (root instanceof Literal) return [{ kind: 'literal', name: root.literal.coerceString() }];
    let sources: Source[] = [];
    if (root instanceof FunctionCall) sources = this.#ofCall(root);
    if (root instanceof Logical) {
      sources = (root.operator.lexeme === '&&' ? root.args.slice(-1) : root.args).flatMap((it) => this.#flows(it));
    }
    return keys.length === 0 ? sources : sources.flatMap((source) => member(source, keys));
  }

  #ofPath(path: string): readonly Source[] {
    const bound =
      this.lookUp(path) ?? (path.startsWith('matrix.') ? this.lookUp(path.split('.', 2).join('.')) : undefined);
    if (bound) return bound;
    const isGroup = /^(?:env|inputs|(?:steps|needs)\.[^.]+\.outputs)$/.test(path);
    return isGroup ? distinct(this.below(path)) : [{ kind: 'context', name: path }];
  }

  #ofCall({ functionName, args }: FunctionCall): Source[] {
    const name = functionName.lexeme.toLowerCase();
    const of = (some: Expr[]): Source[] => some.flatMap((argument) => this.#flows(argument));
    if (name === 'tojson') return of(args).map((source) => ({ ...source, json: true }));
    if (name === 'fromjson') return of(args).map((source) => ({ ...source, json: false }));
    if (name === 'case') return of(args.filter((_, at) => at % 2 === 1 || at === args.length - 1));
    return name === 'format' || name === 'join' ? of(args) : [];
  }
}

function member(source: Source, keys: readonly string[]): Source[] {
  if (source.closedFields?.includes(keys.at(-1) ?? '')) return [];
  return [source.kind === 'context' ? { ...source, name: [source.name, ...keys].join('.') } : source];
}

/** The name of a secret, with `*` for all of them. */
export function secretOf({ kind, name }: Source): string | undefined {
  if (kind !== 'context') return undefined;
  if (name === 'github.token') return 'GITHUB_TOKEN';
  return name === 'secrets' ? '*' : /^secrets\.(.+)/.exec(name)?.[1]?.toUpperCase();
}
