// What everyday programs print, and what they do to files. Any other program may print or change anything.
import { basename, dirname, join } from 'node:path';
import { readArguments } from '../../code/shell/words.ts';
import { type Content, INEXACT, knownTextOf, statOf, stringOf, text, unknown } from './content.ts';
import type { Call } from './shell.ts';

/** Gives the command's output. */
export type Program = (call: Call) => Content;

export const outputOf = (program: string): Content => unknown(`the output of ${program}`);

/** Notes every path that the arguments or the input mention, since the program may write to it. */
export function mayWriteMentioned({ program, args, stdin, shell }: Call): void {
  for (const content of [...args.map((word) => shell.contentOf(word)), stdin]) {
    const known = knownTextOf(content);
    for (const name of [known, ...(known.match(/[\w.~/-]+/g) ?? [])]) {
      const path = shell.pathOf(name) ?? name;
      // Linters are often given this whole folder.
      if (basename(path) !== '.github' || program === 'mv') shell.touched.add(path);
    }
  }
}

export const unknownProgram: Program = (call) => {
  mayWriteMentioned(call);
  call.shell.mayChangeFiles(call.program);
  return outputOf(call.program);
};

const echo: Program = ({ args, shell }) => {
  const start = args.findIndex(({ literal }) => !/^-[neE]+$/.test(literal ?? ''));
  const words = start < 0 ? [] : args.slice(start);
  return [...words.flatMap((word, at) => [...text(at > 0 ? ' ' : ''), ...shell.contentOf(word)]), ...text('\n')];
};

const printf: Program = ({ args, shell }) => {
  const { options, operands } = readArguments(args, ['-v'], true);
  const [format = [], ...values] = operands.map((word) => shell.contentOf(word));
  const runs = stringOf(format)
    ?.replaceAll('\\n', '\n')
    .split(/%[-\d.]*[sbqd]/);
  const rounds = runs && runs.length > 1 ? Math.max(1, Math.ceil(values.length / (runs.length - 1))) : 1;
  const filled = (round: number): Content =>
    (runs ?? []).flatMap((run, at, { length }) => [
      ...(at > 0 ? (values[round * (length - 1) + at - 1] ?? []) : []),
      ...text(run),
    ]);
  const output = runs ? Array.from({ length: rounds }, (_, round) => filled(round)).flat() : [format, ...values].flat();
  const variable = shell.stringOf(options[0]?.value);
  if (variable) shell.scope.variables.set(variable, [output]);
  return variable ? [] : output;
};

const cat: Program = ({ args, stdin, shell }) => {
  const { operands } = readArguments(args, []);
  return operands.length === 0 ? stdin : operands.flatMap((word) => shell.read(shell.contentOf(word), stdin));
};

/** Ways for a filter to write files, to start programs, or to read more than its operands. */
const WRITES: Record<string, RegExp> = { sed: /^-\w*i|^--in-place/, sort: /^-o|^--output/, awk: /system|inplace|>/ };
const READS_MORE = /^-\w*[rR]$|^--recursive|\$ENV|\benv\b|ENVIRON|getline/;

/** The whole of its input is judged, since any part of it may be in its output. */
const filter: Program = (call) => {
  const { program, args, stdin, shell } = call;
  const contents = args.map((word) => shell.contentOf(word));
  const hasArgument = (pattern?: RegExp): boolean => contents.some((content) => pattern?.test(knownTextOf(content)));
  if (hasArgument(WRITES[program])) return unknownProgram(call);
  if (/grep|awk|jq/.test(program) && hasArgument(program === 'jq' ? /\$ENV|\benv\b/ : READS_MORE))
    return outputOf(program);
  const inputs = contents.flatMap((content) => {
    const name = stringOf(content);
    const mayBeFile = name === undefined ? content.every(({ kind }) => kind === 'inexact') : !/^-|\n/.test(name);
    return [...content, ...text('\n'), ...(mayBeFile && program !== 'tr' ? shell.read(content) : [])];
  });
  return [...stdin, INEXACT, ...inputs];
};

const TAR_VALUED = ['-f', '--file', '-C', '--directory'];
/** Options after which an archive holds just the operands. */
const TAR_PLAIN = /^(?:-[cfCzjJpv]|--(?:create|file|directory|gzip|bzip2|xz|zstd|verbose))$/;

/** An archive that goes to a pipe stands for the files in it. */
const tar: Program = (call) => {
  const { args, shell } = call;
  // Its first word may be options without a dash.
  const words = args.map((word, at) =>
    at === 0 && /^\w+$/.test(word.literal ?? '') ? shell.wordOf(text(`-${word.literal}`)) : word,
  );
  const { options, operands } = readArguments(words, TAR_VALUED);
  const given = (pattern: RegExp): (string | undefined)[] =>
    options.flatMap(({ name, value }) => (pattern.test(name) ? [shell.stringOf(value)] : []));
  const folders = given(/^-C|^--dir/);
  const isPiped = given(/^-c|^--create/).length > 0 && given(/^-f|^--file/).every((file) => file === '-');
  const isPlain =
    options.every(({ name }) => TAR_PLAIN.test(name)) && folders.length <= 1 && !folders.includes(undefined);
  if (!isPiped || !isPlain) return unknownProgram(call);
  return operands.flatMap((word) => {
    const name = shell.contentOf(word);
    const inFolder = folders.map((folder) => [...text(`${folder}/`), ...name]);
    return [
      INEXACT,
      ...[name, ...inFolder].slice(knownTextOf(name).startsWith('/') ? 0 : -1).flatMap((path) => shell.read(path)),
    ];
  });
};

/** With a file's name and no `-c`, these replace the file. */
const compressor: Program = (call) => {
  const { options, operands } = readArguments(call.args, []);
  const isPiped = operands.length === 0 || options.some(({ name }) => name === '-c' || name === '--stdout');
  return isPiped ? [INEXACT, ...cat(call)] : unknownProgram(call);
};

const tee: Program = ({ args, stdin, shell }) => {
  const { options, operands } = readArguments(args, []);
  for (const word of operands) {
    const kept = options.some(({ name }) => /^-a|^--append/.test(name)) ? shell.read(shell.contentOf(word)) : [];
    shell.write(shell.stringOf(word), [...kept, ...stdin], 'tee');
  }
  return stdin;
};

export const copy: Program = (call) => {
  const { program, args, shell } = call;
  const { options, operands } = readArguments(args, []);
  const paths = operands.map((word) => shell.pathOf(shell.stringOf(word)));
  const target = paths.pop();
  const isSimple = paths.every((path) => path !== undefined && !shell.isFolder(path));
  if (!target || !isSimple || options.some(({ name }) => /^-t|^--target/.test(name))) return unknownProgram(call);
  for (const source of paths as string[]) {
    shell.write(shell.isFolder(target) ? join(target, basename(source)) : target, shell.read(text(source)), program);
    if (program !== 'cp') shell.write(source, undefined, program);
  }
  return [];
};

export const remove: Program = ({ program, args, shell }) => {
  for (const word of readArguments(args, []).operands) {
    const name = shell.stringOf(word);
    if (name) shell.write(name, undefined, program);
  }
  return [];
};

const mkdir: Program = ({ args, shell }) => {
  for (const word of readArguments(args, ['-m']).operands) {
    let path = shell.pathOf(shell.stringOf(word));
    for (; path !== undefined && !statOf(path) && !shell.folders.has(path); path = dirname(path))
      shell.folders.add(path);
  }
  return [];
};

const mktemp: Program = ({ args, shell }) => {
  const path = `/tmp/not-yet-named-${shell.written.size}-${shell.folders.size}`;
  if (args.some(({ literal }) => /^-\w*d|^--directory/.test(literal ?? ''))) shell.folders.add(path);
  else shell.write(path, [], 'mktemp');
  return text(`${path}\n`);
};

const cd: Program = ({ program, args, shell }) => {
  const { scope } = shell;
  const [word] = readArguments(args, []).operands;
  const name = word ? shell.stringOf(word) : program === 'cd' ? shell.env.HOME : '-';
  const path = shell.pathOf(name === '-' ? stringOf(scope.variables.get('OLDPWD')?.flat() ?? [INEXACT]) : name);
  // A `cd` that fails leaves the shell where it was.
  if (path !== undefined && !shell.isFolder(path) && !shell.changedFiles && !shell.movedFiles) return [];
  scope.variables.set('OLDPWD', [scope.cwd === undefined || program === 'popd' ? [INEXACT] : text(scope.cwd)]);
  scope.cwd = path;
  return [];
};

const read: Program = ({ args, stdin, shell }) => {
  for (const word of readArguments(args, ['-d', '-n', '-N', '-p', '-t', '-u']).operands) {
    shell.scope.variables.set(shell.stringOf(word) ?? '', [[...stdin, INEXACT]]);
  }
  return [];
};

const source: Program = (call) => {
  call.shell.sourced ??= `"${call.program} ${call.shell.stringOf(call.args[0]) ?? '…'}"`;
  return unknownProgram({ ...call, args: [] });
};

const set: Program = ({ args, shell }) => {
  const { operands } = readArguments(args, ['-o'], true);
  const values = operands.filter(({ literal }) => !literal?.startsWith('+')).map((word) => shell.contentOf(word));
  if (values.length > 0) shell.setParameters(values);
  return args.length === 0 ? outputOf('set') : [];
};

const find: Program = (call) =>
  call.args.some(({ literal }) => /^-(?:exec|ok|delete|fprint)/.test(literal ?? '')) ? unknownProgram(call) : [INEXACT];

const each = (names: string, program: Program): [string, Program][] => names.split(' ').map((name) => [name, program]);

export const PROGRAMS = new Map<string, Program>([
  ...Object.entries({ echo, printf, cat, tee, mkdir, mktemp, set, find }),
  ...each('head tail sort uniq cut tr rev tac nl fold fmt column paste iconv diff base64 base32 xxd od', filter),
  ...each('sed awk grep egrep fgrep jq', filter),
  ...each('cp mv', copy),
  ...each('rm unlink rmdir', remove),
  ...each('cd pushd popd', cd),
  ...each('read mapfile readarray', read),
  ...each('source .', source),
  ...each('pwd', ({ shell }) => shell.variable('PWD').flat()),
  ...each('true false : test [ sleep wait exit return break continue shift unset local readonly shopt umask', () => []),
  ...each('date whoami hostname uname id uuidgen wc seq expr nproc ls tree du df stat file which type', () => [
    INEXACT,
  ]),
  ...each('basename dirname realpath readlink cksum md5sum shasum sha1sum sha256sum sha512sum cmp', () => [INEXACT]),
  ...each('env printenv export declare typeset command ps rg less more bat envsubst', ({ program }) =>
    outputOf(program),
  ),
  ...each('tar', tar),
  ...each('gzip bzip2 xz zstd', compressor),
  ...each('chmod chown touch', (call) => {
    mayWriteMentioned(call);
    return [];
  }),
]);
