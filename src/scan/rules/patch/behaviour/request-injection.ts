import { PATCH } from '../rules.ts';
import type { Behaviour } from './behaviour.ts';

const SINKS = {
  command: 'a shell command',
  code: 'code that is evaluated',
  object: 'a format that can run code',
  module: 'the name of a module',
};

/** We do not see whether the data was checked first, so this is only ever a lead. */
export const requestInjection: Behaviour = {
  rule: PATCH.requestInjection,
  judge(effect) {
    if (effect.kind !== 'query' && effect.kind !== 'run') return undefined;
    const taint = effect.taints.find(({ kind }) => kind === 'request');
    const isWholeCode = effect.kind === 'run' && !effect.partly && effect.as !== 'object' && !taint?.indirect;
    if (!taint || isWholeCode) return undefined;
    const sink = effect.kind === 'query' ? 'the text of a database query' : SINKS[effect.as];
    return { blocks: 'never', identity: sink, message: `Data from a request reaches ${sink}.` };
  },
};
