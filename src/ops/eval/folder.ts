import { readdirSync, statSync } from 'node:fs';
import { basename, join, posix, resolve } from 'node:path';
import { FILES } from '../../detect/fields.ts';
import { gapOfError } from '../../read/open.ts';
import { readText } from '../../read/text.ts';
import { UserError } from '../../text/errors.ts';
import { type Case, FORMAT_ADVICE, parseCases, parseLabel } from './case.ts';

const LABEL = 'label.toml';

const read = (path: string): string => readText(path, { advice: FORMAT_ADVICE });

function casesIn(directory: string, name: string): Case[] {
  const entries = readdirSync(directory)
    .filter((entry) => !entry.startsWith('.'))
    .sort();
  const label = entries.find((entry) => entry.toLowerCase() === LABEL);
  if (label) {
    const { expect, checkout } = parseLabel(read(join(directory, label)), posix.join(name, label));
    return [
      { name: name || basename(directory), expect, directory, checkout: checkout && resolve(directory, checkout) },
    ];
  }
  if (entries.includes(FILES.agent_output) || entries.includes(posix.dirname(FILES.prompt))) {
    throw new UserError(
      `The artifact directory ${directory} has no ${LABEL}.`,
      'Add one that holds expect = [] for an ordinary run, or the threats, such as expect = ["secret_leak"].',
    );
  }
  return entries.flatMap((entry) => casesAt(join(directory, entry), posix.join(name, entry)));
}

function casesAt(path: string, name: string): Case[] {
  if (statSync(path).isDirectory()) return casesIn(path, name);
  return /\.toml$/i.test(path) ? parseCases(read(path), name || basename(path)) : [];
}

/** Case files and labelled artifact directories, at any depth. The path may also be a single one of either. */
export function loadCases(path: string): Case[] {
  try {
    return casesAt(path, '');
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`Cannot read the cases in ${path}: ${gapOfError(error).reason}.`, FORMAT_ADVICE);
  }
}
