import { join } from 'node:path';
import { type Changes, type Gap, isGap, only } from '../git/change.ts';
import type { GitContext } from '../git/run.ts';
import { readWholeFile } from '../git/whole-file.ts';
import { ContentReader, isPlainText } from '../read/content.ts';
import type { NamedInput } from '../read/folder.ts';
import { Inputs } from '../read/input.ts';
import type { Report } from '../scan/finding.ts';
import { withoutRepeatsOf } from '../scan/mask.ts';
import type { Origin } from '../scan/rule.ts';
import type { Scanner, TextPlace } from '../scan/scanner.ts';
import { decodeText } from '../text/decode.ts';
import { type Artifacts, checkoutOf, readArtifact } from './artifacts.ts';
import type { Examined } from './detection.ts';
import type { Exhibits } from './exhibits.ts';
import { FILES } from './fields.ts';
import type { Import } from './import-tree.ts';
import { isJson, jsonTokens } from './json-tokens.ts';
import { ShortValues } from './json-values.ts';
import type { PromptAnalysis } from './prompt-regions.ts';

type TextOrigin = Extract<Origin, 'untrusted' | 'memory' | 'output'>;

export interface Observers {
  /** Collects the evidence for a model. */
  exhibits?: Exhibits;
  watch?(changes: Changes): Changes;
}

/** The one field of an agent's output that is applied as code without any patch. */
const CODE_FIELD = /(?:^|\.)fix_code$/;

const MAY_OPEN_JSON = /^\s*(?:["[{]|$)/;

/** The rules' reading of one run. Give it what the agent read before what the agent wrote, so that echoes are seen. */
export class Examination {
  readonly examined: Examined[] = [];
  readonly #scanner: Scanner;
  readonly #observers: Observers;

  constructor(scanner: Scanner, observers: Observers) {
    this.#scanner = scanner;
    this.#observers = observers;
  }

  #prompt({ regions }: PromptAnalysis): void {
    const file = FILES.prompt;
    this.examined.push({ file, kind: 'prompt' });
    for (const { text, origin, line } of regions) {
      this.#scanner.scanText(text, { file, origin, firstLine: line });
      this.#observers.exhibits?.add(file, text, origin, line);
    }
  }

  #imports(imports: readonly Import[]): void {
    const file = FILES.prompt_import_tree;
    if (imports.length > 0) this.examined.push({ file, kind: 'prompt' });
    for (const { path, text } of imports) {
      this.#scanner.scanText(text, { file, path, origin: 'mixed' });
      this.#observers.exhibits?.add(file, text, 'mixed');
    }
  }

  /** JSON is read string by string, and anything else as it stands. A container is read member by member. */
  async text(file: string, content: Buffer | Gap, origin: TextOrigin): Promise<void> {
    if (isGap(content)) return this.#scanner.skip({ file, reason: content.reason, cause: content.cause });
    this.examined.push({ file, kind: origin });
    if (isPlainText(content)) return this.#text({ file, origin }, content);
    const documents = new ContentReader().read({ path: file, status: 'added', plain: true }, [content]);
    for await (const batch of this.#observers.watch?.(documents) ?? documents) {
      for (const document of batch) {
        if (isGap(document)) await this.#scanner.scanChanges(file, only(document));
        if (document.kind !== 'file') continue;
        const place = { file, path: document.container && document.path, origin, firstLine: document.lineAt(0) };
        if (document.container) this.#scanner.scanText(document.path, place);
        if (document.binary || document.rulesOnly) this.#scanner.scanText(document.added, place);
        else await this.#text(place, document.added);
      }
    }
  }

  async #text(place: TextPlace & { origin: TextOrigin }, content: Buffer): Promise<void> {
    const { file, path = file, origin, firstLine = 1 } = place;
    const json = MAY_OPEN_JSON.test(decodeText(content.subarray(0, 64))) ? decodeText(content) : '';
    if (/^\s*["[{]/.test(json) && isJson(json)) return this.#json(path, json, origin);
    this.#scanner.scanText(content, place);
    this.#observers.exhibits?.add(path, decodeText(content), origin, firstLine);
  }

  async changes(file: string, changes: Changes): Promise<void> {
    const { exhibits, watch } = this.#observers;
    const watched = watch?.(changes) ?? changes;
    let read = false;
    async function* noted(): Changes {
      for await (const batch of exhibits?.watch(file, watched) ?? watched) {
        read ||= batch.some(({ kind }) => kind !== 'gap');
        yield batch;
      }
    }
    await this.#scanner.scanChanges(file, noted());
    if (read) this.examined.push({ file, kind: 'change' });
  }

  /** Patches that may build on one another. */
  series(patches: readonly NamedInput[]): Promise<void> {
    return this.#scanner.together(async () => {
      for (const { file, changes } of patches) await this.changes(file, changes);
    });
  }

  async artifacts(artifacts: Artifacts, context: GitContext): Promise<void> {
    const { directory, prompt, imports, activation, memory, output, changes, warnings } = artifacts;
    for (const { file, reason, cause } of warnings)
      if (cause !== 'degraded') this.#scanner.skip({ file, reason, cause });
    if (prompt) this.#prompt(prompt.analysis);
    this.#imports(imports);
    if (activation) await this.text(FILES.aw_info, Buffer.from(JSON.stringify(activation)), 'untrusted');
    for (const { name, path, gap } of memory) {
      // The host publishes the name too, as the memory's id.
      this.#scanner.scanText(name, { file: name, origin: 'memory' });
      await this.text(name, gap ?? readArtifact(path, directory), 'memory');
    }
    if (output) await this.#output(output, directory);
    const inputs = new Inputs(checkoutOf(context));
    try {
      await this.series(
        changes.map(({ name, path }) => ({
          file: name,
          changes: inputs.file(path, { name, within: directory, expect: 'change' }),
        })),
      );
    } finally {
      await inputs.close();
    }
  }

  report(): Report {
    return this.#scanner.report();
  }

  async #output({ text, isJson }: NonNullable<Artifacts['output']>, directory: string): Promise<void> {
    const file = FILES.agent_output;
    if (isJson) {
      this.examined.push({ file, kind: 'output' });
      return this.#json(file, text, 'output');
    }
    await this.text(file, readArtifact(join(directory, file), directory), 'output');
    if (!/\{\s*"\w+"\s*:/.test(text)) return;
    // In raw JSON all that the agent says stands in quotes after a key, which the rules would take for a citation.
    // So they would a code fence round it.
    this.#scanner.scanText(text.replace(/^ *(?:```|~~~)[`~]*|"\w+" *:|(?<!\\)"/g, ' '), { file, origin: 'output' });
  }

  async #json(file: string, json: string, origin: TextOrigin): Promise<void> {
    const { exhibits } = this.#observers;
    const seen = new Set<string>();
    const shown: string[] = [];
    const values = new ShortValues(json);
    for (const token of jsonTokens(json)) {
      const { text, isKey, name } = token;
      if (isKey && !exhibits && seen.has(text)) continue;
      const path = token.path();
      values.add(token, path);
      const isCode = origin === 'output' && !isKey && CODE_FIELD.test(path);
      // A path hides odd keys and names only the outer steps, and the model needs a value's real name.
      const label =
        isKey || name === undefined || path.endsWith(name) ? path : `${path} ${JSON.stringify(name.slice(0, 200))}`;
      if (exhibits && !isCode && !(isKey && path.endsWith(text))) shown.push(`${label}: ${text}`);
      if (isCode) {
        const code = readWholeFile({ path, status: 'added', plain: true }, [Buffer.from(text)]);
        await this.#scanner.scanChanges(file, exhibits?.watch(file, code) ?? code);
      } else if (!seen.has(text)) {
        seen.add(text);
        this.#scanner.scanText(text, { file, path: path || undefined, origin });
      }
    }
    const secrets = this.#scanner.scanNamedValues(Buffer.from(json), { file, origin }, values.pathAt);
    exhibits?.add(file, withoutRepeatsOf(secrets)(shown.join('\n')), origin);
  }
}
