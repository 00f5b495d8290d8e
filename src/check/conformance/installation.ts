import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isGap } from '../../git/change.ts';
import { readFileSafely } from '../../read/open.ts';
import { INSTALL } from '../../scan/installation-rules.ts';
import { FLOWS } from '../../setup/files.ts';
import { FLOW_NAMES, type FlowName, isWorkflow } from '../../setup/flow.ts';
import { type Installed, readInstalled } from '../../setup/record.ts';
import { decodeText } from '../../text/decode.ts';
import type { WorkflowFiles } from '../files.ts';
import { type Problem, problem } from '../problem.ts';

/** @limit A file of an installation that `check` compares | The file is unexamined. */
const MAX_FILE_BYTES = 32 * 1024 * 1024;

/** Sallyport as a repository has it. */
export class Installation {
  readonly files: WorkflowFiles;
  readonly record: Installed;
  /** Those of the record and those with a workflow here, so that deleting the record hides nothing. */
  readonly flows: FlowName[];

  private constructor(files: WorkflowFiles, record: Installed) {
    this.files = files;
    this.record = record;
    const hasWorkflow = (name: FlowName): boolean =>
      FLOWS[name].files({ flows: [name] }).some((file) => isWorkflow(file) && this.has(file.path));
    this.flows = FLOW_NAMES.filter((name) => record.flows.includes(name) || hasWorkflow(name));
  }

  static async find(files: WorkflowFiles): Promise<Installation | undefined> {
    const installation = new Installation(files, await readInstalled(async (path) => readText(files, path)));
    return installation.flows.length > 0 ? installation : undefined;
  }

  has(path: string): boolean {
    return existsSync(join(this.files.root, path));
  }

  /** Nothing if the file is absent, or cannot be read and is therefore listed as unexamined. */
  read(path: string): string | undefined {
    return readText(this.files, path);
  }

  /** Whether `init` wrote the file, rather than finding the project's own there. */
  wrote(path: string): boolean {
    return path in this.record.files || path in this.record.starters;
  }
}

export function missingFiles(installation: Installation, paths: readonly string[]): Problem[] {
  return paths.flatMap((path) =>
    installation.has(path) ? [] : problem(INSTALL.missingFile, path, `${path} is missing.`),
  );
}

function readText({ root, unexamined }: WorkflowFiles, path: string): string | undefined {
  if (!existsSync(join(root, path))) return undefined;
  const bytes = readFileSafely(join(root, path), { within: root, maxBytes: MAX_FILE_BYTES });
  if (!isGap(bytes)) return decodeText(bytes).replaceAll('\r\n', '\n');
  unexamined.push({ file: path, reason: bytes.reason, cause: bytes.cause });
  return undefined;
}
