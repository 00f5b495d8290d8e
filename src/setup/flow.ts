import type { ChosenEngine } from '../config/engine.ts';
import type { Runner } from '../config/install.ts';
import type { ReviewSettings } from '../config/review.ts';
import type { ProjectLabel } from './project/labels.ts';
import type { SetupFile } from './setup-file.ts';
import type { Workspace } from './workspace.ts';

/** The issue assistant's parts. The name `issues` stands for all of them. */
export const ASSISTANT_PARTS = ['triage', 'upkeep', 'labels', 'findings'] as const;
export const FLOW_NAMES = ['scan', 'gh-aw', 'gate', 'review', ...ASSISTANT_PARTS] as const;
export type FlowName = (typeof FLOW_NAMES)[number];

const WORKFLOW_FOLDER = '.github/workflows';

export const isWorkflow = ({ path }: { path: string }): boolean => path.startsWith(`${WORKFLOW_FOLDER}/`);

export type InstalledEngine = Pick<ChosenEngine, 'name' | 'base_url'>;

/** All that an installation's files depend on. */
export interface Options {
  flows: readonly FlowName[];
  /** Absent where the rules work alone. */
  engine?: InstalledEngine;
  /** `OWNER/REPO@SHA` of a published action. Absent for the copy in the repository. */
  action?: string;
  runner?: Runner;
  /** What contributors are asked for. Absent means everything. */
  review?: Pick<ReviewSettings, 'lanes' | 'require_signoff' | 'require_disclosure'>;
  /** The labels that the project has already. */
  labels?: readonly ProjectLabel[];
  /** It has issue templates of its own, so ours are not written. */
  hasForms?: boolean;
  /** How the project indents JSON. */
  jsonIndent?: string;
}

export interface Project {
  workspace: Workspace;
  /** All that it has once this run is done. */
  flows: readonly FlowName[];
  labels: readonly ProjectLabel[];
}

export interface EditedSettings {
  text: string;
  /** What was chosen for this project, and why. */
  notes?: string[];
}

export interface Flow {
  files(options: Options): SetupFile[];
  /** It asks a model, so `init` chooses an engine. */
  usesEngine?: boolean;
  /** Command lines that the copied action must run, beside those in the repository's workflows. */
  commands?: readonly string[];
  /** Adds the flow's tables to the text of config.toml, once, when the flow is new. */
  settings?(text: string, project: Project): EditedSettings | Promise<EditedSettings>;
  /** What only a person can do. */
  remaining?(options: Options): string[];
  /** What only a person can undo. */
  leaving?: readonly string[];
}
