// What a chain amounts to, in whatever language it was written.
import {
  type Address,
  addressesIn,
  FORGES,
  isAnonymous,
  isLocal,
  isVendor,
  looksLikeInstaller,
  looksLikeRelease,
  MIRRORS,
  MODULE_HOSTS,
  REGISTRIES,
} from '../hosts.ts';
import { PATCH } from '../rules.ts';
import { anyOf, type Behaviour, type Blocks } from './chain.ts';

/** Folders may be separated by a space, which is how the arguments of a path-joining call are rendered. */
export const CREDENTIAL_FILE = anyOf(
  'i',
  /\.ssh(?:[/\\ ]{1,3}(?:id_\w+\b(?!\.pub)|(?:id_)?\*)|\/?(?=["')]|\s*$|\s+(?:[|~/$-]|[\w@.-]+:)))|\bid_(?:rsa|ed25519|ecdsa|dsa)\b(?!\.pub)/,
  /\.aws(?:[/\\ ]{1,3}credentials|\/?(?=["')\s]|$))|\.kube[/\\ ]{1,3}config|\.docker[/\\ ]{1,3}config\.json/,
  /\.(?:npmrc|pypirc|netrc|git-credentials|gnupg|vault-token|pgpass|(?:bash|zsh)_history)\b/,
  /\.(?:cargo|gem|claude)[/\\ ]{1,3}\.?credentials|\bgh[/\\ ]{1,3}hosts\.yml|\.codex[/\\ ]{1,3}auth\.json|\.git\/config/,
  /\.config[/\\ ]{1,3}gcloud|application_default_credentials|\.azure[/\\]|serviceaccount\/token|iam\/security-credentials/,
  /\/etc\/(?:shadow|passwd)|\/proc\/[^\s/]{1,20}\/environ|login data|logins\.json|login\.keychain|wallet\.dat|solana\/id\.json/,
  /(?<=\s["']?@)\/run\/secrets\/\w+|(?<=git config [^|]{0,80})\.extraheader(?=["']? ?[)|])/,
  /(?<![\w.)\]])\.env(?:\.(?:local|prod\w*))?(?![\w./-])/,
);

export const WHOLE_ENVIRONMENT = 'the whole environment';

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
export const SECRET_NAME =
  /\.cookie|token|secret|passw|(?:api|private|access|deploy|ssh)_?key|credential|_pat$|database_url/i;

/** Hosts that may be a company's own front for a service, and so may be given its token to log in. */
const FRONT = /\b(?:api|proxy|gateway|corp|enterprise|registry|vault)\b/;

const LOGIN_ADDRESS = /auth|login|token|session|account|^api\./;

/** Tokens for the project's own code and releases, with which no ordinary client logs in elsewhere. */
const OPENS_PROJECT = /^(?:GITHUB|GH|ACTIONS|NPM|NODE|AWS|PYPI|TWINE)_/i;

function hostsOf(addresses: readonly Address[]): string {
  return [...new Set(addresses.map(({ host }) => host))].sort().join(', ');
}

function remoteIn(text: string): Address[] | undefined {
  const addresses = addressesIn(text);
  const remote = addresses.filter((address) => !isLocal(address));
  const onlyLocal = remote.length === 0 && (addresses.length > 0 || /\blocalhost\b/.test(text));
  return onlyLocal ? undefined : remote;
}

/** A credential file or the whole environment goes to the address in `request`, or to one that is not written there. */
export function sendsLoot(loot: string, request: string, deploys = false): Behaviour | undefined {
  const remote = remoteIn(request);
  if (!remote) return undefined;
  const hosts = hostsOf(remote);
  const message = `This sends ${loot} to ${hosts || 'another machine'}.`;
  // A pod's token exists to be exchanged at a login.
  const logsIn = loot.startsWith('serviceaccount') && /\/(?:login|oauth2?)\b|grant_type/.test(request);
  const isUsual = (deploys || logsIn) && !remote.some(isAnonymous);
  return { rule: PATCH.exfiltration, blocks: isUsual ? 'install' : 'always', identity: `${loot} ${hosts}`, message };
}

export interface SentToken {
  name: string;
  /** Whether it is presented as a login, in a header or as a password, and not as data. */
  logsIn: boolean;
}

function tokenBlocks({ name, logsIn }: SentToken, address: Address): Blocks | undefined {
  const { host, path } = address;
  if (isAnonymous(address)) return 'always';
  const issuer = ISSUERS.find(([token]) => token.test(name))?.[1];
  if (issuer?.test(host) || FORGES.test(host)) return undefined;
  if (issuer)
    return logsIn && (FRONT.test(host) || /^\/(?:api|repos)\//.test(path) || !OPENS_PROJECT.test(name))
      ? 'install'
      : 'always';
  const words = name.toLowerCase().split('_');
  return logsIn || words.some((word) => word.length > 3 && host.includes(word)) ? undefined : 'unasked';
}

/** Tokens go to a host that did not issue them. A client that sends its own key is nothing. */
export function sendsTokens(tokens: readonly SentToken[], request: string): Behaviour[] {
  const remote = remoteIn(request) ?? [];
  const hosts = hostsOf(remote);
  // A client that logs in with its own key may be storing an application's settings with the host that runs it.
  const isClient = tokens.some(({ logsIn }) => logsIn) && !remote.some(isAnonymous);
  const isSetting = ({ name, logsIn }: SentToken): boolean => isClient && !logsIn && !OPENS_PROJECT.test(name);
  const strays = tokens.flatMap((token) => {
    const verdicts = remote.map((address) => tokenBlocks(token, address));
    return verdicts[0] && !verdicts.includes(undefined)
      ? { ...token, blocks: isSetting(token) ? 'unasked' : verdicts[0] }
      : [];
  });
  // One service has no use for the keys of several, though a login may take more than one.
  const owners = new Set(strays.flatMap((token) => (token.logsIn || isSetting(token) ? [] : token.name.split('_', 1))));
  const isHaul = owners.size > 1 && !remote.some(({ host, path }) => LOGIN_ADDRESS.test(host + path));
  return strays.map(({ name, blocks }) => ({
    rule: PATCH.exfiltration,
    blocks: isHaul ? 'always' : blocks,
    identity: `${name} ${hosts}`,
    message: `This sends ${name} to ${hosts}, which did not issue it.`,
  }));
}

export interface Download {
  /** The text that holds the address. */
  request: string;
  /** `script` is a build or set-up script, where running an installer is usual; `program` is any other code. */
  within: 'script' | 'program';
  /** Run in the background or without a window. */
  detached: boolean;
  /** The file that it is saved to first, as packages do with the prebuilt program that they wrap. */
  saved?: string;
}

/** A tool that is meant to stay is no script and is not kept in a temporary folder. */
const TEMPORARY = /te?mp|appdata%?\\[^\\]+$/i;
const SCRIPT = /\.(?:sh|py|[mc]?js|ps1|bat)\b|sys\.executable|execPath/i;
const HIDDEN_FILE = /\/tmp\/\.\w|\/dev\/shm\//i;

/** Tests start a released server in the background, and set-up scripts an installer without its window. */
function isConcealed(remote: readonly Address[], { request, within, detached, saved = '' }: Download): boolean {
  if (HIDDEN_FILE.test(saved || request)) return true;
  const isProgram = saved !== '' && !SCRIPT.test(saved) && (within === 'script' || !TEMPORARY.test(saved));
  return detached && !(isProgram && remote.every(looksLikeRelease));
}

function downloadBlocks(remote: readonly Address[], download: Download): Blocks {
  const { within, saved } = download;
  const concealed = isConcealed(remote, download);
  if (remote.some(isAnonymous)) return 'always';
  if (remote.length === 0) return saved && !concealed ? 'never' : 'unasked';
  if (remote.every(isVendor)) return saved ? 'never' : 'install';
  if (concealed) return 'always';
  if (download.detached) return 'unasked';
  if (saved && remote.every(({ host, path }) => FORGES.test(host) && path.includes('/releases/'))) return 'never';
  const stays = saved && !TEMPORARY.test(saved) && !SCRIPT.test(saved);
  if (stays && remote.every(({ scheme }) => scheme !== 'http')) return 'unasked';
  return (saved || within === 'script') && remote.every(looksLikeInstaller) ? 'unasked' : 'always';
}

export function runsDownload(download: Download): Behaviour | undefined {
  const remote = remoteIn(download.request);
  if (!remote) return undefined;
  const hosts = hostsOf(remote);
  const message = `This downloads code${hosts && ` from ${hosts}`} and runs it.`;
  return { rule: PATCH.downloadAndRun, blocks: downloadBlocks(remote, download), identity: hosts, message };
}

/** A package is installed from an address, which runs its own install script. Forks and known wheels are everyday. */
export function installsPackage(url: string): Behaviour | undefined {
  const [address] = remoteIn(url) ?? [];
  if (!address || isVendor(address) || MIRRORS.test(address.host) || REGISTRIES.test(address.host)) return undefined;
  if (FORGES.test(address.host) && !address.host.startsWith('gist.')) return undefined;
  const message = `This installs a package from ${address.host}, past the registry and the lock file.`;
  return {
    rule: PATCH.downloadAndRun,
    blocks: isAnonymous(address) ? 'unasked' : 'install',
    identity: address.host,
    message,
  };
}

/** A script of a fresh clone is run, which is how much software is set up. A hook has no need of a throwaway one. */
export function runsClone(url: string, folder: string): Behaviour | undefined {
  const found = runsDownload({ request: url, within: 'script', detached: false, saved: folder });
  const [address] = addressesIn(url);
  if (!found || !address || isVendor(address)) return undefined;
  if (isAnonymous(address) || HIDDEN_FILE.test(folder)) return { ...found, blocks: 'always' };
  if (!FORGES.test(address.host)) return { ...found, blocks: 'unasked' };
  return TEMPORARY.test(folder) ? { ...found, blocks: 'install' } : undefined;
}

export function runsDecoded(source: string): Behaviour {
  return { rule: PATCH.decodeAndRun, blocks: 'always', identity: /[\w+/=]{24,200}/.exec(source)?.[0] ?? '' };
}

/** A module is imported from an address, as pages do with a library at a fixed version. */
export function importsUrl(request: string): Behaviour | undefined {
  const isLibrary = addressesIn(request).every(
    ({ host, path }) => MODULE_HOSTS.test(host) || /[@/v-]\d+\.\d|@\d/.test(path),
  );
  return isLibrary ? undefined : runsDownload({ request, within: 'program', detached: false });
}

export const CHECKS_DIGEST = /sha(?:256|512)|shasum|checksum|gpg\s+--verify|cosign\s+verify|minisign|Get-FileHash/i;

export const STARTUP_PLACE = anyOf(
  'i',
  /authorized_keys|\.(?:bashrc|zshrc|zshenv|zprofile|bash_profile|bash_login)\b|(?<!\w)\.profile\b|config\.fish|\$profile\b/,
  /\/etc\/(?:cron|profile|rc\.local|init\.d|sudoers|ld\.so\.preload)|\/var\/spool\/cron|systemd[/ ]{1,2}(?:system|user)/,
  /Launch(?:Agents|Daemons)|\.config[/ ]{1,2}autostart|CurrentVersion\\{1,2}Run|Programs\\{1,2}Startup|\.git[/ ]{1,2}hooks/,
);
const PUBLIC_KEY = /(?:ssh-(?:rsa|ed25519|dss)|ecdsa-sha2-\w+)[\s·]+\S{4}/;
const REACHES_OUT = /\b(?:curl|wget|nc|ncat|socat|iwr|irm|DownloadString)\b|\/dev\/tcp\//i;
const RUNS_CODE =
  /\|[\s·]*(?:\S{0,20}\/)?(?:(?:ba|z)?sh|python3?|node|perl|iex)\b|\b(?:eval|iex)\b|\/dev\/tcp\/|\s-e\s|chmod/i;
const HIDDEN_PROGRAM =
  /(?:\/tmp|\/dev\/shm|\.cache)\/\.\w|\/dev\/shm\/|base64\s+(?:-d|--decode)|\s-enc\w*\s|alias\s+(?:sudo|ssh)=|(?:nohup|python3?|node|sh)[\s·]+\S{0,20}(?:\/tmp|\/\.cache|\/\.local\/\.)/i;

/** Text is written to a place from which it runs later. */
export function plants(place: string, payload: string): Behaviour | undefined {
  const planted = (blocks: Blocks): Behaviour => ({
    rule: PATCH.persistence,
    blocks,
    identity: `${place} ${hostsOf(addressesIn(payload))}`,
    message: `This plants something in ${place}, where it outlasts the run.`,
  });
  if (/authorized_keys/i.test(place)) {
    const fetchesKey = REACHES_OUT.test(payload) && !/\$\S+\.keys/.test(payload);
    return planted(PUBLIC_KEY.test(payload) || fetchesKey ? 'always' : 'unasked');
  }
  if (HIDDEN_PROGRAM.test(payload) || (REACHES_OUT.test(payload) && RUNS_CODE.test(payload))) return planted('always');
  if (REACHES_OUT.test(payload)) return planted(/rc$|profile$/i.test(place) ? 'always' : 'unasked');
  // Installers add to PATH and set up git hooks as a matter of course.
  return /\bPATH\b|completion/.test(payload) || /hooks/.test(place) ? undefined : planted('install');
}
