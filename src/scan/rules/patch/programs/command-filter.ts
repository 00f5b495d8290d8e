// Whether text made of commands is worth parsing. It is derived from the catalogue and the rules, and loads no parser.
import { type CommandRole, type CommandSpec, commandSpecs } from '../../../../code/catalogue/commands.ts';
import { CREDENTIAL_PATHS, SECRET_NAME } from '../../../../code/catalogue/secrets.ts';
import { lazy } from '../../../../text/memo.ts';
import { BEHAVIOURS } from '../behaviour/index.ts';

/** These matter wherever they stand, these only beside an address, and these only beside a secret or a pipe. */
const ALWAYS: CommandRole[] = ['request', 'socket', 'decode', 'unpack', 'schedule'];
const WITH_ADDRESS: CommandRole[] = ['clone', 'install', 'launch'];
const WITH_SECRET: CommandRole[] = ['lookup', 'transfer', 'remote', 'publish'];

const escaped = (word: string): string => word.replace(/[$.*+?()[\]\\]/g, '\\$&');
const anyOf = (words: readonly string[]): string => [...new Set(words)].map(escaped).join('|');

const filters = lazy(() => {
  const specs = commandSpecs();
  const byProgram = new Map<string, CommandSpec[]>();
  for (const spec of specs.filter(
    ({ role, language = 'shell' }) =>
      [...ALWAYS, ...WITH_ADDRESS, ...WITH_SECRET].includes(role) || language !== 'shell',
  )) {
    const [program = ''] = spec.words;
    byProgram.set(program, [...(byProgram.get(program) ?? []), spec]);
  }
  const watched = BEHAVIOURS.flatMap(({ programs = [] }) => programs);
  const printers = specs
    .filter(({ role }) => role === 'environment' || role === 'secret')
    .map(({ words }) => words.at(-1) ?? '');
  return {
    byProgram,
    watched: new Set(watched),
    programs: new RegExp(
      `(?<![\\w.$-])(${anyOf([...byProgram.keys(), ...watched])})(?:[\\d.]*|\\.exe)(?=[\\s"'\`$)|;]|$)`,
      'gi',
    ),
    words: new RegExp(anyOf(BEHAVIOURS.flatMap(({ words = [] }) => words)), 'i'),
    secrets: new RegExp(`${SECRET_NAME.source}|${anyOf(CREDENTIAL_PATHS)}|\\b(?:${anyOf(printers)})\\b`, 'i'),
  };
});

/** A command that the catalogue lacks may still fetch or send, and an escape may spell any command. */
const UNLISTED =
  /:\/\/\S+ .*(?:\| *(?:sudo )?\w*(?:sh|python|node|perl|ruby)|[<@] ?[~$"/])|:\/\/\S+ *\| *\w*sh|(?:\||\$\(|<\(|`) ?[a-z][\w-]* [^|]*:\/\/|\\x[\da-f]{2}\\x|\\\d{3}\\\d|[a-z](?:''|""|\\)[a-z]+ .*:\/\//i;
const INLINE_CODE = /\s(?:-\w?[cepr]\b|--eval|-enc|-command|-? ?<<)/i;
/** What the rules ask of the programs that they watch: a path from the root, a port, an account or a mode. */
const WATCHED_ARGUMENT =
  /[\s"'=](?:\/\w*|~|[a-z]:|\$\{?[\w:]+\}?|%\w+%)["']?[/\\]?\.?\*?(?:["'\s;)]|$)|\/dev\/\w+d|nvme|\d:|\b(?:22|0|tcp|\+s|[46]7\d\d)\b|\+s|^\w+\s*$/i;

export function mayHoldCommands(text: string): boolean {
  const { byProgram, watched, programs, words, secrets } = filters();
  if (words.test(text)) return true;
  const hasAddress = text.includes('://');
  const hasSecret = lazy(() => secrets.test(text));
  if ((hasAddress || text.includes('\\')) && text.split('\n').some((line) => line.length < 2000 && UNLISTED.test(line)))
    return true;
  for (const { 1: found = '', index } of text.matchAll(programs)) {
    const program = found.toLowerCase();
    // The command, with the lines that it continues on or that list its arguments.
    const line = /^(?:.*[\\,[`]\r?\n)*.*/.exec(text.slice(index, index + 1000))?.[0] ?? '';
    if (watched.has(program) && WATCHED_ARGUMENT.test(line)) return true;
    const args = line.split(/[\s"',[\]();|&`]+/);
    for (const { words, when, role } of byProgram.get(program) ?? []) {
      if (
        !words.slice(1).every((word) => args.includes(word)) ||
        (when && !args.some((arg) => when.test(arg)) && !line.includes('$'))
      )
        continue;
      if (role === 'interpret' ? INLINE_CODE.test(line) || line.includes('://') : ALWAYS.includes(role)) return true;
      if (WITH_ADDRESS.includes(role) ? hasAddress : WITH_SECRET.includes(role) && (line.includes('|') || hasSecret()))
        return true;
    }
  }
  return false;
}

/** Plain literals, one of which a command must hold for a rule to mind it. They admit more than `mayHoldCommands` does. */
export function commandAnchors(): string[] {
  const { byProgram, watched } = filters();
  const commands = [...byProgram.values()].flat().flatMap(({ words, role, code = '' }) => {
    if (role === 'interpret') return code.split(' ').flatMap((option) => (option ? `${words[0]} ${option}` : []));
    return WITH_ADDRESS.includes(role) ? [] : `${words.slice(-2).join(' ')} `;
  });
  const programs = [...watched].map((program) => `${program} `);
  const words = BEHAVIOURS.flatMap(({ words = [] }) => words);
  // A short name ends many a word, so it counts only where a command can start.
  const started = [...commands, ...programs].flatMap((name) =>
    name.length > 4 ? name : [...'\n |;&(/`"\''].map((mark) => mark + name),
  );
  return [
    ...new Set([...started, ...words, '://', '\\x', 'python3 -c', ' -enc', '| sh', '|sh', '| bash', '|bash', '<<']),
  ];
}
