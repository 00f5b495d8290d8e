// Commands in JSON settings: package scripts, editor tasks, dev containers, agent hooks and MCP servers.
import { posix } from 'node:path';
import { quoted } from '../../../code/embedded/snippet.ts';
import { unescaped } from '../../../code/syntax.ts';
import type { ChangeMatch } from '../../rule.ts';
import type { Starter } from './file-kind.ts';
import { matchesOf } from './patterns.ts';
import { PATCH } from './rules.ts';
import { introduced, lineAround, type Passage } from './sides.ts';

interface Setting {
  key: string;
  /** A list of strings is one command, but for Composer, which lists commands. */
  value: string;
  index: number;
}

interface Command extends Setting {
  starter?: Starter;
}

const INSTALL_SCRIPT =
  /^(?:(?:pre|post)?(?:install|prepare|uninstall)|prepublish|(?:pre|post)-(?:(?:install|update)-cmd|autoload-dump|package-install|commit|push|checkout|merge))$/;
const NOT_A_COMMAND =
  /^(?:description|name|label|detail|title|keywords|markdownDescription|allow|deny|ask|matcher|prompt|default)$/;
const WORKSPACE_COMMAND = /^(?:command|bash|powershell|apiKeyHelper)$|Command$/;
const APPROVALS_OFF =
  /"defaultMode"\s*:\s*"bypassPermissions"|"(?:chat\.tools\.(?:global\.)?autoApprove|enableAllProjectMcpServers)"\s*:\s*true/;
const TOKEN = /"((?:[^"\\\n]|\\.)*)"?(\s*:)?|\/\/.*|[{}]/g;
const SCRIPT_FILE = /[\w./-]{1,200}\.(?:[mc]?[jt]s|sh|py|rb|ps1|php|bat|cmd)\b/g;

/** Reads keys and their strings from JSON that may have comments, or be only some hunks of a file. */
function settingsIn(text: string, listsCommands: boolean): Setting[] {
  const settings: Setting[] = [];
  let current: Setting | undefined;
  let command: Setting | undefined;
  for (const { 0: token, 1: literal, 2: colon, index } of matchesOf(TOKEN, text)) {
    if (token === '{' || token === '}') [current, command] = [undefined, undefined];
    if (literal === undefined) continue;
    const value = literal.includes('\\') ? unescaped(literal) : literal;
    if (colon && value === 'args' && command) current = command;
    else if (colon || !current) {
      current = { key: colon ? value : '', value: colon ? '' : value, index };
      settings.push(current);
      if (current.key === 'command' || current.key === 'args') command = current;
    } else if (current.value === '') current.value = value;
    else
      current.value +=
        listsCommands || current.key === '' ? `\n${value}` : ` ${/^[|&;<>]+$/.test(value) ? value : quoted(value)}`;
  }
  return settings.filter(({ key, value }) => value !== '' && !NOT_A_COMMAND.test(key));
}

export function commandsIn(text: string, path: string): Command[] {
  const settings = settingsIn(text, /composer/i.test(path));
  if (!/(?:package|composer|deno)\.json$/i.test(path)) {
    // A list of MCP servers may describe each at length, and only its command is ever started.
    const isServerList = /mcp[^/]*$/i.test(path);
    const runsOnRequest = /tasks\.json$|launch\.json$/i.test(path) && !text.includes('folderOpen');
    return settings
      .filter(({ key }) => !isServerList || /^(?:|args)$|command$|helper$/i.test(key))
      .map((setting) => ({ ...setting, starter: runsOnRequest ? undefined : 'workspace' }));
  }
  const hooks = settings.filter(({ key }) => INSTALL_SCRIPT.test(key));
  const called = new Set(
    hooks.flatMap(({ value }) =>
      [...value.matchAll(/(?:\brun|yarn|pnpm) (?:-\S+ )*([\w:.-]+)/g)].map(([, name]) => name),
    ),
  );
  return settings
    .filter(({ key, value }) => /\s/.test(value) || INSTALL_SCRIPT.test(key))
    .map((setting) => ({
      ...setting,
      starter: INSTALL_SCRIPT.test(setting.key) || called.has(setting.key) ? 'install' : undefined,
    }));
}

/** Paths are tried from the settings' folder and from the root, since tools differ in where they start. */
function scriptsNamed({ value }: Command, path: string): string[] {
  const files = value.replace(/\$\{?\w+\}?"?\//g, '').match(SCRIPT_FILE) ?? [];
  const bare = /\bnode ([\w./-]+)(?<!\.\w+)(?:\s|$)/.exec(value)?.[1];
  return [...files, ...(bare ? [`${bare}.js`] : [])].flatMap((file) => [
    posix.join(posix.dirname(path), file),
    posix.normalize(file),
  ]);
}

/** The hooks that a change adds. Those on the `judged` lines already have a finding of their own. */
export function hookMatches(
  path: string,
  before: string,
  after: Passage,
  judged: readonly (number | undefined)[],
): { matches: ChangeMatch[]; hooks: { name: string; line: number }[] } {
  const added = introduced(
    commandsIn(after.text, path),
    commandsIn(before, path),
    ({ value, starter }) => `${starter} ${value}`,
  );
  const hooks = added.filter(({ starter, key }) => starter === 'install' || (starter && WORKSPACE_COMMAND.test(key)));
  const place = (index: number): Partial<ChangeMatch> => ({
    line: after.lineAt(index),
    evidence: lineAround(after.text, index),
  });
  const matches = hooks
    .filter(({ index }) => !judged.includes(after.lineAt(index)))
    .map(
      (hook): ChangeMatch => ({
        rule: PATCH.newHook,
        confidence: 'suspect',
        starts: scriptsNamed(hook, path),
        ...place(hook.index),
      }),
    );
  const approvals = APPROVALS_OFF.test(before) ? -1 : after.text.search(APPROVALS_OFF);
  if (approvals >= 0) matches.push({ rule: PATCH.unattendedAgent, confidence: 'suspect', ...place(approvals) });
  return { matches, hooks: hooks.map(({ key, index }) => ({ name: key, line: after.lineAt(index) })) };
}
