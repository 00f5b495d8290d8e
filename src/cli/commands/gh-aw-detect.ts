import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { GH_AW_FOLDER } from '../../config/gh-aw.ts';
import { loadSettings } from '../../config/source.ts';
import { checkoutOf } from '../../detect/artifacts.ts';
import { detect } from '../../detect/detect.ts';
import type { Detection } from '../../detect/detection.ts';
import { Git } from '../../git/run.ts';
import { logLine } from '../../text/log.ts';
import { fetchBases } from '../../threat-detect/step/bases.ts';
import { layoutOf } from '../../threat-detect/step/layout.ts';
import { addressOf } from '../../threat-detect/step/remote.ts';
import { reportToHost } from '../../threat-detect/step/report.ts';
import { defaultBranchSettings } from '../../threat-detect/step/settings.ts';
import { defineCommand, type FlagValues } from '../command.ts';
import { ENGINE_FLAGS, engineSettingsFrom, refuseModelFlags } from '../engine.ts';
import type { Io } from '../io.ts';
import { printDetection } from '../report/detection.ts';
import { configFiles, configFlag, formatFlag, knownSecrets, quietFlag, secretEnvFlag } from '../report/flags.ts';

const FLAGS = {
  config: {
    ...configFlag.config,
    help: "A checked-out copy of the default branch's settings, which are otherwise fetched",
  },
  repository: {
    type: 'string',
    value: 'OWNER/NAME',
    multiple: true,
    help: 'Another repository that the agent makes changes for',
  },
  ...secretEnvFlag,
  ...formatFlag,
  ...quietFlag,
  ...ENGINE_FLAGS,
} as const;

/** The workflow's own repository: the one that the runner names, or else the one that the checkout came from. */
async function ownAddress({ cwd, env }: Io): Promise<string | undefined> {
  const origin = (): Promise<string> =>
    new Git(checkoutOf({ cwd, env })).text(['config', '--get', 'remote.origin.url']).catch(() => '');
  return addressOf(env.GITHUB_REPOSITORY, env) || (await origin()).trim() || undefined;
}

async function judge(flags: FlagValues<typeof FLAGS>, inputs: string, scratch: string, io: Io): Promise<Detection> {
  const context = { cwd: io.cwd, env: io.env, signal: io.interruption() };
  const folder = (): Promise<string> => mkdtemp(join(scratch, 'git-'));
  const own = await ownAddress(io);
  const settings =
    flags.config === undefined
      ? await defaultBranchSettings(own, { ...context, cwd: await folder() })
      : configFiles(flags.config, io.cwd);
  const { engine: table } = await loadSettings(settings);
  const name = flags.engine ?? table.name;
  if (!name) refuseModelFlags(flags);
  const engine = name && name !== 'none' ? { ...(await engineSettingsFrom(flags, table)), name } : undefined;

  const others = (flags.repository ?? []).map((repository) => addressOf(repository, io.env));
  const addresses = [own, ...others].filter((address) => address !== undefined);
  const bases = await fetchBases(inputs, addresses, await folder(), context);
  for (const note of bases.notes) io.stderr.write(`${logLine(note)}\n`);
  const secrets = knownSecrets(flags['secret-env'], io.env);
  const env = { ...io.env, GITHUB_WORKSPACE: bases.directory };
  return detect({ ...context, env, directory: inputs, settings, secrets, engine });
}

export default defineCommand({
  operands: '[DIR]',
  flags: FLAGS,
  examples: ['sallyport gh-aw detect', 'sallyport gh-aw detect --engine none --repository octo/docs'],
  async run(flags, [root = GH_AW_FOLDER], io) {
    const layout = layoutOf(resolve(io.cwd, root), io.env);
    const scratch = await mkdtemp(join(io.env.RUNNER_TEMP || tmpdir(), 'sallyport-gh-aw-'));
    let detection: Detection | undefined;
    try {
      detection = await judge(flags, layout.inputs, scratch, io);
      return printDetection(detection, flags, io);
    } finally {
      await reportToHost(detection, layout);
      await rm(scratch, { recursive: true, force: true });
    }
  },
});
