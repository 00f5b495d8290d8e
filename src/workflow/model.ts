import type { Action } from './action.ts';
import type { Agent } from './agents.ts';
import type { Way } from './audience.ts';
import type { Script } from './script.ts';
import type { Scope } from './sources.ts';
import type { Node } from './yaml.ts';

/** A workflow or an action's definition. */
export interface Definition {
  path: string;
  root: Node;
}

/** The other files of a repository, where they are at hand. */
export interface Neighbours {
  /** What a local `uses` names. */
  open(uses: string): Definition | undefined;
  /** The workflows with this name. */
  named(name: string): Definition[];
  /** Any other file's text. */
  text?(path: string): string | undefined;
}

export interface Step {
  /** The file that holds it: the workflow's, or a local action's. */
  path: string;
  node: Node;
  action: Action;
  scope: Scope;
  /** How strangers reach it. */
  ways: readonly Way[];
  /** The `if` of its job, of the steps that call it, and its own. */
  conditions: readonly string[];
  script: Script;
  agent?: Agent | undefined;
}

/** A job as it runs: with its caller's triggers and inputs, and with local actions written out. */
export interface Job {
  id: string;
  workflow: Definition;
  node: Node;
  /** Missing where they are not known. */
  triggers: readonly string[] | undefined;
  /** Missing where the repository's default applies. */
  permissions: Node;
  steps: readonly Step[];
}
