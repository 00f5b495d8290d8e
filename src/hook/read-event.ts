// The five agents' events differ in little but their names for things. Copilot and Cursor also run the hooks that were
// set for Claude Code, with their own tools' arguments, so every name is accepted from every agent.
import { resolve } from 'node:path';
import { type Action, type HookEvent, stringsIn, type Table, tableOf } from './event.ts';

const BEFORE = /^(?:PreToolUse|BeforeTool|beforeShellExecution|beforeMCPExecution)$/i;
const AFTER = /^(?:PostToolUse(?:Failure)?|AfterTool)$/i;

const SHELL_TOOL = /^(?:bash|shell|powershell|monitor|run_shell_command|(?:exec|shell)_command|write_(?:bash|stdin))$/i;
const EDIT_TOOL =
  /^(?:write(?:_file)?|create|delete|(?:multi|notebook)?edit|(?:str_?)?replace(?:_editor)?|apply_patch)$/i;
/** Copilot names an MCP tool `server-tool`, and none of its own has a hyphen. */
const REMOTE_TOOL = /^mcp[_:]|-|^(?:google_)?web_?(?:fetch|search)$|McpResource|_mcp_resource$/i;
/** The files of a patch in the format of Codex's `apply_patch`. */
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$/gm;

/** The first of these fields that holds text. */
function textIn(table: Table, ...keys: string[]): string | undefined {
  return keys.map((key) => table[key]).find((value): value is string => typeof value === 'string' && value !== '');
}

/** Some agents send a tool's arguments or its result as JSON inside a string. */
export function unwrapped(value: unknown): unknown {
  try {
    return typeof value === 'string' && /^\s*[[{]/.test(value) ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

function commandIn(input: Table): string {
  const { command } = input;
  if (Array.isArray(command)) return command.map((word) => `'${String(word).replaceAll("'", `'\\''`)}'`).join(' ');
  return textIn(input, 'command', 'cmd', 'input', 'chars') ?? '';
}

function actionOf(event: Table, name: string, input: unknown): Action {
  const tool = textIn(event, 'tool_name', 'toolName') ?? '';
  const fields = tableOf(input);
  const path = textIn(fields, 'file_path', 'path', 'notebook_path');
  if (name === 'beforeShellExecution') return { kind: 'command', command: commandIn(event) };
  if (name === 'beforeMCPExecution' || event.mcp_context || REMOTE_TOOL.test(tool))
    return { kind: 'remote', tool, input };
  if (SHELL_TOOL.test(tool)) return { kind: 'command', command: commandIn(fields) };
  if (!EDIT_TOOL.test(tool) || fields.command === 'view') return { kind: 'local', path };
  if (path === undefined) {
    const patch = stringsIn(input).join('\n');
    const paths = [...patch.matchAll(PATCHED_FILE)].map(([, file = '']) => file);
    return { kind: 'edit', paths, text: patch.match(/(?<=^\+).*/gm)?.join('\n') ?? '', replacesFile: false };
  }
  const whole = textIn(fields, 'content', 'contents', 'file_text');
  const edits = Array.isArray(fields.edits) ? fields.edits : [fields];
  const parts = edits.map((edit) => textIn(tableOf(edit), 'new_string', 'new_str', 'new_source') ?? '');
  return { kind: 'edit', paths: [path], text: whole ?? parts.join('\n'), replacesFile: whole !== undefined };
}

/** Gives nothing for an event that is about no tool. It throws if the text is no event at all. */
export function readEvent(json: string, fallbackCwd: string): HookEvent | undefined {
  const event = tableOf(JSON.parse(json));
  // Copilot's events carry no name.
  const implied = 'toolName' in event ? ('toolResult' in event ? 'postToolUse' : 'preToolUse') : undefined;
  const name = textIn(event, 'hook_event_name') ?? implied;
  if (name === undefined) throw new SyntaxError('it has no "hook_event_name"');
  if (!BEFORE.test(name) && !AFTER.test(name)) return undefined;
  const input = unwrapped(event.tool_input ?? event.toolArgs);
  const action = actionOf(event, name, input);
  const [root = fallbackCwd] = stringsIn(event.workspace_roots);
  const folder =
    action.kind === 'command' && textIn(tableOf(input), 'dir_path', 'directory', 'workdir', 'working_directory');
  return {
    phase: BEFORE.test(name) ? 'before' : 'after',
    name,
    conversation: textIn(event, 'conversation_id', 'session_id', 'sessionId'),
    cwd: resolve(root, textIn(event, 'cwd') ?? '.', folder || '.'),
    // Only Cursor and Copilot begin their events' names with a small letter.
    hasLastingShell: /^[a-z]/.test(name),
    action,
    output: event.tool_response ?? event.toolResult ?? unwrapped(event.tool_output) ?? event.error,
  };
}
