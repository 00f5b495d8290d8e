import { HOOK_FILES } from '../config/hook-files.ts';
import { LimitReached } from '../text/budget.ts';
import { claudeShell, type Shell } from './agent-tools.ts';
import { parseYaml } from './yaml.ts';

/** A file of the repository, where the files are at hand and have it. */
export type ReadFile = (path: string) => string | undefined;

/** What files add to Claude Code's flags. */
interface FileGrants {
  /** As flags. */
  flags: string;
  /** What could grant more, and was not read. */
  unread?: string;
}

const PROJECT_SETTINGS = HOOK_FILES.claude.project;
const COMMAND = /^\s*\/([\w-]+(?::[\w-]+)*)(?!\S)/;
const FRONT_MATTER = /^\s*---[ \t]*\r?\n(.*?\n)---/s;

function toolsIn(text: string): string | undefined {
  try {
    return parseYaml(FRONT_MATTER.exec(text)?.[1] ?? '')
      .get('allowed-tools')
      .names()
      .join(',');
  } catch (error) {
    if (error instanceof LimitReached) return undefined;
    throw error;
  }
}

/** A prompt such as "/triage" runs a file whose front matter can allow tools of its own. */
function commandGrants(prompt: string, read: ReadFile | undefined): FileGrants {
  const name = COMMAND.exec(prompt)?.[1];
  if (!name) return { flags: '' };
  const text = read?.(`.claude/skills/${name}/SKILL.md`) ?? read?.(`.claude/commands/${name.replaceAll(':', '/')}.md`);
  const tools = text === undefined ? undefined : toolsIn(text);
  return tools === undefined ? { flags: '', unread: `the command /${name}` } : { flags: `--allowedTools ${tools}` };
}

/** The input `settings` holds JSON, or the path of a file that does. */
function settingsGrants(settings: string, read: ReadFile | undefined): FileGrants {
  const path = settings.trim();
  if (!path || path.startsWith('{')) return { flags: '' };
  const text = read?.(path);
  return text === undefined ? { flags: '', unread: 'its settings file' } : { flags: `--settings ${text}` };
}

const SHELLS: readonly Shell[] = ['none', 'listed', 'any'];

/** The shell that Claude Code has with these flags and the files that they lead to. */
export function claudeAccess(
  given: { flags: string; prompt: string; settings: string },
  read: ReadFile | undefined,
): { shell: Shell; doubt: string | undefined } {
  const [command, file] = [commandGrants(given.prompt, read), settingsGrants(given.settings, read)];
  const flags = `${given.flags}\n${command.flags} ${file.flags}`;
  const shell = claudeShell(flags);
  const unread = command.unread ?? file.unread;
  if (unread) return { shell, doubt: `${unread}, which was not read` };
  // Claude Code takes the project's grants only in a folder that it trusts, and a fresh runner has none.
  const project = read?.(PROJECT_SETTINGS);
  const trusting = project === undefined ? shell : claudeShell(`${flags} --settings ${project}`);
  if (SHELLS.indexOf(trusting) <= SHELLS.indexOf(shell)) return { shell, doubt: undefined };
  const gift = trusting === 'any' ? 'a shell' : 'a restricted shell';
  return { shell, doubt: `${PROJECT_SETTINGS}, which gives it ${gift} if it trusts the checkout` };
}
