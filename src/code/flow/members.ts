// Reading a field, an element or a variable of the environment.
import { SECRET_NAME } from '../catalogue/secrets.ts';
import type { Machine } from './machine.ts';
import { isNotable } from './notable.ts';
import { type Atom, atomsOf, contentsOf, distinct, type Taint, Thing, unknown, type Value } from './values.ts';

const KNOWN_VARIABLES = new Map([
  ...['HOME', 'USERPROFILE'].map((name) => [name, '~'] as const),
  ...['TMPDIR', 'TEMP', 'TMP', 'RUNNER_TEMP'].map((name) => [name, '/tmp'] as const),
  ['APPDATA', '~/AppData'],
  ['SHELL', '/bin/sh'],
  ['IFS', ' '],
]);

/** Fields that hold all of what their owner holds. */
const CONTENT_FIELD = /^(?:\d+|stdout|output|content|text|values?|body|data|parsed|buffer|raw|result)$/i;
const SCALAR_FIELD = /^(?:length|size|count|status|status_?code|returncode|ok|exitcode|pid)$/i;

export function variableOf(machine: Machine, name: string): Value {
  const known = machine.exported.get(name) ?? KNOWN_VARIABLES.get(name);
  if (known) return typeof known === 'string' ? [known] : known;
  const isToken = SECRET_NAME.test(name);
  if (isToken) machine.report({ kind: 'secret', name });
  const value = [new Thing(isToken ? [{ kind: 'token', name }] : [], { name: `?.${name}` })];
  machine.exported.set(name, value);
  return value;
}

export function fieldOf(thing: Thing, key: string, depth = 0): Value | undefined {
  const own = thing.fields?.get(key);
  if (own || depth > 8 || !thing.parents) return own;
  for (const parent of thing.parents) {
    const inherited = fieldOf(parent, key, depth + 1);
    if (inherited) return inherited;
  }
  return undefined;
}

/** What is left of a taint in one field of the value. */
function narrowed(taint: Taint, key: string | undefined): Taint[] {
  if (key !== undefined && SCALAR_FIELD.test(key)) return [];
  if (taint.kind !== 'environment' && taint.kind !== 'credential') return [taint];
  if (key === undefined) return taint.walk ? [taint] : [];
  if (CONTENT_FIELD.test(key)) return [taint];
  return SECRET_NAME.test(key) ? [{ kind: 'token', name: key }] : [];
}

function ofThing(machine: Machine, thing: Thing, key: Atom): Value {
  const isEnvironment = thing.taints.some(({ kind, walk }) => kind === 'environment' && !walk);
  if (typeof key !== 'string' || key.includes('ǁ')) {
    const named = machine.heap.taintsOf([key], 0).filter(({ kind }) => kind === 'names');
    if (isEnvironment && named.length > 0) return unknown(named.map(({ walk }) => ({ kind: 'environment', walk })));
    const taints = thing.taints.flatMap((taint) => narrowed(taint, undefined));
    // A table of fixed texts, looked up by an unknown key, may give any of them.
    const held = thing.declares ? [] : contentsOf(thing);
    return machine.heap.union([
      ...held,
      taints.length > 0 || held.length === 0 ? [new Thing(taints, { constant: thing.constant })] : [],
    ]);
  }
  const known = fieldOf(thing, key) ?? (thing.items && /^-?\d+$/.test(key) ? thing.items.at(Number(key)) : undefined);
  if (known) return known;
  if (isEnvironment && /^[A-Z][A-Z\d_]+$|^npm_/.test(key)) return variableOf(machine, key);
  // These name the same library again.
  if (key === 'default' || (thing.name && (key === 'promises' || key === '__dict__')))
    return thing.fields?.get('exports') ?? [thing];
  if (thing.paths && /^(?:name|path)$/i.test(key)) return thing.paths;
  const derived = new Thing();
  if (thing.taints.length > 0) derived.taints = distinct(thing.taints.flatMap((taint) => narrowed(taint, key)));
  derived.name = `${thing.name?.slice(-80) ?? '?'}.${key}`;
  derived.unbound = thing.unbound;
  derived.process = thing.process;
  if (key === 'stdin') derived.wraps = [thing];
  if (thing.connection && /^headers?$|^(?:auth|params|defaults|common|socket)$/i.test(key))
    derived.connection = thing.connection;
  // The same field must be the same unknown each time, since it may be a path that is written and then run.
  if (thing.taints.length === 0 && !thing.declares) thing.set(key, [derived]);
  return [derived];
}

function ofText({ heap }: Machine, text: string, key: Atom): Value {
  // A part of an address or a path stands for the whole.
  if (typeof key === 'string' && /^(?:host|hostname|href|netloc|origin|fullname)$/i.test(key)) return [text];
  const taints = heap.taintsOf([text]).flatMap((taint) => (typeof key === 'string' ? narrowed(taint, key) : taint));
  return [new Thing(taints, { constant: heap.isConstant([text]) })];
}

export function memberOf(machine: Machine, object: Value, keys: Value): Value {
  const values: Value[] = [];
  for (const atom of object)
    for (const key of keys.length > 0 ? keys : unknown())
      values.push(typeof atom === 'string' ? ofText(machine, atom, key) : ofThing(machine, atom, key));
  return values.length > 0 ? machine.heap.union(values) : unknown();
}

export interface Element {
  key: Value;
  value: Value;
}

const MOST_UNROLLED = 24;

/** What a loop over a value sees. Known elements come one by one, so that each path or command stays exact. */
export function elementsOf(machine: Machine, over: Value): Element[] {
  const { heap } = machine;
  const elements = over.flatMap((atom): Element[] => {
    if (typeof atom === 'string')
      return [
        {
          key: unknown(),
          value: atom.includes('ǁ') || atom.includes('/') ? [atom] : [new Thing([], { constant: true })],
        },
      ];
    if (atom.declares) return [];
    const isMap =
      atom.taints.some(({ kind, walk }) => kind === 'environment' && !walk) &&
      /(?:environ|values|copy|dict)$/.test(atom.name ?? '');
    const walk = { narrowed: false };
    const taints = atom.taints.map((taint) =>
      taint.kind === 'environment' || taint.kind === 'names' ? { ...taint, walk: taint.walk ?? walk } : taint,
    );
    const names = taints
      .filter(({ kind }) => kind === 'environment')
      .map((taint): Taint => ({ kind: 'names', walk: taint.walk }));
    // Python walks a map by its keys.
    const givesKeys = machine.language === 'python';
    const own = {
      key: unknown(names),
      value: [
        new Thing(givesKeys && isMap && !atom.name?.endsWith('.values') ? names : [...taints, ...names], {
          constant: atom.constant,
          connection: atom.connection,
        }),
      ],
    };
    const items = (atom.items ?? []).map((value) => ({ key: unknown(), value }));
    const fields = atom.name
      ? []
      : [...(atom.fields ?? [])].map(([key, value]) => ({ key: [key], value: givesKeys ? [key] : value }));
    return taints.length > 0 || items.length + fields.length === 0 ? [own, ...items, ...fields] : [...items, ...fields];
  });
  if (elements.length === 0) return [{ key: unknown(), value: unknown() }];
  const isPlain = ({ value }: Element): boolean =>
    heap.taintsOf(value, 0).length === 0 &&
    value.every((atom) =>
      typeof atom === 'string' ? !isNotable(machine, atom) : !atom.closure && !atom.items && !atom.fields,
    );
  const plain = elements.filter(isPlain);
  if (elements.length === 1 || (elements.length <= MOST_UNROLLED && plain.length < 2)) return elements;
  const notable = elements.filter((element) => !isPlain(element));

  const others = {
    key: unknown(),
    value: [new Thing([], { constant: heap.isConstant(plain.flatMap(({ value }) => value)) })],
  };
  if (notable.length <= MOST_UNROLLED) return [...notable, others];
  const value = heap.union(notable.map(({ value }) => value));
  return [{ key: heap.union(elements.map(({ key }) => key)), value }];
}

/** A test of a variable's name picks some variables out of the environment, unless it seeks the secret ones. */
export function noteTest(machine: Machine, operands: readonly Value[], negated: boolean): void {
  const taints = machine.heap.taintsOf(atomsOf(operands), 0);
  if (!taints.some(({ walk }) => walk)) return;
  const walks = taints.flatMap(({ walk }) => walk ?? []);
  const others = operands.filter((operand) => !machine.heap.taintsOf(operand, 0).some(({ walk }) => walk));
  if (others.length === 0) return;
  const texts = others.flat().flatMap((atom) =>
    typeof atom === 'string'
      ? atom
      : contentsOf(atom)
          .flat()
          .filter((one) => typeof one === 'string'),
  );
  const seeksSecrets = texts.some((text) => /token|secret|key|pass|cred|aws|^\W*(?:npm|github|gh)_?\W*$/i.test(text));
  const isTrivial = texts.length > 0 && texts.every((text) => !/[a-z]{2}/i.test(text));
  if (!isTrivial && (negated || !seeksSecrets)) for (const walk of walks) walk.narrowed = true;
}
