import { FINDINGS_PATH } from '../../config/findings.ts';
import { LABELS_PATH } from '../../config/labels.ts';
import { schedulePath } from '../../config/schedule.ts';
import { parseSettings } from '../../config/schema.ts';
import { CONFIG_PATH } from '../../config/source.ts';
import type { EditedSettings, Flow, Options, Project } from '../flow.ts';
import { labelsFile, withLabelNames } from '../project/starter-labels.ts';
import { following, scheduleFile, scheduleName } from '../schedule.ts';
import { withDefaults, withTables } from '../settings.ts';
import type { SetupFile } from '../setup-file.ts';
import { exportJob, hardening, sharedSlots } from '../steps.ts';
import { fill } from '../template.ts';
import acceptances from '../templates/upkeep/findings.toml?raw';
import onFindings from '../templates/upkeep/on-findings.yml?raw';
import onLabels from '../templates/upkeep/on-labels.yml?raw';
import onLifecycle from '../templates/upkeep/on-lifecycle.yml?raw';
import settings from '../templates/upkeep/settings.toml?raw';
import workflow from '../templates/upkeep/workflow.yml?raw';

const HARMLESS_TRIGGER = ' # zizmor: ignore[dangerous-triggers] It takes no code or file from the run that starts it.';

/** A whole sweep on every push would use up the quota of a busy repository. */
const SWEEP_SCOPE = `env:
  SCOPE: >-
    \${{ github.event_name != 'workflow_dispatch'
    && github.event.workflow_run.path != '${schedulePath('lifecycle')}' && '--fixes-only' || '' }}`;

const DEFAULT_BRANCH = 'github.event.repository.default_branch';

const JOBS = {
  lifecycle: {
    title: 'Sweep the issues',
    triggers: fill(onLifecycle, { scheduleName: scheduleName('lifecycle') }),
    caution: HARMLESS_TRIGGER,
    permissions: 'issues: write # Reminders, labels and closing.\npull-requests: read # Which issues a merge fixes.',
    env: SWEEP_SCOPE,
    command: 'issues sweep ${{ env.SCOPE }}',
    branch: DEFAULT_BRANCH,
  },
  labels: {
    title: 'Create and update the labels',
    triggers: fill(onLabels, { labelsPath: LABELS_PATH }),
    caution: '',
    permissions: 'issues: write # The labels.',
    env: '',
    command: 'issues sync-labels',
    branch: DEFAULT_BRANCH,
  },
  findings: {
    title: 'Check the code-scanning alerts',
    triggers: fill(onFindings, { findingsPath: FINDINGS_PATH, scheduleName: scheduleName('findings') }),
    caution: HARMLESS_TRIGGER,
    permissions: 'security-events: write # Dismissing the accepted alerts.',
    env: '',
    command: 'issues findings',
    branch: `github.event.workflow_run.head_branch || ${DEFAULT_BRANCH}`,
  },
};

/** The workflows of one of the assistant's parts that run no model. */
function workflows(name: keyof typeof JOBS, options: Options): SetupFile[] {
  const shared = sharedSlots(options);
  const file: SetupFile = {
    path: `.github/workflows/sallyport-${name}.yml`,
    content: fill(workflow, { ...shared, ...JOBS[name], name, exportJob: exportJob(shared, [name], hardening()) }),
    kind: 'managed',
  };
  return name === 'labels' ? [file] : [{ ...file, needs: following(name) }, scheduleFile(name, shared)];
}

/** An absent key means true, and a `[releases]` table that is there already does not get the starter's line. */
const OPT_IN = { close_with_release: false };

function withSettings(text: string, { labels }: Project): EditedSettings {
  const named = withLabelNames(withDefaults(withTables(text, settings), 'releases', OPT_IN), labels);
  if (parseSettings(text, CONFIG_PATH).lifecycle.close_duplicates) return named;
  return {
    ...named,
    notes: [...named.notes, 'close_duplicates is false. Remove that line to have duplicates closed.'],
  };
}

export const upkeepFlow: Flow = {
  files: (options) => [...workflows('lifecycle', options), labelsFile(options)],
  settings: withSettings,
};

export const labelsFlow: Flow = {
  files: (options) => [...workflows('labels', options), labelsFile(options)],
  settings: (text, { labels }) => withLabelNames(text, labels),
};

export const findingsFlow: Flow = {
  files: (options) => [
    ...workflows('findings', options),
    { path: FINDINGS_PATH, content: acceptances, kind: 'starter' },
  ],
};
