import { resolve } from 'node:path';
import { configFiles } from '../cli/report/flags.ts';
import type { TrustedFiles } from '../config/source.ts';
import { type Changes, unreadable } from '../git/change.ts';
import { checkoutAround } from '../git/checkout.ts';
import type { Repository } from '../git/repository.ts';
import { GitError } from '../git/run.ts';
import { inputsAt, type NamedInput } from '../read/folder.ts';
import { EMPTY_RANGE, readRange, readStaged } from '../read/git.ts';
import { Inputs } from '../read/input.ts';
import type { SelectionOptions } from '../read/selection.ts';
import type { Report } from '../scan/finding.ts';
import { Scanner } from '../scan/scanner.ts';
import { maskSecrets } from '../scan/secrets.ts';
import { loadScanSettings } from '../scan/settings.ts';
import { toByteString } from '../text/byte-string.ts';
import { UserError } from '../text/errors.ts';
import type { ScanOptions } from './options.ts';

async function* chunksOf(content: NonNullable<ScanOptions['content']>): AsyncGenerator<Buffer> {
  for await (const chunk of typeof content === 'string' || content instanceof Uint8Array ? [content] : content) {
    yield Buffer.isBuffer(chunk) ? chunk : Buffer.from(chunk);
  }
}

/** What was found before git failed, say on a missing object, still counts. */
async function* untilFailure(changes: Changes, ifEmpty: () => void): Changes {
  let isEmpty = true;
  try {
    for await (const batch of changes) {
      isEmpty = false;
      yield batch;
    }
    if (isEmpty) ifEmpty();
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    yield [unreadable(error.message)];
  }
}

/** What is asked of the repository, and the revision whose settings none of that can have changed. */
async function fromGit(
  { git, staged }: ScanOptions,
  checkout: Repository,
  ifEmpty: () => void,
): Promise<{ inputs: NamedInput[]; base?: string }> {
  const inputs = staged ? [{ file: 'staged changes', changes: readStaged(checkout) }] : [];
  if (git === undefined) return { inputs, base: staged ? 'HEAD' : undefined };
  const range = await checkout.range(git);
  return {
    inputs: [{ file: git, changes: untilFailure(readRange(checkout, range), ifEmpty) }, ...inputs],
    base: range.base,
  };
}

/** The repository to read, or else the one most likely to hold what a patch or a bundle builds on. */
function checkoutFor({ git, staged, paths = [] }: ScanOptions, cwd: string, workspace: string | undefined): string {
  if (git !== undefined || staged) return cwd;
  const places = [workspace || cwd, cwd, ...paths.slice(0, 1)];
  return places.map((place) => checkoutAround(resolve(cwd, place))).find(Boolean) ?? cwd;
}

/** `watch` sees every stream of changes on its way to the rules. `ownCode` names files known to be this program's. */
export async function scanWatched(
  options: ScanOptions & SelectionOptions & { ownCode?: readonly string[] },
  watch: (changes: Changes) => Changes,
): Promise<Report> {
  const { paths = [], content, config, cwd = process.cwd(), env = process.env, signal } = options;
  const inputs = new Inputs({ cwd: checkoutFor(options, cwd, env.GITHUB_WORKSPACE), env, signal });
  try {
    let notes: Report['notes'];
    const { inputs: named, base } = await fromGit(options, inputs.checkout, () => {
      notes = [{ file: maskSecrets(options.git ?? ''), reason: EMPTY_RANGE }];
    });
    if (content !== undefined) named.push({ file: '-', changes: inputs.stream(chunksOf(content), { name: '-' }) });
    if (named.length + paths.length === 0)
      throw new UserError('Nothing to scan.', 'Give paths, content, git or staged.');

    const noFiles: TrustedFiles = async () => undefined;
    const trusted = config === undefined ? (base ? inputs.checkout.filesAt(base) : noFiles) : configFiles(config, cwd);
    const scanner = new Scanner({ secrets: options.secrets, signal, ...(await loadScanSettings(trusted)) });
    const { exclude = [], tracked, unignored } = options;
    const selection =
      exclude.length > 0 || tracked || unignored
        ? new (await import('../read/selection.ts')).Selection(options, { cwd, env, signal })
        : undefined;
    const own = new Set(options.ownCode?.map(toByteString));
    const groups = paths.map(async (path) => {
      const skips = await selection?.skipsIn(path);
      return inputsAt(path, cwd, inputs, own.size > 0 ? (place) => own.has(place.location) || !!skips?.(place) : skips);
    });
    const all = [named, ...(await Promise.all(groups))];
    await scanner.together(async () => {
      for (const group of all) {
        for (const { file, changes, bytes } of group) {
          await scanner.scanChanges(file, watch(selection?.filter(changes) ?? changes), bytes);
          signal?.throwIfAborted();
        }
      }
    });
    return { ...scanner.report(), ...(notes && { notes }) };
  } finally {
    await inputs.close();
  }
}
