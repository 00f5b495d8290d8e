import { isInAction } from '../config/action-paths.ts';
import { parseSettings } from '../config/schema.ts';
import { CONFIG_PATH } from '../config/source.ts';
import { ENGINES } from '../engine/catalog.ts';
import { UserError } from '../text/errors.ts';
import type { ActionBuild } from './action/build.ts';
import { type CopyPlan, linesForCopy, needsOf, planCopy, withoutCopy } from './action/plan.ts';
import { type Choices, configure, needsUpdate } from './configure.ts';
import { ENGINE_FOLDER, packageOf } from './engine-package.ts';
import { FLOWS, filesFor, optionsOf, remainingFor } from './files.ts';
import { FLOW_NAMES, type FlowName, isWorkflow, type Options } from './flow.ts';
import { reindented } from './indent.ts';
import { recordedDigest } from './meaning.ts';
import { isAsWritten, OUT_OF_DATE, planFiles, planRemovals, recordAfter, type State } from './plan.ts';
import { FORM_PATH, labelsInFiles, type ProjectLabel } from './project/labels.ts';
import { type Installed, RECORD_PATH, readInstalled, recordText } from './record.ts';
import type { SetupFile } from './setup-file.ts';
import { isChange, type Plan, rewrite, type Step } from './step.ts';
import type { Workspace } from './workspace.ts';

export interface Request extends Choices {
  flows: readonly FlowName[];
  /** `OWNER/REPO@SHA` or `local`. Without it, an installation keeps the one that it has. */
  action?: string;
  build(): Promise<ActionBuild>;
  /** The project's labels on GitHub. Without it they are gathered from its files. */
  labels?(): Promise<ProjectLabel[]>;
}

function chooseAction(request: Request, installed: Installed): string | undefined {
  const action = request.action === 'local' ? undefined : (request.action ?? installed.action);
  const isChange = installed.flows.length > 0 && action !== installed.action;
  if (isChange && !request.update) throw needsUpdate('where the workflows take the action from');
  return action;
}

async function readState(
  workspace: Workspace,
  files: readonly SetupFile[],
  known: Omit<State, 'present'>,
): Promise<State> {
  const rivals = (await workspace.communityFiles()).filter((path) => files.some((file) => file.rivals?.test(path)));
  const recorded = Object.keys({ ...known.installed.files, ...known.installed.starters });
  const paths = [...files.map(({ path }) => path), ...recorded, ...rivals, ...(await workspace.workflowsAndActions())];
  const present = new Map<string, string>();
  for (const path of new Set([...paths, CONFIG_PATH, RECORD_PATH])) {
    const text = await workspace.read(path);
    if (text !== undefined) present.set(path, text);
  }
  return { ...known, present };
}

/** The command lines that the copy of the action gets once these steps are done. */
function linesAfter(steps: readonly Step[], { present }: State, { flows, action }: Options): string[] {
  const texts = new Map(present);
  for (const step of steps) {
    if ('content' in step) texts.set(step.path, step.content);
    else if (step.verb === 'removed') texts.delete(step.path);
  }
  const yaml = [...texts].flatMap(([path, text]) => (/\.ya?ml$/i.test(path) ? text : []));
  return [...linesForCopy(yaml), ...(action ? [] : flows.flatMap((name) => FLOWS[name].commands ?? []))];
}

async function copyAfter(steps: readonly Step[], state: State, options: Options, request: Request): Promise<CopyPlan> {
  const lines = linesAfter(steps, state, options);
  if (lines.length === 0) return withoutCopy(state);
  const build = await request.build();
  const known = build.chunks.flatMap(({ command }) => command ?? []);
  return planCopy(build, needsOf(lines, known, options.engine?.name), state);
}

/** An edited workflow is not rewritten, so after a change of engine its step would ask a model with no key. */
function refuseLostKeys(files: readonly SetupFile[], steps: readonly Step[], state: State, { engine }: Options): void {
  if (!engine) return;
  const { keyVariables, title } = ENGINES[engine.name];
  const hasKey = (text: string): boolean => keyVariables.some((name) => text.includes(`${name}:`));
  for (const { path, content } of files.filter(isWorkflow)) {
    const step = steps.find((candidate) => candidate.path === path);
    const text = state.present.get(path) ?? '';
    if (step?.verb !== 'kept' || step.why === OUT_OF_DATE || !hasKey(content)) continue;
    const lacksCli = packageOf(engine) !== undefined && !text.includes(ENGINE_FOLDER);
    if (hasKey(text) && !lacksCli) continue;
    throw new UserError(
      `${path} was edited, so it is not rewritten, and would ${hasKey(text) ? `not install ${title}` : `lack ${keyVariables[0]}`}. Nothing was written.`,
      'Delete that file and run this again. Then carry your edits over from "git diff".',
    );
  }
}

interface Change {
  options: Options;
  /** The files to write. */
  files: SetupFile[];
  steps: Step[];
  /** The paths that leave the installation. */
  dropped: string[];
}

/** Completes a change with the copy of the action that it calls for, and with the record. */
async function completed(workspace: Workspace, change: Change, state: State, request: Request): Promise<Step[]> {
  const { flows, action } = change.options;
  const { files, steps, ...copy } = await copyAfter(change.steps, state, change.options, request);
  const all = [...change.steps, ...steps];
  const dropped = [...change.dropped, ...steps.flatMap(({ verb, path }) => (verb === 'removed' ? path : []))];
  const lists = recordAfter([...change.files, ...files], all, dropped, state);
  const record: Installed = { format: 2, flows: [...flows], action, ...copy, ...lists };
  if (flows.length === 0 && Object.keys(lists.files).length === 0)
    return [...all, { verb: 'removed', path: RECORD_PATH }];
  const [before, text] = [state.present.get(RECORD_PATH), recordText(record, await workspace.jsonIndent())];
  const isSame = before !== undefined && recordedDigest(RECORD_PATH, before) === recordedDigest(RECORD_PATH, text);
  return [...all, rewrite(RECORD_PATH, before, isSame ? before : text)];
}

const unwanted = (paths: readonly string[], files: readonly SetupFile[]): string[] =>
  paths.filter((path) => !isInAction(path) && !files.some((file) => file.path === path));

/** The record's digests ignore indentation, so it can be the last thing that is decided. */
function laidOut(steps: readonly Step[], width: number): Step[] {
  return steps.map((step) =>
    'content' in step && /\.ya?ml$/.test(step.path) ? { ...step, content: reindented(step.content, width) } : step,
  );
}

/** Plans an installation or an upgrade. */
export async function planInstall(workspace: Workspace, request: Request): Promise<Plan> {
  const installed = await readInstalled((path) => workspace.read(path));
  const flows = FLOW_NAMES.filter((name) => request.flows.includes(name) || installed.flows.includes(name));
  if (flows.length === 0) {
    throw new UserError('No flow is named, and none is installed.', `Name one or more of: ${FLOW_NAMES.join(', ')}.`);
  }
  const added = flows.filter((name) => !installed.flows.includes(name));
  const labels = await (request.labels?.() ?? labelsInFiles(workspace, Object.keys(installed.files)));
  const { text, notes } = await configure({ workspace, flows, labels }, added, request);
  const options: Options = {
    ...optionsOf(parseSettings(text, CONFIG_PATH), { flows, action: chooseAction(request, installed) }),
    labels,
    jsonIndent: await workspace.jsonIndent(),
    hasForms: (await workspace.communityFiles()).some((path) => FORM_PATH.test(path) && !(path in installed.files)),
  };

  const files = filesFor(options);
  const state = await readState(workspace, files, { installed, update: request.update });
  const dropped = request.update ? unwanted(Object.keys(installed.files), files) : [];
  const planned = [...planFiles(files, state), ...planRemovals(dropped, state)];
  refuseLostKeys(files, planned, state, options);

  // Settings that are still all ours are recorded, so that --remove may delete them.
  const before = state.present.get(CONFIG_PATH);
  const isOurs = before === undefined || isAsWritten(CONFIG_PATH, before, installed);
  if (isOurs) files.push({ path: CONFIG_PATH, content: text, kind: 'starter' });
  const settings = rewrite(CONFIG_PATH, before, text);
  const steps = await completed(workspace, { options, files, steps: [...planned, settings], dropped }, state, request);
  const isNew = added.length > 0 || settings.verb !== 'unchanged';
  // The files work only as a set, so none is written while others are out of date.
  if (steps.some((step) => step.verb === 'kept' && step.why === OUT_OF_DATE)) {
    if (isNew) throw new UserError('The installed files are out of date, so nothing was written.', 'Add --update.');
    return { steps: steps.filter((step) => !isChange(step)), notes: [], remaining: [] };
  }
  return {
    steps: laidOut(steps, await workspace.yamlIndent()),
    notes,
    remaining: isNew ? remainingFor(options, request.asdd ? [...added, 'review'] : added) : [],
  };
}

/** Plans the removal of these flows, or of all if none is named. */
export async function planRemoval(workspace: Workspace, request: Request): Promise<Plan> {
  const installed = await readInstalled((path) => workspace.read(path));
  const named = request.flows.length > 0 ? request.flows : installed.flows;
  const removed = named.filter((name) => installed.flows.includes(name));
  if (removed.length === 0 && (request.flows.length > 0 || Object.keys(installed.files).length === 0)) {
    throw new UserError(
      `${request.flows.join(', ') || 'Sallyport'} is not installed here.`,
      `${RECORD_PATH} lists what is.`,
    );
  }
  const flows = installed.flows.filter((name) => !removed.includes(name));
  // Settings that no longer parse must not stand in the way of leaving.
  const text = flows.length > 0 ? ((await workspace.read(CONFIG_PATH)) ?? '') : '';
  const settings = parseSettings(text, CONFIG_PATH);
  const options = optionsOf(settings, { ...installed, flows });
  const [known, staying] = [filesFor(optionsOf(settings, installed)), filesFor(options)];
  const state = await readState(workspace, known, { installed, update: false });
  const recorded = Object.keys({ ...installed.files, ...installed.starters });
  const dropped =
    flows.length > 0 ? unwanted(recorded, staying).filter((path) => path !== CONFIG_PATH) : unwanted(recorded, []);
  const change = { options, files: [], steps: planRemovals(dropped, state, known), dropped };
  const remaining = removed.flatMap((name) => FLOWS[name].leaving ?? []);
  return { steps: await completed(workspace, change, state, request), notes: [], remaining };
}
