// What re-reviews send on real pull requests, where each commit of a merged branch stands for one push.
// SALLYPORT_BEFORE may name the dist/sallyport.cjs of an earlier release, which is then run on the same pushes.
import { execFileSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { Repository } from '../src/git/repository.ts';
import type { Purse } from '../src/review/lenses/opinion.ts';
import { packOpinion, unpackOpinion } from '../src/review/stages/memory.ts';
import { HUMAN, SIGNED } from '../test/review/fixtures.ts';
import { runProcess } from '../test/support/cli.ts';
import { printTable, SCRATCH } from './support/measure.ts';
import { cloneOf, git } from './support/repositories.ts';
import { bytesOf, type Change, median, model, percent, requestsFor } from './support/reviews.ts';

/** The newest pull requests of each repository that change at least so many lines. */
const SETS: Record<string, { names: string[]; fewestLines: number; pullsEach: number }> = {
  Any: { names: ['pallets/click', 'cli/cli', 'sharkdp/bat', 'sinatra/sinatra'], fewestLines: 0, pullsEach: 7 },
  Large: { names: ['cli/cli'], fewestLines: 1000, pullsEach: 4 },
};
const COMMITS = { fewest: 2, most: 20 };
const BEFORE = process.env.SALLYPORT_BEFORE;

/** The heads of each pull request, as copies that are signed off, since an earlier release reviews nothing else. */
function* pullsIn(cwd: string, fewestLines: number): Generator<{ base: string; heads: string[] }> {
  const text = (...args: string[]): string =>
    git(cwd, ...args)
      .toString()
      .trim();
  const identity = ['-c', 'user.name=Test Author', '-c', 'user.email=author@example.com'];
  for (const entry of text('log', '--first-parent', '--merges', '--format=%P %s').split('\n')) {
    const [base = '', tip] = entry.split(' ');
    if (!/#\d+/.test(entry) || /stable|\d\.x|release/i.test(entry)) continue;
    const commits = text('rev-list', '--first-parent', '--reverse', '--parents', `${base}..${tip}`).split('\n');
    if (commits.length < COMMITS.fewest || commits.length > COMMITS.most) continue;
    const counts = text('diff', '--shortstat', `${base}...${tip}`).match(/\d+(?= insertion| deletion)/g) ?? [];
    if (counts.reduce((sum, count) => sum + Number(count), 0) < fewestLines) continue;
    const heads: string[] = [];
    for (const [commit, first, ...merged] of commits.map((line) => line.split(' '))) {
      const parents = [heads.at(-1) ?? first, ...merged].flatMap((parent) => ['-p', parent]);
      const input = `${text('log', '-1', '--format=%B', commit).replace(/^Agent:.*/gim, '')}\n\n${SIGNED}\n`;
      heads.push(
        execFileSync('git', [...identity, 'commit-tree', ...parents, `${commit}^{tree}`], { cwd, input })
          .toString()
          .trim(),
      );
    }
    yield { base, heads };
  }
}

/** What a review that remembers nothing sends. */
async function wholeBytes(change: Change, cwd: string): Promise<number> {
  if (!BEFORE) return bytesOf((await requestsFor(change)).requests);
  const flags = ['--git', `${change.base}..${change.head}`, '--body', '-', '--label', 'fix', '--engine', 'anthropic'];
  await runProcess([process.execPath, BEFORE, 'review', ...flags], { cwd, stdin: HUMAN, env: model.env('anthropic') });
  return bytesOf(model.requests.splice(0));
}

type Push = { whole: number; sent: number };

async function measure(name: string, { fewestLines, pullsEach }: (typeof SETS)[string]): Promise<Push[]> {
  const cwd = mkdtempSync(join(SCRATCH, 'pulls-'));
  git(SCRATCH, 'clone', '--quiet', '--bare', '--shared', cloneOf(name), cwd);
  const repository = new Repository({ cwd, env: { PATH: process.env.PATH } });
  const pushes: Push[] = [];
  let pulls = 0;
  for (const { base, heads } of pullsIn(cwd, fewestLines)) {
    let marker = '';
    const purse: Purse = {
      recall: async () => unpackOpinion(marker),
      fetch: async () => true,
      refusal: async () => undefined,
    };
    for (const [at, head] of heads.entries()) {
      const change = { repository, base, head, title: '' };
      const { review, requests } = await requestsFor(change, { purse });
      marker = (review.opinion && packOpinion(review.opinion)) ?? marker;
      const whole = at > 0 && review.opinion ? await wholeBytes(change, cwd) : 0;
      if (whole > 0) pushes.push({ whole, sent: bytesOf(requests) });
      if (whole > 0)
        console.error(
          `${name} ${pulls}.${at}: ${review.model?.reread ?? 0} of ${review.files?.changed} files, ${bytesOf(requests)} of ${whole} bytes`,
        );
    }
    if (++pulls === pullsEach) break;
  }
  await repository.close();
  return pushes;
}

function rowOf(title: string, pushes: readonly Push[]): (string | number)[] {
  const [whole, sent] = (['whole', 'sent'] as const).map((key) => pushes.reduce((sum, push) => sum + push[key], 0));
  const free = pushes.filter((push) => push.sent === 0).length;
  const typical = percent(median(pushes.map((push) => push.sent / push.whole)), 1);
  return [title, pushes.length, free, Math.round(whole / 1000), Math.round(sent / 1000), percent(sent, whole), typical];
}

const rows: (string | number)[][] = [];
for (const set of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SETS)) {
  const all: Push[] = [];
  for (const name of SETS[set].names) {
    const pushes = await measure(name, SETS[set]);
    all.push(...pushes);
    rows.push(rowOf(name, pushes));
  }
  rows.push(rowOf(`**${set}**`, all));
}
model.close();
const whole = BEFORE ? 'Earlier release, KB' : 'Whole reviews, KB';
printTable(['Repository', 'Later pushes', 'Free', whole, 'Re-reviews, KB', 'Share', 'Median share'], rows);
