import { posix } from 'node:path';
import { SETTINGS_FOLDER } from '../../config/source.ts';
import type { Evidence } from '../../engine/task.ts';
import { maskSecrets } from '../../scan/secrets.ts';
import { decodeText } from '../../text/decode.ts';
import { matcherOf } from '../../text/globs.ts';
import { parseYaml } from '../../workflow/yaml.ts';
import type { Subject } from '../subject.ts';
import type { Sources } from './sources.ts';

/** @limit The project's guidance in one request of a review | The longest files are cut, and the model is told so. */
const MAX_GUIDANCE_BYTES = 16 * 1024;
/** @limit Files of guidance in one request of a review | Those of the deepest folders are left out. */
const MOST_FILES = 30;

const OF_THE_PROJECT = [`${SETTINGS_FOLDER}/project.md`, '.github/copilot-instructions.md', '.claude/CLAUDE.md'];
const OF_A_FOLDER = ['AGENTS.md', 'CLAUDE.md'];
const BY_PATH_FOLDER = '.github/instructions/';
const FRONT_MATTER = /^---[ \t]*\n([\s\S]*?)\n---[ \t]*(?:\n|$)/;
/** A symlink's blob is its target, and Claude Code includes a file as `@path`. */
const POINTER = /^@?([\w./-]+\.md)$/i;
/** Commas part the globs of `applyTo`, except those inside braces. */
const GLOB_SEPARATOR = /,(?![^{}]*\})/;

/** Every folder above these paths, from the root down. */
function foldersAbove(paths: readonly string[]): string[] {
  const folders = new Set(['.']);
  for (const path of paths) {
    for (let folder = posix.dirname(path); !folders.has(folder); folder = posix.dirname(folder)) folders.add(folder);
  }
  const depthOf = (folder: string): number => (folder === '.' ? 0 : folder.split('/').length);
  return [...folders].sort().sort((a, b) => depthOf(a) - depthOf(b));
}

/** Whether one of Copilot's path-specific files is meant for a review of these paths. */
function appliesTo(text: string, paths: readonly string[]): boolean {
  try {
    const header = parseYaml(FRONT_MATTER.exec(text)?.[1] ?? '');
    const listed = (key: string): string[] =>
      header
        .get(key)
        .scalars()
        .map((scalar) => scalar.text);
    const globs = listed('applyto')
      .flatMap((list) => list.split(GLOB_SEPARATOR))
      .map((glob) => glob.trim())
      .filter(Boolean);
    return !listed('excludeagent').includes('code-review') && paths.some(matcherOf(globs));
  } catch {
    return false;
  }
}

/** Short files stay whole, and the long ones share what is left. */
function withinBudget(texts: ReadonlyMap<string, string>): Map<string, string> {
  const cut = new Map(texts);
  const shortestFirst = [...texts].sort(([, a], [, b]) => Buffer.byteLength(a) - Buffer.byteLength(b));
  let room = MAX_GUIDANCE_BYTES;
  for (const [at, [path, text]] of shortestFirst.entries()) {
    const bytes = Buffer.from(text);
    const share = Math.min(bytes.length, Math.floor(room / (shortestFirst.length - at)));
    if (share < bytes.length) cut.set(path, `${bytes.toString('utf8', 0, share)}\n[The rest is not shown.]`);
    room -= share;
  }
  return cut;
}

/** What the project tells its agents about these paths. It comes from the base, so a change cannot write its own. */
export async function guidanceFor(
  { repository, base, settings }: Subject,
  paths: readonly string[],
  sources: Sources,
  isExcluded: (path: string) => boolean,
): Promise<Evidence[]> {
  const read = async (path: string): Promise<string> => {
    const bytes = isExcluded(path) ? undefined : await repository.blob(`${base}:${path}`);
    return bytes ? decodeText(bytes).replaceAll('\r\n', '\n').trim() : '';
  };
  const byPath = (await sources.paths(base, BY_PATH_FOLDER)).filter((path) => path.endsWith('.instructions.md'));
  const [root = [], ...deeper] = foldersAbove(paths).map((folder) =>
    OF_A_FOLDER.map((name) => posix.join(folder, name)),
  );
  const texts = new Map<string, string>();
  for (const named of [...OF_THE_PROJECT, ...root, ...byPath, ...deeper.flat()]) {
    const own = await read(named);
    const pointer = POINTER.exec(own)?.[1];
    const path = pointer === undefined ? named : posix.join(posix.dirname(named), pointer);
    const text = pointer === undefined ? own : path.startsWith('../') ? '' : await read(path);
    if (text === '' || (byPath.includes(named) && !appliesTo(text, paths))) continue;
    const masked = maskSecrets(text, settings.scan.secrets);
    if (![...texts.values()].includes(masked) && texts.set(path, masked).size === MOST_FILES) break;
  }
  const about = "The project's own guidance, as the base has it.";
  return [...withinBudget(texts)].map(([path, text]) => ({
    name: `guidance: ${path}`,
    text,
    about,
    stable: true,
    shared: true,
  }));
}
