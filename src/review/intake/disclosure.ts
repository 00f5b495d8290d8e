import type { Commit } from '../../git/repository.ts';
import type { Inbound } from '../../markdown/inbound.ts';
import type { Problem } from '../result.ts';
import { DISCLOSURE } from '../workflows.ts';
import { isAgentLogin, isByAgent } from './agents.ts';
import { codeList, shortId } from './words.ts';

type Authorship = keyof typeof DISCLOSURE;

const FENCE = /^\s{0,80}(?:(?:-|\d{1,9}\.) ){0,20}(`{3,})/;
/** "Authored" is the wording of ASDD's own template. */
const TICKED_BOX =
  /^ ?(?:-|\d{1,9}\.) \[x\] (?:written|authored(?: or co-authored)?) by (?:a (human)|an AI agent under human direction)\b/i;
const AGENT_TRAILER = /^Agent:[ \t]*\S/im;
const TRAILER_FORM = 'Agent: NAME (automated, instructed-by: HANDLE)';

function* linesOutsideCode(visible: string): Generator<string> {
  let open = '';
  for (const line of visible.split('\n')) {
    const [, fence] = FENCE.exec(line) ?? [];
    if (open) open = line.trim() === open ? '' : open;
    else if (fence) open = fence;
    else yield line;
  }
}

export function tickedBoxes(visible: string): Authorship[] {
  return [...linesOutsideCode(visible)].flatMap((line) => {
    const box = TICKED_BOX.exec(line.replace(/\s+/g, ' '));
    return box ? [box[1] ? 'human' : 'agent'] : [];
  });
}

const hasTrailer = ({ message }: Commit): boolean => AGENT_TRAILER.test(message);
const namesAgent = (commit: Commit): boolean => hasTrailer(commit) || isByAgent(commit);
const problem = (message: string, fix: string): Problem[] => [{ check: 'disclosure', message, fix }];

function checkHumanBox(commits: readonly Commit[], opener: string | undefined): Problem[] {
  const fix = `Tick "${DISCLOSURE.agent}".`;
  if (isAgentLogin(opener)) return problem('The disclosure names a human, but an agent opened this pull request.', fix);
  const ids = codeList(commits.filter(namesAgent).map(shortId));
  return ids ? problem(`The disclosure names a human, but an agent is named in ${ids}.`, fix) : [];
}

/** A person may add commits to an agent's pull request, so the trailer is asked only of the authors who use it. */
function checkAgentBox(commits: readonly Commit[], opener: string | undefined): Problem[] {
  const emailOf = ({ author }: Commit): string => author.email.toLowerCase();
  const trailerUsers = new Set(commits.filter(hasTrailer).map(emailOf));
  const isNamed = isAgentLogin(opener) || commits.some(namesAgent);
  const lacking = commits.filter((commit) => !namesAgent(commit) && (!isNamed || trailerUsers.has(emailOf(commit))));
  if (lacking.length === 0) return [];
  return problem(
    `The disclosure names an agent, but its \`Agent:\` trailer is missing from ${codeList(lacking.map(shortId))}.`,
    `Add it to each with \`git commit --amend --no-edit --trailer "${TRAILER_FORM}"\`.`,
  );
}

/** `commits` are without merges, and `opener` is the login of whoever opened the pull request. */
export function checkDisclosure(
  { visible, complete }: Inbound,
  commits: readonly Commit[],
  opener?: string,
): Problem[] {
  if (!complete) {
    return problem('The description is too tangled to tell which disclosure a reader sees.', 'Simplify its Markdown.');
  }
  const boxes = tickedBoxes(visible);
  if (boxes.length > 1) return problem('More than one disclosure box is ticked.', 'Leave exactly one ticked.');
  if (boxes.length === 0) {
    return problem(
      'The description has no ticked disclosure box to say who wrote this change.',
      `Add \`- [x] ${DISCLOSURE.human}\` or \`- [x] ${DISCLOSURE.agent}\` on a line of its own, outside comments, quotes and code.`,
    );
  }
  return (boxes[0] === 'human' ? checkHumanBox : checkAgentBox)(commits, opener);
}
