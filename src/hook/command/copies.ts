// What scp, rsync and ssh would copy to another machine.
import { type Arguments, readArguments } from '../../code/shell/words.ts';
import { type Content, knownTextOf, stringOf, text } from './content.ts';
import { mayWriteMentioned, outputOf, type Program, unknownProgram } from './programs.ts';
import type { Call, Shell } from './shell.ts';

const SCP_VALUED = '-c -D -F -i -J -l -o -P -S -X'.split(' ');
const SSH_VALUED = '-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -P -p -Q -R -S -W -w'.split(' ');
export const FILTER_OPTIONS = '-f --filter --exclude --exclude-from --include --include-from --files-from';
const RSYNC_VALUED = `${FILTER_OPTIONS} -e --rsh --rsync-path --port --password-file --chmod --chown --bwlimit
  --timeout --log-file --link-dest --backup-dir -M -T -B`.split(/\s+/);
/** `host:path` or a URL. A single letter is a Windows drive. */
const REMOTE = /^(?![A-Za-z]:[\\/])[^/]*:/;

export const isRemote = (place: Content): boolean => REMOTE.test(knownTextOf(place));

export interface Copy {
  sources: readonly Content[];
  /** What is left out of a folder, as lines of a `.gitignore`. */
  ignored?: readonly string[];
}

export const valuesOf = (shell: Shell, options: Arguments['options'], ...names: string[]): string[] =>
  options.flatMap(({ name, value }) => (names.includes(name) && shell.stringOf(value)) || []);

/** What is left of the sources under rsync's filters, which rclone has too. */
export function filtered(shell: Shell, options: Arguments['options'], sources: readonly Content[]): Copy {
  const given = (...names: string[]): string[] => valuesOf(shell, options, ...names);
  const linesOf = (path: string): string[] =>
    (stringOf(shell.read(text(path))) ?? '').split(/\r?\n/).filter((line) => /^[^#;]/.test(line) && line.trim());
  const filters = [...given('-f', '--filter'), ...given('--filter-from').flatMap(linesOf)];
  const excluded = [
    ...given('--exclude'),
    ...given('--exclude-from').flatMap(linesOf),
    ...filters.flatMap((rule) => /^(?:-|exclude)[ _](.+)/.exec(rule)?.[1] ?? []),
    ...filters.flatMap((rule) => /^:-[ _](.+)/.exec(rule)?.[1] ?? []).flatMap(linesOf),
  ];
  // An inclusion can bring back what is excluded, so then everything is judged.
  const hasInclusion = given('--include', '--include-from').length > 0 || filters.some((rule) => /^[+i]/.test(rule));
  const listed = given('--files-from').flatMap(linesOf);
  const within = (source: Content): Content[] => listed.map((name) => [...source, ...text(`/${name}`)]);
  return { sources: listed.length > 0 ? sources.flatMap(within) : sources, ignored: hasInclusion ? [] : excluded };
}

export function publishCopy({ program, stdin, shell }: Call, { sources, ignored = [] }: Copy): void {
  for (const path of sources.filter((source) => !isRemote(source))) {
    const content = [...text(`${knownTextOf(path)}\n`), ...shell.read(path, stdin)];
    shell.publish(`the files of ${program}`, content, 'file', { ignored });
  }
}

export const remoteCopy: Program = (call) => {
  const { program, args, shell } = call;
  const { options, operands } = readArguments(args, program.toLowerCase() === 'rsync' ? RSYNC_VALUED : SCP_VALUED);
  const sources = operands.map((word) => shell.contentOf(word));
  if (!isRemote(sources.pop() ?? [])) return unknownProgram(call);
  if (!options.some(({ name }) => name === '-n' || name === '--dry-run'))
    publishCopy(call, filtered(shell, options, sources));
  return [];
};

/** What it runs changes the files of another machine. */
export const ssh: Program = (call) => {
  const { program, args, stdin, shell } = call;
  const { options, operands } = readArguments(args, SSH_VALUED, true);
  // Options may also stand between the host and the command.
  const later = readArguments(operands.slice(1), SSH_VALUED, true).options;
  const leavesInput = [...options, ...later].some(({ name }) => /^-[nfN]$/.test(name));
  if (operands.length > 0 && !leavesInput) shell.publish(`the input of ${program}`, stdin, 'file');
  mayWriteMentioned(call);
  return outputOf(program);
};
