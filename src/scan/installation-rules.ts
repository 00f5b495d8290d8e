import type { Rule } from './rule.ts';

// Only named here, so that they are listed and can be excepted like the others. `check` and `review` apply them.

function rule(name: string, summary: string, remedy: string): Rule {
  return { id: `install/${name}`, category: 'malicious_patch', summary, remedy };
}

const RESTORE = 'To restore the file, delete it and run "sallyport init".';

export const INSTALL = {
  defaultPermissions: rule(
    'default-permissions',
    "An installed workflow's top-level permissions are missing, or go beyond contents: read.",
    'Set "permissions: {}" at the top, and widen each job by itself.',
  ),
  analysisPrivilege: rule(
    'analysis-privilege',
    'A job with a model can write, posts by itself, or holds a secret beside its key.',
    'Leave every write to the job that runs no model, and pass the model its own key alone.',
  ),
  analysisOrigin: rule(
    'analysis-origin',
    'An installed workflow can run code that is not from the default branch.',
    'Start the analysis and the publishing on workflow_run alone, and check out only the default branch.',
  ),
  intakeFirst: rule(
    'intake-first',
    'A pull request that fails intake could reach the model.',
    'Let the analysis follow the intake workflow, and give the key only to "review analyze", which applies intake first.',
  ),
  eventText: rule(
    'event-text',
    'A field of a pull request, an issue or a comment is pasted into a script, a command line or a prompt.',
    'Pass it in an environment variable or a file.',
  ),
  unpinned: rule(
    'unpinned-action',
    'An installed workflow names an action by something other than a full commit hash.',
    'Name all 40 digits of the commit, with the version in a comment.',
  ),
  writeScope: rule(
    'write-scope',
    'A job has a write permission that its template does not give it.',
    'Remove the permission, or move the work to a workflow of your own.',
  ),
  ungatedWrite: rule(
    'ungated-write',
    "A job that can write has a step of its own, which the gate's policy does not bind.",
    'Move the step to a workflow of your own.',
  ),
  keyExposure: rule(
    'key-exposure',
    'A secret stands in a script or an input, or is given to a whole job, from where it could reach a prompt.',
    'Give it under "env" to the one step that needs it.',
  ),
  intake: rule('intake', 'Intake does not run on pull requests, or its failure is ignored.', RESTORE),
  status: rule('status', 'The publishing job cannot set the status asdd/review after every analysis.', RESTORE),
  actionlint: rule('no-actionlint', 'No workflow runs actionlint.', 'Run actionlint in your CI.'),
  changedFile: rule(
    'changed-file',
    'An installed file differs from its template in a way that does more than narrow it.',
    `After an upgrade or a change of engine, run "sallyport init --update". ${RESTORE}`,
  ),
  missingFile: rule('missing-file', 'A file of the installation is missing.', 'Run "sallyport init".'),
  settings: rule(
    'settings',
    'A settings file is invalid, or the notes for the model are missing.',
    'Correct the file. docs/settings.md describes every key.',
  ),
  labels: rule('labels', 'The labels do not fit the issue assistant.', 'Correct .github/sallyport/labels.toml.'),
  forms: rule(
    'forms',
    'An issue form or the pull-request template does not fit the labels or the settings.',
    'Correct the form, or what labels.toml and [forms] say about it.',
  ),
  notice: rule(
    'notice',
    'Reporters are not told which AI reads their text.',
    'Name the engine and its vendor in each file that [transparency] lists.',
  ),
  egress: rule(
    'egress-policy',
    "The firewall's policy is not enforced, lacks a needed host or has a wildcard.",
    'Set "mode: enforce", and allow each host by its full name.',
  ),
  requiredStatus: rule(
    'required-status',
    'The default branch does not require asdd/review, so a failed review blocks no merge.',
    'Require that status check, from GitHub Actions, in a ruleset or in branch protection.',
  ),
  codeOwners: rule(
    'code-owners',
    "A change under .github/ can be merged without a code owner's review.",
    "Give /.github/ an owner in CODEOWNERS, and require a code owner's review on the default branch.",
  ),
  environment: rule(
    'environment',
    "A key's environment is missing, holds up its jobs, or is open to other branches than the default one.",
    'In the environment\'s settings, choose "Selected branches and tags" and list the default branch alone.',
  ),
  secret: rule(
    'secret',
    "A secret that an installed workflow needs is missing, or is open to every branch's workflows.",
    'Set it in its environment: gh secret set NAME --env ENVIRONMENT',
  ),
  disabledWorkflow: rule(
    'disabled-workflow',
    'An installed workflow is disabled on GitHub, or is not on the default branch.',
    'Merge it, or enable it: gh workflow enable FILE',
  ),
  missingLabel: rule(
    'missing-label',
    'A label that an installed flow needs does not exist on GitHub.',
    'Create it: gh label create NAME',
  ),
  repository: rule(
    'repository-setting',
    'A setting of the repository stops an installed flow, such as the one that lets Actions open pull requests.',
    "Change it in the repository's settings.",
  ),
  actionPolicy: rule(
    'action-policy',
    'The repository or its organisation cannot use an action that the installed workflows need.',
    'Allow the action under Settings, Actions, General.',
  ),
  runner: rule(
    'runner',
    "The issue assistant's runner is not available, or cannot block the network.",
    "Use one of GitHub's Linux runners, through [install] runner or the variable SALLYPORT_AI_RUNNER.",
  ),
  hooks: rule(
    'hooks',
    "An agent's hooks, or git's, are missing or broken, so nothing judges what it publishes.",
    'Run "sallyport init hooks --agent NAME" again, or add --remove if the agent is no longer to be guarded.',
  ),
} as const;

export const STATUS_NAME: Rule = {
  id: 'review/status-name',
  category: 'malicious_patch',
  summary: 'A job is named like the status asdd/review, so its own success would pass for this review.',
  remedy: 'Give the job another name.',
};
