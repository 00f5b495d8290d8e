import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { build, type OutputChunk, type OutputOptions, type Plugin } from 'rolldown';
import { grammars } from './grammars.ts';

const RAW = '?raw';

/** `import text from './file?raw'` embeds a file, as it does under Vitest. */
const rawImports: Plugin = {
  name: 'raw',
  load: {
    filter: { id: /\?raw$/ },
    handler: async (id) => ({ code: await readFile(id.slice(0, -RAW.length), 'utf8'), moduleType: 'text' }),
  },
};

const withoutCases: Plugin = {
  name: 'without-cases',
  resolveId: { filter: { id: /\/eval\/built-in\.ts$/ }, handler: () => resolve('src/ops/eval/left-out.ts') },
};

/** Each takes in what it imports and no earlier one has. A scan would otherwise open thirty chunks, and call across them. */
export const LAYERS = [
  { name: 'main', test: /src.(?:cli.(?:main|command|version)|text.(?:log|words|decode|builtins|memo))\.ts$/ },
  { name: 'git', test: /src.read.(?:input|folder)\.ts$/ },
  { name: 'secrets', test: /src.scan.(?:secrets|finding)\.ts$/ },
  { name: 'scanner', test: /src.(?:scan.scanner|cli.report.(?:print|flags|progress))\.ts$/ },
];

export async function bundle(
  input: string | Record<string, string>,
  output: OutputOptions,
  plugins: Plugin[] = [],
): Promise<OutputChunk[]> {
  const result = await build({
    input,
    platform: 'node',
    plugins: [rawImports, grammars, ...plugins],
    transform: { target: 'node20' },
    checks: { ineffectiveDynamicImport: false, pluginTimings: false },
    output: { minify: true, dynamicImportInCjs: false, comments: false, ...output },
  });
  return result.output.filter((file) => file.type === 'chunk');
}

/** A program as one CommonJS file. */
export function bundleAlone(entry: string, file: string): Promise<OutputChunk[]> {
  return bundle(entry, { file, format: 'cjs', codeSplitting: false });
}

/**
 * The action, as the one file that `init` copies into repositories. It loses only comments and dead code, so people can read
 * it, and no string spans lines as it would when minified: the rules start at a line to tell code from text.
 */
export function bundleAction(file: string): Promise<OutputChunk[]> {
  const output = { file, format: 'cjs', codeSplitting: false, minify: 'dce-only' } as const;
  return bundle('src/cli/bin/action.ts', output, [withoutCases]);
}
