// The commands that begin and end chains, in shell and PowerShell.
import { Screened } from '../patterns.ts';
import { anyOf } from './chain.ts';

/** A pipeline: all up to the next `;`, `&&` or `||`. */
export const COMMAND = /(?:[^;&|]|(?<!&)&(?!&)|(?<!\|)\|(?!\|))+/g;
/** Every pattern here and among the signs needs one of these, and most lines have none. */
export const WORTH_READING = anyOf(
  'i',
  /curl|wget|:\/\/|download|invoke-|\b(?:iwr|irm|iex|eval|nc|ncat|netcat|socat|telnet|scp|rsync|(?:send)?mail|nslookup|dig|host|ping) /,
  /[|>]|\b(?:rm|find|dd|del|rd|rmdir|cp|mv|reg|perl|gcore) |sh -c|powershell|pwsh|-item|-content|-dnsname|upload|\/dev\/|env\b|openssl|base64/,
  /useradd|crontab|scheduledtask|schtasks|runner\.|config\.(?:sh|cmd)|--(?:dang|yolo|trust|allow|permission|donate)|xmrig|miner|fsockopen|ssh |ngrok |chmod |\bgh |ztcp/,
);
export const FETCH = new Screened(
  'curl|wget|aria2c|lynx|iwr|irm|invoke-|bitstransfer|download|certutil|bitsadmin|dig |add ',
  /\b(?:curl|wget|aria2c|lynx|iwr|irm|Invoke-WebRequest|Invoke-RestMethod|Start-BitsTransfer)(?:\.exe)? |\bDownload(?:String|File|Data)\b|\bcertutil\S{0,4} .{0,20}-urlcache|\bbitsadmin\S{0,4} .{0,20}\/transfer|^ADD (?:--\S+ )*https?:|\bdig .{0,60}\btxt\b/i,
);
export const DECODE = new Screened(
  'base64|base32|xxd |openssl |rev|tr |\\x',
  /\bbase(?:64|32) (?:-\w*d\w*|--decode)\b|\bxxd (?:-p )?-r|\bopenssl (?:enc|base64|aes\S+) [^|]{0,80}-d\b|FromBase64String|\| ?rev\b|\btr ["']?[an]-z|\b(?:printf|echo -e) ["']?(?:\\x[\da-f]{2}){6}/i,
);

/** Honest scripts unpack programs into files, so this counts only where it feeds an interpreter. */
export const UNPACK = new Screened(
  'zcat|zip|xz |zstd ',
  /\b(?:[bx]?zcat|[gb]unzip2?|(?:gzip|bzip2|xz|zstd) -\w?d\w?) /,
);
export const CLONE = new Screened(
  'git clone',
  /\bgit clone (?:\S+ ){0,8}?["']?(https?:\/\/[^\s"']+)["']?(?: ["']?(?!-|\d?>)([^\s"']+))?/,
);
/** What a library's sources are built with. */
export const BUILD_SCRIPT = /^(?:config|autogen|bootstrap|build|gradlew|mvnw)/i;

const WRAPPERS = String.raw`(?:(?:sudo|doas|env|nohup|exec|setsid|command|busybox|timeout|nice|then|do|xargs)(?: -u \w+| -\S+| \d+[sm]?)* |\w+=[^\s(]* ){0,6}`;
const INTERPRETER = String.raw`(?:[\w/]{0,30}/)?(?:(?:ba|z|da|k|a)?sh|\$SHELL|python[\d.]*|node|perl|ruby|php|pwsh|powershell|osascript)(?:\.exe)?`;
/** An interpreter with no program of its own runs what is piped in. `python -m json.tool` only reads it. */
export const PIPED_TO_INTERPRETER = new RegExp(
  String.raw`\| ?${WRAPPERS}(?:iex\b|invoke-expression|source /dev/stdin|(?:deno|bun) run (?:-\S+ )*-(?!\S)|${INTERPRETER}(?:(?<=sh) -[euxil]+)*(?= ?(?:$|[;&|)"'\x60>\\]|\d>)| (?:-s|--?|/dev/stdin)(?:$|[\s"')])))`,
  'i',
);
export const RUNS_SUBSTITUTION = new Screened(
  '(|`|iex|invoke-expr|scriptblock',
  new RegExp(
    String.raw`(?:^|[\s("'])(?:(?:eval|${INTERPRETER} (?:-\w*[ce]|<<<)) ["'\\]{0,2}(?:\$\(|\x60)[^)]*$|-Command ["']?\$\(|(?:source|\.|${INTERPRETER})(?: -\S+)* (?:< )?<\(|(?:iex|invoke-expression) ?[($[]|\[scriptblock\]::Create|\[[\w.]*Assembly\]::Load\()`,
    'i',
  ),
);
export const STARTED_FILE = new RegExp(
  String.raw`^[\s("'{]*${WRAPPERS}(?:(?:${INTERPRETER}|source|\.|&|call|cmd \/c|start(?: \/\w+| "")*|Start-Process)(?: -\w+)* )?["']?([^\s"');]+)`,
  'i',
);
export const ENCODED_POWERSHELL = new Screened(
  'powershell|pwsh',
  /\b(?:powershell|pwsh)(?:\.exe)? (?:\S+ ){0,8}-e(?:c|nc\w*)? ["']?[\w+/=]{16}/i,
);
export const RUNS_URL = new Screened(
  'mshta|msiexec|regsvr32|deno |npx|bunx|uvx',
  /\b(?:mshta|msiexec(?: \/\w+){1,4}|regsvr32|deno run (?:-A|--allow-all)|npx(?: -y| --yes)?|bunx|uvx(?: --from)?) ["']?(?:git\+)?https?:\/\//i,
);
export const DETACHED = /\bnohup\b|\bsetsid\b|\bdisown\b|[^&>]& ?["')]?$|-w(?:indowstyle)? hidden|\bstart \/b /i;

export const SENDS = new Screened(
  'curl|wget|nc |nc.exe|ncat|netcat|socat|telnet|mail|nslookup|dig |dig.exe|ping |ping.exe|iwr|irm |irm.exe|host |/dev/tcp|/dev/udp|s_client|invoke-|.upload|-dnsname',
  anyOf(
    'i',
    /(?:^|[\s|("'`/])(?:curl|wget|nc|ncat|netcat|socat|telnet|sendmail|mail|nslookup|dig|ping|iwr|irm)(?:\.exe)? /,
    /(?:^|do )host |\/dev\/(?:tcp|udp)\/|openssl s_client|Invoke-(?:WebRequest|RestMethod)|\.Upload(?:String|File|Data)|Resolve-DnsName/,
  ),
);
/** Copies files from its first operands to its last, either of which may be on another machine. */
export const COPIES = new Screened(
  'scp|rsync|aws |gsutil |gcloud storage|rclone ',
  /(?:^|[\s|("'`/])(?:scp|rsync|(?:aws (?:\S+ ){0,4}s3|gsutil(?: -\w)*|gcloud storage|rclone) (?:cp|mv|r?sync|copy(?:to)?))(?:\.exe)? ([^|]+)/i,
);
export const LISTS_ENVIRONMENT = new Screened(
  'env|set|export -p|declare -x|tojson',
  /(?:^|[(`{"']|\| ?)\s?(?:env|printenv|set|export -p|declare -x|jq -\w?n\w? env)(?: -0)? ?(?=[|)`>])|^(?:[{(] ?)?(?:print)?env$|\b(?:Get-ChildItem|gci|dir|ls) env:(?!\w)|GetEnvironmentVariables\(|toJSON\(secrets\)/i,
);
/** Options that name a file to log in with or to save to, which is therefore not what is sent. */
export const NOT_SENT =
  /(?:\s(?:-i|-o|-O|-K|-E|--(?:key|cert|config|netrc-file|output|exclude(?:-from)?|env-file)|-OutFile)[ =]|>>? ?|-i·|\| ?(?:sudo )?tee (?:-a )?)\S+/g;
export const LOGIN =
  /(?:\s(?:-Headers|-H|--header|-u|--user|--password|--oauth2-bearer)[ =]?(?:"[^"]*"|'[^']*'|@\{[^}]*\}|\S+)|:\/\/[^\s/@]{1,200}@)/g;
export const SAVED_AS =
  /(?:\s-(?:OutFile|Destination) |(?:^ADD|\b(?:bitsadmin|certutil)\S{0,4}) (?:\S+ ){0,8}?\S?https?:\S+ |\s-\w{0,5}[oO] ?(?! |https?:)|--output(?:-document)?[ =]|(?<!\d)>>? ?|\btee |\bcp (?:-\w+ )?\W?(?:~|\$HOME|\/etc)\S+ |\b(?:tar -?\w*c\w*f|zip(?: -\w+)*) |DownloadFile\([^,]{1,300}, ?)["']?([^\s"');&|>]+)/gi;
export const SCHEDULES = new Screened(
  'crontab|schtasks|scheduledtask',
  /\bcrontab(?= (?!-[lr]\b)\S)|\bschtasks(?=\S{0,4} \/create)|Register-ScheduledTask/i,
);
export const WRITES_TO =
  /(?:>>? ?|\btee (?:-a )?|\b(?:Add|Set)-Content (?:-Path )?|\b(?:reg add|(?:Set|New)-ItemProperty(?: -Path)?) |\b(?:cp|mv) \S+ )(\S+)/gi;

export const INLINE_PROGRAM = new Screened(
  'python|node -|bun -|ruby -|php -',
  /\b(?:(python)[\d.]* (?:-\w )?-c|(?:node|bun) (?:-[ep]|--eval)|(ruby) (?:-r\w+ )*-e|php -r) (["']?)(.+)/,
);

/** Installs a package from an address. One that follows such an option is only where names are looked up. */
export const INSTALLS_URL = new Screened(
  '://',
  /^(?!echo |printf ).{0,200}?\b(?:pip[3x]? install|npm (?:i|install|add)|(?:yarn|pnpm|bun) (?:global )?add) (?:[^\s|]+ ){0,12}?(?<!(?:-[if]|index-url|links|registry|proxy) )["']?(?:[\w-]+@)?(?:git\+)?(https?:\/\/[^\s"']+)/,
);
/** Hands what it is given to another machine, but has many words of its own that are not sent. */
export const RELAYS = new Screened(
  'ssh |gh gist|gh issue|gh pr',
  /\| ?ssh |\bgh (?:gist create|(?:issue|pr) (?:comment|create)) /,
);
export const PRINTS_CREDENTIALS = new Screened(
  'secret|-token|password|credential',
  /^(?:kubectl get secrets? (?=[^|]*-o)|gcloud auth [\w -]{0,30}print-\w+-token|az account get-access-token|aws configure export-credentials|security find-\w+-password|git credential fill)(?=[^|]*\|)/,
);
