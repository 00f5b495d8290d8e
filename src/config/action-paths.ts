// Where a repository keeps its copy of the action.
import { SETTINGS_FOLDER } from './source.ts';

export const ACTION_FOLDER = `${SETTINGS_FOLDER}/action`;
export const ENTRY_FILE = 'sallyport.min.cjs';
export const PART_FILE = /^part-\d+\.min\.cjs$/;

export const partFile = (number: number): string => `part-${number}.min.cjs`;

export const isInAction = (path: string): boolean => path.startsWith(`${ACTION_FOLDER}/`);

export function isActionCode(path: string): boolean {
  const name = path.slice(ACTION_FOLDER.length + 1);
  return isInAction(path) && (name === ENTRY_FILE || PART_FILE.test(name));
}
