import { AGENTS } from '../../config/hook-files.ts';
import { SETTINGS_FOLDER } from '../../config/source.ts';
import { UserError } from '../../text/errors.ts';
import type { Host } from './launch.ts';

export const HOSTS: readonly Host[] = [...AGENTS, 'git'];

/** Lists the agents whose hooks the project holds, so that `check` notices when one's are gone. */
export const HOOK_RECORD_PATH = `${SETTINGS_FOLDER}/hooks.txt`;
const HEADING = '# The agents that "sallyport init hooks" guards here. "sallyport check" reads this list.\n';

export function hostsIn(record: string | undefined): Host[] {
  const names = (record ?? '').toLowerCase().replace(/#.*/g, '').split(/\s+/).filter(Boolean);
  const stranger = names.find((name) => !HOSTS.includes(name as Host));
  if (stranger === undefined) return HOSTS.filter((host) => names.includes(host));
  throw new UserError(
    `${HOOK_RECORD_PATH} names the unknown agent "${stranger}".`,
    `The agents are ${HOSTS.join(', ')}.`,
  );
}

export function recordOf(hosts: readonly Host[]): string | undefined {
  const listed = HOSTS.filter((host) => hosts.includes(host));
  return listed.length > 0 ? `${HEADING}${listed.join('\n')}\n` : undefined;
}
