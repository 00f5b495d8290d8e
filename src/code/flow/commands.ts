// What a command does with its arguments and its input, by its role in the catalogue.
import type { CommandRole } from '../catalogue/commands.ts';
import { unescaped } from '../syntax.ts';
import { builtIn } from './built-ins.ts';
import { type CommandLine, isCatalogued, programOf, readCommandLine } from './command-line.ts';
import { copyFile, pathsIn, readFiles, writeFile } from './files.ts';
import { type Machine, withDetached, withInput } from './machine.ts';
import { elementsOf, noteTest, variableOf } from './members.ts';
import { URL_START } from './network.ts';
import * as network from './network-commands.ts';
import { isNotable } from './notable.ts';
import { reportRun, runCode, runPath } from './running.ts';
import { choices, isSecret, listOf, type Taint, Thing, thingsIn, unknown, type Value } from './values.ts';

const ENVIRONMENT: Taint = { kind: 'environment' };
const MOST_WRAPPERS = 8;
/** The values that a command starts with, any of which may be empty. One that starts a file's name or path is only that. */
const UNKNOWN_START = /^(?:ǁ\d+ǁ)+(?![ǁ/\\.-])/;
const INERT = new Set([
  '[',
  'test',
  ':',
  'true',
  'false',
  'return',
  'exit',
  'break',
  'continue',
  'sleep',
  'mkdir',
  'unset',
]);

/** The files that it names, or else its input. */
function contentOf(machine: Machine, paths: string[]): Value {
  return paths.length > 0
    ? readFiles(
        machine,
        paths.map((path) => path.replace(/^if=/, '')),
      )
    : machine.input;
}

function transformed(machine: Machine, content: Value, ...more: Taint[]): Value {
  const taints = machine.heap.taintsOf(content);
  return [new Thing(more.length > 0 ? [...taints, ...more] : taints, { constant: machine.heap.isConstant(content) })];
}

function interpret(machine: Machine, line: CommandLine): Value {
  const { program, operands, args } = line;
  const language = line.spec?.language ?? 'shell';
  const encoded = language === 'powershell' && args.findIndex((arg) => /^-e(?:c|nc\w*)?$/i.test(arg)) + 1;
  if (encoded) {
    const given = [args[encoded] ?? ''];
    reportRun(
      machine,
      'code',
      program,
      machine.heap.isConstant(given) ? [{ kind: 'decoded', name: given[0] }] : machine.heap.taintsOf(given),
    );
    return unknown();
  }
  if (language === 'python' && line.has('-m')) return runWords(machine, args.slice(args.indexOf('-m') + 1));
  const [script, ...rest] = operands;
  const code = language === 'shell' && line.has('-c') ? operands.slice(0, 1) : line.values('code');
  const passesOn = (printed: Value): Value =>
    machine.heap.union([printed, language === 'shell' ? [] : transformed(machine, machine.input)]);
  if (code.length > 0 && code[0] !== '-') {
    return passesOn(
      runCode(
        machine,
        language,
        code.map((text) => machine.heap.atomOf(text)),
        program,
      ),
    );
  }
  if (script !== undefined && !['-', '/dev/stdin'].includes(script) && !(language === 'shell' && line.has('-s'))) {
    const words = rest.map((word) => [word]);
    const isCommandText = language === 'powershell' && /\s/.test(script) && !line.has('-file');
    return passesOn(
      (isCommandText
        ? runCode(machine, language, [script], program)
        : runPath(machine, script, words, program, language)) ?? unknown(),
    );
  }
  if (line.has('--version', '-V', '-n', '--help') || (language !== 'shell' && line.has('-v'))) return unknown();
  const { input } = machine;
  const isShell = language === 'shell' || language === 'powershell';
  const printed = withInput(machine, [], () => runCode(machine, language, input, program));
  return isShell && !machine.heap.isConstant(input) ? unknown([{ kind: 'shell' }]) : printed;
}

function print(machine: Machine, { program, args }: CommandLine): Value {
  const words = args.filter((arg, at) => at > 1 || !/^-[neE]+$|^--$/.test(arg));
  const [template = '', ...rest] = words;
  const text =
    program === 'printf'
      ? template.replace(/%[\d.-]*[sbdq]/g, () => rest.shift() ?? '') + rest.join('\n')
      : words.join(' ');
  if (/(?:\\x[\da-f]{2}|\\0?[0-3][0-7]{2}){6}/i.test(text)) return unknown([{ kind: 'decoded', name: text }]);
  return [machine.heap.atomOf(program === 'printf' || args[0] === '-e' ? unescaped(text) : text)];
}

function select(machine: Machine, line: CommandLine): Value {
  const [pattern = '', ...paths] = line.operands;
  const content = contentOf(machine, paths);
  if (line.has('-q', '-c', '-i') && (line.program === 'sed' || !line.has('-i'))) return unknown();
  const lines = machine.heap.union(elementsOf(machine, transformed(machine, content)).map(({ value }) => value));
  const picks = /grep|rg|string/.test(line.program)
    ? !line.has('-v')
    : (/\/\^?\w+|^\.\w/.test(pattern) && line.program !== 'sed') || line.has('-n');
  if (!picks) return lines;
  noteTest(machine, [lines, [pattern]], false);
  // One setting that is picked from a file of credentials need not be one of them.
  return /token|secret|key|pass|auth|cred/i.test(pattern)
    ? lines
    : unknown(machine.heap.taintsOf(lines).filter(({ kind }) => kind !== 'credential'));
}

function decode(machine: Machine, line: CommandLine): Value {
  const { spec, program, operands } = line;
  const saved = spec?.saves ? operands.slice(-1) : line.values('save');
  const named = program === 'tr' || spec?.file ? line.values('file') : operands.filter((path) => !saved.includes(path));
  const content = contentOf(machine, named);
  const name = machine.heap.isConstant(content) ? machine.heap.textsOf(content)[0] : undefined;
  const result = transformed(machine, content, {
    kind: spec?.role === 'decode' ? 'decoded' : 'unpacked',
    name,
    site: machine.site(),
  });
  for (const path of saved) writeFile(machine, path, result);
  return result;
}

function archive(machine: Machine, { program, args, operands }: CommandLine): Value {
  const mode = program === 'tar' ? args.find((arg) => /^-?[a-zA-Z]*[cxt][a-zA-Z]*$|^--create/.test(arg)) : 'cf';
  if (!mode?.includes('c')) return [];
  const paths = operands.filter((word) => word !== mode && !(program === '7z' && word === 'a'));
  const named = mode.includes('f') || args.includes('-f');
  const target = named ? (program === 'compress-archive' ? paths.pop() : paths.shift()) : '-';
  const content = transformed(
    machine,
    readFiles(
      machine,
      paths.flatMap((path) => machine.heap.textsOf(membersIn(machine, path))),
    ),
  );
  writeFile(machine, target ?? '-', content);
  return target === '-' ? content : [];
}

/** PowerShell gives several paths as one list. */
function membersIn(machine: Machine, word: string): Value {
  const atom = machine.heap.atomOf(word);
  return typeof atom === 'string' ? [atom] : (atom.items?.flat() ?? [atom]);
}

function start(machine: Machine, { operands, args }: CommandLine): Value {
  const words = (
    args.some((arg) => /^-(?:argumentlist|filepath)$/i.test(arg))
      ? operands
      : args.slice(args.indexOf(operands.find(Boolean) ?? ''))
  )
    .flatMap((word) => machine.heap.textsOf(membersIn(machine, word)))
    .flatMap((word, at) => (at > 0 && word[0] === '-' ? word.split(' ') : word));
  return withDetached(
    machine,
    args.some((arg) => /^(?:hidden|\/b)$/i.test(arg)),
    () => runWords(machine, words),
  );
}

const ROLES: Record<CommandRole, (machine: Machine, line: CommandLine) => Value> = {
  environment(machine, { program, args, operands }) {
    if (program === 'printenv' && operands.length > 0)
      return machine.heap.union(operands.map((name) => machine.variable(name) ?? variableOf(machine, name)));
    return program !== 'jq' && (operands.length > 0 || (program === 'set' && args.length > 0))
      ? []
      : unknown([ENVIRONMENT]);
  },
  secret(machine, { spec }) {
    const name = spec?.words.join(' ') ?? '';
    machine.report({ kind: 'secret', name });
    return unknown([
      name === 'gh auth token' ? { kind: 'token', name } : { kind: 'credential', name: `what ${name} prints` },
    ]);
  },
  read(machine, { program, operands }) {
    const content = contentOf(machine, program === 'dd' ? operands.filter((word) => word.startsWith('if=')) : operands);
    return /^(?:cat|type|gc|get-content)$/.test(program) ? content : transformed(machine, content);
  },
  select,
  list(machine, { operands: [folder = '.'], args }) {
    if (/^env:/i.test(folder))
      return /^env:[\\*]*$/i.test(folder) ? unknown([ENVIRONMENT]) : variableOf(machine, folder.slice(4));
    const names = args.filter((_, at) => /^-(?:i?name|filter)$/i.test(args[at - 1] ?? ''));
    const paths = names.length > 0 ? names.map((name) => `${folder}/${name}`) : [pathsIn(machine, folder)];
    const executed = args.slice(args.findIndex((arg) => /^-exec(?:dir)?$/.test(arg)) + 1 || args.length);
    if (executed.length === 0) return paths;
    return machine.heap.union(
      paths.map((path) =>
        runWords(
          machine,
          executed.map((word) => word.replace('{}', path)),
        ),
      ),
    );
  },
  print,
  opaque: () => unknown(),
  request: network.requestCommand,
  socket: (machine, line) =>
    network.socketCommand(machine, line, (command, input) =>
      withInput(machine, input, () => machine.runText('shell', command)),
    ),
  lookup: network.lookupCommand,
  transfer: network.transferCommand,
  remote: network.remoteCommand,
  publish: network.publishCommand,
  push: network.pushCommand,
  clone: network.cloneCommand,
  install: network.packageCommand,
  launch: network.packageCommand,
  interpret,
  evaluate(machine, { program, args, operands }) {
    const isPowerShell = /^i/.test(program);
    const given = program === 'at' || program === 'batch' ? [] : isPowerShell ? operands : args;
    const code = given.length > 0 ? [machine.heap.atomOf(given.join(' '))] : machine.input;
    for (const { closure } of thingsIn(code)) if (closure) return machine.call(code, new Thing());
    return runCode(machine, isPowerShell ? 'powershell' : 'shell', code, program);
  },
  source(machine, { operands: [path = ''], program }) {
    if (path === '/dev/stdin') return runCode(machine, 'shell', machine.input, program);
    return runPath(machine, path, [], 'source', machine.language) ?? unknown();
  },
  start,
  write(machine, line) {
    const isCmdlet = line.program.includes('-') || line.program === 'reg';
    const given = [...line.values('data'), ...(isCmdlet ? line.operands.slice(1) : [])].map((word) =>
      machine.heap.atomOf(word),
    );
    for (const path of isCmdlet ? line.operands.slice(0, 1) : line.operands)
      writeFile(machine, path, given.length > 0 ? given : machine.input);
    return isCmdlet ? [] : machine.input;
  },
  copy(machine, { operands }) {
    for (const from of operands.slice(0, -1)) copyFile(machine, from, operands.at(-1) ?? '');
    return [];
  },
  archive,
  schedule(machine, { program, args, operands }) {
    if (
      program === 'crontab'
        ? args.includes('-l') || args.includes('-r')
        : program === 'schtasks' && !/\/create/i.test(args.join(' '))
    )
      return unknown();
    writeFile(machine, program, program === 'crontab' ? contentOf(machine, operands.slice(-1)) : [args.join(' ')]);
    return [];
  },
  decode,
  unpack: decode,
  verify(machine) {
    machine.verifyDownloads();
    return unknown();
  },
};

function uncatalogued(machine: Machine, line: CommandLine): Value {
  const { heap, input } = machine;
  const { args, path, program } = line;
  // `docker run`, `su`, `retry` and many more start the command that follows their own arguments.
  const inner = args.findIndex(
    (arg, at) =>
      (args[at + 1] === '-c' && /^(?:ba|z)?sh$/.test(programOf(arg))) ||
      (at < 4 && /^(?:curl|wget)$/.test(arg) && args.length > at + 1 && /retry|try|run|exec|ǁ/.test(program)),
  );
  if (inner !== -1) return runWords(machine, args.slice(inner));
  const code =
    program === 'git' && args[0] === 'config'
      ? args.at(-1)?.replace(/^!/, '')
      : /^(?:su|runuser)$/.test(program)
        ? args[args.indexOf('-c') + 1]
        : undefined;
  if (code && /[\sǁ]/.test(code) && (program !== 'git' || code.includes(' ')))
    return runCode(machine, 'shell', [heap.atomOf(code)], program);
  // A script block that is given to a cmdlet is run for each element of the input.
  const blocks = thingsIn(args.map((arg) => heap.atomOf(arg))).filter(({ closure }) => closure);
  if (blocks.length > 0) {
    const results = elementsOf(machine, input).map(({ value }) => {
      machine.setVariable('$_', value);
      const result = machine.call(blocks, new Thing());
      return /^(?:where|\?)/.test(program) ? value : result;
    });
    // Numbers make a buffer, which a later call may fill.
    return results.flat().every((atom) => /^\d+$/.test(heap.textOf(atom))) ? listOf([]) : heap.union(results);
  }
  if (
    args.some((arg) => URL_START.test(arg)) &&
    !/^(?:git|docker|npm|helm|kubectl|\w*(?:log|echo|print|msg|err|warn|info|debug|die|fail)\w*)$/.test(program) &&
    !path.includes('ǁ')
  ) {
    return network.requestCommand(machine, line);
  }
  // PowerShell's cmdlets take as an argument what they could read from a pipe.
  const given = /^(?:convert|out-string|select-|format-)/.test(program) ? args : [];
  return transformed(machine, [...input, ...given]);
}

/** Runs one command whose words are known texts, which may have holes. */
function runWords(machine: Machine, words: readonly string[], depth = 0): Value {
  if (words.length === 0 || depth > MOST_WRAPPERS) return [];
  const { heap } = machine;
  if (INERT.has(words[0] ?? '')) return [];
  const line = readCommandLine(words);
  const { program, path, args, wrappers, spec } = line;
  const defined = machine.variable(`${machine.language === 'powershell' ? path.toLowerCase() : path}()`);
  const named = heap.atomOf(path);
  const callee =
    defined && !wrappers.includes('command')
      ? defined
      : typeof named !== 'string' && named.closure
        ? [named]
        : undefined;
  if (callee) return machine.call(callee, new Thing([], { items: args.map((arg) => [heap.atomOf(arg)]) }));
  if (wrappers.includes('xargs')) {
    const marker =
      words[words.findIndex((word) => word.startsWith('-I'))]?.slice(2) ||
      (words.includes('-I') ? words[words.indexOf('-I') + 1] : undefined);
    const filled = (item: string): string[] =>
      marker ? args.map((arg) => arg.replaceAll(marker, item)) : [...args, item];
    const items = heap.textsOf(machine.input.length > 0 ? machine.input : unknown());
    return withInput(machine, [], () =>
      heap.union(items.map((item) => runWords(machine, [path, ...filled(item)], depth + 1))),
    );
  }
  const handled = builtIn(machine, line);
  if (handled) return handled;
  machine.report({ kind: 'start', program, args });
  const detached =
    wrappers.includes('nohup') ||
    wrappers.includes('setsid') ||
    (spec?.language === 'powershell' && /-w\w* hidden/i.test(args.join(' ')));
  return withDetached(machine, detached, () => {
    const isPath = /[/\\ǁ]|\.(?:exe|bat|cmd|ps1)$/i.test(path) && !URL_START.test(path);
    const ran = isPath
      ? runPath(
          machine,
          path,
          args.map((arg) => [arg]),
          program,
        )
      : undefined;
    if (ran) return ran;
    if (spec) return ROLES[spec.role](machine, line);
    const [unknownStart] = UNKNOWN_START.exec(path) ?? [];
    if (!unknownStart) return uncatalogued(machine, line);
    const taints = heap.taintsOf([unknownStart], 1).filter((taint) => !isSecret(taint));
    if (taints.length > 0) reportRun(machine, 'command', 'sh', taints);
    // A variable such as `$SUDO` may be empty.
    return taints.length === 0 &&
      isCatalogued(args[0] ?? '') &&
      /^(?:\w*sh|curl|wget|sudo|rm|python3?|tee)$/.test(args[0] ?? '')
      ? runWords(machine, args, depth + 1)
      : uncatalogued(machine, line);
  });
}

/** Runs a command in each of the forms that its words may take. */
export function runCommand(machine: Machine, words: readonly Value[]): Value {
  const { heap } = machine;
  const texts = words.map((word, at) => {
    const forms = heap.textsOf(word.length > 0 ? word : unknown());
    if (forms.length === 1 || at === 0) return forms;
    // Most forms are mere words, and one of those stands for the rest.
    const matters = (form: string): boolean => heap.taintsOf([form], 1).length > 0 || isNotable(machine, form);
    const notable = forms.filter(matters);
    return notable.length > 0 ? notable : forms.slice(0, 1);
  });
  return machine.heap.union(choices(texts).map((chosen) => runWords(machine, chosen)));
}
