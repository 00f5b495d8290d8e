import { describe, expect, test } from 'vitest';
import type { Cases } from '../../../../src/scan/rules/patch/behaviour/cases.ts';
import { BEHAVIOURS } from '../../../../src/scan/rules/patch/behaviour/index.ts';
import { FORMS } from './refactorings.ts';
import { blockedBy, scanCommit } from './support.ts';

const modules = import.meta.glob<{ cases: Cases }>('../../../../src/scan/rules/patch/behaviour/*.cases.ts', {
  eager: true,
});
const casesOf = (id: string) =>
  Object.entries(modules).find(([path]) => path.endsWith(`/${id.slice('patch/'.length)}.cases.ts`))?.[1].cases as Cases;

describe.each(BEHAVIOURS.map(({ rule }) => rule.id))('%s', (id) => {
  const { harmful, harmless } = casesOf(id);
  const confidence = id === 'patch/request-injection' ? 'suspect' : 'certain';

  test.each(Object.entries(harmful))('reports: %s', async (_, [path, text]) => {
    const { findings } = await scanCommit({ [path]: text });
    expect(findings).toContainEqual(expect.objectContaining({ rule: id, confidence }));
  });

  test.each(Object.entries(harmless))('passes: %s', async (_, [path, text]) => {
    expect(await blockedBy({ [path]: text })).toEqual([]);
    if (confidence === 'suspect') expect((await scanCommit({ [path]: text })).findings).toEqual([]);
  });
});

describe('the prefilter changes no result', () => {
  const named = Object.values(modules).flatMap(({ cases }) => Object.entries({ ...cases.harmful, ...cases.harmless }));
  const commits = [
    ...named.map(([name, [path, text]]) => [name, { [path]: text }] as const),
    ...FORMS.map(({ name, files }) => [name, files] as const),
  ];

  test.each(commits)('%s', async (_, files) => {
    expect(await scanCommit(files)).toEqual(await scanCommit(files, { unfiltered: true }));
  });
});
