import { actionOf } from '../../workflow/action.ts';
import type { Node } from '../../workflow/yaml.ts';
import { stepsIn } from '../action/usage.ts';
import type { Workspace } from '../workspace.ts';
import { listIn, readYaml } from './yaml.ts';

export const FORM_PATH = /^\.github\/ISSUE_TEMPLATE\/(?!config\.ya?ml$)[^/]+\.(?:ya?ml|md)$/i;
/** Where label-syncing actions and the Settings app keep their lists. */
const LIST_PATH = /^\.github\/(?:labels\.(?:ya?ml|json)|settings\.ya?ml)$/i;
const STALE_INPUTS = ['stale-issue-label', 'only-labels', 'only-issue-labels', 'any-of-labels', 'exempt-issue-labels'];

/** Not an expression, and not too long for GitHub. The assistant cannot list issues by a name with a comma. */
const USABLE_NAME = /^(?!.*\$\{\{)[^,]{1,50}$/;

export interface ProjectLabel {
  name: string;
  description?: string;
}

/** Other names for the starter labels, without a prefix, the likeliest first. */
const SYNONYMS: Record<string, readonly string[]> = {
  bug: ['defect', 'bug report'],
  enhancement: ['feature', 'feature request', 'new feature'],
  question: ['support'],
  documentation: ['docs', 'doc'],
  installation: ['install'],
  'priority: high': ['high priority', 'high', 'p1'],
  'priority: low': ['low priority', 'low', 'p3'],
  'needs-triage': ['triage', 'pending triage', 'untriaged', 'triage needed', 'to triage', 'awaiting triage'],
  'needs-info': [
    ...['needs more info', 'need more info', 'needs information', 'needs more information', 'need info'],
    ...['more info needed', 'more information needed', 'info needed', 'waiting for response', 'awaiting response'],
    ...[
      'waiting for author',
      'waiting on author',
      'waiting for feedback',
      'awaiting feedback',
      'needs author feedback',
    ],
  ],
  'possible-duplicate': ['potential duplicate', 'possibly duplicate'],
  'fixed-in-next-release': ['pending release', 'awaiting release', 'fixed in main'],
};

/** `type: bug`, `kind/bug` and `C-bug` all end in the word that matters. */
const PREFIX = /^[^\p{L}\p{N}]*(?:[\p{L} ]+[:/]+|\p{Lu}-)/u;
const AREA_PREFIX = /^[^\p{L}\p{N}]*(?:(?:[Aa]rea|[Cc]omponent) ?[:/]|A-)/u;

const withoutEmoji = (name: string): string => name.replace(/(?<![\p{L}\p{N}]):\w+:/gu, '');
const wordsOf = (name: string): string =>
  name
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join(' ') ?? '';

export const isArea = ({ name }: ProjectLabel): boolean => AREA_PREFIX.test(name);

/** The project's own label for one of the starter labels. A label of the very name goes first. */
export function labelFor(starter: string, labels: readonly ProjectLabel[]): ProjectLabel | undefined {
  const isSpelled = (words: string) => (label: ProjectLabel) => {
    const name = withoutEmoji(label.name);
    return wordsOf(name) === words || (!isArea(label) && wordsOf(name.replace(PREFIX, '')) === words);
  };
  const exact = labels.find(({ name }) => name.toLowerCase() === starter);
  const spellings = [wordsOf(starter), ...(SYNONYMS[starter] ?? [])];
  return exact ?? spellings.map((words) => labels.find(isSpelled(words))).find(Boolean);
}

export function labelNameFor(starter: string, labels: readonly ProjectLabel[]): string {
  return labelFor(starter, labels)?.name ?? starter;
}

function defined(root: Node): ProjectLabel[] {
  return [...root.items, ...root.get('labels').items].map((label) => ({
    name: label.get('name').text,
    description: label.get('description').text,
  }));
}

function namedByStaleAction(root: Node): string[] {
  return stepsIn(root)
    .filter((step) => actionOf(step.get('uses').text).name === 'actions/stale')
    .flatMap((step) => STALE_INPUTS.flatMap((input) => listIn(step.get('with', input))));
}

/** The labels that the repository's files define or set, other than the files that are `ours`. */
export async function labelsInFiles(workspace: Workspace, ours: readonly string[]): Promise<ProjectLabel[]> {
  const community = (await workspace.communityFiles()).filter((path) => !ours.includes(path));
  const read = (paths: string[]): Promise<Node[]> => Promise.all(paths.map((path) => readYaml(workspace, path)));
  const lists = await read(community.filter((path) => LIST_PATH.test(path)));
  const forms = await read(community.filter((path) => FORM_PATH.test(path)));
  const workflows = await read(await workspace.workflowsAndActions());
  const named = [...forms.flatMap((form) => listIn(form.get('labels'))), ...workflows.flatMap(namedByStaleAction)];
  const all = [...lists.flatMap(defined), ...named.map((name) => ({ name }))];
  return all.filter(
    ({ name }, at) =>
      USABLE_NAME.test(name) && all.findIndex((other) => other.name.toLowerCase() === name.toLowerCase()) === at,
  );
}
