import { INSTALL } from '../../scan/rules/installation.ts';
import { engineFiles } from '../../setup/engine-package.ts';
import type { Options, SetupFile } from '../../setup/flow.ts';
import { actionFiles, BUILT_FILES } from '../../setup/local-action.ts';
import { RECORD_PATH } from '../../setup/record.ts';
import { digestOf } from '../../text/digest.ts';
import { type Node, parseYaml } from '../../workflow/yaml.ts';
import type { Problem } from '../check.ts';
import { hardening } from './hardening.ts';
import { type Installation, isWorkflow, problem } from './installation.ts';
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

/** Another version may have written the copy, so it is compared with the record. */
function actionProblems(installation: Installation, path: string): Problem[] {
  const [text, recorded] = [installation.read(path), installation.record.files[path]];
  if (text === undefined || digestOf(text) === recorded) return [];
  return [problem(INSTALL.changedFile, path, 'The copy of the action is not the one that init recorded.')];
}

/** The workflows against the checklist and their templates, and the files without which they cannot run. */
export function installedFiles(installation: Installation, options: Options, wanted: readonly SetupFile[]): Problem[] {
  const workflows = wanted.filter(isWorkflow);
  const action = options.action ? [] : actionFiles(BUILT_FILES.map((name) => ({ name, content: '' })));
  const needed = [RECORD_PATH, ...[...workflows, ...action, ...engineFiles(options.engine)].map(({ path }) => path)];
  return [
    ...needed.flatMap((path) =>
      installation.has(path) ? [] : problem(INSTALL.missingFile, path, `${path} is missing.`),
    ),
    ...workflows.flatMap((file) => workflowProblems(installation, file)),
    ...action.flatMap(({ path }) => actionProblems(installation, path)),
  ];
}
