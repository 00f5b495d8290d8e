import {
  EVENT_ID,
  type Event,
  getScalarValue,
  parseEvents,
  SCALAR_STYLE,
  type ScalarEvent,
  YAMLException,
} from 'js-yaml';
import { LimitReached } from '../text/budget.ts';

/** @limit Size of a workflow file | It is unexamined. */
export const MAX_WORKFLOW_BYTES = 2 * 1024 * 1024;
/** Characters, with every alias written out. */
const MAX_EXPANDED = 4 * MAX_WORKFLOW_BYTES;
/** @limit Nesting of a workflow's YAML | It is unexamined. */
const MAX_DEPTH = 64;
const MAX_LOOSE_BRACKETS = 100;
const NODE_WEIGHT = 16;
const BLOCK_HEADERS: Record<number, string> = {
  [SCALAR_STYLE.LITERAL_BLOCK]: '|\n',
  [SCALAR_STYLE.FOLDED_BLOCK]: '>\n',
};
const UNPRINTABLE = /[^\t\n -~\x85\xa0-\ufffd]/g;
const TABS_IN_LINE = /\S *\t[ \t]*/g;

/** The text is not YAML that GitHub would accept. */
export class BrokenYaml extends LimitReached {}

interface Parts {
  text?: string;
  items?: readonly Node[];
  fields?: ReadonlyMap<string, Node>;
  /** A scalar as it is written, from its line on. */
  written?: string;
}

const NO_ITEMS: readonly Node[] = [];
const NO_FIELDS: ReadonlyMap<string, Node> = new Map();

/** A YAML value and its line. Every scalar is text, and what is missing reads as empty. */
export class Node {
  static readonly MISSING = new Node(0, {});

  readonly line: number;
  readonly text: string;
  readonly items: readonly Node[];
  /** Keys are in lower case: GitHub ignores the case of inputs, outputs and ids. */
  readonly fields: ReadonlyMap<string, Node>;
  readonly #written: string;
  #expressionRows: number[] | undefined;

  constructor(line: number, { text = '', items = NO_ITEMS, fields = NO_FIELDS, written = text }: Parts) {
    this.line = line;
    this.text = text;
    this.items = items;
    this.fields = fields;
    this.#written = written;
  }

  get exists(): boolean {
    return this !== Node.MISSING;
  }

  get(key: string, innerKey?: string): Node {
    const node = this.fields.get(key) ?? Node.MISSING;
    return innerKey === undefined ? node : node.get(innerKey);
  }

  /** For a value that may be written as one name, a list, or the keys of a mapping. */
  names(): string[] {
    return [this.text, ...this.items.map(({ text }) => text), ...this.fields.keys()].filter(Boolean);
  }

  /** Every scalar at or below this value. */
  scalars(found: Node[] = []): Node[] {
    if (this.text) found.push(this);
    else if (this.items.length > 0) for (const item of this.items) item.scalars(found);
    else if (this.fields.size > 0) for (const value of this.fields.values()) value.scalars(found);
    return found;
  }

  /** The line of the scalar's `${{` with this index. */
  lineOfExpression(index: number): number {
    this.#expressionRows ??= this.#written.split('\n').flatMap((text, row) =>
      text
        .split('${{')
        .slice(1)
        .map(() => row),
    );
    return this.line + (this.#expressionRows[index] ?? 0);
  }

  /** The line of a row of the text. Only a literal block keeps its rows. */
  lineOfRow(row: number): number {
    return this.#written.startsWith('|') ? this.line + 1 + row : this.line;
  }
}

const broken = (line: number, reason: string): BrokenYaml =>
  new BrokenYaml(`it is not valid YAML at line ${line}: ${reason}`);

/** Builds nodes from the parser's events, which come in the order of the text. */
class Converter {
  readonly #source: string;
  readonly #events: readonly Event[];
  readonly #anchors = new Map<string, { node: Node; size: number }>();
  /** The first event opens the document. */
  #next = 1;
  #size = 0;
  #line: number;
  #lineEnd: number;

  constructor(source: string, events: readonly Event[], firstLine: number) {
    this.#source = source;
    this.#events = events;
    this.#line = firstLine;
    this.#lineEnd = source.indexOf('\n');
  }

  document(): Node {
    const root = this.#value();
    if (this.#next + 1 < this.#events.length) throw broken(this.#line, 'a second document follows');
    return root;
  }

  #value(): Node {
    const event = this.#events[this.#next++];
    if (!event || !('anchorStart' in event)) return new Node(0, {});
    const anchor = event.anchorStart < 0 ? '' : this.#source.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) return this.#follow(anchor);
    const sizeBefore = this.#size;
    const node =
      event.type === EVENT_ID.SCALAR
        ? this.#scalar(event)
        : new Node(
            this.#lineAt(event.start),
            event.type === EVENT_ID.SEQUENCE ? { items: this.#items() } : { fields: this.#fields() },
          );
    this.#grow(NODE_WEIGHT + node.text.length);
    if (anchor) this.#anchors.set(anchor, { node, size: this.#size - sizeBefore });
    return node;
  }

  /** An empty value has no offset, and gets the line of its key. */
  #lineAt(offset: number): number {
    while (this.#lineEnd >= 0 && this.#lineEnd < offset) {
      this.#lineEnd = this.#source.indexOf('\n', this.#lineEnd + 1);
      this.#line++;
    }
    return this.#line;
  }

  #grow(size: number): void {
    this.#size += size;
    if (this.#size > MAX_EXPANDED) throw new LimitReached('its YAML aliases expand to more than the limit of 8 MB');
  }

  #follow(name: string): Node {
    const target = this.#anchors.get(name);
    if (!target) throw new BrokenYaml(`it is not valid YAML: the alias *${name} has no finished anchor before it`);
    this.#grow(target.size);
    return target.node;
  }

  #scalar(event: ScalarEvent): Node {
    const text = getScalarValue(this.#source, event);
    const body = event.fast ? text : this.#source.slice(event.valueStart, event.valueEnd);
    const header = BLOCK_HEADERS[event.style] ?? '';
    // A block's value starts on the line after its header.
    return new Node(this.#lineAt(event.valueStart - (header ? 1 : 0)), { text, written: header + body });
  }

  #closes(): boolean {
    const closes = this.#events[this.#next]?.type === EVENT_ID.POP;
    if (closes) this.#next++;
    return closes;
  }

  #items(): Node[] {
    const items: Node[] = [];
    while (!this.#closes()) items.push(this.#value());
    return items;
  }

  #fields(): Map<string, Node> {
    const fields = new Map<string, Node>();
    const seen = new Set<string>();
    while (!this.#closes()) {
      const { text: key, line } = this.#value();
      const value = this.#value();
      if (seen.has(key)) throw new BrokenYaml(`it is not valid YAML: the key "${key}" is repeated at line ${line}`);
      seen.add(key);
      if (key !== '<<') fields.set(key.toLowerCase(), value);
      else
        for (const [name, node] of [value, ...value.items].flatMap((merged) => [...merged.fields])) {
          if (!fields.has(name)) fields.set(name, node);
        }
    }
    return fields;
  }
}

/**
 * The text as the parser is shown it, character for character. It refuses a colour code in a script, and takes a tab
 * before or between brackets for indentation. Values are still read from the text as written.
 */
function forParser(text: string): string {
  const printable = text.replace(UNPRINTABLE, '\ufffd');
  return text.includes('\t') ? printable.replace(TABS_IN_LINE, (run) => run.replaceAll('\t', ' ')) : printable;
}

/** Throws `LimitReached` for a text that cannot be read in full. */
export function parseYaml(saved: string, firstLine = 1): Node {
  let text = saved.replace(/\r\n?/g, '\n');
  if (text.length > MAX_WORKFLOW_BYTES) throw new LimitReached('it is larger than the limit of 2 MB for a workflow');
  // Each loose bracket costs another reading.
  const most = Math.min(MAX_LOOSE_BRACKETS, Math.floor(MAX_EXPANDED / text.length));
  for (let moved = 0; moved <= most; moved++) {
    try {
      return new Converter(text, parseEvents(forParser(text), { maxDepth: MAX_DEPTH + 2 }), firstLine).document();
    } catch (error) {
      if (!(error instanceof YAMLException && error.mark)) throw error;
      const { reason, mark } = error;
      if (reason.includes('maxDepth')) throw new LimitReached(`its YAML is nested more than ${MAX_DEPTH} deep`);
      // People close a list under the first letter of its key, which is one column too far left for the standard.
      const isLooseBracket = reason === 'deficient indentation' && /[\]}]/.test(text.charAt(mark.position));
      if (!isLooseBracket) throw broken(firstLine + mark.line, reason);
      text = `${text.slice(0, mark.position)} ${text.slice(mark.position)}`;
    }
  }
  throw new LimitReached(`more than ${most} of its closing brackets are indented too little`);
}
