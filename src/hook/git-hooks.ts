// Git's own pre-commit and pre-push hooks, which also see what an agent's program commits or pushes.
import { Repository } from '../git/repository.ts';
import { type GitContext, linesOf } from '../git/run.ts';
import { UserError } from '../text/errors.ts';
import { decide } from './decision.ts';
import type { Decision } from './event.ts';
import { Inspection } from './inspection.ts';

const NO_OBJECT = /^0+$/;

/** Git gives a line for each ref: its local name and object, then its name and object on the remote. */
async function outgoing(
  updates: string,
  remote: string,
  context: GitContext,
): Promise<{ revisions: string[]; names: string[] }> {
  const refs = linesOf(updates).map((line) => {
    const [, local, name, known] = /^.* ([\da-f]{40,64}) (\S+) ([\da-f]{40,64})\s*$/.exec(line) ?? [];
    if (local && name && known) return { local, name, known };
    throw new UserError(
      'pre-push did not get the list of refs from git on stdin.',
      'With lefthook, set use_stdin: true.',
    );
  });
  const sent = refs.filter(({ local }) => !NO_OBJECT.test(local));
  if (sent.length === 0) return { revisions: [], names: [] };
  const repository = new Repository(context);
  try {
    const had = linesOf(
      await repository.git.text(['for-each-ref', '--format=%(objectname)', `refs/remotes/${remote}/`]),
    );
    // Someone else may have pushed commits that are not here.
    for (const { known } of refs) if (!NO_OBJECT.test(known) && (await repository.find(known))) had.push(known);
    return {
      revisions: [...sent.map(({ local }) => local), ...had.map((id) => `^${id}`)],
      names: sent.map(({ name }) => name),
    };
  } finally {
    await repository.close();
  }
}

export async function judgeCommit(context: GitContext): Promise<Decision | undefined> {
  return decide([await Inspection.run({ ...context, withPolicy: true }, (inspection) => inspection.staged())], {
    mayBePerson: true,
  });
}

export async function judgePush(updates: string, remote: string, context: GitContext): Promise<Decision | undefined> {
  const { revisions, names } = await outgoing(updates, remote, context);
  return decide([await Inspection.run({ ...context, withPolicy: true }, (each) => each.revisions(revisions, names))], {
    mayBePerson: true,
  });
}
