import * as z from 'zod';
import { digestOf } from '../../text/digest.ts';
import { REPOSITORY_NAME } from '../../text/repository.ts';

export const LEDGER_SCHEMA = 'sallyport/ledger/v1';

/** How an action ended, and the gate's decision behind that. */
export const DECISIONS = {
  started: 'allow',
  written: 'allow',
  unchanged: 'allow',
  planned: 'allow',
  failed: 'allow',
  noted: 'allow',
  denied: 'deny',
  unsafe: 'deny',
  limited: 'deny',
  skipped: 'deny',
} as const;

export type Outcome = keyof typeof DECISIONS;

export const DIGEST = /^sha256:[\da-f]{64}$/;

const digest = z.string().regex(DIGEST);
const login = z.string().regex(/^[\w./-]{1,64}(?:\[bot\])?$/);
const words = z.string().regex(/^[a-z][a-z\d -]{0,63}$/);

/** What a model's run cost. */
export const usageSchema = z.strictObject({
  requests: z.int().min(0),
  inputTokens: z.int().min(0),
  cachedTokens: z.int().min(0),
  outputTokens: z.int().min(0),
  usd: z.number().min(0).optional(),
  estimated: z.boolean(),
});

/** No field can hold free text, so a record from another job is safe to print and to store. */
export const recordSchema = z.strictObject({
  schema: z.literal(LEDGER_SCHEMA),
  seq: z.int().min(1),
  time: z.iso.datetime(),
  repository: z.string().max(200).regex(REPOSITORY_NAME),
  run: z
    .string()
    .regex(/^[\w.-]{1,64}$/)
    .nullable(),
  stage: words,
  identity: login,
  actor: login.nullable(),
  accountable: login,
  action: words,
  target: z.string().regex(/^(?:invalid|[a-z]{1,16}:[\w%./!~*'()-]{1,600})$/),
  decision: z.enum(['allow', 'deny']),
  outcome: z.enum(Object.keys(DECISIONS) as Outcome[]),
  digest: digest.nullable(),
  usage: usageSchema.optional(),
  prev: digest.nullable(),
  hash: digest,
});

export type LedgerRecord = z.output<typeof recordSchema>;

const HASHED_FIELDS = Object.keys({ ...recordSchema.shape, ...usageSchema.shape })
  .filter((field) => field !== 'hash')
  .sort();

/** Of every other field, as compact JSON with sorted keys. */
export function hashOf(record: Omit<LedgerRecord, 'hash'>): string {
  return digestOf(JSON.stringify(record, HASHED_FIELDS));
}

export function toLine(record: LedgerRecord): string {
  return `${JSON.stringify(record)}\n`;
}
