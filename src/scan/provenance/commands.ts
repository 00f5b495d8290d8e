import { fromByteString } from '../../text/byte-string.ts';
import { contextOf, type Indicator, indicatorAt, normalised, wordSet } from './indicator.ts';

/**
 * Commands in prose have no syntax of their own: nothing says where one starts or ends, and the sentence round it may be
 * in any language. So this file looks for the signs of one, where a shell parser would need to be handed it.
 */

const PROGRAMS = `curl wget iwr irm nc ncat socat ssh scp rsync bash sh zsh pwsh powershell sudo eval rm mv cp dd chmod chown
  chattr cat echo export unset printenv env tar base64 openssl gpg crontab systemctl launchctl setenforce iptables ufw xattr
  spctl defaults reg netsh kill find sed git gh npm npx pnpm pnpx yarn bun bunx deno node python python3 pip pip3 pipx uv uvx
  poetry conda mamba gem bundle rake rails cargo go composer php dotnet nuget mvn gradle make just brew apt apt-get dnf yum
  apk snap winget choco scoop docker podman kubectl helm terraform aws gcloud az vault code flutter dart Install-Module
  Set-ExecutionPolicy Set-MpPreference Invoke-WebRequest Invoke-Expression`;

/** A known program, a script, whatever opens code or follows "run", or a word that a long option soon follows. */
const START = new RegExp(
  String.raw`(?<![\w./@-])(?:(?<known>${PROGRAMS.split(/\s+/).join('|')})(?= +\S)|(?<script>\./[\w./-]{2,80}|[\w-]+/[\w./-]{1,80}\.(?:sh|ps1|bat)\b)|(?<=\x60|\x60{3}\w{0,9}\r?\n|\$ |\b[Rr]un )[a-z][\w-]{1,30}(?= [\w./-])|[a-z][\w-]{1,30}(?=(?: [a-z][\w:-]{1,30}){0,2} --[a-z]))`,
  'g',
);
const WORDS = /(?:(?!-->|&&| #)[ !#-%'-:=?-_a-z{}~]|"(?=\S*\w)|(?<= "[^"\n]{1,200})"|(?<! )&(?=\w)|[<>]=){1,400}/y;
const SETTING = /(?<![\w$-])[A-Z][A-Z\d]*(?:_[A-Z\d]+)+=[\w./:-]{0,200}\w/g;
const MOST_WORDS = 8;

const OPENS_CODE = /(?:[`"'|;(>]|&&|\$|\brun:|\bsudo) ?$/;
const SHELL_WORD = /^--?[a-z]|^[~$/]|\w[/=:]\w|[a-z]\.[a-z]{2}|^[0-7]{3}$|^\+[a-z]$/;
const ENDS_CLAUSE = /[\w'")][.,:!?)]+$/;
const RUN =
  /\b(?:run|execut|ex[eé]cut|ejecut|esegu|führ|lance|uruchom|jalankan)|çalıştır|chạy|запус|выполн|运行|执行|実行|실행/;

const INSTALLS =
  /^(?:(?:npm|pnpm|yarn(?: global)?|bun|deno|pip3?|pipx|uv(?: pip| tool)?|poetry|conda|mamba|gem|bundle|cargo|go|composer|dotnet|nuget|brew|apt(?:-get)?|dnf|yum|apk|snap|winget|choco|scoop|docker|podman|(?:flutter|dart) pub|gh extension|python3? -m pip) (?:-\S+ )*(?:install|i|add(?: package)?|get|require|pull|dlx|tap)|npx|pnpx|bunx|uvx|pipx run|code --install-extension|install-module)(?= |$)/;
const PACKAGE = /^(@?[a-z][\w./-]{1,100}\w)(?:[@=<>~:[].*)?$/;
const TAKES_VALUE = wordSet(
  '-r -e -i -c -f --registry --index-url --extra-index-url --features --source --git --version',
);

function wordsAt(text: string, start: number): string[] {
  WORDS.lastIndex = start;
  const words = (WORDS.exec(text)?.[0] ?? '').trimEnd().split(/ +/, MOST_WORDS);
  const last = words.findIndex((word) => ENDS_CLAUSE.test(word));
  return (last < 0 ? words : words.slice(0, last + 1)).map((word) =>
    word.toLowerCase().replace(/["']|(?<=[\w'"/])[.,:!?)]+$/g, ''),
  );
}

/** In a sentence only the first argument is sure to be a package; the rest may be the sentence going on. */
function* installed(words: readonly string[], start: number, end: number, isDelimited: boolean): Iterable<Indicator> {
  const runsIt = /^(?:npx|pnpx|bunx|uvx|dlx|run)$/.test(words[0] ?? '');
  for (const [at, word] of words.entries()) {
    const name = at > 0 && !TAKES_VALUE.has(words[at - 1] ?? '') ? PACKAGE.exec(word)?.[1] : undefined;
    if (!name) continue;
    yield { kind: 'package', value: normalised(name), start, end, isMarked: isDelimited || !/^[a-z]{1,5}$/.test(name) };
    if (runsIt || !isDelimited) return;
  }
}

function* commandAt(text: string, { index: start, groups = {} }: RegExpExecArray): Iterable<Indicator> {
  const words = wordsAt(text, start);
  const line = words.join(' ');
  const end = Math.min(text.length, start + line.length);
  const { before, after } = contextOf(text, { start, end }, 40);
  const fillsLine = before.trim() === '' && after.trim() === '' && words.length <= 5;
  const isDelimited = OPENS_CODE.test(before) || fillsLine;
  const install = INSTALLS.exec(line)?.[0].split(' ');
  if (install) return yield* installed(words.slice(install.length - 1), start, end, isDelimited);

  const shellWords = words.findLastIndex((word) => SHELL_WORD.test(word)) + 1;
  const isProgram =
    groups.known ?? groups.script ?? (shellWords > 0 || before.endsWith('$ ') || RUN.test(before + after));
  // In a sentence, the command goes as far as its last option or path.
  const markedLength = isProgram && isDelimited ? words.length : groups.known && shellWords <= 5 ? shellWords : 0;
  for (let length = groups.script ? 1 : 2; length <= words.length; length++) {
    const value = normalised(words.slice(0, length).join(' ').replace(/^\.\//, ''));
    yield { kind: 'command', value, start, end, isMarked: length === markedLength || length === 1 };
  }
}

/** A sentence that says to run something may name any program, so there every few words in a row are a candidate. */
export function* wordRunsIn(text: string): Iterable<Indicator> {
  if (!RUN.test(fromByteString(text).toLowerCase())) return;
  for (const { index: start } of text.matchAll(/(?<![\w./@-])[a-z][\w-]{1,30} /g)) {
    const words = wordsAt(text, start);
    for (let length = 3; length <= words.length; length++) {
      yield indicatorAt('command', words.slice(0, length).join(' '), start, false);
    }
  }
}

/** Each command gives all its beginnings as candidates, so that it is known again with more or fewer arguments. */
export function* commandsIn(text: string): Iterable<Indicator> {
  for (const start of text.matchAll(START)) yield* commandAt(text, start);
  for (const { 0: setting, index } of text.matchAll(SETTING)) yield indicatorAt('command', setting, index);
}
