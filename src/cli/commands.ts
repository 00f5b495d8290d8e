import type { Command, CommandName } from './command.ts';

export interface CommandEntry extends CommandName {
  /** Started by Sallyport itself, so left out of the help. */
  internal?: boolean;
  load(): Promise<{ default: Command }>;
}

export const COMMANDS: readonly CommandEntry[] = [
  {
    name: 'detect',
    summary: "Give the verdict on an agent's run: prompt injection, leaked secrets and malicious patches",
    load: () => import('./commands/detect.ts'),
  },
  {
    name: 'gh-aw detect',
    summary: "Workflow stage: judge an agent's run in gh-aw's detection job, where its conclusion reads the verdict",
    load: () => import('./commands/gh-aw-detect.ts'),
  },
  {
    name: 'scan',
    summary: 'Find secrets, prompt injection and malicious changes in files, patches and commits',
    load: () => import('./commands/scan.ts'),
  },
  {
    name: 'hook',
    summary: "Judge one tool call of a coding agent, and answer in that agent's protocol",
    load: () => import('./commands/hook.ts'),
  },
  {
    name: 'allow',
    summary: 'Write exceptions for findings that are safe into the settings',
    load: () => import('./commands/allow.ts'),
  },
  { name: 'rules', summary: 'List the rules, or explain one', load: () => import('./commands/rules.ts') },
  {
    name: 'sanitize',
    summary: 'Make Markdown on stdin safe to post, or reduce it to what a reader sees',
    load: () => import('./commands/sanitize.ts'),
  },
  {
    name: 'review',
    summary: 'Review commits as a pull request, before you push them',
    load: () => import('./commands/review.ts'),
  },
  {
    name: 'review intake',
    summary: "Workflow stage: check a pull request's disclosure, sign-off, lane and spec",
    load: () => import('./commands/review-intake.ts'),
  },
  {
    name: 'review analyze',
    summary: 'Workflow stage: review a pull request by rules and a model, with a read-only token',
    load: () => import('./commands/review-analyze.ts'),
  },
  {
    name: 'review publish',
    summary: "Workflow stage: post the review's comment and status",
    load: () => import('./commands/review-publish.ts'),
  },
  {
    name: 'issues event',
    summary: 'Label an issue, obey /assistant commands and choose the tasks for a model, within the limits',
    load: () => import('./commands/issues-event.ts'),
  },
  {
    name: 'issues analyze',
    summary: 'Put the tasks from "issues event" to a model that only reads',
    load: () => import('./commands/issues-analyze.ts'),
  },
  {
    name: 'issues apply',
    summary: "Check the model's answers and write them to their issues and discussions",
    load: () => import('./commands/issues-apply.ts'),
  },
  {
    name: 'issues sweep',
    summary: 'Mark fixed issues, remind, close what is due and write the digest, with no model',
    load: () => import('./commands/issues-sweep.ts'),
  },
  {
    name: 'issues sync-labels',
    summary: 'Create and update the labels of labels.toml, and delete none',
    load: () => import('./commands/issues-sync-labels.ts'),
  },
  {
    name: 'issues findings',
    summary: 'Dismiss the code-scanning alerts that findings.toml accepts, and fail on any other',
    load: () => import('./commands/issues-findings.ts'),
  },
  {
    name: 'authorize',
    summary: "Workflow stage: ask GitHub whether the event's sender may start the agent",
    load: () => import('./commands/authorize.ts'),
  },
  {
    name: 'propose',
    summary: "Workflow stage: open a draft pull request with an agent's work, exactly as detect judged it",
    load: () => import('./commands/propose.ts'),
  },
  {
    name: 'init',
    summary: "Install, upgrade or remove Sallyport's workflows in this repository",
    load: () => import('./commands/init.ts'),
  },
  {
    name: 'init hooks',
    summary: "Install the hooks that guard coding agents on a developer's machine",
    load: () => import('./commands/init-hooks.ts'),
  },
  {
    name: 'init action',
    summary: 'Write the action into a repository of its own, for others to pin with --action',
    load: () => import('./commands/init-action.ts'),
  },
  {
    name: 'probe',
    summary: "Show that a runner's network block holds",
    load: () => import('./commands/probe.ts'),
  },
  {
    name: 'check',
    summary: "Audit a repository's workflows for paths from a stranger's text to its secrets",
    load: () => import('./commands/check.ts'),
  },
  // ledger
  {
    name: 'ledger verify',
    summary: 'Check that an audit ledger is whole and unchanged',
    load: () => import('./commands/ledger-verify.ts'),
  },
  {
    name: 'ledger show',
    summary: 'Print the records of an audit ledger',
    load: () => import('./commands/ledger-show.ts'),
  },
  {
    name: 'ledger export',
    summary: 'Add an audit ledger to a private repository',
    load: () => import('./commands/ledger-export.ts'),
  },
  {
    name: 'replay',
    summary: "Run detection again on a past workflow run's artifacts, and compare the verdicts",
    load: () => import('./commands/replay.ts'),
  },
  {
    name: 'replay detector',
    summary: 'threat-detect, as a replay starts it',
    internal: true,
    load: () => import('./commands/replay-detector.ts'),
  },
  {
    name: 'stats',
    summary: "Count a day's detection jobs, failures and verdicts in a repository",
    load: () => import('./commands/stats.ts'),
  },
  {
    name: 'stats publish',
    summary: "Workflow stage: file a day's statistics as an issue",
    load: () => import('./commands/stats-publish.ts'),
  },
  {
    name: 'eval',
    summary: 'Measure the rules, an engine or both on labelled cases',
    load: () => import('./commands/eval.ts'),
  },
];
