// Runs a program on unknown values. Every branch is taken, and a function is run anew for each call that could matter.
import { type Budget, LimitReached } from '../../text/budget.ts';
import type { Api, Role } from '../catalogue/calls.ts';
import type { AssignExpr, CallExpr, ClassExpr, Entry, Expr, FunctionExpr, LoopExpr } from '../ir.ts';
import { callApi, sourceOf } from './apis.ts';
import { Branches } from './branches.ts';
import { argumentsOf } from './call.ts';
import { runCommand } from './commands.ts';
import type { Action, Effect } from './effects.ts';
import { type Machine, withDetached, withInput } from './machine.ts';
import { elementsOf, fieldOf, memberOf, noteTest, variableOf } from './members.ts';
import { callUnknown } from './methods.ts';
import { sendField, sendHeaders, URL_START } from './network.ts';
import { featuresOf } from './notable.ts';
import { sumOf, wordsOfExpansion } from './operators.ts';
import { runProcess } from './processes.ts';
import { callablesIn, feed } from './streams.ts';
import {
  type Atom,
  type Closure,
  contentsOf,
  distinct,
  GLANCE,
  Heap,
  listOf,
  type Module,
  Scope,
  type Site,
  stringsIn,
  Thing,
  thingsIn,
  unknown,
  type Value,
} from './values.ts';

const STEP_COST = 24;
const DEEPEST_CALL = 40;
/** A function is run this often whatever it is given. After that, only for arguments that are new and could matter. */
const FREE_RUNS = 2;
/** After so many runs, a new combination of what it has seen before no longer calls for another. */
const MOST_COMBINATIONS = 12;
const HELPER_LENGTH = 400;
const RUNNABLE: Role[] = ['evaluate', 'shell', 'spawn', 'decode', 'unpack', 'request'];
const CONSTRUCTORS = ['constructor', '__init__', 'initialize'];

type Of<Kind> = Extract<Expr, { kind: Kind }>;

/** The language that runs, and where. */
export interface Frame {
  module: Module;
  scope: Scope;
  /** Set for code in a string, all of which is placed where the string is run. */
  pinned?: number;
  returned: Value[];
}

/** The half of the machine that evaluates expressions. Its subclass knows files and languages. */
export abstract class Interpreter implements Machine {
  readonly heap: Heap;
  readonly budget: Budget;
  readonly files = new Map<string, Value>();
  readonly exported = new Map<string, Value>();
  readonly folders: string[] = [];
  readonly effects: Effect[] = [];
  input: Value = [];
  detached = false;
  protected frame: Frame;
  protected entry = '';
  protected offset = 0;
  /** Functions that were defined and never called. */
  protected readonly uncalled = new Map<FunctionExpr, Closure>();
  protected readonly pending: (() => void)[] = [];
  protected readonly results = new Map<FunctionExpr, { runs: number; bySignature: Map<string, Value> }>();
  protected hasStoredTaint = false;
  readonly #running: FunctionExpr[] = [];
  /** Replaced and never changed, since sites keep it. */
  #runningNames: readonly string[] = [];
  readonly #instances = new Map<Thing, Thing>();
  protected readonly branches: Branches;

  constructor(budget: Budget, module: Module) {
    this.budget = budget;
    this.heap = new Heap(budget);
    this.branches = new Branches(this.heap);
    this.frame = { module, scope: new Scope(), returned: [] };
  }

  abstract runText(language: string, text: string): Value;
  abstract runFile(path: string, args: Value[], shared: boolean): Value | undefined;
  abstract importModule(name: string): Value;
  protected abstract apiOf(name: string, unbound?: boolean): Api | undefined;
  /** A name that another file gives this one without an import. */
  protected abstract sharedName(name: string): Value | undefined;
  protected abstract get callsBareNames(): boolean;

  get language(): string {
    return this.frame.module.language;
  }

  site(): Site {
    const { path, inScript } = this.frame.module;
    return {
      path,
      offset: this.offset,
      entry: this.entry,
      inScript,
      functions: this.#runningNames,
    };
  }

  report(action: Action): void {
    this.budget.spend(STEP_COST * 8);
    this.effects.push(Object.assign(action, { site: this.site() }));
  }

  placedAt<T>(site: Site | undefined, run: () => T): T {
    const { offset } = this;
    if (site?.path === this.frame.module.path) this.offset = site.offset;
    const result = run();
    this.offset = offset;
    return result;
  }

  verifyDownloads(): void {
    for (const value of this.files.values())
      for (const { connection } of this.heap.taintsOf(value, 1)) if (connection) connection.verified = true;
    for (const effect of this.effects.slice(-50)) if (effect.kind === 'connect') effect.connection.verified = true;
  }

  stored(value: Value): void {
    this.hasStoredTaint ||= this.heap.taintsOf(value, 2, GLANCE).length > 0;
  }

  later(run: () => void): void {
    const { frame, offset } = this;
    this.pending.push(() =>
      this.within(frame, () => {
        this.offset = offset;
        run();
        return [];
      }),
    );
  }

  variable(name: string): Value | undefined {
    for (let scope: Scope | undefined = this.frame.scope; scope; scope = scope.parent) {
      const value = scope.variables.get(name);
      if (value) return value;
    }
    return undefined;
  }

  setVariable(name: string, value: Value, declares?: AssignExpr['declares']): void {
    const { scope } = this.frame;
    const fallback = this.language === 'shell' ? scope.root : scope.frame;
    const holder = declares === 'block' ? scope : declares ? scope.frame : (scope.holderOf(name) ?? fallback);
    if (holder.frame !== scope.frame) this.stored(value);
    if (this.language === 'shell' && this.heap.taintsOf(value, 0).length > 0) this.exported.set(name, value);
    this.branches.set(holder, name, value);
  }

  protected within(frame: Frame, run: () => Value): Value {
    const { frame: outer, offset } = this;
    this.frame = frame;
    const result = run();
    this.frame = outer;
    this.offset = offset;
    return result;
  }

  #moveTo(at: number): void {
    this.offset = this.frame.pinned ?? this.frame.module.offsetOf(at);
  }

  protected evaluate(expr: Expr): Value {
    this.budget.spend(STEP_COST);
    const { heap } = this;
    switch (expr.kind) {
      case 'text':
        return [heap.atomOf(expr.value)];
      case 'name': {
        const value = this.#lookUp(expr.name);
        return this.callsBareNames && thingsIn(value)[0]?.closure?.expr.self
          ? this.call(value, new Thing(), this.variable('self'))
          : this.#resolved(value);
      }
      case 'member': {
        const object = this.evaluate(expr.object);
        const keys = this.evaluate(expr.key);
        if (expr.at !== undefined) this.#moveTo(expr.at);
        return this.#member(object, keys);
      }
      case 'concat':
        return sumOf(heap, this.#each(expr.parts));
      case 'collection':
        return [this.#collect(expr.entries)];
      case 'either':
        return this.#either(expr.options);
      case 'test':
        noteTest(this, this.#each(expr.operands), expr.negated ?? false);
        return [];
      case 'block':
        return expr.scoped ? this.#scopedBlock(expr) : this.#block(expr);
      case 'return':
        this.frame.returned.push(this.evaluate(expr.value));
        return [];
      case 'import': {
        this.#moveTo(expr.at);
        const module = this.importModule(expr.module);
        if (expr.merges) this.frame.scope.root.merged.push(...thingsIn(module));
        return module;
      }
      case 'command':
        return this.#command(expr);
      case 'pipe':
        return this.#pipe(expr.stages);
      case 'function':
        return this.#define(expr);
      case 'class':
        return this.#declare(expr);
      case 'call':
        return this.#callExpr(expr);
      case 'assign': {
        const value = this.evaluate(expr.value);
        this.#bind(expr.target, value, expr.declares);
        return value;
      }
      case 'loop':
        return this.#loop(expr);
    }
  }

  #each(exprs: readonly Expr[]): Value[] {
    const values: Value[] = [];
    for (const expr of exprs) values.push(this.evaluate(expr));
    return values;
  }

  #either(options: readonly Expr[]): Value {
    return this.heap.union(this.branches.run(options.map((option) => () => this.evaluate(option))));
  }

  #block({ body, yields }: Of<'block'>): Value {
    const values = this.#each(body);
    return yields === 'all' ? this.heap.union(values) : yields === 'last' ? (values.at(-1) ?? []) : [];
  }

  #scopedBlock(block: Of<'block'>): Value {
    const { module, scope, pinned, returned } = this.frame;
    return this.within({ module, scope: new Scope(scope, true), pinned, returned }, () => this.#block(block));
  }

  #command(expr: Of<'command'>): Value {
    const words: Value[] = [];
    for (const { value, spread } of expr.words) {
      if (spread) for (const word of wordsOfExpansion(this.heap, this.evaluate(value))) words.push(word);
      else words.push(this.evaluate(value));
    }
    this.#moveTo(expr.at);
    return withDetached(this, expr.background ?? false, () => runCommand(this, words));
  }

  #pipe(stages: readonly Expr[]): Value {
    return stages.reduce((input, stage) => withInput(this, input, () => this.evaluate(stage)), this.input);
  }

  #define(expr: FunctionExpr): Value {
    const { scope, module, pinned } = this.frame;
    const closure = { expr, scope, module: pinned === undefined ? module : { ...module, offsetOf: () => pinned } };
    if (!this.results.has(expr)) this.uncalled.set(expr, closure);
    return [new Thing([], { closure })];
  }

  #lookUp(name: string): Value {
    const { scope } = this.frame;
    const known = this.variable(name) ?? this.sharedName(name);
    if (known) return known;
    if (name[0] === 'ǁ') return [this.heap.atomOf(name)];
    if (this.language === 'shell')
      return name === '(variables)'
        ? unknown([{ kind: 'environment' }])
        : /^[\d@&]/.test(name)
          ? unknown()
          : variableOf(this, name);
    for (const module of [
      ...(this.callsBareNames ? thingsIn(this.variable('self') ?? []) : []),
      ...scope.root.merged,
    ]) {
      const isListed =
        module.name !== undefined &&
        this.apiOf(`${module.name}.${name}`)?.name.includes(`${module.name.split('.').at(-1)}.`);
      const found = fieldOf(module, name) ?? (isListed ? memberOf(this, [module], [name]) : undefined);
      if (found) return found;
    }
    const value = [new Thing([], { name, unbound: true })];
    scope.root.variables.set(name, value);
    return value;
  }

  /** Replaces a catalogued name, such as `process.env`, by what it holds. */
  #resolved(value: Value): Value {
    if (!value.some(this.#isCatalogued)) return value;
    return value.flatMap((atom) => {
      const api =
        typeof atom !== 'string' && atom.name && atom.taints.length === 0
          ? this.apiOf(atom.name, atom.unbound)
          : undefined;
      return (api && sourceOf(this, api, (atom as Thing).name ?? '')) ?? [atom];
    });
  }

  readonly #isCatalogued = (atom: Atom): boolean =>
    typeof atom !== 'string' && atom.name !== undefined && this.apiOf(atom.name, atom.unbound) !== undefined;

  readonly #isRunnable = (callee: string, isUnbound?: boolean): boolean =>
    RUNNABLE.includes(this.apiOf(callee, isUnbound)?.role as Role);

  #isGlobal(atom: Atom): boolean {
    return typeof atom !== 'string' && atom.name !== undefined && this.apiOf(atom.name)?.role === 'global';
  }

  #member(object: Value, keys: Value): Value {
    const first = object[0];
    if (first && this.#isGlobal(first))
      return this.#resolved(keys.map((key) => new Thing([], { name: this.heap.textOf(key), unbound: true })));
    const module = object.find(
      (atom): atom is Thing => typeof atom !== 'string' && atom.declares === 'module' && !!atom.name,
    );
    const key = module && stringsIn(keys)[0];
    const inner =
      module && key && !module.fields?.has(key)
        ? thingsIn(this.importModule(`${module.name}${module.name?.endsWith('.') ? '' : '.'}${key}`)).filter(
            ({ declares }) => declares,
          )
        : [];
    return inner.length > 0 ? inner : this.#resolved(memberOf(this, object, keys));
  }

  #collect(entries: readonly Entry[]): Thing {
    const thing = new Thing();
    if (!entries.some(({ key }) => key)) thing.items = [];
    for (const { key, value, spread } of entries) {
      const held = this.evaluate(value);
      const keys = key && this.evaluate(key);
      if (keys?.length === 1 && typeof keys[0] === 'string') thing.set(keys[0], held);
      else if (!spread) thing.push(held);
      else {
        for (const atom of held) {
          if (typeof atom === 'string' || !(atom.items || atom.fields || atom.taints.length > 0)) thing.push([atom]);
          if (typeof atom === 'string' || atom.declares) continue;
          thing.taints = distinct([...thing.taints, ...atom.taints]);
          if (atom.items) thing.items = [...(thing.items ?? []), ...atom.items.slice(0, 256)];
          for (const [name, field] of atom.fields ?? []) thing.set(name, field);
        }
      }
    }
    return thing;
  }

  #bind(target: Expr, value: Value, declares?: AssignExpr['declares']): void {
    if (target.kind === 'name') this.setVariable(target.name, value.length > 0 ? value : unknown(), declares);
    else if (target.kind === 'member') {
      const [object, keys] = [this.evaluate(target.object), this.evaluate(target.key)];
      if (target.at !== undefined) this.#moveTo(target.at);
      this.#store(object, keys, value);
    } else if (target.kind === 'assign')
      this.#bind(target.target, this.heap.union([value, this.evaluate(target.value)]), declares);
    else if (target.kind === 'collection') {
      target.entries.forEach(({ key, value: inner, spread }, at) => {
        // One unknown value may stand for a pair, or for a result and its error.
        const ofPosition = (): Value =>
          value.flatMap((atom) =>
            typeof atom !== 'string' && atom.items && atom.items.length > at && !atom.name
              ? (atom.items[at] ?? [])
              : [atom],
          );
        this.#bind(
          inner,
          spread ? value : key ? this.#member(value, this.evaluate(key)) : this.heap.union([ofPosition()]),
          declares,
        );
      });
    }
  }

  #store(object: Value, keys: Value, value: Value): void {
    const { heap } = this;
    for (const thing of thingsIn(object)) {
      const [key] = stringsIn(keys).filter((text) => !text.includes('ǁ'));
      const { connection, process } = thing;
      if (key && /^on/.test(key) && thingsIn(value)[0]?.closure) this.call(value, argumentsOf([thing]));
      if (
        key === 'src' &&
        (connection || stringsIn(value).some((text) => URL_START.test(text) && heap.taintsOf([text]).length > 0))
      ) {
        this.call([new Thing([], { name: 'fetch' })], argumentsOf(value));
      } else if (connection && key && (/headers?$/i.test(thing.name ?? '') || key.includes('-')))
        sendHeaders(this, connection, heap.concat([[key], value], ': '));
      else if (connection) sendField(this, connection, key ?? 'body', value);
      else if (process && /^stdin$/i.test(key ?? '')) runProcess(this, process, value);
      else if (key === undefined) feed(this, [thing], value);
      else if (/(?:env|environ|ENV|env:)$/.test(thing.name ?? '') && thing.taints.length > 0)
        this.exported.set(key, heap.taintsOf(value).length > 0 ? value : unknown());
      else if (!process) {
        // A stand-in that an earlier read left there says nothing.
        const old =
          thing.fields
            ?.get(key)
            ?.filter((atom) => typeof atom === 'string' || !atom.name?.endsWith(`.${key}`) || atom.items) ?? [];
        thing.set(key, heap.union([value, old]));
        this.stored(value);
      }
    }
  }

  #loop({ key, element, over, body }: LoopExpr): Value {
    const walked = this.evaluate(over);
    const declares = ['shell', 'powershell', 'ruby'].includes(this.language) ? undefined : 'block';
    const results = elementsOf(this, walked).map((one) =>
      this.heap.union(
        this.branches.run([
          () => {
            if (key) this.#bind(key, one.key, declares);
            if (element) this.#bind(element, one.value, declares);
            return this.evaluate(body);
          },
        ]),
      ),
    );
    return declares ? listOf(results) : this.heap.union(results);
  }

  #declare({ name, bases, members }: ClassExpr): Value {
    const [known] = thingsIn(this.variable(name) ?? this.sharedName(name) ?? []).filter(
      ({ declares }) => declares === 'class',
    );
    const owner = known ?? new Thing([], { declares: 'class', fields: new Map(), parents: [] });
    owner.parents?.push(
      ...thingsIn(bases.flatMap((base) => this.evaluate(base))).filter((base) => base !== owner && base.declares),
    );
    if (name) this.setVariable(name, [owner], 'block');
    for (const { key, value } of members) {
      const held = this.evaluate(value);
      for (const { closure } of thingsIn(held)) if (closure) closure.owner ??= owner;
      if (key?.kind === 'text') owner.fields?.set(key.value, held);
    }
    return [owner];
  }

  #construct(owner: Thing, args: Thing, isLiteral = false): Thing {
    const instance = new Thing([], { parents: [owner] });
    const initialiser = isLiteral ? undefined : CONSTRUCTORS.map((key) => fieldOf(owner, key)).find(Boolean);
    if (initialiser) this.call(initialiser, args, [instance]);
    else
      Object.assign(instance, {
        fields: args.fields,
        items: args.items?.length ? args.items : undefined,
        taints: args.taints,
      });
    // A dataclass takes its fields in the order in which they are declared.
    const declared = initialiser
      ? []
      : [...(owner.fields ?? [])].filter(([key, value]) => key && !thingsIn(value)[0]?.closure);
    for (const [at, item] of (args.items ?? []).slice(0, declared.length).entries())
      instance.set(declared[at]?.[0] ?? '', item);
    if (!this.#instances.has(owner)) this.#instances.set(owner, instance);
    return instance;
  }

  /** An instance on which to run a method that nothing calls. */
  protected instanceOf(owner: Thing): Thing {
    return this.#instances.get(owner) ?? this.#construct(owner, new Thing());
  }

  #callExpr({ callee, args: entries, constructs = false, at }: CallExpr): Value {
    const object = callee.kind === 'member' ? this.evaluate(callee.object) : undefined;
    const named =
      callee.kind === 'member'
        ? this.evaluate(callee.key)
        : callee.kind === 'name'
          ? this.#lookUp(callee.name)
          : this.evaluate(callee);
    const args = this.#collect(entries);
    this.#moveTo(at);
    if (!object) return this.call(named, args, this.callsBareNames ? this.variable('self') : undefined, constructs);
    const keys = named.length > 0 ? named : unknown();
    const results: Value[] = [];
    for (const atom of object.length > 0 ? object : unknown())
      for (const key of keys) results.push(this.#callMethod(atom, key, args, constructs));
    const result = this.heap.union(results);
    // Text cannot be changed in place here, so the variable that holds it is given the longer text.
    const key = named.find((atom) => typeof atom === 'string');
    if (
      callee.kind === 'member' &&
      callee.object.kind === 'name' &&
      (key === 'push' || key === 'push_str') &&
      stringsIn(object).length > 0
    ) {
      this.setVariable(
        callee.object.name,
        this.heap.concat([object, ...(args.items ?? [])], key === 'push' && this.language === 'rust' ? '/' : ''),
      );
    }
    return result;
  }

  #callMethod(receiver: Atom, key: Atom, args: Thing, constructs: boolean): Value {
    const thing = typeof receiver === 'string' ? undefined : receiver;
    if (typeof key !== 'string' || this.#isGlobal(receiver) || thing?.declares === 'module')
      return this.call(this.#member([receiver], [key]), args, undefined, constructs);
    const own =
      thing &&
      fieldOf(thing, key)?.filter(
        (atom) =>
          typeof atom === 'string' ||
          !atom.name?.endsWith(`.${key}`) ||
          !atom.name.startsWith(thing.name?.slice(-80) ?? '?'),
      );
    if (own?.length)
      return thingsIn(own).some(({ closure, declares, name }) => closure || declares || name) &&
        (args.items?.length || args.fields || !this.callsBareNames || thingsIn(own)[0]?.closure)
        ? this.call(own, args, [receiver], constructs)
        : own;
    if (thing?.declares === 'class' && key === 'new') return [this.#construct(thing, args)];
    const isCallable =
      thing && (thing.closure || (thing.name && thing.taints.length === 0 && this.apiOf(thing.name, thing.unbound)));
    if (isCallable && /^(?:call|apply|bind|invoke)$/.test(key)) {
      const given = (args.items ?? []).slice(this.language === 'javascript' ? 1 : 0);
      return key === 'bind'
        ? [thing]
        : this.call([thing], argumentsOf(...(key === 'apply' ? (thingsIn(given[0] ?? [])[0]?.items ?? given) : given)));
    }
    return this.#callNamed(`${thing?.name?.slice(-80) ?? '?'}.${key}`, thing?.unbound, args, [receiver], constructs);
  }

  #callNamed(name: string, unbound: boolean | undefined, args: Thing, receiver: Value, constructs: boolean): Value {
    if (name === '(arithmetic)')
      return [
        new Thing(
          this.heap.isConstant([args])
            ? [{ kind: 'unpacked' }]
            : this.heap.taintsOf([args], 1).filter(({ kind }) => kind !== 'request'),
          { constant: this.heap.isConstant([args]) },
        ),
      ];
    const callbacks = callablesIn(contentsOf(args), this.#isRunnable);
    if (name === 'Promise' && constructs) {
      const resolved = new Thing([], { name: '(resolve)', items: [] });
      this.call(callbacks, argumentsOf([resolved]));
      return this.heap.union([...(resolved.items ?? []), resolved.items?.length ? [] : unknown()]);
    }
    const api = this.apiOf(name, unbound);
    const result = api && callApi(this, api, args, receiver, name);
    if (!result)
      return callUnknown(this, {
        key: name.slice(name.lastIndexOf('.') + 1),
        name,
        receiver,
        args,
        constructs,
        callbacks,
      });
    const closures = api.role === 'same' ? [] : thingsIn(callbacks).filter(({ closure }) => closure);
    const answers = closures.map((callback) => {
      // Node gives a callback the error first.
      const [first] = callback.closure?.expr.params ?? [];
      const takesError =
        this.language === 'javascript' && first?.target.kind === 'name' && /^_|^e(?:rr\w*)?$/.test(first.target.name);
      const given = api.role === 'list' ? this.heap.union(elementsOf(this, result).map(({ value }) => value)) : result;
      return this.call([callback], takesError ? argumentsOf(unknown(), result, result) : argumentsOf(given, given));
    });
    return this.callsBareNames && answers.length > 0 ? this.heap.union(answers) : result;
  }

  call(callee: Value, args: Thing, receiver?: Value, constructs = false): Value {
    const results = thingsIn(callee).map((thing): Value => {
      if (thing.closure) return this.#invoke(thing.closure, args, receiver);
      if (thing.declares === 'class')
        return [this.#construct(thing, args, constructs && this.language !== 'javascript')];
      if (thing.declares === 'module') return this.call(thing.fields?.get('default') ?? [], args, receiver, constructs);
      if (thing.name === '(resolve)') return thing.items?.push(args.items?.[0] ?? []) ? [] : [];
      if (thing.connection && /axios|create|extend/.test(thing.name ?? ''))
        return this.#callMethod(thing, 'request', args, false);
      return this.#callNamed(
        thing.name ?? '?',
        thing.unbound,
        args,
        thing.taints.length > 0 ? [thing] : [],
        constructs,
      );
    });
    return results.length > 0 ? this.heap.union(results) : unknown();
  }

  #invoke(closure: Closure, args: Thing, receiver: Value | undefined): Value {
    const { expr, module } = closure;
    this.uncalled.delete(expr);
    if (this.#running.includes(expr))
      return unknown(this.heap.taintsOf([args], 2).map((taint) => ({ ...taint, indirect: true })));
    if (this.#running.length >= DEEPEST_CALL) {
      if (this.heap.taintsOf([args]).length > 0)
        throw new LimitReached(`a value is passed through more than ${DEEPEST_CALL} calls`);
      if (!this.results.has(expr)) this.uncalled.set(expr, closure);
      return unknown();
    }
    const history = this.results.get(expr) ?? { runs: 0, bySignature: new Map<string, Value>() };
    this.results.set(expr, history);
    const features = featuresOf(this, [args, ...this.input, ...(receiver ?? [])]);
    const signature = features.join('\0');
    const isWorn = history.runs >= MOST_COMBINATIONS && features.every((feature) => history.bySignature.has(feature));
    const known =
      history.bySignature.get(signature) ?? (isWorn ? history.bySignature.get(features[0] ?? '') : undefined);
    if (known && history.runs >= FREE_RUNS) return known;
    history.runs++;
    // A shell function sees the variables of its caller.
    const scope = new Scope(
      module.language === 'shell' && this.language === 'shell' ? this.frame.scope : closure.scope,
    );
    // What a script's short helper does with its arguments is reported where it is called.
    const isHelper =
      module.inScript &&
      module.path === this.frame.module.path &&
      expr.end - expr.start < HELPER_LENGTH &&
      features.length > 1;
    const frame: Frame = {
      module,
      scope,
      pinned: isHelper && /shell|powershell/.test(module.language) ? this.offset : undefined,
      returned: [],
    };
    this.#running.push(expr);
    const callers = this.#runningNames;
    if (expr.name !== undefined) this.#runningNames = [...callers, expr.name];
    const result = this.within(frame, () => {
      if (expr.self)
        scope.variables.set(expr.self, receiver ?? (closure.owner ? [this.instanceOf(closure.owner)] : unknown()));
      this.bindArguments(expr, args);
      const last = this.evaluate(expr.body);
      return this.heap.union([last, ...frame.returned]);
    });
    this.#running.pop();
    this.#runningNames = callers;
    for (const key of [signature, ...features])
      if (key === signature || !history.bySignature.has(key)) history.bySignature.set(key, result);
    return result;
  }

  protected bindArguments({ params }: Pick<FunctionExpr, 'params'>, args: Thing): void {
    const { variables } = this.frame.scope;
    let items = [...(args.items ?? [])];
    const named = new Map(args.fields);
    if (this.language === 'shell') {
      if (args.items) variables.set('@', listOf(items));
      for (let at = 1; at < 10; at++) variables.set(`${at}`, items[at - 1] ?? unknown());
    } else if (this.language === 'powershell') {
      variables.set('$args', listOf(items));
      if (this.input.length > 0) variables.set('$input', this.input);
      items = items.filter((item, at, all) => {
        const option = /^-(\w+)$/.exec(stringsIn(all[at - 1] ?? [])[0] ?? '')?.[1];
        if (option) named.set(`$${option.toLowerCase()}`, item);
        return !option && !/^-\w+$/.test(stringsIn(item)[0] ?? '');
      });
    } else if (this.callsBareNames) {
      const block = items.at(-1);
      if (block && thingsIn(block)[0]?.closure) variables.set('(block)', block);
      // A block with two parameters takes a pair apart.
      if (
        params.length > 1 &&
        thingsIn(items[0] ?? [])[0]?.items?.length === 2 &&
        items.length <= 2 &&
        !thingsIn(items[1] ?? [])[0]?.items &&
        stringsIn(items[1] ?? []).length === 0
      )
        items = [...(thingsIn(items[0] ?? [])[0]?.items ?? [])];
      if (args.fields && !params.some(({ target }) => target.kind === 'name' && named.has(target.name)))
        items.push([new Thing([], { fields: args.fields })]);
    }
    for (const { target, fallback, type, rest } of params) {
      const name = target.kind === 'name' ? target.name : '';
      const gathered = rest && [
        new Thing(args.taints, rest === 'named' ? { fields: named } : { items: items.splice(0) }),
      ];
      const given =
        gathered ?? named.get(name) ?? items.shift() ?? (args.taints.length > 0 ? unknown(args.taints) : undefined);
      if (!rest) named.delete(name);
      this.#bind(
        target,
        given ?? this.heap.union([fallback ? this.evaluate(fallback) : [], this.#standIn(name, type)]),
        'block',
      );
    }
  }

  /** An argument that no caller shows is known by its type, or else by its parameter's name. */
  #standIn(name: string, type: Expr | undefined): Value {
    const [declared] = type ? thingsIn(this.evaluate(type)) : [];
    if (declared?.declares === 'class') return [this.instanceOf(declared)];
    return declared?.name && this.apiOf(declared.name)?.role === 'client'
      ? this.call([declared], new Thing())
      : [new Thing([], { name: `?.${name}` })];
  }
}
