import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { loadLabels } from '../../src/config/labels.ts';
import { filesFor } from '../../src/setup/files.ts';

const files = filesFor({ flows: ['triage', 'upkeep', 'labels', 'findings'], engine: { name: 'anthropic' } });

test('no workflow of the assistant cancels a running job, or needs a queue of waiting runs', () => {
  const workflows = files.filter(
    ({ path }) => path.startsWith('.github/workflows/') && !path.endsWith('-schedule.yml'),
  );
  expect(workflows.map(({ content }) => parse(content).concurrency)).toEqual(
    Array(5).fill({ group: expect.any(String), 'cancel-in-progress': false }),
  );
});

test('the starter labels let no feature request wait for an answer', async () => {
  const labels = await loadLabels(async (wanted) => files.find(({ path }) => path === wanted)?.content);
  expect(labels.filter(({ ask }) => !ask).map(({ name }) => name)).toEqual(['enhancement']);
});
