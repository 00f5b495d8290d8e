import { join, relative, resolve } from 'node:path';
import { CONFIG_PATH } from '../../config/source.ts';
import { checkoutAround } from '../../git/checkout.ts';
import { filesIn } from '../../read/text.ts';
import type { Excepted, Report } from '../../scan/finding.ts';
import { loadScanSettings } from '../../scan/settings.ts';
import { counted } from '../../text/words.ts';

/** What the settings beside the scanned files would lift. They are not applied, since their author may be the suspect. */
export async function liftableIn(
  { findings }: Report,
  paths: readonly string[],
  cwd: string,
): Promise<{ excepted: Excepted; note: string } | undefined> {
  const locations = paths.map((path) => resolve(cwd, path));
  for (const root of new Set(locations.map((location) => checkoutAround(location) ?? location))) {
    // Broken settings among the scanned files must not fail the scan.
    const settings = await loadScanSettings(filesIn(root)).catch(() => undefined);
    const count = findings.filter((finding) => settings?.exceptions?.cover(finding)).length;
    if (count === 0) continue;
    const file = relative(cwd, join(root, CONFIG_PATH));
    const note =
      `Note: ${file} would lift ${counted(count, 'finding')}, but a scan does not trust settings among the files ` +
      `that it reads. To apply them, add --config ${file}`;
    return { excepted: { count, file }, note };
  }
  return undefined;
}
