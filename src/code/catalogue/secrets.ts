import { lazy } from '../../text/memo.ts';

/** The names of variables and fields that hold a credential. */
export const SECRET_NAME =
  /token(?!s|iz|_(?:url|file|path|type|limit|count))|secret(?!_(?:name|id|arn|file|path))|passw(?!ord_file)|(?:api|private|access|deploy|ssh|signing|encryption)_?key(?!_?(?:id|file|path|name))|credential|_pat$|database_url|mnemonic/i;

/** Folders that hold keys, whatever the files in them are called. */
const CREDENTIAL_FOLDERS = [
  '.ssh',
  '.aws',
  '.gnupg',
  '.azure',
  '.kube',
  '.password-store',
  '.config/gcloud',
  '.ethereum/keystore',
  'library/keychains',
  'run/secrets',
  'iam/security-credentials',
];

const CREDENTIAL_FILES = [
  ...['id_rsa', 'id_ed25519', 'id_ecdsa', 'id_dsa'],
  ...['.npmrc', '.pypirc', '.netrc', '_netrc', '.git-credentials', '.git/config', '.vault-token', '.pgpass', '.my.cnf'],
  ...['.docker/config.json', '.cargo/credentials', '.cargo/credentials.toml', '.gem/credentials', '.m2/settings.xml'],
  ...['gh/hosts.yml', '.claude/.credentials.json', '.codex/auth.json', '.gemini/oauth_creds.json', '.s3cfg', '.boto'],
  ...[
    'credentials.tfrc.json',
    '.terraformrc',
    'terraform.tfstate',
    'rclone.conf',
    'huggingface/token',
    'config/master.key',
  ],
  ...['application_default_credentials.json', 'serviceaccount/token', 'service-accounts/default/token'],
  ...[
    '.bash_history',
    '.zsh_history',
    'consolehost_history.txt',
    'etc/shadow',
    'etc/passwd',
    'self/environ',
    '1/environ',
  ],
  ...['login data', 'logins.json', 'key4.db', 'cookies.sqlite', 'default/cookies', 'wallet.dat', 'solana/id.json'],
  ...['.env', '.env.local', '.env.prod', '.env.production'],
];

/** Every credential's path holds one of these. */
export const CREDENTIAL_PATHS = [...CREDENTIAL_FOLDERS, ...CREDENTIAL_FILES];

const PUBLIC_FILE =
  /(?:\.pub|known_hosts|authorized_keys|\.(?:ssh|aws)\/config|\.(?:crt|asc)|\/cache\/.*|\/namespace)$/;

const mayBeCredential = lazy(
  () => new RegExp(`/(?:environ|${CREDENTIAL_PATHS.join('|').replaceAll('.', '\\.')})(?:/|$)`),
);

/** The credential that a path names, if any. */
export function credentialAt(path: string): string | undefined {
  const plain = `/${path
    .toLowerCase()
    .replaceAll('\\', '/')
    .replace(/^@|[*/]+$/g, '')}`;
  if (!mayBeCredential().test(plain) || PUBLIC_FILE.test(plain)) return undefined;
  if (/^\/+proc\/[^/]+\/environ$/.test(plain)) return '/proc/self/environ';
  const file = CREDENTIAL_FILES.find((name) => plain.endsWith(`/${name}`));
  if (file) return file;
  const folder = CREDENTIAL_FOLDERS.find((name) => `${plain}/`.includes(`/${name}/`));
  return folder && plain.slice(plain.indexOf(`/${folder}`) + 1).replace(/ǁ\d+ǁ/g, '*');
}
