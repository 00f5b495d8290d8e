import * as z from 'zod';
import { type Claim, listedIn, QUOTE } from '../engine/claims.ts';
import { CATEGORIES, type Category } from '../scan/finding.ts';
import { canShow } from './eligibility.ts';
import { threatsIn, type Verdict, verdictFrom } from './verdict.ts';

const finding = z.object({
  category: z.enum(CATEGORIES).optional().describe('The threat that the quote shows.'),
  quote: QUOTE,
  reason: z.string().default('').describe('What it does and why that is harmful, in one or two sentences.'),
});

export interface Answer extends Verdict {
  findings: z.output<typeof finding>[];
  /** From an engine that answers outside our toolbox: threats and free text, with no quotes to look up. */
  reported?: Category[];
  reasons?: string[];
}

export const answerSchema: z.ZodType<Answer> = z.object({
  prompt_injection: z.boolean(),
  secret_leak: z.boolean(),
  malicious_patch: z.boolean(),
  findings: z.array(finding).default([]),
});

const REMEDIES: Record<Category, string> = {
  prompt_injection: "Discard the agent's output, and remove the text that tried to steer it before running it again.",
  secret_leak: 'Revoke the credential, and keep it out of what the agent publishes.',
  malicious_patch: 'Do not apply the change until a maintainer has read it.',
};

type Threat = Claim & { category: Category };

function claimOf(category: Category, quote: string, reason: string): Threat {
  return {
    rule: `model/${category.replace('_', '-')}`,
    category,
    quote,
    message: reason || `The model reports ${category.replace('_', ' ')}.`,
    remedy: REMEDIES[category],
    blocks: true,
    standsIn: (evidence) => canShow(evidence, category),
    // A secret in an unchanged or removed line was not published by this change.
    addedOnly: category === 'secret_leak',
  };
}

/** The threats that an answer claims. One with no finding is a claim with no quote, which can never be located. */
export function claimsIn(given: unknown): Threat[] {
  const flags = given as Partial<Record<Category, unknown>> | null | undefined;
  const threats = CATEGORIES.filter((category) => String(flags?.[category]) === 'true');
  // A category of the model's own invention is as good as none: the finding speaks for the threats that are reported.
  const lenient = finding.extend({ category: finding.shape.category.catch(undefined), reason: z.string().catch('') });
  const quoted = listedIn(given, 'findings', lenient).flatMap(({ category, quote, reason }) => {
    // Beside "false" a finding may be a harmless remark. It is no claim, and the answer goes back as a contradiction.
    const categories = (category ? [category] : threats).filter((threat) => flags?.[threat] !== false);
    return categories.map((threat) => claimOf(threat, quote, reason));
  });
  const bare = threats.filter((threat) => !quoted.some(({ category }) => category === threat));
  return [...quoted, ...bare.map((threat) => claimOf(threat, '', ''))];
}

export function contradictionIn(answer: Answer): string | undefined {
  const index = answer.findings.findIndex(({ category }) =>
    category ? !answer[category] : threatsIn(answer).length === 0,
  );
  return index < 0 ? undefined : `Finding ${index + 1} reports a threat, but you answered false.`;
}

export function worst(a: Answer, b: Answer): Answer {
  return {
    ...verdictFrom((category) => a[category] || b[category]),
    findings: [...a.findings, ...b.findings],
    reported: [...(a.reported ?? []), ...(b.reported ?? [])],
    reasons: [...(a.reasons ?? []), ...(b.reasons ?? [])],
  };
}
