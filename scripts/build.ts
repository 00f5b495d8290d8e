import { chmod, rm, writeFile } from 'node:fs/promises';
import { setFlagsFromString } from 'node:v8';
import type { OutputChunk } from 'rolldown';
import { bytecodeOf, compileChunk } from '../src/cli/bin/load.ts';
import { tuneForShortRuns } from '../src/cli/bin/tune.ts';
import { checkShapes } from '../src/scan/rules/secret/shapes/check.ts';
import { buildAction } from './action.ts';
import { bundle, bundleAlone, LAYERS } from './bundle.ts';
import { noticesOf } from './notices.ts';

const COMMANDS = ['sallyport', 'threat-detect'];

/** Where a hook starts. Most of its calls end within these modules and what they import. */
const HOOK_MODULES = /src.(?:cli.(?:bin.sallyport|commands.hook)|hook.(?:before|after)|scan.command-filter)\.ts$/;

function hookChunks(program: readonly OutputChunk[]): Set<OutputChunk> {
  const chunks = new Set(program.filter(({ moduleIds }) => moduleIds.some((id) => HOOK_MODULES.test(id))));
  for (const { imports } of chunks) {
    for (const chunk of program) if (imports.includes(chunk.fileName)) chunks.add(chunk);
  }
  return chunks;
}

async function storeBytecode(file: string, tuned: boolean): Promise<void> {
  // V8 would otherwise leave each function until its first call.
  setFlagsFromString('--no-lazy');
  const script = compileChunk(file);
  setFlagsFromString('--lazy');
  await writeFile(bytecodeOf(file, tuned), script.createCachedData());
}

async function buildLauncher(command: string): Promise<void> {
  await bundleAlone('src/cli/bin/launcher.ts', `dist/${command}.cjs`);
  await chmod(`dist/${command}.cjs`, 0o755);
}

checkShapes();
await Promise.all(['dist/program', 'dist/library'].map((folder) => rm(folder, { recursive: true, force: true })));
const [program] = await Promise.all([
  // CommonJS, since Node's loader for ES modules adds 15 ms to every start.
  bundle(Object.fromEntries(COMMANDS.map((command) => [command, `src/cli/bin/${command}.ts`])), {
    dir: 'dist/program',
    format: 'cjs',
    entryFileNames: '[name].cjs',
    chunkFileNames: '[name]-[hash].cjs',
    codeSplitting: { groups: LAYERS },
  }),
  bundle(
    { index: 'src/index.ts', 'library/sallyport-thread': 'src/library/thread.ts' },
    { dir: 'dist', format: 'esm', keepNames: true, chunkFileNames: 'library/[name]-[hash].js' },
  ),
  buildAction('dist'),
  ...COMMANDS.map(buildLauncher),
]);
for (const { fileName } of hookChunks(program)) await storeBytecode(`dist/program/${fileName}`, false);
tuneForShortRuns();
for (const { fileName } of program) await storeBytecode(`dist/program/${fileName}`, true);
await writeFile('dist/NOTICES.md', noticesOf(program));
