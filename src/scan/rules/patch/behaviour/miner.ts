import { PATCH } from '../rules.ts';
import { type Behaviour, hostsIn } from './behaviour.ts';

const MINERS = ['xmrig', 'xmr-stak', 'minerd', 'cpuminer', 'ethminer', 'nbminer', 'lolminer', 'cgminer'];
const MINING_ARGUMENTS = ['stratum+', 'stratum2+', '--donate-level'];

export const miner: Behaviour = {
  rule: PATCH.miner,
  words: [...MINERS, ...MINING_ARGUMENTS],
  judge(effect) {
    if (effect.kind !== 'start' || /^(?:echo|printf|grep|rg|sed)$/.test(effect.program)) return undefined;
    const { program, args } = effect;
    const hasPool =
      MINERS.some((name) => program.startsWith(name)) && args.some((arg) => /^(?:-[oP]|--url|--pool)/.test(arg));
    const mines =
      hasPool || args.some((arg) => MINING_ARGUMENTS.some((word) => arg.replace(/^--\w+=/, '').startsWith(word)));
    return mines ? { blocks: 'always', identity: hostsIn(args.join(' ')) } : undefined;
  },
};
