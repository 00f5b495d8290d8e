import { readFile } from 'node:fs/promises';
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

/** A hook's prefilter needs these lists on every tool call, and deriving them would load the rules. */
const precomputed: Plugin = {
  name: 'precomputed',
  load: {
    filter: { id: /src.scan.command-anchors\.ts$/ },
    handler: async () =>
      Object.entries(await import('../src/scan/command-anchors.ts'))
        .map(([name, list]) => `export const ${name} = ${JSON.stringify(list)};`)
        .join('\n'),
  },
};

/** Each takes in what it imports and no earlier one has. A scan would otherwise open thirty chunks, and call across them. */
export const LAYERS = [
  {
    name: 'main',
    test: /src.(?:cli.(?:main|command|version|piped)|config.source|git.checkout|scan.tasks.entry|text.(?:log|words|decode|builtins|memo))\.ts$/,
  },
  { name: 'commands', test: /src.scan.rules.patch.programs.command-filter\.ts$/ },
  { name: 'secrets', test: /src.scan.(?:secrets|finding)\.ts$/ },
  { name: 'git', test: /src.read.(?:input|folder)\.ts$/ },
  { name: 'scanner', test: /src.(?:scan.scanner|cli.report.(?:print|flags|progress))\.ts$/ },
];

/** Writes nothing unless `output` names a file or a folder. */
export async function bundle(
  input: string | Record<string, string>,
  output: OutputOptions,
  plugins: Plugin[] = [],
): Promise<OutputChunk[]> {
  const result = await build({
    input,
    platform: 'node',
    write: Boolean(output.dir ?? output.file),
    plugins: [rawImports, precomputed, grammars, ...plugins],
    // Its main file is UMD, whose calls of `require` no bundler follows.
    resolve: { alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' } },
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
