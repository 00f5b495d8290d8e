import { invocationOf, SHELLS } from '../code/shell/invocation.ts';
import { readShell, readWordAsScript } from '../code/shell/read.ts';
import type * as Shell from '../code/shell/syntax.ts';
import { firstFrom } from '../text/sorted.ts';
import { agentStartedBy } from './agent-programs.ts';
import type { Command, Printed, Write } from './commands.ts';
import { type Embedded, embeddedIn } from './expression.ts';
import { ScriptLines } from './script-lines.ts';
import { distinct, type Scope, type Source } from './sources.ts';
import type { Node } from './yaml.ts';

/** Stands for each character of a `${{ }}`. The runner pastes text there, and to the shell this is plain text. */
const FILLER = '%';
const MOST_NESTED_SCRIPTS = 16;
const INTERPRETER = /^(?:pwsh|powershell|python3?|node|perl|ruby)$/;
const CODE_FLAG = /^(?:-\w*[ce]|-Command)$/;
const TEXT_FIELD = /^\.(?:title|body|headRefName)$/;
/** `${NAME:-word}` and its kin give the value or a default. The other operators change it. */
const KEEPS_VALUE = /^:?[-=?]$/;

/** A word as it was written, without its quotes. */
function spell({ parts }: Shell.Word): string {
  return parts
    .map((part) => ('value' in part ? part.value : part.kind === 'variable' ? `$${part.name}` : '$(…)'))
    .join('');
}

/** What printed lines hold once a variable or a file has them. */
export function sourcesOfPrinted(lines: readonly Printed[]): readonly Source[] {
  return distinct(
    lines.flatMap(({ sources, reshaped }) => (reshaped ? sources.map((it) => ({ ...it, reshaped })) : sources)),
  );
}

/** PowerShell's `$env:NAME` becomes `$NAME`, padded so that offsets hold. */
function asShell(text: string, expressions: readonly Embedded[]): string {
  let shell = '';
  for (const { start, end } of expressions) shell += text.slice(shell.length, start) + FILLER.repeat(end - start);
  return (shell + text.slice(shell.length)).replace(/\$env:(\w+)/gi, (_, name) => `\${${name}}''${FILLER}`);
}

interface Context {
  input: readonly Printed[];
  /** How many `sh -c` enclose it. */
  depth: number;
  /** The statement is followed by `|| true` or the like. */
  mayFail?: boolean;
}

/** Runs through a step's script in order, following values through its variables, pipes and redirections. */
class Reader {
  readonly commands: Command[] = [];
  readonly writes: Write[] = [];
  /** Comments aside, the places where the shell expands nothing. */
  readonly quotedDocuments: Shell.Span[] = [];
  readonly #scope: Scope;
  readonly #text: string;
  readonly #expressions: readonly Embedded[];
  readonly #lines: ScriptLines;
  readonly #assigned = new Map<string, readonly Source[]>();
  readonly #substituted = new Map<Shell.Part, readonly Source[]>();

  constructor(script: Node, scope: Scope) {
    this.#scope = scope;
    this.#text = script.text;
    this.#expressions = embeddedIn(script.text);
    this.#lines = new ScriptLines(script);
    for (const statement of readShell(asShell(script.text, this.#expressions)).body) {
      const lines = this.#statement(statement, { input: [], depth: 0 });
      if (lines.length > 0) this.writes.push({ file: undefined, lines });
    }
  }

  #all(statements: readonly Shell.Statement[], context: Context): Printed[] {
    return statements.flatMap((statement) => this.#statement(statement, context));
  }

  /** Gives what the statement prints. */
  #statement(statement: Shell.Statement, context: Context): readonly Printed[] {
    switch (statement.kind) {
      case 'command':
        return this.#redirect(this.#command(statement, context), statement.redirects);
      case 'pipeline':
        return statement.stages.reduce((input, stage) => this.#statement(stage, { ...context, input }), context.input);
      case 'list':
        return statement.items.flatMap((item, at) => {
          const next = statement.operators[at] === '||' ? statement.items[at + 1] : undefined;
          const mayFail =
            next?.kind === 'command' && /^(?:true|:|exit 0|echo\b.*)$/.test(next.words.map(spell).join(' '));
          return this.#statement(item, { ...context, mayFail: mayFail || context.mayFail });
        });
      case 'function':
        return this.#all(statement.body, context);
      case 'block': {
        const walked = statement.words.flatMap((word) => this.#sourcesOf(word, context));
        if (statement.variable) this.#assigned.set(statement.variable, distinct(walked));
        return this.#redirect(this.#all(statement.body, context), statement.redirects);
      }
    }
  }

  #redirect(lines: readonly Printed[], redirects: readonly Shell.Redirect[]): readonly Printed[] {
    const file = redirects.findLast(({ operator, descriptor = 1 }) => descriptor === 1 && /^&?>[>|]?$/.test(operator));
    if (!file) return lines;
    this.writes.push({ file: spell(file.target), lines });
    return [];
  }

  #expressionsIn({ start, end }: Shell.Span): Source[] {
    const sources: Source[] = [];
    for (let at = firstFrom(this.#expressions, start, (it) => it.start); ; at++) {
      const expression = this.#expressions[at];
      if (!expression || expression.start >= end) return sources;
      sources.push(...this.#scope.ofCode(expression.code));
    }
  }

  #variable(name: string): readonly Source[] {
    const sources = this.#assigned.get(name) ?? this.#scope.lookUp(`env.${name.toLowerCase()}`) ?? [];
    return sources.map((source) => ({ ...source, via: `$${name}` }));
  }

  #sourcesOfPart(part: Shell.Part, context: Context): readonly Source[] {
    if (part.kind === 'variable') {
      const sources = [
        ...this.#variable(part.name),
        ...part.operands.flatMap((word) => this.#sourcesOf(word, context)),
      ];
      return part.operator && !KEEPS_VALUE.test(part.operator)
        ? sources.map((it) => ({ ...it, reshaped: true }))
        : sources;
    }
    if (part.kind !== 'substitution') return this.#expressionsIn(part);
    // `sh -c "$(…)"` shows the same substitution in the command and in its script.
    const sources =
      this.#substituted.get(part) ?? sourcesOfPrinted(this.#all(part.body, { input: [], depth: context.depth }));
    this.#substituted.set(part, sources);
    return sources;
  }

  #sourcesOf({ parts }: Shell.Word, context: Context): readonly Source[] {
    return distinct(parts.flatMap((part) => this.#sourcesOfPart(part, context)));
  }

  /** A here-document's lines, each with its own sources. */
  #documentLines({ parts }: Shell.Word, context: Context): Printed[] {
    const lines = [{ text: '', sources: [] as Source[] }];
    for (const part of parts) {
      let start = part.start;
      for (const [row, text] of (part.kind === 'text' ? part.value.split('\n') : ['$']).entries()) {
        if (row > 0) lines.push({ text: '', sources: [] });
        const line = lines.at(-1) as (typeof lines)[number];
        const lineEnd = this.#text.indexOf('\n', start);
        const end = lineEnd < 0 ? part.end : Math.min(part.end, lineEnd);
        line.text += text;
        line.sources.push(
          ...(part.kind === 'text' ? this.#expressionsIn({ start, end }) : this.#sourcesOfPart(part, context)),
        );
        start = end + 1;
      }
    }
    return lines;
  }

  #inputOf({ redirects }: Shell.Command, context: Context): readonly Printed[] {
    const document = redirects.findLast(({ operator }) => operator.startsWith('<<'));
    if (!document) return context.input;
    const isQuoted = /^\d*<<-?\s*['"\\]/.test(this.#text.slice(document.start, document.start + 16));
    if (isQuoted) this.quotedDocuments.push(document.target);
    return this.#documentLines(document.target, context);
  }

  #command(syntax: Shell.Command, context: Context): readonly Printed[] {
    const { program = '', name, args: words, assignments, code, script } = invocationOf(syntax);
    const input = this.#inputOf(syntax, context);
    const argumentSources = words.map((word) => this.#sourcesOf(word, context));
    for (const { name: variable, values, appends } of assignments) {
      const sources = values.flatMap((word) => this.#sourcesOf(word, context));
      this.#assigned.set(variable, distinct([...(appends ? this.#variable(variable) : []), ...sources]));
    }
    if (!name) return [];
    const args = words.map(spell);
    const piped = input.flatMap(({ sources }) => sources);
    const sources = distinct([...argumentSources.flat(), ...piped]);
    const command: Command = {
      ...this.#lines.around(syntax.start),
      program,
      args,
      text: [spell(name), ...args].join(' '),
      nameSources: this.#sourcesOf(name, context),
      argumentSources,
      sources,
      evaluates: code ? this.#sourcesOf(code, context) : evaluatedBy(program, args, argumentSources, piped),
      mayFail: context.mayFail ?? false,
      agent: agentStartedBy([program, ...args].with(0, name.literal ?? program)),
    };
    this.commands.push(command);
    const inner = script?.body ?? sandboxed(program, syntax, words);
    if (inner && context.depth < MOST_NESTED_SCRIPTS) return this.#all(inner, { ...context, depth: context.depth + 1 });
    return this.#printedBy(command, input);
  }

  #printedBy(command: Command, input: readonly Printed[]): readonly Printed[] {
    const { program, args, sources, agent } = command;
    const line = (text: string, held: readonly Source[], reshaped = false): Printed[] => [
      { text, sources: held, reshaped, first: command, last: command },
    ];
    if (agent) return line('', [{ kind: 'model', name: agent.name }]);
    if (program === 'gh' && args[1] === 'view' && args.some((arg) => TEXT_FIELD.test(arg.replace(/^--jq=/, '')))) {
      return line('', [{ kind: 'fetched', name: 'text fetched with gh' }]);
    }
    if (program === 'echo' || program === 'printf')
      return line(args.filter((arg) => !/^-\w+$/.test(arg)).join(' '), sources);
    if (program === 'printenv' && args.length > 0)
      return line(
        '',
        args.flatMap((variable) => this.#variable(variable)),
      );
    if (/^(?:env|printenv|set|export -p)$/.test(command.text)) return line('', this.#scope.below('env'));
    const passed = input.map((it) => ({ ...it, first: it.first ?? command, last: command }));
    if (program === 'tee')
      for (const file of args.filter((arg) => arg[0] !== '-')) this.writes.push({ file, lines: passed });
    if ((program === 'cat' && args.length === 0) || program === 'tee') return passed;
    if (sources.length === 0) return [];
    return [{ text: input[0]?.text ?? '', sources, reshaped: true, first: passed[0]?.first ?? command, last: command }];
  }
}

/** What an interpreter runs: the text after `-c` or `-e`, or its input when it is given no file. */
function evaluatedBy(
  program: string,
  args: readonly string[],
  argumentSources: readonly (readonly Source[])[],
  piped: readonly Source[],
): readonly Source[] {
  if (/^(?:iex|invoke-expression)$/i.test(program)) return [...argumentSources.flat(), ...piped];
  if (!INTERPRETER.test(program) && !SHELLS.includes(program)) return [];
  const flag = args.findIndex((arg) => CODE_FLAG.test(arg));
  if (flag >= 0 && flag + 1 < args.length) return argumentSources[flag + 1] ?? [];
  return args.includes('-s') || args.every((arg) => arg[0] === '-') ? piped : [];
}

/** gh-aw's firewall runs what follows `--`, given as words or as one script, and its shell harness runs its last word. */
function sandboxed(
  program: string,
  command: Shell.Command,
  args: readonly Shell.Word[],
): Shell.Statement[] | undefined {
  const isHarness = args[0] !== undefined && spell(args[0]).endsWith('shell_harness.cjs');
  const dashes = program === 'awf' ? args.findIndex(({ literal }) => literal === '--') : -1;
  const words = isHarness ? args.slice(-1) : dashes < 0 ? [] : args.slice(dashes + 1);
  if (!words[0]) return undefined;
  return words.length === 1 ? readWordAsScript(words[0]).body : [{ ...command, assignments: [], words, redirects: [] }];
}

const NOTHING = { commands: [], writes: [], quotedDocuments: [] };

/** A step's `run`. It is parsed at the first question that needs it, and most scripts are never asked one. */
export class Script {
  readonly node: Node;
  readonly #scope: Scope;
  #read: Pick<Reader, 'commands' | 'writes' | 'quotedDocuments'> | undefined;

  constructor(node: Node, scope: Scope) {
    this.node = node;
    this.#scope = scope;
  }

  get #reader(): Pick<Reader, 'commands' | 'writes' | 'quotedDocuments'> {
    this.#read ??= this.node.text === '' ? NOTHING : new Reader(this.node, this.#scope);
    return this.#read;
  }

  get commands(): readonly Command[] {
    return this.#reader.commands;
  }

  get writes(): readonly Write[] {
    return this.#reader.writes;
  }

  /** The commands of a script whose text has this in it. */
  commandsIf(sign: RegExp): readonly Command[] {
    return sign.test(this.node.text) ? this.commands : [];
  }

  /** Whether such a value is pasted into the script or stands in its environment. */
  isGiven(matches: (source: Source) => boolean): boolean {
    const { text } = this.node;
    return text !== '' && (this.#scope.ofText(text).some(matches) || this.#scope.below('env').some(matches));
  }

  isInQuotedDocument(offset: number): boolean {
    return this.#reader.quotedDocuments.some(({ start, end }) => start <= offset && offset < end);
  }
}
