/** `listed`: only named commands, or any command in a sandbox that can neither write nor reach the network. */
export type Shell = 'any' | 'listed' | 'none';

/** Programs that run whatever their arguments say, or send any file anywhere. */
const OPEN_ENDED =
  /^(?:|(?:ba|z)?sh|python3?|node|deno|bun|bunx|ruby|perl|npm|npx|pnpm|yarn|pip3?|uvx?|make|cargo|go|docker|env|xargs|awk|curl|wget|git|gh|(?:npm|pnpm|yarn|pip3?|bun) (?:install|add|exec)|uv run|python3? -[cm])$/;

/** Reads permissions such as `Bash`, `Bash(git diff:*)` and `run_shell_command(echo)`. */
function shellOfTools(tools: string, tool: RegExp, exactWithoutStar: boolean): Shell {
  const grants = [
    ...tools.matchAll(new RegExp(`(?<![\\w./-])(?:${tool.source})(?:\\(([^)]{0,200})\\)|(?![\\w(-]))`, 'g')),
  ];
  const isOpen = ([, command = '*']: RegExpExecArray): boolean =>
    (command.includes('*') || !exactWithoutStar) && OPEN_ENDED.test(command.replace(/[\s:*]+$/, '').trim());
  return grants.some(isOpen) ? 'any' : grants.length > 0 ? 'listed' : 'none';
}

/** The values of a repeatable flag, or of a JSON key that holds a list. */
function valuesOf(text: string, name: RegExp): string {
  const flag = new RegExp(`--(?:${name.source})[=\\s]((?:(?!\\s--[a-zA-Z][\\w-]*(?![^(]{0,80}\\)))[^]){0,8000})`, 'g');
  const key = new RegExp(`"(?:${name.source})"\\s*:\\s*\\[([^\\]]{0,8000})`, 'g');
  return [...text.matchAll(flag), ...text.matchAll(key)].map(([, value]) => value).join('\n');
}

const deniesAll = (denied: string, tool: RegExp): boolean => new RegExp(`\\b(?:${tool.source})(?![\\w(])`).test(denied);

export function claudeShell(settings: string): Shell {
  if (deniesAll(valuesOf(settings, /disallowed-?[tT]ools|deny/), /Bash/)) return 'none';
  if (/--tools[=\s]/.test(settings) && !/Bash|default/.test(valuesOf(settings, /tools/))) return 'none';
  if (/--dangerously-skip-permissions|bypassPermissions/.test(settings)) return 'any';
  return shellOfTools(valuesOf(settings, /allowed-?[tT]ools|allow/), /Bash/, true);
}

const GEMINI_SHELL = /run_shell_command|ShellTool/;

/** `approved`: every tool call is approved without asking. */
export function geminiShell(settings: string, approved: boolean): Shell {
  if (deniesAll(valuesOf(settings, /exclude|excludeTools/), GEMINI_SHELL)) return 'none';
  if (!approved) return shellOfTools(valuesOf(settings, /allowed-tools/), GEMINI_SHELL, false);
  if (!/"core(?:Tools)?"\s*:/.test(settings)) return 'any';
  return shellOfTools(valuesOf(settings, /core|coreTools/), GEMINI_SHELL, false);
}

export function copilotShell(flags: string): Shell {
  if (deniesAll(valuesOf(flags, /deny-tool/), /shell/)) return 'none';
  if (/--(?:allow-all-tools|allow-all|yolo)(?![\w-])/.test(flags)) return 'any';
  return shellOfTools(valuesOf(flags, /allow-tool/), /shell/, true);
}

export function codexShell(flags: string): Shell {
  if (/--disable[ =]shell_tool|shell_tool\s*=\s*false/.test(flags)) return 'none';
  return /workspace-write|danger|--full-auto|--yolo/.test(flags) ? 'any' : 'listed';
}
