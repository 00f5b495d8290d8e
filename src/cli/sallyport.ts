import { messageOf, UserError } from '../text/errors.ts';
import { logLine } from '../text/log.ts';
import { EXIT, helpTable } from './command.ts';
import { COMMANDS, type CommandEntry } from './commands.ts';
import type { Io } from './io.ts';
import { VERSION } from './version.ts';

const wordsOf = (entry: CommandEntry): string[] => entry.name.split(' ');

function overview(entries: readonly CommandEntry[]): string {
  return [
    'Usage: sallyport COMMAND [flags]\n',
    `Commands:\n${helpTable(entries.map(({ name, summary }) => [name, summary]))}`,
    'Exit codes: 0 passed, 1 blocked, 2 incomplete or failed.\n',
    `Example:\n  sallyport ${entries[0]?.name} --help\n`,
  ].join('\n');
}

async function dispatch(args: string[], io: Io): Promise<number> {
  const [entry] = COMMANDS.filter((candidate) => wordsOf(candidate).every((word, at) => args[at] === word)).sort(
    (a, b) => b.name.length - a.name.length,
  );
  if (entry) return (await entry.load()).default(entry, args.slice(wordsOf(entry).length), io);
  if (args[0] === 'help' && args.length > 1) return dispatch([...args.slice(1), '--help'], io);
  if (args[0] === '--version') {
    io.stdout.write(`sallyport ${VERSION}\n`);
    return EXIT.passed;
  }

  const listed = COMMANDS.filter(({ internal }) => !internal);
  const group = listed.filter((candidate) => wordsOf(candidate)[0] === args[0]);
  const [offered, depth] = group.length > 0 ? [group, 1] : [listed, 0];
  const word = args[depth];
  if (word === undefined || ['--help', '-h', 'help'].includes(word)) {
    (word ? io.stdout : io.stderr).write(overview(offered));
    return word ? EXIT.passed : EXIT.undecided;
  }
  const typed = args.slice(0, depth + 1).join(' ');
  const { didYouMean } = await import('../text/suggest.ts');
  const names = offered.map(({ name }) => name);
  throw new UserError(`Unknown command "${typed}".`, didYouMean(typed, names) ?? 'Run "sallyport --help".');
}

/** The `sallyport` program, and the one place where its errors are caught. */
export async function sallyport(args: string[], io: Io): Promise<number> {
  try {
    return await dispatch(args, io);
  } catch (error) {
    await import('./own-shapes.ts').then(({ noteNearbyShapes }) => noteNearbyShapes(args, io)).catch(() => undefined);
    const advice = error instanceof UserError && error.advice ? `\n${error.advice}` : '';
    for (const line of `error: ${messageOf(error)}${advice}`.split('\n')) io.stderr.write(`${logLine(line)}\n`);
    return EXIT.undecided;
  }
}
