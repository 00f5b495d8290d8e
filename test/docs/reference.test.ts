// `npm run docs` writes these pages again.
import { expect, test } from 'vitest';
import { commandsPage } from '../../scripts/reference/commands.ts';
import { limitsPage } from '../../scripts/reference/limits.ts';
import { settingsPage } from '../../scripts/reference/settings.ts';

test.each([
  ['commands', commandsPage],
  ['settings', settingsPage],
  ['limits', limitsPage],
])('docs/%s.md says what the code says', async (name, page) => {
  await expect(await page()).toMatchFileSnapshot(`../../docs/${name}.md`);
});
