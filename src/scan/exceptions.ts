import { CONFIG_PATH, settingsFrom, type TrustedFiles } from '../config/source.ts';
import { UserError } from '../text/errors.ts';
import { allRules } from './catalog.ts';
import type { Finding } from './finding.ts';

export interface Exception {
  rule: string;
  /** A glob. */
  path?: string | undefined;
  fingerprint?: string | undefined;
  reason: string;
}

/** Whether trusted settings excuse a finding. */
export type Exceptions = (finding: Pick<Finding, 'rule' | 'file' | 'path' | 'fingerprint'>) => boolean;

export const NO_EXCEPTIONS: Exceptions = () => false;

export async function compileExceptions(exceptions: readonly Exception[]): Promise<Exceptions> {
  if (exceptions.length === 0) return NO_EXCEPTIONS;
  const [{ default: picomatch }, { didYouMean }] = await Promise.all([
    import('picomatch'),
    import('../text/suggest.ts'),
  ]);
  const ids = allRules().map(({ id }) => id);
  const tests = exceptions.map(({ rule, path, fingerprint }): Exceptions => {
    const id = rule.trim().toLowerCase();
    if (!ids.includes(id)) {
      const advice = didYouMean(rule, ids) ?? 'Run "sallyport rules" for the list.';
      throw new UserError(`An exception names the unknown rule "${rule}".`, advice);
    }
    const covers = picomatch(path?.replace(/\/$/, '/**') ?? '**', { dot: true, flags: 's' });
    return (finding) =>
      finding.rule === id &&
      (fingerprint === undefined || finding.fingerprint === fingerprint) &&
      (path === undefined || covers(finding.path ?? finding.file));
  });
  return (finding) => tests.some((test) => test(finding));
}

/** Loads the settings' schema only if there are settings: a plain scan must start fast. */
export async function loadExceptions(files: TrustedFiles): Promise<Exceptions> {
  const text = await files(CONFIG_PATH);
  if (text === undefined) return NO_EXCEPTIONS;
  return compileExceptions((await settingsFrom(text, files)).scan.exceptions);
}
