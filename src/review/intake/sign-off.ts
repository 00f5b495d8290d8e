import type { Commit, Person } from '../../git/repository.ts';
import { sameName } from '../../github/issues.ts';
import type { Problem } from '../result.ts';
import type { Outline } from '../subject.ts';
import { isAutomated, loginOf, peopleIn } from './agents.ts';
import { codeList, shortId } from './words.ts';

const MOST_REPORTED = 20;

export const signOffsIn = (message: string): Person[] => peopleIn(message, 'Signed-off-by');

/** `opener` is the login of whoever opened the pull request. The name counts only where no address can. */
function isAuthors(signer: Person, author: Person, opener: string | undefined): boolean {
  if (sameName(signer.email, author.email) || isAutomated(author)) return true;
  const [signerLogin, authorLogin] = [loginOf(signer), loginOf(author)];
  if (signerLogin && authorLogin) return sameName(signerLogin, authorLogin);
  const isNamesake = sameName(signer.name, author.name);
  if (signerLogin) return opener === undefined ? isNamesake : sameName(signerLogin, opener);
  return authorLogin !== undefined && isNamesake;
}

export function isSignedOff({ author, message }: Commit, opener?: string): boolean {
  return signOffsIn(message).some((signer) => isAuthors(signer, author, opener));
}

function commandFor(unsigned: readonly Commit[], { commits, mergeBase }: Outline): string {
  if (unsigned.length === 1 && unsigned[0] === commits.at(-1)) return 'git commit --amend --no-edit --signoff';
  const keepMerges = commits.some(({ parents }) => parents.length > 1) ? ' --rebase-merges' : '';
  return `git rebase${keepMerges} --signoff ${mergeBase.slice(0, 12)}`;
}

function describe(commit: Commit): string {
  const { author, message } = commit;
  const found = signOffsIn(message).map(({ name, email }) => `${name} <${email}>`);
  const expected = codeList([`Signed-off-by: ${author.name} <${author.email}>`]);
  return `Commit \`${shortId(commit)}\` lacks its author's sign-off: expected ${expected}, found ${codeList(found) || 'none'}.`;
}

/** `isExempt` picks the commits that nobody is there to sign off, such as an admitted bot's. */
export function checkSignOff(
  outline: Outline,
  opener: string | undefined,
  isExempt: (commit: Commit) => boolean = () => false,
): Problem[] {
  const own = outline.commits.filter(({ parents }) => parents.length < 2);
  if (own.length === 0) {
    return [{ check: 'sign-off', message: 'There is no commit of its own to sign off.', fix: 'Push a commit.' }];
  }
  const unsigned = own.filter((commit) => !isExempt(commit) && !isSignedOff(commit, opener));
  const command = commandFor(unsigned, outline);
  const fix = `With git's \`user.email\` set to the author's address, run \`${command}\`, then \`git push --force-with-lease\`.`;
  const more = unsigned.slice(MOST_REPORTED);
  const rest = more.length > 0 ? [`The sign-off is also missing from ${codeList(more.map(shortId))}.`] : [];
  return [...unsigned.slice(0, MOST_REPORTED).map(describe), ...rest].map((message) => ({
    check: 'sign-off',
    message,
    fix,
  }));
}
