import { CONFIG_PATH } from '../../config/source.ts';
import type { Flow, Options } from '../flow.ts';
import type { SetupFile } from '../setup-file.ts';
import { onceInstalled, sharedSlots } from '../steps.ts';
import { fill } from '../template.ts';
import workflow from '../templates/scan/workflow.yml?raw';

const PATH = '.github/workflows/sallyport-scan.yml';

function files(options: Options): SetupFile[] {
  const content = fill(workflow, {
    ...sharedSlots(options),
    ...onceInstalled(PATH),
    // Inside the default branch's checkout and not around it, where a link in the change could redirect that one.
    change: 'sallyport-change',
    config: CONFIG_PATH,
  });
  return [{ path: PATH, content, kind: 'managed' }];
}

export const scanFlow: Flow = { files };
