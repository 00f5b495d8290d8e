import { ACTION_FOLDER } from '../config/action-paths.ts';
import { DEFAULT_RUNNER } from '../config/install.ts';
import { SETTINGS_FOLDER } from '../config/source.ts';
import { ENGINES, hostsOf } from '../engine/catalog.ts';
import { binFolderOf, ENGINE_FOLDER, INSTALL_HOSTS, packageOf } from './engine-package.ts';
import type { InstalledEngine, Options } from './flow.ts';
import { PINS } from './pins.ts';
import type { SetupFile } from './setup-file.ts';
import { fill, type Slots } from './template.ts';
import actionlint from './templates/actionlint.yml?raw';
import checkoutStep from './templates/steps/checkout.yml?raw';
import exportSteps from './templates/steps/export.yml?raw';
import exportJobTemplate from './templates/steps/export-job.yml?raw';
import hardenSteps from './templates/steps/harden.yml?raw';
import installStep from './templates/steps/install-engine.yml?raw';
import keepLedgerStep from './templates/steps/keep-ledger.yml?raw';

export const KEY_ENVIRONMENT = 'sallyport';
export const FIREWALL_RUNNER = 'ubuntu-24.04-firewall';
export const AUDIT_ENVIRONMENT = 'sallyport-audit';
const GITHUB_HOSTS = ['api.github.com', 'github.com'];

/** A job's environment, for its secrets alone. Without the last line, each run would show as a deployment. */
export function environment(name: string): string {
  return `environment:\n  name: ${name}\n  deployment: false`;
}

/** The secrets that can hold an engine's key. Claude Code also takes a subscription's token. */
export function keyNamesOf({ name }: InstalledEngine): string[] {
  return ENGINES[name].keyVariables.slice(0, name === 'claude' ? 2 : 1);
}

/** All that a job with a model must reach, as `HOST:PORT`. */
function endpointsOf(engine: InstalledEngine | undefined): string[] {
  const url = engine?.base_url ? new URL(engine.base_url) : undefined;
  const port = url?.port || (url?.protocol === 'http:' ? 80 : 443);
  const fixed = [...GITHUB_HOSTS, ...(packageOf(engine) ? INSTALL_HOSTS : [])].map((host) => `${host}:443`);
  return [...new Set([...fixed, ...(engine ? hostsOf(engine) : []).map((host) => `${host}:${port}`)])];
}

export function allowedHostsOf(engine: InstalledEngine | undefined): string[] {
  return [...new Set(endpointsOf(engine).map((endpoint) => endpoint.replace(/:\d+$/, '')))];
}

/** Harden-Runner and the check that it runs. Without an engine, the job reaches GitHub alone. */
export function hardening(engine?: InstalledEngine): string {
  return fill(hardenSteps, { ...PINS, endpoints: endpointsOf(engine).join('\n') });
}

function engineSlots(engine: InstalledEngine | undefined): Slots {
  if (!engine) return { keyEnvironment: '', key: '', installEngine: '' };
  const names = { engineTitle: ENGINES[engine.name].title, engineFolder: ENGINE_FOLDER };
  return {
    keyEnvironment: environment(KEY_ENVIRONMENT),
    key: keyNamesOf(engine)
      .map((name) => `${name}: \${{ secrets.${name} }}`)
      .join('\n'),
    installEngine: packageOf(engine) ? fill(installStep, { ...names, engineBin: binFolderOf(engine) }) : '',
  };
}

/**
 * For a workflow that runs on `pull_request`, and so already in the pull request that adds it. Until that is merged the
 * default branch has no copy of the action, or one without this workflow's code.
 */
export function onceInstalled(path: string): { checkout: string; isInstalled: string } {
  return { checkout: fill(checkoutStep, { ...PINS, folder: '.github' }), isInstalled: `hashFiles('${path}') != ''` };
}

/** What every workflow's template can use. */
export function sharedSlots({ action, engine, runner = DEFAULT_RUNNER }: Options): Slots {
  const checkout = fill(checkoutStep, { ...PINS, folder: SETTINGS_FOLDER });
  return {
    ...PINS,
    ...engineSlots(engine),
    banner: '# Written by "sallyport init". "sallyport init --update" upgrades this file unless you have edited it.',
    sallyport: action ?? `./${ACTION_FOLDER}`,
    runner: typeof runner === 'string' ? runner : `[${runner.join(', ')}]`,
    checkout: action ? '' : checkout,
    modelCheckout: action && !packageOf(engine) ? '' : checkout,
    firewallRunner: FIREWALL_RUNNER,
    harden: hardening(),
    keepLedger: fill(keepLedgerStep, PINS),
  };
}

/** The one job that holds the sink's token. It exports the ledger of each of `jobs`, after the steps of `guard`. */
export function exportJob(slots: Slots, jobs: readonly string[], guard = ''): string {
  const hasTip = (job: string): string => `startsWith(needs.${job}.outputs.ledger-tip, 'sha256:')`;
  return fill(exportJobTemplate, {
    ...slots,
    guard,
    auditEnvironment: environment(AUDIT_ENVIRONMENT),
    jobs: jobs.join(', '),
    anyTip: jobs.map(hasTip).join(' || '),
    exports: jobs.map((job) => fill(exportSteps, { ...slots, job, hasTip: hasTip(job) })).join(''),
  });
}

/** For the flows whose workflows use what actionlint does not know yet. */
export const ACTIONLINT_SETTINGS: SetupFile = {
  path: '.github/actionlint.yaml',
  content: fill(actionlint, { firewallRunner: FIREWALL_RUNNER }),
  kind: 'starter',
  rivals: /^\.github\/actionlint\.yml$/,
};
