/** Signs that a stranger can run a fork's code, or start an agent. */

import { mayStartAgent } from './agents.ts';
import { has, Layout, spaced } from './layout.ts';

/** As a name of its own: not in a path, a comparison, a sentence or a permission. */
const trigger = (names: string): RegExp =>
  new RegExp(
    String.raw`(?:${names})(?![\w./-]| [a-z]|: (?:read|write|none))(?<!(?:[\w./-]|[=!]= '| [a-z]+ )(?:${names}))`,
    'g',
  );

const PRIVILEGED = 'pull_request_target|workflow_run|issue_comment';
const PRIVILEGED_TRIGGER = trigger(PRIVILEGED);
const OPEN_TRIGGER = trigger(
  `${PRIVILEGED}|pull_request_review(?:_comment)?|discussion(?:_comment)?|issues|fork|watch`,
);
const FORK_CODE = spaced(
  /head[\w.-]?(?:sha|ref|repo|commit)|merge[_-]?(?:commit|sha)|pull\\?\/|pr~+checkout|pr[_-](?:sha|ref)/,
  /['"\s.]head['"\s)]/,
);
const UNCHECKED_ACTION = /base-action|gemini[-_](?:cli|debug)|ai-inference|copilot-cli/;
const LIFTS_CHECK =
  /(?:allowed_non_write_users|allow-users)(?<!inputs\.[\w-]{1,30})(?!:\s+description:|: \$\{\{ inputs\.[\w-]+ \}\}\r?\n)/;
const OPEN_BY_DEFAULT = /default\W{1,200}(?:\*|github\.)/;
const EVERYONE = /(?<![\w./*])\*(?![./*])|\\n\*|github\.(?:triggering_)?actor|\.login/;

/** The text without its jobs, where it plainly has them apart. */
function outsideJobs(text: string): string {
  const start = text.search(/\njobs:\r?\n +[\w-]+:/);
  if (start < 0) return text;
  const length = text.slice(start + 1).search(/\n[^\s#]/);
  const rest = text.slice(0, start) + (length < 0 ? '' : text.slice(start + 1 + length));
  return /\n[^#:\n]*\{|[\s[{,]\*\w/.test(rest) || (text.includes('\r') && /\r(?!\n)/.test(text)) ? text : rest;
}

function mayLiftCheck(text: string): boolean {
  if (!/allowed_non_write_users|allow-users|allow-unsafe-pr-checkout/.test(text)) return false;
  return text.includes('allow-unsafe') || OPEN_BY_DEFAULT.test(text) || (LIFTS_CHECK.test(text) && EVERYONE.test(text));
}

export function mayAdmitStranger(layout: Layout): boolean {
  const { text } = layout;
  if (mayLiftCheck(text)) return true;
  const rest = outsideJobs(text);
  const head = rest === text ? layout : new Layout(rest);
  const startsOn = (sign: RegExp): boolean => head.some(sign, (at) => !head.isInStep(at));
  if (!startsOn(OPEN_TRIGGER)) return false;
  if (UNCHECKED_ACTION.test(text) || mayStartAgent(layout)) return true;
  return startsOn(PRIVILEGED_TRIGGER) && /checkout|git\b/.test(text) && has(text, FORK_CODE);
}
