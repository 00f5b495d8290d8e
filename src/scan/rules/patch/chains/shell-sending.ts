// What a command sends from the machine.
import { addressesIn } from '../hosts.ts';
import { matchesOf } from '../patterns.ts';
import type { Behaviour } from './chain.ts';
import { COPIES, LISTS_ENVIRONMENT, LOGIN, NOT_SENT, PRINTS_CREDENTIALS, RELAYS, SENDS } from './shell-vocabulary.ts';
import { CREDENTIAL_FILE, SECRET_NAME, type SentToken, sendsLoot, sendsTokens, WHOLE_ENVIRONMENT } from './verdicts.ts';

export function lootIn(command: string): string | undefined {
  const picksPlainVariables =
    /\| ?grep (?!-v)/.test(command) && !/grep .{0,80}(?:token|secret|key|pass|aws)/i.test(command);
  if (LISTS_ENVIRONMENT.test(command) && !picksPlainVariables) return WHOLE_ENVIRONMENT;
  return CREDENTIAL_FILE.exec(
    command
      .replace(NOT_SENT, '')
      .replace(LOGIN, '')
      .replace(/(?<!http\.https):\/\/(?!169\.254)[^\s$`]+/g, ':'),
  )?.[0];
}

/** Loot that counts only where it is plainly printed into a command that leaves the machine. */
export function relayedLoot(command: string): string | undefined {
  const printer = PRINTS_CREDENTIALS.exec(command)?.[0];
  const at = RELAYS.search(command);
  if (!printer && at < 0) return undefined;
  const receiver = command.slice(at < 0 ? command.lastIndexOf('|') : at);
  const publishes = receiver.startsWith('gh ');
  // A host that is not written out is the project's own server, and so is one that keeps the file in its usual place.
  if (!publishes && (addressesIn(receiver).length === 0 || /> ?\S*(?<!\w)\.\w/.test(receiver))) return undefined;
  if (printer) return at >= 0 || /@-|-T -|\b(?:nc|ncat) /.test(receiver) ? `what ${printer.trim()} prints` : undefined;
  const substituted = publishes ? /\$\(([^)]+)\)/.exec(receiver)?.[1] : undefined;
  const source = substituted ?? (command.slice(0, at) || receiver.replace(/^gh gist create(?!.* -(?:d|-desc))/, 'cat'));
  return /^(?:cat|tar|zip|base64|env|printenv)\b/.test(source) ? lootIn(`${source.trim()} |`) : undefined;
}

function tokensIn(command: string): SentToken[] {
  const data = command.replace(LOGIN, (login) =>
    /authoriz|token:|key:|^\s-(?:u|-user|-pass)|^:/i.test(login) ? '' : login,
  );
  return matchesOf(/\$\{?(\w+)|gh auth token/g, command)
    .map(([use, name = use]) => ({ name, logsIn: !data.includes(use) }))
    .filter(({ name }) => SECRET_NAME.test(name));
}

/** The other machine or the bucket that a copy ends at. One that starts there only fetches. */
function destinationOf(copy: string): string | undefined {
  const operands = copy
    .replace(/\s(?:-[ieoFJP]|--(?:exclude|include|rsh))[ =](?:"[^"]*"|\S+)/g, '')
    .replace(/ [\d&]?>.*/, '')
    .trim()
    .split(' ')
    .filter((word) => !/^-./.test(word));
  const remote = operands.findLastIndex((word) => /^[^\s/]{2,}:/.test(word));
  if (remote < 0) return /^"?\$[\w{}]+"?$/.exec(operands.at(-1) ?? '')?.[0];
  return remote > 0 ? operands[remote] : undefined;
}

export const isSettings = (loot: string): boolean => loot.startsWith('.env');

/** Copying settings to one's own server or bucket is how many projects deploy. */
function deploys(loot: string, destination: string): boolean {
  if (isSettings(loot) || (loot.startsWith('.kube') && destination.includes('://'))) return true;
  return loot !== WHOLE_ENVIRONMENT && /\$[\w{}]+"?:|:\/\/[^/]*\$|^"?\$|:~?\S*\/\.\w/.test(destination);
}

export function leavesMachine(command: string): boolean {
  return SENDS.test(command) || COPIES.test(command);
}

/** Judges a command that reaches another machine, and the loot that it names, if any. */
export function sentBy(command: string, loot: string | undefined): (Behaviour | undefined)[] {
  const copy = SENDS.test(command) ? undefined : COPIES.exec(command)?.[1];
  if (!copy) return loot ? [sendsLoot(loot, command)] : sendsTokens(tokensIn(command), command);
  const destination = destinationOf(copy);
  if (!destination) return [];
  return loot ? [sendsLoot(loot, command, deploys(loot, destination))] : sendsTokens(tokensIn(destination), command);
}
