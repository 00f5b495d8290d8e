import { namesIn } from './calls.ts';

/** What a command does. A command that is not listed passes its input on, and is a request if it is given a URL. */
export type CommandRole =
  // Sources
  | 'environment' // prints every variable
  | 'secret' // prints a credential
  | 'read' // prints the files that it names, or its input
  | 'select' // as `read`, but only what matches its first operand
  | 'list' // prints the paths in a folder
  | 'print' // prints its arguments
  | 'opaque' // prints nothing of what it reads
  // The network
  | 'request'
  | 'socket'
  | 'lookup'
  | 'transfer' // copies its operands to the last, which may be on another machine
  | 'remote' // runs a command on another machine
  | 'publish' // posts its arguments, its input and the files that it names
  | 'push' // sends the files of the current folder
  | 'clone'
  | 'install' // installs a package, perhaps from an address
  | 'launch' // fetches and runs the address that it is given
  // Sinks
  | 'interpret' // runs code in `language`: from an option, a file or its input
  | 'evaluate' // runs its arguments or its input in the script's own language
  | 'source' // runs a file in the script's own scope
  | 'start' // starts the command that its arguments make
  | 'write' // writes its input or a value to a file
  | 'copy'
  | 'archive'
  | 'schedule'
  // Decoders and checks
  | 'decode'
  | 'unpack' // as `decode`, but honest scripts unpack programs, so it counts only straight into an interpreter
  | 'verify';

/** Each lists options, and all of those take a value. */
interface CommandOptions {
  /** The command has its role only when one of its arguments matches. */
  when?: RegExp;
  address?: string;
  /** Sent as it is, or a file's content after `@`. */
  data?: string;
  header?: string;
  login?: string;
  /** A file to read or send. */
  file?: string;
  /** A file to write. */
  save?: string;
  code?: string;
  /** Options whose value matters to nothing. */
  other?: string;
  language?: string;
  /** Where it saves when no option says: under the address's own name, or at its last operand. */
  saves?: 'name' | 'last';
}

type CommandRow = readonly [names: string, role: CommandRole, options?: CommandOptions];

const CURL: CommandOptions = {
  address: '--url',
  data: '-d --data --data-binary --data-raw --data-ascii --data-urlencode --json -F --form --form-string --url-query -A --user-agent -e --referer -b --cookie',
  header: '-H --header',
  login: '-u --user --oauth2-bearer -U --proxy-user',
  file: '-T --upload-file',
  save: '-o --output',
  other:
    '-X --request -K --config -E --cert --key --cacert --netrc-file -x --proxy -m --max-time --connect-timeout --retry --retry-delay --retry-max-time -w --write-out -c --cookie-jar -D --dump-header -C -r --proto --resolve --unix-socket --output-dir --mail-from --mail-rcpt',
};
const WGET: CommandOptions = {
  data: '--post-data --body-data -U --user-agent --referer',
  header: '--header',
  login: '--user --password --http-user --http-password',
  file: '--post-file --body-file',
  save: '-O --output-document',
  other:
    '-P --directory-prefix -o -a -T --timeout -t --tries -i -e --method --certificate --private-key --ca-certificate',
  saves: 'name',
};
const WEB_CMDLET: CommandOptions = {
  address: '-uri -source',
  data: '-body -form -useragent',
  header: '-headers',
  login: '-credential -token',
  file: '-infile',
  save: '-outfile -destination',
  other: '-method -contenttype -timeoutsec -proxy -certificate -erroraction -websession',
};
const SSH = '-i -o -p -P -F -J -l -L -R -D -E -S -b -c -M';

// A subcommand follows its program after a colon. PowerShell's names and options are in lower case.
const COMMANDS: CommandRow[] = [
  ['env printenv set export:-p declare:{-x,-p} typeset', 'environment'],
  ['jq', 'environment', { when: /^(?:env|\$ENV)$/ }],
  ['gh:auth:token gcloud:auth:{print-access-token,print-identity-token,application-default}', 'secret'],
  [
    'az:account:get-access-token aws:configure:export-credentials aws:sts:get-session-token heroku:auth:token',
    'secret',
  ],
  ['aws:secretsmanager:get-secret-value vault:{read,kv:get,print} git:credential:fill op:read pass:show', 'secret'],
  ['security:{find-generic-password,find-internet-password,dump-keychain} secret-tool:lookup', 'secret'],
  ['kubectl:get:{secret,secrets}', 'secret', { when: /^(?:-o|--output)/ }],
  ['kubectl:config:view', 'secret', { when: /^--raw/ }],
  ['git:config npm:config:get aws:configure:get', 'secret', { when: /\.extraheader$|_authToken$|secret_access_key$/ }],
  ['gpg', 'secret', { when: /^--export-secret/ }],
  [
    'cat tac head tail strings sort uniq od hexdump xxd base64 base32 gzip bzip2 xz zstd type get-content gc',
    'read',
    { other: '-n -c -w -encoding' },
  ],
  ['dd', 'read'],
  ['grep egrep rg sed awk jq yq select-string', 'select', { other: '-m -A -B -C -F' }],
  ['find ls get-childitem gci dir get-item', 'list', { other: '-filter -include' }],
  ['echo printf write-output', 'print'],
  ['wc test [ md5sum sha1sum stat write-host out-null measure-object docker:login gpg:--import psql mysql', 'opaque'],
  ['curl curlie', 'request', CURL],
  ['wget wget2', 'request', WGET],
  ['http https xh xhs httpx', 'request', { login: '-a --auth', data: '--raw', save: '-o --output' }],
  ['aria2c axel fetch', 'request', { save: '-o --out --output', other: '-d -x -s -n', saves: 'name' }],
  ['lynx w3m elinks lwp-request', 'request'],
  ['lwp-download bitsadmin certutil add', 'request', { saves: 'last', when: /^(?:https?|ftp):\/\// }],
  ['invoke-webrequest iwr invoke-restmethod irm start-bitstransfer', 'request', WEB_CMDLET],
  ['gh:api', 'request', { data: '-f -F --field --raw-field', header: '-H', file: '--input', other: '-X -q --jq -t' }],
  ['nc ncat netcat telnet ztcp websocat', 'socket', { code: '-e -c --exec --sh-exec', other: '-w -p -q -s -i' }],
  ['socat', 'socket'],
  ['openssl:s_client', 'socket', { address: '-connect', other: '-servername -cert -key -CAfile' }],
  ['dig nslookup host drill ping getent:hosts traceroute whois resolve-dnsname', 'lookup', { other: '-c -t -W -type' }],
  [
    'scp rsync sftp',
    'transfer',
    { other: `${SSH.replace(/-[pRlLDEbc] /g, '')} -e --rsh --exclude --include --exclude-from` },
  ],
  [
    'aws:s3:{cp,mv,sync} {gsutil,gcloud:storage}:{cp,mv,rsync} s3cmd:{put,sync}',
    'transfer',
    { other: '--exclude --include --sse --acl --profile --region --endpoint-url' },
  ],
  [
    'rclone:{copy,copyto,sync,move,rcat} azcopy:copy mc:cp',
    'transfer',
    { other: '--exclude --exclude-from --include --config' },
  ],
  ['ssh autossh', 'remote', { other: SSH }],
  ['gh:gist:create', 'publish', { other: '-d --desc -f --filename' }],
  [
    'gh:{issue,pr}:{create,comment}',
    'publish',
    { data: '-b --body -t --title', file: '-F --body-file', other: '-R --repo -l -a -B -H' },
  ],
  [
    'mail mailx sendmail mutt swaks send-mailmessage',
    'publish',
    { data: '-s -body', file: '-a -A -attachments', address: '--to -to' },
  ],
  ['pastebinit wgetpaste ffsend:upload croc:send wormhole:send', 'publish'],
  ['git:push', 'push'],
  ['git:clone', 'clone', { other: '-b --branch --depth -c --filter -o' }],
  [
    '{pip,pipx,uv:pip,gem,cargo}:install {npm,pnpm,bun}:{i,install,add} yarn:{add,global:add}',
    'install',
    { other: '-i -f --index-url --extra-index-url --find-links --registry --proxy --source --trusted-host' },
  ],
  ['mshta msiexec regsvr32 rundll32 npx bunx uvx pipx:run', 'launch'],
  ['sh bash zsh dash ksh ash fish csh tcsh', 'interpret', { language: 'shell', other: '-o -O --rcfile' }],
  ['cmd', 'interpret', { language: 'shell', code: '/c /k' }],
  ['python pypy uv:run', 'interpret', { language: 'python', code: '-c', other: '-W -X' }],
  [
    'node nodejs bun bun:run deno:run tsx ts-node zx',
    'interpret',
    { language: 'javascript', code: '-e -p --eval --print', other: '-r --require' },
  ],
  ['ruby', 'interpret', { language: 'ruby', code: '-e', other: '-r -I' }],
  [
    'pwsh powershell',
    'interpret',
    { language: 'powershell', code: '-c -command', other: '-executionpolicy -ep -windowstyle -w' },
  ],
  ['perl php lua osascript rscript groovy tclsh', 'interpret', { language: 'other', code: '-e -r -E' }],
  ['go:run', 'interpret', { language: 'go' }],
  ['eval iex invoke-expression invoke-command at batch', 'evaluate'],
  ['source . import-module', 'source'],
  [
    'start start-process saps call invoke-item systemd-run daemonize',
    'start',
    { other: '-windowstyle -verb -workingdirectory' },
  ],
  [
    'tee sponge out-file set-content add-content reg:add {set,new}-itemproperty',
    'write',
    { data: '-value -inputobject /d', other: '-encoding -name /v /t' },
  ],
  ['cp mv install ln copy-item move-item copy', 'copy', { other: '-m -o -g' }],
  ['tar zip 7z compress-archive', 'archive', { other: '--exclude -x' }],
  ['crontab schtasks register-scheduledtask new-scheduledtaskaction launchctl:submit', 'schedule'],
  ['base64 base32 basenc', 'decode', { when: /^(?:-\w*[dD]\w*|--decode)$/ }],
  ['xxd', 'decode', { when: /^-p?r/ }],
  ['openssl', 'decode', { when: /^-d$/, file: '-in', save: '-out', other: '-k -K -iv -pass' }],
  ['certutil', 'decode', { when: /^[-/]decode/, saves: 'last' }],
  ['uudecode', 'decode'],
  ['rev zcat bzcat xzcat gunzip bunzip2 unxz', 'unpack'],
  ['tr', 'unpack', { when: /^[a-zA-Z]-[a-zA-Z][a-zA-Z]-[a-zA-Z]/ }],
  ['gzip bzip2 xz zstd', 'unpack', { when: /^(?:-\w*d\w*|--decompress)$/ }],
  ['sha256sum sha512sum sha384sum shasum get-filehash get-authenticodesignature minisign gpgv', 'verify'],
  ['gpg cosign openssl gh:attestation', 'verify', { when: /^(?:--verify|verify|dgst)/ }],
];

export interface CommandSpec extends CommandOptions {
  /** The program and its subcommands. */
  words: string[];
  role: CommandRole;
}

export function commandSpecs(): CommandSpec[] {
  return COMMANDS.flatMap(([names, role, options]) =>
    namesIn(names).map((name) => ({ words: name.split(':'), role, ...options })),
  );
}
