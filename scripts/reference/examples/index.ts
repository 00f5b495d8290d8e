import type { Examples } from './example.ts';
import { injection } from './injection.ts';
import { installation } from './installation.ts';
import { patch } from './patch.ts';
import { policy } from './policy.ts';
import { secret } from './secret.ts';
import { workflow } from './workflow.ts';

/** By the rule's id. */
export const EXAMPLES: Examples = { ...injection, ...patch, ...workflow, ...policy, ...installation, ...secret };
