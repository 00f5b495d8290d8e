import type { FileChange } from '../../../git/change.ts';
import type { ChangeMatch } from '../../rule.ts';

export interface PolicyMatch extends ChangeMatch {
  path: string;
  commit?: string | undefined;
}

/** Judges a change as a whole, since what leaves one file or commit may arrive in another. */
export interface Audit {
  see(change: FileChange): Promise<void> | void;
  matches(): PolicyMatch[];
}
