import { CONFIG_PATH, SETTINGS_FOLDER } from '../../config/source.ts';
import type { Flow, Options } from '../flow.ts';
import type { SetupFile } from '../setup-file.ts';
import { sharedSlots } from '../steps.ts';
import { fill } from '../template.ts';
import workflow from '../templates/scan/workflow.yml?raw';

function files(options: Options): SetupFile[] {
  const content = fill(workflow, {
    ...sharedSlots(options),
    // Inside the default branch's checkout and not around it, where a link in the change could redirect that one.
    change: 'sallyport-change',
    config: CONFIG_PATH,
    isInstalled: `hashFiles('${SETTINGS_FOLDER}/*.json') != ''`,
  });
  return [{ path: '.github/workflows/sallyport-scan.yml', content, kind: 'managed' }];
}

export const scanFlow: Flow = { files };
