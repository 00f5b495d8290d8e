import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isGap } from '../git/change.ts';
import type { Repository } from '../git/repository.ts';
import { readFileSafely } from '../read/open.ts';
import type { Finding, Report, Unexamined } from '../scan/finding.ts';
import { INSTALL } from '../scan/installation-rules.ts';
import { RECORD_PATH } from '../setup/record.ts';
import { UserError } from '../text/errors.ts';
import { makeTemporaryFolder, removeTemporaryFolder } from '../text/temporary.ts';
import { type CheckOptions, type CheckResult, checkRepository } from './check.ts';

/** Every file that a check may read. */
const RELEVANT =
  /^\.(?:github|claude|codex|gemini|cursor)\/|(?:^|\/)(?:action\.ya?ml|Dockerfile)$|^(?:docs\/)?[^/]+\.(?:md|txt|json)$/i;
const REGULAR_FILE = /^100\d{3} blob ([\da-f]+)\t(.+)$/s;

export interface ChangeResult extends CheckResult {
  /** Findings and unexamined files that the base has too, and that the report leaves out. */
  inherited: number;
}

async function writeRevision(repository: Repository, revision: string, folder: string): Promise<void> {
  await mkdir(join(folder, '.github'));
  for (const entry of (await repository.git.text(['ls-tree', '-r', '-z', '--full-tree', revision])).split('\0')) {
    const [, id, path = ''] = REGULAR_FILE.exec(entry) ?? [];
    // git never writes ".." into a tree, but does not refuse to list one.
    const content = id && RELEVANT.test(path) && !path.split(/[/\\]/).includes('..') && (await repository.blob(id));
    if (!content) continue;
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content);
  }
}

function contentOf(root: string, path: string): string {
  const bytes = readFileSafely(join(root, path), { within: root, maxBytes: 64 * 1024 * 1024 });
  return isGap(bytes) ? bytes.reason : bytes.toString('latin1');
}

/** Each earlier item excuses one later one, so a second copy of an old mistake is new. */
function without<Item>(items: readonly Item[], earlier: readonly Item[], keyOf: (item: Item) => string): Item[] {
  const left = new Map<string, number>();
  for (const key of earlier.map(keyOf)) left.set(key, (left.get(key) ?? 0) + 1);
  return items.filter((item) => {
    const count = left.get(keyOf(item)) ?? 0;
    left.set(keyOf(item), count - 1);
    return count <= 0;
  });
}

/** An upgrade is checked by the version before it, which cannot know the new templates. */
function allowingUpgrade(finding: Finding): Finding {
  if (![INSTALL.changedFile.id, INSTALL.missingFile.id].includes(finding.rule)) return finding;
  return { ...finding, confidence: 'suspect', message: `${finding.message} This change replaces Sallyport itself.` };
}

function introduced(after: Report, before: Report, isSame: (path: string) => boolean, isUpgrade: boolean): Report {
  const gapKey = ({ file, reason }: Unexamined): string => `${file}\0${reason}`;
  const findings = without(after.findings, before.findings, ({ fingerprint, confidence }) => fingerprint + confidence);
  return {
    ...after,
    findings: isUpgrade ? findings.map(allowingUpgrade) : findings,
    unexamined: without(
      after.unexamined,
      before.unexamined.filter(({ file }) => isSame(file)),
      gapKey,
    ),
  };
}

/** Checks the working tree, and reports what it has that the commit `base` does not. */
export async function checkChange(
  repository: Repository,
  base: string,
  options: CheckOptions & Required<Pick<CheckOptions, 'settings'>>,
): Promise<ChangeResult> {
  const after = await checkRepository(repository.git.context.cwd, options);
  const folder = makeTemporaryFolder('sallyport-base-');
  try {
    await writeRevision(repository, base, folder);
    const before = await checkRepository(folder, { ...options, github: undefined }).catch((error: unknown) => {
      // A base that cannot be checked excuses nothing, and the change may be what mends it.
      if (error instanceof UserError) return undefined;
      throw error;
    });
    const buildIn = (root: string): string | undefined => /"build": ?"\w+"/.exec(contentOf(root, RECORD_PATH))?.[0];
    const isUpgrade = buildIn(folder) !== undefined && buildIn(folder) !== buildIn(after.root);
    const isSame = (path: string): boolean => contentOf(folder, path) === contentOf(after.root, path);
    const report = before ? introduced(after.report, before.report, isSame, isUpgrade) : after.report;
    const sizeOf = ({ findings, unexamined }: Report): number => findings.length + unexamined.length;
    return { ...after, report, inherited: sizeOf(after.report) - sizeOf(report) };
  } finally {
    removeTemporaryFolder(folder);
  }
}
