// The people of the simulation. Their habits follow public issue timelines, those of rust-lang/rust up to 2015 and of
// bitcoin-core/gui: a third of the answers to a maintainer's question come from someone other than the reporter, titles
// are changed, and bots comment. Their words are made up.
import { addComment, commentsOf } from '../../support/github/comments.ts';
import { editComment, editIssue } from '../../support/github/issue-graph.ts';
import { issueOf } from '../../support/github/issue-store.ts';
import { assignIssue } from '../../support/github/issues.ts';
import { addLabels } from '../../support/github/labels.ts';
import { addReaction } from '../../support/github/reactions.ts';
import type { Repo } from '../../support/github/world.ts';

/** What people did to an issue and meant by it. The judge reads this, and never the product's markers. */
export interface Story {
  number: number;
  reporter: string;
  /** The latest question to the reporter. */
  askedAt?: number;
  /** Someone answered, or showed in another way that the issue matters to them. */
  isCaredFor?: boolean;
  notice?: { id: number; at: number; original: number; isDisputed?: boolean; isExplained?: boolean };
  fix?: { package: string; commit: string; pull: number; title: string; copies: string[]; isReverted?: boolean };
  /** A maintainer said by a label, with no commit, that it is fixed. */
  isLabelledFixed?: boolean;
  /** The reporter wrote after a closing, and wants the issue back. */
  wantsReopening?: boolean;
}

interface Scene {
  repo: Repo;
  story: Story;

  /** Comments, and sends the event unless it is lost. */
  say(by: string, words: readonly string[]): void;
}

export type Act = (scene: Scene) => void;

export const QUESTIONS = [
  'Which version is this?',
  'Could you attach the log',
  "I can't reproduce it. What does your config look like?",
];
const ANSWERS = [
  '2.4 on Debian',
  'Log attached.',
  'Thanks, will check tomorrow.\n\nOn Mon, 1 Mar 2027, Ann wrote:\n\n> Which version?',
];
const ME_TOO = ['Same here on Windows.', '+1', 'We hit this at work too, here is our config.'];
const TAKING_ON = [
  'Reproduced, thanks.',
  "I'll dig into it after the release. Is it new in 2.4?",
  'The cache key ignores the locale.',
];
const THANKS = ['Thanks!', 'Ah, missed that one, sorry for the noise.', 'Makes sense, thank you for the pointer 🙏'];
const AGREEMENTS = ['Yep, same root cause.', 'Agreed.', 'Confirmed as a duplicate.'];
const EXPLANATIONS = ['Confirmed as a duplicate, the stack is identical.', 'Agreed, both come from the lexer.'];
const OBJECTIONS = [
  'Thanks, but that one is about macOS.',
  'Mine crashes on start.',
  'Are you sure?',
  'Thanks, this is a new one.',
  '/assistant not-duplicate\nMine is in the exporter.',
  'The other trace ends in the parser.',
];

/** Any word or edit on an open issue is a sign of life, and disputes a notice unless it agrees with it. */
function care({ story }: Scene, { disputes = true } = {}) {
  story.isCaredFor = true;
  if (story.notice && disputes) story.notice.isDisputed = true;
}

const saying =
  (by: (story: Story) => string, words: readonly string[], disputes = true): Act =>
  (scene) => {
    scene.say(by(scene.story), words);
    care(scene, { disputes });
  };

const doing =
  (act: (repo: Repo, story: Story) => unknown): Act =>
  (scene) => {
    act(scene.repo, scene.story);
    care(scene);
  };

const reporter = ({ reporter: login }: Story) => login;
const assigning = doing((repo, { number }) => assignIssue(repo, number, 'maintainer', ['maintainer']));
const otherBot: Act = ({ repo, story }) => {
  addComment(repo, story.number, 'stale[bot]', 'This has seen no activity lately.');
  addLabels(repo, story.number, 'stale[bot]', ['inactive']);
};

export const WHILE_WAITING: Record<string, Act> = {
  'the reporter answers': saying(reporter, ANSWERS),
  'a colleague answers': saying(() => 'colleague', ANSWERS),
  'a bystander has it too': saying(() => 'bystander', ME_TOO),
  'the reporter edits the body': doing((repo, story) =>
    editIssue(repo, story.number, story.reporter, { body: 'Version 2.4' }),
  ),
  'the reporter edits the title': doing((repo, story) =>
    editIssue(repo, story.number, story.reporter, { title: 'On 2.4' }),
  ),
  'the reporter edits a comment': doing((repo, { number }) =>
    editComment(repo, number, commentsOf(repo, number)[0].id, 'Edit: 2.4'),
  ),
  'a maintainer says that it is real': saying(() => 'maintainer', TAKING_ON),
  'a maintainer assigns it': assigning,
  'a maintainer sets a milestone': doing((repo, { number }) =>
    Object.assign(issueOf(repo, number), { milestone: { number: 999, title: 'Next' } }),
  ),
  'a crowd upvotes it': doing((repo, { number }) => Object.assign(issueOf(repo, number), { reactions: { '+1': 140 } })),
  'a maintainer asks again': ({ repo, story, say }) => {
    say('maintainer', QUESTIONS);
    story.askedAt = repo.clock.time;
  },
  'another bot calls it stale': otherBot,
};

export const AFTER_A_NOTICE: Record<string, Act> = {
  'the reporter thanks': saying(reporter, THANKS, false),
  'a maintainer agrees': saying(() => 'maintainer', AGREEMENTS, false),
  'a maintainer agrees and explains': (scene) => {
    saying(() => 'maintainer', EXPLANATIONS, false)(scene);
    if (scene.story.notice) scene.story.notice.isExplained = true;
  },
  'the reporter gives it a new title': doing((repo, story) =>
    editIssue(repo, story.number, story.reporter, { title: 'Only in the exporter' }),
  ),
  'the reporter objects': saying(reporter, OBJECTIONS),
  'a colleague objects': saying(() => 'colleague', OBJECTIONS),
  'the reporter gives a thumbs down': doing((repo, story) =>
    addReaction(repo, story.notice?.id ?? 0, story.reporter, '-1'),
  ),
  'a maintainer assigns it': assigning,
  'another bot comments': otherBot,
};

export const AFTER_A_CLOSING: Record<string, Act> = {
  'the reporter comes back': ({ story, say }) => {
    say(story.reporter, story.notice ? OBJECTIONS : ANSWERS);
    story.wantsReopening = true;
  },
  'someone is polite': ({ story, say }) => say(story.notice ? story.reporter : 'bystander', THANKS),
};
