// What each agent's settings must hold for it to run the hook.
import { type JSONPath, type ParseError, parse, printParseErrorCode, stripComments } from 'jsonc-parser';
import type { Agent } from '../../config/hook-files.ts';
import { type Table, tableOf } from '../../hook/event.ts';
import { UserError } from '../../text/errors.ts';
import { withAdded, without } from './json-edit.ts';

/** Longer than the hook's own deadline, since an agent that stops waiting runs the tool. */
const TIMEOUT_SECONDS = 60;
const IS_OURS = /\bhook --agent[ =](\w+)/;

interface Layout {
  events: readonly string[];
  /** Events that are installed too, and that an earlier installation may lack. */
  extras?: readonly string[];
  /** One item of an event's list. */
  entry(command: string, event: string): Table;
  /** What the file holds beside its hooks. */
  header?: Table;
}

const grouped = (handler: Table): Table => ({ matcher: '*', hooks: [{ type: 'command', ...handler }] });
const TOOL_USE: Layout = {
  events: ['PreToolUse', 'PostToolUse'],
  entry: (command) => grouped({ command, timeout: TIMEOUT_SECONDS }),
};

const LAYOUTS: Record<Agent, Layout> = {
  // A command that exits with an error has an event of its own, though it may have printed as much as any other.
  claude: { ...TOOL_USE, extras: ['PostToolUseFailure'] },
  codex: TOOL_USE,
  gemini: {
    events: ['BeforeTool', 'AfterTool'],
    entry: (command) => grouped({ name: 'sallyport', command, timeout: TIMEOUT_SECONDS * 1000 }),
  },
  copilot: {
    header: { version: 1 },
    events: ['preToolUse', 'postToolUse'],
    // Copilot refuses every tool when a hook fails, also for a colleague or a cloud agent that has no Sallyport.
    entry: (command) => ({
      type: 'command',
      bash: `${command} || [ $? = 127 ]`,
      powershell: command,
      timeoutSec: TIMEOUT_SECONDS,
    }),
  },
  cursor: {
    header: { version: 1 },
    // Only the first two can ask the person, so the general event is kept for edits.
    events: ['beforeShellExecution', 'beforeMCPExecution', 'preToolUse', 'postToolUse'],
    entry: (command, event) => ({
      command,
      ...(event === 'preToolUse' && { matcher: 'Write|Edit|StrReplace|Delete' }),
      timeout: TIMEOUT_SECONDS,
    }),
  },
};

export function parseAgentSettings(text: string, name: string): Table {
  const errors: ParseError[] = [];
  const settings: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  const [error] = errors;
  const line = error && text.slice(0, error.offset).split('\n').length;
  if (error)
    throw new UserError(
      `${name}:${line}: it is not valid JSON (${printParseErrorCode(error.error)}).`,
      'Mend it first.',
    );
  const isTable = (value: unknown): boolean => tableOf(value) === value && !Array.isArray(value);
  if (isTable(settings) && isTable({ hooks: {}, ...tableOf(settings) }.hooks)) return tableOf(settings);
  throw new UserError(`${name} is not an object whose "hooks" are an object.`, 'Mend it first.');
}

export interface Installed {
  event: string;
  /** The item of the event's list, and the part of it that holds our command. They are the same where hooks are flat. */
  entry: Table;
  handler: Table;
  command: string;
  path: JSONPath;
}

/** Our hooks in a settings file, in the order written. */
export function installedIn(settings: Table): Installed[] {
  return Object.entries(tableOf(settings.hooks)).flatMap(([event, entries]) =>
    (Array.isArray(entries) ? entries.map(tableOf) : []).flatMap((entry, at) => {
      const handlers = Array.isArray(entry.hooks) ? entry.hooks.map(tableOf) : [entry];
      return handlers.flatMap((handler, index) => {
        const command = String(handler.command ?? handler.bash ?? '');
        const path = ['hooks', event, at, ...(handlers.length > 1 ? ['hooks', index] : [])];
        return /sallyport/i.test(command) && IS_OURS.test(command) ? { event, entry, handler, command, path } : [];
      });
    }),
  );
}

/** Why the hooks in a file would not guard the agent, if they would not. */
export function flawIn(agent: Agent, settings: Table): string | undefined {
  const { events, entry: wanted } = LAYOUTS[agent];
  const { disableAllHooks, hooksConfig } = settings;
  const { enabled, disabled } = tableOf(hooksConfig);
  if (disableAllHooks || enabled === false || String(disabled).includes('sallyport')) return 'hooks are turned off';
  for (const event of events) {
    const hook = installedIn(settings).find((each) => each.event === event);
    if (!hook) return `there is none for ${event}`;
    const { matcher = '' } = hook.entry;
    if (IS_OURS.exec(hook.command)?.[1] !== agent) return `the one for ${event} answers in another agent's protocol`;
    if (![wanted('', event).matcher, '', '*', '.*'].includes(matcher))
      return `the one for ${event} sees only some tools`;
    if (hook.handler.async) return `the agent does not wait for the one for ${event}`;
  }
  return undefined;
}

/** The settings without our hooks, or nothing if only they were there. */
export function withoutHooks(agent: Agent, text: string, name: string): string | undefined {
  const ours = installedIn(parseAgentSettings(text, name));
  if (ours.length === 0) return text;
  let result = ours.reduceRight((rest, { path }) => without(rest, path), text);
  const hooksNow = (): Table => tableOf(parseAgentSettings(result, name).hooks);
  for (const { event } of ours) if (String(hooksNow()[event]) === '') result = without(result, ['hooks', event]);
  if (Object.keys(hooksNow()).length === 0) result = without(result, ['hooks']);
  return result.replace(/\s/g, '') === JSON.stringify(LAYOUTS[agent].header ?? {}) ? undefined : result;
}

/** The settings with our hooks. Other hooks, comments and layout stay. */
export function withHooks(agent: Agent, text: string, name: string, launch: string): string {
  const { events, extras = [], entry, header = {} } = LAYOUTS[agent];
  const wanted = [...events, ...extras].map((event) => ({
    event,
    entry: entry(`${launch} hook --agent ${agent}`, event),
  }));
  const settings = parseAgentSettings(text, name);
  const present = installedIn(settings).map((each) => JSON.stringify([each.event, each.entry]));
  const isCurrent = wanted.every((each) => present.includes(JSON.stringify([each.event, each.entry])));
  if (isCurrent && present.length === wanted.length) return text;
  let result = withoutHooks(agent, text, name) ?? '';
  if (stripComments(result).trim() === '') result = `${result.trimEnd()}\n{}\n`.trimStart();
  const kept = parseAgentSettings(result, name);
  for (const [key, value] of Object.entries(header)) if (!(key in kept)) result = withAdded(result, [key], value);
  for (const { event, entry: item } of wanted) {
    if (!Array.isArray(tableOf(settings.hooks)[event] ?? []))
      throw new UserError(`${name}: "${event}" is not a list.`, 'Mend it first.');
    result = withAdded(result, ['hooks', event, -1], item);
  }
  return result;
}
