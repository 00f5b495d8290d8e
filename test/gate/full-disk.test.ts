import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { verifyLedger } from '../../src/gate/ledger/verify.ts';
import { BUILT_CLI, runCli, runProcess } from '../support/cli.ts';
import { commentsOf } from '../support/github/comments.ts';
import { filesOf } from '../support/github/contents.ts';
import { startGitHub } from '../support/github/index.ts';
import { addIssue } from '../support/github/issues.ts';
import { labelsOf } from '../support/github/labels.ts';
import { statusesOf } from '../support/github/statuses.ts';
import { scratch } from '../support/scratch.ts';
import { ALL_PERMISSIONS, comment, HEAD, newGate, newLedger, status } from './support.ts';

/** No file can grow past 1,536 bytes, so the write that crosses that size is cut short. */
const WITH_LITTLE_ROOM = ['sh', '-c', 'ulimit -f 3 && exec "$@"', 'sh', ...BUILT_CLI] as const;

test('a record that is cut short is taken back, no write goes unannounced, and the next run goes on', async () => {
  const hub = await startGitHub();
  const label = (name: string) => `[[label]]\nname = "${name}"\ncolor = "ffffff"\ndescription = "A"\ngroup = "area"\n`;
  filesOf(hub.repo).set('.github/sallyport/labels.toml', ['a', 'b', 'c', 'd'].map(label).join(''));
  const options = { cwd: scratch(), env: hub.env(ALL_PERMISSIONS) };
  const args = ['issues', 'sync-labels', '--ledger', 'ledger.jsonl'];
  const read = () => verifyLedger(readFileSync(join(options.cwd, 'ledger.jsonl'), 'utf8'));

  const { code, stdout, stderr } = await runProcess([...WITH_LITTLE_ROOM, ...args], options);
  const { records, problem } = read();
  expect([code, problem, stderr]).toEqual([2, undefined, expect.stringMatching(/ledger\.jsonl: EFBIG/)]);
  expect(stdout).toContain(`Ledger tip: ${records.at(-1)?.hash}`);
  expect(hub.writes()).toHaveLength(records.filter(({ outcome }) => outcome === 'started').length);

  expect((await runCli(args, options)).code).toBe(0);
  expect([read().problem, labelsOf(hub.repo).length]).toEqual([undefined, 4]);
});

test('a ledger that cannot be written stops every write but a failing status', async () => {
  const hub = await startGitHub();
  addIssue(hub.repo);
  const file = join(scratch(), 'ledger.jsonl');
  const ledger = newLedger();
  await ledger.continueIn(file);
  writeFileSync(file, 'Not ours');
  await expect(newGate(hub, { ledger }).apply([comment(1, 'Hello.'), status('failure')])).rejects.toThrow(file);
  expect([commentsOf(hub.repo), statusesOf(hub.repo, HEAD)]).toMatchObject([[], [{ state: 'failure' }]]);
});
