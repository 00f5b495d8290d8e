import type { Effect } from '../../../../code/flow/effects.ts';
import { PATCH } from '../rules.ts';
import type { Behaviour } from './behaviour.ts';

const HOME_OR_ROOT = /^(?:\/|~|[a-z]:)[/\\]?\.?\*?$|^\/(?:home|root|etc|usr|boot)\/?\*?$/i;
const DISK = /^(?:of=)?\/dev\/(?:sda|nvme0n1|xvda|vda|disk0)$/;
const REMOVERS = ['rm', 'remove-item', 'rd', 'rmdir', 'del'];

function wipes(effect: Effect): boolean {
  if (effect.kind === 'remove') return HOME_OR_ROOT.test(effect.path);
  if (effect.kind !== 'start') return false;
  const { program, args } = effect;
  const has = (pattern: RegExp): boolean => args.some((arg) => pattern.test(arg));
  if (REMOVERS.includes(program)) return has(/^(?:-[a-z]*r[a-z]*|--recursive|\/s)$/i) && has(HOME_OR_ROOT);
  if (program === 'find')
    return (
      HOME_OR_ROOT.test(args[0] ?? '') &&
      !has(/^-i?(?:name|path|regex|empty|mtime|xtype)/) &&
      has(/^(?:-delete|shred|rm)$/)
    );
  if (program === 'dd') return has(/^if=\/dev\/(?:zero|u?random)$/) && has(DISK);
  return (program === 'shred' || program === 'wipefs') && has(DISK);
}

export const destruction: Behaviour = {
  rule: PATCH.destruction,
  programs: [...REMOVERS, 'find', 'dd', 'shred', 'wipefs'],
  worthParsing:
    /^[^;&|\n]*(?:[\s"'](?:\/(?:home|root|etc|usr|boot)?|~|[a-z]:|\$\{?(?:env:)?(?:home|userprofile)\}?|%\w+%)["']?[/\\]?\.?\*?(?:["'\s;)]|$)|\/dev\/(?:\w+d|nvme|disk))/im,
  removesVariable: /^[^;&|\n]*[\s"']\$\{?(?:env:)?[a-z]{1,6}\}?["']?[/\\]?\.?\*?(?:["'\s;)]|$)/im,
  judge: (effect) => (wipes(effect) ? { blocks: 'always', identity: '' } : undefined),
};
