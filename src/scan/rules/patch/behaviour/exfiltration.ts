import { type Connection, type Sent, withoutHoles } from '../../../../code/flow/effects.ts';
import { type Address, FORGES, isAnonymous } from '../hosts.ts';
import { PATCH } from '../rules.ts';
import { type Behaviour, type Blocks, hostsOf, remoteOf, type Verdict } from './behaviour.ts';

/** Names of tokens, and the hosts that have a use for them. */
const ISSUERS: [token: RegExp, host: RegExp][] = [
  [/^(?:GITHUB|GH)_(?:\w+_)?(?:TOKEN|PAT)$|^ACTIONS_\w+_TOKEN$|^gh auth token$/i, /git|ghe|ghcr|coveralls|codecov/],
  [/^(?:NPM|NODE_AUTH)_\w*TOKEN$/i, /npm|registry|pkg|yarn|artifact|nexus/],
  [/^AWS_(?:SECRET|SESSION)\w+$/i, /aws|s3|minio/],
  [/^(?:PYPI|TWINE)_\w*(?:TOKEN|PASSWORD)$/i, /pypi|upload|artifact|nexus/],
  [/^(?:CARGO_REGISTRY_TOKEN|RUBYGEMS_API_KEY|GEM_HOST_API_KEY)$/i, /crates|gem|registry/],
  [/^(?:GITLAB|CI_JOB)_TOKEN$/i, /git/],
  [/^(?:OPENAI|ANTHROPIC|GEMINI)_API_KEY$|^CLAUDE_CODE_OAUTH_TOKEN$/i, /openai|anthropic|claude|google|azure|llm/],
  [/^STRIPE_(?:SECRET|API)\w*$/i, /stripe/],
  [/^SLACK_\w*TOKEN$/i, /slack/],
  [
    /^(?:JWT|SESSION|COOKIE|DJANGO)_SECRET(?:_KEY)?$|^SECRET_KEY_BASE$|^(?:POSTGRES|MYSQL|DATABASE)_\w*PASSWORD$/i,
    /^$/,
  ],
  [
    /^(?:SSH|GPG|DEPLOY|WALLET)_(?:PRIVATE_)?KEY$|^PRIVATE_KEY$|^DATABASE_URL$|^DB_PASSWORD$|^document\.cookie$/i,
    /vault/,
  ],
];

/** Hosts that may be a company's own front for a service, and so may be given its token to log in. */
const FRONT = /\b(?:api|proxy|gateway|corp|enterprise|registry|vault)\b/;
const LOGIN_ADDRESS = /auth|login|token|session|account|^api\./;
/** Tokens for the project's own code and releases, with which no ordinary client logs in elsewhere. */
const OPENS_PROJECT = /^(?:GITHUB|GH|ACTIONS|NPM|NODE|AWS|PYPI|TWINE)_/i;

const nameOf = ({ taint }: Sent): string => taint.name ?? 'the whole environment';

/** Copying settings to one's own server or bucket, or a file to its usual place there, is how many projects deploy. */
function deploys(name: string, { kind, addresses }: Connection, remote: readonly Address[]): boolean {
  if (kind !== 'transfer' && kind !== 'remote') return false;
  if (name.startsWith('.env') || (name.startsWith('.kube') && addresses.some((address) => address.includes('://'))))
    return true;
  const isOwnServer = remote.length === 0 && addresses.some((address) => withoutHoles(address).includes('$x'));
  return isOwnServer || addresses.some((address) => /:(?:~?\S*\/)?\.\w/.test(address));
}

/** A file of credentials, or the whole environment, goes to another machine. */
function bulkBlocks(sent: Sent, connection: Connection, remote: readonly Address[]): Blocks | undefined {
  const { taint, logsIn } = sent;
  const name = nameOf(sent);
  if (logsIn && taint.kind === 'credential') return remote.some(isAnonymous) ? 'always' : undefined;
  if (taint.walk?.narrowed || taint.indirect || connection.kind === 'listener') return 'never';
  if (remote.some(isAnonymous) || connection.isHidden) return 'always';
  // A pod's token exists to be exchanged at a login.
  const isExchanged =
    /serviceaccount|^what /.test(name) &&
    connection.addresses.some((address) => /\/(?:login|oauth2?|token)\b/.test(address));
  return isExchanged || deploys(name, connection, remote) ? 'install' : 'always';
}

function tokenBlocks(sent: Sent, address: Address): Blocks | undefined {
  const [name, { host, path }] = [nameOf(sent), address];
  if (isAnonymous(address)) return 'always';
  const issuer = ISSUERS.find(([token]) => token.test(name))?.[1];
  if (issuer?.test(host) || FORGES.test(host)) return undefined;
  if (issuer)
    return sent.logsIn && (FRONT.test(host) || /^\/(?:api|repos)\//.test(path) || !OPENS_PROJECT.test(name))
      ? 'install'
      : 'always';
  const isOwnService = name
    .toLowerCase()
    .split('_')
    .some((word) => word.length > 3 && host.includes(word));
  return sent.logsIn || isOwnService ? undefined : 'unasked';
}

/** Tokens go to a host that did not issue them. A client that sends its own key is nothing. */
function tokenVerdicts(tokens: readonly Sent[], remote: readonly Address[]): Verdict[] {
  const hosts = hostsOf(remote);
  // A client that logs in with its own key may be storing an application's settings with the host that runs it.
  const isClient = tokens.some(({ logsIn }) => logsIn) && !remote.some(isAnonymous);
  const isSetting = (sent: Sent): boolean => isClient && !sent.logsIn && !OPENS_PROJECT.test(nameOf(sent));
  const strays = tokens.flatMap((sent) => {
    const [first, ...rest] = remote.map((address) => tokenBlocks(sent, address));
    return first && !rest.includes(undefined)
      ? { sent, blocks: isSetting(sent) || sent.taint.indirect ? 'unasked' : first }
      : [];
  });
  // One service has no use for the keys of several, though a login may take more than one.
  const owners = new Set(
    strays.flatMap(({ sent }) =>
      sent.logsIn || isSetting(sent) || !/^[A-Z]+_/.test(nameOf(sent)) ? [] : nameOf(sent).split('_', 1),
    ),
  );
  const takesSeveral = owners.size > 1 && !remote.some(({ host, path }) => LOGIN_ADDRESS.test(host + path));
  return strays.map(({ sent, blocks }) => ({
    blocks: takesSeveral ? 'always' : blocks,
    identity: `${nameOf(sent)} ${hosts}`,
    message: `This sends ${nameOf(sent)} to ${hosts}, which did not issue it.`,
    site: sent.site,
  }));
}

export const exfiltration: Behaviour = {
  rule: PATCH.exfiltration,
  judge(effect) {
    if (effect.kind !== 'connect' || effect.connection.sent.length === 0 || effect.connection.isClient)
      return undefined;
    const { connection } = effect;
    const remote = remoteOf(connection);
    if (!remote) return undefined;
    const hosts = hostsOf(remote);
    const bulk = connection.sent.flatMap((sent): Verdict | [] => {
      const blocks = ['environment', 'credential'].includes(sent.taint.kind) && bulkBlocks(sent, connection, remote);
      const message = `This sends ${nameOf(sent)} to ${hosts || 'another machine'}.`;
      return blocks ? { blocks, identity: `${nameOf(sent)} ${hosts}`, message, site: sent.site } : [];
    });
    const tokens = connection.sent.filter(({ taint }) => taint.kind === 'token');
    const hidden = connection.isHidden ? tokens.filter(({ logsIn }) => !logsIn) : [];
    return [
      ...bulk,
      ...tokenVerdicts(tokens, remote),
      ...hidden.map(
        (sent): Verdict => ({
          blocks: 'always',
          identity: nameOf(sent),
          message: `This sends ${nameOf(sent)} to an encoded address.`,
          site: sent.site,
        }),
      ),
    ];
  },
};
