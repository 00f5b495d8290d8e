import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLI_ENGINES } from '../../src/config/engine-names.ts';
import { ENGINE_FOLDER } from '../../src/setup/engine-package.ts';
import { FLOW_NAMES } from '../../src/setup/flow.ts';
import { NOWHERE } from '../support/act/act.ts';
import { runCli, runProcess } from '../support/cli.ts';
import { scratch, scratchRepository } from '../support/scratch.ts';
import { tool } from '../support/tools.ts';

const PUBLISHED = `--action=octo/sallyport@${'a'.repeat(40)}`;

async function installedWith(...flags: string[]) {
  const { directory } = scratchRepository();
  expect((await runCli(['init', ...FLOW_NAMES, ...flags], { cwd: directory })).code).toBe(0);
  return directory;
}

test.each([[[]], [['--engine=none']], [['--engine=claude']], [[PUBLISHED, '--asdd']], [['--engine=codex', PUBLISHED]]])(
  'actionlint and zizmor find nothing in what init %j writes',
  async (flags) => {
    const options = { cwd: await installedWith(...flags), env: { HOME: scratch() } };
    expect(await runProcess([tool('actionlint')], options)).toEqual({ code: 0, stdout: '', stderr: '' });
    const zizmor = ['--offline', '--strict-collection', '--persona=auditor', '--format=plain', '.'];
    const { code, stdout, stderr } = await runProcess([tool('zizmor'), ...zizmor], options);
    expect(code, stdout + stderr).toBe(0);
  },
);

test.each(CLI_ENGINES)('npm accepts the lock file for %s as complete', async (engine) => {
  const cwd = join(await installedWith(`--engine=${engine}`), ENGINE_FOLDER);
  const flags = [
    '--dry-run',
    '--offline',
    '--ignore-scripts',
    '--no-audit',
    '--no-update-notifier',
    `--registry=${NOWHERE}`,
  ];
  const { code, stdout, stderr } = await runProcess(['npm', 'ci', ...flags], { cwd, env: { HOME: scratch() } });
  expect(code, stderr).toBe(0);
  expect(stdout).toMatch(new RegExp(`^add @\\S*${engine}`, 'm'));
});
