import { readWordAsScript } from './read.ts';
import type { Assignment, Command, Script, Statement, Word } from './syntax.ts';
import { dropPrefix, joinWords, prefixOf, readArguments } from './words.ts';

/** What a command really starts, once `sudo`, `env` and their kin are taken off. */
export interface Invocation {
  /** Without its folder or `.exe`. Undefined when there is none, or when an expansion decides it. */
  program: string | undefined;
  /** The word that names the program. */
  name: Word | undefined;
  args: Word[];
  /** The command's own assignments, and those that `env` or `sudo` make. */
  assignments: Assignment[];
  /** The programs that were taken off, outermost first. `xargs` among them means more arguments come from the input. */
  wrappers: string[];
  /** From `env -C` or `sudo -D`. */
  directory?: Word;
  /** The code given to `sh -c`, `su -c`, `eval` or `trap`, or to a shell in a here-document. */
  code?: Word;
  /** That code, parsed. */
  script?: Script;
}

interface Wrapper {
  /** The options that take a value. */
  valued?: string;
  /** How many operands stand before the program. */
  skips?: number;
}

const WRAPPERS = new Map<string, Wrapper>(
  Object.entries({
    env: { valued: '-u --unset -C --chdir -S --split-string' },
    sudo: { valued: '-u --user -g --group -h --host -p --prompt -C -D --chdir -R -T -U -r -t' },
    doas: { valued: '-u -C' },
    command: {},
    builtin: {},
    exec: { valued: '-a' },
    nohup: {},
    setsid: {},
    busybox: {},
    caffeinate: { valued: '-t -w' },
    'cross-env': {},
    time: { valued: '-f --format -o --output' },
    nice: { valued: '-n --adjustment' },
    ionice: { valued: '-c -n' },
    stdbuf: { valued: '-i -o -e' },
    timeout: { valued: '-s --signal -k --kill-after', skips: 1 },
    flock: { valued: '-w --timeout -E', skips: 1 },
    chroot: { skips: 1 },
    gosu: { skips: 1 },
    xargs: { valued: '-I -n -P -L -d -E -s -a --max-args --max-procs --delimiter --arg-file' },
  }),
);

export const isWrapper = (program: string): boolean => WRAPPERS.has(program);

export const SHELLS: readonly string[] = ['sh', 'bash', 'zsh', 'dash', 'ksh', 'ash', 'fish', 'csh', 'tcsh'];

function programOf(word: Word | undefined): string | undefined {
  const last = word?.parts.at(-1);
  const path = word?.literal ?? (last?.kind === 'text' && last.value.includes('/') ? last.value : undefined);
  return path?.slice(path.lastIndexOf('/') + 1).replace(/\.exe$/i, '');
}

function codeOf({ program = '', args }: Invocation, { redirects }: Command): Word | undefined {
  if (program === 'eval') return joinWords(args);
  if (program === 'trap') return args[0];
  if (program === 'su' || program === 'runuser') {
    return readArguments(args, ['-c', '--command']).options.find(({ value }) => value)?.value;
  }
  if (!SHELLS.includes(program)) return undefined;
  const { options, operands } = readArguments(args, ['-o', '-O', '--rcfile', '--init-file'], true);
  if (options.some(({ name }) => name === '-c')) return operands[0];
  if (operands.length > 0 && !options.some(({ name }) => name === '-s')) return undefined;
  return redirects.findLast(({ operator }) => operator.startsWith('<<'))?.target;
}

/** Without `readsCode`, an inner script is left unparsed. */
export function invocationOf(command: Command, readsCode = true): Invocation {
  const assignments = [...command.assignments];
  const wrappers: string[] = [];
  let directory: Word | undefined;
  let words = command.words;
  for (;;) {
    const program = programOf(words[0]) ?? '';
    const wrapper = WRAPPERS.get(program);
    if (!wrapper) break;
    const { options, operands } = readArguments(words.slice(1), wrapper.valued?.split(' ') ?? [], true);
    const given = (...names: string[]) => options.find(({ name }) => names.includes(name));
    // `command -v curl` only asks whether there is such a program.
    if (program === 'command' && given('-v', '-V')) break;
    const split = program === 'env' ? given('-S', '--split-string')?.value : undefined;
    const [first] = split ? readWordAsScript(split).body : [];
    const rest = [...(first?.kind === 'command' ? first.words : []), ...operands.slice(wrapper.skips)];
    let at = 0;
    for (const word of rest) {
      const name = /^(\w+)=/.exec(prefixOf(word))?.[1];
      if (!name) break;
      const values = [dropPrefix(word, name.length + 1)];
      assignments.push({ name, values, appends: false, start: word.start, end: word.end });
      at++;
    }
    if (at === rest.length) break;
    directory = given('--chdir', program === 'env' ? '-C' : '-D')?.value ?? directory;
    wrappers.push(program);
    words = rest.slice(at);
  }
  const [name, ...args] = words;
  const invocation: Invocation = { program: programOf(name), name, args, assignments, wrappers, directory };
  const code = readsCode ? codeOf(invocation, command) : undefined;
  return code ? { ...invocation, code, script: readWordAsScript(code) } : invocation;
}

/** `eval eval eval …` nests without any quoting, and each level reads the rest again. */
const MOST_NESTED_SCRIPTS = 16;

/**
 * Every command of a script, in the order in which a shell would come to them: also those in substitutions, in the
 * bodies of functions and in `sh -c`.
 */
export function commandsIn(statements: readonly Statement[]): { command: Command; invocation: Invocation }[] {
  const found = new Map<Command, Invocation>();
  const visitWord = ({ parts }: Word, depth: number): void => {
    for (const part of parts) {
      if (part.kind === 'substitution') visit(part.body, depth);
      if (part.kind === 'variable') for (const operand of part.operands) visitWord(operand, depth);
    }
  };
  const visit = (body: readonly Statement[], depth: number): void => {
    for (const statement of body) {
      if (statement.kind === 'pipeline') visit(statement.stages, depth);
      else if (statement.kind === 'list') visit(statement.items, depth);
      else if (statement.kind === 'function') visit(statement.body, depth);
      else if (statement.kind === 'block') {
        for (const word of [...statement.words, ...statement.redirects.map(({ target }) => target)])
          visitWord(word, depth);
        visit(statement.body, depth);
      } else if (!found.has(statement)) {
        for (const word of wordsOf(statement)) visitWord(word, depth);
        const invocation = invocationOf(statement);
        found.set(statement, invocation);
        if (invocation.script && depth < MOST_NESTED_SCRIPTS) visit(invocation.script.body, depth + 1);
      }
    }
  };
  visit(statements, 0);
  return Array.from(found, ([command, invocation]) => ({ command, invocation }));
}

/** All that a command expands: its assigned values, its words and the targets of its redirections. */
export function wordsOf({ assignments, words, redirects }: Command): Word[] {
  return [...assignments.flatMap(({ values }) => values), ...words, ...redirects.map(({ target }) => target)];
}
