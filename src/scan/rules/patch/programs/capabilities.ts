import type { Effect, Site } from '../../../../code/flow/effects.ts';
import type { Capability } from '../../../finding.ts';
import { remoteOf } from '../behaviour/behaviour.ts';

type Placed = Pick<Capability, 'kind' | 'name'> & { site: Site };

/** A shell's own commands and the tools that every script uses say nothing about a change. */
const EVERYDAY = new Set(
  (
    ': . [ true false test echo printf exit return set unset export source eval exec break continue wait sleep cat tee cp mv rm ln ls ' +
    'mkdir rmdir touch chmod grep sed awk cut tr sort uniq head tail wc find xargs basename dirname pwd date uname type ' +
    'write-host write-output write-error where-object foreach-object select-object test-path out-null'
  ).split(' '),
);

function capabilitiesIn(effect: Effect): Omit<Placed, 'site'>[] {
  switch (effect.kind) {
    case 'connect':
      return (remoteOf(effect.connection) ?? []).map(({ host }) => ({ kind: 'host', name: host }));
    case 'start':
      return EVERYDAY.has(effect.program) || !/^\w[\w.+-]*$/.test(effect.program)
        ? []
        : [{ kind: 'process', name: effect.program }];
    case 'secret':
      return [{ kind: 'credential', name: effect.name }];
    case 'run':
      return effect.partly && effect.as === 'command'
        ? []
        : [{ kind: 'dynamic-code', name: effect.saved ? 'a file that it wrote' : effect.by }];
    default:
      return [];
  }
}

/** What some code can do, each thing at the first place where it does it. */
export function capabilitiesOf(effects: readonly Effect[]): Placed[] {
  const found = new Map<string, Placed>();
  for (const effect of effects) {
    for (const { kind, name } of capabilitiesIn(effect)) {
      if (!found.has(`${kind} ${name}`)) found.set(`${kind} ${name}`, { kind, name, site: effect.site });
    }
  }
  return [...found.values()];
}
