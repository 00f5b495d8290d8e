import type { EngineSettings } from '../config/engine.ts';
import type { Runner } from '../config/install.ts';
import { parseSettings } from '../config/schema.ts';
import { CONFIG_PATH } from '../config/source.ts';
import { UserError } from '../text/errors.ts';
import { FLOWS } from './files.ts';
import type { EditedSettings, FlowName, Project } from './flow.ts';
import { withStandard } from './flows/review.ts';
import { defaultEngine, engineChanges, NEW_SETTINGS, withValues } from './settings.ts';

/** What the command line asks of config.toml. */
export interface Choices {
  update: boolean;
  /** Lays the user's choices over the `[engine]` table. Absent if they made none. */
  engine?(table: EngineSettings): Promise<EngineSettings>;
  runner?: Runner;
  /** Turns on all of the ASDD standard's contribution rules. */
  asdd?: boolean;
}

export function needsUpdate(what: string): UserError {
  return new UserError(`This would change ${what}.`, 'Add --update to change it for every flow.');
}

async function withEngine(text: string, choices: Choices): Promise<string> {
  const table = parseSettings(text, CONFIG_PATH).engine;
  const named = { ...table, name: table.name ?? defaultEngine(text) };
  const engine = (await choices.engine?.(named)) ?? named;
  const changes = engineChanges(table, engine);
  if (table.name && !choices.update && Object.keys(changes).length > 0) {
    throw needsUpdate(`the engine in ${CONFIG_PATH}`);
  }
  if (engine.name === 'openai-compatible' && !(engine.model && engine.base_url)) {
    throw new UserError(
      'The engine openai-compatible has no default model or address.',
      'Give --model and --base-url.',
    );
  }
  return withValues(text, 'engine', changes);
}

/** config.toml for these flows, of which `added` are new. */
export async function configure(
  project: Project,
  added: readonly FlowName[],
  choices: Choices,
): Promise<Required<EditedSettings>> {
  const { workspace, flows } = project;
  let text = (await workspace.read(CONFIG_PATH)) ?? NEW_SETTINGS;
  const before = parseSettings(text, CONFIG_PATH);
  if (choices.engine || flows.some((name) => FLOWS[name].usesEngine)) text = await withEngine(text, choices);
  if (choices.runner && String(choices.runner) !== String(before.install.runner)) {
    if (flows.length > added.length && !choices.update) throw needsUpdate('the runner');
    text = withValues(text, 'install', { runner: choices.runner });
  }
  const notes: string[] = [];
  for (const name of added) {
    const edited = await FLOWS[name].settings?.(text, project);
    text = edited?.text ?? text;
    if (!(name === 'review' && choices.asdd)) notes.push(...(edited?.notes ?? []));
  }
  if (!choices.asdd) return { text, notes };
  if (!flows.includes('review'))
    throw new UserError('--asdd is for the review.', 'Run "sallyport init review --asdd".');
  const standard = withStandard(text);
  return { text: standard.text, notes: [...notes, ...(standard.notes ?? [])] };
}
