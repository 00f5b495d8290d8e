import { ACTION_FOLDER, isInAction } from '../../config/action-paths.ts';
import type { EngineName } from '../../config/engine-names.ts';
import { sha256 } from '../../text/digest.ts';
import { BrokenYaml, parseYaml } from '../../workflow/yaml.ts';
import { OUT_OF_DATE, planFiles, type State } from '../plan.ts';
import type { Installed } from '../record.ts';
import type { SetupFile } from '../setup-file.ts';
import type { Step } from '../step.ts';
import { type ActionBuild, chunksFor, type Needs } from './build.ts';
import { actionFiles } from './copy.ts';
import { commandOf, commandsIn, enginesIn, stepsUsingCopy } from './usage.ts';

export interface CopyPlan extends Pick<Installed, 'build' | 'carries'> {
  files: SetupFile[];
  steps: Step[];
}

/** Stands for a command that we cannot tell. */
const ANY_COMMAND = '${{ any }} --engine ${{ any }}';

/** The command lines that these workflows and actions give to the copy. */
export function linesForCopy(texts: readonly string[]): string[] {
  return texts
    .filter((text) => text.includes(ACTION_FOLDER))
    .flatMap((text) => {
      try {
        return stepsUsingCopy(parseYaml(text)).map(commandOf);
      } catch (error) {
        if (error instanceof BrokenYaml) return ANY_COMMAND;
        throw error;
      }
    });
}

export function needsOf(lines: readonly string[], known: readonly string[], engine: EngineName | undefined): Needs {
  return {
    commands: [...new Set(lines.flatMap((line) => commandsIn(line, known)))].sort(),
    engines: [...new Set([...(engine ? [engine] : []), ...lines.flatMap(enginesIn)])].sort(),
  };
}

function recordedFiles({ installed, present }: State): string[] {
  return Object.keys(installed.files).filter((path) => isInAction(path) && present.has(path));
}

export function withoutCopy(state: State): CopyPlan {
  return { files: [], steps: recordedFiles(state).map((path) => ({ verb: 'removed', path })) };
}

/** Only `--update` replaces the copy by that of another build, since the workflows must change with it. */
export function planCopy(action: ActionBuild, needs: Needs, state: State): CopyPlan {
  const { installed, update } = state;
  const build = sha256(JSON.stringify(action.chunks)).slice(0, 16);
  const before = recordedFiles(state);
  if (before.length > 0 && installed.build !== build && !update) {
    const steps: Step[] = [{ verb: 'kept', path: ACTION_FOLDER, why: OUT_OF_DATE }];
    return { files: [], steps, build: installed.build, carries: installed.carries };
  }
  const files = actionFiles(action, chunksFor(action, needs));
  const surplus = before.filter((path) => !files.some((file) => file.path === path));
  return {
    files,
    steps: [...planFiles(files, state), ...surplus.map((path): Step => ({ verb: 'removed', path }))],
    build,
    carries: [...needs.commands, ...needs.engines].join(', '),
  };
}
