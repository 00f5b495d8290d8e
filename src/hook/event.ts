import type { GitContext } from '../git/run.ts';

/** What an agent is about to do, or has done, in terms that all agents share. */
export type Action =
  | { kind: 'command'; command: string }
  /** `text` is what it writes, and `replacesFile` says that nothing of the old file stays. */
  | { kind: 'edit'; paths: string[]; text: string; replacesFile: boolean }
  /** A tool whose arguments leave the machine, and whose answer comes from outside: MCP, or the web. */
  | { kind: 'remote'; tool: string; input: unknown }
  | { kind: 'local'; path: string | undefined };

export interface HookEvent {
  phase: 'before' | 'after';
  /** The agent's own name for the event. */
  name: string;
  conversation: string | undefined;
  cwd: string;
  /** Whether the agent's shell may keep its variables from one command to the next. */
  hasLastingShell?: boolean;
  action: Action;
  /** After a tool: its result, in the agent's own shape. */
  output?: unknown;
}

export interface HookContext extends Pick<GitContext, 'env' | 'signal'> {}

/** There is no "allow": a hook that has nothing to say leaves the decision to the agent's own permissions. */
export interface Decision {
  /** `advise` asks the person where the agent can ask, and otherwise only warns. `ask` then denies. */
  verdict: 'deny' | 'ask' | 'advise';
  reason: string;
}

export interface Notice {
  /** For the agent and the person. */
  warning: string;
  /** The tool's result with its secrets masked, if it held any. */
  output?: unknown;
}

export type Table = Record<string, unknown>;

export const tableOf = (value: unknown): Table => (value && typeof value === 'object' ? (value as Table) : {});

/** Every string in a JSON value. */
export function stringsIn(value: unknown): string[] {
  return typeof value === 'string' ? [value] : Object.values(tableOf(value)).flatMap(stringsIn);
}
