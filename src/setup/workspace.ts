import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { lstat, mkdir, readdir, readFile, rename, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join, posix, sep } from 'node:path';
import { Git, type GitContext } from '../git/run.ts';
import { readText } from '../read/text.ts';
import { UserError } from '../text/errors.ts';
import { isChange, type Step } from './step.ts';

/** Where GitHub looks for templates and notices. */
const COMMUNITY_FOLDERS = ['.', '.github', '.github/ISSUE_TEMPLATE', 'docs'];

const USES_ACTIONS = /^\.github\/workflows\/[^/]+\.ya?ml$|\/action\.ya?ml$/i;

/** A repository's files, as `init` reads and writes them. */
export class Workspace {
  readonly git: Git;
  readonly #root: string;

  constructor(root: string, env: GitContext['env'] = {}) {
    this.#root = root;
    this.git = new Git({ cwd: root, env });
  }

  /** The text with LF endings, since git may have checked it out with others. */
  async read(path: string): Promise<string | undefined> {
    const entry = await lstat(join(this.#root, path)).catch(() => undefined);
    if (!entry) return undefined;
    // Whatever else stands there is the user's, and equals no file of ours.
    return entry.isFile() ? this.#raw(path).replaceAll('\r\n', '\n') : '';
  }

  /** The paths of what a folder holds. */
  async list(folder: string, recursive = false): Promise<string[]> {
    const names = await readdir(join(this.#root, folder), { recursive }).catch(() => []);
    return names.map((name) => posix.join(folder, name.replaceAll(sep, '/'))).sort();
  }

  async communityFiles(): Promise<string[]> {
    return (await Promise.all(COMMUNITY_FOLDERS.map((folder) => this.list(folder)))).flat();
  }

  /** Every file under .github that can use an action. */
  async workflowsAndActions(): Promise<string[]> {
    return (await this.list('.github', true)).filter((path) => USES_ACTIONS.test(path));
  }

  /** The project's formatter has laid out its package.json, if it has both. */
  async jsonIndent(): Promise<string> {
    return /^[\t ]+(?=")/m.exec((await this.read('package.json')) ?? '')?.[0] ?? '  ';
  }

  /** The same for YAML: the width by which all of the project's own workflows indent their jobs, or else two. */
  async yamlIndent(): Promise<number> {
    const widths = new Set<number>();
    for (const path of (await this.list('.github/workflows')).filter(
      (name) => !/\/sallyport-|\.lock\.yml$/.test(name),
    )) {
      const indent = /^jobs:.*\n(?:\s*#.*\n|\n)*( +)\w/m.exec((await this.read(path)) ?? '')?.[1];
      if (indent) widths.add(indent.length);
    }
    return widths.size === 1 && widths.has(4) ? 4 : 2;
  }

  /** Refuses steps that could not all be done. */
  async verify(steps: readonly Step[]): Promise<void> {
    for (const { verb, path } of steps.filter(isChange)) {
      await this.#refuseLinks(path);
      if (verb === 'updated' && !isUtf8(await readFile(join(this.#root, path)))) {
        throw new UserError(`${path} is not UTF-8, so nothing was written.`, 'Save it as UTF-8 and run init again.');
      }
    }
  }

  async apply(steps: readonly Step[]): Promise<void> {
    await this.verify(steps);
    for (const step of steps.filter(isChange)) {
      if ('content' in step) await this.#write(step);
      else await this.#remove(step.path);
    }
  }

  #raw(path: string): string {
    return readText(join(this.#root, path), { name: path });
  }

  /** With the folders that it leaves empty. */
  async #remove(path: string): Promise<void> {
    await rm(join(this.#root, path), { force: true });
    for (let folder = posix.dirname(path); folder !== '.'; folder = posix.dirname(folder)) {
      if ((await this.list(folder)).length === 0) await rmdir(join(this.#root, folder));
    }
  }

  /** A link could lead a write out of the repository, and GitHub would not follow it. */
  async #refuseLinks(path: string): Promise<void> {
    for (let place = path; place !== '.'; place = posix.dirname(place)) {
      const entry = await lstat(join(this.#root, place)).catch(() => undefined);
      if (!entry || (place === path ? entry.isFile() : entry.isDirectory())) continue;
      const kind = place === path ? 'file' : 'folder';
      throw new UserError(
        `${place} is not a plain ${kind}, so nothing was written.`,
        'Move it away and run init again.',
      );
    }
  }

  /** Through a rename, so that neither a full disk nor a second run can leave half of the user's settings. */
  async #write({ verb, path, content, executable }: Extract<Step, { content: string }>): Promise<void> {
    const file = join(this.#root, path);
    const hadCrlf = verb === 'updated' && this.#raw(path).includes('\r\n');
    const draft = `${file}.${randomUUID()}.sallyport-draft`;
    // A private file stays private, and a script stays one.
    const kept = verb === 'updated' ? (await lstat(file)).mode & 0o777 : 0o666;
    await mkdir(dirname(file), { recursive: true });
    try {
      await writeFile(draft, hadCrlf ? content.replaceAll('\n', '\r\n') : content, {
        flag: 'wx',
        mode: executable ? kept | 0o111 : kept,
      });
      await rename(draft, file);
    } finally {
      await rm(draft, { force: true });
    }
  }
}
