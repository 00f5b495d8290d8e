// Keys, types and defaults come from the schemas, and each meaning from the doc comment on its key.
import * as z from 'zod';
import { findingsFile } from '../../src/config/findings.ts';
import { labelsFile } from '../../src/config/labels.ts';
import { settingsSchema } from '../../src/config/schema.ts';
import { code, descendants, type SyntaxNode, sourceFiles } from './source.ts';

type Schema = z.core.JSONSchema.JSONSchema;

const INTRODUCTION = `# Settings

Settings live in three optional files in \`.github/sallyport/\`. They are read from the default branch or from the base of a
change, so a change cannot loosen the rules that judge it. An unknown key is an error, and \`sallyport check\` validates the
files. A key's default stands in brackets after it.
`;

const FILES = { 'config.toml': settingsSchema, 'labels.toml': labelsFile, 'findings.toml': findingsFile };

/** Each object literal in `src/config/`, as the comments on its keys. */
function commentedObjects(): Map<string, string | undefined>[] {
  return sourceFiles('config').flatMap(({ program, commentOn }) =>
    [...descendants(program)]
      .filter(({ type }) => type === 'ObjectExpression')
      .map(
        ({ properties }) =>
          new Map<string, string | undefined>(properties.map((it: SyntaxNode) => [it.key?.name, commentOn(it)])),
      ),
  );
}

/** A table, a list of tables, or tables under names that the user chooses. */
function innerTable(path: string, schema: Schema): [heading: string, path: string, inner: Schema] | undefined {
  const [item, named] = [schema.items, schema.additionalProperties] as (Schema | undefined)[];
  if (schema.properties) return [`[${path}]`, path, schema];
  if (item?.properties) return [`[[${path}]]`, path, item];
  return named?.properties ? [`[${path}."GLOB"]`, `${path}."GLOB"`, named] : undefined;
}

function defaultOf(schema: Schema, isRequired: boolean): string {
  if (isRequired) return ' (required)';
  return schema.default === undefined || schema.default === ''
    ? ''
    : ` (${code(JSON.stringify(schema.default).replaceAll('","', '", "'))})`;
}

function choicesOf(schema: Schema, meaning: string): string {
  const choices = (schema.enum ?? (schema.items as Schema | undefined)?.enum ?? []).filter(Boolean);
  if (choices.every((choice) => meaning.includes(String(choice)))) return '';
  return ` One of ${choices.map((choice) => `\`${choice}\``).join(', ')}.`;
}

export function settingsPage(): string {
  const objects = commentedObjects();
  const undocumented: string[] = [];

  function sections(heading: string, path: string, { properties = {}, required = [] }: Schema, about = ''): string[] {
    const entries = Object.entries(properties) as [string, Schema][];
    const comments = objects.find(
      (object) => object.size === entries.length && entries.every(([key]) => object.has(key)),
    );
    const items: string[] = [];
    const nested: string[] = [];
    for (const [key, schema] of entries) {
      const name = path ? `${path}.${key}` : key;
      const meaning = comments?.get(key);
      const inner = innerTable(name, schema);
      if (inner) nested.push(...sections(...inner, meaning));
      else if (meaning === undefined) undocumented.push(name);
      else
        items.push(
          `- ${code(key)}${defaultOf(schema, required.includes(key))}: ${meaning}${choicesOf(schema, meaning)}\n`,
        );
    }
    const own = `### \`${heading}\`\n\n${about && `${about}\n\n`}${items.join('')}`;
    return items.length > 0 ? [own, ...nested] : nested;
  }

  const files = Object.entries(FILES).flatMap(([name, schema]) => [
    `## \`${name}\`\n`,
    ...sections('', '', z.toJSONSchema(schema, { io: 'input' })),
  ]);
  if (undocumented.length > 0) throw new Error(`These settings have no doc comment: ${undocumented.join(', ')}.`);
  return [INTRODUCTION, ...files].join('\n');
}
