// The ends of flows that commands may hold. They are derived from the catalogue and the rules, without a parser.
import { type CommandRole, type CommandSpec, commandSpecs } from '../../../../code/catalogue/commands.ts';
import { CREDENTIAL_PATHS, SECRET_NAME } from '../../../../code/catalogue/secrets.ts';
import { lazy } from '../../../../text/memo.ts';
import { BEHAVIOURS } from '../behaviour/index.ts';
import { matchesOf } from '../patterns.ts';
import { END, type Ends, holdsFlow } from './ends.ts';

const ENDS_OF: Partial<Record<CommandRole, Ends>> = {
  environment: END.secrets,
  secret: END.secrets,
  request: END.network,
  socket: END.network,
  lookup: END.network,
  transfer: END.network,
  remote: END.network,
  publish: END.network,
  push: END.network,
  clone: END.network | END.evaluate,
  install: END.whole,
  launch: END.whole,
  schedule: END.whole,
  decode: END.decode,
  unpack: END.unpack,
  interpret: END.evaluate,
  evaluate: END.evaluate,
  source: END.evaluate,
};

const escaped = (word: string): string => word.replace(/[$.*+?()[\]\\]/g, '\\$&');
const anyOf = (words: readonly string[]): string => [...new Set(words)].map(escaped).join('|');

const filters = lazy(() => {
  const byProgram = new Map<string, CommandSpec[]>();
  for (const spec of commandSpecs().filter(({ role }) => ENDS_OF[role])) {
    const [program = ''] = spec.words;
    if (!byProgram.get(program)?.push(spec)) byProgram.set(program, [spec]);
  }
  const watched = new Map(
    BEHAVIOURS.flatMap((behaviour) => (behaviour.programs ?? []).map((program) => [program, behaviour] as const)),
  );
  const words = BEHAVIOURS.flatMap(({ words = [] }) => words);
  const names = anyOf([...byProgram.keys(), ...watched.keys()]);
  const programPattern = new RegExp(`(?<![\\w.$]|\\w-)(${names})(?:[\\d.]{1,4}|\\.exe)?(?=[\\s"'\`$()|;>]|$)`, 'gi');
  return { byProgram, watched, words, programPattern, wordPattern: new RegExp(anyOf(words), 'gi') };
});
const credentialPaths = lazy(
  () => new RegExp(`(?:${anyOf([...CREDENTIAL_PATHS, '/environ', 'tojson(secrets'])})(?![\\w-])`, 'gi'),
);

const namesCredential = (text: string): boolean =>
  matchesOf(credentialPaths(), text).some(
    ({ 0: path, index }) => path[0] === '/' || !/[\w.]/.test(text[index - 1] ?? ''),
  );

/** Programs whose names are also plain words. They count only where a command can start. */
const PLAIN_NAME =
  /^(?:env|set|export|declare|host|at|batch|mail|fetch|https?|add|source|\.|find|del|rd|vault|pass|security|git|go|rev|tr|node|cmd|op|bore)$/;
const COMMAND_START =
  /(?:^|[\n|;&({`"'/!:=,>]|\b(?:sudo|doas|env|do|then|else|if|exec|nohup|setsid|time|xargs|busybox|command|run|cmd|until|while)\b|\s-[\w-]*|[=$][\w{}]+|\s\d+[sm]?)[\s@-]*$/i;
/** A command that the catalogue lacks may still fetch or send. */
const UNLISTED =
  /^[^|]*\w \S*:\/\/\S+(?: [^|]*)?\| *(?:sudo )?\S{0,5}(?:sh|python|node|perl|ruby)|(?:\||<\() ?[a-z][\w-]* [^|]*:\/\/|:\/\/\S+ .*< ?[~$"/]/;
const INLINE_CODE = /^\S+["',\s]+(?:\S+\s+){0,6}?["']?(?:-\w?[cepr]\b|\/c|--eval|-command|-? ?<<)/i;
/** An expansion that is the program itself. */
const EXPANDED_PROGRAM = /(?:^|[;&|]|\bdo|\bthen)\s*"?(?:\$\(|`|\$\{?\w+\}?"?\s*(?:$|[;&\d]))|\| *"?\$/m;
const SAVES =
  /^(?:wget|aria2c|axel|add|certutil|bitsadmin|lwp-d)|\s["']?-\w*o|--(?:output|remote)|-dest|>\s*(?!\/dev\/null|&)|\btee\b/i;
const STARTS_FILE =
  /chmod|(?:^|[;&|]|\bnohup|\bsudo|\bRUN|\bstart\S*(?: \/\w| "")*)\s*["'&\s]*[.~/$%]|\b(?:\w*sh|python[\d.]*|node|perl|ruby|source|\.)["', ]+\S/im;

const HOME_OR_ROOT =
  /[\s="'(-](?:\/(?:home|root|etc|usr|boot)?|~|[a-zA-Z]:(?=\\))[/\\]?\.?\*?(?:["'\s;)}]|$)|\b(?:HOME|USERPROFILE|home|[uU]ser[pP]rofile)\b(?!\}?"?[/\\]\.?\w)/;

/** What is asked of the whole text, each at most once. */
interface Script {
  hasAddress: boolean;
  startsFile(): boolean;
}

function endsOfCommand(
  { role, words, when, language }: CommandSpec,
  line: string,
  isPiped: () => boolean,
  script: Script,
): Ends {
  if (words.length > 1 && !line.includes(words[1] as string)) return 0;
  const args = words.length > 1 || when ? line.split(/[\s"',[\]();|&`<>]+/) : [];
  if (!words.slice(1).every((word) => args.includes(word))) return 0;
  if (when && !args.some((arg) => when.test(arg))) return 0;
  const ends = ENDS_OF[role] ?? 0;
  switch (role) {
    case 'environment':
      return words.length > 1 || when || /^\w+(?: -0)? *(?:$|[|)`>;"'])/.test(line)
        ? ends
        : words[0] === 'printenv'
          ? END.token
          : 0;
    case 'install':
    case 'launch':
    case 'push':
    case 'clone':
      return line.includes('://') || (role === 'clone' && line.includes('$') && script.hasAddress) ? ends : 0;
    case 'interpret':
      if (/^\S+ (?:\S+ ){0,8}["']?-e(?:c|nc\w*)?["' ]/i.test(line) && language === 'powershell') return END.whole;
      if (/^\S+ (?:run )?(?:-\S+ )*["']?https?:/.test(line)) return END.whole;
      return isPiped() ||
        /-command \$/i.test(line) ||
        /^\S+(?: -\w+)* *(?:<|\d?>&|$)/.test(line) ||
        (INLINE_CODE.test(line) && /[$`{]|:\/\//.test(line))
        ? ends
        : 0;
    case 'source':
      return /<\(|stdin/.test(line) ? ends : 0;
    case 'socket':
      return /\s-\w*[ec] |exec|system:/i.test(line) ? END.whole : ends;
    case 'remote':
      return isPiped() || line.includes('<') ? ends : 0;
    case 'request':
    case 'decode':
      // `fetch`, `http` and `add` are also words of other programs and of prose.
      if (/^(?:fetch|https?|httpx|add)\b/i.test(line) && !/:\/\/|\$|\w\.\w+\//.test(line)) return 0;
      return ends | (SAVES.test(line) && script.startsFile() ? END.evaluate : 0);
    default:
      return ends;
  }
}

const lineAt = (text: string, index: number): string =>
  /^(?:.*[\\,[`]\r?\n)*.*/.exec(text.slice(index, index + 1000))?.[0] ?? '';

/** Whether a word that a rule minds, such as `.bashrc`, is used on its line and not just spoken of. */
const IS_USED = /[>=(]|\b(?:tee|cp|mv|ln|install|reg|crontab|schtasks|\w+-\w+) |\.\/|\s-\w|--/;

/** Whether a pipe leads to this place, on its line or from the end of the one above. */
function isPipedAt(text: string, index: number): boolean {
  const lead = text.slice(Math.max(0, index - 70), index);
  return lead.includes('|') && /(?<!\|)\|(?!\|)[^|;&]{0,60}$/.test(lead.replace(/^.*[^|\\\s]\s*\n/s, ''));
}

function endsOfPrograms(text: string, script: Script): Ends {
  const { byProgram, watched, programPattern } = filters();
  let ends = 0;
  for (const { 1: name = '', index } of matchesOf(programPattern, text)) {
    const program = name.toLowerCase();
    const watcher = watched.get(program);
    if (PLAIN_NAME.test(program) && !COMMAND_START.test(text.slice(Math.max(0, index - 40), index))) continue;
    const line = lineAt(text, index);
    if (watcher && (watcher.worthParsing?.test(line) ?? true)) return END.whole;
    if (watcher?.removesVariable?.test(line)) ends |= END.remove;
    for (const spec of byProgram.get(program) ?? [])
      ends |= endsOfCommand(spec, line, () => isPipedAt(text, index), script);
  }
  return ends;
}

/** PowerShell lists its variables with `dir env:`. The key of a workflow's settings is spelt alike. */
const LISTS_VARIABLES = /env:(?<=\benv:)(?<!^\s*(?:- )?env:)\\?\s*(?:[|)]|$)/im;
const VARIABLE = /(?:\$\{?|\$env:|secrets\.|github\.|%)\w+/gi;

export function endsOfCommands(written: string): Ends {
  const text = written
    .replace(/#(?<=^[ \t]*#)[^\n]*/gm, '')
    .replace(/\$\{IFS\}|\$IFS/g, ' ')
    .replace(/(?:''|""|\\(?![ntrx]))(?=[a-z])(?<=[a-z](?:''|""|\\))/g, '');
  for (const { index } of matchesOf(filters().wordPattern, text)) {
    const lead = text.slice(Math.max(0, index - 500), index);
    if (IS_USED.test(lead.slice(lead.lastIndexOf('\n') + 1) + lineAt(text, index))) return END.whole;
  }
  const script = { hasAddress: text.includes('://'), startsFile: lazy(() => STARTS_FILE.test(text)) };
  let ends = endsOfPrograms(text, script);
  if (HOME_OR_ROOT.test(text)) ends |= END.home;
  if (script.hasAddress && (text.match(/^.{0,500}:\/\/.{0,500}/gm) ?? []).some((line) => UNLISTED.test(line)))
    ends |= END.network | END.evaluate;
  if (/(?:\\x[\da-f]{2}|\\[0-3][0-7]{2}){6}/i.test(text)) ends |= END.decode;
  if (ends & (END.network | END.decode) && !(ends & END.evaluate) && EXPANDED_PROGRAM.test(text)) ends |= END.evaluate;
  if (!(ends & END.secrets) && (namesCredential(text) || LISTS_VARIABLES.test(text))) ends |= END.secrets;
  if (!(ends & END.token) && text.match(VARIABLE)?.some((name) => SECRET_NAME.test(name))) ends |= END.token;
  return ends;
}

/** A script may hold a program of any language. */
export const HOLDS_PROGRAM =
  /\b(?:python[\d.]*|node|bun|ruby|perl|php|pwsh|powershell)\b.{0,80}(?: -\w?[cepr]\b|--eval|<<|-command)|shell: (?:py|p\w+sh)|github-script|\$\w+ = /i;

/** Whether one command line is worth parsing. */
export function mayHoldCommands(line: string): boolean {
  return holdsFlow(endsOfCommands(line) | END.address) || HOLDS_PROGRAM.test(line);
}

/** Plain literals, one of which a command must hold for a rule to mind it. They admit more than `endsOfCommands` does. */
export function commandAnchors(): string[] {
  const { byProgram, watched, words } = filters();
  const commands = [...byProgram.values()].flat().flatMap(({ words, role, code = '' }) => {
    if (role === 'interpret') return code.split(' ').flatMap((option) => (option ? `${words[0]} ${option}` : []));
    const isSought =
      role === 'schedule' ||
      (role !== 'clone' && role !== 'push' && (ENDS_OF[role] ?? 0) & (END.network | END.decode | END.unpack));
    return isSought ? `${words.slice(-2).join(' ')} ` : [];
  });
  const programs = [...watched.keys()].map((program) => `${program} `);
  // A short name ends many a word, so it counts only where a command can start.
  const started = [...commands, ...programs].flatMap((name) =>
    name.length > 4 ? name : [...'\n |;&(/`"\''].map((mark) => mark + name),
  );
  return [
    ...new Set([...started, ...words, '://', '\\x', 'python3 -c', ' -enc', '| sh', '|sh', '| bash', '|bash', '<<']),
  ];
}
