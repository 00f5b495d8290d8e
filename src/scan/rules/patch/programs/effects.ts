// One commit's new side of a file is the next one's old side, so the last few analyses are kept.
import { analyse } from '../../../../code/flow/analyse.ts';
import type { Effect } from '../../../../code/flow/effects.ts';
import type { Budget } from '../../../../text/budget.ts';
import type { ProgramOptions } from './program.ts';
import { fileOf, type Source } from './sources.ts';

const MOST_KEPT = 8;
const MOST_KEPT_CHARACTERS = 512 * 1024;

const recent: { key: string[]; effects: Effect[] }[] = [];

export async function effectsOf(
  sources: readonly Source[],
  options: ProgramOptions,
  budget: Budget,
): Promise<Effect[]> {
  const key = sources.flatMap(({ program: { change, format }, passage }) => [
    [change.path, format, change.binary, options.capabilities, options.unfiltered].join('\0'),
    passage.text,
  ]);
  const known = recent.find((one) => one.key.length === key.length && one.key.every((part, at) => part === key[at]));
  if (known) return known.effects;
  const effects = await analyse(
    sources.map((source) => fileOf(source, options)),
    budget,
  );
  const isSmall = key.reduce((length, part) => length + part.length, 0) <= MOST_KEPT_CHARACTERS;
  if (isSmall && recent.push({ key, effects }) > MOST_KEPT) recent.shift();
  return effects;
}
