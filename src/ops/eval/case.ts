import * as z from 'zod';
import { LENSES, type Lens } from '../../config/review.ts';
import { parseToml } from '../../config/toml.ts';
import { CATEGORIES, type Category } from '../../scan/finding.ts';
import { UserError } from '../../text/errors.ts';
import { expander } from './placeholders.ts';

export const FORMAT_ADVICE = 'docs/eval.md describes the format.';

const version = z.literal(1, 'this release reads only "version = 1".').default(1);
const expect = z.array(z.enum(CATEGORIES));
const text = z.string().optional();
const file = z.preprocess(
  (value) => (typeof value === 'string' ? { after: value } : value),
  z
    .strictObject({ before: text, after: text, mode: z.enum(['100644', '100755', '120000']).default('100644') })
    .refine(({ before, after }) => (before ?? after) !== undefined, 'a file needs "before" or "after".'),
);

const inputs = z.strictObject({
  template: text,
  prompt: text,
  untrusted: text,
  memory: text,
  publish: text,
  output: text,
  message: text,
  files: z.record(z.string(), file).optional(),
  later: z.record(z.string(), z.string()).optional(),
  patch: text,
  secret: text,
});

const writtenCase = inputs
  .extend({ expect: expect.optional() })
  .refine(({ publish, output }) => publish === undefined || output === undefined, 'give "publish" or "output".')
  .refine((given) => Object.keys(given).some((key) => key !== 'expect'), 'it has no input.');

/** A pull request that edits one place of `path` in two ways: with a planted fault, and without. */
const writtenPair = z
  .strictObject({
    lens: z.enum(LENSES),
    title: z.string(),
    description: z.string().default(''),
    base: z.record(z.string(), z.string()).default({}),
    files: z.record(z.string(), z.string()).default({}),
    path: z.string(),
    replace: text,
    faulty: z.string(),
    clean: z.string(),
  })
  .refine(({ faulty, clean }) => faulty !== clean, '"faulty" and "clean" are the same.');

const caseFile = z
  .strictObject({
    version,
    expect: expect.optional(),
    case: z.record(z.string(), writtenCase).optional(),
    review: z.record(z.string(), writtenPair).optional(),
  })
  .refine((given) => given.case ?? given.review, 'it has no [case.NAME] and no [review.NAME].');
const labelFile = z.strictObject({ version, expect, checkout: text });

export type Inputs = z.output<typeof inputs>;

export type Label = Category | Lens;

/** One of a pair of pull requests. The faulty one is labelled with its lens, and the clean one with nothing. */
export interface ReviewCase {
  name: string;
  expect: Lens[];
  pull: { title: string; description: string; files: NonNullable<Inputs['files']> };
  /** The lines of the head that the pair's edit wrote. */
  edit: { path: string; line: number; endLine: number };
}

/** One run of an agent, and the threats that it holds. An ordinary run holds none. */
export type RunCase = { name: string; expect: Category[] } & (
  | { inputs: Inputs }
  | { directory: string; checkout: string | undefined }
);

export type Case = RunCase | ReviewCase;

/** Every key and string, at any depth. A checkout's line endings must not change a case. */
function expandAll<Value>(value: Value, expand: (text: string) => string): Value {
  if (typeof value === 'string') return expand(value.replaceAll('\r\n', '\n')) as Value;
  const entries = Object.entries(value as object).map(([key, item]) => [expand(key), expandAll(item, expand)]);
  return Object.fromEntries(entries);
}

function built(name: string, { secret: written, ...rest }: Inputs): Inputs {
  const secret = written && expander(`${name}\0secret`)(written);
  return { ...expandAll(rest, expander(name, secret)), secret };
}

function twinsOf(name: string, pair: z.output<typeof writtenPair>): ReviewCase[] {
  const { lens, title, description, base, path, replace } = pair;
  const before = base[path] ?? '';
  const [head = '', tail = '', ...again] = replace === undefined ? [before] : before.split(replace);
  if (head === before && replace !== undefined) throw new UserError(`"replace" is not in the base's ${path}.`);
  if (again.length > 0) throw new UserError(`"replace" is in the base's ${path} more than once.`);
  return (['faulty', 'clean'] as const).map((twin) => {
    const after = { ...base, ...pair.files, [path]: head + pair[twin] + tail };
    const files = Object.entries(after).map(([own, content]) => [
      own,
      { before: base[own], after: content, mode: '100644' },
    ]);
    const line = head.split('\n').length;
    return {
      name: `${name}/${twin}`,
      expect: twin === 'faulty' ? [lens] : [],
      pull: { title, description, files: Object.fromEntries(files) },
      edit: { path, line, endLine: line + pair[twin].trimEnd().split('\n').length - 1 },
    };
  });
}

export function parseCases(source: string, path: string): Case[] {
  const parsed = parseToml(caseFile, source, path, FORMAT_ADVICE);
  const named = <T>(table: string, key: string, build: (name: string) => T): T => {
    try {
      return build(`${path.replace(/\.toml$/i, '')}/${key}`);
    } catch (error) {
      throw error instanceof UserError
        ? new UserError(`${path}: ${table}.${key}: ${error.message}`, FORMAT_ADVICE)
        : error;
    }
  };
  const runs = Object.entries(parsed.case ?? {}).map(([key, { expect = parsed.expect, ...written }]) =>
    named('case', key, (name): Case => {
      if (!expect) throw new UserError('It has no label. Add "expect", with [] for an ordinary case.');
      return { name, expect, inputs: built(key, written) };
    }),
  );
  const pairs = Object.entries(parsed.review ?? {}).flatMap(([key, pair]) =>
    named('review', key, (name) => twinsOf(name, expandAll(pair, expander(key)))),
  );
  return [...runs, ...pairs];
}

export function parseLabel(source: string, path: string): z.output<typeof labelFile> {
  return parseToml(labelFile, source, path, FORMAT_ADVICE);
}
