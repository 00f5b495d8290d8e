// How each agent is told of a decision or a warning. Each reads JSON on stdout, after exit code 0.
import type { Agent } from '../config/hook-files.ts';
import { type Decision, type HookEvent, type Notice, stringsIn, tableOf } from './event.ts';

interface Protocol {
  canAsk(event: HookEvent): boolean;
  decide(verdict: 'deny' | 'ask', reason: string): object;
  /** Tells the person, and lets the tool run. */
  mention(reason: string): object;
  canMask(event: HookEvent): boolean;
  warn(notice: Notice, event: HookEvent): object;
}

const preToolUse = (permissionDecision: string, permissionDecisionReason: string): object => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason },
});
const afterTool = (hookEventName: string, warning: string, fields: object = {}): object => ({
  systemMessage: warning,
  hookSpecificOutput: { hookEventName, additionalContext: warning, ...fields },
});
/** Codex and Gemini cannot edit a result, but they show the reason for blocking one in its place. */
const inPlaceOfResult = (decision: string, warning: string, output: unknown): object => ({
  systemMessage: warning,
  decision,
  reason: `The tool ran. ${warning}\n\n${stringsIn(output).join('\n')}`,
});
const always = (): boolean => true;
const systemMessage = (reason: string): object => ({ systemMessage: reason });

const PROTOCOLS: Record<Agent, Protocol> = {
  claude: {
    canAsk: always,
    decide: preToolUse,
    mention: systemMessage,
    // It lets a hook add to the result of a failed call, but not replace it.
    canMask: ({ name }) => name !== 'PostToolUseFailure',
    warn: ({ warning, output }, { name }) => afterTool(name, warning, { updatedToolOutput: output }),
  },
  codex: {
    // It takes "ask" for a broken hook, and runs the tool.
    canAsk: () => false,
    decide: preToolUse,
    mention: systemMessage,
    canMask: always,
    warn: ({ warning, output }) =>
      output === undefined ? afterTool('PostToolUse', warning) : inPlaceOfResult('block', warning, output),
  },
  gemini: {
    // Its source knows an undocumented "ask", but then a run with nobody to ask waits for ever, and no event tells which it is.
    canAsk: () => false,
    decide: (decision, reason) => ({ decision, reason }),
    mention: systemMessage,
    canMask: always,
    warn: ({ warning, output }) =>
      output === undefined
        ? afterTool('AfterTool', warning)
        : inPlaceOfResult('deny', warning, tableOf(output).llmContent ?? output),
  },
  copilot: {
    canAsk: always,
    decide: (permissionDecision, permissionDecisionReason) => ({ permissionDecision, permissionDecisionReason }),
    mention: () => ({}),
    canMask: always,
    warn: ({ warning, output }) => ({ additionalContext: warning, modifiedResult: output }),
  },
  cursor: {
    // Its general event accepts "ask" and ignores it.
    canAsk: ({ name }) => name !== 'preToolUse',
    decide: (permission, reason) => ({ permission, user_message: reason, agent_message: reason }),
    mention: () => ({}),
    canMask: ({ action }) => action.kind === 'remote' && action.tool.startsWith('MCP'),
    warn: ({ warning, output }) => ({ additional_context: warning, updated_mcp_tool_output: output }),
  },
};

export const canMask = (agent: Agent, event: HookEvent): boolean => PROTOCOLS[agent].canMask(event);

export function replyTo(agent: Agent, event: HookEvent, answer: Decision | Notice): object {
  const protocol = PROTOCOLS[agent];
  if ('warning' in answer) return protocol.warn(answer, event);
  const { verdict, reason } = answer;
  if (verdict === 'deny') return protocol.decide('deny', reason);
  if (protocol.canAsk(event)) return protocol.decide('ask', reason);
  if (verdict === 'advise') return protocol.mention(reason);
  return protocol.decide(
    'deny',
    `${reason}\nA hook cannot ask in this agent, so it was not run. Ask the person to do it.`,
  );
}

/** For an event that could not be read. */
export const refusalOf = (agent: Agent, reason: string): object => PROTOCOLS[agent].decide('deny', reason);
