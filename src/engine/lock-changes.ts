import type { FileChange } from '../git/change.ts';
import { type Locked, readLockFile } from './lock-files.ts';
import { sideOf } from './masked-hunks.ts';

function grouped(entries: readonly Locked[]): Map<string, Locked[]> {
  const byName = new Map<string, Locked[]>();
  for (const entry of entries) byName.set(entry.name, [...(byName.get(entry.name) ?? []), entry]);
  return byName;
}

const sourceOf = ({ source }: Locked): string => source || 'the usual registry';

function lineFor(entry: Locked, earlier: readonly Locked[], later: readonly Locked[]): string | undefined {
  const { name, version, source, checksum, hasInstallScript } = entry;
  const sameVersion = earlier.filter((old) => old.version === version);
  const script = hasInstallScript && !earlier.some((old) => old.hasInstallScript) ? ', with a new install script' : '';
  const [previous] = sameVersion.length > 0 ? sameVersion : earlier;
  if (!previous) return `added ${name} ${version}${source && ` from ${source}`}${script}`;
  if (!(sameVersion.length > 0 ? sameVersion : earlier).some((old) => old.source === source)) {
    return `re-sourced ${name} ${version} from ${sourceOf(previous)} to ${sourceOf(entry)}${script}`;
  }
  if (sameVersion.length === 0) {
    const replaced = earlier.filter((old) => !later.some((other) => other.version === old.version));
    const versions = [...new Set(replaced.map((old) => old.version))].join(', ');
    return versions
      ? `updated ${name} ${versions} to ${version}${script}`
      : `added ${name} ${version}, a further version${script}`;
  }
  if (!sameVersion.some((old) => old.checksum === checksum))
    return `re-sourced ${name} ${version}: its checksum differs${script}`;
  return script ? `changed ${name} ${version}${script}` : undefined;
}

/** One line for each package that differs, those with another source first. */
export function packageChanges(before: readonly Locked[], after: readonly Locked[]): string[] {
  const [old, now] = [grouped(before), grouped(after)];
  const lines = after.flatMap((entry) => lineFor(entry, old.get(entry.name) ?? [], now.get(entry.name) ?? []) ?? []);
  const isKept = ({ name, version }: Locked): boolean => {
    const later = now.get(name) ?? [];
    return later.some(
      (other) => other.version === version || !old.get(name)?.some((was) => was.version === other.version),
    );
  };
  const removed = before.filter((entry) => !isKept(entry)).map(({ name, version }) => `removed ${name} ${version}`);
  const isResourced = (line: string): number => Number(line.startsWith('re-sourced'));
  return [...new Set([...lines, ...removed])].sort((a, b) => isResourced(b) - isResourced(a));
}

/** For a lock file that we cannot read: its lines that the other side lacks. */
function lineChanges(before: string, after: string): string[] {
  const [old, now] = [new Set(before.split(/\r?\n/)), new Set(after.split(/\r?\n/))];
  return [
    ...[...now].filter((line) => !old.has(line)).map((line) => `added the line ${line.trim()}`),
    ...[...old].filter((line) => !now.has(line)).map((line) => `removed the line ${line.trim()}`),
  ];
}

/** What a change does to a lock file that is too large to show. A patch without its base gives only lines. */
export async function describeLockChange(change: FileChange): Promise<string[]> {
  const versions = await change.versions();
  if (!versions) return lineChanges(sideOf(change.hunks(), '+'), sideOf(change.hunks(), '-'));
  const { before, after } = versions;
  const [earlier, later] = [readLockFile(change.path, before), readLockFile(change.path, after)];
  const lines = earlier && later?.length ? packageChanges(earlier, later) : lineChanges(before, after);
  return lines.length > 0 ? lines : ['No package, version, source or checksum differs.'];
}
