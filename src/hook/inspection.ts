import { relative } from 'node:path';
import { searchableBase } from '../git/base-search.ts';
import type { Change, Changes } from '../git/change.ts';
import { findDefaultBranch } from '../git/default-branch.ts';
import type { GitContext } from '../git/run.ts';
import { wholeFile } from '../git/whole-file.ts';
import { inputsAt } from '../read/folder.ts';
import { readStaged, readUnpushed } from '../read/git.ts';
import { Inputs } from '../read/input.ts';
import { readFileSafely } from '../read/open.ts';
import { type Finding, fingerprintOf, type Report } from '../scan/finding.ts';
import type { KnownSecret } from '../scan/known-secrets.ts';
import { Scanner } from '../scan/scanner.ts';
import { maskSecrets } from '../scan/secrets.ts';
import type { ScanSettings } from '../scan/settings.ts';
import { type Content, knownTextOf, statOf } from './command/content.ts';
import type { Push, Upload } from './command/publication.ts';
import { SECRET_NAME } from './command/shell.ts';
import { loginAsCommands } from './logins.ts';
import { readStaging } from './pending.ts';
import { outgoingOf } from './push.ts';
import { hookSettingsIn } from './settings.ts';

/** GitHub takes no longer body, so a larger file is read only as a file. */
const MAX_BODY_BYTES = 1024 * 1024;
const PUSHED = 'the push';
export const COMMAND = 'the command';

export async function* only(changes: readonly Change[]): Changes {
  yield changes;
}

/** Content that only running something would show. */
export interface Unknown {
  label: string;
  source: string;
}

export interface Outcome extends Report {
  unknowns: Unknown[];
  remarks: string[];
}

export interface InspectionOptions extends GitContext {
  /** The conversation's digests of hidden text. */
  digests?: ReadonlySet<string>;
  secrets?: readonly KnownSecret[];
  withPolicy?: boolean;
  hasLastingShell?: boolean | undefined;
}

/**
 * A variable that we cannot see is empty in a fresh shell. It may still be set if it is a secret, which agents keep from
 * their hooks, or if the shell outlives each command.
 */
function unknownIn({ content, role }: Upload, hasLastingShell = false): string | undefined {
  if (role === 'argument') return undefined;
  const isWhole = content.every((piece) => piece.kind === 'unset' || (piece.kind === 'text' && !piece.text.trim()));
  for (const piece of content) {
    if (piece.kind === 'unknown') return piece.source;
    if (piece.kind !== 'unset') continue;
    const maySurprise = hasLastingShell || SECRET_NAME.test(piece.name);
    if (maySurprise && (isWhole || role === 'text')) return `$${piece.name}, which this line does not set`;
  }
  return undefined;
}

/** What one tool call would publish, under the settings of one repository. */
export class Inspection {
  readonly #options: InspectionOptions;
  readonly #inputs: Inputs;
  readonly #settings: ScanSettings;
  readonly #scanner: Scanner;
  readonly #traced: Finding[] = [];
  readonly #unknowns: Unknown[] = [];
  readonly #remarks: string[] = [];

  private constructor(options: InspectionOptions, inputs: Inputs, settings: ScanSettings) {
    this.#options = options;
    this.#inputs = inputs;
    this.#settings = settings;
    this.#scanner = new Scanner({ ...settings, secrets: options.secrets, signal: options.signal });
  }

  static async run(options: InspectionOptions, inspect: (inspection: Inspection) => Promise<void>): Promise<Outcome> {
    const inputs = new Inputs(options);
    try {
      const inspection = new Inspection(options, inputs, await hookSettingsIn(inputs.checkout, options));
      await inspect(inspection);
      const report = inspection.#scanner.report();
      const findings = [...report.findings, ...inspection.#traced];
      return { ...report, findings, unknowns: inspection.#unknowns, remarks: inspection.#remarks };
    } finally {
      await inputs.close();
    }
  }

  async text(text: string | Buffer, file: string): Promise<void> {
    this.#scanner.scanText(text, { file, origin: 'output' });
    await this.trace(text, { file });
  }

  /** The command itself, as a script. */
  async command(command: string): Promise<void> {
    const script = wholeFile({ path: 'command.sh', status: 'added', plain: true }, Buffer.from(`${command}\n`));
    await this.changes(COMMAND, only([script]));
  }

  async changes(file: string, changes: Changes): Promise<void> {
    await this.#scanner.scanChanges(file, this.#watched(file, changes));
  }

  async upload(upload: Upload): Promise<void> {
    const { label, content, role, ignored, logsInAt } = upload;
    if (logsInAt) {
      for (const command of loginAsCommands(content, logsInAt, this.#settings)) await this.command(command);
      return;
    }
    const source = unknownIn(upload, this.#options.hasLastingShell);
    if (source) this.#unknowns.push({ label, source });
    await this.text(knownTextOf(content), label);
    for (const path of new Set(content.flatMap((piece) => (piece.kind === 'file' ? piece.path : [])))) {
      const { cwd } = this.#options;
      const name = relative(cwd, path) || '.';
      const skips = ignored && (await import('./ignored.ts')).skipsUnder(path, ignored);
      for (const { file, changes } of inputsAt(name, cwd, this.#inputs, skips)) await this.changes(file, changes);
      const body = role === 'text' && statOf(path)?.isFile() && readFileSafely(path, { maxBytes: MAX_BODY_BYTES });
      if (Buffer.isBuffer(body)) await this.#body(body, name);
    }
  }

  async push(push: Push): Promise<void> {
    const { committed, extras } = push.work;
    const { revisions, names, isRemoteUnknown } = await outgoingOf(push, this.#inputs.checkout);
    await this.revisions(revisions, names);
    if (isRemoteUnknown && revisions.length > 0) {
      this.#remarks.push(
        'Nothing has been fetched from this remote, so the whole history was judged. If it has some of these commits, fetch from it first.',
      );
    }
    const judge = (label: string, content: Content): Promise<void> =>
      this.upload({ kind: 'content', label, content, role: 'text' });
    for (const content of extras) await judge('a new commit or tag', content);
    if (committed) await this.staged();
    for (const staging of committed ?? []) await this.changes(PUSHED, readStaging(staging, this.#options, judge));
  }

  async revisions(revisions: readonly string[], names: readonly string[]): Promise<void> {
    this.#scanner.scanText(names.join('\n'), { file: 'the names of the branches and tags', origin: 'history' });
    if (revisions.length > 0) await this.changes(PUSHED, readUnpushed(this.#inputs.checkout, { revisions }));
  }

  staged(): Promise<void> {
    return this.changes('the staged changes', readStaged(this.#inputs.checkout));
  }

  /** Reports what a text takes from hidden text that the conversation has read, unless the repository holds it too. */
  async trace(text: string | Buffer, place: Pick<Finding, 'file' | 'path' | 'commit'>): Promise<void> {
    const { digests } = this.#options;
    if (!digests?.size) return;
    const { FROM_HIDDEN_TEXT: rule, hiddenUses, withoutVisible } = await import('../scan/provenance/digests.ts');
    const values = hiddenUses(text, digests, place.path).map(({ value }) => value);
    if (values.length === 0) return;
    const { lines } = await searchableBase(this.#options, await this.#baseRange())(values);
    const left = new Set(withoutVisible(digests, lines.map((line) => line.text).join('\n')));
    for (const { kind, value, line } of hiddenUses(text, left, place.path)) {
      const finding: Finding = {
        rule: rule.id,
        category: rule.category,
        confidence: 'certain',
        ...place,
        // Of a change, only the added lines are at hand.
        line: place.path === undefined ? line : undefined,
        message: maskSecrets(`The ${kind} "${value}" stood only in hidden text that this conversation read.`),
        remedy: 'Leave it out, and tell the person about the hidden text.',
        fingerprint: fingerprintOf(rule.id, place.path ?? '', value),
      };
      if (!this.#settings.exceptions?.cover(finding)) this.#traced.push(finding);
    }
  }

  /** HEAD holds the agent's own commits, which cannot vouch for themselves. */
  async #baseRange(): Promise<string | undefined> {
    const branch = await findDefaultBranch(this.#inputs.checkout).catch(() => undefined);
    return branch && `${branch.commit}..${branch.commit}`;
  }

  /** A body was already read as a file. As text it can also hold what only a posted text can, such as a remote image. */
  async #body(bytes: Buffer, file: string): Promise<void> {
    const scanner = new Scanner(this.#settings);
    scanner.scanText(bytes, { file, origin: 'output' });
    this.#traced.push(...scanner.report().findings.filter(({ category }) => category !== 'secret_leak'));
  }

  /** Files are read without a pause, so the deadline is heard only here. */
  async *#watched(file: string, changes: Changes): Changes {
    let nextPause = Date.now() + 100;
    for await (const batch of changes) {
      if (Date.now() > nextPause) {
        await new Promise((resume) => setTimeout(resume));
        nextPause = Date.now() + 100;
      }
      this.#options.signal?.throwIfAborted();
      for (const change of this.#options.digests?.size ? batch : []) {
        if (change.kind === 'message') await this.trace(change.text, { file, commit: change.commit });
        if (change.kind !== 'file' || change.binary || change.net) continue;
        await this.trace(change.added, { file, path: change.path, commit: change.commit });
      }
      yield batch;
    }
  }
}
