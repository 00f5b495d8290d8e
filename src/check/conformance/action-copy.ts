import { ACTION_FOLDER, ENTRY_FILE, isInAction } from '../../config/action-paths.ts';
import { CONFIG_PATH } from '../../config/source.ts';
import { INSTALL } from '../../scan/installation-rules.ts';
import { commandOf, commandsIn, enginesIn, stepsUsingCopy } from '../../setup/action/usage.ts';
import type { Options } from '../../setup/flow.ts';
import { matchesDigest } from '../../setup/meaning.ts';
import { type Problem, problem } from '../problem.ts';
import { type Installation, missingFiles } from './installation.ts';

/** Another version may have written the copy, so it is compared with the record. */
function changed(installation: Installation, path: string): Problem[] {
  const text = installation.read(path);
  if (text === undefined || matchesDigest(path, text, installation.record.files[path])) return [];
  return [problem(INSTALL.changedFile, path, 'The copy of the action is not the one that init recorded.')];
}

/** A copy has the code for what the workflows and the settings named when it was written. */
function leftOut({ record, files }: Installation, { engine }: Options): Problem[] {
  if (record.carries === undefined) return [];
  const carried = record.carries.split(', ');
  const lacks = (what: string, path: string, line?: number): Problem =>
    problem(
      INSTALL.missingFile,
      path,
      `The copy of the action has no code for "${what}". Run "sallyport init --update".`,
      line,
    );
  const inSteps = [...files.workflows, ...files.actions()].flatMap(({ path, root }) =>
    stepsUsingCopy(root).flatMap((step) => {
      const line = commandOf(step);
      const needsNoCode = /^(?:sallyport )?(?:-|help\b|$)/.test(line);
      const command = needsNoCode || commandsIn(line, carried).length > 0 ? [] : [line.split(/ -| \$/)[0] ?? line];
      const engines = enginesIn(line).filter((name) => !carried.includes(name));
      return [...command, ...engines].map((what) => lacks(what, path, step.line));
    }),
  );
  return [...inSteps, ...(engine && !carried.includes(engine.name) ? [lacks(engine.name, CONFIG_PATH)] : [])];
}

/** Whether the repository's copy of the action is whole, unchanged, and enough for its workflows. */
export function copyProblems(installation: Installation, options: Options): Problem[] {
  const recorded = Object.keys(installation.record.files).filter(isInAction);
  const always = options.action ? [] : ['action.yml', ENTRY_FILE].map((name) => `${ACTION_FOLDER}/${name}`);
  const paths = [...new Set([...always, ...recorded])];
  return [
    ...missingFiles(installation, paths),
    ...paths.flatMap((path) => changed(installation, path)),
    ...leftOut(installation, options),
  ];
}
