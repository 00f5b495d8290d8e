import * as z from 'zod';
import { EFFORTS, ENGINE_NAMES, type EngineName } from './engine-names.ts';

const model = z
  .string()
  .trim()
  .regex(/^(?:\w[\w.:/@+=?[\]-]{0,199})?$/, 'a model name starts with a letter or digit and has no spaces.')
  .default('');

const price = z.number().min(0);

export const engineSettings = z.strictObject({
  /** The engine that the workflows ask, or `none` for the rules alone. */
  name: z.enum([...ENGINE_NAMES, 'none']).optional(),
  /** The model, or empty for the engine's default. */
  model,
  /** A cheaper model for simple questions, such as whether two issues are duplicates. */
  light_model: model,
  /** How hard the model reasons, or empty for the model's default. */
  effort: z.enum(['', ...EFFORTS]).default(''),
  /** Another endpoint, such as a gateway or a local server. */
  base_url: z
    .url({ protocol: /^https?$/, error: 'expected an address that starts with https:// or http://.' })
    .optional(),
  /** The most replies that a model may give in one run. */
  max_turns: z.int().min(1).max(200).default(40),
  /** The most tokens, sent and received, in one run. */
  max_tokens: z.int().min(1000).default(1_000_000),
  /** The most US dollars that one run may spend. */
  max_budget_usd: z.number().positive().max(100).default(1),
  /** Your own prices for `input` and `output` tokens, in place of the vendor's list. */
  usd_per_million_tokens: z
    .strictObject({
      /** Dollars for a million tokens that the model reads. */
      input: price,
      /** Dollars for a million tokens that the model writes. */
      output: price,
    })
    .optional(),
  /** The model's time for the whole run, with any waiting for a busy provider. */
  timeout_seconds: z.number().positive().max(21_600).default(600),
  /** Further attempts after a model ends without an answer. */
  retries: z.int().min(0).max(5).default(1),
  /** Evidence above this size is split into parts, each asked in a request of its own. */
  part_bytes: z.int().min(4000).max(800_000).default(120_000),
  /** The most runs of a model that strangers' issues and discussions can start in 24 hours. */
  max_per_day: z.int().min(0).default(20),
  /** The most runs of a model that one stranger's issues and discussions can start in 24 hours. */
  max_per_author_per_day: z.int().min(0).default(3),
  /** How many of a reporter's replies a model judges after each release of the fix. */
  release_replies: z.int().min(0).default(2),
});

export type EngineSettings = z.output<typeof engineSettings>;
export type ChosenEngine = EngineSettings & { name: EngineName };
