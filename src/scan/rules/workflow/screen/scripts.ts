/** Signs that event text or a model's output becomes code. */

import { has, type Layout, spaced, usesVariable } from './layout.ts';

const FIELD =
  /(?:title|body|message|email|(?:author|committer)\.name|head\.(?:ref|label)|description|homepage|comment\.path|diff_hunk|head_branch|(?:repo|forkee)\.default_branch|display_title|page_name)\b/;
const OBJECT =
  /issue|comment|pull_request|head|repo|review|discussion|answer|changes|head_commit|author|committer|commits|merge_group|workflow_run|head_repository|check_suite|pages|forkee/;

/** A field of free text, an object that holds one, or the whole context. A comparison hands on neither. */
const EVENT_TEXT = spaced(
  new RegExp(
    String.raw`github\.(?:head_ref|event(?:\.[\w.]{0,80}?\b${FIELD.source}|(?:\.(?:${OBJECT.source}))*(?!\w|\.\w)))(?! (?:&&|[=!]=))`,
  ),
  /github(?:~*\[|(?:~+\.~*|\.~+)(?:event|head_ref|token)|~*\.~*\*|(?<=[(&|]~*github)~*(?:\)|\|\|)|(?<=,~*github)~*\)(?<=json[\s\S]{0,300})|,(?<=case\([^\n]{0,300}))/,
);
const ANSWER = spaced(
  /\.outputs(?:\.(?:response|final-message|structured_output|summary|error|result|gemini_response)(?![\w-])|(?!\w|\.\w))(?! (?:&&|[=!]=))/,
  /steps(?:\.[\w-]+)?(?:~*[[)]|~+\.|\.~|\.\*)/,
);
const MODEL_STEP =
  /-action\b(?<=(?:code|base|codex|cli)-action)|gemini|inference|final-message|claude_args|allow(?:ed_non|ed_bots|-users)|show_full|safety-strategy|codex-args|steps(?:\W|\\[nrt]){1,200}(?:ai\b|[\w-]{0,80}(?:llm|claude|codex|copilot))/;
const READS_TEXT = spaced(
  /view(?<=gh~+(?:issue|pr)~+view)[\s\S]{0,400}?[\s='"]\.(?:title|body|headrefname)/,
  new RegExp(
    String.raw`context\.payload(?<=(?:eval|function|execsync|exec|setoutput|exportvariable)\([\s\S]{0,300})[\w.?]{0,80}?\b${FIELD.source}`,
  ),
);

const SCRIPT_KEY = /^(?:run|script|inlinescript|command|on_retry_command|cmd|runcmd)$/;
export const EVALUATES = spaced(
  /(?:eval|iex|invoke-expression)~/,
  /(?:sh|python3?|node|perl|ruby)~+(?:-\w*[ce]|-command|<<<)~*\\?["$]/,
  /\|~*(?:sudo~+)?(?:(?:ba|z|da|pw)?sh|python|node|perl|ruby)/,
);
const HANDS_ON = /github_(?:output|env)|set-output/;
const WHOLE_ENV = spaced(/env(?<!(?<!\\)[\w.]env)(?:~*[[)]|~+\.|\.~|\.\*|(?<=(?:[(&|,]|\{\{)~*env)~*(?:,|\|\||\}\}))/);

const HANDED_ON = /outputs(?!:)|env\./g;
const ONLY_A_VARIABLE = /\$(?<=(?:[^\\]\n|\\n|run\W)[\s\\"']*\$)(?:\{\w+\}|\w+)[\\"']* *[\r\n#,}\\]/;

/** The keys above a place that is plainly in no script. */
function keysOutsideScripts(at: number, layout: Layout): string[] | undefined {
  const keys = layout.keysAt(at)?.map(({ name }) => name);
  const isScript = keys?.some((name, depth) => SCRIPT_KEY.test(name) && keys[depth - 1] !== 'jobs');
  return isScript || !layout.isAmongKeys(at) ? undefined : keys;
}

/** Whether any value of a script can become code, there or in a later step. */
function mayRunValues(layout: Layout): boolean {
  const { text } = layout;
  if (has(text, EVALUATES) || ONLY_A_VARIABLE.test(text)) return true;
  return HANDS_ON.test(text) && layout.some(HANDED_ON, (at) => !keysOutsideScripts(at, layout));
}

/** Whether a variable can be more than an argument of a command. */
function mayBecomeCode(name: string, layout: Layout): boolean {
  const { text } = layout;
  if (text.includes(`env.${name}`) || has(text, WHOLE_ENV)) return true;
  return usesVariable(text, name) && mayRunValues(layout);
}

/** True for a condition, a concurrency group, and an input or a variable that stays data. */
function staysData(at: number, layout: Layout): boolean {
  const keys = keysOutsideScripts(at, layout);
  if (!keys || keys.includes('matrix')) return false;
  const [name = '', parent = 'env'] = keys.reverse();
  if (parent === 'outputs') return false;
  if (
    parent !== 'env' &&
    (/^(?:if|name|description|value|run-name|concurrency)$/.test(name) || /^(?:with|concurrency)$/.test(parent))
  )
    return true;
  return parent === 'env' && !mayBecomeCode(name, layout);
}

export function mayPasteText(layout: Layout): boolean {
  const escapes = (at: number): boolean => !staysData(at, layout);
  const { text } = layout;
  return (
    layout.some(EVENT_TEXT, escapes) ||
    has(text, READS_TEXT) ||
    (has(text, ANSWER) && MODEL_STEP.test(text) && layout.some(ANSWER, escapes))
  );
}
