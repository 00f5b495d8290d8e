import type { SecretShape } from '../config/secret-shapes.ts';
import { CONFIG_PATH } from '../config/source.ts';
import { UserError } from '../text/errors.ts';
import { allRules } from './catalog.ts';
import type { Finding } from './finding.ts';
import { KNOWN_SECRET } from './known-secrets.ts';
import { exposureRule } from './rules/secret/exposure.ts';

export interface Exception {
  /** A rule's id, or `secret/*`. */
  rule: string;
  /** A glob. */
  path?: string | undefined;
  fingerprint?: string | undefined;
  reason: string;
}

type Named = Pick<Finding, 'rule' | 'file' | 'path' | 'fingerprint'>;

export interface Exceptions {
  /** The settings file that holds them, as reports name it. */
  file: string;
  cover(finding: Named): boolean;
  /** As `cover`, but only by an exception that holds the fingerprint. */
  name(finding: Named): boolean;
}

export const NO_EXCEPTIONS: Exceptions = { file: CONFIG_PATH, cover: () => false, name: () => false };

/** A whole family can be lifted only for secrets, whose fixtures and test keys come in many shapes. */
const ALL_SECRETS = 'secret/*';

/** In place of a rule, this accepts a file that cannot be read, such as an encrypted archive. */
export const UNEXAMINED = 'unexamined';

export async function compileExceptions(
  exceptions: readonly Exception[],
  file = CONFIG_PATH,
  shapes: readonly SecretShape[] = [],
): Promise<Exceptions> {
  if (exceptions.length === 0) return NO_EXCEPTIONS;
  const [{ matcherOf }, { didYouMean }] = await Promise.all([import('../text/globs.ts'), import('../text/suggest.ts')]);
  const ids = [...allRules(), ...shapes.map(({ name }) => exposureRule(name))]
    .map(({ id }) => id)
    .concat(ALL_SECRETS, UNEXAMINED);
  // `allow --all` can write thousands, so those with a fingerprint are looked up and not tried in turn.
  const byFingerprint = new Map<string | undefined, Exceptions['cover'][]>();
  for (const { rule, path, fingerprint } of exceptions) {
    const id = rule.trim().toLowerCase();
    if (!ids.includes(id)) {
      const advice = didYouMean(rule, ids) ?? 'Run "sallyport rules" for the list.';
      throw new UserError(`An exception in ${file} names the unknown rule "${rule}".`, advice);
    }
    const covers = path === undefined ? () => true : matcherOf([path], { negatable: true });
    // A value that was named with --secret-env is a live secret, and no fixture.
    const names = (found: string): boolean =>
      id === ALL_SECRETS ? found.startsWith('secret/') && found !== KNOWN_SECRET.id : found === id;
    const tests = byFingerprint.get(fingerprint) ?? [];
    tests.push((finding) => names(finding.rule) && covers(finding.path ?? finding.file));
    byFingerprint.set(fingerprint, tests);
  }
  const filedUnder = (key: string | undefined, finding: Named): boolean =>
    byFingerprint.get(key)?.some((test) => test(finding)) ?? false;
  return {
    file,
    cover: (finding) => filedUnder(finding.fingerprint, finding) || filedUnder(undefined, finding),
    name: (finding) => filedUnder(finding.fingerprint, finding),
  };
}
