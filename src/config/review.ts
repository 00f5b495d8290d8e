import * as z from 'zod';

export const LENSES = ['security', 'code', 'spec', 'impact', 'quality'] as const;
export type Lens = (typeof LENSES)[number];

const name = z.string().trim().min(1).max(200);
const path = name
  .refine((text) => !text.split('/').includes('..'), 'a path stays inside the repository, without "..".')
  .transform((text) => text.replace(/^\.?\//, ''));
const login = z.string().regex(/^[\w-]{1,64}$/, 'write one GitHub login, without the @.');
const bot = z.string().regex(/^[\w-]{1,64}\[bot\]$/i, 'write the whole login of one bot, such as "dependabot[bot]".');
const count = z.int().min(0);

const changelog = z
  .strictObject({
    /** Whether a change adds a `fragment` file, edits the changelog (`direct`), or needs no entry (`none`). */
    mode: z.enum(['fragment', 'direct', 'none']).default('none'),
    /** The files that count as changelog fragments. */
    fragment_glob: path.optional(),
    /** How a fragment should be named, as it is shown to a contributor who lacks one. */
    fragment_pattern: name.optional(),
    /** The words that may follow the first dot in a fragment's name; an empty list allows any. */
    categories: z.array(name).default([]),
    /** The changelog itself, which `direct` asks to edit and `fragment` forbids to edit. */
    assembled_file: path.default('CHANGELOG.md'),
  })
  .refine(({ mode, fragment_glob }) => mode !== 'fragment' || fragment_glob, 'this mode needs a "fragment_glob".');

const documentation = z.strictObject({
  /** The documents of which at least one must change too. */
  require: z.array(path).min(1),
  /** Whether any `changed` file asks for the documents, or only an `added` one. */
  on: z.enum(['changed', 'added']).default('changed'),
  /** The reason that is shown to the contributor. */
  why: name.optional(),
});

const style = z.strictObject({
  /** Characters that a change may not add. */
  banned_chars: z.array(z.string().min(1).max(20)).default([]),
});

const conventions = z.strictObject({
  /** Lanes that need no changelog entry, documentation, spec or impact log. */
  exempt_lanes: z.array(name).default(['chore']),
  /** A folder in which every change must add or edit a file. */
  spec_dir: path.optional(),
  /** A file that every change must edit. */
  impact_log: path.optional(),
  /** How the project keeps its changelog. */
  changelog: changelog.prefault({}),
  /** For each glob of source files, the documents that must change with them. */
  docs: z.record(path, documentation).default({}),
  /** Rules for the text that a change adds. */
  style: style.prefault({}),
});

const instruction = z.strictObject({
  /** A folder or a glob; the instruction is given when the model reads a changed file that matches it. */
  path,
  /** What the model should look for there, or leave alone. */
  text: z.string().trim().min(1).max(4000),
});

export const reviewSettings = z.strictObject({
  /** Whether every commit needs its author's `Signed-off-by` line. */
  require_signoff: z.boolean().default(true),
  /** Whether the description must say who wrote the change, a person or an agent. */
  require_disclosure: z.boolean().default(true),
  /** A pull request needs exactly one of these labels; an empty list turns that off. */
  lanes: z.array(name).max(50).default(['feature', 'fix', 'docs', 'chore']),
  /** Whether a change outside the lane `chore` must add, edit or name a spec. */
  require_spec: z.boolean().default(false),
  /** Whose layout says where specs are: `builtin` is `docs/specs/*.md`, and `openspec` is OpenSpec's. */
  spec_tool: z.enum(['builtin', 'openspec']).default('builtin'),
  /** Globs of the specs, in place of that layout. */
  spec_paths: z.array(path).min(1).optional(),
  /** How many open pull requests one author may have; 0 means any number. */
  max_open_prs_per_author: count.default(0),
  /** The logins whose override label counts. */
  review_override_owners: z.array(login).default([]),
  /** Globs of files that get the security lens and are listed for a person's approval, beside the built-in ones. */
  protected_paths: z.array(path).default([]),
  /** A larger change gets the status `error` and no model; 0 means any size. */
  max_diff_lines: count.default(0),
  /** What a change must bring along, such as a changelog entry. */
  conventions: conventions.prefault({}),
  /** Bots whose pull requests skip intake and the caps on model runs. */
  bots: z.array(bot).default(['dependabot[bot]', 'renovate[bot]']),
  /** The lenses whose blocks fail the review, beside `security`. */
  blocking_lenses: z.array(z.enum(LENSES)).default([]),
  /** Folders and globs of files that the model is not shown and cannot read; the rules still read them, and a protected file is always shown. */
  exclude: z.array(path).default([]),
  /** The maintainers' instructions to the model, by path. */
  instructions: z.array(instruction).max(100).default([]),
  /** How much unchanged code around the change the model gets in its first request; 0 gives it the diff alone. */
  max_context_bytes: count.default(28_000),
  /** How many findings, the gravest first, get a comment on their line; the others are in the summary alone. */
  max_inline_comments: count.max(50).default(10),
  /** Whether a failed review also requests changes, which it withdraws when it passes. */
  request_changes: z.boolean().default(false),
  /** How often a model is asked about one pull request of an author without write access. */
  max_runs_per_pull_request: count.default(15),
  /** How often in a day a model is asked for one author without write access. */
  max_runs_per_author_per_day: count.default(10),
  /** How often in a day a model is asked for all authors without write access together. */
  max_runs_per_day: count.max(200).default(30),
});

export type ReviewSettings = z.output<typeof reviewSettings>;
export type Conventions = ReviewSettings['conventions'];
