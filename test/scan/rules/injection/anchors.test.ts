import { expect, it } from 'vitest';
import { injectionAnchors } from '../../../../scripts/injection-anchors.ts';

it('stores the anchors that the vocabulary gives', async () => {
  await expect(injectionAnchors()).toMatchFileSnapshot('../../../../src/scan/rules/injection/anchors.generated.ts');
});
