import { ACTION_FOLDER } from '../../config/action-paths.ts';
import { GH_AW_FOLDER, INPUTS_COPY } from '../../config/gh-aw.ts';
import { CONFIG_PATH, SETTINGS_FOLDER } from '../../config/source.ts';
import { ENGINE_FOLDER, engineFiles } from '../engine-package.ts';
import type { Flow, Options } from '../flow.ts';
import { keyNamesOf, sharedSlots } from '../steps.ts';
import { fill } from '../template.ts';
import template from '../templates/gh-aw/front-matter.yml?raw';

/** The job's own checkout can be a pull request's, so the default branch goes into a folder inside it. */
const TRUSTED = 'sallyport-trusted';

/** What a gh-aw workflow needs. Only `post-steps` run after gh-aw's own detector and before its conclusion. */
function frontMatter(options: Options): string {
  const slots = sharedSlots(options);
  return fill(template, {
    ...slots,
    sallyport: options.action ?? `./${TRUSTED}/${ACTION_FOLDER}`,
    installEngine: slots.installEngine?.replace(ENGINE_FOLDER, `${TRUSTED}/$&`) ?? '',
    staging: GH_AW_FOLDER,
    copy: INPUTS_COPY,
    trusted: TRUSTED,
    folder: SETTINGS_FOLDER,
    config: CONFIG_PATH,
  });
}

function remaining(options: Options): string[] {
  const [key] = options.engine ? keyNamesOf(options.engine) : [];
  return [
    `Then add this to the front matter of each gh-aw workflow, and run "gh aw compile":\n${frontMatter(options).trimEnd()}`,
    ...(key ? [`Give the detection job the key, or add "--engine none" to its command:\ngh secret set ${key}`] : []),
  ];
}

export const ghAwFlow: Flow = {
  files: engineFiles,
  commands: ['gh-aw detect'],
  remaining,
  leaving: ['Take the Sallyport steps out of the front matter of each gh-aw workflow, and run "gh aw compile".'],
};
