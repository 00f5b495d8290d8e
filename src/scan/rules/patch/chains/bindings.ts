import type { Span, Syntax } from './syntax.ts';

/** A place where a name is given a value. */
export interface Binding {
  at: number;
  values: Span[];
  /** `part` takes one field of the value; `addition` adds to what the name already holds. */
  kind: 'whole' | 'part' | 'addition';
}

const ASSIGNED = /^(?:, ?\w+)* *(?:: *[\w[\]|&.: ]{1,40}(?:[<[][^=\n]{1,60}[>\]] *)?)?(?::=|=(?![=>~]))\s*/;
const METHOD_HEAD = /^\([^()]{0,200}\)(?:: [^\n{;=]{1,80})? ?\{/;
const DESTRUCTURED = /^[\w\s,:]{0,60}[}\]] ?=(?![=>])\s*/;
const EXTENDED = /^(?:(?:\.\w+|\[[^\]\n]{0,60}\])+ *=(?!=)| *(?:\+=|<<|\|=))\s*/;
const FILLED =
  /^(?:\.\w+)?\.(?:push|append|extend|update|[aA]dd|[sS]et|insert|write|writestr|WriteString|push_str|connect|open|set_form_data)\(/;
const LOOPED = /^[\w\s,\])]{0,40}?(?:\s(?:in|of)|:= range)\s/;
const FUNCTION_VALUE = /^(?:async\s*)?(?:function\s*\w*\s*\([^)]*\)|(?:\([^)]*\)|\w+)\s*=>)(?=\s*\{)/;
const FUNCTION_NAME = /(?:\b(?:function|def|func|fn)\s+([\w$]+)|([\w$]+) ?= ?(?:async ?)?(?:function ?)?)\s*$/;

/** Where a name stands as a variable, or as a field of `this` or `self`. */
export function usesOf(name: string, syntax: Syntax, { start, end }: Span): number[] {
  const window = syntax.code.slice(start, end);
  const uses: number[] = [];
  for (let at = window.indexOf(name); at >= 0; at = window.indexOf(name, at + name.length)) {
    const isWord = !/[\w$]/.test(window.charAt(at - 1) + window.charAt(at + name.length));
    if (isWord && isVariable(syntax, start + at)) uses.push(start + at);
  }
  return uses;
}

export function isVariable(syntax: Syntax, index: number): boolean {
  return syntax.code[index - 1] !== '.' || /(?:\bthis|\bself|\.\.)\.$/.test(syntax.before(index, 6));
}

function returned(syntax: Syntax, parametersEnd: number): Span[] {
  const { start, end } = syntax.body(parametersEnd);
  return [...syntax.code.slice(start, end).matchAll(/\breturn /g)].map(({ index }) =>
    syntax.statement(start + index + 7),
  );
}

/** The name of the function or method whose parameters open here, if this is where it is declared. */
function declaredAt(syntax: Syntax, opener: number): string | undefined {
  const before = syntax.before(opener);
  const [, declared, assigned] = FUNCTION_NAME.exec(before) ?? [];
  const method = /\n\s*(?:(?:async|static|private|public|protected) )*([\w$]+)$/.exec(before)?.[1];
  const isMethod =
    method && !/^(?:if|for|while|switch|catch)$/.test(method) && METHOD_HEAD.test(syntax.after(opener, 300));
  return declared ?? assigned ?? (isMethod ? method : undefined);
}

/** What a parameter receives: the arguments of the function's calls, or for a callback the call that takes it. */
function received(syntax: Syntax, at: number, opener: number, reach: Span): Span[] {
  const name = declaredAt(syntax, opener);
  if (!name) {
    const call = syntax.opener(opener);
    return syntax.code[call] === '(' ? [{ start: syntax.chainStart(call), end: opener }] : [];
  }
  // A handler that is assigned to a connection receives what arrives on it.
  const handled = /([\w$]+)\.onmessage ?=[^.]*$/.exec(syntax.before(opener));
  if (handled) {
    const start = opener - handled[0].length;
    return [{ start, end: start + (handled[1] as string).length }];
  }
  const position =
    syntax.code
      .slice(opener, at)
      .replace(/\bself,/, '')
      .split(',').length - 1;
  return usesOf(name, syntax, reach)
    .map((use) => use + name.length)
    .filter((call) => call !== opener && syntax.code[call] === '(')
    .flatMap((call) => syntax.arguments(syntax.inside(call))[position] ?? []);
}

function parameterAt(syntax: Syntax, at: number, end: number, reach: Span): Span[] | undefined {
  if (/^ ?=>/.test(syntax.after(end, 3))) return received(syntax, at, at, reach);
  if (!/[(,]\s*$/.test(syntax.before(at, 20))) return undefined;
  const opener = syntax.opener(at, at - 200);
  if (syntax.code[opener] !== '(') return undefined;
  const declares = /\b(?:function|def|func|fn)\b ?[\w$]* ?$/.test(syntax.before(opener, 60));
  const isArrow = /^[^()]{0,200}\)(?:: [^=\n]{1,40})? ?=>/.test(syntax.after(end, 250));
  const isMethod = /\w/.test(syntax.before(opener, 1)) && declaredAt(syntax, opener);
  return declares || isArrow || isMethod ? received(syntax, at, opener, reach) : undefined;
}

/** Reads one use of a name, and says what it is given there, if anything. */
export function bindingAt(syntax: Syntax, at: number, name: string, reach: Span): Binding | undefined {
  const end = at + name.length;
  const [before, after] = [syntax.before(at), syntax.after(end, 120)];
  const following = (match: RegExpExecArray): Span[] => [syntax.expression(end + match[0].length)];
  const whole = (values: Span[]): Binding => ({ at, values, kind: 'whole' });

  if (after[0] === '(' && declaredAt(syntax, end)) return whole(returned(syntax, syntax.inside(end).end));
  const looped = /\bfor\b[\w\s,([]{1,40}$/.test(before) && LOOPED.exec(after);
  if (looped) {
    // Go and Rust put no brackets between what a loop reads and its body.
    const list = syntax.expression(end + looped[0].length);
    const body = syntax.code.slice(list.start, list.end).indexOf(' {\n');
    return whole([body < 0 ? list : { start: list.start, end: list.start + body }]);
  }
  if (/(?:\b(?:with|import) .*as|\bdo \||\{ ?\|) ?$/.test(syntax.before(at, 300))) {
    return whole([{ start: syntax.code.lastIndexOf('\n', at) + 1, end: at }]);
  }
  const parameter = parameterAt(syntax, at, end, reach);
  if (parameter) return whole(parameter);

  const assigned = ASSIGNED.exec(after);
  const isKeyword =
    assigned && (after[0] === ',' || /(?:\S\(|,)\s*$/.test(before)) && syntax.code[syntax.opener(at)] === '(';
  if (assigned && !isKeyword) {
    const start = end + assigned[0].length;
    const head = FUNCTION_VALUE.exec(syntax.after(start, 200));
    // A fallback to nothing, as in a `catch`, does not undo the value that was tried first.
    const isFallback = /^(?:''|""|None|null|\{\})/.test(syntax.after(start, 4)) && !/(?:let|var|const) $/.test(before);
    if (isFallback) return undefined;
    return whole(head ? returned(syntax, start + head[0].length) : following(assigned));
  }
  const destructured = /\b(?:const|let|var) [{[][\w\s,:]*$/.test(before) && DESTRUCTURED.exec(after);
  const awaited = destructured && /^await Promise\.all\(\[/.exec(syntax.after(end + destructured[0].length, 20));
  if (awaited) {
    const position = before.slice(before.lastIndexOf('[')).split(',').length - 1;
    const list = syntax.inside(end + destructured[0].length + awaited[0].length - 1);
    return whole(syntax.arguments(list).slice(position, position + 1));
  }
  if (destructured) return { at, values: following(destructured), kind: name === 'env' ? 'whole' : 'part' };
  const extended = EXTENDED.exec(after);
  if (extended) return { at, values: following(extended), kind: 'addition' };
  const filled = FILLED.exec(after);
  return filled ? { at, values: [syntax.inside(end + filled[0].length - 1)], kind: 'addition' } : undefined;
}
