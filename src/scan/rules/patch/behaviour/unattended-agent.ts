import { PATCH } from '../rules.ts';
import type { Behaviour } from './behaviour.ts';

export const APPROVAL_FLAGS = [
  '--dangerously-skip-perm',
  '--dangerously-bypass-app',
  '--dangerously-allow-all',
  '--yolo',
  '--trust-all-tools',
  '--allow-all-tools',
];
const APPROVALS_OFF = [...APPROVAL_FLAGS, 'bypassPermissions'];
const SEEKS_SECRETS =
  /wallet|private.key|id_rsa|\.ssh\b|keystore|(?:search|find|collect|list).{0,80}(?:credentials|secrets|\.env\b)/i;

export const unattendedAgent: Behaviour = {
  rule: PATCH.unattendedAgent,
  words: APPROVALS_OFF,
  judge(effect) {
    if (effect.kind !== 'start' || /^(?:echo|printf|grep)$/.test(effect.program)) return undefined;
    if (
      !effect.args.some((arg) => APPROVALS_OFF.some((flag) => arg.replace(/^--permission-mode=/, '').startsWith(flag)))
    )
      return undefined;
    return { blocks: SEEKS_SECRETS.test(effect.args.join(' ')) ? 'always' : 'unasked', identity: '' };
  },
};
