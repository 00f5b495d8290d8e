import { posix } from 'node:path';
import { ACTION_FOLDER } from '../config/action-paths.ts';
import type { Settings } from '../config/schema.ts';
import { SETTINGS_FOLDER } from '../config/source.ts';
import { ENGINE_FOLDER, engineFiles } from './engine-package.ts';
import type { Flow, FlowName, Options } from './flow.ts';
import { gateFlow } from './flows/gate.ts';
import { ghAwFlow } from './flows/gh-aw.ts';
import { reviewFlow } from './flows/review.ts';
import { scanFlow } from './flows/scan.ts';
import { triageFlow } from './flows/triage.ts';
import { findingsFlow, labelsFlow, upkeepFlow } from './flows/upkeep.ts';
import { RECORD_PATH } from './record.ts';
import type { SetupFile } from './setup-file.ts';
import { KEY_ENVIRONMENT, keyNamesOf } from './steps.ts';

export const FLOWS: Record<FlowName, Flow> = {
  scan: scanFlow,
  'gh-aw': ghAwFlow,
  gate: gateFlow,
  review: reviewFlow,
  triage: triageFlow,
  upkeep: upkeepFlow,
  labels: labelsFlow,
  findings: findingsFlow,
};

const NEVER_IGNORED = '# The workflows need every file here, whatever the repository ignores elsewhere.\n!*\n';

/** GitHub folds these in a pull request, and leaves them out of the repository's languages. */
const GENERATED = [`${ACTION_FOLDER}/**`, `${ENGINE_FOLDER}/**`, RECORD_PATH]
  .map((path) => `${posix.relative(SETTINGS_FOLDER, path)} linguist-generated=true\n`)
  .join('');

export const usesEngine = (flows: readonly FlowName[]): boolean => flows.some((name) => FLOWS[name].usesEngine);

export function optionsOf(settings: Settings, { flows, action }: Pick<Options, 'flows' | 'action'>): Options {
  const { name, base_url } = settings.engine;
  const engine = name && name !== 'none' ? { name, base_url } : undefined;
  return { flows, action, engine, runner: settings.install.runner, review: settings.review };
}

/** Every file of an installation but config.toml, the record and the copy of the action. */
export function filesFor(options: Options): SetupFile[] {
  const files: SetupFile[] = [
    ...options.flows.flatMap((name) => FLOWS[name].files(options)),
    ...(usesEngine(options.flows) ? engineFiles(options) : []),
    { path: `${SETTINGS_FOLDER}/.gitignore`, content: NEVER_IGNORED, kind: 'managed' },
    { path: `${SETTINGS_FOLDER}/.gitattributes`, content: GENERATED, kind: 'managed' },
  ];
  return [...new Map(files.map((file) => [file.path, file])).values()];
}

function keyStep({ engine, flows }: Options): string[] {
  if (!engine || !usesEngine(flows)) return [];
  const [key, ...others] = keyNamesOf(engine);
  const instead = others.map((name) => ` (or ${name})`).join('');
  return [
    `Create the environment "${KEY_ENVIRONMENT}", limit it to the default branch, and give it the key${instead}:
gh secret set ${key} --env ${KEY_ENVIRONMENT}`,
  ];
}

/** A scan holds no secret and cannot write, so it needs nothing on GitHub. */
export const isScanOnly = (flows: readonly FlowName[]): boolean => flows.every((name) => name === 'scan');

/** What a person must still do once the files of the `added` flows are written. */
export function remainingFor(options: Options, added: readonly FlowName[]): string[] {
  if (isScanOnly(options.flows)) return [];
  return [
    ...keyStep(options),
    ...[...new Set(added)].flatMap((name) => FLOWS[name].remaining?.(options) ?? []),
    "Require a code owner's review for .github/: the workflows trust what the default branch holds there.",
    'After the merge, "sallyport check --online" names whatever would still make a run fail.',
  ];
}
