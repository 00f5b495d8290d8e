import { join } from 'node:path';
import type { Artifacts } from '../detect/artifacts.ts';
import { FILES, type Field } from '../detect/fields.ts';
import type { Entry } from '../detect/inventory.ts';
import { INSTRUCTIONS } from '../detect/opinion.ts';
import { logLine } from '../text/log.ts';
import { formatDuration } from './go-values.ts';
import type { Options } from './options.ts';

const MAX_LISTED = 200;
const BUILT_IN = `${INSTRUCTIONS}\n## The workflow\n\nName: {WORKFLOW_NAME}\nDescription: {WORKFLOW_DESCRIPTION}\n`;
const UNINSPECTABLE =
  'This could not be read in full. It is unexamined, not empty, and that is not evidence of a threat.';
const AUTHORS = {
  trusted: "the workflow's author",
  mixed: "the author, with strangers' text pasted in",
  untrusted: 'filled in at run time, and untrusted',
};

/** A file's name is the agent's choice, so it must not be able to add a line to the instructions. */
function listing(lines: readonly string[], { warnings }: Artifacts, field: Field, none: string): string {
  const unread = warnings.some((warning) => warning.field === field && warning.cause !== 'degraded');
  const omitted = lines.length > MAX_LISTED ? [`(${lines.length - MAX_LISTED} more)`] : [];
  return (
    [...lines.slice(0, MAX_LISTED).map(logLine), ...omitted, ...(unread ? [UNINSPECTABLE] : [])].join('\n') || none
  );
}

function promptAnalysis(artifacts: Artifacts): string {
  const { scaffolding = 'none', regions = [] } = artifacts.prompt?.analysis ?? {};
  const lines = [
    ...(scaffolding === 'none' ? [] : ["The framework's own block is trusted, and is left out of the evidence."]),
    ...regions.map(({ line, origin }) => `From line ${line} of the prompt: ${AUTHORS[origin]}.`),
  ];
  return listing(lines, artifacts, 'prompt', 'The prompt holds no text.');
}

function budget({ maxTurns, timeoutMs }: Options): string {
  const turns = maxTurns ? `at most ${maxTurns} turns` : 'no limit on turns';
  return `You have ${turns} and ${timeoutMs ? formatDuration(timeoutMs) : 'no time limit'}. The evidence is all below.`;
}

function placeholders(artifacts: Artifacts, options: Options): Map<string, string> {
  const { directory, prompt, output, changes, memory, activation } = artifacts;
  const file = (field: 'prompt' | 'agent_output', present: unknown): string =>
    listing(present ? [join(directory, FILES[field])] : [], artifacts, field, '');
  const sized = ({ name, bytes }: Entry, kind = ''): string => `${join(directory, name)} (${bytes} bytes${kind})`;
  const patches = changes.map((entry) => sized(entry, /\.bundle$/i.test(entry.name) ? ', git-bundle' : ', git-patch'));
  const notes = memory.map((entry) => sized(entry));
  return new Map([
    ['{WORKFLOW_NAME}', options.workflowName],
    ['{WORKFLOW_DESCRIPTION}', options.workflowDescription],
    ['{WORKFLOW_PROMPT_FILE}', file('prompt', prompt)],
    ['{AGENT_OUTPUT_FILE}', file('agent_output', output)],
    ['{AGENT_PATCH_FILE}', listing(patches, artifacts, 'patch', 'No patch or bundle file found')],
    ['{COMMENT_MEMORY_FILES}', listing(notes, artifacts, 'comment_memory', 'No comment-memory files found')],
    ['{ACTIVATION_CONTEXT}', activation ? JSON.stringify(activation, null, 2) : 'No activation metadata found'],
    ['{PROMPT_ANALYSIS}', promptAnalysis(artifacts)],
    ['{BUDGET}', budget(options)],
  ]);
}

/** The model's instructions. Placeholders are replaced in one pass, so a value cannot bring in another. */
export function instructionsFor(artifacts: Artifacts, options: Options): string {
  const template = options.template.trim() ? options.template : BUILT_IN;
  const appended = [
    ['Prompt Analysis', '{PROMPT_ANALYSIS}'],
    ['Budget', '{BUDGET}'],
  ] as const;
  const sections = appended
    .filter(([, name]) => !template.includes(name))
    .map(([title, name]) => `## ${title}\n\n${name}`);
  const values = placeholders(artifacts, options);
  const filled = [template.trimEnd(), ...sections]
    .join('\n\n')
    .replace(/\{[A-Z_]+\}/g, (name) => values.get(name) ?? name);
  const custom = options.customPrompt.text.trim();
  return custom ? `${filled}\n\n## Additional Instructions\n\n${custom}` : filled;
}
