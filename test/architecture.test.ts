import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';

const SOURCE = join(import.meta.dirname, '../src');
const FRONTS = ['cli', 'threat-detect', 'library'];
const FLOWS = ['detect', 'review', 'issues', 'hook'];
/** Folders in one row may import each other. */
const TIERS = [
  FRONTS,
  ['check'],
  ['setup'],
  ['ops'],
  FLOWS,
  ['gate'],
  ['engine'],
  ['github'],
  ['markdown'],
  ['scan'],
  ['code', 'workflow'],
  ['read'],
  ['git'],
  ['config'],
  ['text'],
];
const LAYERS = TIERS.flat();
const IMPORT = /^(?:import|export) (type )?(?:[^;']*? from )?'([^']+)'|\bimport\(\s*'([^']+)'\s*\)/gm;

const layerOf = (path: string) => path.split('/')[0] ?? '';
const files = readdirSync(SOURCE, { recursive: true, encoding: 'utf8' }).filter((path) => path.endsWith('.ts'));

const imports = files.flatMap((from) =>
  [...readFileSync(join(SOURCE, from), 'utf8').matchAll(IMPORT)].map(([, type, named, lazy]) => {
    const specifier = named ?? lazy ?? '';
    const to = specifier.startsWith('.') ? posix.join(posix.dirname(from), specifier) : specifier;
    return { from, to, isType: type !== undefined, isOurs: files.includes(to) };
  }),
);

const offenders = (isWrong: (edge: (typeof imports)[number]) => boolean) =>
  imports.filter(isWrong).map(({ from, to }) => `${from} -> ${to}`);

test('every folder is a known layer, and its imports are seen', () => {
  expect(files.filter((path) => path.includes('/') && !LAYERS.includes(layerOf(path)))).toEqual([]);
  expect(offenders(({ to }) => to === 'github/writer.ts')).toContain('gate/gate.ts -> github/writer.ts');
  expect(offenders(({ from }) => from === 'cli/commands.ts')).toContain(
    'cli/commands.ts -> cli/commands/ledger-show.ts',
  );
});

test('imports point down the layers', () => {
  const depth = (path: string) => TIERS.findIndex((tier) => tier.includes(layerOf(path)));
  expect(offenders(({ from, to, isOurs }) => isOurs && to.includes('/') && depth(to) < depth(from))).toEqual([]);
  expect(offenders(({ to }) => to === 'index.ts')).toEqual([]);
});

test('flows do not import each other', () => {
  const isFlow = (path: string) => FLOWS.includes(layerOf(path));
  expect(offenders(({ from, to }) => isFlow(from) && isFlow(to) && layerOf(from) !== layerOf(to))).toEqual([]);
});

test('only the gate holds the write client', () => {
  expect(offenders(({ from, to }) => to === 'github/writer.ts' && layerOf(from) !== 'gate')).toEqual([]);
  expect(offenders(({ from, to }) => to.startsWith('gate/steps/') && layerOf(from) !== 'gate')).toEqual([]);
});

test('nothing else can make a client of its own', () => {
  const makesClient = (to: string) => to === 'github/connection.ts' || to.startsWith('@octokit/');
  expect(offenders(({ from, to, isType }) => !isType && makesClient(to) && layerOf(from) !== 'github')).toEqual([]);
});

test('flows are handed an open gate, and cannot open one with a grant of their own', () => {
  const opens = (to: string) => ['gate/gate.ts', 'gate/ledger/export.ts'].includes(to);
  expect(offenders(({ from, to, isType }) => !isType && opens(to) && layerOf(from) !== 'cli')).toEqual([]);
});

test('no files import each other in a circle', () => {
  const edges = new Map(files.map((file) => [file, imports.filter(({ from, isOurs }) => isOurs && from === file)]));
  const done = new Set<string>();
  const circles: string[] = [];
  const visit = (file: string, trail: string[]) => {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(' -> '));
    if (done.has(file) || trail.includes(file)) return;
    for (const { to } of edges.get(file) ?? []) visit(to, [...trail, file]);
    done.add(file);
  };
  for (const file of files) visit(file, []);
  expect(circles).toEqual([]);
});

test("nothing outside the scanner reaches into a rule's folder", () => {
  expect(offenders(({ from, to }) => to.startsWith('scan/rules/') && layerOf(from) !== 'scan')).toEqual([]);
});
