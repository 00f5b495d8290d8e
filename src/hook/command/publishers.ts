import { remoteCopy, ssh } from './copies.ts';
import { gh } from './gh.ts';
import { git } from './git.ts';
import { glab } from './glab.ts';
import { HTTPIE, POWERSHELL_CLIENTS, type Publisher, REMOTE_COPIERS, SOCKET_CLIENTS } from './names.ts';
import { outputOf, type Program } from './programs.ts';
import { curl, httpie, powershellClient, socketClient, wget } from './uploads.ts';

const all = <Name extends string>(names: readonly Name[], program: Program): Record<Name, Program> =>
  Object.fromEntries(names.map((name) => [name, program])) as Record<Name, Program>;

const sallyport: Program = ({ args, shell }) => {
  const words = args.map((word) => shell.stringOf(word));
  const writes =
    (words[0] === 'allow' || words[0] === 'init') && !words.includes('--dry-run') && !words.includes('--help');
  if (writes) shell.tampering.add(`runs "sallyport ${words[0]}", which changes Sallyport's own settings`);
  return outputOf('sallyport');
};

// The type keeps this table and the prefilter's list the same.
const TABLE: Record<Publisher | 'ssh' | 'sallyport', Program> = {
  git,
  gh,
  glab,
  ssh,
  curl,
  wget,
  sallyport,
  ...all(REMOTE_COPIERS, remoteCopy),
  ...all(HTTPIE, httpie),
  ...all(POWERSHELL_CLIENTS, powershellClient),
  ...all(SOCKET_CLIENTS, socketClient),
};

const BY_NAME = new Map(Object.entries(TABLE).map(([name, program]) => [name.toLowerCase(), program]));

/** Letter case does not matter on the file systems of macOS and Windows. */
export const publisherNamed = (name: string): Program | undefined =>
  BY_NAME.get(name.toLowerCase().replace(/^(sallyport)[.@].*/, '$1'));
