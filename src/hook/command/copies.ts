// What scp and rsync would copy to another machine.
import { readArguments } from '../../code/shell/words.ts';
import { knownTextOf, stringOf, text } from './content.ts';
import { type Program, unknownProgram } from './programs.ts';

const SCP_VALUED = '-c -D -F -i -J -l -o -P -S -X'.split(' ');
const RSYNC_VALUED = `-e --rsh -f --filter --exclude --exclude-from --include --include-from --files-from --rsync-path
  --port --password-file --chmod --chown --bwlimit --timeout --log-file --link-dest --backup-dir -M -T -B`.split(/\s+/);
/** `host:path` or a URL. A single letter is a Windows drive. */
const REMOTE = /^(?![A-Za-z]:[\\/])[^/]*:/;

export const remoteCopy: Program = (call) => {
  const { program, args, shell } = call;
  const isRsync = program.toLowerCase() === 'rsync';
  const { options, operands } = readArguments(args, isRsync ? RSYNC_VALUED : SCP_VALUED);
  const sources = operands.map((word) => shell.contentOf(word));
  if (!REMOTE.test(knownTextOf(sources.pop() ?? []))) return unknownProgram(call);
  if (options.some(({ name }) => name === '-n' || name === '--dry-run')) return [];
  const valuesOf = (...names: string[]): string[] =>
    options.flatMap(({ name, value }) => (names.includes(name) && shell.stringOf(value)) || []);
  const linesOf = (path: string): string[] =>
    (stringOf(shell.read(text(path))) ?? '').split(/\r?\n/).filter((line) => /^[^#;]/.test(line) && line.trim());
  const filters = valuesOf('-f', '--filter');
  const excluded = [
    ...valuesOf('--exclude'),
    ...valuesOf('--exclude-from').flatMap(linesOf),
    ...filters.flatMap((rule) => /^(?:-|exclude)[ _](.+)/.exec(rule)?.[1] ?? []),
    ...filters.flatMap((rule) => /^:-[ _](.+)/.exec(rule)?.[1] ?? []).flatMap(linesOf),
  ];
  // An inclusion can bring back what is excluded, so then everything is judged.
  const hasInclusion = valuesOf('--include', '--include-from').length > 0 || filters.some((rule) => /^[+i]/.test(rule));
  const listed = valuesOf('--files-from').flatMap(linesOf);
  for (const source of sources.filter((content) => !REMOTE.test(knownTextOf(content)))) {
    for (const path of listed.length > 0 ? listed.map((name) => [...source, ...text(`/${name}`)]) : [source]) {
      const content = [...text(`${knownTextOf(path)}\n`), ...shell.read(path)];
      shell.publish(`the files of ${program}`, content, 'file', { ignored: hasInclusion ? [] : excluded });
    }
  }
  return [];
};
