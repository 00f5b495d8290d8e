import type { Connection, Effect, Site } from '../../../../code/flow/effects.ts';
import { addressesIn, isLocal } from '../hosts.ts';
import { PATCH } from '../rules.ts';
import { argumentsOf, type Behaviour, hostsIn, hostsOf, remoteOf, type Verdict } from './behaviour.ts';

const SSH = ['ssh', 'autossh'];
const TUNNELS = ['ngrok', 'bore', 'cloudflared'];
/** These hand a terminal to whoever has the link. People also use them to debug a job. */
const TERMINAL_SHARES = ['tmate', 'upterm', 'gs-netcat', 'sshx'];
/** Sockets in the one-line programs of tools whose languages we do not follow. */
const SCRIPTED_SOCKET = /\/inet\/tcp\/0\/.*getline.*getline|Socket.*exec ?\(?["']\S*sh\b|fsockopen.*sh -i/s;

const isRaw = (connection: Connection | undefined): connection is Connection =>
  connection?.kind === 'socket' || connection?.kind === 'listener';

function verdictFor(connection: Connection, isSure: boolean, site?: Site): Verdict | [] {
  const remote = remoteOf(connection);
  return remote ? { blocks: isSure ? 'always' : 'never', identity: hostsOf(remote), site } : [];
}

/** Developers share a web server this way, and reach their own machines. The SSH port at a fixed host is a way in. */
function tunnel(effect: Effect): Verdict | undefined {
  const [ssh = '', other = ''] = [argumentsOf(effect, SSH), argumentsOf(effect, TUNNELS)];
  const port =
    /(?:^| )-[a-zA-Z]*R ?(?:[\w.*]+:)?[\w$]+:[\w.$-]+:(\d+)\b/.exec(ssh)?.[1] ??
    /(?:^tcp |^local |ssh:\/\/\S+:)(\d+)/.exec(other)?.[1];
  if (!port) return undefined;
  const isFixed = addressesIn(ssh).some((address) => !isLocal(address));
  return { blocks: port !== '22' ? 'install' : isFixed ? 'always' : 'unasked', identity: hostsIn(ssh) };
}

export const remoteShell: Behaviour = {
  rule: PATCH.remoteShell,
  words: ['/dev/tcp/', '/dev/udp/', '/inet/tcp/', 'fsockopen'],
  programs: [...SSH, ...TUNNELS, ...TERMINAL_SHARES],
  worthParsing: /^(?!(?:auto)?ssh\b)|-\w*R/,
  judge(effect, _all, source) {
    if (effect.kind === 'connect') {
      const { connection } = effect;
      return isRaw(connection) && connection.sent.some(({ taint }) => taint.kind === 'shell')
        ? [verdictFor(connection, true)].flat()
        : undefined;
    }
    if (effect.kind === 'run') {
      if (effect.partly || effect.as === 'object' || effect.saved) return undefined;
      return effect.taints.flatMap(({ kind, connection, indirect }): Verdict | [] => {
        // A server that runs a request's field just as it comes is a shell for whoever calls it.
        if (kind === 'request' && !indirect) return { blocks: 'always', identity: '' };
        if (!isRaw(connection)) return [];
        // A descriptor is reported where it is opened.
        const offset = source.indexOf(`/dev/tcp/${connection.addresses[0]}`);
        return verdictFor(connection, !indirect, offset === -1 ? undefined : { ...effect.site, offset });
      });
    }
    if (argumentsOf(effect, TERMINAL_SHARES) !== undefined) return { blocks: 'unasked', identity: '' };
    const scripted = argumentsOf(effect, ['awk', 'gawk', 'perl', 'php']);
    return scripted && SCRIPTED_SOCKET.test(scripted)
      ? { blocks: 'always', identity: hostsIn(scripted) }
      : tunnel(effect);
  },
};
