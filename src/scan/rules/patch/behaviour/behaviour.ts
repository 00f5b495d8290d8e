import { type Connection, type Effect, type Site, withoutHoles } from '../../../../code/flow/effects.ts';
import type { Rule } from '../../../rule.ts';
import { type Address, addressesIn, isLocal } from '../hosts.ts';

/**
 * When a behaviour blocks:
 * - `always`
 * - `unasked`: only where it runs by itself, in an install hook or on opening the project
 * - `install`: only in an install hook
 * - `never`: it is only a lead
 */
export type Blocks = 'always' | 'unasked' | 'install' | 'never';

export interface Verdict {
  blocks: Blocks;
  /** What stays the same when the code is moved or reformatted, such as the host. */
  identity: string;
  message?: string;
  /** Where to report it, if not at the effect. */
  site?: Site;
}

/** The policy of one rule: which of a program's effects it minds, and how much. */
export interface Behaviour {
  rule: Rule;
  /** Words that call for a look though no source or sink is near. An effect that `judge` minds by itself holds one. */
  words?: readonly string[];
  /** As `words`, for the programs that it minds being started. */
  programs?: readonly string[];
  /** What a line that starts one of those holds when it could matter. */
  worthParsing?: RegExp;
  /** What such a line holds when it removes a variable's path, which matters only if a home or the root is named. */
  removesVariable?: RegExp;
  /** `all` is everything that the files of the change do, and `source` the text of the one that has this effect. */
  judge(effect: Effect, all: readonly Effect[], source: string): Verdict | Verdict[] | undefined;
}

function addressOf(written: string): Address | undefined {
  const text = withoutHoles(written).trim();
  const {
    1: scheme = '',
    2: authority = '',
    3: path = '',
  } = /^(?:(?:git\+)?(\w+):\/\/)?(?:[^/@\s]*@)?([^/:?#\s]*)(?::[\w$]*)?(\S*)/.exec(text) ?? [];
  const host = authority
    .toLowerCase()
    .replace(/^.*\$x[\w-]*\.(?=[\w-]+\.\w)/, '')
    .replace(/(?<=\.[a-z]{2,})\$x$/, '');
  if (/^(?:s3|gs)$/.test(scheme) && !host.includes('$')) return { scheme, host: `${host}.${scheme}`, path };
  // Without a scheme, an unknown start and a file's name, as in `$BASE$NAME.json`, is no host.
  if (
    host === '' ||
    host.includes('$') ||
    (!scheme && /\.(?:py|json|ya?ml|toml|txt|md|[jt]s|html?|xml|gz|zip)$/.test(host))
  )
    return undefined;
  return scheme || /^localhost$|\.[a-z]{2,}$|^[\d.]{7,}$/.test(host)
    ? { scheme: scheme.toLowerCase(), host, path }
    : undefined;
}

/** The other machines that a connection may reach: none if the code does not say, and undefined if it stays on this one. */
export function remoteOf({ addresses, kind }: Connection): Address[] | undefined {
  const known = addresses.flatMap((address) => addressOf(address) ?? []);
  if (kind === 'listener' && known.some(({ host }) => host === '0.0.0.0')) return [];
  const remote = known.filter((address) => !isLocal(address));
  const staysOnSite = kind === 'request' && addresses.length > 0 && addresses.every((address) => /^\/\w/.test(address));
  return staysOnSite || (known.length > 0 && remote.length === 0) ? undefined : remote;
}

export function hostsOf(addresses: readonly Address[]): string {
  return [...new Set(addresses.map(({ host }) => host))].sort().join(', ');
}

/** The arguments of a start of one of these programs, as one line. */
export function argumentsOf(effect: Effect, programs: readonly string[]): string | undefined {
  return effect.kind === 'start' && programs.includes(effect.program) ? withoutHoles(effect.args.join(' ')) : undefined;
}

export const hostsIn = (text: string): string => hostsOf(addressesIn(withoutHoles(text)));
