// How much of a changed file a model gets. The author chooses a file's name, so added code is shown whatever it is
// called, unless the settings spare it or it is in our own copy of the action.
import { isActionCode } from '../config/action-paths.ts';
import type { FileChange, Hunk } from '../git/change.ts';

/** A small change costs little to show, whatever it is. */
const SMALL_ADDITION_BYTES = 8 * 1024;
/** With its removed lines and context: to delete a bundle adds nothing, yet would fill dozens of requests. */
const SMALL_DIFF_LENGTH = 64 * 1024;
/** @limit Characters that a model gets of an old line in a large minified file | It is cut; added lines never are. */
const OLD_LINE_CHARACTERS = 2000;

const LOCK_FILE =
  /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|packages\.lock\.json|go\.sum|(?:yarn|bun|deno|Cargo|poetry|uv|pdm|Pipfile|Gemfile|composer|flake|mix|pubspec|Podfile)\.lock)$/;
const SOURCE_MAP = /\.(?:[cm]?js|css)\.map$/;
const GENERATED_CODE = /\.(?:min\.[cm]?js|min\.css|pb\.go)$|_pb2\.py$/;

export const CUT_MARK = ' [the rest of this line is not shown]';

/** What stands in for the lines of a file that is only named. */
export const NOTES = {
  container: '(an archive or a packed document: its members follow or precede it)',
  binary: '(binary content, not shown)',
  spared: '(a large file that the settings keep from you: the rules have read it)',
  action: "(minified code in the repository's copy of Sallyport: the rules have read it, and a person must approve it)",
  'source map': '(a large source map, which is data: the rules have read it, and it is not shown)',
  removed: '(a large generated file or lock file, of which nothing is left)',
};

/** `lines` is the whole diff, `new lines` cuts the long old ones, and `packages` lists what a lock file's change does. */
export type Presentation = 'lines' | 'new lines' | 'packages' | keyof typeof NOTES;

/** Whether the maintainers' settings keep a file from the model. */
export type Spared = (change: FileChange) => boolean;

function isLarge(change: FileChange): boolean {
  if (change.added.length > SMALL_ADDITION_BYTES) return true;
  const lines = change.hunks().flatMap((hunk) => hunk.lines);
  return lines.reduce((length, line) => length + line.length, 0) > SMALL_DIFF_LENGTH;
}

function isSourceMap({ added }: FileChange): boolean {
  try {
    return typeof JSON.parse(added.toString()).mappings === 'string';
  } catch {
    return false;
  }
}

export function presentationOf(change: FileChange, isSpared?: Spared): Presentation {
  const { path, oldPath = path, opened, binary } = change;
  if (binary) return opened ? 'container' : 'binary';
  if (isSpared?.(change) && isLarge(change)) return 'spared';
  // An upgrade rewrites megabytes, more than a budget pays for. The policy reports every change to these files.
  if ([path, oldPath].every(isActionCode) && isLarge(change)) return 'action';
  if (![LOCK_FILE, SOURCE_MAP, GENERATED_CODE].some((name) => name.test(path)) || !isLarge(change)) return 'lines';
  if (change.added.length === 0 && change.hunks().every(({ newStart }) => newStart === 0)) return 'removed';
  if (LOCK_FILE.test(path)) return 'packages';
  return SOURCE_MAP.test(path) && isSourceMap(change) ? 'source map' : 'new lines';
}

/** A minified file is one line, so its diff would otherwise cost twice the file. */
export function withOldLinesCut(hunk: Hunk): Hunk {
  const cut = (line: string): string =>
    line[0] === '+' || line.length <= OLD_LINE_CHARACTERS ? line : line.slice(0, OLD_LINE_CHARACTERS) + CUT_MARK;
  return { ...hunk, lines: hunk.lines.map(cut) };
}
