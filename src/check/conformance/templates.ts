import { CONFIG_PATH } from '../../config/source.ts';
import { INSTALL } from '../../scan/installation-rules.ts';
import { ENGINE_FOLDER } from '../../setup/engine-package.ts';
import { isWorkflow } from '../../setup/flow.ts';
import { RECORD_PATH } from '../../setup/record.ts';
import type { SetupFile } from '../../setup/setup-file.ts';
import { digestOf } from '../../text/digest.ts';
import { type Node, parseYaml } from '../../workflow/yaml.ts';
import { type Problem, problem } from '../problem.ts';
import { hardening } from './hardening.ts';
import { type Installation, missingFiles } from './installation.ts';
import { differences } from './narrowing.ts';
import { reviewChain } from './review.ts';

/** So that an exception covers one edit, and outlives a moved pin. */
function contentOf({ text, items, fields }: Node): string {
  const named = [...fields].map(([key, node]) => [key, contentOf(node)]);
  return digestOf(JSON.stringify([text.replace(/@[\da-f]{40}$/, ''), items.map(contentOf), named]));
}

function workflowProblems({ files }: Installation, { path, content }: SetupFile): Problem[] {
  const root = files.workflows.find((workflow) => workflow.path === path)?.root;
  if (!root) return [];
  const pair = { path, root, template: parseYaml(content) };
  const changes = differences(root, pair.template).map(({ place, how, line, found }) => ({
    ...problem(INSTALL.changedFile, path, `"${place}" is ${how}, compared with the template.`, line),
    identity: `${place} ${contentOf(found)}`,
  }));
  return [...hardening(pair), ...reviewChain(pair), ...changes];
}

/** The workflows against the checklist and their templates, and the files without which they cannot run. */
export function installedFiles(installation: Installation, wanted: readonly SetupFile[]): Problem[] {
  const workflows = wanted.filter(isWorkflow);
  const needed = [...workflows, ...wanted.filter(({ path }) => path.startsWith(ENGINE_FOLDER))].map(({ path }) => path);
  return [
    ...missingFiles(installation, [RECORD_PATH, CONFIG_PATH, ...needed]),
    ...workflows.flatMap((file) => workflowProblems(installation, file)),
  ];
}
