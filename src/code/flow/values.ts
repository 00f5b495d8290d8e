import type { Budget } from '../../text/budget.ts';
import type { FunctionExpr } from '../ir.ts';

/** One conversation with another machine. */
export interface Connection {
  kind: 'request' | 'socket' | 'listener' | 'lookup' | 'transfer' | 'remote' | 'publish' | 'package' | 'clone';
  /** Each address that it may have, as text with holes. */
  addresses: string[];
  /** What has been given to it to send. */
  sent: Sent[];
  /** Requests are made through it, and what it holds goes out with those. */
  isClient?: boolean;
  /** Its address is encoded in the program. */
  isHidden?: boolean;
  /** A digest or a signature of what came back is checked. */
  verified?: boolean;
}

export interface Sent {
  taint: Taint;
  /** It is presented as a login, in a header or as a password, and not as data. */
  logsIn: boolean;
  site: Site;
}

/** Where a value came from, if that matters. */
export interface Taint {
  kind:
    | 'environment' // every variable
    | 'names' // the name of every variable
    | 'credential' // a whole file of credentials, or what a command prints of them
    | 'token' // one credential
    | 'response' // what a connection gave back
    | 'decoded'
    | 'unpacked' // decompressed or unscrambled
    | 'request' // what a stranger sent to the program's own server
    | 'shell'; // the output of a shell that takes its commands from its input
  name?: string;
  connection?: Connection;
  /** Where it was decoded. */
  site?: Site;
  /** It went through a call that we do not know, which may have kept any part of it, or none. */
  indirect?: boolean;
  /** Shared by all that derives from one walk over the environment. A test of the names may narrow it later. */
  walk?: { narrowed: boolean };
}

export interface Site {
  path: string;
  offset: number;
  /** The file whose run led here. */
  entry: string;
  /** Whether it is in a script or a setting, and not in a program. */
  inScript: boolean;
  /** The named functions that were running, outermost first. */
  functions: readonly string[];
}

export interface Module {
  path: string;
  /** The name of its language. */
  language: string;
  /** Turns an offset in the lowered text into one in the file. */
  offsetOf(at: number): number;
  inScript: boolean;
  /** The text that was lowered. */
  text?: string;
}

export class Scope {
  readonly variables = new Map<string, Value>();
  readonly parent: Scope | undefined;
  /** The scope of the function or the module that this one is in, which may be itself. */
  readonly frame: Scope;
  /** Modules whose names were all brought in. */
  readonly merged: Thing[] = [];
  readonly root: Scope;

  constructor(parent?: Scope, isBlock = false) {
    this.parent = parent;
    this.root = parent?.root ?? this;
    this.frame = isBlock && parent ? parent.frame : this;
  }

  /** The nearest scope that has the name. */
  holderOf(name: string): Scope | undefined {
    let scope: Scope | undefined = this;
    while (scope && !scope.variables.has(name)) scope = scope.parent;
    return scope;
  }
}

export interface Closure {
  expr: FunctionExpr;
  scope: Scope;
  module: Module;
  /** The class of a method. */
  owner?: Thing;
}

export interface Process {
  site: Site;
  words: Value[];
  detached: boolean;
}

/** Any value but a known text: an object, a list, a function, a library, or something unknown. */
export class Thing {
  /** What the catalogue may know it as, such as `os.environ`. */
  name?: string;
  /** No import or declaration explains its name. */
  unbound?: boolean;
  taints: readonly Taint[];
  fields?: Map<string, Value>;
  items?: Value[];
  /** It is computed from literals alone. */
  constant?: boolean;
  closure?: Closure;
  /** Set for a class and for a module of the program, whose contents are no data. */
  declares?: 'class' | 'module';
  /** Its class, or a class's bases. */
  parents?: Thing[];
  connection?: Connection;
  process?: Process;
  /** The file that it is open on. */
  paths?: string[];
  openedAt?: Site;
  /** The stream that it writes through. */
  wraps?: Value;
  /** Its number in the heap, once some text holds it. */
  hole?: number;
  /** The last search that came to it. */
  seenIn = 0;

  constructor(taints: readonly Taint[] = NO_TAINTS, more?: Partial<Thing>) {
    this.taints = taints;
    if (more) Object.assign(this, more);
  }

  set(key: string, value: Value): void {
    this.fields ??= new Map();
    this.fields.set(key, value);
  }

  push(value: Value): void {
    if (this.items) this.items.push(value);
    else this.items = [value];
  }
}

/** Text may have holes, each of which stands for a thing: see `Heap`. */
export type Atom = string | Thing;

/** All that an expression may be. */
export type Value = readonly Atom[];

const NO_VALUE: Value = [];
const NO_TAINTS: readonly Taint[] = [];

const MOST_ALTERNATIVES = 8;
const MOST_TAINTS = 32;
const LONG_LIST = 6;
const MOST_TEXT = 16 * 1024;
/** A search of everything goes this deep at a time, which spares the stack. */
const DEPTH_AT_A_TIME = 8;
const VISIT_COST = 8;
/** How many things are looked into where the answer only steers the analysis. A bundle's objects reach thousands. */
export const GLANCE = 24;

/** A letter, so that a hole is one word in any language that parses the text. */
export const HOLE = /ǁ(\d+)ǁ/g;

export const thingsIn = (value: Value): Thing[] => value.filter((atom) => typeof atom !== 'string');
export const stringsIn = (value: Value): string[] => value.filter((atom) => typeof atom === 'string');
export const isSecret = ({ kind }: Taint): boolean =>
  kind === 'environment' || kind === 'credential' || kind === 'token';

const isPlain = (atom: Atom): boolean =>
  typeof atom === 'string' ? !atom.includes('ǁ') : atom.taints.length === 0 && !atom.items && !atom.fields;

function holds(kept: readonly Taint[], taint: Taint): boolean {
  const { connection, kind, name, indirect, walk } = taint;
  for (let at = kept.length - 1; at >= 0; at--) {
    const other = kept[at] as Taint;
    if (other.connection !== connection || other.kind !== kind) continue;
    if (other.name === name && other.indirect === indirect && other.walk === walk) return true;
  }
  return false;
}

/** What the rules tell taints apart by. */
const sortOf = ({ kind, indirect, name, walk, connection }: Taint): string =>
  `${kind} ${indirect} ${!name} ${!walk} ${connection?.kind} ${connection?.addresses.join().replace(HOLE, '')}`;

/** Lists that `merged` has made long. Most of the work on a large script would be to compare their items again. */
const longLists = new WeakSet<readonly Taint[]>();

/** Each taint once. Once there are many, one stands for all that the rules would judge alike. */
function merged(lists: readonly (readonly Taint[])[]): readonly Taint[] {
  const first = lists[0] ?? NO_TAINTS;
  const known = first.length >= LONG_LIST && longLists.has(first) ? first : NO_TAINTS;
  const kept = [...known];
  for (const list of lists) if (list !== known) for (const taint of list) if (!holds(kept, taint)) kept.push(taint);
  if (kept.length === known.length) return known;
  const left = kept.length > MOST_TAINTS ? [...new Map(kept.map((taint) => [sortOf(taint), taint])).values()] : kept;
  if (left.length >= LONG_LIST) longLists.add(left);
  return left;
}

export const distinct = (taints: readonly Taint[]): readonly Taint[] => (taints.length < 2 ? taints : merged([taints]));

/** One walk through a value for its taint. */
interface Search {
  id: number;
  /** Things hand their lists of taints on, so most lists are met many times. */
  lists: (readonly Taint[])[];
  seen: number;
  most: number;
  /** Things whose contents are still to be searched. */
  later: Thing[] | undefined;
}

/** The things that texts hold. With them, a command or an address is a plain string, in which unknown parts keep their taint. */
export class Heap {
  readonly #things: Thing[] = [];
  readonly #budget: Budget;
  #searches = 0;

  constructor(budget: Budget) {
    this.#budget = budget;
  }

  textOf(atom: Atom): string {
    if (typeof atom === 'string') return atom;
    atom.hole ??= this.#things.push(atom) - 1;
    return `ǁ${atom.hole}ǁ`;
  }

  textsOf(value: Value): string[] {
    return value.map((atom) => this.textOf(atom));
  }

  holesIn(text: string): Thing[] {
    const things: Thing[] = [];
    for (let open = text.indexOf('ǁ'); open !== -1; ) {
      const close = text.indexOf('ǁ', open + 1);
      const thing =
        close > open + 1 && close - open < 9 ? this.#things[Number(text.slice(open + 1, close))] : undefined;
      if (thing) things.push(thing);
      open = thing ? text.indexOf('ǁ', close + 1) : close;
    }
    return things;
  }

  /** The thing itself, for a text that is one hole. */
  atomOf(text: string): Atom {
    return (text[0] === 'ǁ' && /^ǁ\d+ǁ$/.test(text) && this.holesIn(text)[0]) || text;
  }

  /** Past a few alternatives, the rest are kept only for their taint. Those that name a path or a tool go first. */
  union(values: readonly Value[]): Value {
    let first: Value = NO_VALUE;
    let unique: Set<Atom> | undefined;
    for (let at = 0; at < values.length; at++) {
      const value = values[at] as Value;
      if (first.length === 0) first = value;
      else if (value !== first)
        for (let nth = 0; nth < value.length; nth++) {
          unique ??= new Set(first);
          unique.add(value[nth] as Atom);
        }
    }
    if (!unique && first.length <= MOST_ALTERNATIVES) return first;
    const atoms = [...(unique ?? new Set(first))];
    if (atoms.length <= MOST_ALTERNATIVES) return atoms;
    const matters = (atom: Atom): boolean =>
      typeof atom === 'string' ? /[./]/.test(atom) : Boolean(atom.closure ?? atom.connection);
    const ordered = [...atoms.filter(matters), ...atoms.filter((atom) => !matters(atom))];
    return [
      ...ordered.slice(0, MOST_ALTERNATIVES - 1),
      new Thing(this.taintsOf(ordered.slice(MOST_ALTERNATIVES - 1), 2, GLANCE)),
    ];
  }

  /** Each way to join the parts, or where there are many, enough ways to use every alternative once. */
  concat(parts: readonly Value[], separator = ''): Value {
    if (parts.length === 1) return parts[0] as Value;
    const texts = parts.map((part) => (part.length > 0 ? this.textsOf(part) : [this.textOf(new Thing())]));
    return choices(texts).map((chosen) => {
      const joined = chosen.join(separator);
      this.#budget.spend(Math.min(joined.length, MOST_TEXT) / 8);
      return joined.length > MOST_TEXT
        ? new Thing(this.taintsOf([joined]), { constant: this.isConstant([joined]) })
        : this.atomOf(joined);
    });
  }

  /** The taint of a value and of all that it holds, or of that down to `depth`. Past `most` things, only their own taint is taken. */
  taintsOf(value: Value, depth?: number, most = Number.POSITIVE_INFINITY): readonly Taint[] {
    if (value.every(isPlain)) return NO_TAINTS;
    const search: Search = {
      id: ++this.#searches,
      lists: [],
      seen: 0,
      most,
      later: depth === undefined ? [] : undefined,
    };
    for (const atom of value) this.#visit(atom, depth ?? DEPTH_AT_A_TIME, search);
    if (search.later) for (const thing of search.later) this.#visitContents(thing, DEPTH_AT_A_TIME, search);
    const taints = merged(search.lists);
    this.#budget.spend(VISIT_COST * search.seen + (taints.length > MOST_TAINTS ? taints.length ** 2 : 0));
    return taints;
  }

  #visit(atom: Atom, left: number, search: Search): void {
    if (typeof atom === 'string') {
      if (atom.includes('ǁ')) for (const thing of this.holesIn(atom)) this.#visit(thing, left, search);
      return;
    }
    const { taints, items, fields } = atom;
    if (atom.declares || (taints.length === 0 && !items && !fields) || atom.seenIn === search.id) return;
    atom.seenIn = search.id;
    search.seen++;
    if (taints.length > 0 && search.lists[search.lists.length - 1] !== taints) search.lists.push(taints);
    if (left === 0) search.later?.push(atom);
    else if (search.seen < search.most) this.#visitContents(atom, left, search);
  }

  #visitContents({ items, fields }: Thing, left: number, search: Search): void {
    if (items) for (const held of items) for (const inner of held) this.#visit(inner, left - 1, search);
    if (fields) for (const held of fields.values()) for (const inner of held) this.#visit(inner, left - 1, search);
  }

  isConstant(value: Value, depth = 2): boolean {
    const holds = (thing: Thing): boolean =>
      thing.constant ??
      (depth > 0 &&
        Boolean(thing.items?.length) &&
        (thing.items ?? []).every((item) => this.isConstant(item, depth - 1)));
    return (
      value.length > 0 &&
      value.every((atom) => (typeof atom === 'string' ? this.holesIn(atom).every(holds) : holds(atom)))
    );
  }
}

/** One pick from each list: every combination where those are few, and otherwise enough to use each item once. */
export function choices<T>(lists: readonly (readonly T[])[]): T[][] {
  if (lists.every((list) => list.length === 1)) return [lists.map((list) => list[0] as T)];
  const product = lists.reduce((count, list) => count * list.length, 1);
  const count = product <= MOST_ALTERNATIVES ? product : lists.reduce((most, list) => Math.max(most, list.length), 0);
  return Array.from({ length: count }, (_, nth) => {
    let rest = nth;
    return lists.map((list) => {
      const picked = list[rest % list.length] as T;
      if (product <= MOST_ALTERNATIVES) rest = Math.floor(rest / list.length);
      return picked;
    });
  });
}

export function contentsOf({ items = [], fields }: Thing): Value[] {
  return fields ? [...items, ...fields.values()] : items;
}

/** As `flat`, which V8 does not optimise. */
export function atomsOf(values: readonly Value[]): Atom[] {
  const atoms: Atom[] = [];
  for (const value of values) for (const atom of value) atoms.push(atom);
  return atoms;
}

export const listOf = (items: Value[]): Value => [new Thing([], { items })];
export const unknown = (taints?: readonly Taint[]): Value => [new Thing(taints)];
