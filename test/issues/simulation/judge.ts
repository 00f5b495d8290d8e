import { issueOf } from '../../support/github/issue-store.ts';
import { releasesOf } from '../../support/github/releases.ts';
import type { Repo } from '../../support/github/world.ts';
import type { Story } from './people.ts';

export const DAY = 86_400_000;
const dayOf = (time: number) => Math.floor(time / DAY);

/** Says from people's acts alone what may be closed, and what should have been by now. */
export class Judge {
  readonly #repo: Repo;
  readonly #installedAt: number;
  /** The times of the sweeps that met no failure. */
  readonly sweeps: number[] = [];

  constructor(repo: Repo) {
    this.#repo = repo;
    this.#installedAt = repo.clock.time;
  }

  /** The first release of the fixed package that holds the fix. */
  releaseOf({ fix }: Story) {
    return releasesOf(this.#repo).find(
      ({ tag_name, prerelease, commits }) =>
        fix &&
        !fix.isReverted &&
        !prerelease &&
        tag_name.startsWith(`${fix.package}@`) &&
        [fix.commit, ...fix.copies].some((sha) => commits.includes(sha)),
    );
  }

  isInherited({ askedAt }: Story) {
    return askedAt !== undefined && dayOf(askedAt) + 15 < dayOf(this.#installedAt);
  }

  /** Nobody but a reporter who can still answer was ever meant to act. */
  isSilent(story: Story) {
    const canAnswer = story.reporter !== 'ghost' && story.reporter !== 'maintainer';
    return story.askedAt !== undefined && canAnswer && !story.isCaredFor && !this.isInherited(story);
  }

  mayClose(story: Story) {
    const { state_reason, milestone, duplicateOf } = issueOf(this.#repo, story.number);
    const { askedAt = 0, notice } = story;
    const now = this.#repo.clock.time;
    if (state_reason === 'completed') return milestone !== null && milestone.title === this.releaseOf(story)?.tag_name;
    if (state_reason === 'not_planned') return this.isSilent(story) && dayOf(now) - dayOf(askedAt) >= 30;
    return notice !== undefined && !notice.isDisputed && now - notice.at >= 7 * DAY && duplicateOf === notice.original;
  }

  /** Asked after a sweep without failures. */
  shouldBeClosed(story: Story) {
    const { askedAt = 0, notice } = story;
    const now = this.#repo.clock.time;
    // Without a model, an explanation cannot be told from an objection, so that issue may stay open.
    if (notice) return !notice.isDisputed && !notice.isExplained && now - notice.at >= 7 * DAY;
    if (!this.isSilent(story)) return this.releaseOf(story) !== undefined;
    // The reporter gets fifteen days from the first sweep that could remind them.
    const reminded = this.sweeps.find((time) => dayOf(time) >= dayOf(askedAt) + 15);
    return reminded !== undefined && dayOf(now) >= dayOf(reminded) + 15;
  }
}
