import fc from 'fast-check';
import { expect, test } from 'vitest';
import { startGitHub } from '../../support/github/index.ts';
import { scratch } from '../../support/scratch.ts';
import { Simulation } from './simulation.ts';

test('in 90 days nothing is closed against anyone, and what nobody cares about closes on time', async () => {
  const simulation = new Simulation(await startGitHub(), fc.readConfigureGlobal().seed ?? 0, scratch());
  await simulation.run(90, 1);
  expect(simulation.violations).toEqual([]);
  expect(Object.keys(simulation.counts)).toEqual(
    expect.arrayContaining([
      'closed as not_planned',
      'closed as duplicate',
      'closed as completed',
      'lost events',
      'sweeps with failures',
    ]),
  );
});
