import { fileURLToPath } from 'node:url';
import { brotliCompressSync, constants } from 'node:zlib';
import type { Plugin } from 'rolldown';
import { WASM_FILES, wasmOf } from '../src/code/wasm.ts';

type Name = keyof typeof WASM_FILES;

const NAMES = Object.keys(WASM_FILES) as Name[];
const idOf = (name: Name): string => `${fileURLToPath(import.meta.resolve(WASM_FILES[name]))}.packed.js`;

/** Each grammar is a module of its own, so that a run reads only those that it needs. */
const LOADER = `
const PACKED = { ${NAMES.map((name) => `${name}: () => import(${JSON.stringify(idOf(name))})`).join(', ')} };
export async function wasmOf(name) {
  const packed = Buffer.from((await PACKED[name]()).default, 'base64');
  return process.getBuiltinModule('node:zlib').brotliDecompressSync(packed);
}`;

const packed = new Map<string, Promise<string>>();

async function pack(name: Name): Promise<string> {
  const params = { [constants.BROTLI_PARAM_QUALITY]: 9, [constants.BROTLI_PARAM_LGWIN]: 22 };
  return `export default '${brotliCompressSync(await wasmOf(name), { params }).toString('base64')}';`;
}

/** The runtime looks for files beside itself, and can evaluate code that a grammar carries. A bundle needs neither. */
const RUNTIME_EDITS = [
  ['typeof process == "object" && process.versions?.node && process.type != "renderer"', 'false'],
  ['import.meta.url', '""'],
  // Each step of a cursor moves eight words through these, and the test of the type's name is most of that work.
  ['function setValue(ptr, value, type = "i8") {', '$& if (type === "i32") return LE_HEAP_STORE_I32(ptr & -4, value);'],
  ['function getValue(ptr, type = "i8") {', '$& if (type === "i32") return LE_HEAP_LOAD_I32(ptr & -4);'],
  ['eval(func)', 'abort("a grammar holds JavaScript")'],
] as const;

/** Puts the parser's WebAssembly into a bundle, compressed. */
export const grammars: Plugin = {
  name: 'grammars',
  resolveId: { filter: { id: /\.wasm\.packed\.js$/ }, handler: (id) => id },
  load: {
    filter: { id: /src.code.wasm\.ts$|\.wasm\.packed\.js$/ },
    handler(id) {
      const name = NAMES.find((name) => idOf(name) === id);
      if (!name) return LOADER;
      if (!packed.has(id)) packed.set(id, pack(name));
      return packed.get(id);
    },
  },
  transform: {
    filter: { id: /web-tree-sitter\.js$/ },
    handler: (source) =>
      RUNTIME_EDITS.reduce((code, [from, to]) => {
        if (!code.includes(from)) throw new Error(`web-tree-sitter no longer holds ${from}`);
        return code.replaceAll(from, to);
      }, source),
  },
};
