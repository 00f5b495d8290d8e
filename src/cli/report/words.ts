import type { Finding } from '../../scan/finding.ts';

export function levelOf({ confidence }: Finding): 'error' | 'warning' {
  return confidence === 'certain' ? 'error' : 'warning';
}
