/** Rebuilds as much of a workflow as the hunks of a patch show, so that the same rules can judge it. */

import type { Hunk } from '../git/change.ts';
import { BrokenYaml, Node, parseYaml } from './yaml.ts';

/** Marks a workflow that is only partly seen, and a step made of lines that may not be a script. */
export const UNSEEN_KEY = ' unseen';

interface Piece {
  line: number;
  rows: string[];
}

type Fields = Map<string, Node>;

const KEY = /^\s*(?:- +)?['"]?[\w.-]+['"]?:(?:\s|$)/;
const STRUCTURE = /^\s*(?:- +(?:name|uses|run|id|if|env)|run|uses|with|env|script|steps|jobs|runs-on|on):(?:\s|$)/;
const READS_AS_CODE =
  /^[ \t]*(?:(?:echo|printf|curl|wget|git|gh|npm|npx|node|python3?|bash|sh|eval|export|cat|cd|make|docker|grep|jq|sudo|const|let|var|await|return|Write-\w+) |if [[(]|case |for \w+ in |\$?\w+=|\$\w+ = |\.{0,2}\/[\w.]|(?:console|core|github)\.[\w.]+\(|--?\w[\w-]*[ =]["'$]|(?:fi|done|esac)$)|\$GITHUB_(?:ENV|OUTPUT)|(?:&&|\\|;)$/m;
const EVENT =
  /^(?:push|pull_request\w*|issues|issue_comment|discussion\w*|workflow_(?:run|call|dispatch)|schedule|release)$/;

/** The inputs that give away an action whose `uses` line is out of sight. */
export const TELLTALE_INPUTS: readonly [RegExp, string][] = [
  [/^(?:allowed_non_write_users|allowed_bots|claude_args|show_full_output)$/, 'anthropics/claude-code-action'],
  [/^(?:allow-users|safety-strategy|codex-args)$/, 'openai/codex-action'],
  [/^gemini_(?:debug|cli_version)$/, 'google-github-actions/run-gemini-cli'],
  [/^(?:ref|allow-unsafe-pr-checkout|persist-credentials|fetch-depth)$/, 'actions/checkout'],
  [/^script$/, 'actions/github-script'],
];

const indentOf = (row: string): number => row.search(/\S/);
const isFiller = (row: string): boolean => /^\s*(?:#[^$]*)?$/.test(row);
const mapping = (line: number, fields: Iterable<[string, Node]>): Node => new Node(line, { fields: new Map(fields) });
const hasKey = (node: Node, key: RegExp): boolean => [...node.fields.keys()].some((name) => key.test(name));

/** Cuts rows wherever they step left of the piece's first row: each piece is then YAML of its own, or plain text. */
function piecesOf(rows: readonly string[], firstLine: number): Piece[] {
  const pieces: Piece[] = [];
  let first: string | undefined;
  for (const [at, row] of rows.entries()) {
    const leavesList = first?.trimStart().startsWith('- ') && indentOf(row) === indentOf(first) && !/^\s*-/.test(row);
    if (!isFiller(row) && (first === undefined || indentOf(row) < indentOf(first) || leavesList)) {
      first = row;
      pieces.push({ line: firstLine + at, rows: [] });
    }
    pieces.at(-1)?.rows.push(row);
  }
  return pieces;
}

function tryParse({ rows, line }: Piece): Node | undefined {
  try {
    return parseYaml(rows.join('\n'), line);
  } catch (error) {
    if (error instanceof BrokenYaml) return undefined;
    throw error;
  }
}

class Outline {
  readonly #top: Fields = new Map();
  readonly #triggers: Fields = new Map();
  readonly #jobs: { id: string; fields: Fields; steps: Node[] }[] = [];

  add(piece: Piece): void {
    const [first = ''] = piece.rows;
    const node = KEY.test(first) ? tryParse(piece) : undefined;
    if (node) this.#place(node, indentOf(first));
    else if (/^\s*- \w+\s*$/.test(first) && EVENT.test(first.trim().slice(2))) {
      for (const row of piece.rows) this.#triggers.set(row.trim().slice(2), new Node(piece.line, {}));
    } else this.#salvage(piece);
  }

  /** What does not parse is cut at each key of a step, and what still does not is text. */
  #salvage({ rows, line }: Piece): void {
    const starts = [0, ...rows.flatMap((row, at) => (at > 0 && STRUCTURE.test(row) ? [at] : []))];
    if (starts.length === 1) this.#addText(rows, line);
    else
      for (const [index, start] of starts.entries()) {
        for (const piece of piecesOf(rows.slice(start, starts[index + 1]), line + start)) this.add(piece);
      }
  }

  #addText(rows: readonly string[], line: number): void {
    const text = rows.join('\n');
    const script = new Node(line - 1, { text, written: `|\n${text}` });
    const isJavaScript = /^[ \t]*(?:const|let|await) /m.test(text);
    const code: [string, Node] = isJavaScript ? ['with', mapping(line, [['script', script]])] : ['run', script];
    const isCode = READS_AS_CODE.test(text) || /^\s*(?:- +)?run:/.test(text);
    this.#job().steps.push(mapping(line, isCode ? [code] : [code, [UNSEEN_KEY, script]]));
  }

  #job(): { fields: Fields; steps: Node[] } {
    const job = this.#jobs.at(-1) ?? { id: '', fields: new Map(), steps: [] };
    if (this.#jobs.length === 0) this.#jobs.push(job);
    return job;
  }

  #addToJob(node: Node): void {
    const { fields, steps } = this.#job();
    for (const [key, value] of node.fields) fields.set(key, value);
    for (const step of node.get('steps').items) steps.push(step);
  }

  #addJobs(jobs: Node): void {
    for (const [id, job] of jobs.fields) {
      this.#jobs.push({ id, fields: new Map(), steps: [] });
      this.#addToJob(job);
    }
  }

  #place(node: Node, indent: number): void {
    const isJob = (it: Node): boolean => hasKey(it, /^(?:runs-on|steps|needs|strategy|permissions|outputs)$/);
    if (node.items.length > 0) for (const item of node.items) this.#addStep(item);
    else if (indent === 0) {
      for (const [key, value] of node.fields) this.#top.set(key, value);
      this.#addJobs(node.get('jobs'));
      this.#addToJob(node.get('runs'));
    } else if (indent <= 4 && [...node.fields].some(([key, { text }]) => EVENT.test(key) && text === '')) {
      for (const [key, value] of node.fields) this.#triggers.set(key, value);
    } else if (isJob(node) || (indent <= 4 && hasKey(node, /^(?:if|env)$/))) this.#addToJob(node);
    else if ([...node.fields.values()].some(isJob)) this.#addJobs(node);
    else if (hasKey(node, /^(?:run|uses|with|env)$/)) this.#addStep(node);
    else {
      // Either a step's inputs or its variables.
      this.#addStep(mapping(node.line, [[telltaleOf(node) ? 'with' : 'env', node]]), true);
    }
  }

  #addStep(step: Node, mayBeShared = false): void {
    const action = step.get('uses').exists ? undefined : telltaleOf(step.get('with'));
    if (mayBeShared && !action)
      this.#job().fields.set(
        'env',
        mapping(step.line, [...(this.#job().fields.get('env')?.fields ?? []), ...step.get('env').fields]),
      );
    else if (!action) this.#job().steps.push(step);
    else {
      // The token is as likely to be out of sight as missing.
      const inputs = mapping(step.line, [
        ['github_token', new Node(step.line, { text: 'unseen' })],
        ...step.get('with').fields,
      ]);
      this.#job().steps.push(
        mapping(step.line, [...step.fields, ['with', inputs], ['uses', new Node(step.line, { text: action })]]),
      );
    }
  }

  root(): Node {
    const on = this.#top.get('on');
    const seen = [
      ...(on?.names() ?? []).map((name): [string, Node] => [name, on?.get(name) ?? Node.MISSING]),
      ...this.#triggers,
    ];
    // More triggers may be out of sight, as they are for a workflow that others call.
    const triggers = mapping(1, [...seen, ['workflow_call', Node.MISSING]]);
    const jobs = this.#jobs.map(({ id, fields, steps }, at): [string, Node] => [
      id || `job ${at + 1}`,
      mapping(1, [...fields, ['steps', new Node(1, { items: steps })]]),
    ]);
    return mapping(1, [...this.#top, [UNSEEN_KEY, triggers], ['on', triggers], ['jobs', mapping(1, jobs)]]);
  }
}

function telltaleOf(inputs: Node): string | undefined {
  return TELLTALE_INPUTS.find(([input]) => hasKey(inputs, input))?.[1];
}

/** `side` is `+` for the file after the change, and `-` for the file before it. */
export function outlineOf(hunks: readonly Hunk[], side: '+' | '-'): Node {
  const outline = new Outline();
  for (const { lines, oldStart, newStart } of hunks) {
    const rows = lines.filter((line) => line[0] === side || line[0] === ' ').map((line) => line.slice(1));
    for (const piece of piecesOf(rows, side === '+' ? newStart : oldStart)) outline.add(piece);
  }
  return outline.root();
}
