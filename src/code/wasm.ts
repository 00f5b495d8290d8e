import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';

/** The parser's runtime and the grammars, as their makers publish them. */
export const WASM_FILES = {
  runtime: 'web-tree-sitter/web-tree-sitter.wasm',
  javascript: 'tree-sitter-javascript/tree-sitter-javascript.wasm',
  typescript: 'tree-sitter-typescript/tree-sitter-typescript.wasm',
  tsx: 'tree-sitter-typescript/tree-sitter-tsx.wasm',
  python: 'tree-sitter-python/tree-sitter-python.wasm',
  go: 'tree-sitter-go/tree-sitter-go.wasm',
  ruby: 'tree-sitter-ruby/tree-sitter-ruby.wasm',
  rust: 'tree-sitter-rust/tree-sitter-rust.wasm',
  powershell: 'tree-sitter-powershell/tree-sitter-powershell.wasm',
} as const;

/** This module serves only a run from source. In a bundle, `scripts/grammars.ts` puts the files themselves here. */
export function wasmOf(name: keyof typeof WASM_FILES): Promise<Uint8Array> {
  return readFile(createRequire(import.meta.url).resolve(WASM_FILES[name]));
}
