/** The names on which the workflows and their stages must agree. */
export const WORKFLOWS = {
  intake: { name: 'Sallyport intake', path: '.github/workflows/sallyport-intake.yml' },
  schedule: { name: 'Sallyport review schedule', path: '.github/workflows/sallyport-review-schedule.yml' },
  review: { name: 'Sallyport review', path: '.github/workflows/sallyport-review.yml' },
  publish: { name: 'Sallyport publish', path: '.github/workflows/sallyport-publish.yml' },
} as const;

export const STATUS_CONTEXT = 'asdd/review';
export const REVIEW_FILE = 'review.json';

/** A run that asked a model uploads under `paid` if that counts against the caps, and else under `uncapped`. */
export const ARTIFACTS = {
  free: 'sallyport-review',
  paid: 'sallyport-review-paid',
  uncapped: 'sallyport-review-uncapped',
} as const;

export const DISCLOSURE = {
  human: 'Written by a human',
  agent: 'Written by an AI agent under human direction',
} as const;

export const OVERRIDE_LABELS = { ordinary: 'owner-override', security: 'owner-override-security' } as const;

export const PULL_REQUEST_INPUT = 'pull-request';

const intakeTitle = (number: string): string => `Review pull request ${number}`;
const reviewTitle = (run: string, head: string): string => `Review of run ${run} at ${head}`;
const expression = (text: string): string => `\${{ ${text} }}`;

/** A later workflow cannot see the inputs of a manual start, only its title. An empty one leaves GitHub's default. */
export const INTAKE_RUN_NAME = expression(
  `inputs.${PULL_REQUEST_INPUT} && format('${intakeTitle('{0}')}', inputs.${PULL_REQUEST_INPUT}) || ''`,
);

/** After a crash, this title is all that says what the run was about. */
export const REVIEW_RUN_NAME = reviewTitle(
  expression('github.event.workflow_run.id'),
  expression('github.event.workflow_run.head_sha'),
);

export function readIntakeTitle(title: string): number | undefined {
  const [, number] = new RegExp(`^${intakeTitle(String.raw`\s*#?(\d{1,10})`)}\\s*$`).exec(title) ?? [];
  return number === undefined ? undefined : Number(number);
}

export function readReviewTitle(title: string): { run: number; head: string } | undefined {
  const [, run, head] = new RegExp(`^${reviewTitle(String.raw`(\d{1,15})`, '([0-9a-f]{40,64})')}$`).exec(title) ?? [];
  return run && head ? { run: Number(run), head } : undefined;
}
