// What the rest of the product uses of the policy. Load it lazily: a plain scan has no need of it.

export { Policy } from './rules/policy/index.ts';
export { protectionUnder } from './rules/policy/protected.ts';
