import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { runCli } from '../../support/cli.ts';
import { addComment, commentsOf } from '../../support/github/comments.ts';
import { eventsOf, issueOf } from '../../support/github/issue-store.ts';
import { addIssue } from '../../support/github/issues.ts';
import { addLabels } from '../../support/github/labels.ts';
import { addCommit, addRelease, releasesOf } from '../../support/github/releases.ts';
import type { FakeGitHub } from '../../support/github/server.ts';
import { BOT, user } from '../../support/github/world.ts';
import { upkeep } from '../upkeep/support.ts';
import { DAY, Judge } from './judge.ts';
import { type Act, AFTER_A_CLOSING, AFTER_A_NOTICE, QUESTIONS, type Story, WHILE_WAITING } from './people.ts';

const PACKAGES = ['core', 'cli'];
const WRITE = /^(?!GET|POST \/graphql)/;

/** Years of a monorepo before the installation, and then days in which events are lost and sweeps fail or do not run. */
export class Simulation {
  readonly violations: string[] = [];
  readonly counts: Record<string, number> = {};
  readonly #stories: Story[] = [];
  readonly #world: ReturnType<typeof upkeep>;
  readonly #directory: string;
  readonly #random: () => number;
  /** What people will do, by the day. */
  readonly #plans = new Map<number, (() => void)[]>();
  readonly #events: object[] = [];
  #day = 0;
  #judgedEvents = 0;

  constructor(hub: FakeGitHub, seed: number, directory: string) {
    this.#world = upkeep(hub, '[lifecycle]\nlock_closed_after_days = 45');
    this.#directory = directory;
    const numbers = fc.sample(fc.noBias(fc.nat(999_999)), { seed, numRuns: 40_000 });
    this.#random = () => (numbers.pop() as number) / 1e6;
  }

  async run(days: number, issuesPerDay: number) {
    const { repo, hub, install } = this.#world;
    this.#liveBefore(12 * issuesPerDay);
    install();
    const judge = new Judge(repo);
    for (; this.#day < days; this.#day++) {
      const tomorrow = hub.clock.time + DAY;
      const acts = [
        ...Array.from({ length: issuesPerDay }, () => () => this.#open()),
        ...(this.#plans.get(this.#day) ?? []),
      ];
      for (const act of [...acts, () => this.#release()]) {
        hub.clock.advance({ seconds: 1 + Math.floor((this.#random() * 70_000) / (acts.length + 1)) });
        act();
        for (const payload of this.#events.splice(0)) await this.#event('issue_comment', payload);
      }
      hub.clock.time = tomorrow;
      if (this.#random() < 0.2) await this.#event('schedule', {});
      if (this.#random() < 0.15) this.#count('missed sweeps');
      else await this.#sweep(judge, this.#random() < 0.25);
    }
    this.counts.issues = this.#stories.length;
  }

  #count(what: string) {
    this.counts[what] = (this.counts[what] ?? 0) + 1;
  }

  #pick = <T>(items: readonly T[]): T => items[Math.floor(this.#random() * items.length)];

  #within(days: number, act: () => void) {
    const day = this.#day + 1 + Math.floor(this.#random() * days);
    this.#plans.set(day, [...(this.#plans.get(day) ?? []), act]);
  }

  /** One of these acts, if the issue is then still in the state that it suits. */
  #someone(acts: Record<string, Act>, story: Story, days: number, state = 'open') {
    const [name, act] = this.#pick(Object.entries(acts));
    const { repo } = this.#world;
    this.#within(days, () => {
      const issue = issueOf(repo, story.number);
      if (issue.state !== state || issue.locked) return;
      const say = (by: string, words: readonly string[]) => {
        const comment = addComment(repo, story.number, by, this.#pick(words));
        if (this.#random() < 0.5) this.#count('lost events');
        else this.#events.push({ action: 'created', issue, comment, sender: user(by) });
      };
      act({ repo, story, say });
      this.#count(name);
    });
  }

  #report(reporter = `reporter-${this.#stories.length % 7}`) {
    const story: Story = { number: addIssue(this.#world.repo, { by: reporter }).number, reporter };
    this.#stories.push(story);
    return story;
  }

  #ask(reporter?: string) {
    const { repo } = this.#world;
    const story = this.#report(reporter);
    addComment(repo, story.number, story.reporter, 'It happens every time.');
    repo.clock.advance({ minutes: 5 });
    addComment(repo, story.number, 'maintainer', this.#pick(QUESTIONS));
    addLabels(repo, story.number, 'maintainer', ['needs-info']);
    return Object.assign(story, { askedAt: repo.clock.time });
  }

  #labelAsFixed() {
    const story = Object.assign(this.#report(), { isLabelledFixed: true });
    addLabels(this.#world.repo, story.number, 'maintainer', ['fixed-in-next-release']);
  }

  /** Questions that nobody followed up, labels that nobody took off, and releases, up to the eve of the installation. */
  #liveBefore(count: number) {
    const { repo } = this.#world;
    const now = repo.clock.time;
    for (let at = count; at > 0; at--) {
      repo.clock.time = now - Math.ceil(1000 ** (at / count)) * DAY;
      if (at % 6 === 0) this.#labelAsFixed();
      else this.#ask();
      repo.clock.advance({ hours: 1 });
      addRelease(repo, `${this.#pick(PACKAGES)}@0.${releasesOf(repo).length}.0`);
    }
    repo.clock.time = now;
  }

  #open() {
    const roll = this.#random();
    if (roll < 0.04) return this.#ask(this.#pick(['maintainer', 'ghost']));
    if (roll < 0.06) return this.#labelAsFixed();
    if (roll < 0.3) return this.#fix();
    if (roll < 0.55) return this.#notice();
    const story = this.#ask();
    for (let acts = this.#pick([0, 0, 1, 1, 1, 2]); acts > 0; acts--) this.#someone(WHILE_WAITING, story, 29);
  }

  #notice() {
    const { repo, noticed } = this.#world;
    const original = this.#report().number;
    addLabels(repo, original, 'maintainer', ['bug']);
    const reporter = 'latecomer';
    const { number, notice: id } = noticed(original, { reporter });
    const story = { number, reporter, notice: { id, at: repo.clock.time, original } };
    this.#stories.push(story);
    for (let acts = this.#pick([0, 1, 1, 2]); acts > 0; acts--) this.#someone(AFTER_A_NOTICE, story, 6);
  }

  #fix() {
    const { repo, merge } = this.#world;
    const story = this.#report();
    const [name, title] = [this.#pick(PACKAGES), `Handle the case of issue ${story.number}`];
    const { commit, number: pull } = merge(`Fixes #${story.number}`, {
      title,
      paths: [`packages/${name}/src/index.js`],
    });
    const fix = { package: name, commit, pull, title, copies: [] as string[], isReverted: false };
    story.fix = fix;
    const roll = this.#random();
    if (roll < 0.3) {
      this.#within(4, () => {
        addCommit(
          repo,
          this.#pick([`Revert "${title} (#${pull})"\n\nThis reverts commit ${commit}.`, `revert: #${pull}`]),
        );
        fix.isReverted = true;
        this.#count('a fix is reverted');
      });
    } else if (roll < 0.55) {
      this.#within(3, () => {
        const { sha } = addCommit(
          repo,
          this.#pick([`${title}\n\n(cherry picked from commit ${commit})`, `[0.x] ${title} (#${pull})`]),
          { branch: '0.x' },
        );
        fix.copies.push(sha);
        addRelease(repo, `${name}@0.${releasesOf(repo).length}.1`, { commits: [sha] });
        this.#count('a fix is backported');
      });
    }
  }

  #release() {
    const { repo } = this.#world;
    if (this.#random() > 0.25) return;
    addRelease(
      repo,
      `${this.#pick(PACKAGES)}@1.${releasesOf(repo).length}.0`,
      this.#pick([{}, {}, {}, { prerelease: true }, { commits: [] }]),
    );
  }

  async #event(name: string, payload: object) {
    const GITHUB_EVENT_PATH = join(this.#directory, 'event.json');
    writeFileSync(GITHUB_EVENT_PATH, JSON.stringify(payload));
    const env = { ...this.#world.hub.env({ contents: 'read', issues: 'write' }), SALLYPORT_AI: 'off' };
    const { code, stderr } = await runCli(['issues', 'event'], {
      env: { ...env, GITHUB_EVENT_NAME: name, GITHUB_EVENT_PATH },
    });
    if (code !== 0) this.violations.push(`An event failed: ${stderr}`);
  }

  async #sweep(judge: Judge, withFaults: boolean) {
    const { hub, sweep } = this.#world;
    for (let fault = 0; withFaults && fault < 2; fault++) {
      hub.fail({
        on: this.#pick([WRITE, WRITE, /^GET .*(?:issues\/\d|commits|compare)/]),
        skip: Math.floor(this.#random() * 5),
        times: this.#pick([1, 1, 4]),
        when: this.#pick(['before', 'after'] as const),
        answer: this.#pick([502, 'drop', 'truncate', 403] as const),
      });
    }
    const { code, stderr } = await sweep();
    hub.faults.clear();
    this.#judgeWrites(judge);
    if (withFaults) return this.#count('sweeps with failures');
    this.#count('whole sweeps');
    if (code !== 0 || stderr) this.violations.push(`A sweep failed by itself: ${stderr}`);
    judge.sweeps.push(hub.clock.time);
    this.#judgeStates(judge);
    if (this.#day % 10 !== 0) return;
    const writes = hub.writes().length;
    const second = await sweep();
    if (hub.writes().length > writes) this.violations.push(`A second sweep wrote: ${second.stdout}`);
  }

  #complain(story: Story, what: string) {
    const said = commentsOf(this.#world.repo, story.number).map(
      ({ user: { login }, body }) => `${login}: ${body.slice(0, 60)}`,
    );
    this.violations.push(`On day ${this.#day}, #${story.number} ${what}: ${JSON.stringify({ ...story, said })}`);
  }

  #judgeWrites(judge: Judge) {
    const { repo } = this.#world;
    for (const { event, issue, actor } of eventsOf(repo).slice(this.#judgedEvents)) {
      const story = this.#stories.find(({ number }) => number === issue.number);
      if (!story || actor?.login !== BOT) continue;
      if (event === 'closed') {
        this.#count(`closed as ${issue.state_reason}`);
        if (!judge.mayClose(story)) this.#complain(story, `was closed as ${issue.state_reason}`);
        if (!story.fix) this.#someone(AFTER_A_CLOSING, story, 20, 'closed');
      } else if (event === 'reopened') {
        this.#count('reopened');
        if (!story.wantsReopening) this.#complain(story, 'was reopened');
        Object.assign(story, { isCaredFor: true, notice: undefined, wantsReopening: false });
      } else if (event === 'locked') this.#count('locked');
    }
    this.#judgedEvents = eventsOf(repo).length;
  }

  #judgeStates(judge: Judge) {
    const { repo } = this.#world;
    for (const story of this.#stories) {
      const isOpen = issueOf(repo, story.number).state === 'open';
      const posts = commentsOf(repo, story.number).filter(({ user: { login } }) => login === BOT);
      if (isOpen && judge.shouldBeClosed(story)) this.#complain(story, 'is still open');
      if (!isOpen && story.wantsReopening) this.#complain(story, 'is still closed');
      if (new Set(posts.map(({ body }) => body)).size < posts.length) this.#complain(story, 'has a comment twice');
      const isLeftAlone =
        judge.isInherited(story) || story.isLabelledFixed || ['ghost', 'maintainer'].includes(story.reporter);
      if (isLeftAlone && posts.length > 0) this.#complain(story, 'got a comment');
    }
  }
}
