import { join, resolve } from 'node:path';
import { userSettingsOf } from '../config/hook-files.ts';
import { CONFIG_PATH } from '../config/source.ts';
import { checkoutAround } from '../git/checkout.ts';
import { readOptionalText } from '../read/text.ts';
import type { Io } from './io.ts';

/**
 * An error can repeat an argument before any settings were read. Reading the nearest ones notes their shapes of secret
 * for masking. They decide nothing else, so they need not be trusted.
 */
export async function noteNearbyShapes(args: readonly string[], { cwd, env }: Io): Promise<void> {
  const given = args.flatMap((arg, at) =>
    args[at - 1] === '--config' ? arg : (/^--config=(.+)/.exec(arg)?.[1] ?? []),
  );
  for (const path of [...given, join(checkoutAround(cwd) ?? cwd, CONFIG_PATH), userSettingsOf(env)]) {
    try {
      const text = readOptionalText(resolve(cwd, path));
      if (text?.includes('prefix')) (await import('../config/schema.ts')).parseSettings(text, path);
    } catch {
      // The error in hand matters more.
    }
  }
}
