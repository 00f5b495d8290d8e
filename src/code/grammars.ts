import type { Parser, TreeCursor } from 'web-tree-sitter';
import { type Budget, LimitReached } from '../text/budget.ts';
import { builtin } from '../text/builtins.ts';
import { lazy } from '../text/memo.ts';
import { Syntax } from './syntax.ts';
import { type WASM_FILES, wasmOf } from './wasm.ts';

export type Grammar = Exclude<keyof typeof WASM_FILES, 'runtime'>;

/** @limit Depth of a file's syntax tree | The file is unexamined. */
const MAX_DEPTH = 1000;

/** Node has this global, but only the browser's types declare it. */
declare const WebAssembly: { Module: new (bytes: Uint8Array) => object };

/**
 * V8 recompiles busy WebAssembly in the background, which for a grammar's one huge function takes seconds of CPU and
 * 100 MB. A module that is compiled whole while tiering is off keeps its first, quick code. The flags are put back
 * at once, since stored bytecode depends on them and the process may be someone else's.
 */
function compile(bytes: Uint8Array): object {
  const setFlags = 'Bun' in globalThis ? undefined : builtin('node:v8').setFlagsFromString;
  setFlags?.('--no-wasm-dynamic-tiering --no-wasm-tier-up --no-wasm-lazy-compilation');
  try {
    return new WebAssembly.Module(bytes);
  } finally {
    setFlags?.('--wasm-dynamic-tiering --wasm-tier-up --wasm-lazy-compilation');
  }
}

const runtime = lazy(async () => {
  const [library, wasmBinary] = await Promise.all([import('web-tree-sitter'), wasmOf('runtime')]);
  await library.Parser.init({ wasmBinary, locateFile: () => '' });
  return library;
});

const loading = new Map<Grammar, Promise<void>>();
const parsers = new Map<Grammar, Parser>();

async function load(grammar: Grammar): Promise<void> {
  const { Language, Parser } = await runtime();
  parsers.set(grammar, new Parser().setLanguage(Language.loadSync(compile(await wasmOf(grammar)))));
}

export async function loadGrammar(grammar: Grammar): Promise<void> {
  if (!loading.has(grammar)) loading.set(grammar, load(grammar));
  await loading.get(grammar);
}

/** Each question to the cursor is slow, so those about a type of node are asked once. */
interface Kind {
  type: string;
  isNamed: boolean;
  /** It is no comment, and no mark that can never be an operator. */
  mayMatter: boolean;
  isLeaf: boolean;
}

function kindAt({ nodeType: type, nodeIsNamed: isNamed }: TreeCursor): Kind {
  const mayMatter = isNamed ? !type.endsWith('comment') : !/^[(){}[\];"'`]$/.test(type);
  return { type, isNamed, mayMatter, isLeaf: !isNamed || /^(?:property_|field_|type_)?identifier$/.test(type) };
}

function copyOf(cursor: TreeCursor, source: string): Syntax {
  const kinds: Record<number, Kind> = {};
  const root = new Syntax(cursor.nodeType, undefined, cursor.startIndex, cursor.endIndex, source);
  const parents = [root];
  if (!cursor.gotoFirstChild()) return root;
  for (;;) {
    const id = cursor.nodeTypeId;
    kinds[id] ??= kindAt(cursor);
    const { type, isNamed, mayMatter, isLeaf } = kinds[id];
    const role = mayMatter ? (cursor.currentFieldName ?? undefined) : undefined;
    if (mayMatter && (isNamed || role?.startsWith('operator'))) {
      const node = new Syntax(type, role, cursor.startIndex, cursor.endIndex, source);
      parents.at(-1)?.children.push(node);
      if (!isLeaf && cursor.gotoFirstChild()) {
        if (parents.push(node) > MAX_DEPTH) throw new LimitReached(`its code is nested more than ${MAX_DEPTH} deep`);
        continue;
      }
    }
    while (!cursor.gotoNextSibling()) {
      parents.pop();
      if (parents.length === 0) return root;
      cursor.gotoParent();
    }
  }
}

/** The parser reports after each hundred of its operations, and this is their cost in the budget's bytes. */
const PROGRESS_COST = 1024;

/** Gives nothing until the grammar is loaded. Text with syntax errors still gives a tree. */
export function parse(grammar: Grammar, source: string, budget: Budget): Syntax | undefined {
  const parser = parsers.get(grammar);
  if (!parser) return undefined;
  let refusal: unknown;
  // An exception must not unwind through the parser, so it is asked to stop instead.
  const progressCallback = (): boolean => {
    try {
      budget.spend(PROGRESS_COST);
      return false;
    } catch (error) {
      refusal = error;
      return true;
    }
  };
  const tree = parser.parse(source, null, { progressCallback });
  if (!tree) {
    parser.reset();
    throw refusal;
  }
  const cursor = tree.walk();
  try {
    return copyOf(cursor, source);
  } finally {
    cursor.delete();
    tree.delete();
  }
}
