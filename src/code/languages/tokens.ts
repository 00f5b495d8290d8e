// The fallback for a language without a grammar: strings, names, calls and assignments, told apart by their tokens alone.
// It knows no functions or scopes, so a value is followed only through variables, in the order written.
import * as ir from '../ir.ts';
import { unescaped } from '../syntax.ts';

/** `script` has `#` comments and runs what stands in backticks, as PHP and Perl do. */
export type TokenStyle = 'c' | 'script' | 'rust';

const STRING = String.raw`"""[^]*?"""|'''[^]*?'''|"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\.)*'`;
const COMMENT = String.raw`//.*|/\*[^]*?(?:\*/|$(?![^]))`;
const REST = String.raw`[$@%]?[\p{L}\w]+!?(?<!\d!)|::|->|=>|\?\.|[=!<>]=+|\+=|:=|\.\.|<>|\n|\S`;
const SCRIPT_ONLY = String.raw`#.*|^=[a-z][^]*?(?:^=cut|$(?![^]))|\?>[^]*?(?:<\?|$(?![^]))|\x60[^\x60]*\x60|qx\([^)]*\)|qx\{[^}]*\}`;
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };
const MOST_NESTING = 200;

function stringOf(token: string, style: TokenStyle): ir.Expr {
  const quotes = /^(?:"""|'''|qx.)/.exec(token) ? 3 : 1;
  const content = unescaped(token.slice(quotes, token[0] === 'q' ? -1 : -quotes));
  if (token[0] === "'") return ir.text(content);
  const variable =
    style === 'rust' ? /\{([a-z_]\w*)(?::[^}]*)?\}/i : style === 'c' ? /[$#]\{(\w+)\}/ : /\{?(\$[a-z_]\w*)\}?/;
  return ir.concat(content.split(variable).map((piece, at) => (at % 2 === 0 ? ir.text(piece) : ir.name(piece))));
}

/** The statements of a text, or the arguments in it. `offset` is where it stands in its file. */
export function readTokens(source: string, style: TokenStyle, offset = 0): ir.Entry[] {
  const pattern = new RegExp([STRING, COMMENT, ...(style === 'script' ? [SCRIPT_ONLY] : []), REST].join('|'), 'gmu');
  const tokens = [...source.matchAll(pattern)].filter(([token]) => !/^(?:\/[/*]|=[a-z]|\?>|#.)/.test(token));
  let next = 0;
  const peek = (ahead = 0): string => tokens[next + ahead]?.[0] ?? '';
  const isName = (token: string): boolean => /^[$@%]?[\p{L}\w]/u.test(token) && !/^qx\W/.test(token);
  const isString = (token: string): boolean => /^["']./s.test(token);

  function group(depth: number): ir.Entry[] {
    const closer = CLOSERS[peek()];
    next++;
    const inside = depth < MOST_NESTING ? entries(depth + 1, closer !== '}') : [];
    if (peek() === closer) next++;
    return inside;
  }

  function operand(depth: number): ir.Expr | undefined {
    const token = peek();
    let at = offset + (tokens[next]?.index ?? 0);
    let value: ir.Expr;
    if (CLOSERS[token]) {
      const inside = group(depth);
      value = token === '(' && inside.length === 1 ? (inside[0] as ir.Entry).value : ir.collection(inside);
    } else if (/^(?:`.|qx\W)/s.test(token))
      value = ir.call(ir.name('`'), [{ value: stringOf(tokens[next++]?.[0] ?? '', style) }], at);
    else if (isString(token)) value = stringOf(tokens[next++]?.[0] ?? '', style);
    else if (isName(token)) value = /^\d/.test(tokens[next++]?.[0] ?? '') ? ir.text(token) : ir.name(token);
    else return undefined;
    for (;;) {
      if (peek() === '\n' && peek(1) === '.') next++;
      const isDot =
        peek() === '.' &&
        (style !== 'script' || /^[a-z]/i.test(source.slice((tokens[next]?.index ?? 0) + 1).slice(0, 1)));
      if ((isDot || ['::', '->', '?.'].includes(peek())) && isName(peek(1))) {
        at = offset + (tokens[next]?.index ?? 0);
        value = ir.member(value, peek(1));
        next += 2;
      } else if (peek() === '(') value = ir.call(value, group(depth), at);
      else if (peek() === '[' || (peek() === '{' && token === '$ENV'))
        value = ir.member(value, group(depth)[0]?.value ?? ir.NOTHING);
      else if (peek() === '?' && style === 'rust') next++;
      // Groovy, Perl and Lua call without brackets.
      else if (isString(peek()) && /^[a-z]{2}/.test(token) && token !== 'return' && value.kind !== 'call') {
        const args = [entry(depth + 1)];
        while (peek() === ',' && next++) args.push(entry(depth + 1));
        return ir.call(value, args, at);
      } else return value;
    }
  }

  function entry(depth: number, spansLines = false): ir.Entry {
    const done: ir.Expr[] = [];
    let parts: ir.Expr[] = [];
    let joins = false;
    const joined = (): ir.Expr => (parts.length === 1 ? (parts[0] as ir.Expr) : ir.concat(parts));
    while (!['', ',', ';', ')', ']', '}'].includes(peek()) && (peek() !== '\n' || joins || spansLines)) {
      const value = operand(depth);
      if (value) {
        if (!joins && parts.length > 0) done.push(joined());
        parts = joins ? [...parts, value] : [value];
        joins = false;
        continue;
      }
      const operator = tokens[next++]?.[0] ?? '';
      const last = parts.at(-1);
      if (last && depth < MOST_NESTING && ['=', ':=', '+=', ':', '=>'].includes(operator)) {
        while (peek() === '\n') next++;
        const { value } = entry(depth + 1, spansLines);
        if (operator.endsWith('='))
          return { value: ir.sequence([...done, ir.update(operator.replace(':', ''), last, value, 0)]) };
        return { key: last.kind === 'name' ? ir.text(last.name) : last, value: ir.sequence([...done, value]) };
      }
      joins ||= ['+', '.', '..', '<>'].includes(operator);
    }
    return { value: done.length > 0 ? ir.sequence([...done, joined()]) : parts.length > 0 ? joined() : ir.NOTHING };
  }

  function entries(depth: number, spansLines: boolean): ir.Entry[] {
    const found: ir.Entry[] = [];
    for (;;) {
      const one = entry(depth, spansLines);
      if (one.value !== ir.NOTHING) found.push(one);
      if (peek() === '' || (depth > 0 && ')]}'.includes(peek()))) return found;
      next++;
    }
  }

  return entries(0, style === 'rust');
}
