import type * as Bash from 'unbash';
import { forEachChild, parse } from 'unbash';
import { firstFrom } from '../../text/sorted.ts';
import type { Assignment, Block, Command, Part, Redirect, Script, Span, Statement, Word } from './syntax.ts';
import { wordOf } from './words.ts';

/** Stands in a script for what the outer shell expanded. Unicode reserves it for a program's own use. */
const HOLE = '\ufdd0';

/** Turns unbash's tree into ours, with offsets that count the outermost text. */
class Reader {
  readonly errors: Script['errors'];
  readonly #outer: (offset: number) => number;
  readonly #holes: ReadonlyMap<number, Part>;
  /** Where the text now being parsed starts, and how far into it the parser came. */
  #base = 0;
  #reached = 0;

  constructor(outer: (offset: number) => number, holes = new Map<number, Part>(), errors: Script['errors'] = []) {
    this.#outer = outer;
    this.#holes = holes;
    this.errors = errors;
  }

  /** The parser gives up at some errors, which a hunk of a patch is full of, so reading resumes on the next line. */
  read(text: string): Script {
    const body: Statement[] = [];
    do {
      this.#reached = 0;
      const script = parse(text.slice(this.#base));
      for (const statement of this.#script(script)) body.push(statement);
      const error = script.errors?.at(-1);
      if (!error) break;
      const stop = /^unterminated \w+ quote/.test(error.message) ? error.pos : Math.max(error.pos, this.#reached - 1);
      this.#base = text.indexOf('\n', this.#base + stop) + 1;
    } while (this.#base > 0);
    return { body, errors: this.errors };
  }

  #span({ pos, end }: { pos: number; end: number }): Span {
    this.#reached = Math.max(this.#reached, end);
    return { start: this.#outer(this.#base + pos), end: this.#outer(this.#base + end) };
  }

  #script({ commands, errors = [] }: Bash.ParsedScript): Statement[] {
    for (const { message, pos } of errors) this.errors.push({ message, offset: this.#outer(this.#base + pos) });
    return commands.map((statement) => this.#statement(statement));
  }

  #statements(...lists: (Bash.CompoundList | undefined)[]): Statement[] {
    return lists.flatMap((list) => list?.commands.map((statement) => this.#statement(statement)) ?? []);
  }

  #statement(node: Bash.Statement | Bash.Statement['command'] | Bash.CompoundList): Statement {
    const span = this.#span(node);
    const block = (form: Block['form'], body: Statement[], words: Word[] = [], variable?: string): Block => {
      return { kind: 'block', form, variable, words, body, redirects: [], ...span };
    };
    switch (node.type) {
      case 'Statement': {
        const inner = this.#statement(node.command);
        return node.background ? { kind: 'list', items: [inner], operators: ['&'], ...span } : inner;
      }
      case 'Command':
        return this.#command(node);
      case 'Pipeline': {
        const stages = node.commands.map((stage) => this.#statement(stage));
        return stages.length === 1 ? (stages[0] as Statement) : { kind: 'pipeline', stages, ...span };
      }
      case 'AndOr': {
        const items = node.commands.map((item) => this.#statement(item));
        return { kind: 'list', items, operators: [...node.operators], ...span };
      }
      case 'Redirected': {
        const inner = this.#statement(node.command) as Block;
        return { ...inner, redirects: node.redirects.map((redirect) => this.#redirect(redirect)), ...span };
      }
      case 'Function':
        return { kind: 'function', name: node.name.value, body: [this.#statement(node.body)], ...span };
      case 'Coproc':
        return block('subshell', [this.#statement(node.body)]);
      case 'Subshell':
        return block('subshell', this.#statements(node.body));
      case 'BraceGroup':
        return block('group', this.#statements(node.body));
      case 'CompoundList':
        return block('group', this.#statements(node));
      case 'If': {
        const others = node.elif.flatMap((branch) => [branch.clause, branch.then]);
        return block('if', this.#statements(node.clause, node.then, ...others, node.else));
      }
      case 'While':
        return block('while', this.#statements(node.clause, node.body));
      case 'ArithmeticFor':
        return block('while', this.#statements(node.body));
      case 'For':
      case 'Select': {
        const words = node.wordlist?.map((word) => this.#word(word));
        return block('for', this.#statements(node.body), words, node.name.value);
      }
      case 'Case':
        return block('case', this.#statements(...node.items.map(({ body }) => body)), [this.#word(node.word)]);
      case 'TestCommand':
      case 'ArithmeticCommand':
        return block('test', [], this.#wordsIn(node));
    }
  }

  #command(node: Bash.Command): Command {
    const assignments: Assignment[] = [];
    const words = node.name ? [this.#word(node.name)] : [];
    for (const item of [...node.prefix, ...node.args]) {
      if (item.type === 'Word') words.push(this.#word(item));
      if (item.type !== 'Assignment') continue;
      const values = (item.value.type === 'Word' ? [item.value] : item.value.elements).map((word) => this.#word(word));
      const [appends, isArray] = [Boolean(item.append || item.index), item.value.type !== 'Word'];
      assignments.push({ name: item.name, values, appends, ...(isArray && { isArray }), ...this.#span(item) });
    }
    const redirects = node.redirects.map((redirect) => this.#redirect(redirect));
    return { kind: 'command', assignments, words, redirects, ...this.#span(node) };
  }

  #redirect(node: Bash.Redirection): Redirect {
    const span = this.#span(node);
    const descriptor = node.descriptor?.type === 'FileDescriptor' ? node.descriptor.value : undefined;
    if (node.type !== 'HereDoc') {
      const target = node.target ? this.#word(node.target) : wordOf([], span);
      return { operator: node.operator, descriptor, target, ...span };
    }
    const { body, delimiter } = node;
    const value = delimiter?.quoted ? body.text : body.text.replace(/\\(?:\n|([$`\\]))/g, '$1');
    const parts = body.parts?.flatMap((part) => this.#parts(part, true)) ?? this.#text({ ...body, value }, true);
    return { operator: '<<', descriptor, target: wordOf(parts, this.#span(body)), ...span };
  }

  #word(node: Bash.Word): Word {
    const parts = node.parts?.flatMap((part) => this.#parts(part, false)) ?? this.#text(node, false);
    return wordOf(parts, this.#span(node));
  }

  /** The words anywhere in a test, an arithmetic expression or the braces of a variable. */
  #wordsIn(node: Bash.SyntaxNode): Word[] {
    const words: Word[] = [];
    const visit = (child: Bash.SyntaxNode): void => {
      if (child.type === 'Word') words.push(this.#word(child));
      else if (child.type === 'ArithmeticCommandExpansion' || child.type === 'CommandExpansion') {
        words.push(wordOf([this.#substitution(child, '$(', true)], this.#span(child)));
      } else forEachChild(child, visit);
    };
    forEachChild(node, visit);
    return words;
  }

  #parts(node: Bash.WordPart, quoted: boolean): Part[] {
    const span = this.#span(node);
    switch (node.type) {
      case 'Literal':
        return this.#text(node, quoted);
      case 'SingleQuoted':
      case 'AnsiCQuoted':
        return this.#text({ value: node.value, pos: node.pos + node.text.indexOf("'") + 1, end: node.end - 1 }, true);
      case 'DoubleQuoted':
      case 'LocaleString':
        return node.parts.flatMap((part) => this.#parts(part, true));
      case 'SimpleExpansion':
        return [{ kind: 'variable', name: node.text.slice(1), quoted, operands: [], ...span }];
      case 'ParameterExpansion': {
        const operator = node.prefix ?? node.operation?.operator;
        return [{ kind: 'variable', name: node.parameter, quoted, operator, operands: this.#wordsIn(node), ...span }];
      }
      case 'CommandExpansion':
        return [this.#substitution(node, '$(', quoted)];
      case 'ProcessSubstitution':
        return [this.#substitution(node, `${node.operator}(`, quoted)];
      case 'ArithmeticExpansion': {
        const words = this.#wordsIn(node);
        const body: Block[] = [{ kind: 'block', form: 'test', words, body: [], redirects: [], ...span }];
        return [{ kind: 'substitution', form: '$((', quoted, body, ...span }];
      }
      default: {
        const inner = node.parts?.flatMap((part) => this.#parts(part, quoted)) ?? [];
        const expansions = inner.filter(({ kind }) => kind === 'variable' || kind === 'substitution');
        return [{ kind: 'pattern', value: node.text, ...span }, ...expansions];
      }
    }
  }

  #substitution(
    node: Pick<Bash.CommandExpansionPart, 'pos' | 'end' | 'script'>,
    form: '$(' | '<(' | '>(',
    quoted: boolean,
  ): Part {
    const span = this.#span(node);
    // Backticks with escapes in them are parsed from a decoded copy, whose offsets start at 0.
    const within = (offset: number): number => Math.min(span.start + 1 + offset, span.end);
    const reader = node.script?.source === undefined ? this : new Reader(within, undefined, this.errors);
    return { kind: 'substitution', form, quoted, body: node.script ? reader.#script(node.script) : [], ...span };
  }

  #text({ value, pos, end }: { value: string; pos: number; end: number }, quoted: boolean): Part[] {
    if (this.#holes.size === 0 || !value.includes(HOLE)) {
      return [{ kind: 'text', value, quoted, ...this.#span({ pos, end }) }];
    }
    let at = pos;
    return value.split(HOLE).flatMap((piece) => {
      const from = Math.min(at, end);
      while (at < end && !this.#holes.has(this.#base + at)) at++;
      const text: Part = { kind: 'text', value: piece, quoted, ...this.#span({ pos: from, end: Math.min(at, end) }) };
      const hole = at < end ? this.#holes.get(this.#base + at++) : undefined;
      return [...(piece ? [text] : []), ...(hole ? [hole] : [])];
    });
  }
}

/** Reads Bash or POSIX shell. It never throws on bad syntax, and runs nothing. */
export function readShell(text: string): Script {
  const returns: number[] = [];
  const plain = text.replace(/\r(?=\n)/g, (_, offset: number) => {
    returns.push(offset - returns.length);
    return '';
  });
  const outer = (offset: number): number => Math.min(text.length, offset + firstFrom(returns, offset, (at) => at));
  return new Reader(outer).read(plain);
}

/**
 * Reads the script that a word holds, as `sh -c` and `eval` do. What the outer shell expands stays a variable or a
 * substitution in the inner script's words.
 */
export function readWordAsScript({ parts, end }: Word): Script {
  const holes = new Map<number, Part>();
  const starts: number[] = [];
  let text = '';
  for (const part of parts) {
    starts.push(text.length);
    if (part.kind === 'text' || part.kind === 'pattern') text += part.value;
    else {
      holes.set(text.length, part);
      text += HOLE;
    }
  }
  const outer = (offset: number): number => {
    const index = firstFrom(starts, offset + 1, (start) => start) - 1;
    const part = parts[index];
    if (!part || offset >= text.length) return parts.at(-1)?.end ?? end;
    return Math.min(part.start + offset - (starts[index] as number), part.end);
  };
  return new Reader(outer, holes).read(text);
}
