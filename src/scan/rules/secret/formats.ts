import type { Confidence } from '../../finding.ts';
import type { Rule, TextMatch } from '../../rule.ts';
import { CONNECTION_PASSWORD } from './assigned.ts';
import { exposureRule } from './exposure.ts';
import { judgeKnownPassword } from './password.ts';
import { isPlaceholder, JUDGING_COST } from './placeholder.ts';
import type { Finder, Window } from './window.ts';

const COMMAND_PASSWORD = exposureRule('command-line password');
const REGISTRY_LOGIN = exposureRule('registry login');
const PASSWORD_FILE = exposureRule('password file entry');
const SIGNED_LINK = exposureRule('signed link');
const FRAMEWORK_KEY = exposureRule('framework secret key');

export const FORMAT_RULES: readonly Rule[] = [
  COMMAND_PASSWORD,
  REGISTRY_LOGIN,
  PASSWORD_FILE,
  SIGNED_LINK,
  FRAMEWORK_KEY,
];

/** A credential that is known by where it stands. */
interface Format {
  rule: Rule;
  anchors: readonly string[];
  /** Tried at the anchor, without regard to case unless `exactCase`. The last group that takes part is the secret. */
  pattern: string;
  exactCase?: boolean;
  judge(secret: string): Confidence | undefined;
}

/** One word of a command, bare or in quotes. */
const WORD = String.raw`(?:'([^'\n]{4,200})'|\\?"([^"\n\\]{4,200})\\?"|([^\s"'\x60;|&<>()\\-][^\s"'\x60;|&<>\\]{3,199}))`;
/** More of one command, which a backslash may carry over a line. */
const ARGUMENTS = String.raw`(?:[^\n;|&]|\\\r?\n){0,300}?`;
const BASE64 = '([A-Za-z0-9+/]{8,4000}={0,2})';

/** `program … FLAG password`. Programs tell `-p` from `-P`. */
function flagOf(programs: readonly string[], flag: string): Format {
  const pattern = String.raw`(?:${programs.join('|')})[\w.-]{0,12}(?= )${ARGUMENTS}\s${flag}${WORD}`;
  return { rule: COMMAND_PASSWORD, anchors: programs, pattern, exactCase: true, judge: judgeKnownPassword };
}

function password(rule: Rule, anchors: readonly string[], pattern: string): Format {
  return { rule, anchors, pattern, judge: judgeKnownPassword };
}

/** What is short-lived, hashed or often made only for development blocks nothing, but is masked. */
function random(rule: Rule, anchors: readonly string[], pattern: string): Format {
  return { rule, anchors, pattern, judge: (secret) => (isPlaceholder(secret) ? undefined : 'suspect') };
}

/** `user:password`, in base64 or not. */
function judgeLogin(written: string): Confidence | undefined {
  const login = written.includes(':') ? written : Buffer.from(written, 'base64').toString('latin1');
  const secret = /^[!-9;-~]{1,128}:([ -~]+)$/.exec(login)?.[1];
  return secret === undefined ? undefined : judgeKnownPassword(secret);
}

const login = (anchors: readonly string[], pattern: string): Format => ({
  rule: REGISTRY_LOGIN,
  anchors,
  pattern,
  judge: judgeLogin,
});

const FORMATS: readonly Format[] = [
  // ODBC and ADO.NET in any order, libpq's keywords, and StackExchange.Redis.
  password(
    CONNECTION_PASSWORD,
    ['pwd={', 'password={'],
    String.raw`(?<=;\s?|["'])\w+=\{(?![A-Za-z_.]{1,15}\}|[a-z_.]+\d?\})(?!["'])((?:[^}\s]|\}\}){6,200})\}`,
  ),
  password(
    CONNECTION_PASSWORD,
    ['pwd=', 'password='],
    String.raw`\w+=([^\s;"'{]{4,200});[^\n]{0,200}?\b(?:Server|Data Source|Host|Uid|User Id)=`,
  ),
  password(
    CONNECTION_PASSWORD,
    ['pwd=', 'password='],
    String.raw`(?<=\b(?:Server|Data Source|Host|Uid|User Id)=[^\n]{0,200};\s?)\w+=(?:'([^'\n]{4,200})'|([^\s;"'{]{4,200}))`,
  ),
  password(CONNECTION_PASSWORD, ['password='], String.raw`(?<=\b(?:host|dbname)=[^\n,()]{1,200} )password=${WORD}`),
  password(
    CONNECTION_PASSWORD,
    ['password='],
    String.raw`(?<=:\d{4,5},(?:[\w=]{1,40},){0,6})password=([^\s,"']{4,200})`,
  ),
  // Go's MySQL driver, and Oracle.
  password(
    CONNECTION_PASSWORD,
    ['@tcp(', '@unix(', '@cloudsql('],
    String.raw`(?<=(?:^|[\s"'\x60=/])[\w.-]{1,64}:([^\s"'\x60]{4,128}))@`,
  ),
  password(CONNECTION_PASSWORD, ['jdbc:oracle:'], String.raw`jdbc:oracle:\w+:[\w$#]{1,64}/"?([^\s"']{4,128}?)"?@`),
  password(
    CONNECTION_PASSWORD,
    ['sqlplus', 'expdp ', 'impdp '],
    String.raw`\w+ (?:-\w+ ){0,3}["']?[\w$#]{1,64}/"?([^\s"'@]{4,128})`,
  ),
  password(
    CONNECTION_PASSWORD,
    ['identified by', 'identified with'],
    String.raw`identified (?:with \w+ )?by ["']([^"'\n]{4,128})["']`,
  ),
  password(
    CONNECTION_PASSWORD,
    ["password '", "password = '"],
    String.raw`(?<=\b(?:create|alter) (?:user|role|login) [^\n;]{1,120})password (?:= )?'([^'\n]{4,128})'`,
  ),

  flagOf(['mysql', 'mariadb'], '-p'),
  flagOf(['sshpass'], '-p ?'),
  flagOf(['docker login', 'podman login', 'registry login', 'oras login', 'az login', 'oc login', 'cf login'], '-p '),
  flagOf(
    ['mongo ', 'mongosh', 'mongodump', 'mongorestore', 'mongoexport', 'mongoimport'].map((name) => name.trim()),
    '-p ?(?=[^\\n:]{6})',
  ),
  flagOf(['redis-cli', 'valkey-cli'], '(?:-a|--pass) '),
  flagOf(['sqlcmd', 'ipmitool', 'mosquitto_'], '-P ?'),
  flagOf(['ldapsearch', 'ldapadd', 'ldapmodify', 'ldapwhoami'], '-w ?'),
  flagOf(['smbclient'], String.raw`-U ?["']?[\w\\/.-]{1,64}%`),
  flagOf(['htpasswd'], String.raw`-\w*b\w* (?:-\w+ )?(?:\S+ )?\S+ (?=\S+(?:\n|$))`),
  password(COMMAND_PASSWORD, ['-password'], String.raw`(?<=\s-(?:-[a-z-]{1,20})?)-password[ =](?![a-z]+\b)${WORD}`),
  password(COMMAND_PASSWORD, ['-password-stdin'], String.raw`(?<=\b(?:echo|printf) (?:-n )?${WORD} ?\|[^\n|]{1,200})-`),
  password(COMMAND_PASSWORD, [' pass:'], `(?<=-pass(?:in|out|word)?) pass:${WORD}`),
  password(COMMAND_PASSWORD, ['storepass ', '-keypass ', 'requirepass '], String.raw`[\w-]+ (?![a-z]+\b)${WORD}`),
  password(COMMAND_PASSWORD, ['PGPASSWORD=', 'MYSQL_PWD=', 'SSHPASS=', 'REDISCLI_AUTH='], String.raw`\w+=${WORD}`),
  password(
    COMMAND_PASSWORD,
    ['ConvertTo-SecureString'],
    String.raw`[\w-]+ (?:-AsPlainText |-Force |-String ){0,3}(?=["'])${WORD}`,
  ),

  // npm, Yarn, Docker, Bundler and HTTP's basic scheme.
  login(['_auth'], `_auth"? ?[=:] ?"?${BASE64}`),
  login(['"auth"', 'auth\\":', 'auth: '], String.raw`"?auth\\?"? ?:\s{0,40}\\?"?${BASE64}`),
  login(['npmAuthIdent'], String.raw`npmAuthIdent"?: ?["']?([^\s"']{8,400})`),
  login(['BUNDLE_'], String.raw`BUNDLE_\w+__\w+[:=] ?["']?([^\s"'/]{8,400})`),
  login(['Basic '], String.raw`(?<=authorization\W{1,8})Basic ${BASE64}`),
  {
    rule: REGISTRY_LOGIN,
    anchors: [':_password'],
    pattern: `:_password ?= ?"?${BASE64}`,
    judge: (secret) => judgeKnownPassword(Buffer.from(secret, 'base64').toString('latin1')),
  },
  password(REGISTRY_LOGIN, ['ClearTextPassword'], String.raw`\w+" value="([^"\n]{4,200})"`),
  password(REGISTRY_LOGIN, ['<password>'], String.raw`(?<=</(?:username|id)>\s{0,40})<password>([^<\s]{4,200})</`),

  // .pgpass on PostgreSQL's usual ports, .netrc, and the hashes of htpasswd and shadow files.
  password(
    PASSWORD_FILE,
    ['*', '5432', '5433', '5439', '6432', '6543', '25060', '26257'].map((port) => `:${port}:`),
    String.raw`(?<=(?:^|[\s"'])[\w.*-]{1,200}):[\d*]+:[\w*-]{1,64}:[\w*@.-]{1,64}:([^\s"']{4,200})`,
  ),
  password(
    PASSWORD_FILE,
    ['password '],
    String.raw`(?<=(?:^|\s|\\n)login[ \t]+\S{1,128}(?:\s{1,16}|\\n ?))(?<=(?:machine[ \t]+\S+|default)(?:\s|\\n)[^]{1,160})password[ \t]+${WORD}`,
  ),
  random(
    PASSWORD_FILE,
    [':$apr1$', ':$2a$', ':$2b$', ':$2y$', ':$1$', ':$5$', ':$6$', ':$y$', ':{SHA}'],
    String.raw`(?<=\w):(?:\$\w+\$(?:\d\d\$)?|\{SHA\})([\w./$+=]{20,160})`,
  ),

  // Azure's shared access signatures, and the signed links of S3, Cloud Storage and CloudFront.
  random(
    SIGNED_LINK,
    ['sig='],
    String.raw`(?:(?<=\b(?:sv|se)=20[^\s"']{1,400})|(?=[^\s"']{1,500}\b(?:sv|se)=20))(?<=[?&;])sig=([\w%+/=]{40,120})`,
  ),
  random(SIGNED_LINK, ['-Signature='], '(?<=X-(?:Amz|Goog))-Signature=([0-9a-f]{64,1024})'),
  random(
    SIGNED_LINK,
    ['&Signature=', ';Signature='],
    String.raw`(?<=(?:Expires|Policy|AccessKeyId|AccessId)=[^\s"']{1,600})[&;]Signature=([\w%+/=~-]{26,1024})`,
  ),

  // Django and Flask, WordPress and ASP.NET.
  random(
    FRAMEWORK_KEY,
    ['SECRET_KEY'],
    String.raw`SECRET_KEY["']?\]? ?[=:]\s{0,12}\(?\s{0,12}b?(?:'(?:django-insecure-)?([^'\s]{24,200})'|"(?:django-insecure-)?([^"\s]{24,200})"|(?:django-insecure-)?(?![\w.]+\(|\$[{(])([^\s"']{50})(?=\s|$))`,
  ),
  random(FRAMEWORK_KEY, ['django-insecure-'], String.raw`django-insecure-([^\s"']{40,60})`),
  random(
    FRAMEWORK_KEY,
    ["_KEY',", "_SALT',"],
    String.raw`(?<=define\( ?'(?:(?:SECURE_)?AUTH|LOGGED_IN|NONCE))_\w+',\s{0,16}'([^'\n]{32,128})'`,
  ),
  random(FRAMEWORK_KEY, ['validationKey="', 'decryptionKey="'], String.raw`\w+="([0-9a-f]{32,256})`),
];

function finderOf(format: Format): Finder['find'] {
  let pattern: RegExp | undefined;
  return (window: Window): TextMatch | undefined => {
    pattern ??= new RegExp(format.pattern, format.exactCase ? 'dy' : 'diy');
    window.budget.spend(400);
    const [start, end] = window.match(pattern, window.at)?.indices?.findLast(Boolean) ?? [];
    if (start === undefined || end === undefined) return undefined;
    window.budget.spend(JUDGING_COST * (end - start));
    const confidence = format.judge(window.text.slice(start, end));
    return confidence && { rule: format.rule, confidence, start: window.base + start, end: window.base + end };
  };
}

export const FORMAT_FINDERS: readonly Finder[] = FORMATS.flatMap((format) => {
  const find = finderOf(format);
  return format.anchors.map((anchor) => ({ anchor, find, plainOnly: true, yields: true }));
});
