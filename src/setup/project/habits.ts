import { Repository } from '../../git/repository.ts';
import { GitError, linesOf } from '../../git/run.ts';
import { isBot } from '../../github/roles.ts';
import { isSignedOff } from '../../review/intake/sign-off.ts';
import { actionOf } from '../../workflow/action.ts';
import type { Node } from '../../workflow/yaml.ts';
import { stepsIn } from '../action/usage.ts';
import type { Workspace } from '../workspace.ts';
import { listIn, readYaml } from './yaml.ts';

export const PULL_REQUEST_TEMPLATE = /^(?:\.github\/|docs\/)?pull_request_template(?:\.md|\.txt)?$/i;
export const DISCLOSURE_WORDS = ['by a human', 'under human direction'];

/** Steps of the branch itself, each a merged change. One large change can hold a hundred commits by one person. */
const RECENT_CHANGES = 100;
const FEWEST_CHANGES = 10;
/** With more unsigned commits for each change, the rule would block work that the project accepts today. */
const MOST_UNSIGNED = 0.02;

/** Actions that fail a pull request unless it has one of some labels, with the inputs that list them. */
const LABEL_CHECKS: Record<string, readonly string[]> = {
  'mheap/github-action-required-labels': ['labels'],
  'agilepathway/label-checker': ['one_of', 'any_of'],
  'agilepathway/pull-request-label-checker': ['one_of', 'any_of'],
  'jesusvasquez333/verify-pr-label-action': ['valid-labels'],
  'yogevbd/enforce-label-action': ['required_labels_any'],
};

interface Habit<Value> {
  value: Value;
  /** The evidence, as a sentence. */
  why: string;
}

/** A folder with no history has none. */
async function recentChanges({ git }: Workspace): Promise<string[]> {
  const listed = await git
    .text(['rev-list', '--first-parent', `--max-count=${RECENT_CHANGES + 1}`, 'HEAD'])
    .catch((error: unknown) => (error instanceof GitError ? '' : Promise.reject(error)));
  return linesOf(listed);
}

async function signOff(workspace: Workspace): Promise<Habit<boolean>> {
  const changes = await recentChanges(workspace);
  if (changes.length < FEWEST_CHANGES) {
    return { value: false, why: `the history here has fewer than ${FEWEST_CHANGES} changes to learn from.` };
  }
  const revisions = ['HEAD', ...changes.slice(RECENT_CHANGES).map((id) => `^${id}`)];
  const commits = (await new Repository(workspace.git.context).commits({ revisions })).filter(
    ({ parents, author }) => parents.length < 2 && !isBot({ login: author.name }),
  );
  const signed = commits.filter((commit) => isSignedOff(commit)).length;
  const why = `${signed} of the last ${commits.length} commits by people are signed off by their authors.`;
  return { value: signed > 0 && commits.length - signed <= MOST_UNSIGNED * changes.length, why };
}

async function disclosure(workspace: Workspace): Promise<Habit<boolean>> {
  for (const path of (await workspace.communityFiles()).filter((name) => PULL_REQUEST_TEMPLATE.test(name))) {
    const text = (await workspace.read(path))?.toLowerCase() ?? '';
    if (DISCLOSURE_WORDS.every((word) => text.includes(word)))
      return { value: true, why: `${path} has the two boxes.` };
  }
  return { value: false, why: 'no pull-request template has the two boxes for who wrote a change.' };
}

/** The same actions can forbid labels or match patterns, and then name no lanes. */
function requiredBy(step: Node): string[] {
  const inputs = step.get('with');
  const { name } = actionOf(step.get('uses').text.replace(/^docker:\/\/([^:@]+).*/, '$1@'));
  const isOtherUse =
    inputs.get('count').text === '0' ||
    inputs.get('mode').text === 'maximum' ||
    ['use_regex', 'prefix_mode'].some((flag) => inputs.get(flag).text === 'true');
  return isOtherUse ? [] : (LABEL_CHECKS[name] ?? []).flatMap((input) => listIn(inputs.get(input)));
}

async function lanes(workspace: Workspace): Promise<Habit<string[]>> {
  for (const path of await workspace.workflowsAndActions()) {
    const labels = stepsIn(await readYaml(workspace, path))
      .map(requiredBy)
      .find((names) => names.length > 0 && !names.some((name) => name.includes('${{')));
    if (labels) return { value: labels, why: `${path} requires one of them.` };
  }
  return { value: [], why: 'no workflow requires a label on pull requests.' };
}

/** What the project asks of contributors today, by the keys of `[review]`. */
export async function habitsOf(workspace: Workspace): Promise<Record<string, Habit<boolean | string[]>>> {
  return {
    require_signoff: await signOff(workspace),
    require_disclosure: await disclosure(workspace),
    lanes: await lanes(workspace),
  };
}
