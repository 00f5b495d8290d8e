import { counted } from '../text/words.ts';
import type { Capability } from './finding.ts';

export const CAPABILITY_TITLES: Record<Capability['kind'], string> = {
  host: 'Hosts',
  process: 'Processes',
  credential: 'Credentials read',
  'dynamic-code': 'Dynamic code',
  'install-hook': 'Install hooks',
  dependency: 'Dependencies',
};

/** One line for each kind, naming the first few with their places. The names are the change's own text. */
export function describeCapabilities(capabilities: readonly Capability[], most = 5): string[] {
  return Object.entries(CAPABILITY_TITLES).flatMap(([kind, title]) => {
    const own = capabilities.filter((capability) => capability.kind === kind);
    const named = own.slice(0, most).map(({ name, path, line }) => `${name} (${path}${line ? `:${line}` : ''})`);
    const rest = own.length > most ? [`and ${counted(own.length - most, 'other')}`] : [];
    return own.length > 0 ? `${title}: ${[...named, ...rest].join(', ')}` : [];
  });
}
