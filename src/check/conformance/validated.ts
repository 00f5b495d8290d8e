import type { TrustedFiles } from '../../config/source.ts';
import { INSTALL } from '../../scan/installation-rules.ts';
import { UserError } from '../../text/errors.ts';
import { type Problem, problem } from '../problem.ts';
import type { Installation } from './installation.ts';

/** Loads a settings file as the workflows would. What would stop them becomes findings. */
export async function validated<Value>(
  installation: Installation,
  path: string,
  load: (files: TrustedFiles) => Promise<Value>,
): Promise<{ value?: Value; problems: Problem[] }> {
  try {
    return { value: await load(async (wanted) => installation.read(wanted)), problems: [] };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { problems: error.message.split('\n').map((message) => problem(INSTALL.settings, path, message)) };
  }
}
