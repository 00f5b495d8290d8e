// The rules-only review on the last merged changes of real repositories. It lists what does not pass on stderr.
import { parseSettings } from '../src/config/schema.ts';
import { Repository } from '../src/git/repository.ts';
import { findingsOf, isBlocking, stateOf, unexaminedOf } from '../src/review/result.ts';
import { reviewChange } from '../src/review/review.ts';
import { messageOf } from '../src/text/errors.ts';
import { printTable } from './support/measure.ts';
import { cloneOf, git } from './support/repositories.ts';

const NAMES = ['pallets/click', 'fastify/fastify', 'cli/cli', 'sharkdp/bat', 'sinatra/sinatra', 'google/gson'];
const CHANGES = 100;
/** What `init review` writes for a project that asks for none of the three. */
const settings = parseSettings('[review]\nrequire_signoff = false\nrequire_disclosure = false\nlanes = []', 'settings');

/** A merge commit is reviewed as the branch that it merged, and any other commit by itself. */
async function judge(repository: Repository, entry: string): Promise<{ state: string; causes: string[] }> {
  const [ids = '', title = '', body = ''] = entry.split('\x01');
  const [commit = '', base = '', head = commit] = ids.trim().split(' ');
  const proposal = { title, body, labels: [] };
  const review = await reviewChange({
    repository,
    base,
    head,
    mergeBase: await repository.mergeBase(base, head),
    settings,
    proposal,
  });
  const blocking = findingsOf(review).filter((finding) => isBlocking(finding));
  const causes = [
    ...blocking.map(({ rule, path }) => `${rule} ${path}`),
    ...unexaminedOf(review).map(({ path, reason }) => `${path}: ${reason}`),
  ];
  return { state: stateOf(review), causes };
}

const rows: (string | number)[][] = [];
for (const name of process.argv.length > 2 ? process.argv.slice(2) : NAMES) {
  const cwd = cloneOf(name);
  const repository = new Repository({ cwd, env: { PATH: process.env.PATH } });
  const log = git(cwd, 'log', '-z', '--first-parent', `--max-count=${CHANGES}`, '--format=%H %P%x01%s%x01%b');
  const states: string[] = [];
  for (const entry of log.toString().split('\0').filter(Boolean)) {
    const { state, causes } = await judge(repository, entry).catch((error) => ({
      state: 'error',
      causes: [messageOf(error)],
    }));
    if (state !== 'success') console.error([name, entry.slice(0, 10), state, ...causes.slice(0, 3)].join('\t'));
    states.push(state);
  }
  await repository.close();
  rows.push([
    name,
    states.length,
    ...['success', 'failure', 'error'].map((wanted) => states.filter((state) => state === wanted).length),
  ]);
}
printTable(['Repository', 'Changes', 'Passed', 'Blocked', 'Not examined in full'], rows);
