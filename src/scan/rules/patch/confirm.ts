// What must stand beside an anchor for it to count. Every pattern here reads lower case.
import { addressesIn, isVendor } from './hosts.ts';
import { matchesOf } from './patterns.ts';

/** The anchor starts at `offset`. */
export type Confirm = (bytes: Buffer, offset: number) => boolean;

/** How much text on each side of an anchor may confirm it. */
const BESIDE = 800;

function lowered(bytes: Buffer, start: number, end: number): string {
  return bytes.toString('latin1', Math.max(0, start), end).toLowerCase();
}

export function startsWith(pattern: RegExp): Confirm {
  return (bytes, offset) => pattern.test(lowered(bytes, offset, offset + 100));
}

export function follows(pattern: RegExp): Confirm {
  return (bytes, offset) => pattern.test(lowered(bytes, offset - 50, offset));
}

/** Judges the text on both sides, in which the anchor starts at `at`. */
function inContext(judge: (text: string, at: number) => boolean): Confirm {
  return (bytes, offset) => judge(lowered(bytes, offset - BESIDE, offset + BESIDE), Math.min(offset, BESIDE));
}

export function near(pattern: RegExp): Confirm {
  return inContext((text) => pattern.test(text));
}

/** The anchor's line, with the lines that it continues on. */
function lineAt(text: string, at: number): string {
  const length = text.slice(at).search(/[^\\|`\r]\r?\n/);
  return text.slice(text.lastIndexOf('\n', at) + 1, length < 0 ? text.length : at + length + 1);
}

export function onLine(pattern: RegExp): Confirm {
  return inContext((text, at) => pattern.test(lineAt(text, at)));
}

function namesOnlyVendors(line: string): boolean {
  const addresses = line.includes('https://') ? addressesIn(line) : [];
  return addresses.length > 0 && addresses.every(isVendor);
}

const PIPES_TO_PROGRAM =
  /\|[\s\\]*(?:\S*\/)?(?:sudo|doas|env|xargs|busybox|timeout|nice|while|deno|bun|\w+=|\$|\w{0,2}sh\b|python|node|perl|ruby|php|p\w+sh|osa|source|iex)/;
const RUNS_TEXT =
  /\beval\b|assembly\]|\biex\b|invoke-expr|scriptblock|-command |<\(|<<<|(?:sh|python\d?|node|perl|ruby) -\w*[ce] |^\W*\$(?:\(|\w+"?$)/m;
const STARTED_FILE =
  /(?:^|[;&:]|[([]["'])[\s@-]{0,40}(?:run |sudo |nohup |exec )?(?:(?:\w{0,2}sh|python\d?|node|perl|ruby|source|[.&])["', ]+|["']?(?=[.~/$]))([^\s"';]{3,200})/gm;

function startsSavedFile(rest: string): boolean {
  const end = rest.search(/;|&&|[^\\]\n|$/) + 1;
  const [command, later] = [rest.slice(0, end), rest.slice(end - 1)];
  if (!/wget|download|certutil|bits|^add |tee |>|\s["']?-\w*o|--(?:output|remote)/.test(command)) return false;
  const started = matchesOf(STARTED_FILE, later).map(([, path = '']) =>
    path.slice(path.lastIndexOf('/') + 1).replace(/[|)`}\]]{1,4}$/, ''),
  );
  return (
    /chmod|start-process|^\s*(?:start |call |%)|&& (?:start |%)/m.test(later) ||
    started.some((name) => name !== '' && command.includes(name))
  );
}

/** Whether what a command yields may be run: through a pipe, as a substitution or from a file. */
export const mayBeRun = inContext((text, at) => {
  const line = lineAt(text, at);
  if (namesOnlyVendors(line)) return false;
  if (PIPES_TO_PROGRAM.test(line) || (/[(`]|^\s*\$\w+ =/.test(line) && RUNS_TEXT.test(text))) return true;
  return startsSavedFile(text.slice(at));
});

export const runsFromClone = inContext((text, at) => {
  const rest = text.slice(at);
  return /^[^\n]{0,100}http/.test(rest) && /\.\/\w|\.(?:sh|py|[mc]?js|rb|ps1)\b|&& \/\w/.test(rest);
});

const HOLDS_SECRET =
  /\benv *[|)`>;\r\n]|env:\s*[|)]|\bset \||export -p|declare -x|environmentvariables|secrets[.)]|\$[{\w:]*(?:token|secret|key|passw|_pat|database)/;

export const maySendSecret = inContext((text, at) => {
  const line = lineAt(text, at);
  return /[$@<|]|\s-t |-file|-body|cp /.test(line) && HOLDS_SECRET.test(text) && !namesOnlyVendors(line);
});

const WRITES =
  />>|> ?["'~$/]|tee |crontab [^-]|crontab -(?![lr])|append|write|open\(|-content|\/create|register-|reg add|itemproperty|\b(?:cp|mv) /;
const PAYLOAD =
  /curl|wget|ncat|\bnc |socat|\/dev\/(?:tcp|shm)|\/tmp\/|base64|nohup|ssh-(?:rsa|ed)|-enc|downloadstring|alias s/;

export const mayPlant = inContext((text, at) => {
  const line = lineAt(text, at);
  return WRITES.test(line)
    ? !/path=|completion/.test(line) || PAYLOAD.test(line)
    : PAYLOAD.test(text) && /write|append|>>/.test(text);
});

/** A shell that is given a script's path takes the pipe as data. */
export const feedsShell = inContext(
  (text, at) =>
    /^\| ?(?:\/bin\/)?(?:ba)?sh(?![\w-]| ["']?[\w${}.~]*\/(?!dev\/))/.test(text.slice(at, at + 100)) &&
    !namesOnlyVendors(lineAt(text, at)),
);

const afterProcessModule = follows(/(?:cp|process|shell|shelljs|exec|kernel|proc|builtins_*|["'(]\))\.$/);

/** A regular expression has an `exec` method too, and it is by far the more common one. */
export const isProcessExec: Confirm = (bytes, offset) =>
  bytes[offset - 1] !== 0x2e || afterProcessModule(bytes, offset);
