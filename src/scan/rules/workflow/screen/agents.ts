/** Signs of an agent that a script starts. */

import { has, type Layout, spaced, usesVariable } from './layout.ts';
import { EVALUATES } from './scripts.ts';

const UNATTENDED = spaced(
  /~(?:-[pqym]|--(?:print|prompt|dangerously|full-auto|yolo|approval-mode|allow-all-tools|message)|exec|e|run)(?![\w:])/,
);
const NAME = /(?:claude(?:-code)?|codex|gemini(?:-cli)?|copilot|opencode(?:-ai)?|cursor-agent|aider)/.source;
const LEAD =
  /(?:[|;&(`]~*|(?:\n|\\n|run["']? *:|\n *:)~*["']?|(?:npx|bunx|dlx|exec|sudo|then|do|if|timeout~+\S{1,40}|(?:[=&!]|~-)\S{0,120}|\.cjs\\?"?)~+["']?)/
    .source;
const PROGRAM = spaced(new RegExp(String.raw`${NAME}(?=@|~)(?<=${LEAD}(?:[\w./@-]{0,100}/)?${NAME})`));

/** Whether some command starts an agent and passes a test. */
function someAgent(layout: Layout, test: (command: string, at: number) => boolean): boolean {
  return layout.some(PROGRAM, (at) => {
    if (!has(layout.text.slice(at, at + 2400), UNATTENDED)) return false;
    const command = layout.commandAt(at);
    return has(command, UNATTENDED) && test(command, at);
  });
}

export function mayStartAgent(layout: Layout): boolean {
  return someAgent(layout, () => true);
}

/** An answer that goes to a log, and is neither evaluated nor kept in a variable that is read, is at most suspect. */
export function mayRunAnswer(layout: Layout): boolean {
  return someAgent(layout, (command, at) => {
    if (!command.includes('| tee ') || /^(?:- +)?\S+:\s|>\s*\S+$/.test(command) || has(command, EVALUATES)) return true;
    const variable = /^(?:\w+ )?(\w+)=/.exec(command)?.[1];
    return variable !== undefined && usesVariable(layout.scriptAfter(at), variable);
  });
}
