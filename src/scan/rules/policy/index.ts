import { posix } from 'node:path';
import type { Settings } from '../../../config/schema.ts';
import type { TrustedFiles } from '../../../config/source.ts';
import type { Changes, FileChange } from '../../../git/change.ts';
import { pathMatcher } from '../../../text/globs.ts';
import { lazy } from '../../../text/memo.ts';
import type { Rule } from '../../rule.ts';
import { AGENT_INSTRUCTIONS } from '../patch/file-kind.ts';
import type { PolicyMatch } from './audit.ts';
import { CiAudit } from './ci.ts';
import { DependencyAudit } from './dependencies.ts';
import { gateLoosenedBy, installedPaths } from './gate.ts';
import { isRoutine, protectionUnder } from './protected.ts';
import { POLICY } from './rules.ts';
import { TestAudit } from './tests.ts';

export interface PolicyOptions {
  /** Reads the repository as it was before the change, where there is one. */
  base?: TrustedFiles | undefined;
  /** A pull request may be a person's, and the review lists its protected files itself. It gets only warnings. */
  forReview?: boolean;
}

const comparable = (path: string): string => path.normalize().toLowerCase();

/** What an agent may change, and what in its work a person should look at. */
export class Policy {
  readonly #options: PolicyOptions;
  readonly #base: TrustedFiles;
  readonly #isAllowed: (path: string) => boolean;
  readonly #isDenied: (path: string) => boolean;
  readonly #namedExactly: ReadonlySet<string>;
  readonly #protectionOf: ReturnType<typeof protectionUnder>;
  readonly #installed = lazy(() => installedPaths(this.#base));

  constructor(settings: Pick<Settings, 'policy' | 'review'> | undefined, options: PolicyOptions = {}) {
    const { allow, deny = [] } = (options.forReview ? undefined : settings?.policy) ?? {};
    this.#options = options;
    this.#base = options.base ?? (async () => undefined);
    this.#isAllowed = allow ? pathMatcher(allow) : () => true;
    this.#isDenied = pathMatcher(deny);
    this.#namedExactly = new Set(settings?.policy.allow?.map(comparable));
    this.#protectionOf = protectionUnder(settings);
  }

  /** Passes the changes on, and reports what they break. */
  async *watch(changes: Changes, report: (match: PolicyMatch) => void): Changes {
    const audits = [new TestAudit(), new CiAudit(), new DependencyAudit()];
    for await (const batch of changes) {
      for (const change of batch) {
        if (change.kind !== 'file' || change.plain || change.container !== undefined) continue;
        (await this.#judgePaths(change)).forEach(report);
        // The audits count lines, and these repeat lines that they have seen.
        if (!change.net && !change.rulesOnly) for (const audit of audits) await audit.see(change);
      }
      yield batch;
    }
    for (const audit of audits) audit.matches().forEach(report);
  }

  async #judgePaths(change: FileChange): Promise<PolicyMatch[]> {
    const { forReview } = this.#options;
    const matchOf = (rule: Rule, path: string, message?: string): PolicyMatch => {
      const confidence = forReview || rule === POLICY.protected ? 'suspect' : 'certain';
      return { rule, confidence, message, path, commit: change.commit, evidence: path };
    };
    const paths = [change.path, change.oldPath ?? []].flat().map((path) => posix.normalize(path));
    const matches = paths.flatMap((path) => {
      if (this.#isDenied(path)) return matchOf(POLICY.denied, path);
      return this.#isAllowed(path) ? [] : matchOf(POLICY.notAllowed, path);
    });
    const loosened = await gateLoosenedBy(change, this.#base, await this.#installed());
    if (loosened && !this.#namedExactly.has(comparable(loosened.path))) {
      matches.push(matchOf(POLICY.gate, loosened.path, `A file that guards this repository ${loosened.how}.`));
    }
    if (matches.length > 0 || forReview) return matches;
    return paths.filter((path) => this.#needsApproval(path, change)).map((path) => matchOf(POLICY.protected, path));
  }

  #needsApproval(path: string, change: FileChange): boolean {
    const protection = this.#protectionOf(path);
    // The patch rules have a warning of their own for an agent's instructions.
    return protection === 'built-in' ? !AGENT_INSTRUCTIONS.test(path) && !isRoutine(change) : protection === 'listed';
  }
}
