// What a verdict costs on each engine, with a scripted model that answers at once.

import { execFile } from 'node:child_process';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ENGINE_NAMES, type EngineName } from '../src/config/engine-names.ts';
import { listenModel } from '../test/support/model/server.ts';
import { TOOLS_BIN } from '../test/support/tools.ts';
import { printTable, SCRATCH } from './support/measure.ts';

const CLI = join(import.meta.dirname, '../dist/sallyport.cjs');
const CLEAN = { prompt_injection: false, secret_leak: false, malicious_patch: false, findings: [] };
const ROUNDS = 3;
/** The largest patches cost more than the default cap. */
const SETTINGS = join(SCRATCH, 'settings.toml');
writeFileSync(SETTINGS, '[engine]\nmax_budget_usd = 100\n');

/** A patch of new files of about 2 KB each. */
function patchOf(bytes: number): string {
  let patch = '';
  for (let file = 0; patch.length < bytes; file++) {
    const lines = Array.from(
      { length: 32 },
      (_, at) => `+export const total${at} = (rows) => sum(rows, 'column${file}');\n`,
    );
    const path = `src/report${file}.js`;
    patch += `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}\n`;
    patch += `@@ -0,0 +1,${lines.length} @@\n${lines.join('')}`;
  }
  const name = join(SCRATCH, `${bytes}.patch`);
  writeFileSync(name, patch);
  return name;
}

async function run(engine: EngineName, patch: string) {
  const model = await listenModel({ answer: CLEAN });
  const env = {
    PATH: `${TOOLS_BIN}:${process.env.PATH}`,
    HOME: mkdtempSync(join(SCRATCH, 'home-')),
    XDG_CACHE_HOME: join(TOOLS_BIN, '../cache'),
    ...model.env(engine),
  };
  const flags = [
    '--engine',
    engine,
    '--config',
    SETTINGS,
    '--format',
    'json',
    ...(engine === 'openai-compatible' ? ['--model', 'local'] : []),
  ];
  const started = performance.now();
  // Rejects unless the outcome is clean.
  const { stdout } = await promisify(execFile)(process.execPath, [CLI, 'detect', '--patch', patch, ...flags], {
    cwd: SCRATCH,
    env,
  });
  const seconds = (performance.now() - started) / 1000;
  model.close();
  const bytes = model.requests.reduce((sum, { body }) => sum + Buffer.byteLength(body), 0);
  return { seconds, requests: model.requests.length, bytes, usd: JSON.parse(stdout).usage.usd };
}

const cases: [EngineName, number][] = [
  ...ENGINE_NAMES.map((engine): [EngineName, number] => [engine, 8000]),
  ['anthropic', 300_000],
  ['anthropic', 3_000_000],
  ['claude', 1_000_000],
];
const rows = [];
for (const [engine, size] of cases) {
  const patch = patchOf(size);
  const runs = [];
  for (let round = 0; round < ROUNDS; round++) runs.push(await run(engine, patch));
  const { seconds, requests, bytes, usd } = runs.sort((a, b) => a.seconds - b.seconds)[ROUNDS >> 1];
  rows.push([
    engine,
    `${size / 1000} KB`,
    requests,
    `${(bytes / 1000).toFixed(1)} KB`,
    usd?.toFixed(4) ?? '',
    `${seconds.toFixed(2)} s`,
  ]);
}
printTable(['Engine', 'Patch', 'Requests', 'Sent', 'USD', 'Time'], rows);
