import * as z from 'zod';
import { LENSES, type Lens } from '../../config/review.ts';
import { type Claim, listedIn } from '../../engine/claims.ts';
import { SEVERITIES } from '../result.ts';

// The prompt explains these fields once, where the schema would repeat it for every lens.
const remark = z.object({
  severity: z.enum(SEVERITIES),
  path: z.string().nullish(),
  quote: z.string(),
  line: z.number().nullish().catch(undefined),
  cause: z.string().nullish(),
  message: z.string().min(1),
  fix: z.string().nullish(),
});

type Remark = z.output<typeof remark>;
export type Answer = { summary: string } & Partial<Record<Lens, Remark[]>>;
export type LensClaim = Claim & Remark;

/** Both passes share it, because a provider's cache starts with the schema. */
export const ANSWER: z.ZodType<Answer> = z.object({
  summary: z.string().describe('Your view of the change, in one or two sentences.'),
  ...Object.fromEntries(LENSES.map((lens) => [lens, z.array(remark).optional()])),
});

/** Every lens of a pass must be answered, so that silence is never taken for a pass. */
export function unanswered(answer: Answer, lenses: readonly Lens[]): string | undefined {
  const missing = lenses.filter((lens) => !answer[lens]);
  return missing.length > 0 ? `Give a list, even an empty one, for: ${missing.join(', ')}.` : undefined;
}

export function claimsIn(given: unknown, blocking: readonly Lens[]): LensClaim[] {
  return LENSES.flatMap((lens) =>
    listedIn(given, lens, remark).map((item): LensClaim => {
      const blocks = item.severity === 'block' && (lens === 'security' || blocking.includes(lens));
      return {
        ...item,
        rule: `model/${lens}`,
        category: 'review',
        blocks,
        remedy: blocks
          ? 'Change the quoted code, or ask a maintainer to weigh the finding.'
          : 'Weigh it; it blocks nothing.',
        standsIn: ({ file }) => file !== undefined,
      };
    }),
  );
}
