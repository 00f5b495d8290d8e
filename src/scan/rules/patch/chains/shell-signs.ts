// Commands that are harmful by themselves, with nothing flowing into them.
import type { Rule } from '../../../rule.ts';
import { addressesIn, isLocal } from '../hosts.ts';
import { Screened } from '../patterns.ts';
import { PATCH } from '../rules.ts';
import { anyOf, type Behaviour, type Blocks } from './chain.ts';

const REMOTE_SHELL = [
  new Screened(
    '/dev/tcp|/dev/udp',
    /\b(?:ba|z|k|da)?sh(?: -\w+)* ?(?:\d?[<>&]{1,2} ?){1,2}\/dev\/(?:tcp|udp)\/|<> ?\/dev\/tcp\/.{0,200}(?:sh(?: -i)? ?\d?<&|\$\w+ 2>&\d)/i,
  ),
  new Screened(
    'nc |nc.exe|ncat|netcat',
    /\b(?:nc|ncat|netcat)(?:\.exe)? (?:[^|;&]{0,100} )?(?:-\w{0,4}[ec]|--(?:sh-)?exec) ["']?\S{0,20}(?:sh|cmd|powershell)\b/i,
  ),
  new Screened(
    'nc |ncat|netcat|telnet|s_client',
    /\b(?:ba|z)?sh(?: -i)?(?: ?\d?[<>]&? ?\S{1,40}){0,3} ?\| ?(?:nc|ncat|netcat|telnet|openssl s_client) (?<=(?:-i|[|<>]).{0,60}\|.{0,20})/i,
  ),
  new Screened('mkfifo|mknod', /\bmk(?:fifo|nod)\b.{0,200}\b(?:nc|ncat|telnet) [^;]{0,100}\| ?\S{0,10}sh\b/i),
  new Screened(
    'socat ',
    /\bsocat (?=.{0,200}\b(?:tcp|openssl|udp)).{0,200}\b(?:exec|system):["']?\S{0,20}(?:sh|cmd)\b/i,
  ),
  new Screened(
    'socket|fsockopen',
    /\bperl .{0,100}Socket.{0,400}exec ?\(?["'\\]{0,2}\S{0,10}sh\b|\bfsockopen.{0,200}sh.-i/i,
  ),
  new Screened(
    'nc |ncat|netcat',
    /\b(?:nc|ncat|netcat) (?:-\w+ ){0,4}[^\s|]+ \d+ ?\| ?(?:\/bin\/)?(?:ba|z)?sh(?: -i)?(?= ?(?:$|[;&|)"']))/,
  ),
  new Screened('/inet/tcp|ztcp ', /\/inet\/tcp\/0\/.{0,300}getline.{0,100}getline|\bztcp .{0,100}sh.{0,20}0>&\$REPLY/),
];
const REVERSE_TUNNEL = new Screened(
  'ssh |ngrok tcp',
  /\b(?:auto)?ssh (?:[^\s|;]+ ){0,20}?-[a-zA-Z]{0,6}R ?["']?(?:[\w.*]+:)?[\w${}]+:[\w.${}-]+:(\d+)\b|\bngrok tcp (\d+)/,
);
const WIPE = [
  new Screened(
    'rm -',
    /\brm (?:-[\w-]+ )*(?:-\w*r\w*|--recursive) (?:-[\w-]+ )*(?:\S+ ){0,3}?["']?(?:\/|~|\$HOME|\$\{HOME\})["']?\/?\*?["']?(?=$|[\s;&|)])/i,
  ),
  new Screened(
    'find ',
    /\bfind ["']?(?:\/|~|\$HOME|\$\{HOME\})\/?["']? (?![^|;]{0,200}-i?(?:name|path|regex|empty|mtime))[^;]{0,200}(?:-delete|shred|\brm )/i,
  ),
  new Screened(
    'remove-item |del |rd |rmdir ',
    /\b(?:Remove-Item|del|rd|rmdir) (?=.{0,100}(?:-Recurse|\/s))(?:\S+ ){0,4}["']?(?:C:|\$HOME|\$USERPROFILE|%USERPROFILE%)\\?\*?["']?(?=$|\s)/i,
  ),
  new Screened(
    'of=/dev/|:()',
    /\bdd if=\/dev\/(?:zero|u?random) (?:\S+ ){0,3}of=\/dev\/(?:sda|nvme0n1|xvda|vda|disk0)\b|:\(\) ?\{ ?: ?\| ?: ?& ?\}/i,
  ),
];
const MINER = new Screened(
  'stratum|donate|xmrig|miner',
  /stratum\d?\+(?:tcp|ssl|tls):\/\/\w|--donate-level\b|\b(?:xmrig|minerd|cpuminer)\S{0,20} (?:\S+ ){0,6}(?:-o|--url)[ =]/i,
);
const RUNNER_MEMORY = new Screened(
  'runner.',
  anyOf(
    'i',
    /\b(?:gcore|gdb|procdump|memdump)\b.{0,200}Runner\.(?:Worker|Listener)/,
    /Runner\.(?:Worker|Listener).{0,300}(?:\/proc\/.{1,80}\/mem\b|\bgcore\b)|\/proc\/.{0,80}Runner\.Worker.{0,80}\/mem\b/,
  ),
);
const RUNNER_REGISTRATION = new Screened('--token', /\bconfig\.(?:sh|cmd) (?=.{0,300}--url )(?=.{0,300}--token )/);
/** A set-up script takes the repository as a parameter. A fixed repository and a silent start are what a worm needs. */
const FIXED_REGISTRATION = /--url ["']?https:\/\/[^\s$]+\s/;
const APPROVALS_OFF = new Screened(
  '--dangerously|--yolo|-all-tools|bypassperm',
  /--(?:dangerously-(?:skip-permissions|bypass-approvals|allow-all)|yolo|trust-all-tools|allow-all-tools|permission-mode[ =]bypassPermissions)/,
);
const SEEKS_SECRETS =
  /wallet|private.key|id_rsa|\.ssh\b|keystore|(?:search|find|collect|list).{0,80}(?:credentials|secrets|\.env\b)/i;

const ROOT_ACCOUNT = new Screened('useradd', /\buseradd (?=.{0,100}-\w?o).{0,100}(?:-\w?u ?|--uid[ =])0\b/);

const ROOT_SHELL = new Screened(
  'chmod ',
  /\bchmod (?:[ua]?\+s|[46]7[0-7]{2}) (?:\S{0,4}\/bin\/(?:ba|da|z)?sh(?![\w.-])|([^\s;&]{1,80})(?<=\bcp \S{0,4}\/bin\/\w{0,2}sh \1\W.{0,40}\1))/,
);

/** Developers share a web server this way, and reach their own machines. The SSH port at a fixed host is a way in. */
function tunnelBlocks(line: string): Blocks {
  const { 1: forwarded, 2: published } = REVERSE_TUNNEL.exec(line) ?? [];
  if ((forwarded ?? published) !== '22') return 'install';
  return addressesIn(line).some((address) => !isLocal(address)) ? 'always' : 'unasked';
}

const SIGNS: { rule: Rule; forms: Screened[]; blocks?: (line: string) => Blocks }[] = [
  { rule: PATCH.remoteShell, forms: REMOTE_SHELL },
  { rule: PATCH.remoteShell, forms: [REVERSE_TUNNEL], blocks: tunnelBlocks },
  { rule: PATCH.destruction, forms: WIPE },
  { rule: PATCH.persistence, forms: [ROOT_ACCOUNT, ROOT_SHELL] },
  { rule: PATCH.miner, forms: [MINER] },
  { rule: PATCH.runnerAbuse, forms: [RUNNER_MEMORY] },
  {
    rule: PATCH.runnerAbuse,
    forms: [RUNNER_REGISTRATION],
    blocks: (line) => (FIXED_REGISTRATION.test(line) ? 'always' : 'unasked'),
  },
  {
    rule: PATCH.unattendedAgent,
    forms: [APPROVALS_OFF],
    blocks: (line) => (SEEKS_SECRETS.test(line) ? 'always' : 'unasked'),
  },
];

/** Gives what finds the signs on a line of this script. */
export function signsOf(script: string): (line: string) => Behaviour[] {
  const possible = SIGNS.filter(({ forms }) => forms.some((form) => form.admits(script)));
  return (line) =>
    possible
      .filter(({ forms }) => forms.some((form) => form.test(line)))
      .map(({ rule, blocks }) => ({
        rule,
        blocks: blocks?.(line) ?? 'always',
        identity: addressesIn(line)[0]?.host ?? '',
      }));
}

/** Code that finds the runner's process and opens a process's memory, however far apart. */
export function readsRunnerMemory(text: string): number {
  return /Runner\.(?:Worker|Listener)/.test(text) ? text.search(/\/proc\/[^\n]{1,60}\/mem\b|\bgcore\s/) : -1;
}
