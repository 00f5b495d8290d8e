import { parse } from 'smol-toml';
import { LABELS_PATH } from '../../config/labels.ts';
import { parseSettings } from '../../config/schema.ts';
import { CONFIG_PATH } from '../../config/source.ts';
import type { EditedSettings, Options } from '../flow.ts';
import { tomlValue, withValues } from '../settings.ts';
import type { SetupFile } from '../setup-file.ts';
import template from '../templates/issues/labels.toml?raw';
import { isArea, labelFor, type ProjectLabel } from './labels.ts';

interface Starter {
  name: string;
  description: string;
  group: string;
  ask?: boolean;
}

const MAX_DESCRIPTION_LENGTH = 100;
const [OPENING = '', ...BLOCKS] = template.trim().split(/\r?\n\r?\n/);
const starterIn = (block: string): Starter => (parse(block).label as unknown as [Starter])[0];

/** With no colour, so that syncing leaves the project's label as it is. */
function ownBlock({ name, description }: ProjectLabel, { description: usual, group, ask }: Starter): string {
  const values = { name, description: (description?.trim() || usual).slice(0, MAX_DESCRIPTION_LENGTH), group, ask };
  const lines = Object.entries(values).flatMap(([key, value]) =>
    value === undefined ? [] : `${key} = ${tomlValue(value)}`,
  );
  return ['[[label]]', ...lines].join('\n');
}

/** The starter labels, under the project's own names. */
export function labelsFile({ labels = [], hasForms }: Options): SetupFile {
  const taken = new Set<ProjectLabel>();
  const blocks = BLOCKS.flatMap((block) => {
    const starter = starterIn(block);
    const own = labelFor(starter.name, labels);
    // The starter areas are those that our forms offer.
    const isUnwanted = starter.group === 'area' ? hasForms : starter.group === 'priority' && labels.length > 0;
    if (!own) return isUnwanted ? [] : block;
    taken.add(own);
    const options = hasForms ? [] : block.split('\n').filter((line) => line.startsWith('form_options'));
    return [ownBlock(own, starter), ...options].join('\n');
  });
  const areas = labels
    .filter((label) => isArea(label) && !taken.has(label))
    .map((label) => ownBlock(label, { name: label.name, description: label.name, group: 'area' }));
  return { path: LABELS_PATH, content: `${[OPENING, ...blocks, ...areas].join('\n\n')}\n`, kind: 'starter' };
}

/** config.toml with `[labels]` naming the project's own labels for an issue's states. */
export function withLabelNames(text: string, labels: readonly ProjectLabel[]): Required<EditedSettings> {
  if ('labels' in parse(text)) return { text, notes: [] };
  const renamed = Object.entries(parseSettings('', CONFIG_PATH).labels).flatMap(([key, usual]) => {
    const name = labelFor(usual, labels)?.name ?? usual;
    return name.toLowerCase() === usual ? [] : [{ key, usual, name }];
  });
  return {
    text: withValues(text, 'labels', Object.fromEntries(renamed.map(({ key, name }) => [key, name]))),
    notes: renamed.map(({ usual, name }) => `The assistant uses your label "${name}" in place of "${usual}".`),
  };
}
