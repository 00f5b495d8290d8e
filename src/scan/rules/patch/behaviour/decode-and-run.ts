import { PATCH } from '../rules.ts';
import type { Behaviour } from './behaviour.ts';

export const decodeAndRun: Behaviour = {
  rule: PATCH.decodeAndRun,
  judge(effect) {
    if (effect.kind !== 'run') return undefined;
    const { taints, as, saved, partly } = effect;
    const download = taints.find(({ connection }) => connection)?.connection;
    // A download that is decoded is judged by where it came from, unless it is the address that was hidden.
    if (download)
      return download.isHidden && as !== 'object' && !(partly && as === 'command')
        ? { blocks: 'always', identity: '' }
        : undefined;
    // Honest scripts unpack programs into files.
    const decoded = taints.find(
      ({ kind, indirect }) => (kind === 'decoded' || (kind === 'unpacked' && !saved)) && (!indirect || as === 'code'),
    );
    if (!decoded || taints.some(({ kind }) => kind === 'request')) return undefined;
    // `name` is the encoded text, where that is written in the program. Other data may be a setting or a cache.
    const isWritten = decoded.name !== undefined;
    // Within fixed code, what was decoded is a value, unless it is written there for no reader to see.
    if (partly && ((decoded.name ?? '').length < 12 || decoded.indirect || as === 'command')) return undefined;
    if (as === 'object' && !/^[\w+/=]{24}/.test(decoded.name ?? '')) return undefined;
    // Data that is decoded far from where it is run was stored in that form, as a saved command is.
    const [decodedIn = [], runIn] = [decoded.site?.functions, effect.site.functions];
    const isFar = decodedIn.slice(0, -1).some((name, at) => name !== runIn[at]);
    const isOwnData = !isWritten && (isFar || decoded.indirect || taints.some(({ kind }) => kind === 'token'));
    return {
      blocks: isOwnData ? 'unasked' : 'always',
      identity: /[\w+/=]{24,200}/.exec(decoded.name ?? '')?.[0] ?? '',
    };
  },
};
