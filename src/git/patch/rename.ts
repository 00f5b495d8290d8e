import { isSourceName } from '../binary.ts';
import { type Changes, type FileChange, unreadable } from '../change.ts';
import type { ChangedFile } from '../file-change.ts';
import { readWholeFile } from '../whole-file.ts';

/** Names and places that tools run or obey unasked: dot files and folders, manifests, build scripts, agents' orders. */
const ACTIVE =
  /(?:^|\/)(?:\.[^/]+(?:\/[^/]+(?=\/))?|(?:package|composer)\.json$|(?:setup|conftest|sitecustomize)\.py$|build\.rs$|action\.ya?ml$|(?:Make|Gem)file$|extconf\.rb$|(?:pre|post)[-_]?install(?:\.\w+)?$|[^/]+\.(?:pth|gyp|gemspec)$|(?:AGENTS|CLAUDE|GEMINI)\.md$)/;
const INERT = /\.(?:txt|md|bak|orig|dat|bin|log|sample|example|disabled|tmp)$|(?:^|\/)[^./]+$/i;

/** Documents and pictures, which nothing runs. Markdown is obeyed only as a workflow or as an agent's instructions. */
const PASSIVE = /\.(?:mdx?|rst|txt|png|jpe?g|gif|svg|webp|ico)$/i;
const OBEYED =
  /(?:^|\/)(?:\.github\/(?:workflows|instructions|prompts|agents)|\.(?:claude|cursor|codex|gemini|windsurf|kiro))\/.*\.md$|(?:AGENTS|CLAUDE|GEMINI|copilot-instructions)\.md$/;

const roleOf = (path: string): string => ACTIVE.exec(path)?.[0].replace(/^\//, '') ?? '';

/** A payload can be committed under a harmless name, and then renamed to where it runs with no line added. A copy is new anywhere. */
export function takesNewRole({ oldPath, path, isCopy }: Pick<FileChange, 'oldPath' | 'path' | 'isCopy'>): boolean {
  if (oldPath === undefined) return false;
  if (isCopy) return true;
  return (roleOf(path) !== '' && roleOf(path) !== roleOf(oldPath)) || (INERT.test(oldPath) && !INERT.test(path));
}

const NO_BASE =
  'it is renamed or copied to where tools run it, and the patch lacks its content; scan it in a checkout that has the base';

/** The renamed file with all of its lines as added. */
export async function* asNewFile(change: ChangedFile): Changes {
  const { path, commit, addition } = change;
  // Of a diff in several parts, the last stands for all.
  const after = addition.part?.next ? undefined : await change.diff?.after?.();
  if (after) return yield* readWholeFile({ ...change, status: 'added' }, after);
  yield [change];
  const runs = roleOf(path) ? !PASSIVE.test(path) || OBEYED.test(path) : isSourceName(path);
  if (runs && !addition.part?.next) yield [{ ...unreadable(NO_BASE), path, commit }];
}
