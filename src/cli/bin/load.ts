import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { tuneForShortRuns } from './tune.ts';

interface Chunk {
  exports: unknown;
}

const chunks = new Map<string, Chunk>();
let isTuned = false;

export const bytecodeOf = (file: string, tuned: boolean): string => `${file}${tuned ? '' : '.untuned'}.bytecode`;

/** V8 checks the bytecode against its own version and flags, and compiles the source if they differ. */
export function compileChunk(file: string, cachedData?: Buffer): Script {
  const source = `(function(module,exports,require){${readFileSync(file, 'utf8')}\n})`;
  return new Script(source, { filename: file, cachedData });
}

/**
 * Tuning V8 costs more than it saves on most of a hook's calls. The chunks that those need also have bytecode for V8's
 * default flags, and tuning waits for the first chunk that has none.
 */
function storedBytecode(file: string): Buffer | undefined {
  if (!isTuned && !existsSync(bytecodeOf(file, false))) {
    tuneForShortRuns();
    isTuned = true;
  }
  const stored = bytecodeOf(file, isTuned);
  return existsSync(stored) ? readFileSync(stored) : undefined;
}

/**
 * Runs a chunk of the bundle from the bytecode that the build stored beside it. Compiling would take a fifth of a short
 * scan's time, and Node's own compile cache needs version 22 and a directory that an agent could write to.
 */
export function loadChunk(file: string): unknown {
  let chunk = chunks.get(file);
  if (!chunk) {
    chunk = { exports: {} };
    chunks.set(file, chunk);
    const load = (name: string): unknown =>
      name.startsWith('.') ? loadChunk(join(dirname(file), name)) : require(name);
    compileChunk(file, storedBytecode(file)).runInThisContext()(chunk, chunk.exports, load);
  }
  return chunk.exports;
}
