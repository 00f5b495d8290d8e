import { existsSync, readdirSync } from 'node:fs';
import { basename, join, posix } from 'node:path';
import { isGap } from '../git/change.ts';
import { gapOfError, readFileSafely } from '../read/open.ts';
import type { Unexamined } from '../scan/finding.ts';
import { LimitReached } from '../text/budget.ts';
import { decodeText } from '../text/decode.ts';
import type { Definition, Neighbours } from '../workflow/model.ts';
import { BrokenYaml, MAX_WORKFLOW_BYTES, parseYaml } from '../workflow/yaml.ts';
import { ACTION_FILES, locate, YAML } from './locate.ts';

const ACTIONS = '.github/actions';

/** A repository's workflows and actions, each parsed once. What cannot be read is listed in `unexamined`. */
export class WorkflowFiles implements Neighbours {
  readonly root: string;
  readonly unexamined: Unexamined[] = [];
  readonly workflows: readonly Definition[];
  readonly #read = new Map<string, Definition | undefined>();

  constructor(location: string) {
    const { root, folder } = locate(location);
    this.root = root;
    const paths = this.#list(folder).filter((path) => YAML.test(path));
    this.workflows = paths.flatMap((path) => this.#definition(path) ?? []);
  }

  /** The actions in the usual places, whether or not a workflow uses them. */
  actions(): Definition[] {
    const paths = [...ACTION_FILES.filter((name) => this.#has(name)), ...this.#list(ACTIONS, true)];
    const isAction = (path: string): boolean =>
      ACTION_FILES.includes(basename(path)) && !path.includes('node_modules/');
    return paths.filter(isAction).flatMap((path) => this.#definition(path) ?? []);
  }

  open(uses: string): Definition | undefined {
    const target = posix.normalize(uses.slice(2));
    // A job may check the repository out into a folder, and name that first.
    const places = [target, target.replace(/^[^/]+(?:\/|$)/, '')].slice(0, target.startsWith('.github') ? 1 : 2);
    const paths = places.flatMap((place) =>
      YAML.test(place) ? [place] : ACTION_FILES.map((name) => posix.join(place, name)),
    );
    const path = paths.find((candidate) => this.#has(candidate));
    if (path !== undefined) return this.#definition(path);
    if (!this.#has(posix.join(target, 'Dockerfile'))) {
      this.unexamined.push({
        file: target,
        reason: 'a workflow uses it, but it is not in the repository',
        cause: 'unreadable',
      });
    }
    return undefined;
  }

  text(path: string): string | undefined {
    const bytes = readFileSafely(join(this.root, path), { within: this.root, maxBytes: MAX_WORKFLOW_BYTES });
    return isGap(bytes) ? undefined : decodeText(bytes);
  }

  named(name: string): Definition[] {
    return this.workflows.filter(({ path, root }) => (root.get('name').text || path) === name);
  }

  /** Runs some work on a file, and lists the file as unexamined if the work meets a limit. */
  attempt<Result>(file: string, work: () => Result): Result | undefined {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      this.unexamined.push({
        file,
        reason: error.message,
        cause: error instanceof BrokenYaml ? 'unreadable' : 'limit',
      });
      return undefined;
    }
  }

  #has(path: string): boolean {
    return existsSync(join(this.root, path));
  }

  #list(folder: string, deep = false): string[] {
    if (!this.#has(folder)) return [];
    try {
      const entries = readdirSync(join(this.root, folder), { withFileTypes: true });
      return entries
        .flatMap((entry) => {
          const path = posix.join(folder, entry.name);
          return entry.isDirectory() ? (deep ? this.#list(path, deep) : []) : [path];
        })
        .sort();
    } catch (error) {
      this.unexamined.push({ file: folder, reason: gapOfError(error).reason, cause: 'unreadable' });
      return [];
    }
  }

  #definition(path: string): Definition | undefined {
    if (!this.#read.has(path)) this.#read.set(path, this.#parse(path));
    return this.#read.get(path);
  }

  #parse(path: string): Definition | undefined {
    const bytes = readFileSafely(join(this.root, path), { within: this.root, maxBytes: MAX_WORKFLOW_BYTES });
    if (isGap(bytes)) {
      this.unexamined.push({ file: path, reason: bytes.reason, cause: bytes.cause });
      return undefined;
    }
    return this.attempt(path, () => {
      const root = parseYaml(decodeText(bytes));
      const isEmpty = root.names().length === 0 && root.items.length === 0;
      if (!isEmpty && root.get('jobs').fields.size === 0 && !root.get('runs').exists) {
        throw new BrokenYaml('it is neither a workflow nor an action: it has no "jobs" and no "runs"');
      }
      return { path, root };
    });
  }
}
