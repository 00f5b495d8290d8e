// Tells the tool calls that need a closer look from the many that do not, without loading a parser or a rule.
import { resolve } from 'node:path';
import { COMMAND_ANCHORS } from '../scan/command-anchors.ts';
import {
  FETCHERS,
  GH_READERS,
  GIT_LOCAL,
  NPM_CLIENTS,
  PUBLISHERS,
  PUBLISHING_VERBS,
  REGISTRY_CLIENTS,
  STORAGE_CLIENTS,
  STORING_VERBS,
} from './command/names.ts';
import type { HookContext, HookEvent } from './event.ts';
import { GUARD_WORDS, guardOf } from './guarded.ts';
import { Memory } from './memory.ts';

/** What masking leaves in place of a secret. */
export const MASK = '[masked]';

const anyOf = (words: readonly string[]): string => `(?:${words.join('|')})`;
const programOf = (names: readonly string[]): string => `(?<![\\w.-])${anyOf(names)}(?:\\.exe)?(?![\\w.:/-])`;
const STAYS_LOCAL = `git (?:-C [\\w./~-]+ |--no-pager )*${anyOf(GIT_LOCAL)}|(?:gh|glab) (?!api)[a-z]+ ${anyOf(GH_READERS)}`;
const NAMES_PUBLISHER = new RegExp(`(?!(?:${STAYS_LOCAL})(?![\\w-]))${programOf(PUBLISHERS)}|/dev/(?:tcp|udp)/`, 'i');
const NAMES_FETCHER = new RegExp(programOf(FETCHERS), 'i');
const NAMES_PACKAGE_MANAGER = new RegExp(programOf([...NPM_CLIENTS, ...REGISTRY_CLIENTS]));
const NAMES_STORAGE_CLIENT = new RegExp(programOf(STORAGE_CLIENTS));
const NAMES_STORING_VERB = new RegExp(`\\b${anyOf(STORING_VERBS)}`);
const NAMES_SSH = new RegExp(programOf(['ssh']), 'i');

/** Quotes and backslashes can stand anywhere in a program's name. */
const unquoted = (command: string): string => command.replace(/\\\r?\n|["'\\]/g, '');

export function mayPublish(command: string): boolean {
  const text = unquoted(command);
  const publishesPackage = PUBLISHING_VERBS.some((verb) => text.includes(verb)) && NAMES_PACKAGE_MANAGER.test(text);
  const stores = NAMES_STORAGE_CLIENT.test(text) && NAMES_STORING_VERB.test(text);
  // Without a pipe or a redirection, ssh has no input.
  const feedsSsh = /[|<]/.test(text) && NAMES_SSH.test(text);
  return publishesPackage || stores || feedsSsh || NAMES_PUBLISHER.test(text) || /\$'[^']*\\[xu0-7]/.test(command);
}

function mayTouchGuard(command: string, cwd: string, env: HookContext['env']): boolean {
  const text = unquoted(command).toLowerCase();
  return GUARD_WORDS.some((word) => text.includes(word)) || guardOf(cwd, env) !== undefined;
}

export async function mayMatchPatchRule(command: string): Promise<boolean> {
  // Without the words of `git add`, which is no Dockerfile's ADD.
  const text = `\n${command.replace(new RegExp(STAYS_LOCAL, 'g'), '').toLowerCase()}\n`;
  if (!COMMAND_ANCHORS.some((anchor) => text.includes(anchor.toLowerCase()))) return false;
  return (await import('../scan/command-filter.ts')).mayHoldCommands(command);
}

export async function needsLookBefore(event: HookEvent, env: HookContext['env']): Promise<boolean> {
  const { action, cwd } = event;
  if (action.kind === 'local' || action.kind === 'remote') return action.kind === 'remote';
  const isSuspect =
    action.kind === 'edit'
      ? action.text.includes(MASK) || action.paths.some((path) => guardOf(resolve(cwd, path), env))
      : action.command.includes(MASK) ||
        mayPublish(action.command) ||
        mayTouchGuard(action.command, cwd, env) ||
        (await mayMatchPatchRule(action.command));
  return isSuspect || new Memory(event, env).digests().size > 0;
}

/** Whether a command may print an issue, a pull request or a page. */
export const fetchesText = (command: string): boolean => NAMES_FETCHER.test(unquoted(command));
