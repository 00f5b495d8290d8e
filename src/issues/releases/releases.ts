import type { Settings } from '../../config/schema.ts';
import { orMissing } from '../../github/errors.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { type Commit, Logs, readTipAt } from './commits.ts';
import { holdsCopy, mayUndo, revertIn } from './lineage.ts';
import { type Change, type Fix, readChange } from './merges.ts';
import { packageOf, packagesOf, WHOLE } from './packages.ts';

/** @limit Releases that a sweep reads, drafts and pre-releases included | Older ones close nothing. */
const MOST_RELEASES = 300;

export interface Release {
  tag: string;
  url: string;
  publishedAt: string;
  package: string;
}

/** The release that shipped something; nothing while there is none. */
export type Finding = Release | 'unclear' | undefined;

/** The final releases of a repository, and what they contain. Each thing is asked once. */
export class Releases {
  readonly #github: GitHubReader;
  readonly #folders: Settings['releases']['packages'];
  readonly #logs: Logs;
  readonly #comparisons = new Map<string, boolean>();
  readonly #changes = new Map<number, Change>();
  #all: Release[] | undefined;

  constructor(github: GitHubReader, { releases }: Settings) {
    this.#github = github;
    this.#folders = releases.packages;
    this.#logs = new Logs(github);
  }

  /** Oldest first. */
  async since(time: string): Promise<Release[]> {
    this.#all ??= (await this.#github.list('/repos/{owner}/{repo}/releases', {}, MOST_RELEASES))
      .flatMap(({ tag_name: tag, html_url: url, published_at: publishedAt, draft, prerelease }) => {
        const name = packageOf(tag, this.#github.repository);
        return publishedAt && !draft && !prerelease && name !== undefined
          ? [{ tag, url, publishedAt, package: name }]
          : [];
      })
      .sort((a, b) => a.publishedAt.localeCompare(b.publishedAt));
    return this.#all.filter(({ publishedAt }) => publishedAt >= time);
  }

  /** The commit that undid a fix on the default branch, or in the history of a tag. */
  async revertOf(fix: Fix, tag?: string): Promise<Commit | 'unclear' | undefined> {
    const log = await this.#logs.since(fix.mergedAt, tag);
    if (!log) return 'unclear';
    return log.some(mayUndo) ? revertIn(log, fix, await this.#change(fix)) : undefined;
  }

  /** From this time on, the release with which every package that the fixes changed has shipped them all. */
  async firstWith(fixes: readonly Fix[], time: string): Promise<Finding> {
    const later = await this.since(time);
    if (later.length === 0) return undefined;
    const packages = await this.#packagesOf(fixes);
    if (!packages) return 'unclear';
    const pending = new Set(packages);
    for (const release of later) {
      if (!pending.has(release.package) || !(await this.#shipsAll(release, fixes))) continue;
      pending.delete(release.package);
      if (pending.size === 0) return release;
    }
    return undefined;
  }

  /** For a label that names no commit: the first later release with all that the default branch held at that time. */
  async firstAfter(time: string): Promise<Finding> {
    const later = (await this.since(time)).filter(({ publishedAt }) => publishedAt > time);
    if (later.length === 0) return undefined;
    if (!(await this.#isOnePackage())) return 'unclear';
    const tip = await readTipAt(this.#github, time);
    for (const release of later) if (!tip || (await this.#contains(release, tip.sha))) return release;
    return undefined;
  }

  async #released(): Promise<string[]> {
    return [...new Set((await this.since('')).map((release) => release.package))];
  }

  async #isOnePackage(): Promise<boolean> {
    const [only = WHOLE, ...others] = await this.#released();
    return others.length === 0 && (only === WHOLE || this.#folders[only] === '.');
  }

  async #packagesOf(fixes: readonly Fix[]): Promise<string[] | undefined> {
    const released = await this.#released();
    if (await this.#isOnePackage()) return released;
    const paths: string[] = [];
    for (const fix of fixes) {
      const change = await this.#change(fix);
      if (!change.isComplete) return undefined;
      paths.push(...change.paths);
    }
    return packagesOf(paths, { repository: this.#github.repository, released, folders: this.#folders });
  }

  async #shipsAll(release: Release, fixes: readonly Fix[]): Promise<boolean> {
    for (const fix of fixes) {
      const log = (await this.#logs.since(fix.mergedAt, release.tag)) ?? [];
      const isThere =
        log.some(({ sha }) => sha === fix.commit) ||
        (log.length > 0 && holdsCopy(log, fix, await this.#change(fix))) ||
        (await this.#contains(release, fix.commit));
      if (!isThere || (await this.revertOf(fix, release.tag))) return false;
    }
    return true;
  }

  async #contains({ tag }: Release, commit: string): Promise<boolean> {
    const basehead = `${commit}...${tag}`;
    if (!this.#comparisons.has(basehead)) {
      const route = '/repos/{owner}/{repo}/compare/{basehead}';
      const comparison = await orMissing(this.#github.get(route, { basehead, per_page: 1 }));
      this.#comparisons.set(basehead, comparison?.status === 'ahead' || comparison?.status === 'identical');
    }
    return this.#comparisons.get(basehead) === true;
  }

  async #change({ pull }: Fix): Promise<Change> {
    const change = this.#changes.get(pull) ?? (await readChange(this.#github, pull));
    this.#changes.set(pull, change);
    return change;
  }
}
