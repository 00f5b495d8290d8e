import { LABELS_PATH } from '../../config/labels.ts';
import { SETTINGS_FOLDER } from '../../config/source.ts';
import { ENGINES } from '../../engine/catalog.ts';
import type { EditedSettings, Flow, InstalledEngine, Options, Project } from '../flow.ts';
import { FORM_PATH, labelNameFor } from '../project/labels.ts';
import { labelsFile, withLabelNames } from '../project/starter-labels.ts';
import { following, HOURS_BETWEEN, scheduleFile, scheduleName } from '../schedule.ts';
import { withDefaults, withTables } from '../settings.ts';
import type { Requirement, SetupFile } from '../setup-file.ts';
import { ACTIONLINT_SETTINGS, allowedHostsOf, exportJob, FIREWALL_RUNNER, hardening, sharedSlots } from '../steps.ts';
import { fill } from '../template.ts';
import analyze from '../templates/issues/analyze.yml?raw';
import areaField from '../templates/issues/area-field.yml?raw';
import assistant from '../templates/issues/assistant.yml?raw';
import bug from '../templates/issues/bug.yml?raw';
import feature from '../templates/issues/feature.yml?raw';
import firewall from '../templates/issues/firewall.yml?raw';
import manualSwitches from '../templates/issues/manual-switches.yml?raw';
import notice from '../templates/issues/notice.md?raw';
import onDiscussions from '../templates/issues/on-discussions.yml?raw';
import onIssues from '../templates/issues/on-issues.yml?raw';
import onSchedule from '../templates/issues/on-schedule.yml?raw';
import optOutText from '../templates/issues/opt-out-field.md?raw';
import optOut from '../templates/issues/opt-out-field.yml?raw';
import projectNotes from '../templates/issues/project.md?raw';
import settings from '../templates/issues/settings.toml?raw';

export const FIREWALL_POLICY = '.github/egress-firewall.yaml';
export const PROJECT_NOTES = `${SETTINGS_FOLDER}/project.md`;
export const NOTICE_PATH = /^(?:\.github\/|docs\/)?support\.md$/i;
export const RUNNER_VARIABLE = 'SALLYPORT_AI_RUNNER';

const READ_DISCUSSIONS = 'discussions: read # Run limits and related discussions.';
const READ_ISSUES = 'issues: read # Run limits and related issues.';
const WRITE_ISSUES = `${READ_DISCUSSIONS}\nissues: write # Labels and comments.`;

const ON_SCHEDULE = "github.event.workflow_run.event == 'schedule'";
const BY_A_PERSON = "github.event.sender.type != 'Bot'";
const IS_DUE = `${ON_SCHEDULE}
&& (!endsWith(github.event.workflow_run.display_title, '${HOURS_BETWEEN}')
|| github.event.repository.visibility == 'public')
|| github.event_name != 'workflow_run' && !github.event.issue.pull_request && ${BY_A_PERSON}`;

/** Two workflows, so that no job can write to both. */
const SUBJECTS = [
  {
    subject: 'issues',
    triggers: onIssues,
    condition: IS_DUE,
    number: 'github.event.issue.number',
    eventCommand: 'issues event',
    eventPermissions: WRITE_ISSUES,
    applyPermissions: WRITE_ISSUES,
  },
  {
    subject: 'discussions',
    triggers: onDiscussions,
    condition: `${ON_SCHEDULE}\n|| github.event_name != 'workflow_run' && ${BY_A_PERSON}`,
    number: 'github.event.discussion.number',
    eventCommand: 'issues event --discussions',
    eventPermissions: `${READ_DISCUSSIONS}\n${READ_ISSUES}`,
    applyPermissions: `discussions: write # The answer.\n${READ_ISSUES}`,
  },
] as const;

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
  return SUBJECTS.flatMap((own): SetupFile[] => {
    const woken = fill(onSchedule, { scheduleName: scheduleName(own.subject) });
    const triggers = fill(own.triggers, { manualSwitches, onSchedule: woken });
    const content = fill(assistant, { ...slots, ...own, triggers });
    return [
      {
        path: `.github/workflows/sallyport-${own.subject}.yml`,
        content,
        kind: 'managed',
        needs: following(own.subject),
      },
      scheduleFile(own.subject, shared),
    ];
  });
}

function firewallPolicy(options: Options): SetupFile {
  const hosts = allowedHostsOf(options.engine);
  const allowedHosts = hosts.map((host) => `- ${host}`).join('\n');
  return {
    path: FIREWALL_POLICY,
    content: fill(firewall, { ...sharedSlots(options), allowedHosts }),
    kind: 'managed',
    needs: () => ({ words: ['mode: enforce', ...hosts], advice: `Set "mode: enforce", and allow:\n${allowedHosts}` }),
  };
}

function readerOf({ name }: InstalledEngine): string {
  return `An AI (${ENGINES[name].title}, from ${ENGINES[name].vendor})`;
}

/** Tells reporters which AI reads their text. */
function supportPage(engine: InstalledEngine): SetupFile {
  const { title, vendor } = ENGINES[engine.name];
  const text = fill(notice, { reader: readerOf(engine) });
  return {
    path: 'SUPPORT.md',
    content: `# Support\n\nTo report a problem or ask for a feature, open an issue.\n\n${text}`,
    kind: 'managed',
    rivals: NOTICE_PATH,
    needs: () => ({ words: [title, vendor], advice: `Tell reporters who reads their text:\n${text}` }),
  };
}

/** The box that keeps the AI out of an issue: a field in a form, and a heading in a Markdown template. */
function optOutFor(engine: InstalledEngine, path: string): Requirement {
  const [template, heading] = /\.md$/i.test(path) ? [optOutText, '### '] : [optOut, 'label: '];
  const advice = `Let reporters opt out. Add this at the end:\n${fill(template, { reader: readerOf(engine) })}`;
  return { words: [`${heading}Automated analysis`], advice };
}

function forms({ engine, labels = [] }: Options): SetupFile[] {
  const optOutField = engine ? fill(optOut, { reader: readerOf(engine) }) : '';
  const named = (name: string): string => {
    const own = labelNameFor(name, labels);
    return /^[a-z][\w/-]*$/i.test(own) ? own : JSON.stringify(own);
  };
  const slots = { areaField, optOutField, bug: named('bug'), enhancement: named('enhancement') };
  return Object.entries({ bug, feature }).map(([name, template]) => ({
    path: `.github/ISSUE_TEMPLATE/${name}.yml`,
    content: fill(template, slots),
    kind: 'managed',
    rivals: FORM_PATH,
    needs: engine && ((path) => optOutFor(engine, path)),
  }));
}

function files(options: Options): SetupFile[] {
  return [
    ...workflows(options),
    firewallPolicy(options),
    labelsFile(options),
    { path: PROJECT_NOTES, content: projectNotes, kind: 'starter' },
    ...forms(options),
    ...(options.engine ? [supportPage(options.engine)] : []),
    ACTIONLINT_SETTINGS,
  ];
}

const WITH_A_MODEL = [
  `Describe the project in ${PROJECT_NOTES}, and your areas in ${LABELS_PATH}.`,
  `If your account has no ${FIREWALL_RUNNER} runner, the analysis never starts. Move it behind Harden-Runner:
gh variable set ${RUNNER_VARIABLE} --body ubuntu-24.04`,
];

function withSettings(text: string, { flows, labels }: Project): EditedSettings {
  const named = withLabelNames(withTables(text, settings), labels);
  if (flows.includes('upkeep')) return named;
  // A duplicate's notice would otherwise promise a closing that never comes.
  return {
    text: withDefaults(named.text, 'lifecycle', { close_duplicates: false }),
    notes: [...named.notes, 'close_duplicates = false: it is the upkeep that closes issues, and it is not installed.'],
  };
}

export const triageFlow: Flow = {
  files,
  usesEngine: true,
  settings: withSettings,
  remaining: ({ engine }) => (engine ? WITH_A_MODEL : []),
};
