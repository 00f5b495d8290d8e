// Commands in JSON settings: package scripts, editor tasks, dev containers, agent hooks and MCP servers.
import { posix } from 'node:path';
import type { FileChange } from '../../../git/change.ts';
import type { Budget } from '../../../text/budget.ts';
import type { ChangeMatch } from '../../rule.ts';
import type { Chain } from './chains/chain.ts';
import type { Starter } from './file-kind.ts';
import { holdsAnchor } from './leads.ts';
import { matchesOf, narrowed } from './patterns.ts';
import { PATCH } from './rules.ts';
import { introduced, lineAround, unescaped, widestSides } from './sides.ts';

interface Setting {
  key: string;
  /** A list of strings is joined by spaces. */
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
function settingsIn(text: string): Setting[] {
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
    } else current.value += current.value ? ` ${value}` : value;
  }
  return settings.filter(({ key, value }) => value !== '' && !NOT_A_COMMAND.test(key));
}

function commandsIn(text: string, path: string): Command[] {
  const settings = settingsIn(text);
  if (!/(?:package|composer|deno)\.json$/i.test(path)) {
    const runsOnRequest = /tasks\.json$|launch\.json$/i.test(path) && !text.includes('folderOpen');
    return settings.map((setting) => ({ ...setting, starter: runsOnRequest ? undefined : 'workspace' }));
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

/** The chains in the added commands that the old ones did not have. */
async function freshChains(
  added: Command[],
  old: Command[],
  budget: Budget,
): Promise<{ match: ChangeMatch; command: Command }[]> {
  if (!added.some(({ value }) => holdsAnchor(value))) return [];
  const { chainKey, judgeChain, scriptChains } = await import('./behaviour.ts');
  const chainsOf = (commands: Command[]): { chain: Chain; command: Command }[] =>
    commands
      .filter(({ value }) => holdsAnchor(value))
      .flatMap((command) => scriptChains(narrowed(command.value), budget).map((chain) => ({ chain, command })));
  const found = chainsOf(added);
  const key = ({ chain, command }: (typeof found)[number]): string => `${chainKey(chain)} ${command.starter}`;
  return introduced(found, found.length > 0 ? chainsOf(old) : [], key).map(({ chain, command }) => ({
    match: judgeChain(chain, command.starter),
    command,
  }));
}

export async function hookMatches(change: FileChange, budget: Budget): Promise<ChangeMatch[]> {
  const sides = await widestSides(change);
  const [before, after] = [sides.before().passage().text, sides.after().passage()];
  budget.spend(after.text.length);
  const old = commandsIn(before, change.path);
  const added = introduced(
    commandsIn(after.text, change.path),
    old,
    ({ value, starter }: Command) => `${starter} ${value}`,
  );
  const place = (index: number): Partial<ChangeMatch> => ({
    line: after.lineAt(index),
    evidence: lineAround(after.text, index),
  });
  const fresh = await freshChains(added, old, budget);
  const matches: ChangeMatch[] = fresh.map(({ match, command }) => ({ ...match, ...place(command.index) }));
  for (const command of added) {
    const isHook = command.starter === 'install' || (command.starter && WORKSPACE_COMMAND.test(command.key));
    if (!isHook || fresh.some((chain) => chain.command === command)) continue;
    matches.push({
      rule: PATCH.newHook,
      confidence: 'suspect',
      starts: scriptsNamed(command, change.path),
      ...place(command.index),
    });
  }
  const approvals = APPROVALS_OFF.test(before) ? -1 : after.text.search(APPROVALS_OFF);
  if (approvals >= 0) matches.push({ rule: PATCH.unattendedAgent, confidence: 'suspect', ...place(approvals) });
  return matches;
}
