import { orMissing } from '../../github/errors.ts';
import { renderComment } from '../../markdown/comment.ts';
import { sanitizeLine } from '../../markdown/sanitize.ts';
import { refuseSecrets } from '../../markdown/secrets.ts';
import { UserError } from '../../text/errors.ts';
import { splitRepository } from '../../text/repository.ts';
import { isWellFormed } from '../actions.ts';
import { MAX_TITLE_LENGTH } from './posts.ts';
import type { Prepare } from './step.ts';

const PULLS = '/repos/{owner}/{repo}/pulls';

export const propose: Prepare<'propose'> = (action, policy) => {
  const { branch, commit, from } = action;
  // A name such as HEAD could point elsewhere by now; a hash is what was judged.
  if (!isWellFormed(`commit:${commit}`)) throw new UserError('A proposal needs the full hash of its commit.');
  refuseSecrets([branch.replaceAll('/', ' ')], policy.secrets);
  const title = sanitizeLine(action.title, policy, MAX_TITLE_LENGTH);
  // The sanitiser defuses every closing keyword. Ours stands first, where nothing of the agent's can enclose it.
  const reference = action.closes === undefined ? '' : `Closes #${action.closes}.\n\n`;
  const body = reference + renderComment(action.body, policy);
  return {
    content: `${commit}\n${title}\n${body}`,
    async missing({ github }) {
      const ref = await orMissing(github.get('/repos/{owner}/{repo}/git/ref/{ref}', { ref: `heads/${branch}` }));
      const head = `${splitRepository(github.repository).owner}:${branch}`;
      const pulls = await github.list(PULLS, { head, state: 'all' });
      if (pulls.some((pull) => pull.head.sha === commit)) return undefined;
      if (ref && ref.object.sha !== commit) {
        throw new UserError(
          `The branch ${branch} exists at another commit.`,
          'Choose a new name: no branch is ever moved.',
        );
      }
      const base = action.base ?? (await github.about()).default_branch;
      return async (writer) => {
        if (!ref) await writer.createBranch(from, branch, commit);
        await writer.send('post', PULLS, { head: branch, base, title, body, draft: true });
      };
    },
  };
};
