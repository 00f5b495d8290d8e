import * as z from 'zod';
import { SETTINGS_FOLDER, type TrustedFiles } from './source.ts';
import { parseToml } from './toml.ts';

export const LABELS_PATH = `${SETTINGS_FOLDER}/labels.toml`;

const GROUPS = [
  'type',
  'area',
  'topic',
  'priority',
  'lifecycle',
  'decision',
  'contribution',
  'release',
  'dependabot',
] as const;

export type LabelGroup = (typeof GROUPS)[number];

const label = z
  .strictObject({
    /** The label's name on GitHub. */
    name: z.string().trim().min(1).max(50),
    /** Six hexadecimal digits; a label without a colour is the project's own, and is never created or changed. */
    color: z
      .string()
      .regex(/^[\da-f]{6}$/i, 'write six hexadecimal digits, without the #.')
      .optional(),
    /** What the label means; the model chooses labels by this text. */
    description: z.string().trim().min(1).max(100),
    /** The label's kind; the model chooses among the groups type, area, topic and priority. */
    group: z.enum(GROUPS),
    /** The options of the issue form's area field that set this label. */
    form_options: z.array(z.string().trim().min(1)).default([]),
    /** Whether the assistant may ask questions on an issue of this type. */
    ask: z.boolean().default(true),
    /** The organisation's issue type that goes with this type label. */
    issue_type: z.string().trim().default(''),
    /** The logins that are assigned to an issue in this area. */
    owners: z
      .array(z.string().regex(/^[\w-]{1,39}$/, 'write one GitHub login, without the @.'))
      .max(10)
      .default([]),
  })
  .refine(
    ({ group, form_options }) => form_options.length === 0 || ['type', 'area', 'topic'].includes(group),
    '"form_options" is for the groups type, area and topic.',
  )
  .refine(
    ({ group, ask, issue_type }) => group === 'type' || (ask && issue_type === ''),
    '"ask" and "issue_type" are for the group type.',
  )
  .refine(({ group, owners }) => group === 'area' || owners.length === 0, '"owners" is for the group area.');

export type Label = z.output<typeof label>;

function refuseRepeats(labels: readonly Label[], context: z.RefinementCtx): void {
  const seen = new Set<string>();
  for (const [index, { name }] of labels.entries()) {
    if (seen.has(name.toLowerCase())) {
      const message = `"${name}" is defined twice; GitHub ignores letter case in labels.`;
      context.addIssue({ code: 'custom', path: [index, 'name'], message });
    }
    seen.add(name.toLowerCase());
  }
}

export const labelsFile = z.strictObject({ label: z.array(label).superRefine(refuseRepeats).default([]) });

/** The labels that the repository defines; none if it has no such file. */
export async function loadLabels(files: TrustedFiles): Promise<Label[]> {
  return parseToml(labelsFile, (await files(LABELS_PATH)) ?? '', LABELS_PATH).label;
}
