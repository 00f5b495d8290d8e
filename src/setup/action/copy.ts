import metadata from '../../../action.yml?raw';
import { ACTION_FOLDER } from '../../config/action-paths.ts';
import type { SetupFile } from '../setup-file.ts';
import { type ActionBuild, type Chunk, link, noticesFor } from './build.ts';

/** pre-commit's check-added-large-files refuses a file of more than 500 KB. */
const PART_BYTES = 480_000;

/** The action's files by name. Its code is not under `dist/`, which most repositories ignore. */
export function actionContents(build: ActionBuild, chunks: readonly Chunk[]): Record<string, string> {
  return {
    'action.yml': metadata.replaceAll('\r\n', '\n').replace('main: dist/', 'main: '),
    ...link(chunks, PART_BYTES),
    'NOTICES.txt': noticesFor(build, chunks),
  };
}

/** The action as a repository keeps it, with these chunks alone. */
export function actionFiles(build: ActionBuild, chunks: readonly Chunk[]): SetupFile[] {
  return Object.entries(actionContents(build, chunks)).map(([name, content]) => ({
    path: `${ACTION_FOLDER}/${name}`,
    content,
    kind: 'generated',
  }));
}
