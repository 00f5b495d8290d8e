// Follows a command line as a shell would, and runs nothing.
import { invocationOf, SHELLS } from '../../code/shell/invocation.ts';
import { readShell, readWordAsScript } from '../../code/shell/read.ts';
import type { Assignment, Block, Command, List, Redirect, Script, Statement, Word } from '../../code/shell/syntax.ts';
import { LimitReached } from '../../text/budget.ts';
import { type Content, INEXACT, knownTextOf, splitAt, stringOf, text, unknown } from './content.ts';
import { Expander } from './expand.ts';
import { locate } from './git.ts';
import { GIT_LOCAL, NPM_CLIENTS } from './names.ts';
import { publishPackage } from './packages.ts';
import { PROGRAMS, unknownProgram } from './programs.ts';
import { publisherNamed } from './publishers.ts';
import { publishToRegistry } from './registries.ts';
import type { Call, Scope, Shell } from './shell.ts';
import { publishToStorage } from './storage.ts';

/** @limit Functions, substitutions and shells nested in one command line | If it may publish, it is refused. */
const MAX_DEPTH = 32;
const DECLARES = ['export', 'local', 'declare', 'typeset', 'readonly'];
/** Their arguments may name git or curl, but not as a command that runs on this machine's files. */
const RUNS_ELSEWHERE = /^(?:docker|podman|kubectl|man|apt|apt-get|apk|brew|yum|dnf|pacman|choco|winget|pip3?)$/;

/** The words that one of git's aliases stands for. */
export type AliasOf = (name: string, cwd: string) => string | undefined;

const copyOf = ({ cwd, variables }: Scope): Scope => ({ cwd, variables: new Map(variables) });

export class Walker {
  /** Syntax errors, after which the reading may not be the shell's. */
  readonly errors: string[] = [];
  readonly #shell: Shell;
  readonly #aliasOf: AliasOf;
  readonly #expander: Expander;
  readonly #functions = new Map<string, readonly Statement[]>();
  /** What the commands of a substitution read, unless they are given something else. */
  #stdin: Content = [];
  #depth = 0;

  constructor(shell: Shell, aliasOf: AliasOf) {
    this.#shell = shell;
    this.#aliasOf = aliasOf;
    this.#expander = new Expander(shell, (body, stdin = this.#stdin) => this.#subshell(() => this.#all(body, stdin)));
  }

  /** Gives what the script prints. */
  script({ body, errors }: Script, stdin: Content = []): Content {
    for (const { message } of errors) this.errors.push(message);
    return this.#all(body, stdin);
  }

  #all(body: readonly Statement[], stdin: Content): Content {
    if (++this.#depth > MAX_DEPTH) throw new LimitReached(`it nests commands more than ${MAX_DEPTH} deep`);
    const output = body.flatMap((statement) => this.#statement(statement, stdin));
    this.#depth--;
    return output;
  }

  #subshell(walk: () => Content): Content {
    const outer = this.#shell.scope;
    this.#shell.scope = copyOf(outer);
    const output = walk();
    this.#shell.scope = outer;
    return output;
  }

  /** For commands that may not run: whatever they replace may also stay as it was. */
  #perhaps(walk: () => Content, keepsFolder = false): Content {
    const shell = this.#shell;
    const [before, files] = [copyOf(shell.scope), new Map(shell.written)];
    const output = walk();
    if (shell.scope.cwd !== before.cwd && !keepsFolder) shell.scope.cwd = undefined;
    for (const [name, old] of before.variables) {
      const now = shell.scope.variables.get(name) ?? [];
      if (now !== old) shell.scope.variables.set(name, [[...old.flat(), INEXACT, ...now.flat()]]);
    }
    for (const [path, old] of files) {
      const now = shell.written.get(path);
      if (old && now !== old && shell.written.has(path)) shell.written.set(path, [...old, INEXACT, ...(now ?? [])]);
    }
    return output;
  }

  #statement(statement: Statement, stdin: Content): Content {
    this.#shell.spend();
    this.#shell.spend(stdin);
    if (statement.kind === 'command') return this.#command(statement, stdin);
    if (statement.kind === 'list') return this.#list(statement, stdin);
    if (statement.kind === 'block') {
      return this.#redirected(this.#expanded(statement.redirects), stdin, (input) => this.#block(statement, input));
    }
    if (statement.kind === 'pipeline') {
      return statement.stages.reduce((input, stage) => this.#subshell(() => this.#statement(stage, input)), stdin);
    }
    this.#functions.set(statement.name, statement.body);
    return [];
  }

  /** In `a && b && c`, c can count on b. After `||` or the list's end, nothing can. */
  #list({ items, operators }: List, stdin: Content): Content {
    if (operators[0] === '&') return this.#subshell(() => this.#all(items, stdin));
    const output = [this.#all(items.slice(0, 1), stdin)];
    for (let start = 1, end = 2; start < items.length; start = end++) {
      while (operators[start - 1] === '&&' && operators[end - 1] === '&&') end++;
      output.push(this.#perhaps(() => this.#all(items.slice(start, end), stdin)));
    }
    return output.flat();
  }

  #block({ form, variable, words, body }: Block, stdin: Content): Content {
    this.#stdin = stdin;
    const values =
      form === 'for'
        ? words.flatMap((word) => this.#expander.fields(word))
        : words.map((word) => this.#expander.single(word));
    const walk = (): Content => this.#all(body, stdin);
    if (form === 'subshell') return this.#subshell(walk);
    if (form === 'group') return walk();
    if (form === 'for' && variable) {
      return (words.length > 0 ? values : this.#shell.variable('@')).flatMap((value) => {
        this.#shell.scope.variables.set(variable, [value]);
        return walk();
      });
    }
    // A second round of a loop sees what the first one did.
    if (form === 'while') return this.#perhaps(() => [...walk(), ...walk()]);
    // The branches of an `if` come as one list, so each statement is taken to be one that may not run.
    return this.#perhaps(() => body.flatMap((each) => this.#perhaps(() => this.#statement(each, stdin), true)));
  }

  #expanded(redirects: readonly Redirect[]): Redirect[] {
    return redirects.map((redirect) => ({
      ...redirect,
      target: this.#shell.wordOf(this.#expander.single(redirect.target)),
    }));
  }

  #redirected(redirects: readonly Redirect[], stdin: Content, walk: (input: Content) => Content): Content {
    const shell = this.#shell;
    let input = stdin;
    for (const { operator, descriptor = 0, target } of redirects) {
      if (operator[0] !== '<' || operator === '<&') continue;
      const content = operator.startsWith('<<') ? shell.contentOf(target) : shell.read(shell.contentOf(target), stdin);
      if (descriptor === 0) input = content;
      else shell.write(`/dev/fd/${descriptor}`, content, 'a redirection');
    }
    let output = walk(input);
    for (const { operator, descriptor = 1, target } of redirects) {
      const name = shell.stringOf(target);
      if (operator[0] === '<' || (operator === '>&' && /^(?:\d+|-)$/.test(name ?? ''))) continue;
      if (/^\/dev\/(?:tcp|udp)\//.test(name ?? '')) shell.publish(`what is written to ${name}`, output, 'file');
      const kept = operator.endsWith('>>') ? shell.read(shell.contentOf(target)) : [];
      shell.write(
        name,
        [...kept, ...(descriptor === 1 ? output : unknown("a command's error output"))],
        'a redirection',
      );
      if (descriptor === 1) output = [];
    }
    return output;
  }

  #assign(assignments: readonly Assignment[]): void {
    const shell = this.#shell;
    for (const { name, values, appends, isArray } of assignments) {
      const given = values.flatMap((word) => (isArray ? this.#expander.fields(word) : [this.#expander.single(word)]));
      const all = appends ? [...shell.variable(name), ...given] : given;
      shell.scope.variables.set(name, appends && !isArray && all.length === 2 ? [all.flat()] : all);
    }
  }

  #command(written: Command, stdin: Content): Content {
    const shell = this.#shell;
    this.#stdin = stdin;
    const words = written.words.flatMap((word) => this.#expander.fields(word)).map((field) => shell.wordOf(field));
    const command = { ...written, words, redirects: this.#expanded(written.redirects) };
    return this.#redirected(command.redirects, stdin, (input) => {
      if (words.length > 0 && !DECLARES.includes(words[0]?.literal ?? '')) return this.#invoke(command, input);
      this.#assign(command.assignments);
      // `$(<file)` is a command of no words that prints its input.
      return words.length === 0 && input !== stdin ? input : [];
    });
  }

  #invoke(command: Command, stdin: Content): Content {
    const shell = this.#shell;
    const invocation = invocationOf(command);
    const { assignments, directory, wrappers } = invocation;
    const args = wrappers.includes('xargs') ? this.#withInput(command, invocation.args, stdin) : invocation.args;
    const program = invocation.program ?? shell.stringOf(invocation.name)?.replace(/.*\//, '') ?? 'a program';
    // `xargs -I` may have put its input into the code.
    const code = invocation.code && (args[invocation.args.indexOf(invocation.code)] ?? invocation.code);
    const start = (): Content => this.#start({ program, args, stdin, shell }, code);
    if (assignments.length === 0 && !directory) return start();
    return this.#subshell(() => {
      this.#assign(assignments);
      if (directory) shell.scope.cwd = shell.pathOf(shell.stringOf(directory));
      return start();
    });
  }

  /** The arguments that `xargs` gives its command. */
  #withInput({ words }: Command, args: readonly Word[], stdin: Content): Word[] {
    const shell = this.#shell;
    const own = words.slice(0, words.length - args.length).map(({ literal = '' }) => literal);
    const at = own.findIndex((word) => /^-[IiJ]/.test(word));
    const mark = own[at]?.slice(2) || (own[at] === '-i' ? '{}' : own[at + 1]);
    const lines = stringOf(stdin)
      ?.split(at < 0 ? /[\s\0]+/ : /[\n\0]/)
      .filter(Boolean);
    if (at < 0 || !mark) return [...args, ...(lines?.map(text) ?? [stdin]).map((content) => shell.wordOf(content))];
    const value = lines?.length === 1 ? text(lines.join()) : [...stdin, INEXACT];
    return args.map((word) => this.#replacing(word, mark, value));
  }

  #replacing(word: Word, mark: string, value: Content): Word {
    const split = splitAt(this.#shell.contentOf(word), new RegExp(mark.replace(/\W/g, '\\$&')));
    return split ? this.#shell.wordOf([...split[0], ...value, ...split[2]]) : word;
  }

  #withParameters(args: readonly Word[], walk: () => Content): Content {
    const shell = this.#shell;
    const outer = shell.variable('@');
    shell.setParameters(args.map((word) => shell.contentOf(word)));
    const output = walk();
    shell.setParameters(outer);
    return output;
  }

  #start(call: Call, code: Word | undefined): Content {
    const { program, args, stdin } = call;
    const body = this.#functions.get(program);
    if (body) return this.#withParameters(args, () => this.#all(body, stdin));
    if (code || (SHELLS.includes(program) && args.every(({ literal }) => literal?.startsWith('-')))) {
      return this.#code(call, code);
    }
    const known = publisherNamed(program) ?? (program === 'find' ? undefined : PROGRAMS.get(program));
    if (program === 'git') return this.#git(call) ?? known?.(call) ?? [];
    if (known) return known(call);
    if (NPM_CLIENTS.includes(program)) publishPackage(call);
    if (RUNS_ELSEWHERE.test(program)) return unknownProgram(call);
    publishToRegistry(call);
    return publishToStorage(call) ?? this.#startedBy(call) ?? (PROGRAMS.get(program) ?? unknownProgram)(call);
  }

  /** For `sh -c`, `eval`, and a shell that reads its script from its input. */
  #code({ program, args, stdin, shell }: Call, code: Word | undefined): Content {
    const source = code ? shell.contentOf(code) : stdin;
    // In `sh -c "$(cat script)"` the file is the code, and in `sh -c "echo '$(cat text)'"` it is a value.
    const whole = knownTextOf(source).trim() === '' ? stringOf(source) : undefined;
    const script = whole === undefined ? readWordAsScript(shell.wordOf(source)) : readShell(whole);
    const walk = (): Content => this.script(script, code ? stdin : []);
    if (program === 'eval') return walk();
    const parameters = code && args.includes(code) ? args.slice(args.indexOf(code) + 2) : [];
    return this.#subshell(() => this.#withParameters(parameters, walk));
  }

  /** Follows an alias, if that is what the subcommand is. */
  #git(call: Call): Content | undefined {
    const { args, stdin, shell } = call;
    const { git, words } = locate(call);
    const name = shell.stringOf(words[0]);
    if (!git || name === undefined || name === 'push' || GIT_LOCAL.includes(name)) return undefined;
    const alias =
      git.config.findLast(([key]) => key === `alias.${name.toLowerCase()}`)?.[1] ?? this.#aliasOf(name, git.cwd);
    if (alias === undefined) return undefined;
    const own = args.slice(0, args.length - words.length);
    const script = alias.startsWith('!') ? `${alias.slice(1)} "$@"` : `git "\${_OPTIONS[@]}" ${alias} "$@"`;
    return this.#subshell(() => {
      shell.scope.variables.set(
        '_OPTIONS',
        own.map((word) => shell.contentOf(word)),
      );
      if (alias.startsWith('!')) shell.scope.cwd = git.cwd;
      return this.#withParameters(words.slice(1), () => this.script(readShell(script), stdin));
    });
  }

  /** Many programs start another that their arguments name: `find -exec`, `npx`, `op run --`, `retry`. */
  #startedBy(call: Call): Content | undefined {
    const { program, args, stdin, shell } = call;
    const starts = ({ literal = '' }: Word, at: number): boolean => {
      const name = literal.replace(/.*\/(?=sallyport|git$|gh$|curl$)/, '');
      return SHELLS.includes(name) ? args[at + 1]?.literal === '-c' : publisherNamed(name) !== undefined;
    };
    const at = args.findIndex(starts);
    if (at < 0) return undefined;
    const found = unknown(`what ${program} passes on`);
    const words = args.slice(at).map((word) => this.#replacing(word, '{}', found));
    this.#invoke({ kind: 'command', assignments: [], words, redirects: [], start: 0, end: 0 }, stdin);
    return unknownProgram({ program, args: args.slice(0, at), stdin: [], shell });
  }
}
