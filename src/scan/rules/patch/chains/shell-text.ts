import type { Budget } from '../../../../text/budget.ts';

/** A logical line of shell or PowerShell: continuations joined, comments dropped, variables filled in. */
export interface ShellLine {
  index: number;
  raw: string;
  /** What the line's here-document holds, if that is only data. */
  heredoc: string;
  inFunction?: string;
}

const MAX_LINE = 4000;
const MAX_VALUE = 600;
const MAX_HEREDOC_LINES = 200;
const MAX_TABLE_LINES = 20;

const QUOTED_OR_COMMENT = /\\.|'[^'\n]*'|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|(?<=^|\s)#.*/g;
const RUNS_QUOTED =
  /\s-(?:\w{0,3}c|command)\s|\b(?:eval|ssh|trap|alias|iex|invoke-expression|powershell|pwsh|cmd|git config)\b|\|\s*(?:sudo )?(?:(?:ba|z)?sh\b|at )|^\s*""\s*$/i;
const NO_COMMAND = /^\s*(?:#|::|rem\s|\/\/|$)/i;
const LEAD = /^\s*(?:-\s+)?(?:(?:RUN|CMD|ENTRYPOINT)\s+|Exec\w+=|[\w-]+:\s+(?:[|>][+-]?\s*)?|[@+](?=\w))?/;
const ASSIGNMENT =
  /^(?:(?:export|local|readonly|ENV|ARG|set|SET)\s+)?(\w+)(?:=|\s*[:?]=\s*|\s=\s)(.*)$|^\$(\w+)\s*=\s*(.*)$/;
const READS_DOWNLOAD = /^((?:curl|wget) [^|]+?) ?\| ?while (?:IFS=\S* )?read (?:-r )?(\w+)$/;
const ONE_WORD = /^(?:"[^"]*"|'[^']*'|\S*|"?\$\(.*\)"?|`.*`|\(.*\))$/;
const CALL = /(?<=^|[|;&(] ?|then |do )([\w-]+)(?![\w=(-])((?: (?:"[^"]*"|[^\s|;&)]+)){0,9})/g;
const VARIABLE = /\$(?:\{(\w+)\}|\((\w+)\)|(\w+))|"?\$\{(\w+)\[@\]\}"?|%(\w+)%/g;

/** Gives quoted text that is only data `·` for its spaces and operators, so that it cannot be taken for a command. */
export function neutralise(line: string): string {
  if (!/["'#]/.test(line)) return line;
  const outside = line.replace(QUOTED_OR_COMMENT, '""');
  const runsQuoted = RUNS_QUOTED.test(outside);
  return line.replace(QUOTED_OR_COMMENT, (part) => {
    if (part[0] === '#') return '';
    const substitutes = part[0] === '"' && /(?<!\\)(?:\$\(|`)/.test(part);
    if (runsQuoted || substitutes || part[0] === '\\') return part;
    return part.replace(part[0] === "'" ? /[\s|;&<>`(]/g : /[\s|;&<>`]/g, '·');
  });
}

/** Long words and gaps are cut, so that padding cannot push a command's two ends out of a pattern's reach. */
function compact(line: string): string {
  const spaced = line.trim().replace(/\s{2,}|\t/g, ' ');
  if (spaced.length <= 120 && !/\$\{[{I]|\$env|''|""\w/i.test(spaced)) return spaced;
  return spaced
    .replace(/(?<![\w+/=\\%])[\w+/=\\%]{121,}/g, (word) => word.slice(0, 120))
    .replace(/\$\{\{ ?(?:secrets|env)\.(\w+) ?\}\}|\$env:(\w+)/gi, (_, secret, variable) => `$${secret ?? variable}`)
    .replace(/\$\{\{ ?github\.token ?\}\}/g, '$GITHUB_TOKEN')
    .replace(/\$\{IFS\}/g, ' ')
    .replace(/(?<=[a-z])(?:''|"")(?=[a-z])/g, '');
}

interface Joined {
  index: number;
  line: string;
  heredoc: string;
}

function continues(row: string): boolean {
  return /(?:\\|\s`|[^:\s] ?\||&&) ?$/.test(row.slice(-4)) && !/^\s*#/.test(row);
}

/** How many more rows belong to a PowerShell table of plain values that opens on this one. */
function tableLength(rows: readonly string[], at: number): number {
  if (!rows[at]?.endsWith('= @{')) return 0;
  const body = rows.slice(at + 1, at + MAX_TABLE_LINES);
  const end = body.findIndex((row) => !/^\s*["']?[\w-]+["']? *=[^#{]*$/.test(row));
  return /^\s*\}/.test(body[end] ?? '') ? end + 1 : 0;
}

function joinLines(text: string): Joined[] {
  const rows = text.split('\n');
  const joined: Joined[] = [];
  let index = 0;
  for (let first = 0, last = 0; first < rows.length; first = ++last) {
    while (last + 1 < rows.length && continues(rows[last] ?? '')) last++;
    last += tableLength(rows, last);
    let line = rows[last] ?? '';
    if (last > first)
      line = rows
        .slice(first, last + 1)
        .map((row) => row.replace(/(?:\\|\s`) ?$/, ''))
        .join(' ');
    let heredoc = '';
    // The body of a here-document is commands only when something other than `cat` or `tee` reads it.
    const marker =
      line.includes('<<') &&
      /\b(?:cat|tee)\b[^|<]{0,200}<<-?\s*['"\\]?(\w+)(?![^|]{0,200}\|\s*(?:ba)?sh\b)/.exec(line)?.[1];
    const body = marker ? rows.slice(last + 1, last + MAX_HEREDOC_LINES) : [];
    const length = body.findIndex((row) => row.trim() === marker);
    if (length >= 0) [heredoc, last] = [body.slice(0, length).join(' '), last + length + 1];
    if (!NO_COMMAND.test(line)) joined.push({ index, line, heredoc });
    for (let row = first; row <= last; row++) index += (rows[row]?.length ?? 0) + 1;
  }
  return joined;
}

function unquote(value: string): string {
  return /^(["']).*\1$/.test(value) && !value.slice(1, -1).includes(value[0] ?? '') ? value.slice(1, -1) : value;
}

/** Settings give a command as one quoted string, or as a list of them. */
function unlist(value: string): string {
  if (!/["'] ?[\],]?$/.test(value.slice(-3))) return value;
  const list = /^\[ ?["'](.*)["'] ?\]$/.exec(value)?.[1];
  return list?.replace(/["'], ?["']/g, ' ') ?? unquote(value.replace(/(?<=["']),$/, ''));
}

/** Remembers the command with which each function fetches, sends or decodes, and puts it where the function is called. */
class Functions {
  readonly #commands = new Map<string, string>();
  /** The function that is being declared. */
  open: string | undefined;

  expand(line: string): string {
    const { 0: head = '', 1: declared } = /^(?:function )?([\w-]+) ?(?:\(\) ?\{?|\{$)/.exec(line) ?? [];
    this.open = line === '}' ? undefined : (declared ?? this.open);
    const expanded =
      this.#commands.size > 0 ? line.replace(CALL, (call, name, args) => this.#called(name, args) ?? call) : line;
    const body = this.open ? line.slice(head.length) : '';
    if (this.open && /\b(?:curl|wget|nc|base64) /.test(body))
      this.#commands.set(
        this.open,
        body
          .replace(/; ?\}$/, '')
          .trim()
          .slice(0, MAX_VALUE),
      );
    if (declared && line.endsWith('}')) this.open = undefined;
    return expanded;
  }

  #called(name: string, args: string): string | undefined {
    const words = args.match(/"[^"]*"|\S+/g)?.map(unquote) ?? [];
    return this.#commands.get(name)?.replace(/\$\{?([1-9@*])\}?/g, (_, which) => words[which - 1] ?? words.join(' '));
  }
}

/** Remembers what is assigned, and puts it where the variable is used. */
class Variables {
  readonly #values = new Map<string, string>();

  expand(line: string): string {
    const matters = line.includes('=') || line.includes(' read ') || (this.#values.size > 0 && /[$%]/.test(line));
    return matters
      ? line
          .split(/(; | && )/)
          .map((part) => this.#expandOne(part))
          .join('')
      : line;
  }

  #expandOne(command: string): string {
    const values = this.#values;
    const filled = command
      .replace(VARIABLE, (use, a, b, c, d, e) => values.get(a ?? b ?? c ?? d ?? e) ?? use)
      .slice(0, MAX_LINE);
    const {
      1: name,
      2: value,
      3: psName,
      4: psValue,
    } = ASSIGNMENT.exec(filled.replace(/^set "(.*)"$/i, 'set $1')) ?? [];
    if (name && value !== undefined && ONE_WORD.test(value))
      values.set(
        name,
        value.includes('mktemp') ? `/tmp/${name}` : unquote(value.replace(/^\((.*)\)$/, '$1')).slice(0, MAX_VALUE),
      );
    if (psName && psValue)
      values.set(psName, (/^(?:["']|@\{)/.test(psValue) ? unquote(psValue) : `$(${psValue})`).slice(0, MAX_VALUE));
    const { 1: fetch, 2: row } = (filled.includes(' read ') && READS_DOWNLOAD.exec(filled)) || [];
    if (fetch && row) values.set(row, `$(${fetch.slice(0, MAX_VALUE)})`);
    return filled;
  }
}

export function shellLines(text: string, budget: Budget): ShellLine[] {
  const variables = new Variables();
  const functions = new Functions();
  const lines: ShellLine[] = [];
  for (const { index, line, heredoc } of joinLines(text)) {
    const compacted = compact(line);
    for (let start = 0; start < compacted.length; start += MAX_LINE / 2) {
      const written = compacted.slice(start, start + MAX_LINE).replace(LEAD, '');
      const raw = functions.expand(variables.expand(unlist(written.trim()))).slice(0, 2 * MAX_LINE);
      budget.spend(raw.length * 8);
      lines.push({ index, raw, inFunction: functions.open, heredoc: heredoc && compact(heredoc).slice(0, MAX_LINE) });
      if (start + MAX_LINE >= compacted.length) break;
    }
  }
  return lines;
}
