import { isDeepStrictEqual } from 'node:util';
import { parse, stringify } from 'smol-toml';
import type { EngineSettings } from '../config/engine.ts';
import { CONFIG_PATH } from '../config/source.ts';
import { UserError } from '../text/errors.ts';

export const NEW_SETTINGS =
  '# Sallyport reads these settings from the default branch. After a change to [engine] or [install], run\n# "sallyport init --update": the workflows follow them.\n';

type Table = Record<string, unknown>;

/** The keys of `[engine]` that differ, with their new values. An empty one stands for the default. */
export function engineChanges(before: EngineSettings, after: EngineSettings): Table {
  const changed = Object.entries(after).filter(
    ([key, value]) => !isDeepStrictEqual(value, before[key as keyof EngineSettings]),
  );
  return Object.fromEntries(changed.map(([key, value]) => [key, value || undefined]));
}

export function tomlValue(value: unknown): string {
  return Array.isArray(value)
    ? `[${value.map(tomlValue).join(', ')}]`
    : stringify({ value }).slice('value = '.length).trim();
}

function tableIn(text: string, name: string): Table {
  return (parse(text)[name] ?? {}) as Table;
}

/** The document if the text is TOML. */
function parsed(text: string): Table | undefined {
  try {
    return structuredClone(parse(text));
  } catch {
    return undefined;
  }
}

/**
 * Sets one key, or removes it, and keeps the user's comments and order. It replaces whole lines, and takes the first
 * edit after which the parser finds the wanted document, so no value or string can be mistaken for the key.
 */
function withKey(text: string, table: string, [key, value]: [string, unknown]): string {
  const { [key]: _old, ...others } = tableIn(text, table);
  const wanted = structuredClone({
    ...parse(text),
    [table]: value === undefined ? others : { ...others, [key]: value },
  });
  const written = value === undefined ? [] : [`${key} = ${tomlValue(value)}`];
  const lines = text.split('\n');
  const rowsWith = (word: string): number[] => lines.flatMap((line, at) => (line.includes(word) ? at : []));
  function* edits(): Generator<string[]> {
    for (const at of rowsWith(key)) {
      for (let end = at + 1; end <= lines.length; end += 1) {
        // A value may run over several lines. It ends where the text so far parses.
        if (!parsed(lines.slice(0, end).join('\n'))) continue;
        yield lines.toSpliced(at, end - at, ...written);
        break;
      }
    }
    for (const at of rowsWith(table)) yield lines.toSpliced(at + 1, 0, ...written);
    yield [text.trimEnd(), '', `[${table}]`, ...written, ''];
  }
  for (const edit of edits()) {
    if (isDeepStrictEqual(parsed(edit.join('\n')), wanted)) return edit.join('\n').trimStart();
  }
  throw new UserError(
    `The [${table}] table in ${CONFIG_PATH} is written in a form that init cannot edit.`,
    `${written[0] ? `Set ${written[0]}` : `Remove ${key}`} there yourself, and run init again.`,
  );
}

/** config.toml with these values in one table. Nothing else in it changes. */
export function withValues(text: string, table: string, values: Table): string {
  const present = tableIn(text, table);
  return Object.entries(values)
    .filter(([key, value]) => !isDeepStrictEqual(present[key], value))
    .reduceRight((edited, entry) => withKey(edited, table, entry), text);
}

/** config.toml with those of a starter's tables that it lacks. */
export function withTables(text: string, tables: string): string {
  const isNew = (table: string): boolean => Object.keys(parse(table)).some((name) => !(name in parse(text)));
  const added = tables.split(/\n\s*\n/).filter(isNew);
  return added.length > 0 ? `${[text, ...added].map((part) => part.trim()).join('\n\n')}\n`.trimStart() : text;
}

/** config.toml with those of these values that its table does not set yet. */
export function withDefaults(text: string, table: string, values: Table): string {
  return withValues(text, table, { ...values, ...tableIn(text, table) });
}

/** For settings that name no engine. A table without a name was written for Claude Code, the assistant's default. */
export function defaultEngine(present: string | undefined): 'claude' | 'anthropic' {
  return 'engine' in parse(present ?? '') ? 'claude' : 'anthropic';
}
