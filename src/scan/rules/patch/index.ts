import { isAscii } from 'node:buffer';
import type { FileChange } from '../../../git/change.ts';
import type { ChangeRules } from '../../rule.ts';
import { unicodeMatches } from './hidden.ts';
import { nextGap, offScreenMatches } from './off-screen.ts';
import { mayAddSource, packageSourceMatches } from './package-sources.ts';
import { PATCH } from './rules.ts';
import { safeguards } from './safeguards.ts';
import { concernsTree, treeMatches } from './tree.ts';

function addsText({ binary, added }: FileChange): boolean {
  return !binary && added.length > 0;
}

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

export const patchRules: readonly ChangeRules[] = [...safeguards, packageSources, unicode, offScreen, tree];
