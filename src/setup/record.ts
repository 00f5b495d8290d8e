import * as z from 'zod';
import { SETTINGS_FOLDER, type TrustedFiles } from '../config/source.ts';
import { UserError } from '../text/errors.ts';
import { ASSISTANT_PARTS, FLOW_NAMES } from './flow.ts';
import { PINNED_ACTION } from './pins.ts';

export const RECORD_PATH = `${SETTINGS_FOLDER}/installed.json`;

// An update removes files that it no longer needs, so a record must not be able to name any other.
const ownPath = z.string().regex(/^(?:SUPPORT\.md|\.github(?:\/(?!\.\.(?:\/|$))[\w.-]+)+)$/);
const digests = z.record(ownPath, z.string());

const recordSchema = z.object({
  format: z.literal(2),
  flows: z
    .array(z.enum([...FLOW_NAMES, 'issues']))
    .transform((names) => names.flatMap((name) => (name === 'issues' ? ASSISTANT_PARTS : name))),
  action: z.string().regex(PINNED_ACTION).optional(),
  /** Tells the build of Sallyport that the action was copied from. */
  build: z.string().optional(),
  /** The commands and engines whose code the copy has, with commas between them. Absent means all. */
  carries: z.string().optional(),
  /** The pins that the templates had. */
  pins: z.record(z.string(), z.string()),
  /** The digest of each starter as it was written. */
  starters: digests,
  /** The same for every other file. */
  files: digests,
});

/** What `init` wrote, by which it tells a file that is out of date from one that was edited. */
export type Installed = z.output<typeof recordSchema>;

/** Format 1 had no digests of starters. */
const firstFormat = recordSchema.extend({ format: z.literal(1), starters: z.array(ownPath) }).transform(
  (record): Installed => ({
    ...record,
    format: 2,
    starters: Object.fromEntries(record.starters.map((path) => [path, ''])),
  }),
);

const NOTHING_INSTALLED: Installed = { format: 2, flows: [], pins: {}, starters: {}, files: {} };

export async function readInstalled(files: TrustedFiles): Promise<Installed> {
  const text = await files(RECORD_PATH);
  try {
    return text === undefined ? NOTHING_INSTALLED : recordSchema.or(firstFormat).parse(JSON.parse(text));
  } catch {
    throw new UserError(
      `${RECORD_PATH} is damaged, or was written by a newer Sallyport.`,
      'Upgrade Sallyport, or restore the file from git. If you delete it, every changed file counts as edited.',
    );
  }
}

/** The record as a formatter would leave it, with its one list short enough for a line. */
export function recordText(record: Installed, indent: string): string {
  const parts: readonly string[] = ASSISTANT_PARTS;
  const isWhole = ASSISTANT_PARTS.every((part) => record.flows.includes(part));
  const flows = isWhole ? [...record.flows.filter((name) => !parts.includes(name)), 'issues'] : record.flows;
  const text = JSON.stringify(recordSchema.parse(record), null, indent);
  return `${text.replace(/(?<="flows": )\[[^\]]*\]/, JSON.stringify(flows).replaceAll(',', ', '))}\n`;
}
