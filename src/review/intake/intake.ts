import type { ReviewSettings } from '../../config/review.ts';
import { AGENT_NOTICE, proposalBranch } from '../../gate/proposal-files.ts';
import type { Commit } from '../../git/repository.ts';
import { hasName } from '../../github/issues.ts';
import { readInbound } from '../../markdown/inbound.ts';
import { readDiff } from '../../read/git.ts';
import { maskSecrets } from '../../scan/secrets.ts';
import type { Problem } from '../result.ts';
import type { Outline, Proposal, Subject } from '../subject.ts';
import { isAutomated } from './agents.ts';
import { checkAssembledFile, checkCharacters, checkCompanions } from './conventions.ts';
import { checkDisclosure } from './disclosure.ts';
import { checkSignOff } from './sign-off.ts';
import { checkSpec, namedSpecs, type Spec } from './spec.ts';
import { codeList } from './words.ts';

const LANE_WITHOUT_SPEC = 'chore';

export interface Intake {
  problems: Problem[];
  /** The description as a reader sees it. */
  description: string;
  specs: Spec[];
}

export function isAdmittedBot({ bots }: ReviewSettings, author: string | undefined): boolean {
  return author !== undefined && hasName(bots, author);
}

function checkLane(lanes: readonly string[], chosen: readonly string[]): Problem[] {
  if (chosen.length === 1) return [];
  if (chosen.length > 1) {
    return [{ check: 'lane', message: `It has several lane labels: ${codeList(chosen)}.`, fix: 'Keep exactly one.' }];
  }
  const fix = `A maintainer adds one of ${codeList(lanes)}.`;
  return [{ check: 'lane', message: 'It has no lane label yet.', fix, forMaintainer: true }];
}

function checkFlood({ max_open_prs_per_author: most }: ReviewSettings, { openPulls = 0 }: Proposal): Problem[] {
  if (most === 0 || openPulls <= most) return [];
  const message = `Its author has ${openPulls} open pull requests, and the limit is ${most}.`;
  return [{ check: 'flood', message, fix: 'Finish or close some of the others, then edit this description.' }];
}

/** The commits that the gate published: its branch is named after the last of them. People may have added more. */
function proposedCommits({ commits }: Outline, { branch }: Proposal): Commit[] {
  return commits.slice(0, commits.findIndex(({ id }) => proposalBranch(id) === branch) + 1);
}

/** Every problem of a pull request at once. It asks no model. */
export async function runIntake(subject: Subject, proposal: Proposal, outline: Outline): Promise<Intake> {
  const settings = subject.settings.review;
  const { lanes, require_spec, conventions } = settings;
  const body = readInbound(proposal.body);
  const specs = await namedSpecs(subject, outline, body);
  if (subject.skipsIntake) return { problems: [], description: body.visible, specs };
  const isBot = isAdmittedBot(settings, proposal.author);
  // The gate says itself that an agent wrote the change, and has nobody to sign it off or to choose a lane.
  const isGates = proposal.isOurs === true && body.visible.includes(AGENT_NOTICE);
  const proposed = new Set(isGates ? proposedCommits(outline, proposal) : []);
  const isExempt = (commit: Commit): boolean =>
    proposed.has(commit) || ((isBot || isGates) && isAutomated(commit.author));
  const signOff = settings.require_signoff ? checkSignOff(outline, proposal.author, isExempt) : [];

  const chosen = lanes.filter((lane) => hasName(proposal.labels, lane));
  const needsLane = lanes.length > 0 && !(isGates && chosen.length === 0);
  // Until the lane is settled, what it might excuse is not asked for.
  const isExcused = (exempt: readonly string[]): boolean =>
    needsLane && (chosen.length !== 1 || chosen.some((lane) => hasName(exempt, lane)));
  const ownCommits = outline.commits.filter(({ parents }) => parents.length < 2);
  const problems = isBot
    ? signOff
    : [
        ...(settings.require_disclosure && !isGates ? checkDisclosure(body, ownCommits, proposal.author) : []),
        ...signOff,
        ...(needsLane ? checkLane(lanes, chosen) : []),
        ...(require_spec && !isExcused([LANE_WITHOUT_SPEC]) ? checkSpec(settings, outline, specs) : []),
        ...checkFlood(settings, proposal),
        ...(isExcused(conventions.exempt_lanes) ? [] : checkCompanions(conventions, outline.touched)),
        ...checkAssembledFile(conventions, outline.touched),
        ...(await checkCharacters(conventions, readDiff(subject.repository, outline.mergeBase, subject.head))),
      ];
  const masked = problems.map((problem) => ({
    ...problem,
    message: maskSecrets(problem.message, subject.settings.scan.secrets),
  }));
  return { problems: masked, description: body.visible, specs };
}
