import type { Node, Parser } from 'web-tree-sitter';
import { builtin } from '../text/builtins.ts';
import { lazy } from '../text/memo.ts';
import { type WASM_FILES, wasmOf } from './wasm.ts';

export type Grammar = Exclude<keyof typeof WASM_FILES, 'runtime'>;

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

const parsers = new Map<Grammar, Promise<Parser>>();

async function load(grammar: Grammar): Promise<Parser> {
  const { Language, Parser } = await runtime();
  return new Parser().setLanguage(Language.loadSync(compile(await wasmOf(grammar))));
}

/** Parses a text and gives its tree to `read`. The tree lives in the parser's own memory, and is freed afterwards. */
export async function withTree<T>(grammar: Grammar, text: string, read: (root: Node) => T): Promise<T> {
  const loading = parsers.get(grammar) ?? load(grammar);
  parsers.set(grammar, loading);
  const tree = (await loading).parse(text);
  if (!tree) throw new Error(`the ${grammar} parser gave no tree`);
  try {
    return read(tree.rootNode);
  } finally {
    tree.delete();
  }
}
