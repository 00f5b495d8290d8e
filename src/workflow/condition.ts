import { Binary, type Expr, FunctionCall, Grouping, Literal, Logical, Unary } from '@actions/expressions/ast';
import { embeddedIn, parseExpression, pathOf } from './expression.ts';

/** A name of the stranger's own, which equals no name that the repository could list. */
export const FOREIGN = Symbol('foreign');
/** A value that is not known, but is not empty or false. */
export const PRESENT = Symbol('present');

/** `undefined` is a value that is not known. */
export type Value = string | boolean | readonly string[] | typeof FOREIGN | typeof PRESENT | undefined;
export type Facts = (path: string) => Value;

const isOpen = (value: Value): boolean => value === undefined || value === PRESENT;

function truthOf(value: Value): boolean | undefined {
  return value === undefined ? undefined : Boolean(value);
}

function equal(left: Value, right: Value): boolean | undefined {
  if (left === FOREIGN || right === FOREIGN) return left === right;
  if (isOpen(left) || isOpen(right)) return undefined;
  if (typeof left !== typeof right) return Number(left) === Number(right);
  return String(left).toLowerCase() === String(right).toLowerCase();
}

function search(name: string, within: Value, sought: Value): Value {
  if (sought === FOREIGN) return within === FOREIGN;
  // A stranger can choose a name that starts with or holds another, but none with brackets.
  if (within === FOREIGN) return typeof sought === 'string' && sought.includes('[') ? false : undefined;
  if (Array.isArray(within) && within.length === 0) return false;
  if (isOpen(within) || isOpen(sought)) return undefined;
  if (Array.isArray(within)) return within.some((item) => equal(item, sought));
  const [text, part] = [String(within).toLowerCase(), String(sought).toLowerCase()];
  return name === 'contains'
    ? text.includes(part)
    : name === 'startswith'
      ? text.startsWith(part)
      : text.endsWith(part);
}

function listOf(json: Value): Value {
  try {
    const value: unknown = JSON.parse(json as string);
    return Array.isArray(value) ? value.map(String) : undefined;
  } catch {
    return undefined;
  }
}

function call({ functionName, args }: FunctionCall, facts: Facts): Value {
  const name = functionName.lexeme.toLowerCase();
  const [first, second] = args.map((argument) => evaluate(argument, facts));
  if (name === 'fromjson') return listOf(first);
  if (name === 'join' || name === 'tojson') return Array.isArray(first) ? first.join() : undefined;
  return ['contains', 'startswith', 'endswith'].includes(name) ? search(name, first, second) : undefined;
}

function combine({ operator, args }: Logical, facts: Facts): Value {
  const decisive = operator.lexeme === '||';
  const values: Value[] = args.map((argument) => evaluate(argument, facts));
  const stop = values.findIndex((value) => truthOf(value) !== !decisive);
  if (stop < 0 || values[stop] !== undefined) return values.at(stop);
  if (!values.some((value) => truthOf(value) === decisive)) return undefined;
  return decisive ? PRESENT : false;
}

const not = (truth: boolean | undefined): Value => (truth === undefined ? undefined : !truth);

function evaluate(expression: Expr, facts: Facts): Value {
  if (expression instanceof Grouping) return evaluate(expression.group, facts);
  if (expression instanceof Unary) return not(truthOf(evaluate(expression.expr, facts)));
  if (expression instanceof Logical) return combine(expression, facts);
  if (expression instanceof FunctionCall) return call(expression, facts);
  if (expression instanceof Literal) {
    const { lexeme } = expression.token;
    return lexeme === 'true' || lexeme === 'false' ? lexeme === 'true' : expression.literal.coerceString();
  }
  if (expression instanceof Binary) {
    const same = equal(evaluate(expression.left, facts), evaluate(expression.right, facts));
    const { lexeme } = expression.operator;
    return lexeme === '==' ? same : lexeme === '!=' ? not(same) : undefined;
  }
  const path = pathOf(expression);
  return path === undefined ? undefined : facts(path);
}

/** Whether an `if` can hold, given what is known. */
export function canHold(condition: string, facts: Facts): boolean {
  const text = condition.trim();
  const [embedded] = embeddedIn(text);
  // Text around the braces makes the whole a string, which is always true.
  if (embedded && embedded.end - embedded.start < text.length) return true;
  const expression = parseExpression(embedded?.code ?? text);
  return !expression || truthOf(evaluate(expression, facts)) !== false;
}
