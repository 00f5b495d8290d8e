import * as z from 'zod';

export const DEFAULT_RUNNER = 'ubuntu-24.04';
export const RUNNER_LABEL = /^\w[\w.=/+-]{0,255}$/;

const label = z.string().regex(RUNNER_LABEL, 'write a runner\'s label, such as "ubuntu-24.04".');

export const installSettings = z.strictObject({
  /** The label, or the list of labels, of the Linux runner for the installed workflows; `init --update` applies it. */
  runner: z.union([label, z.array(label).min(1)]).default(DEFAULT_RUNNER),
});

export type Runner = z.output<typeof installSettings>['runner'];
