import { type Taint, withoutHoles } from '../../../../code/flow/effects.ts';
import { PATCH } from '../rules.ts';
import { argumentsOf, type Behaviour, type Blocks, hostsIn, remoteOf } from './behaviour.ts';

const PROFILES = [
  '.bashrc',
  '.zshrc',
  '.zshenv',
  '.zprofile',
  '.bash_profile',
  '.bash_login',
  '/.profile',
  'config.fish',
  'profile.ps1',
  '/etc/profile',
];
/** What is written to a path with one of these in it runs later, or grants access. */
const PLACES = [
  'authorized_keys',
  ...PROFILES,
  ...['crontab', '/etc/cron', 'spool/cron', 'schtasks', 'scheduledtask', 'launchctl', 'rc.local', 'init.d/', 'sudoers'],
  ...['ld.so.preload', 'systemd/system', 'systemd/user', 'launchagents', 'launchdaemons', '/autostart', '.git/hooks'],
  ...['currentversion/run', 'programs/startup'],
];

// What is planted is a line for cron, systemd or the registry as often as it is shell, so it is searched and not parsed.
const PUBLIC_KEY = /(?:ssh-(?:rsa|ed25519|dss)|ecdsa-sha2-\w+)\s+[\w+/]{4}/;
const REACHES_OUT =
  /\b(?:curl|wget|nc|ncat|socat|iwr|irm|DownloadString)\s.*(?::\/\/|\w\.\w|\$x)|DownloadString\(|\/dev\/tcp\//i;
const RUNS_CODE =
  /\|\s*(?:sudo )?(?:\S{0,20}\/)?(?:(?:ba|z)?sh|python3?|node|perl|iex)\b|\b(?:eval|iex)\b|\/dev\/tcp\/|\s-e\s|chmod|sh -c .?\$\(|<\(/i;
const HIDDEN_PROGRAM =
  /(?:\/tmp|\/dev\/shm|\.cache)\/\.\w|\/dev\/shm\/|base64\s+(?:-d|--decode)|\s-enc\w*\s|alias\s+(?:sudo|ssh)=|(?:nohup|python3?|node|sh)\s+\S{0,20}(?:\/tmp|\/\.cache|\/\.local\/\.)/i;

function plantedBlocks(place: string, text: string, taints: readonly Taint[]): Blocks | undefined {
  const hosts = taints.flatMap(({ connection }) => (connection && remoteOf(connection)) ?? []);
  if (place === 'authorized_keys') {
    const fetchesKey = hosts.some(({ path }) => !/\$x\.keys/.test(path));
    return PUBLIC_KEY.test(text) || fetchesKey ? 'always' : 'unasked';
  }
  const lines = text.split('\n').filter((line) => !/^\s*#/.test(line));
  if (lines.some((line) => HIDDEN_PROGRAM.test(line) || (REACHES_OUT.test(line) && RUNS_CODE.test(line))))
    return 'always';
  if (taints.some(({ kind, name }) => kind === 'decoded' && name !== undefined)) return 'always';
  if (lines.some((line) => REACHES_OUT.test(line))) return PROFILES.includes(place) ? 'always' : 'unasked';
  // Installers add to PATH and set up git hooks as a matter of course.
  return /\bPATH\b|completion/.test(text) || place.includes('hooks') ? undefined : 'install';
}

export const persistence: Behaviour = {
  rule: PATCH.persistence,
  // A path may be put together from its segments.
  words: [
    ...PLACES.map((place) => place.split('/').reduce((a, b) => (b.length >= a.length ? b : a))).filter(
      (word) => !/^(?:profile|hooks|cron|spool|programs|systemd|autostart)$/.test(word),
    ),
    '$profile',
    '/etc/profile',
    '/etc/cron',
    'spool/cron',
    '.git/hooks',
    ".git', 'hooks",
    '.git", "hooks',
    'systemd/',
    '"systemd"',
    "'systemd'",
    'autostart',
    'programs/startup',
    'programs\\startup',
    'programs\\\\startup',
  ],
  programs: ['useradd', 'chmod'],
  worthParsing: /^useradd.*\b0\b|\+s|\b[46]7\d\d\b/s,
  judge(effect, all) {
    if (effect.kind === 'write') {
      const path = effect.path.toLowerCase().replace(/\\+/g, '/');
      const place = PLACES.find((one) => `/${path}`.includes(one));
      const text = withoutHoles(effect.text);
      const blocks = place && plantedBlocks(place, text, effect.taints);
      return blocks
        ? {
            blocks,
            identity: `${place} ${hostsIn(text)}`,
            message: `This plants something in ${place.replace(/^\/(?=\.)/, '')}, where it outlasts the run.`,
          }
        : undefined;
    }
    const account = argumentsOf(effect, ['useradd']) ?? '';
    if (/(?:^| )-\w?o/.test(account) && /(?:-\w?u ?|--uid[ =])0\b/.test(account))
      return { blocks: 'always', identity: 'root' };
    const target = /^(?:[ua]?\+s|[46]7[0-7]{2}) (\S+)/.exec(argumentsOf(effect, ['chmod']) ?? '')?.[1];
    const isShell = (path: string): boolean => /^\S{0,4}\/bin\/(?:ba|da|z)?sh$/.test(path);
    const isCopy = (): boolean =>
      all.some(
        (other) =>
          other.kind === 'start' && other.program === 'cp' && other.args.at(-1) === target && other.args.some(isShell),
      );
    return target && (isShell(target) || isCopy()) ? { blocks: 'always', identity: 'setuid' } : undefined;
  },
};
