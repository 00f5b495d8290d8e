import { Simulation } from '../test/issues/simulation/simulation.ts';
import { upkeep } from '../test/issues/upkeep/support.ts';
import { addIssue } from '../test/support/github/issues.ts';
import { addLabels } from '../test/support/github/labels.ts';
import { addRelease } from '../test/support/github/releases.ts';
import { FakeGitHub } from '../test/support/github/server.ts';
import { BOT } from '../test/support/github/world.ts';
import { printTable, SCRATCH } from './support/measure.ts';

const OPEN = 5000;
const MOST_RUNS = 4;

type World = ReturnType<typeof upkeep>;

const wasCutOff = ({ stderr }: { stderr: string }): boolean => stderr.includes('The sweep stopped');

/** Every issue has a reporter of its own, whose role has to be looked up. */
function fill({ repo }: World): void {
  while (repo.lastNumber < OPEN) {
    addIssue(repo, { by: `reporter-${repo.lastNumber}`, labels: repo.lastNumber % 10 === 0 ? ['needs-triage'] : [] });
  }
}

function ask({ repo, asked, analyse }: World, count: number, by = 'maintainer'): void {
  for (let at = 0; at < count; at++)
    analyse(asked({ by, reporter: `reporter-${repo.lastNumber}` }), { questions: true });
}

/** A month with ten questions, two duplicates and two fixes a day, a daily sweep, and a release at its end. */
async function usualMonth(world: World): Promise<void> {
  fill(world);
  for (let day = 1; day <= 32; day++) {
    await world.sweep();
    ask(world, 10);
    addLabels(world.repo, day, 'maintainer', ['bug']);
    for (const fixed of [100 + day, 200 + day]) {
      world.noticed(day, { reporter: `late-${fixed}` });
      world.merge(`Fixes #${fixed}`);
    }
    if (day === 32) addRelease(world.repo, 'v1');
    world.hub.clock.advance({ days: 1 });
  }
}

const SCENARIOS: Record<string, (world: World) => Promise<void> | void> = {
  'A usual day with a release': usualMonth,
  'All wait, and none is due': (world) => {
    ask(world, OPEN);
    world.hub.clock.advance({ days: 5 });
  },
  'All were overdue before the installation': (world) => {
    ask(world, OPEN);
    world.hub.clock.advance({ days: 400 });
  },
  'All are due a reminder': (world) => {
    ask(world, OPEN);
    world.hub.clock.advance({ days: 15 });
  },
  '20 to close among 600 that never close': async (world) => {
    for (let group = 0; group < 20; group++) {
      ask(world, 30, BOT);
      ask(world, 1);
    }
    fill(world);
    world.hub.clock.advance({ days: 15 });
    while (wasCutOff(await world.sweep())) world.hub.clock.advance({ hours: 1 });
    world.hub.clock.advance({ days: 16 });
  },
};

/** Sweeps every hour, until one sweep is whole. */
async function measure(name: string, prepare: (typeof SCENARIOS)[string]): Promise<(string | number)[]> {
  const hub = await FakeGitHub.listen();
  const world = upkeep(hub);
  await prepare(world);
  const runs: { rest: number; graphql: number; changed: number }[] = [];
  let isWhole = false;
  while (!isWhole && runs.length < MOST_RUNS) {
    hub.requests.length = 0;
    const { stderr } = await world.sweep();
    if (stderr.includes('error:')) throw new Error(stderr);
    const graphql = hub.requests.filter(({ path }) => path === '/graphql').length;
    const changed = new Set(hub.writes().flatMap((write) => /issues\/(\d+)/.exec(write)?.[1] ?? [])).size;
    runs.push({ rest: hub.requests.length - graphql, graphql, changed });
    isWhole = !wasCutOff({ stderr });
    hub.clock.advance({ hours: 1 });
  }
  hub.close();
  const most = (kind: 'rest' | 'graphql'): number => Math.max(...runs.map((run) => run[kind]));
  return [name, most('rest'), most('graphql'), runs.map(({ changed }) => changed).join(', '), isWhole ? 'yes' : 'no'];
}

const rows = [];
for (const [name, prepare] of Object.entries(SCENARIOS)) rows.push(await measure(name, prepare));
printTable([`${OPEN} open issues`, 'Most REST requests', 'Most GraphQL', 'Issues changed, run by run', 'Done'], rows);

const hub = await FakeGitHub.listen();
const simulation = new Simulation(hub, Number(process.env.FAST_CHECK_SEED ?? 1), SCRATCH);
await simulation.run(90, 5);
hub.close();
if (simulation.violations.length > 0) throw new Error(simulation.violations.join('\n'));
console.log();
printTable(['90 days, with no violation', 'Count'], Object.entries(simulation.counts).sort());
