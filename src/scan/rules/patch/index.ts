import { isAscii } from 'node:buffer';
import type { FileChange } from '../../../git/change.ts';
import type { Budget } from '../../../text/budget.ts';
import type { AnchorHit, ChangeMatch, ChangeRules } from '../../rule.ts';
import { BEHAVIOUR_ANCHORS } from './anchors.ts';
import { isHookSettings, LOCK_FILE, languageOf } from './file-kind.ts';
import { unicodeMatches } from './hidden.ts';
import { mayAddChain, suspectSides } from './leads.ts';
import { nextGap, offScreenMatches } from './off-screen.ts';
import { mayAddSource, packageSourceMatches } from './package-sources.ts';
import { PATCH } from './rules.ts';
import { safeguards } from './safeguards.ts';
import { concernsTree, treeMatches } from './tree.ts';

function addsText({ binary, added }: FileChange): boolean {
  return !binary && added.length > 0;
}

const COMMAND_OR_HOOK =
  /"[^"\n]*"\s*:\s*"(?![\^~<>=]*\d)[^"\n]*[ \\]|^\s*"[^"\n]* [^"\n]*",?\s*$|install"|-cmd"|"prepare"/m;

/** An npm script with no anchor in it matters only as a hook, or for the file or script that it starts. */
const HOOK_OR_SCRIPT =
  /(?:install|prepare|publish|commit|push|checkout|merge)"|\.(?:[cm]?[jt]s|sh|py|ps1|rb)\b|\b(?:node|sh|bash|run) |\.\//;

/** Most changes to a manifest only move versions, and a version holds no command. */
function mayAddCommand({ path, added }: FileChange): boolean {
  if (!/(?:package|composer)\.json$/i.test(path)) return true;
  const text = added.toString('latin1');
  return COMMAND_OR_HOOK.test(text) && (/composer/i.test(path) || HOOK_OR_SCRIPT.test(text));
}

async function readClosely(change: FileChange, hits: readonly AnchorHit[], budget: Budget): Promise<ChangeMatch[]> {
  const sides = await suspectSides(change, hits, budget);
  if (sides.after.length === 0) return [];
  const { behaviourMatches } = await import('./behaviour.ts');
  return behaviourMatches(change.path, sides, budget);
}

const behaviour: ChangeRules = {
  rules: [
    PATCH.downloadAndRun,
    PATCH.decodeAndRun,
    PATCH.exfiltration,
    PATCH.remoteShell,
    PATCH.persistence,
    PATCH.runnerAbuse,
    PATCH.destruction,
    PATCH.miner,
    PATCH.unattendedAgent,
  ],
  anchors: BEHAVIOUR_ANCHORS,
  wants: (change) => addsText(change) && isHookSettings(change.path),
  inspect(change, hits, budget): ChangeMatch[] | Promise<ChangeMatch[]> {
    const { path } = change;
    if (isHookSettings(path)) {
      return hits.length > 0 || mayAddCommand(change)
        ? import('./hooks.ts').then(({ hookMatches }) => hookMatches(change, budget))
        : [];
    }
    const language = languageOf(path);
    if (language === 'prose' || language === 'data' || LOCK_FILE.test(path)) return [];
    // A NUL byte makes git call a script binary, and it still runs.
    if (change.binary && language === 'unknown') return [];
    return mayAddChain(change, hits, budget) ? readClosely(change, hits, budget) : [];
  },
};

const packageSources: ChangeRules = {
  rules: [PATCH.packageSource],
  anchors: [],
  wants: (change) => addsText(change) && mayAddSource(change),
  inspect: packageSourceMatches,
};

const unicode: ChangeRules = {
  rules: [PATCH.directionMarks, PATCH.invisibleText, PATCH.lookalikeName],
  anchors: [],
  wants: (change) => addsText(change) && !isAscii(change.added),
  inspect: unicodeMatches,
};

const offScreen: ChangeRules = {
  rules: [PATCH.offScreen],
  anchors: [],
  wants: (change) => addsText(change) && nextGap(change.added) !== undefined,
  inspect: offScreenMatches,
};

const tree: ChangeRules = {
  rules: [
    PATCH.unsafePath,
    PATCH.unsafeSymlink,
    PATCH.executable,
    PATCH.submodule,
    PATCH.newHook,
    PATCH.agentInstructions,
  ],
  anchors: [],
  wants: concernsTree,
  inspect: treeMatches,
};

export const patchRules: readonly ChangeRules[] = [behaviour, ...safeguards, packageSources, unicode, offScreen, tree];
