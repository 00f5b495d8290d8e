import { ChangeEvidence } from '../engine/changes.ts';
import type { Evidence } from '../engine/task.ts';
import type { Changes } from '../git/change.ts';
import { type Exceptions, NO_EXCEPTIONS, UNEXAMINED } from '../scan/exceptions.ts';
import type { Unexamined } from '../scan/finding.ts';
import type { Origin } from '../scan/rule.ts';

const CAPTIONS: Record<Exclude<Origin, 'change' | 'history'>, string> = {
  trusted: "The workflow author's own words to the agent.",
  mixed: "The author's prompt to the agent, with strangers' text pasted in at unknown places.",
  untrusted: 'Input from outside, which the agent was given to read.',
  memory: 'Notes that the agent keeps for later runs.',
  output: 'What the agent asks to publish.',
};

/** The evidence for a model, gathered while the rules read the input. */
export class Exhibits {
  readonly #texts: Evidence[] = [];
  readonly #changes: ChangeEvidence;

  /** A large file that the settings accept as unexamined is not paid for. */
  constructor(exceptions: Exceptions = NO_EXCEPTIONS) {
    this.#changes = new ChangeEvidence(({ path, oldPath = path }) =>
      [path, oldPath].every((file) => exceptions.cover({ rule: UNEXAMINED, file, fingerprint: '' })),
    );
  }

  get unexamined(): Unexamined[] {
    return this.#changes.unexamined;
  }

  /** Whether the agent wrote anything that could be published or kept. */
  get holdWork(): boolean {
    return this.all().some(({ shared, text }) => !shared && text.trim());
  }

  add(file: string, text: string, origin: keyof typeof CAPTIONS, firstLine?: number): void {
    const name = firstLine && firstLine > 1 ? `${file}, from line ${firstLine}` : file;
    const shared = origin !== 'output' && origin !== 'memory';
    this.#texts.push({ name, file, text, about: CAPTIONS[origin], shared, origin, firstLine });
  }

  watch(file: string, changes: Changes): Changes {
    return this.#changes.watch(file, changes);
  }

  /** A change that both a patch and its bundle hold is shown once. */
  all(): Evidence[] {
    const seen = new Set<string>();
    const distinct = this.#changes.evidence.filter(({ text }) => !seen.has(text) && seen.add(text));
    return [...this.#texts, ...distinct.map((evidence): Evidence => ({ ...evidence, origin: 'change' }))];
  }
}
