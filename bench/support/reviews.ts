import { register } from 'node:module';
import { parseSettings } from '../../src/config/schema.ts';
import { Engine } from '../../src/engine/engine.ts';
import type { Repository } from '../../src/git/repository.ts';
import type { Purse } from '../../src/review/lenses/opinion.ts';
import type { Review } from '../../src/review/result.ts';
import { reviewChange } from '../../src/review/review.ts';
import { CLEAN } from '../../test/review/fixtures.ts';
import { listenModel, type ModelRequest } from '../../test/support/model/server.ts';

// The prompts are imported as text, which Node does not do by itself.
const RAW_IMPORTS = `import { readFileSync } from 'node:fs';
export function load(url, context, next) {
  if (!/\\.md\\?.*raw/.test(url)) return next(url, context);
  return { format: 'module', shortCircuit: true, source: 'export default ' + JSON.stringify(readFileSync(new URL(url), 'utf8')) };
}`;
register(`data:text/javascript,${encodeURIComponent(RAW_IMPORTS)}`);

/** It finds nothing. These benchmarks measure what a model is sent, and say nothing about what it would find. */
export const model = await listenModel(CLEAN);

export interface Change {
  repository: Repository;
  base: string;
  head: string;
  title: string;
}

/** Reviews a range with the default settings, and gives the requests that the model got. */
export async function requestsFor(
  { repository, base, head, title }: Change,
  { settings: text = '', purse }: { settings?: string; purse?: Purse } = {},
): Promise<{ review: Review; requests: ModelRequest[] }> {
  const settings = parseSettings(text, 'settings');
  const engine = new Engine(
    { ...settings.engine, name: 'anthropic' },
    { env: { PATH: process.env.PATH, ...model.env('anthropic') } },
  );
  const mergeBase = await repository.mergeBase(base, head);
  const subject = { repository, base, head, mergeBase, settings, proposal: { title, body: '', labels: [] } };
  const review = await reviewChange({ ...subject, skipsIntake: true }, { engine, purse });
  return { review, requests: model.requests.splice(0) };
}

export const bytesOf = (requests: readonly ModelRequest[]): number =>
  requests.reduce((sum, { body }) => sum + Buffer.byteLength(body), 0);

export const median = (numbers: readonly number[]): number =>
  numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? 0;
export const percent = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(1)}%`;
