// The files in settings/ are what the loaders of release 6f4b329 gave for settings that use every key.
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { loadAcceptances } from '../../src/config/findings.ts';
import { loadLabels } from '../../src/config/labels.ts';
import { parseSettings } from '../../src/config/schema.ts';

const stored = (path: string) => readFileSync(join(import.meta.dirname, 'settings', basename(path)), 'utf8');
const written = (name: string) => JSON.parse(JSON.stringify(parse(stored(name))));
const files = async (path: string) => stored(path);

test('every old setting keeps its value', () => {
  expect(parseSettings(stored('config.toml'), 'config.toml')).toMatchObject(written('config.toml'));
});

test('old labels and accepted alerts open whole', async () => {
  expect(await loadLabels(files)).toMatchObject(written('labels.toml').label);
  expect(await loadAcceptances(files)).toMatchObject(written('findings.toml').accept);
});
