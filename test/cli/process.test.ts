import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, it, vi } from 'vitest';
import { verifyLedger } from '../../src/gate/ledger/verify.ts';
import { noise } from '../support/changes.ts';
import { BUILT_CLI, ROOT, runProcess } from '../support/cli.ts';
import { scratch, scratchRepository } from '../support/scratch.ts';

const [NODE, PROGRAM] = BUILT_CLI;

it("a hook's usual calls do not load the scanner", () => {
  const chunks = readdirSync(join(ROOT, 'dist/program')).filter((name) => name.endsWith('.untuned.bytecode'));
  const names = chunks.map((name) => name.split('-')[0]);
  expect(names).toContain('after');
  expect(names).not.toContain('scanner');
});

it('a hook reads an event that arrives late and in parts', async () => {
  const home = scratch();
  const child = spawn(NODE, [PROGRAM, 'hook', '--agent', 'cursor'], { cwd: home, env: { HOME: home } });
  const output = Promise.all([text(child.stdout), text(child.stderr)]);
  child.stdin.write(`{"hook_event_name":"beforeShellExecution",${' '.repeat(1_000_000)}`);
  await once(child.stdin, 'drain');
  child.stdin.end('"command":"ls"}');
  expect(await output).toEqual(['{}\n', '']);
});

it('a stdin that cannot be read is an error', () => {
  const { status, stderr } = spawnSync(NODE, [PROGRAM, 'scan', '-'], {
    stdio: [openSync(scratch(), 'r'), 'pipe', 'pipe'],
  });
  expect([status, String(stderr)]).toEqual([2, expect.stringContaining('Cannot read stdin')]);
});

it('a program that cannot be loaded exits 2, not 1', async () => {
  const launcher = join(scratch(), 'sallyport.cjs');
  copyFileSync(PROGRAM, launcher);
  expect(await runProcess([NODE, launcher, 'scan'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('could not be loaded'),
  });
});

it('a signal leaves no copy of a bundle behind', async () => {
  const { directory, git } = scratchRepository({ 'a.bin': noise(20_000_000) });
  git('bundle', 'create', '-q', 'a.bundle', 'main');
  const temporary = scratch();
  const child = spawn(NODE, [PROGRAM, 'detect', '--patch', 'a.bundle'], {
    cwd: directory,
    env: { PATH: process.env.PATH, TMPDIR: temporary },
  });
  const closed = once(child, 'close');
  await vi.waitUntil(() => readdirSync(temporary).length > 0, { timeout: 20_000, interval: 5 });
  child.kill('SIGTERM');
  expect([(await closed)[1], readdirSync(temporary)]).toEqual(['SIGTERM', []]);
});

it('processes that share a ledger keep one chain', async () => {
  const file = join(scratch(), 'ledger.jsonl');
  const script = `
    import { Ledger } from './src/gate/ledger/ledger.ts';
    const origin = { repository: 'o/r', run: null, stage: 'test', identity: 'bot', actor: 'a', accountable: 'a' };
    const ledger = new Ledger(origin, () => new Date());
    await ledger.continueIn(process.argv[1]);
    for (let n = 0; n < 200; n++) ledger.add({ action: 'comment', target: 'issue:1', outcome: 'written' });`;
  const runs = await Promise.all(
    [1, 2, 3].map(() => runProcess([NODE, '--import=tsx', '--input-type=module', '-e', script, file], { cwd: ROOT })),
  );
  expect(runs.map(({ stderr }) => stderr)).toEqual(['', '', '']);
  const { records, problem } = verifyLedger(readFileSync(file, 'utf8'));
  expect([records.length, problem]).toEqual([600, undefined]);
}, 60_000);
