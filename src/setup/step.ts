/** What `init` does with one file. */
export type Step =
  | { verb: 'created' | 'updated'; path: string; content: string; executable?: boolean }
  | { verb: 'removed' | 'unchanged'; path: string }
  | { verb: 'kept'; path: string; why: string; advice?: string };

export const isChange = (step: Step): boolean => 'content' in step || step.verb === 'removed';

/** What a run of `init` does. Nothing is written until the workspace applies the steps. */
export interface Plan {
  steps: Step[];
  /** What was chosen for this project, and why. */
  notes: string[];
  /** What a person must still do. */
  remaining: string[];
}

export function rewrite(path: string, before: string | undefined, content: string): Step {
  if (before === content) return { verb: 'unchanged', path };
  return { verb: before === undefined ? 'created' : 'updated', path, content };
}
