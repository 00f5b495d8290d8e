import type { Budget } from '../../../budget.ts';
import { matchesOf, Screened } from '../patterns.ts';
import { PATCH } from '../rules.ts';
import { anyOf, type Behaviour, type Chain } from './chain.ts';
import { signsOf } from './shell-signs.ts';
import { neutralise, type ShellLine, shellLines } from './shell-text.ts';
import {
  CHECKS_DIGEST,
  CREDENTIAL_FILE,
  type Download,
  plants,
  runsDecoded,
  runsDownload,
  SECRET_NAME,
  type SentToken,
  STARTUP_PLACE,
  sendsLoot,
  sendsTokens,
  WHOLE_ENVIRONMENT,
} from './verdicts.ts';

/** A pipeline: all up to the next `;`, `&&` or `||`. */
const COMMAND = /(?:[^;&|]|(?<!&)&(?!&)|(?<!\|)\|(?!\|))+/g;
/** Every pattern here and among the signs needs one of these, and most lines have none. */
const WORTH_READING = anyOf(
  'i',
  /curl|wget|:\/\/|download|invoke-|\b(?:iwr|irm|iex|eval|nc|ncat|netcat|socat|telnet|scp|rsync|(?:send)?mail|nslookup|dig|host|ping) /,
  /[|>]|\b(?:rm|find|dd|del|rd|rmdir|cp|mv|reg|perl|gcore) |sh -c|powershell|pwsh|-item|-content|-dnsname|upload|\/dev\/|env\b|openssl|base64/,
  /useradd|crontab|scheduledtask|schtasks|runner\.|config\.(?:sh|cmd)|--(?:dang|yolo|trust|allow|permission|donate)|xmrig|miner|fsockopen/,
);
const FETCH = new Screened(
  'curl|wget|iwr|irm|invoke-|bitstransfer|download|certutil|dig ',
  /\b(?:curl|wget|iwr|irm|Invoke-WebRequest|Invoke-RestMethod|Start-BitsTransfer)(?:\.exe)? |\bDownload(?:String|File)\b|\bcertutil\S{0,4} .{0,20}-urlcache|\bdig .{0,60}\btxt\b/i,
);
const DECODE = new Screened(
  'base64|base32|xxd |openssl |rev|tr |\\x',
  /\bbase(?:64|32) (?:-\w*d\w*|--decode)\b|\bxxd (?:-p )?-r|\bopenssl (?:enc|base64|aes\S+) [^|]{0,80}-d\b|FromBase64String|\| ?rev\b|\btr ["']?[an]-z|\b(?:printf|echo -e) ["']?(?:\\x[\da-f]{2}){6}/i,
);

const WRAPPERS = String.raw`(?:(?:sudo|env|nohup|exec|setsid|command|then|do|xargs)(?: -\S+)* |\w+=[^\s(]* ){0,6}`;
const INTERPRETER = String.raw`(?:[\w/]{0,30}/)?(?:(?:ba|z|da|k|a)?sh|\$SHELL|python[\d.]*|node|perl|ruby|php|pwsh|powershell|osascript)(?:\.exe)?`;
/** An interpreter with no program of its own runs what is piped in. `python -m json.tool` only reads it. */
const PIPED_TO_INTERPRETER = new RegExp(
  String.raw`\| ?${WRAPPERS}(?:iex\b|invoke-expression|source /dev/stdin|${INTERPRETER}(?:(?<=sh) -[euxil]+)*(?= ?(?:$|[;&|)"'\x60>\\]|\d>)| (?:-s|--?|/dev/stdin)(?:$|[\s"')])))`,
  'i',
);
const RUNS_SUBSTITUTION = new RegExp(
  String.raw`(?:^|[\s("'])(?:(?:eval|${INTERPRETER} (?:-\w*[ce]|<<<)) ["'\\]{0,2}(?:\$\(|\x60)[^)]*$|(?:source|\.|${INTERPRETER})(?: -\S+)* (?:< )?<\(|(?:iex|invoke-expression) ?[($[]|\[scriptblock\]::Create)`,
  'i',
);
const STARTED_FILE = new RegExp(
  String.raw`^[\s("'{]*${WRAPPERS}(?:(?:${INTERPRETER}|source|\.|&|start|Start-Process)(?: -\w+)* )?["']?([^\s"');]+)`,
  'i',
);
const ENCODED_POWERSHELL = new Screened(
  'powershell|pwsh',
  /\b(?:powershell|pwsh)(?:\.exe)? (?:\S+ ){0,8}-e(?:c|nc\w*)? ["']?[\w+/=]{16}/i,
);
const RUNS_URL = new Screened(
  'mshta|regsvr32|deno |npx|bunx|uvx',
  /\b(?:mshta|regsvr32|deno run (?:-A|--allow-all)|npx(?: -y| --yes)?|bunx|uvx(?: --from)?) ["']?(?:git\+)?https?:\/\//i,
);
const CONCEALED =
  /\bnohup\b|\bsetsid\b|\bdisown\b|[^&>]& ?["')]?$|(?:\/tmp|\/dev\/shm)\/\.\w|\/dev\/shm\/|-w(?:indowstyle)? hidden/i;

const SENDS = new Screened(
  'curl|wget|nc |nc.exe|ncat|netcat|socat|telnet|scp|rsync|mail|nslookup|dig |dig.exe|ping |ping.exe|iwr|irm |irm.exe|host |/dev/tcp|/dev/udp|s_client|invoke-|.upload|-dnsname',
  anyOf(
    'i',
    /(?:^|[\s|("'`/])(?:curl|wget|nc|ncat|netcat|socat|telnet|scp|rsync|sendmail|mail|nslookup|dig|ping|iwr|irm)(?:\.exe)? /,
    /(?:^|do )host |\/dev\/(?:tcp|udp)\/|openssl s_client|Invoke-(?:WebRequest|RestMethod)|\.Upload(?:String|File|Data)|Resolve-DnsName/,
  ),
);
const LISTS_ENVIRONMENT =
  /(?:^|[(`{"']|\| ?)\s?(?:env|printenv|set|export -p|declare -x)(?: -0)? ?(?=[|)`>])|^(?:[{(] ?)?(?:print)?env$|\b(?:Get-ChildItem|gci|dir|ls) env:(?!\w)|GetEnvironmentVariables\(|toJSON\(secrets\)/i;
/** Options that name a file to log in with or to save to, which is therefore not what is sent. */
const NOT_SENT =
  /(?:\s(?:-i|-o|-O|-K|-E|--(?:key|cert|config|netrc-file|output|exclude|env-file)|-OutFile)[ =]|>>? ?|-i·|\| ?(?:sudo )?tee (?:-a )?)\S+/g;
const LOGIN =
  /(?:\s(?:-H|--header|-u|--user|--password|--oauth2-bearer|-Headers)[ =]?(?:"[^"]*"|'[^']*'|@\{[^}]*\}|\S+)|:\/\/[^\s/@]{1,200}@)/g;
const SAVED_AS =
  /(?:\s-OutFile |\s-\w{0,5}[oO] ?(?! |https?:)|--output(?:-document)?[ =]|(?<!\d)>>? ?|\btee |\bcp (?:-\w+ )?\W?(?:~|\$HOME|\/etc)\S+ |\b(?:tar -?\w*c\w*f|zip(?: -\w+)*) |DownloadFile\([^,]{1,300}, ?)["']?([^\s"');&|>]+)/gi;
const SCHEDULES = new Screened(
  'crontab|schtasks|scheduledtask',
  /\bcrontab(?= (?!-[lr]\b)\S)|\bschtasks(?=\S{0,4} \/create)|Register-ScheduledTask/i,
);
const WRITES_TO =
  /(?:>>? ?|\btee (?:-a )?|\b(?:Add|Set)-Content (?:-Path )?|\b(?:reg add|(?:Set|New)-ItemProperty(?: -Path)?) |\b(?:cp|mv) \S+ )(\S+)/gi;

function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

function filesWritten(command: string): string[] {
  const named = matchesOf(SAVED_AS, command).map(([, path = '']) => baseName(path));
  const fromUrl =
    named.length === 0 && /\bwget |\s-\w*O\b/.test(command) ? /:\/\/[^\s"'?]+/.exec(command)?.[0] : undefined;
  return [...named, baseName(fromUrl ?? '')].filter((name) => !['', '-', 'null'].includes(name));
}

/** Whether what `source` yields is run by this same command. */
function runsOutputOf(source: Screened, command: string): boolean {
  const at = source.search(command);
  return at >= 0 && (PIPED_TO_INTERPRETER.test(command.slice(at)) || RUNS_SUBSTITUTION.test(command.slice(0, at + 1)));
}

function lootIn(command: string): string | undefined {
  const picksPlainVariables =
    /\| ?grep (?!-v)/.test(command) && !/grep .{0,80}(?:token|secret|key|pass|aws)/i.test(command);
  if (LISTS_ENVIRONMENT.test(command) && !picksPlainVariables) return WHOLE_ENVIRONMENT;
  const file = CREDENTIAL_FILE.exec(
    command
      .replace(NOT_SENT, '')
      .replace(LOGIN, '')
      .replace(/:\/\/(?!169\.254)[^\s$`]+/g, ''),
  )?.[0];
  // Copying settings to and from one's own server is how many projects deploy.
  const deploys =
    /\b(?:scp|rsync) /.test(command) && (file?.startsWith('.env') || /\$[\w{}]+"?:|:~?\S*\/\.\w/.test(command));
  return deploys ? undefined : file;
}

function tokensIn(command: string): SentToken[] {
  const data = command.replace(LOGIN, (login) =>
    /authoriz|token:|key:|^\s-(?:u|-user|-pass)|^:/i.test(login) ? '' : login,
  );
  return matchesOf(/\$\{?(\w+)|gh auth token/g, command)
    .map(([use, name = use]) => ({ name, logsIn: !data.includes(use) }))
    .filter(({ name }) => SECRET_NAME.test(name));
}

/** What is known of the files and loop variables that a command names. */
function heldIn(holders: ReadonlyMap<string, string>, command: string): string[] {
  if (holders.size === 0) return [];
  const words = command.replace(/[{}]/g, '').split(/[\s"'@=<();&]+|(?<=\$\w+)\./);
  return words.flatMap(
    (word) => holders.get(baseName(word)) ?? holders.get(baseName(word).replace(/\.(?:gz|xz|bz2|gpg)$/, '')) ?? [],
  );
}

/** Reads a script in order, and remembers what its commands left in files. */
class Script {
  readonly #downloads = new Map<string, string>();
  readonly #decoded = new Map<string, string>();
  readonly #loot = new Map<string, string>();
  readonly #contents = new Map<string, string>();
  readonly #within: Download['within'];
  readonly #signsIn: (line: string) => Behaviour[];
  readonly #sends: boolean;
  readonly #plants: boolean;
  /** The loot that the last group of commands printed. */
  #printed: string | undefined;

  /** `all` is every line as it will be read. A kind of chain whose last step is not among them is not followed. */
  constructor(within: Download['within'], all: string) {
    this.#within = within;
    this.#signsIn = signsOf(all);
    this.#sends = SENDS.admits(all);
    this.#plants = SCHEDULES.admits(all) || STARTUP_PLACE.test(all);
  }

  read({ raw, heredoc, inFunction }: ShellLine): Behaviour[] {
    if (!this.#isWorthReading(raw)) return [];
    const live = neutralise(raw);
    const found: (Behaviour | undefined)[] = this.#signsIn(live);
    for (const { 0: match, index } of matchesOf(COMMAND, live)) {
      const command = match.trim();
      found.push(this.#execution(command));
      if (this.#sends) found.push(...this.#exfiltration(command, inFunction));
      if (this.#plants) found.push(this.#persistence(command, `${raw.slice(index, index + match.length)} ${heredoc}`));
    }
    return found.filter((behaviour) => behaviour !== undefined);
  }

  #isWorthReading(raw: string): boolean {
    return (
      WORTH_READING.test(raw) ||
      (this.#sends && CREDENTIAL_FILE.test(raw)) ||
      (this.#downloads.size > 0 && CHECKS_DIGEST.test(raw)) ||
      [this.#downloads, this.#decoded, this.#loot].some((files) => heldIn(files, raw).length > 0)
    );
  }

  #persistence(command: string, written: string): Behaviour | undefined {
    const targets = matchesOf(WRITES_TO, command).map((match) => match[1] as string);
    const place = SCHEDULES.exec(command)?.[0] ?? STARTUP_PLACE.exec(targets.join(' '))?.[0];
    if (place) return plants(place, [written, ...heldIn(this.#contents, command)].join(' '));
    for (const target of targets) this.#contents.set(baseName(target.replace(/["']/g, '')), written);
    return undefined;
  }

  #execution(command: string): Behaviour | undefined {
    const download = (request: string, saved?: string): Behaviour | undefined =>
      runsDownload({ request, saved, within: this.#within, concealed: CONCEALED.test(command) });
    const isCommandItself = DECODE.test(command) && /^"?\$\((?!shell ).*\)"?$/.test(command);
    if (isCommandItself || runsOutputOf(DECODE, command) || ENCODED_POWERSHELL.test(command))
      return runsDecoded(command);
    if (runsOutputOf(FETCH, command)) return download(command);
    if (RUNS_URL.test(command)) return download(command, 'a package');
    if (this.#downloads.size > 0 && CHECKS_DIGEST.test(command)) this.#downloads.clear();
    if (FETCH.test(command)) for (const file of filesWritten(command)) this.#downloads.set(file, command);
    else if (DECODE.test(command)) for (const file of filesWritten(command)) this.#decoded.set(file, command);
    if (this.#downloads.size + this.#decoded.size === 0) return undefined;

    const path = STARTED_FILE.exec(command.replace(/^.{0,40}\s-c /, ''))?.[1] ?? '';
    const started = baseName(path);
    const [request, decoding] = [this.#downloads.get(started), this.#decoded.get(started)];
    if (request) return download(request, path);
    return decoding ? runsDecoded(decoding) : undefined;
  }

  #exfiltration(command: string, inFunction: string | undefined): (Behaviour | undefined)[] {
    const grouped = /^[})]/.test(command) ? this.#printed : undefined;
    const loot = lootIn(command) ?? grouped ?? heldIn(this.#loot, command.replace(NOT_SENT, ''))[0];
    if (SENDS.test(command)) return loot ? [sendsLoot(loot, command)] : sendsTokens(tokensIn(command), command);
    if (!loot) return [];
    if (/^(?:[{(] ?)?(?:cat |env\b|printenv)[^>]*$/.test(command)) {
      this.#printed = loot;
      if (inFunction) this.#loot.set(inFunction, loot);
    }
    const [, looped, read] = /^for (\w+) in |while (?:\S+ )?read (?:-r )?(\w+)/.exec(command) ?? [];
    for (const holder of looped || read ? [`$${looped ?? read}`] : filesWritten(command)) this.#loot.set(holder, loot);
    return [];
  }
}

const INLINE_PROGRAM = new Screened(
  'python|node -|bun -|ruby -',
  /\b(?:(python)[\d.]* (?:-\w )?-c|(?:node|bun) (?:-[ep]|--eval)|(ruby) (?:-r\w+ )*-e) (["']?)(.+)/,
);

/** Remote shells that spread over lines: a socket is opened, and what is read from it is run. */
const SOCKET_SHELLS: [opens: RegExp, runsInput: RegExp][] = [
  [/Sockets\.T[Cc][Pp](?:Client|Listener)/, /GetStream.{0,800}\b(?:iex|Invoke-Expression)\b/is],
  [/<> ?\/dev\/tcp\/.*\n/, /sh(?: -i)? ?\d?<&\d|(?:do|eval|\n)\s+"?\$\w+"? \d?>&[3-9]/],
];

function socketShells(text: string): Chain[] {
  return SOCKET_SHELLS.flatMap(([opens, runsInput]) => {
    const index = text.search(opens);
    const found = index >= 0 && runsInput.test(text.slice(index, index + 2000));
    return found ? { rule: PATCH.remoteShell, blocks: 'always', identity: '', index } : [];
  });
}

export interface ShellContext {
  within: Download['within'];
  budget: Budget;
  /** Judges the program in `node -e`, `python -c` and the like. */
  inline(code: string, language: 'javascript' | 'python' | 'ruby'): Behaviour[];
}

export function shellChains(text: string, { within, budget, inline }: ShellContext): Chain[] {
  const lines = shellLines(text, budget);
  const script = new Script(within, lines.map(({ raw }) => raw).join('\n'));
  const chains = socketShells(text);
  for (const line of lines) {
    const found = script.read(line);
    const { 1: python, 2: ruby, 3: quote, 4: rest } = INLINE_PROGRAM.exec(line.raw) ?? [];
    if (rest && INLINE_PROGRAM.test(neutralise(line.raw))) {
      const code = quote && rest.includes(quote) ? rest.slice(0, rest.lastIndexOf(quote)) : rest;
      found.push(...inline(code.replaceAll('\\"', '"'), python ? 'python' : ruby ? 'ruby' : 'javascript'));
    }
    for (const behaviour of found) chains.push({ ...behaviour, index: line.index });
  }
  return chains;
}
