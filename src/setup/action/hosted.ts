import { ENTRY_FILE, PART_FILE } from '../../config/action-paths.ts';
import { UserError } from '../../text/errors.ts';
import { type Plan, rewrite, type Step } from '../step.ts';
import type { Workspace } from '../workspace.ts';
import type { ActionBuild } from './build.ts';
import { actionContents } from './copy.ts';

const REMAINING = [
  'If the repository is not public, open it to your others: Settings, Actions, General, Access.',
  `In each of those, pin the merged commit:
sallyport init scan --action OWNER/REPO@SHA --update`,
];

/** The whole action at the root of a repository of its own, from which others take it with `--action`. */
export async function planHostedAction(workspace: Workspace, build: ActionBuild): Promise<Plan> {
  const isOurs = (await workspace.read('action.yml'))?.includes(ENTRY_FILE) ?? false;
  const names = await workspace.list('.');
  const contents = actionContents(build, build.chunks);
  const taken = names.find((name) => name === 'action.yaml' || (name in contents && !isOurs));
  if (taken) throw new UserError(`${taken} is there already, and is not Sallyport's.`, 'Name an empty repository.');
  const steps: Step[] = [];
  for (const [path, content] of Object.entries(contents))
    steps.push(rewrite(path, await workspace.read(path), content));
  const surplus = names.filter((name) => isOurs && PART_FILE.test(name) && !(name in contents));
  if (!names.includes('.gitattributes')) {
    steps.push(rewrite('.gitattributes', undefined, '*.min.cjs linguist-generated=true\n'));
  }
  return {
    steps: [...steps, ...surplus.map((path): Step => ({ verb: 'removed', path }))],
    notes: [],
    remaining: REMAINING,
  };
}
