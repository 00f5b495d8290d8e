import { expect, test } from 'vitest';
import { rulesPage, secretShapesPage } from '../../scripts/reference/rules.ts';
import { allRules } from '../../src/scan/catalog.ts';

test('every rule has an id of its own', () => {
  const ids = allRules().map(({ id }) => id);
  expect(ids.filter((id, at) => ids.indexOf(id) !== at || !/^[a-z]+\/[a-z0-9-]+$/.test(id))).toEqual([]);
});

test('the manual has an entry for every rule', async () => {
  const [rules, shapes] = [rulesPage(), secretShapesPage()];
  expect(allRules().filter(({ id }) => !(rules + shapes).includes(`\`${id}\``))).toEqual([]);
  await expect(rules).toMatchFileSnapshot('../../docs/rules.md');
  await expect(shapes).toMatchFileSnapshot('../../docs/secret-shapes.md');
});
