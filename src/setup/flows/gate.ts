import { CONFIG_PATH, SETTINGS_FOLDER } from '../../config/source.ts';
import { BUNDLE_FILE, TEXT_FILE } from '../../gate/proposal-files.ts';
import type { Flow, Options } from '../flow.ts';
import type { SetupFile } from '../setup-file.ts';
import { environment, exportJob, sharedSlots } from '../steps.ts';
import { fill } from '../template.ts';
import agent from '../templates/gate/agent.yml?raw';
import fetchWork from '../templates/gate/fetch-work.yml?raw';
import workflow from '../templates/gate/workflow.yml?raw';
import writeTask from '../templates/gate/write-task.yml?raw';

export const AGENT_ENVIRONMENT = 'sallyport-agent';
const AGENT_FOLDER = `${SETTINGS_FOLDER}/agent`;
export const AGENT_KEY = 'AGENT_API_KEY';
export const AGENT_LABEL = 'agent';
export const LABEL_VARIABLE = 'SALLYPORT_AGENT_LABEL';
/** In the checkout, where a sandboxed agent may write. No dot leads it, since hidden files are not uploaded. */
const WORK = 'sallyport-work';

function files(options: Options): SetupFile[] {
  const shared = sharedSlots(options);
  const slots = {
    ...shared,
    agentEnvironment: environment(AGENT_ENVIRONMENT),
    agentFolder: AGENT_FOLDER,
    agentKey: AGENT_KEY,
    label: AGENT_LABEL,
    labelVariable: LABEL_VARIABLE,
    folder: SETTINGS_FOLDER,
    copy: 'sallyport-before-agent',
    work: WORK,
    taskFile: `${WORK}/task.md`,
    result: `${WORK}/result`,
    bundleFile: BUNDLE_FILE,
    textFile: TEXT_FILE,
    config: CONFIG_PATH,
    engine: options.engine?.name ?? 'none',
    keyEnv: options.engine ? fill('env:\n  <% key %>', shared) : '',
    exportJob: exportJob(shared, ['propose']),
  };
  const steps = { writeTask: fill(writeTask, slots), fetchWork: fill(fetchWork, slots) };
  return [
    { path: '.github/workflows/sallyport-gate.yml', content: fill(workflow, { ...slots, ...steps }), kind: 'managed' },
    { path: `${AGENT_FOLDER}/action.yml`, content: fill(agent, slots), kind: 'starter' },
  ];
}

export const gateFlow: Flow = {
  files,
  usesEngine: true,
  remaining: () => [
    `Choose the agent in ${AGENT_FOLDER}/action.yml. It starts out as Claude Code.`,
    `Create the environment "${AGENT_ENVIRONMENT}", limit it to the default branch, and give it the agent's key:
gh secret set ${AGENT_KEY} --env ${AGENT_ENVIRONMENT}`,
    `Let GitHub Actions create pull requests (Settings, Actions, General), and create the label "${AGENT_LABEL}".`,
  ],
};
