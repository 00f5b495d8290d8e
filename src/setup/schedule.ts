import { schedulePath } from '../config/schedule.ts';
import type { SetupFile } from './setup-file.ts';
import { fill, type Slots } from './template.ts';
import template from './templates/schedule.yml?raw';

/** The issues are taken up every six hours, and in a public repository, whose minutes are free, also in these. */
export const HOURS_BETWEEN = '41 1-5,7-11,13-17,19-23 * * *';

/** No two share a minute, since their runs share the token's quota. None is at the full hour, when GitHub drops runs. */
const CRONS = {
  review: ['23 */6 * * *'],
  issues: ['41 */6 * * *', HOURS_BETWEEN],
  discussions: ['11 5 * * *'],
  lifecycle: ['53 7 * * *'],
  findings: ['53 4 * * *'],
};

type Scheduled = keyof typeof CRONS;

export const scheduleName = (name: Scheduled): string => `Sallyport ${name} schedule`;

/** Whatever else starts the file. The job's end tells the woken workflow which of those events matter. */
interface OtherTrigger {
  otherTrigger: string;
  runsIf: string;
}

const SCHEDULE_ALONE: OtherTrigger = { otherTrigger: '', runsIf: "github.event_name != 'schedule'" };

export function scheduleFile(name: Scheduled, slots: Slots, other = SCHEDULE_ALONE): SetupFile {
  const crons = CRONS[name].map((cron) => `- cron: ${cron}`).join('\n');
  return {
    path: schedulePath(name),
    content: fill(template, { ...slots, ...other, crons, name: scheduleName(name), woken: `Sallyport ${name}` }),
    kind: 'managed',
  };
}

/** An edited workflow is not upgraded, and may be from before its schedule moved out. */
export function following(name: Scheduled): SetupFile['needs'] {
  const advice = `It does not follow "${scheduleName(name)}". Delete it, run init again, and carry your edits over.`;
  return () => ({ words: [scheduleName(name)], advice });
}
