import { LimitReached } from '../text/budget.ts';
import { parseYaml } from './yaml.ts';

/** A file of the repository, where the files are at hand and have it. */
export type ReadFile = (path: string) => string | undefined;

/** What files add to Claude Code's flags. */
export interface FileGrants {
  /** As flags. */
  flags: string;
  /** What could grant more, and was not read. */
  unread?: string;
}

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

export function claudeFileGrants(prompt: string, settings: string, read: ReadFile | undefined): FileGrants {
  const [command, file] = [commandGrants(prompt, read), settingsGrants(settings, read)];
  return { flags: `${command.flags} ${file.flags}`, unread: command.unread ?? file.unread };
}
