import { expect, test } from 'vitest';
import { FORMS } from './refactorings.ts';
import { blockedBy } from './support.ts';

test.each(FORMS.map((form) => [form.name, form] as const))(
  '%s blocks, and its twins pass',
  async (_, { rule, files, twins }) => {
    expect(await blockedBy(files)).toEqual([rule]);
    for (const twin of twins) expect(await blockedBy(twin, { unfiltered: true })).toEqual([]);
  },
);
