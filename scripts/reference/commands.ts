// The page is made from each command's help. A flag that several commands share is described once.
import { COMMANDS, type CommandEntry } from '../../src/cli/commands.ts';
import type { Io } from '../../src/cli/io.ts';
import { code } from './source.ts';

const INTRODUCTION = `# Commands

\`sallyport COMMAND --help\` adds examples. A command exits with 0 when everything passed, 1 when something is blocked, and 2 when
it failed or could not examine everything. The installed workflows run each "workflow stage" for you.
`;

/** This command takes the model flags and no others. */
const MODEL_COMMAND = 'issues analyze';

interface Flag {
  usage: string;
  help: string;
}

interface Described extends CommandEntry {
  operands: string;
  flags: Flag[];
}

async function described(entry: CommandEntry): Promise<Described> {
  let text = '';
  const stdout = { write: (part: string) => (text += part) };
  await (await entry.load()).default(entry, ['--help'], { stdout } as unknown as Io);
  const flags = [...text.matchAll(/^ {2}(--.+?) {2,}(.+)$/gm)].map(([, usage, help]) => ({ usage, help }));
  return {
    ...entry,
    operands: /^Usage: .*? \[flags\](.*)$/m.exec(text)?.[1] ?? '',
    flags: flags.filter(({ usage }) => usage !== '--help'),
  };
}

const isAmong = (flags: Flag[], flag: Flag): boolean =>
  flags.some(({ usage, help }) => usage === flag.usage && help === flag.help);

const listOf = (flags: Flag[]): string => flags.map(({ usage, help }) => `- ${code(usage)}: ${help}.\n`).join('');

/** The commonest meaning of each flag, if more than one command has it. */
function sharedAmong(flags: Flag[]): Flag[] {
  const uses = (flag: Flag): number => flags.filter((other) => isAmong([other], flag)).length;
  return flags
    .filter((flag) => uses(flag) > 1)
    .sort((one, other) => uses(other) - uses(one))
    .filter((flag, at, sorted) => sorted.findIndex(({ usage }) => usage === flag.usage) === at);
}

function section({ name, operands, summary, flags }: Described, model: Flag[], shared: Flag[]): string {
  const asksModel = model.every((flag) => isAmong(flags, flag));
  const others = flags.filter((flag) => !(asksModel && isAmong(model, flag)));
  const own = others.filter((flag) => !isAmong([...model, ...shared], flag));
  const borrowed = [
    ...others.filter((flag) => !own.includes(flag)).map(({ usage }) => code(usage.split(' ')[0])),
    ...(asksModel ? ['the model flags'] : []),
  ];
  const takes = borrowed.length > 0 ? ` It takes ${new Intl.ListFormat('en-GB').format(borrowed)}.` : '';
  return `### ${code(name + operands)}\n\n${summary}.${takes}\n${own.length > 0 ? `\n${listOf(own)}` : ''}`;
}

export async function commandsPage(): Promise<string> {
  const commands = await Promise.all(COMMANDS.filter(({ internal }) => !internal).map(described));
  const model = commands.find(({ name }) => name === MODEL_COMMAND)?.flags ?? [];
  const shared = sharedAmong(commands.flatMap(({ flags }) => flags).filter((flag) => !isAmong(model, flag)));
  return [
    INTRODUCTION,
    `## Shared flags\n\n${listOf(shared)}`,
    `## The model flags\n\n${listOf(model)}`,
    '## Each command\n',
    ...commands.map((command) => section(command, model, shared)),
  ].join('\n');
}
