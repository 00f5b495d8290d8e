import type { Budget } from '../../../../text/budget.ts';
import { matchesOf, type Screened } from '../patterns.ts';
import { PATCH } from '../rules.ts';
import type { Behaviour, Chain } from './chain.ts';
import { isSettings, leavesMachine, lootIn, relayedLoot, sentBy } from './shell-sending.ts';
import { signsOf } from './shell-signs.ts';
import { neutralise, type ShellLine, shellLines } from './shell-text.ts';
import {
  BUILD_SCRIPT,
  CLONE,
  COMMAND,
  COPIES,
  DECODE,
  DETACHED,
  ENCODED_POWERSHELL,
  FETCH,
  INLINE_PROGRAM,
  INSTALLS_URL,
  NOT_SENT,
  PIPED_TO_INTERPRETER,
  RELAYS,
  RUNS_SUBSTITUTION,
  RUNS_URL,
  SAVED_AS,
  SCHEDULES,
  SENDS,
  STARTED_FILE,
  UNPACK,
  WORTH_READING,
  WRITES_TO,
} from './shell-vocabulary.ts';
import {
  CHECKS_DIGEST,
  CREDENTIAL_FILE,
  type Download,
  installsPackage,
  plants,
  runsClone,
  runsDecoded,
  runsDownload,
  STARTUP_PLACE,
  sendsLoot,
} from './verdicts.ts';

/** What it costs to read even the shortest script, in the budget's bytes. */
const SCRIPT_COST = 4096;

function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

function filesWritten(command: string): string[] {
  const named = matchesOf(SAVED_AS, command).map(([, path = '']) => baseName(path));
  const fromUrl =
    named.length === 0 && /\bwget |\s-\w*O\b/.test(command) ? /:\/\/[^\s"'?]+/.exec(command)?.[0] : undefined;
  return [...named, baseName(fromUrl ?? '')].filter((name) => !['', '-', 'null'].includes(name));
}

function startedBy(command: string): string {
  return STARTED_FILE.exec(command.replace(/^.{0,40}\s-c /, ''))?.[1] ?? '';
}

/** Whether what `source` yields is run by this same command. */
function runsOutputOf(source: Screened, command: string): boolean {
  const at = source.search(command);
  if (at < 0) return false;
  const isPiped = command.includes('|', at) && PIPED_TO_INTERPRETER.test(command.slice(at));
  return isPiped || RUNS_SUBSTITUTION.test(command.slice(0, at + 1));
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
  /** Loop variables that hold loot itself, not a file's name, and so give it away even in an address. */
  readonly #lootText = new Map<string, string>();
  readonly #contents = new Map<string, string>();
  /** The last repository that was cloned, and whether the script has moved into it. */
  #clone: { url: string; folder: string; entered: boolean } | undefined;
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
    this.#sends = SENDS.admits(all) || COPIES.admits(all) || RELAYS.admits(all);
    this.#plants = SCHEDULES.admits(all) || STARTUP_PLACE.test(all);
  }

  read({ raw, heredoc, inFunction }: ShellLine): Behaviour[] {
    if (!this.#isWorthReading(raw)) return [];
    const live = neutralise(raw);
    const found: (Behaviour | undefined)[] = this.#signsIn(live);
    for (const { 0: match, index } of matchesOf(COMMAND, live)) {
      const command = match.trim();
      found.push(this.#execution(command) ?? this.#cloned(command));
      if (this.#sends) found.push(...this.#exfiltration(command, inFunction));
      if (this.#plants) found.push(this.#persistence(command, `${raw.slice(index, index + match.length)} ${heredoc}`));
    }
    return found.filter((behaviour) => behaviour !== undefined);
  }

  #isWorthReading(raw: string): boolean {
    return (
      WORTH_READING.test(raw) ||
      this.#clone !== undefined ||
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
      runsDownload({ request, saved, within: this.#within, detached: DETACHED.test(command) });
    const isCommandItself = DECODE.test(command) && /^"?\$\((?!shell ).*\)"?$/.test(command);
    if (isCommandItself || runsOutputOf(DECODE, command) || ENCODED_POWERSHELL.test(command))
      return runsDecoded(command);
    if (runsOutputOf(FETCH, command)) return download(command);
    if (!FETCH.test(command) && runsOutputOf(UNPACK, command)) return runsDecoded(command);
    const installed = INSTALLS_URL.exec(command)?.[1];
    if (installed) return installsPackage(installed);
    if (RUNS_URL.test(command)) return download(command, 'a package');
    if (this.#downloads.size > 0 && CHECKS_DIGEST.test(command)) this.#downloads.clear();
    if (FETCH.test(command)) for (const file of filesWritten(command)) this.#downloads.set(file, command);
    else if (DECODE.test(command)) for (const file of filesWritten(command)) this.#decoded.set(file, command);
    if (this.#downloads.size + this.#decoded.size === 0) return undefined;

    const path = startedBy(command);
    const started = baseName(path);
    const [request, decoding] = [this.#downloads.get(started), this.#decoded.get(started)];
    if (request) return download(request, path);
    return decoding ? runsDecoded(decoding) : undefined;
  }

  #cloned(command: string): Behaviour | undefined {
    const { 1: url, 2: named } = CLONE.exec(command) ?? [];
    if (url) this.#clone = { url, folder: named ?? baseName(url).replace(/\.git$/, ''), entered: false };
    const clone = this.#clone;
    if (url || !clone) return undefined;
    const moved = /^\(?(?:cd|pushd) ["']?([^\s"']+)/.exec(command)?.[1];
    if (moved) clone.entered = baseName(moved) === baseName(clone.folder);
    const path = startedBy(command);
    const isInside =
      path.replace(/^\.\//, '').startsWith(`${clone.folder}/`) || (clone.entered && /^\.\/|^\w[\w-]*\.\w/.test(path));
    if (/^[^(]*\)$|^popd/.test(command)) clone.entered = false;
    return isInside && !BUILD_SCRIPT.test(baseName(path)) ? runsClone(clone.url, clone.folder) : undefined;
  }

  #exfiltration(command: string, inFunction: string | undefined): (Behaviour | undefined)[] {
    const relayed = relayedLoot(command);
    if (relayed) return [sendsLoot(relayed, command, isSettings(relayed) && /\| ?ssh /.test(command))];
    const grouped = /^[})]/.test(command) ? this.#printed : undefined;
    const given = command.replace(NOT_SENT, '');
    const [held] = [...heldIn(this.#loot, given.replace(/:\/\/[^\s(`]+/g, '')), ...heldIn(this.#lootText, given)];
    const loot = lootIn(command) ?? grouped ?? held;
    if (leavesMachine(command)) return sentBy(command, loot);
    if (!loot) return [];
    if (/^(?:[{(] ?)?(?:cat |env\b|printenv)[^>]*$/.test(command)) {
      this.#printed = loot;
      if (inFunction) this.#loot.set(inFunction, loot);
    }
    const [, looped, read] = /^for (\w+) in |while (?:\S+ )?read (?:-r )?(\w+)/.exec(command) ?? [];
    if (read || (looped && /\$\(|`/.test(command))) this.#lootText.set(`$${looped ?? read}`, loot);
    for (const holder of looped || read ? [`$${looped ?? read}`] : filesWritten(command)) this.#loot.set(holder, loot);
    return [];
  }
}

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
  budget.spend(SCRIPT_COST);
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
