import { RUNNER_LABEL, type Runner } from '../../config/install.ts';
import { checkoutAround } from '../../git/checkout.ts';
import { ASSISTANT_PARTS, FLOW_NAMES, type FlowName } from '../../setup/flow.ts';
import { planInstall, planRemoval, type Request } from '../../setup/init.ts';
import { PINNED_ACTION } from '../../setup/pins.ts';
import type { ProjectLabel } from '../../setup/project/labels.ts';
import { Workspace } from '../../setup/workspace.ts';
import { UserError } from '../../text/errors.ts';
import { didYouMean } from '../../text/suggest.ts';
import { defineCommand, EXIT } from '../command.ts';
import { ENGINE_FLAGS, engineSettingsFrom } from '../engine.ts';
import { carryOut, DRY_RUN_FLAG, readBuild } from '../install.ts';
import type { Io } from '../io.ts';

const OPERANDS = [...FLOW_NAMES, 'issues'];

function flowsNamed(word: string): readonly FlowName[] {
  const names = word === 'issues' ? ASSISTANT_PARTS : FLOW_NAMES.filter((known) => known === word);
  if (names.length > 0) return names;
  if (['hooks', 'action'].includes(word)) {
    throw new UserError(`"init ${word}" is a command of its own.`, `Run "sallyport init ${word}" by itself.`);
  }
  throw new UserError(
    `Unknown flow "${word}".`,
    didYouMean(word, OPERANDS) ?? `The flows are: ${OPERANDS.join(', ')}.`,
  );
}

function runnerFrom(flag: string | undefined): Runner | undefined {
  const labels = flag?.split(',').map((label) => label.trim());
  if (labels?.some((label) => !RUNNER_LABEL.test(label))) {
    throw new UserError(`--runner cannot be "${flag}".`, 'Give a label, or several with commas: self-hosted,linux.');
  }
  return labels?.length === 1 ? labels[0] : labels;
}

async function labelsOnGitHub(io: Io): Promise<ProjectLabel[]> {
  const { github } = (await import('../stage.ts')).openStage(io);
  const labels = await github.list('/repos/{owner}/{repo}/labels', {});
  return labels.map(({ name, description }) => ({ name, description: description ?? undefined }));
}

export default defineCommand({
  operands: OPERANDS.map((name) => `[${name}]`).join(' '),
  flags: {
    update: { type: 'boolean', help: 'Upgrade every installed file that was not edited' },
    remove: { type: 'boolean', help: 'Uninstall the named flows, or all of them; edited files stay' },
    ...DRY_RUN_FLAG,
    action: { type: 'string', value: 'OWNER/REPO@SHA', help: 'Pin a published action; "local" copies this one' },
    runner: { type: 'string', value: 'LABEL,…', help: 'The Linux runner for the workflows (default: ubuntu-24.04)' },
    asdd: {
      type: 'boolean',
      help: 'Make the review require sign-off, disclosure and a lane, as the ASDD standard does',
    },
    online: {
      type: 'boolean',
      help: "Read the project's labels from GitHub; needs GITHUB_TOKEN and GITHUB_REPOSITORY",
    },
    engine: { ...ENGINE_FLAGS.engine, help: `${ENGINE_FLAGS.engine.help} (default: the configured one, or anthropic)` },
    model: ENGINE_FLAGS.model,
    'base-url': ENGINE_FLAGS['base-url'],
  },
  examples: [
    'sallyport init scan',
    'sallyport init review --engine none',
    'sallyport init issues --engine openai --dry-run',
    'sallyport init --update',
    'sallyport init findings --remove',
  ],
  async run({ remove, 'dry-run': dryRun, ...flags }, operands, io) {
    const { update = false, action, runner, asdd, online, ...engineFlags } = flags;
    const [other] = Object.keys(flags);
    if (remove && other) throw new UserError(`--remove cannot be given with --${other}.`, 'Run init twice.');
    if (action !== undefined && action !== 'local' && !PINNED_ACTION.test(action)) {
      const advice = 'Write OWNER/REPO@SHA with all 40 digits of a commit, since a tag can move, or "local".';
      throw new UserError(`--action cannot be "${action}".`, advice);
    }
    const request: Request = {
      flows: operands.flatMap(flowsNamed),
      update,
      action,
      asdd,
      runner: runnerFrom(runner),
      engine: Object.keys(engineFlags).length > 0 ? (table) => engineSettingsFrom(engineFlags, table) : undefined,
      labels: online ? () => labelsOnGitHub(io) : undefined,
      build: () => readBuild(io),
    };
    const workspace = new Workspace(checkoutAround(io.cwd) ?? io.cwd, io.env);
    await carryOut(await (remove ? planRemoval : planInstall)(workspace, request), workspace, { dryRun, io });
    return EXIT.passed;
  },
});
