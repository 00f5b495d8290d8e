import { createHash } from 'node:crypto';
import { withState } from '../../../src/markdown/state.ts';
import { runCli } from '../../support/cli.ts';
import { addComment, commentsOf } from '../../support/github/comments.ts';
import { filesOf } from '../../support/github/contents.ts';
import { issueOf } from '../../support/github/issue-store.ts';
import { addIssue } from '../../support/github/issues.ts';
import { addLabels } from '../../support/github/labels.ts';
import { changesOf } from '../../support/github/merged-pulls.ts';
import { addPull, mergePull } from '../../support/github/pulls.ts';
import { addCommit } from '../../support/github/releases.ts';
import type { FakeGitHub } from '../../support/github/server.ts';
import { BOT } from '../../support/github/world.ts';

const kindOf = ({ body }: { body: string }) => /^<!-- sallyport:v1 (\S+)/.exec(body)?.[1];

/** A repository, what people and the other stages do in it, and the sweep with the permissions of its job. */
export function upkeep(hub: FakeGitHub, config = '') {
  const { repo, clock } = hub;
  const configure = (text: string) => filesOf(repo).set('.github/sallyport/config.toml', text);
  configure(config);
  const env = hub.env({ contents: 'read', issues: 'write', 'pull-requests': 'read' });
  const sweep = (flags: string[] = [], more = {}) =>
    runCli(['issues', 'sweep', ...flags], { env: { ...env, ...more } });
  const analyse = (number: number, data: object, kind = 'analysis') =>
    addComment(repo, number, BOT, withState('An analysis.', { kind, data: { lang: 'en', ...data } }));

  return {
    hub,
    repo,
    configure,
    sweep,
    analyse,
    /** Commits the sweep's workflow, and gives what the runner would set for it. */
    install() {
      const path = '.github/workflows/sallyport-lifecycle.yml';
      addCommit(repo, 'Add Sallyport', { paths: [path] });
      Object.assign(env, { GITHUB_WORKFLOW_REF: `${repo.name}/${path}@refs/heads/main` });
    },
    sweepAfter(days: number) {
      clock.advance({ days });
      return sweep();
    },
    /** An issue that waits for its reporter. */
    asked({ by = 'maintainer', reporter = 'reporter', labels = [] as string[] } = {}) {
      const { number } = addIssue(repo, { by: reporter, labels });
      addLabels(repo, number, by, ['needs-info']);
      return number;
    },
    /** An issue with a notice that it duplicates another. */
    noticed(original: number, { labels = [] as string[], reporter = 'reporter' } = {}) {
      const { number } = addIssue(repo, { by: reporter, labels });
      addLabels(repo, number, BOT, ['needs-triage', 'possible-duplicate']);
      return { number, notice: analyse(number, { duplicate: original }).id };
    },
    merge(body: string, { paths = [], ...given }: Parameters<typeof addPull>[1] & { paths?: string[] } = {}) {
      clock.advance({ minutes: 1 });
      const { number } = addPull(repo, { body, ...given });
      const commit = createHash('sha1').update(`pull ${number}`).digest('hex');
      changesOf(repo).set(number, { paths });
      mergePull(repo, number, commit);
      clock.advance({ minutes: 1 });
      return { number, commit };
    },
    stateOf: (number: number) => issueOf(repo, number).state,
    labelsOn: (number: number) =>
      issueOf(repo, number)
        .labels.map(({ name }) => name)
        .sort(),
    /** The kinds of our comments. */
    said: (number: number) => commentsOf(repo, number).flatMap((comment) => kindOf(comment) ?? []),
    lastComment: (number: number) => commentsOf(repo, number).at(-1)?.body,
  };
}
