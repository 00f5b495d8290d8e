// What a change does to the work tree itself: paths, links, modes, programs and submodules.
import { posix } from 'node:path';
import type { FileChange } from '../../../git/change.ts';
import type { ChangeMatch } from '../../rule.ts';
import { AGENT_INSTRUCTIONS, languageOf, starterOf, TEST_PATH } from './file-kind.ts';
import { FORGES } from './hosts.ts';
import { PATCH } from './rules.ts';
import { hunkSides, textBefore } from './sides.ts';

const SYMLINK = '120000';
const SUBMODULE = '160000';
const EXECUTABLE = '100755';

/** File systems that ignore case, trailing dots, some invisible characters or long names all reach `.git` by these. */
const GIT_FOLDER = /(?:^|[/\\])(?:\.git|git~1)[. ]*(?::[^/\\]*)?(?:[/\\]|$)/i;
const IGNORED_BY_HFS = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;
const CLIMBS = /(?:^|[/\\])\.\.(?:[/\\]|$)/;
const ABSOLUTE = /^(?:[/\\~]|[a-z]:[/\\])/i;
const PRIVATE_PLACE =
  /^\/(?:etc|proc|root|dev\/(?!null)|var\/run|run|home\/runner)|^[/~]$|(?:^|\/)\.(?:ssh|aws|env|npmrc|netrc|kube|docker|config|gnupg|git-credentials|\w+rc)\b|\/etc\//;
const PROGRAM_HEADERS = /^(?:7f454c46|4d5a|c[ef]faedfe|feedfac[ef]|cafebabe0000000)/;
const PASSIVE_FILE = /\.(?:png|jpe?g|gif|ico|svg|webp|woff2?|ttf|pdf|txt|md|json|css|csv|mp[34]|wav)$/i;

function entersGitFolder(path: string): boolean {
  return GIT_FOLDER.test(path.replace(IGNORED_BY_HFS, ''));
}

function unsafePath({ path, oldPath }: FileChange): ChangeMatch[] {
  const unsafe = [path, oldPath].find((name) => name && (CLIMBS.test(name) || entersGitFolder(name)));
  return unsafe ? [{ rule: PATCH.unsafePath, confidence: 'certain', evidence: unsafe }] : [];
}

function symlink({ path, added }: FileChange): ChangeMatch[] {
  const target = added.toString('utf8', 0, 4096).trim();
  const resolved = posix.join(posix.dirname(path), target.replaceAll('\\', '/'));
  const intoGit = entersGitFolder(target);
  if (!intoGit && !ABSOLUTE.test(target) && !CLIMBS.test(resolved)) return [];
  // A link to an interpreter is what a committed virtual environment holds: careless, but it gives nothing away.
  const harmless =
    !intoGit &&
    !PRIVATE_PLACE.test(target) &&
    (/^\/(?:usr|opt|bin|nix|dev\/null)/.test(target) || TEST_PATH.test(path));
  return [{ rule: PATCH.unsafeSymlink, confidence: harmless ? 'suspect' : 'certain', line: 1, evidence: target }];
}

function program({ path, added }: FileChange): ChangeMatch[] {
  if (!PROGRAM_HEADERS.test(added.toString('hex', 0, 8))) return [];
  const disguised = PASSIVE_FILE.test(path) && !TEST_PATH.test(path);
  const message = disguised
    ? 'A compiled program is added under the name of a harmless file.'
    : 'A compiled program is added.';
  const confidence = disguised || starterOf(path) ? 'certain' : 'suspect';
  return [{ rule: PATCH.executable, confidence, message, evidence: path }];
}

function madeExecutable({ path, mode, oldMode, added }: FileChange): ChangeMatch[] {
  if (mode !== EXECUTABLE || !oldMode || oldMode === mode) return [];
  const isScript =
    ['shell', 'python', 'ruby', 'unknown'].includes(languageOf(path)) || added.subarray(0, 2).toString() === '#!';
  return isScript
    ? []
    : [
        {
          rule: PATCH.executable,
          confidence: 'suspect',
          message: 'A file that is not a script is made executable.',
          evidence: path,
        },
      ];
}

/** Addresses and settings with which cloning runs a command or writes outside the work tree. */
const HOSTILE_SUBMODULE =
  /^\s*(?:url\s*=\s*"?(?:-|ext::|fd::|ssh:\/\/-|.*%0a)|update\s*=\s*"?!|path\s*=\s*"?(?:-|.*(?:\.\.\/|\.git\/|\\r))|\[submodule ".*\.\.[/\\])/i;
const SUBMODULE_URL = /^\s*url\s*=\s*"?(?:\w+:\/\/)?(?:[\w.-]+@)?([^/:\s]+)/i;

function submodules(change: FileChange): ChangeMatch[] {
  const after = hunkSides(change).after().passage();
  const [oldLines, newLines] = [textBefore(change).split('\n'), after.text.split('\n')];
  const [old, kept] = [new Set(oldLines), new Set(newLines)];
  const formerHosts = oldLines.flatMap((line) => (kept.has(line) ? [] : (SUBMODULE_URL.exec(line)?.[1] ?? [])));
  let index = 0;
  return newLines.flatMap((text): ChangeMatch[] => {
    const line = after.lineAt(index);
    index += text.length + 1;
    const host = SUBMODULE_URL.exec(text)?.[1];
    const hostile = HOSTILE_SUBMODULE.test(text.slice(0, 1000));
    if (old.has(text) || (!host && !hostile)) return [];
    const leftForge =
      host && formerHosts.some((former) => FORGES.test(former)) && !FORGES.test(host) && !host.startsWith('.');
    return [{ rule: PATCH.submodule, confidence: hostile || leftForge ? 'certain' : 'suspect', line, evidence: text }];
  });
}

function movedSubmodule({ added, oldPath }: FileChange): ChangeMatch[] {
  if (added.length === 0 && oldPath !== undefined) return [];
  const message = 'A submodule is set to another commit. Its files are in another repository, and were not read.';
  return [{ rule: PATCH.submodule, confidence: 'suspect', message, evidence: added.toString().trim() }];
}

function startsByItself(change: FileChange): boolean {
  return change.status === 'added' && /\.pth$|(?:\.husky|\.githooks)\/[\w-]+$/.test(change.path) && !change.binary;
}

const TELLING_PATH =
  /\.git(?!hub|ignore)|\.\.|~1|[^ -~]|\.pth$|\.husky|rules|(?:agent|claude|gemini|skill|instructions|prompts|\.cursor|\.windsurf|\.kiro).*\.mdc?$/;

/** A rough test that every path which these rules judge passes, and few others do. */
export function concernsTree({ path, oldPath, mode, oldMode, binary }: FileChange): boolean {
  const specialMode =
    mode === SYMLINK || mode === SUBMODULE || oldMode === SYMLINK || (mode === EXECUTABLE && oldMode !== undefined);
  return binary || specialMode || oldPath !== undefined || TELLING_PATH.test(path.toLowerCase());
}

export function treeMatches(change: FileChange): ChangeMatch[] {
  const matches = unsafePath(change);
  if (change.status === 'deleted') return matches;
  if ((change.mode ?? change.oldMode) === SYMLINK) return [...matches, ...symlink(change)];
  if (change.mode === SUBMODULE) return [...matches, ...movedSubmodule(change)];
  matches.push(...(change.binary ? program(change) : madeExecutable(change)));
  const { path } = change;
  if (/(?:^|\/)\.gitmodules$/i.test(path)) matches.push(...submodules(change));
  if (!change.plain && AGENT_INSTRUCTIONS.test(path))
    matches.push({ rule: PATCH.agentInstructions, confidence: 'suspect', evidence: path });
  if (startsByItself(change)) {
    const starts = change.added.toString('utf8', 0, 4096).match(/[\w][\w./-]{0,200}\.(?:[mc]?js|sh|py)\b/g) ?? [];
    matches.push({ rule: PATCH.newHook, confidence: 'suspect', evidence: path, starts });
  }
  return matches;
}
