// Runs the files of one change together, and gives what they do.
import { posix } from 'node:path';
import { type Budget, LimitReached } from '../../text/budget.ts';
import { lazy, memoised } from '../../text/memo.ts';
import { type Api, Catalogue } from '../catalogue/calls.ts';
import type { Snippet } from '../embedded/snippet.ts';
import { formatOf, isScript, languageNamed } from '../formats.ts';
import { calleeOf, type Expr, walk } from '../ir.ts';
import { LANGUAGES } from '../languages/index.ts';
import { OTHER_CALLS } from '../languages/others.ts';
import { lower, withGrammars } from '../lower.ts';
import type { Effect } from './effects.ts';
import { Interpreter } from './interpreter.ts';
import { isNotable } from './notable.ts';
import { type Closure, type Module, Scope, stringsIn, Thing, thingsIn, unknown, type Value } from './values.ts';

/** @limit Code inside a string inside code, such as `sh -c` in `python -c` | The file is unexamined. */
const MAX_NESTED_CODE = 12;

export interface SourceFile {
  path: string;
  snippets: readonly Snippet[];
}

/** A file of no known language may be any of them. */
const catalogueOf = memoised((name) => {
  const others = [
    ...OTHER_CALLS,
    ...LANGUAGES.flatMap(({ calls }) => calls.filter(([names, role]) => !names.includes('*') && role !== 'global')),
  ];
  return new Catalogue(languageNamed(name)?.calls ?? others);
});

const wordsOfCatalogue = memoised(
  (language) => new Set(languageNamed(language)?.calls.flatMap(([names]) => names.split(/[ {},.]/))),
);

const stemOf = memoised((path) => `/${path.replace(/\.\w+$/, '')}`);

const folderOf = memoised((path) => `/${posix.dirname(path)}/*`);

function isAt(ending: string, path: string): boolean {
  const stem = ending.endsWith('/*') ? folderOf(path) : stemOf(path);
  return ending[0] === '/' ? stem === ending : stem.endsWith(ending) && stem[stem.length - ending.length - 1] === '/';
}

/** What belongs to one process, and so to the file that starts it. */
interface ProcessState {
  files: Map<string, Value>;
  exported: Map<string, Value>;
}

class Analysis extends Interpreter {
  readonly #files: readonly SourceFile[];
  readonly #lowered: Map<Snippet, Expr>;
  readonly #modules = new Map<string, { thing: Thing; scope: Scope; state: ProcessState; entry: string }>();
  readonly #libraries = new Map<string, Thing>();
  readonly #calledNames = lazy(() => {
    const names = new Set<string | undefined>();
    for (const expr of this.#lowered.values()) walk(expr, (inner) => names.add(calleeOf(inner)));
    return names;
  });
  readonly #loweredTexts = new Map<string, Expr>();
  readonly #running: unknown[] = [];

  constructor(files: readonly SourceFile[], lowered: Map<Snippet, Expr>, budget: Budget) {
    super(budget, { path: '', language: 'shell', offsetOf: () => 0, inScript: true });
    this.#files = files;
    this.#lowered = lowered;
  }

  run(): Effect[] {
    for (const file of this.#files) {
      this.#enter({ files: new Map(), exported: new Map() }, file.path);
      this.#load(file);
      this.#runPending();
    }
    this.hasStoredTaint = false;
    const entries = this.#runUncalled();
    // One function may have filled what an earlier one reads.
    if (this.hasStoredTaint && entries.length > 1) {
      for (const history of this.results.values()) history.bySignature.clear();
      for (const closure of entries) this.#runAlone(closure);
    }
    return this.effects;
  }

  #enter({ files, exported }: ProcessState, entry: string): void {
    Object.assign(this, { files, exported, entry, input: [], folders: ['.'] });
  }

  #runPending(): void {
    for (const run of this.pending.splice(0)) run();
    this.pending.length = 0;
  }

  /** Functions that nothing names go first, so that a helper is seen with its real arguments where it has any. */
  #runUncalled(): Closure[] {
    const entries: Closure[] = [];
    while (this.uncalled.size > 0) {
      const all = [...this.uncalled.values()];
      const roots = all.filter(({ expr }) => !expr.name || !this.#calledNames().has(expr.name));
      for (const closure of roots.length > 0 ? roots : all) {
        if (!this.uncalled.has(closure.expr)) continue;
        entries.push(closure);
        this.#runAlone(closure);
      }
    }
    return entries;
  }

  #runAlone(closure: Closure): void {
    const { state, entry = '' } = this.#modules.get(closure.module.path) ?? {};
    if (state) this.#enter(state, entry);
    const frame = { module: closure.module, scope: closure.scope, returned: [] };
    this.within(frame, () => this.branches.run([() => this.call([new Thing([], { closure })], new Thing())]).flat());
    this.#runPending();
  }

  #runSnippets({ path, snippets }: SourceFile, scope: Scope, args?: Value[]): Value {
    const format = formatOf(path);
    const printed = snippets.map((snippet) => {
      const { language, offsetOf } = snippet;
      const module: Module = {
        path,
        language,
        offsetOf,
        text: snippet.text,
        inScript: isScript(format) || language === 'shell' || format === 'notebook',
      };
      // A step in another language has names of its own.
      const own = language === snippets[0]?.language || language === 'shell' ? scope : new Scope();
      return this.within({ module, scope: own, returned: [] }, () => {
        if (args) this.bindArguments({ params: [] }, new Thing([], { items: args }));
        return this.evaluate(this.#lowered.get(snippet) as Expr);
      });
    });
    return this.heap.union(printed);
  }

  #load(file: SourceFile): Thing {
    const known = this.#modules.get(file.path);
    if (known) return known.thing;
    const scope = new Scope();
    const thing = new Thing([], { declares: 'module', fields: scope.variables });
    this.#modules.set(file.path, {
      thing,
      scope,
      state: { files: this.files, exported: this.exported },
      entry: this.entry,
    });
    if (file.snippets[0]?.language === 'javascript') {
      const exported = [new Thing([], { fields: new Map() })];
      scope.variables
        .set('exports', exported)
        .set('module', [new Thing([], { fields: new Map([['exports', exported]]) })]);
    }
    this.#runSnippets(file, scope);
    thing.parents = scope.merged;
    return thing;
  }

  importModule(name: string): Value {
    const { path, language } = this.frame.module;
    const adapter = languageNamed(language);
    const endings = adapter?.locate?.(name, path) ?? [];
    const candidates = this.#files.filter((file) => file.path !== path && file.snippets[0]?.language === language);
    // A file that is named as a library is, such as `utils/requests.py`, does not hide the library.
    const isLibrary = /^\w/.test(name) && wordsOfCatalogue(language).has(name);
    const found = isLibrary ? [] : candidates.filter((file) => endings.some((ending) => isAt(ending, file.path)));
    const modules = found.map((file) => this.#load(file));
    if (modules.length > 0) {
      const commonJs = thingsIn(modules[0]?.fields?.get('module') ?? []).flatMap(({ fields }) =>
        thingsIn(fields?.get('exports') ?? []),
      );
      const given = commonJs.filter(({ closure, fields, declares }) => closure ?? declares ?? fields?.size);
      return given.length > 0 ? given : [new Thing([], { declares: 'module', parents: modules, name })];
    }
    const isPackage =
      adapter?.name !== 'javascript' &&
      !isLibrary &&
      candidates.some((file) => endings.some((ending) => `/${file.path}`.includes(`${ending}/`) || ending === ''));
    if (isPackage || /^(?:crate|super)$/.test(name)) return [new Thing([], { declares: 'module', name })];
    const library =
      language === 'go'
        ? name.replace(/[/.]v\d+$/, '').replace(/.*\/(?:go-)?/, '')
        : name
            .replace(/^@[\w-]+\//, '')
            .replace(/\/promises$/, '')
            .replaceAll('/', '.');
    const key = `${path} ${library}`;
    if (!this.#libraries.has(key)) this.#libraries.set(key, new Thing([], { name: library }));
    return [this.#libraries.get(key) as Thing];
  }

  protected sharedName(name: string): Value | undefined {
    const { path, language } = this.frame.module;
    if (this.#files.length < 2 || !languageNamed(language)?.sharesFolder) return undefined;
    for (const file of this.#files) {
      if (
        file.path === path ||
        file.snippets[0]?.language !== language ||
        posix.dirname(file.path) !== posix.dirname(path)
      )
        continue;
      const value = this.#load(file).fields?.get(name);
      if (value && !thingsIn(value)[0]?.unbound) return value;
    }
    return undefined;
  }

  protected get callsBareNames(): boolean {
    return languageNamed(this.language)?.callsBareNames === true;
  }

  protected apiOf(name: string, unbound?: boolean): Api | undefined {
    return catalogueOf(this.language).find(name, unbound);
  }

  #nested(key: unknown, run: () => Value): Value {
    if (this.#running.includes(key)) return unknown();
    if (this.#running.length >= MAX_NESTED_CODE)
      throw new LimitReached(`it holds code nested more than ${MAX_NESTED_CODE} deep`);
    this.#running.push(key);
    const result = run();
    this.#running.pop();
    return result;
  }

  runText(language: string, text: string): Value {
    if (!/[a-z]{2}|ǁ/i.test(text)) return [];
    const key = `${language} ${text}`;
    const expr = this.#loweredTexts.get(key) ?? lower({ language, text }, this.budget);
    this.#loweredTexts.set(key, expr);
    const { module, scope } = this.frame;
    // Code that stands in the file as it is, such as a here-document, keeps its own lines.
    const start =
      this.frame.pinned === undefined && module.inScript && text.includes('\n')
        ? (module.text?.indexOf(text) ?? -1)
        : -1;
    const inner =
      start === -1
        ? { ...module, language }
        : { ...module, language, text, offsetOf: (at: number) => module.offsetOf(start + at) };
    const frame = {
      module: inner,
      scope: language === module.language ? scope : new Scope(),
      pinned: start === -1 ? this.offset : undefined,
      returned: [],
    };
    return this.#nested(expr, () => this.within(frame, () => this.evaluate(expr)));
  }

  runFile(path: string, args: Value[], shared: boolean): Value | undefined {
    const ending = path.replaceAll('\\', '/').replace(/^.*(?:ǁ|\.\.?(?=\/))\/?/, '');
    const file =
      ending && this.#files.find((one) => one.path !== this.frame.module.path && `/${one.path}`.endsWith(`/${ending}`));
    if (!file) return undefined;
    if (!isScript(formatOf(file.path)) && file.snippets[0]?.language !== 'shell') return [this.#load(file)];
    const given = [...args.flat(), ...this.input];
    const matters = this.heap.taintsOf(given).length > 0 || stringsIn(given).some((text) => isNotable(this, text));
    const known = this.#modules.get(file.path);
    if (known && !matters) {
      if (shared && known.scope !== this.frame.scope)
        for (const [name, value] of known.scope.variables) this.frame.scope.variables.set(name, value);
      return unknown();
    }
    const scope = shared ? this.frame.scope : new Scope();
    if (!known) {
      this.#modules.set(file.path, {
        thing: new Thing(),
        scope,
        state: { files: this.files, exported: this.exported },
        entry: this.entry,
      });
    }
    return this.#nested(file, () => this.#runSnippets(file, scope, shared ? undefined : args));
  }
}

/** Files are started in the order given, unless an earlier one imports or runs them. */
export function analyse(files: readonly SourceFile[], budget: Budget): Promise<Effect[]> {
  const lowered = new Map<Snippet, Expr>();
  return withGrammars(() => {
    for (const snippet of files.flatMap(({ snippets }) => snippets)) {
      if (!lowered.has(snippet)) lowered.set(snippet, lower(snippet, budget));
    }
    return new Analysis(files, lowered, budget).run();
  });
}
