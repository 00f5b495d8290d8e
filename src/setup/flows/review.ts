import { reviewSettings } from '../../config/review.ts';
import { parseSettings } from '../../config/schema.ts';
import { CONFIG_PATH } from '../../config/source.ts';
import {
  DISCLOSURE,
  INTAKE_RUN_NAME,
  PULL_REQUEST_INPUT,
  REVIEW_FILE,
  REVIEW_RUN_NAME,
  STATUS_CONTEXT,
  WORKFLOWS,
} from '../../review/workflows.ts';
import type { EditedSettings, Flow, Options, Project } from '../flow.ts';
import { DISCLOSURE_WORDS, habitsOf, PULL_REQUEST_TEMPLATE } from '../project/habits.ts';
import { following, scheduleFile, scheduleName } from '../schedule.ts';
import { tomlValue, withDefaults, withTables, withValues } from '../settings.ts';
import type { SetupFile } from '../setup-file.ts';
import { ACTIONLINT_SETTINGS, exportJob, onceInstalled, sharedSlots } from '../steps.ts';
import { fill, type Slots } from '../template.ts';
import intake from '../templates/review/intake.yml?raw';
import publish from '../templates/review/publish.yml?raw';
import pullRequest from '../templates/review/pull-request.md?raw';
import review from '../templates/review/review.yml?raw';
import settings from '../templates/review/settings.toml?raw';

const BOXES = Object.values(DISCLOSURE)
  .map((text) => `- [ ] ${text}`)
  .join('\n');

function intakeSlots({ action }: Options): Slots {
  if (action) return { onceInstalled: '' };
  const { checkout, isInstalled } = onceInstalled(WORKFLOWS.intake.path);
  const why = '# The pull request that adds this workflow does not find its code on the default branch yet.';
  return { checkout, onceInstalled: `${why}\nif: ${isInstalled}` };
}

/** The ASDD standard's contribution rules, which are also what absent keys mean. */
const STANDARD = reviewSettings.parse({});

export function pullRequestTemplate({ review = STANDARD }: Options): SetupFile[] {
  if (!review.require_disclosure) return [];
  const signOff = review.require_signoff ? 'Sign off every commit with `git commit --signoff`.' : '';
  return [
    {
      path: '.github/pull_request_template.md',
      content: fill(pullRequest, { disclosure: BOXES, signOff }),
      kind: 'starter',
      rivals: PULL_REQUEST_TEMPLATE,
      needs: () => ({ words: DISCLOSURE_WORDS, advice: `Add these boxes:\n${BOXES}` }),
    },
  ];
}

/** A trigger cannot ask for the default branch, and one for every branch would list skipped runs for each push. */
const ON_REWIND = {
  otherTrigger: `# A force push can put unreviewed commits into open pull requests, and starts no run for them.
push:
  branches: [main, master]`,
  runsIf: 'github.event.forced',
};

function files(options: Options): SetupFile[] {
  const shared = sharedSlots(options);
  const slots = {
    ...shared,
    intakeName: WORKFLOWS.intake.name,
    reviewName: WORKFLOWS.review.name,
    scheduleName: scheduleName('review'),
    publishName: WORKFLOWS.publish.name,
    intakeRunName: INTAKE_RUN_NAME,
    reviewRunName: REVIEW_RUN_NAME,
    pullRequestInput: PULL_REQUEST_INPUT,
    reviewFile: REVIEW_FILE,
    status: STATUS_CONTEXT,
    exportJob: exportJob(shared, ['publish']),
  };
  return [
    { path: WORKFLOWS.intake.path, content: fill(intake, { ...slots, ...intakeSlots(options) }), kind: 'managed' },
    { path: WORKFLOWS.review.path, content: fill(review, slots), kind: 'managed', needs: following('review') },
    { path: WORKFLOWS.publish.path, content: fill(publish, slots), kind: 'managed' },
    scheduleFile('review', shared, ON_REWIND),
    ...pullRequestTemplate(options),
    ACTIONLINT_SETTINGS,
  ];
}

/** Asks of contributors only what the project asks of them already. */
async function withHabits(text: string, { workspace }: Project): Promise<EditedSettings> {
  const habits = Object.entries(await habitsOf(workspace));
  const values = Object.fromEntries(habits.map(([key, { value }]) => [key, value]));
  const table = fill(settings, Object.fromEntries(habits.map(([key, { value }]) => [key, tomlValue(value)])));
  const edited = withDefaults(withTables(text, table), 'review', values);
  const chosen: Record<string, unknown> = parseSettings(edited, CONFIG_PATH).review;
  const notes = habits.flatMap(([key, { value, why }]) =>
    tomlValue(chosen[key]) === tomlValue(value) ? `${key} = ${tomlValue(value)}: ${why}` : [],
  );
  return { text: edited, notes: [...notes, '"sallyport init review --asdd" turns on the whole ASDD standard.'] };
}

/** A project's own lanes stay. */
export function withStandard(text: string): EditedSettings {
  const own = parseSettings(text, CONFIG_PATH).review.lanes;
  const lanes = own.length > 0 ? own : STANDARD.lanes;
  const values = { require_signoff: true, require_disclosure: true, lanes, request_changes: true };
  const note = `ASDD is on: a pull request needs signed-off commits, a disclosure, and one of the labels ${lanes.join(', ')}.`;
  return { text: withValues(text, 'review', values), notes: [note, 'A failed review also requests changes.'] };
}

export const reviewFlow: Flow = {
  files,
  usesEngine: true,
  settings: withHabits,
  remaining: ({ review = STANDARD }) => [
    ...(review.lanes.length > 0 ? [`Create those of these labels that you lack: ${review.lanes.join(', ')}.`] : []),
    `After the merge, make ${STATUS_CONTEXT}, from GitHub Actions, a required status check of the default branch.`,
  ],
  leaving: [`Stop requiring the status check ${STATUS_CONTEXT} before you merge this: nothing will set it any more.`],
};
