import { COMMANDS } from '../../src/cli/commands.ts';
import type { Io } from '../../src/cli/io.ts';

const INTRODUCTION = `# Commands

Each section is what \`sallyport COMMAND --help\` prints. A command exits with 0 when everything passed, 1 when something is
blocked, and 2 when it failed or could not examine everything. [\`threat-detect\`](threat-detect.md) has gh-aw's flags.
`;

export async function commandsPage(): Promise<string> {
  const sections: string[] = [];
  for (const entry of COMMANDS.filter(({ internal }) => !internal)) {
    let help = '';
    const stdout = { write: (text: string) => (help += text) };
    await (await entry.load()).default(entry, ['--help'], { stdout } as unknown as Io);
    const shown = help.replace(/^ +--help .*\n/m, '').replace(/^Flags:\n\n/m, '');
    sections.push(`## ${entry.name}\n\n\`\`\`text\n${shown}\`\`\`\n`);
  }
  return [INTRODUCTION, ...sections].join('\n');
}
