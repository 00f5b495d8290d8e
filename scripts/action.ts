import { mkdir, writeFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import type { OutputChunk, Plugin } from 'rolldown';
import { minifySync, parseSync, Visitor } from 'rolldown/utils';
import { COMMANDS } from '../src/cli/commands.ts';
import { ENTRY_FILE } from '../src/config/action-paths.ts';
import { CLI_ENGINES, ENGINE_NAMES, type EngineName } from '../src/config/engine-names.ts';
import { ENGINES } from '../src/engine/catalog.ts';
import { type ActionBuild, BUILD_FILE, type Chunk, link } from '../src/setup/action/build.ts';
import { bundle } from './bundle.ts';
import { librariesIn, licenceOf } from './notices.ts';

const withoutCases: Plugin = {
  name: 'without-cases',
  resolveId: { filter: { id: /\/eval\/built-in\.ts$/ }, handler: () => resolve('src/ops/eval/left-out.ts') },
};

/** Modules that are loaded at first use, and only by these engines. Any other chunk goes wherever its importer does. */
const ENGINE_MODULES: [RegExp, readonly EngineName[]][] = [
  [/src.engine.engine\.ts$|src.detect.with-model\.ts$/, ENGINE_NAMES],
  [/src.engine.cli.ask\.ts$/, CLI_ENGINES],
  [/src.engine.api\.ts$/, ENGINE_NAMES.filter((name) => ENGINES[name].kind === 'api')],
  ...(['anthropic', 'openai', 'google', 'openai-compatible'] as const).map((name): [RegExp, EngineName[]] => [
    new RegExp(`@ai-sdk.${name}.dist.index\\.m?js$`),
    [name],
  ]),
];

/** A line break inside a template becomes `\n`, so that a chunk is one line and no editor trims a string's end. */
function onOneLine(code: string): string {
  if (!code.includes('\n')) return code;
  const raw = new Set<unknown>();
  const texts: { start: number; end: number }[] = [];
  new Visitor({
    TaggedTemplateExpression: ({ quasi }) => void raw.add(quasi),
    TemplateLiteral: (literal) => void (raw.has(literal) || texts.push(...literal.quasis)),
  }).visit(parseSync('chunk.cjs', code).program);
  let [result, done] = ['', 0];
  for (const { start, end } of texts.sort((a, b) => a.start - b.start)) {
    result += code.slice(done, start) + code.slice(start, end).replaceAll('\n', '\\n');
    done = end;
  }
  return result + code.slice(done);
}

/**
 * Libraries are minified. Our own code loses only its comments, so people can read it, and so can the rules that review
 * an upgrade: on one long line they would take their own word lists for orders.
 */
function codeOf({ fileName, code, modules }: OutputChunk): string {
  const borrowed = Object.entries(modules).filter(([id]) => id.includes('node_modules'));
  const lengthOf = (parts: { renderedLength: number }[]): number =>
    parts.reduce((sum, part) => sum + part.renderedLength, 0);
  const isLibrary = 2 * lengthOf(borrowed.map(([, part]) => part)) > lengthOf(Object.values(modules));
  return isLibrary
    ? onOneLine(minifySync(fileName, code, { mangle: { toplevel: true } }).code.trim())
    : `\n${code.trim()}\n`;
}

function chunkOf(output: OutputChunk, all: readonly OutputChunk[]): Chunk {
  const source = output.facadeModuleId ?? '';
  const ours = (names: readonly string[]): string[] =>
    names.filter((name) => all.some(({ fileName }) => fileName === name)).map((name) => `./${name}`);
  const isCommand = /src.cli.commands./.test(source);
  return {
    name: `./${output.fileName}`,
    code: codeOf(output),
    imports: ours(output.imports),
    lazyImports: ours(output.dynamicImports),
    command: COMMANDS.find(({ load }) => isCommand && String(load).includes(`/${basename(source)}`))?.name,
    engines: ENGINE_MODULES.find(([pattern]) => pattern.test(source))?.[1],
    libraries: librariesIn([output]).map((folder) => licenceOf(folder).title),
  };
}

/** Writes the whole action as one file, and its chunks for `init` to choose from. */
export async function buildAction(folder: string): Promise<void> {
  const names = { entryFileNames: '[name].cjs', chunkFileNames: '[name].cjs' };
  const output = await bundle('src/cli/bin/action.ts', { format: 'cjs', minify: 'dce-only', ...names }, [withoutCases]);
  const entryFirst = output.toSorted((a, b) => Number(b.isEntry) - Number(a.isEntry));
  const build: ActionBuild = {
    chunks: entryFirst.map((chunk) => chunkOf(chunk, output)),
    licences: Object.fromEntries(
      librariesIn(output)
        .map(licenceOf)
        .map(({ title, text }) => [title, text]),
    ),
  };
  await mkdir(folder, { recursive: true });
  await writeFile(`${folder}/${BUILD_FILE}`, JSON.stringify(build));
  await writeFile(`${folder}/${ENTRY_FILE}`, link(build.chunks)[ENTRY_FILE] ?? '');
}
