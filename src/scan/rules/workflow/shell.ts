import { embeddedIn } from '../../../workflow/expression.ts';
import type { Node } from '../../../workflow/yaml.ts';
import { distinct, type Scope, type Source } from './sources.ts';

/** One line of a script, with its continuations. */
export interface Command {
  text: string;
  line: number;
  /** The sources of the expressions and variables in it. */
  sources: readonly Source[];
  /** The sources of each of its variables, as they stand when the line runs. */
  variables: ReadonlyMap<string, readonly Source[]>;
}

const VARIABLE = /\$(?:env:|\{)?([A-Za-z_]\w*)/g;
const ASSIGNMENT = /^\s*(?:export |local |readonly )?([A-Za-z_]\w*)=(.*)/s;
const HEREDOC = /<<-?\s*(['"\\]?)([A-Za-z_][\w-]*)/;
const FETCHES_TEXT = /\bgh (?:issue|pr) view\b.{0,200}(?:-q|--jq)[ =]['"]?\.(?:title|body|headRefName)['"]?\s*(?:\)|$)/;

export function variablesIn(text: string): string[] {
  const names: string[] = [];
  for (let use = VARIABLE.exec(text); use; use = VARIABLE.exec(text)) names.push(use[1] as string);
  return names;
}

/** For each row of a script: whether it is the body of a here-document, and whether the shell expands that. */
export function heredocRows(rows: readonly string[]): ('quoted' | 'expanded' | undefined)[] {
  let open: RegExpExecArray | null = null;
  return rows.map((row) => {
    if (!open) {
      // `echo "name<<EOF"` opens a step's output, not a here-document.
      open = /<<<|(?:echo|printf)\s[^|;]*<</.test(row.slice(0, 400)) ? null : HEREDOC.exec(row);
      return undefined;
    }
    if (row.trim() === open[2]) open = null;
    return open ? (open[1] ? 'quoted' : 'expanded') : undefined;
  });
}

function logicalLines(script: Node): { text: string; line: number }[] {
  const lines: { text: string; line: number }[] = [];
  let continues = false;
  script.text.split('\n').forEach((text, row) => {
    const end = text[text.length - 1];
    const piece = (end === '\\' ? text.slice(0, -1) : text).trim();
    const last = continues ? lines.at(-1) : undefined;
    if (last) last.text += ` ${piece}`;
    else if (piece !== '' && piece[0] !== '#') lines.push({ text: piece, line: script.lineOfRow(row) });
    continues = (end === '\\' || end === '|') && piece[0] !== '#';
  });
  return lines;
}

/** Whether a command substitution does more than repeat its input. */
function reshapes(text: string): boolean {
  return /\$\((?!\s*(?:echo|printf|cat)\b[^|)]{0,400}\))|`|\$\{\w+[/:%#]|\|/.test(text);
}

/** Reads a script line by line, following values through its variables. `agentIn` names an agent that a line starts. */
export function commandsOf(script: Node, scope: Scope, agentIn: (text: string) => string | undefined): Command[] {
  if (script.text === '') return [];
  const assigned = new Map<string, readonly Source[]>();
  return logicalLines(script).map(({ text, line }) => {
    const variables = new Map<string, readonly Source[]>();
    let passed: readonly Source[] = [];
    if (text.includes('$')) {
      for (const name of variablesIn(text))
        variables.set(name, assigned.get(name) ?? scope.lookUp(`env.${name.toLowerCase()}`) ?? []);
      passed = [...embeddedIn(text).map(({ code }) => scope.ofCode(code)), ...variables.values()].flat();
    }
    const sources = producedBy(text, agentIn(text)) ?? passed;
    const assignment = ASSIGNMENT.exec(text);
    if (assignment)
      assigned.set(assignment[1] as string, sources === passed ? carried(assignment[2] as string, sources) : sources);
    return { text, line, sources, variables };
  });
}

function producedBy(text: string, agent: string | undefined): Source[] | undefined {
  if (agent) return [{ kind: 'model', name: agent }];
  return FETCHES_TEXT.test(text) ? [{ kind: 'fetched', name: 'text fetched with gh' }] : undefined;
}

/** What is left of some sources in a value that a line builds from them. */
export function carried(value: string, sources: readonly Source[]): readonly Source[] {
  if (sources.length === 0) return sources;
  const reshaped = reshapes(value.replace(/\$\{\{[^}]{0,400}\}\}/g, ''));
  return distinct(sources.map((source) => (reshaped ? { ...source, reshaped } : source)));
}
