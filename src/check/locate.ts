import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readText } from '../read/text.ts';
import { UserError } from '../text/errors.ts';
import { MAX_WORKFLOW_BYTES, parseYaml } from '../workflow/yaml.ts';

const WORKFLOWS = '.github/workflows';
export const YAML = /\.ya?ml$/i;
export const ACTION_FILES = ['action.yml', 'action.yaml'];

/** The nearest folder, from this one up, that is the root of a checkout or has workflows. */
export function repositoryAround(folder: string): string | undefined {
  if (['.git', WORKFLOWS].some((name) => existsSync(join(folder, name)))) return folder;
  return dirname(folder) === folder ? undefined : repositoryAround(dirname(folder));
}

/** The root to check, and the folder in it that holds the workflows. A user may name either, or any folder below. */
export function locate(location: string): { root: string; folder: string } {
  if (!statSync(location, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError(`${location} is not a folder.`, 'Name a repository, or use "sallyport scan" for one file.');
  }
  if (basename(location) === '.github') return { root: dirname(location), folder: WORKFLOWS };
  if (join(location, '../..', WORKFLOWS) === location) return { root: join(location, '../..'), folder: WORKFLOWS };
  const isRoot = ['.github', '.git', ...ACTION_FILES].some((name) => existsSync(join(location, name)));
  if (isRoot) return { root: location, folder: WORKFLOWS };
  const yaml = readdirSync(location).filter((name) => YAML.test(name));
  const around = repositoryAround(location);
  // Most folders of a project have some YAML, and few have workflows.
  if (around && !yaml.some((name) => isWorkflowFile(join(location, name)))) return { root: around, folder: WORKFLOWS };
  if (yaml.length > 0) return { root: location, folder: '.' };
  throw new UserError(`${location} holds no workflows.`, `Name a repository's root, which has ${WORKFLOWS}.`);
}

function isWorkflowFile(path: string): boolean {
  try {
    const root = parseYaml(readText(path, { maxBytes: MAX_WORKFLOW_BYTES }));
    return root.get('on').exists && root.get('jobs').exists;
  } catch {
    return false;
  }
}
