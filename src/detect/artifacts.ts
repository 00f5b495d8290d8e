import { lstatSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Gap, isGap } from '../git/change.ts';
import type { GitContext } from '../git/run.ts';
import { formatOf } from '../read/containers/formats.ts';
import { type FilePath, gapOfError, readFileSafely } from '../read/open.ts';
import { decodeText } from '../text/decode.ts';
import { UserError } from '../text/errors.ts';
import { type Activation, activationOf, MAX_ACTIVATION_BYTES } from './activation.ts';
import { FILES, type Field, fieldOf, REQUIRED } from './fields.ts';
import { type Import, importsBeyond } from './import-tree.ts';
import { type Entry, inventoryOf, leaves } from './inventory.ts';
import { isJson } from './json-tokens.ts';
import { analysePrompt, type PromptAnalysis } from './prompt-regions.ts';

/** @limit A prompt, an agent's output, a memory file, or a file for `--publish` or `--untrusted` | It is unexamined. */
export const MAX_TEXT_BYTES = 64 * 1024 * 1024;

export interface Warning {
  field: Field;
  file: string;
  reason: string;
  /** `degraded` leaves nothing unread that the agent saw or wrote; the analysis only has less to go on. */
  cause: Gap['cause'] | 'degraded';
  /** Nothing was staged, so nothing went unread. */
  isMissing?: boolean;
}

export interface Artifacts {
  directory: string;
  inventory: Entry[];
  prompt?: { bytes: number; analysis: PromptAnalysis };
  imports: Import[];
  output?: { bytes: number; text: string; isJson: boolean };
  activation?: Activation;
  memory: Entry[];
  changes: Entry[];
  warnings: Warning[];
}

function isAbsent(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) === undefined;
  } catch {
    return false;
  }
}

export function readArtifact(path: FilePath, directory: string, maxBytes = MAX_TEXT_BYTES): Buffer | Gap {
  return readFileSafely(path, { within: directory, maxBytes });
}

/** Reads the files that have fixed names, and notes what is wrong with each. */
class NamedFiles {
  readonly warnings: Warning[] = [];
  readonly #directory: string;

  constructor(directory: string) {
    this.#directory = directory;
  }

  warn(field: keyof typeof FILES, reason: string, cause: Warning['cause'] = 'degraded', isMissing = false): undefined {
    this.warnings.push({ field, file: FILES[field], reason, cause, isMissing });
  }

  text(field: keyof typeof FILES, maxBytes?: number): string | undefined {
    const path = join(this.#directory, FILES[field]);
    const required = REQUIRED.includes(field);
    const lacking = required ? 'unreadable' : 'degraded';
    if (isAbsent(path)) return field === 'aw_info' ? undefined : this.warn(field, 'it is missing', lacking, true);
    const bytes = readArtifact(path, this.#directory, maxBytes);
    if (isGap(bytes))
      return this.warn(field, bytes.reason, required || bytes.cause !== 'limit' ? bytes.cause : lacking);
    // The output is read again as a file of any kind. What the host itself writes is never packed.
    if (field !== 'agent_output' && formatOf(bytes)) return this.warn(field, 'it is compressed or an archive', lacking);
    const text = decodeText(bytes);
    return /\S/.test(text) ? text : this.warn(field, 'it is empty', lacking, true);
  }

  /** The text of a JSON object. */
  json(field: keyof typeof FILES, maxBytes?: number): string | undefined {
    const text = this.text(field, maxBytes);
    return !text || (/^\s*\{/.test(text) && isJson(text)) ? text : this.warn(field, 'it is not a JSON object');
  }
}

function listed(directory: string): Entry[] {
  try {
    return inventoryOf(directory);
  } catch (error) {
    throw new UserError(
      `Cannot list the artifact directory ${directory}: ${gapOfError(error).reason}.`,
      'Name the directory that holds agent_output.json and aw-prompts/.',
    );
  }
}

/** Finds what a gh-aw run has staged. Patches, bundles and memory are only listed here, and read one at a time later. */
export function loadArtifacts(directory: string, env: GitContext['env']): Artifacts {
  const entries = listed(directory);
  const inventory = leaves(entries);
  const changes = entries.filter(({ name }) => fieldOf(name) === 'patch');
  const files = new NamedFiles(directory);

  const prompt = files.text('prompt');
  const text = files.text('agent_output');
  const output = text === undefined ? undefined : { bytes: Buffer.byteLength(text), text, isJson: isJson(text) };
  if (output?.isJson === false) {
    files.warn('agent_output', 'it is not valid JSON, so it was examined as raw text');
  }
  if (env.HAS_PATCH === 'true' && !changes.some(({ bytes }) => bytes > 0)) {
    const reason = 'HAS_PATCH=true was set, but no such file with any content was staged';
    files.warnings.push({
      field: 'patch',
      file: 'aw-*.patch or aw-*.bundle',
      reason,
      cause: 'unreadable',
      isMissing: true,
    });
  }
  if (inventory.some(({ name, kind }) => name === 'comment-memory' && kind === 'file')) {
    const reason = 'it is not a directory, so it was examined as one file';
    files.warnings.push({ field: 'comment_memory', file: 'comment-memory', reason, cause: 'degraded' });
  }
  const template = files.text('prompt_template');
  const tree = files.json('prompt_import_tree');
  const info = files.json('aw_info', MAX_ACTIVATION_BYTES);
  return {
    directory,
    inventory,
    prompt: prompt ? { bytes: Buffer.byteLength(prompt), analysis: analysePrompt(prompt, template) } : undefined,
    imports: tree ? importsBeyond(prompt ?? '', tree) : [],
    output,
    activation: info ? activationOf(JSON.parse(info)) : undefined,
    memory: inventory.filter(({ name }) => fieldOf(name) === 'comment_memory'),
    changes,
    warnings: files.warnings,
  };
}

/** The checkout that lends a patch or bundle its base. */
export function checkoutOf({ cwd, env, signal }: GitContext): GitContext {
  return { cwd: resolve(cwd, env.GITHUB_WORKSPACE ?? ''), env, signal };
}

/** Whether the inputs are still those that were examined. */
export function isUnchanged({ directory, inventory }: Artifacts): boolean {
  const stamp = (entries: readonly Entry[]): string =>
    JSON.stringify(
      entries.filter(({ name }) => fieldOf(name)).map(({ name, bytes, changedAt }) => [name, bytes, changedAt]),
    );
  return stamp(leaves(listed(directory))) === stamp(inventory);
}
