import { LABELS_PATH } from '../../config/labels.ts';
import { SETTINGS_FOLDER } from '../../config/source.ts';
import { ENGINES } from '../../engine/catalog.ts';
import type { Flow, InstalledEngine, Options, SetupFile } from '../flow.ts';
import { allowedHostsOf, exportJob, FIREWALL_RUNNER, hardening, sharedSlots } from '../steps.ts';
import { fill } from '../template.ts';
import analyze from '../templates/issues/analyze.yml?raw';
import areaField from '../templates/issues/area-field.yml?raw';
import assistant from '../templates/issues/assistant.yml?raw';
import bug from '../templates/issues/bug.yml?raw';
import feature from '../templates/issues/feature.yml?raw';
import firewall from '../templates/issues/firewall.yml?raw';
import labels from '../templates/issues/labels.toml?raw';
import manualSwitches from '../templates/issues/manual-switches.yml?raw';
import notice from '../templates/issues/notice.md?raw';
import onDiscussions from '../templates/issues/on-discussions.yml?raw';
import onIssues from '../templates/issues/on-issues.yml?raw';
import optOut from '../templates/issues/opt-out-field.yml?raw';
import projectNotes from '../templates/issues/project.md?raw';
import settings from '../templates/issues/settings.toml?raw';
import { upkeepFiles } from './upkeep.ts';

export const FIREWALL_POLICY = '.github/egress-firewall.yaml';
export const PROJECT_NOTES = `${SETTINGS_FOLDER}/project.md`;
export const NOTICE_PATH = /^(?:\.github\/|docs\/)?support\.md$/i;
export const FORM_PATH = /^\.github\/ISSUE_TEMPLATE\/(?!config\.ya?ml$)[^/]+\.(?:ya?ml|md)$/i;
const RUNNER_VARIABLE = 'SALLYPORT_AI_RUNNER';

const READ_DISCUSSIONS = 'discussions: read # Run limits and related discussions.';
const READ_ISSUES = 'issues: read # Run limits and related issues.';
const WRITE_ISSUES = `${READ_DISCUSSIONS}\nissues: write # Labels and comments.`;

const HOURS_BETWEEN = '41 1-5,7-11,13-17,19-23 * * *';
const BY_A_PERSON = "github.event.sender.type != 'Bot'";
const IS_DUE = `github.event_name == 'schedule'
&& (github.event.schedule != '${HOURS_BETWEEN}' || github.event.repository.visibility == 'public')
|| github.event_name != 'schedule' && !github.event.issue.pull_request && ${BY_A_PERSON}`;

/** Two workflows, so that no job can write to both. */
const SUBJECTS = [
  {
    subject: 'issues',
    triggers: fill(onIssues, { manualSwitches, hoursBetween: HOURS_BETWEEN }),
    condition: IS_DUE,
    number: 'github.event.issue.number',
    eventCommand: 'issues event',
    eventPermissions: WRITE_ISSUES,
    applyPermissions: WRITE_ISSUES,
  },
  {
    subject: 'discussions',
    triggers: fill(onDiscussions, { manualSwitches }),
    condition: `github.event_name == 'schedule' || ${BY_A_PERSON}`,
    number: 'github.event.discussion.number',
    eventCommand: 'issues event --discussions',
    eventPermissions: `${READ_DISCUSSIONS}\n${READ_ISSUES}`,
    applyPermissions: `discussions: write # The answer.\n${READ_ISSUES}`,
  },
];

function workflows(options: Options): SetupFile[] {
  const shared = sharedSlots(options);
  const slots = {
    ...shared,
    firewallPolicy: FIREWALL_POLICY,
    runnerVariable: RUNNER_VARIABLE,
    analyze: fill(analyze, { ...shared, guard: '' }),
    analyzeFallback: fill(analyze, { ...shared, guard: hardening(options.engine) }),
    exportJob: exportJob(shared, ['event', 'apply'], hardening()),
  };
  return SUBJECTS.map((own) => ({
    path: `.github/workflows/sallyport-${own.subject}.yml`,
    content: fill(assistant, { ...slots, ...own }),
    kind: 'managed',
  }));
}

function firewallPolicy(options: Options): SetupFile {
  const hosts = allowedHostsOf(options.engine);
  const allowedHosts = hosts.map((host) => `- ${host}`).join('\n');
  return {
    path: FIREWALL_POLICY,
    content: fill(firewall, { ...sharedSlots(options), allowedHosts }),
    kind: 'managed',
    needs: { words: ['mode: enforce', ...hosts], advice: `Set "mode: enforce", and allow:\n${allowedHosts}` },
  };
}

/** What tells reporters which AI reads their text, and lets them keep it out. */
function disclosures(engine: InstalledEngine | undefined): { files: SetupFile[]; optOutField: string } {
  if (!engine) return { files: [], optOutField: '' };
  const { title, vendor } = ENGINES[engine.name];
  const reader = `An AI (${title}, from ${vendor})`;
  const text = fill(notice, { reader });
  const support: SetupFile = {
    path: 'SUPPORT.md',
    content: `# Support\n\nTo report a problem or ask for a feature, open an issue.\n\n${text}`,
    kind: 'managed',
    rivals: NOTICE_PATH,
    needs: { words: [title, vendor], advice: `Tell reporters who reads their text:\n${text}` },
  };
  return { files: [support], optOutField: fill(optOut, { reader }) };
}

function forms(optOutField: string): SetupFile[] {
  const needs = { words: ['label: Automated analysis'], advice: `Let reporters opt out with:\n${optOutField}` };
  return Object.entries({ bug, feature }).map(([name, template]) => ({
    path: `.github/ISSUE_TEMPLATE/${name}.yml`,
    content: fill(template, { areaField, optOutField }),
    kind: 'managed',
    rivals: FORM_PATH,
    needs: optOutField ? needs : undefined,
  }));
}

function files(options: Options): SetupFile[] {
  const { files: notices, optOutField } = disclosures(options.engine);
  return [
    ...workflows(options),
    ...upkeepFiles(options),
    firewallPolicy(options),
    { path: LABELS_PATH, content: labels, kind: 'starter' },
    { path: PROJECT_NOTES, content: projectNotes, kind: 'starter' },
    ...forms(optOutField),
    ...notices,
  ];
}

const WITH_A_MODEL = [
  `Describe the project in ${PROJECT_NOTES}, and your areas in ${LABELS_PATH}.`,
  `If your account has no ${FIREWALL_RUNNER} runner, the analysis never starts. Move it behind Harden-Runner:
gh variable set ${RUNNER_VARIABLE} --body ubuntu-24.04`,
];

export const issuesFlow: Flow = { files, settings, remaining: ({ engine }) => (engine ? WITH_A_MODEL : []) };
