import { Scanner, type ScannerOptions } from '../../../../src/scan/scanner.ts';
import { changeOf } from '../../../support/scan.ts';

export type Files = Record<string, string | { before: string; after: string }>;

/** Scans the files as one commit. */
export async function scanCommit(files: Files, options?: ScannerOptions) {
  const scanner = new Scanner(options);
  async function* changes() {
    yield Object.entries(files).map(([path, file]) =>
      typeof file === 'string' ? changeOf(path, file, {}) : changeOf(path, file.after, { before: file.before }),
    );
  }
  await scanner.scanChanges('change.patch', changes());
  return scanner.report();
}

export async function blockedBy(files: Files, options?: ScannerOptions) {
  const { findings } = await scanCommit(files, options);
  return [...new Set(findings.filter(({ confidence }) => confidence === 'certain').map(({ rule }) => rule))];
}
