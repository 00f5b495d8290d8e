import { FINDINGS_PATH, loadAcceptances } from '../../config/findings.ts';
import { LABELS_PATH, loadLabels } from '../../config/labels.ts';
import type { Settings } from '../../config/schema.ts';
import { ENGINES } from '../../engine/catalog.ts';
import { hasName } from '../../github/issues.ts';
import { readInbound } from '../../markdown/inbound.ts';
import { INSTALL } from '../../scan/installation-rules.ts';
import type { FlowName, InstalledEngine } from '../../setup/flow.ts';
import { FIREWALL_POLICY, NOTICE_PATH, PROJECT_NOTES } from '../../setup/flows/triage.ts';
import { FORM_PATH } from '../../setup/project/labels.ts';
import { yamlIn } from '../../setup/project/yaml.ts';
import { allowedHostsOf } from '../../setup/steps.ts';
import type { Definition } from '../../workflow/model.ts';
import { parseYaml } from '../../workflow/yaml.ts';
import { advisory, type Problem, problem } from '../problem.ts';
import { formProblems, unofferedOptions } from './forms.ts';
import type { Installation } from './installation.ts';
import { labelProblems } from './labels.ts';
import { validated } from './validated.ts';

const SHORTEST_NOTES = 80;

export interface Assistant {
  installation: Installation;
  settings: Settings;
  engine: InstalledEngine | undefined;
  /** The paths of the files in the folders where GitHub looks for forms and notices. */
  community: readonly string[];
}

function readYaml(installation: Installation, path: string): Definition[] {
  const text = installation.read(path);
  const root = text === undefined ? undefined : installation.files.attempt(path, () => parseYaml(yamlIn(path, text)));
  return root ? [{ path, root }] : [];
}

async function labelsAndForms({ installation, settings, engine, community }: Assistant): Promise<Problem[]> {
  if (!installation.has(LABELS_PATH)) return [problem(INSTALL.labels, LABELS_PATH, 'The file is missing.')];
  const { value: labels, problems } = await validated(installation, LABELS_PATH, loadLabels);
  if (!labels) return problems;
  if (!installation.flows.includes('triage')) return labelProblems(labels, settings);
  const forms = community
    .filter((path) => FORM_PATH.test(path))
    .flatMap((path) => readYaml(installation, path))
    .map((form) => ({ ...form, markdown: /\.md$/i.test(form.path) ? installation.read(form.path) : undefined }));
  const context = { labels, forms: settings.forms, hasModel: engine !== undefined };
  // The starter labels and the starter forms fit each other, but one of the two may be the project's own.
  const [hasOurLabels, hasOurForm] = [
    installation.wrote(LABELS_PATH),
    forms.some(({ path }) => installation.wrote(path)),
  ];
  const mismatches = [...forms.flatMap((form) => formProblems(form, context)), ...unofferedOptions(forms, context)];
  return [...labelProblems(labels, settings), ...(hasOurLabels && hasOurForm ? mismatches : mismatches.map(advisory))];
}

function notices({ installation, settings, engine, community }: Assistant): Problem[] {
  if (!engine) return [];
  const { title, vendor } = ENGINES[engine.name];
  return settings.transparency.files.flatMap((listed) => {
    const moved = NOTICE_PATH.test(listed) && community.find((other) => NOTICE_PATH.test(other));
    const path = installation.has(listed) ? listed : moved || listed;
    if (!installation.has(path)) return problem(INSTALL.notice, path, 'The notice is missing.');
    const text = installation.read(path);
    const shown = text === undefined ? undefined : readInbound(text).visible.toLowerCase().replace(/\s+/g, ' ');
    const lacking = [title, vendor].filter((word) => shown?.includes(word.toLowerCase()) === false);
    return lacking.length > 0 ? problem(INSTALL.notice, path, `The notice does not name ${lacking.join(' or ')}.`) : [];
  });
}

function egress({ installation, engine }: Assistant): Problem[] {
  const found = (message: string, line?: number): Problem => problem(INSTALL.egress, FIREWALL_POLICY, message, line);
  if (!installation.has(FIREWALL_POLICY)) return [found('The policy is missing.')];
  return readYaml(installation, FIREWALL_POLICY).flatMap(({ root }) => {
    const [mode, allowed] = [root.get('mode'), root.get('allow')];
    return [
      ...(mode.text === 'enforce' ? [] : [found('The mode is not "enforce", so nothing is blocked.', mode.line)]),
      ...allowedHostsOf(engine)
        .filter((host) => !hasName(allowed.names(), host))
        .map((host) => found(`${host} is needed, and not allowed.`, allowed.line)),
      ...allowed.items
        .filter(({ text }) => text.includes('*'))
        .map(({ text, line }) => found(`"${text}" allows hosts that others may control.`, line)),
    ];
  });
}

function projectNotes({ installation, engine }: Assistant): Problem[] {
  if (!engine || readInbound(installation.read(PROJECT_NOTES) ?? '').visible.trim().length >= SHORTEST_NOTES) return [];
  const message = `The notes on the project are a placeholder, or under ${SHORTEST_NOTES} characters.`;
  return [advisory(problem(INSTALL.settings, PROJECT_NOTES, message))];
}

/** What the installed parts of the issue assistant need beside their workflows. */
export async function assistantProblems(assistant: Assistant): Promise<Problem[]> {
  const { installation } = assistant;
  const has = (...parts: FlowName[]): boolean => parts.some((part) => installation.flows.includes(part));
  const problems = has('findings') ? (await validated(installation, FINDINGS_PATH, loadAcceptances)).problems : [];
  const fitted = [
    ...(has('triage', 'upkeep', 'labels') ? await labelsAndForms(assistant) : []),
    ...(has('triage') ? [notices, egress, projectNotes].flatMap((check) => check(assistant)) : []),
  ];
  return [...problems, ...fitted.map((found) => (isFirm(installation, found) ? found : advisory(found)))];
}

/** `init` leaves a project's own files as they are and only advises, so a misfit in one is a warning. */
function isFirm(installation: Installation, { rule, path }: Problem): boolean {
  return rule === INSTALL.settings || installation.wrote(path) || !installation.has(path);
}
