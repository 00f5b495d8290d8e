import { CONFIG_PATH } from '../../config/source.ts';
import type { Flow, Options } from '../flow.ts';
import { RECORD_PATH } from '../record.ts';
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
    isInstalled: `hashFiles('${RECORD_PATH}') != ''`,
  });
  return [{ path: '.github/workflows/sallyport-scan.yml', content, kind: 'managed' }];
}

export const scanFlow: Flow = { files };
