import type { Budget } from '../../../text/budget.ts';
import type { ChangeMatch } from '../../rule.ts';
import type { Chain } from './chains/chain.ts';
import { commandChains, programChains } from './chains/program.ts';
import { readsRunnerMemory } from './chains/shell-signs.ts';
import { commandsOf } from './config-commands.ts';
import { type Language, languageOf, type Starter, starterOf } from './file-kind.ts';
import type { SuspectSides } from './leads.ts';
import { codeCellsOf } from './notebook.ts';
import { matchesOf, narrowed } from './patterns.ts';
import { PATCH } from './rules.ts';
import { introduced, lineAround, type Passage } from './sides.ts';

const PROGRAM_CALL = /\b(?:fetch|urlopen|post|request|eval|Function|exec(?:Sync)?|system|socket)\(|subprocess\./;

export function scriptChains(text: string, budget: Budget): Chain[] {
  return commandChains(text, 'script', budget);
}

function chainsIn(source: string, language: Language, path: string, budget: Budget): Chain[] {
  const code = narrowed(path.endsWith('.ipynb') ? codeCellsOf(source) : source);
  const text = language === 'commands' ? commandsOf(code, path) : code;
  const isScript = language === 'shell' || language === 'commands';
  const chains = isScript || language === 'unknown' ? scriptChains(text, budget) : [];
  // Scripts and workflows hold programs too, in here-documents and `script:` blocks.
  if (!isScript || PROGRAM_CALL.test(text))
    chains.push(...programChains(text, isScript ? 'unknown' : language, budget));
  for (const { 1: command = '', index } of text.includes('//go:') ? matchesOf(/^\/\/go:generate (.*)/gm, text) : []) {
    chains.push(...scriptChains(command, budget).map((chain) => ({ ...chain, index })));
  }
  const index = readsRunnerMemory(text);
  if (index >= 0) chains.push({ rule: PATCH.runnerAbuse, blocks: 'always', identity: '', index });
  return chains.sort((a, b) => a.index - b.index);
}

export function chainKey({ rule, blocks, identity }: Chain): string {
  return `${rule.id} ${blocks} ${identity}`;
}

export function judgeChain({ rule, blocks, message }: Chain, starter: Starter | undefined): ChangeMatch {
  const certain = blocks === 'always' || (blocks === 'unasked' && starter) || blocks === starter;
  const whenStarted = blocks === 'unasked' && !certain ? { rule, confidence: 'certain' as const, message } : undefined;
  return { rule, confidence: certain ? 'certain' : 'suspect', message, whenStarted };
}

/** The chains of behaviour that a change to a program or a script brings in. */
export function behaviourMatches(path: string, { after, before }: SuspectSides, budget: Budget): ChangeMatch[] {
  const language = languageOf(path);
  const chainsOf = (places: Passage[]): (Chain & { place: Passage })[] =>
    places.flatMap((place) => chainsIn(place.text, language, path, budget).map((chain) => ({ ...chain, place })));
  const found = chainsOf(after);
  if (found.length === 0) return [];
  const starter = starterOf(path);
  return introduced(found, chainsOf(before()), chainKey).map((chain) => ({
    ...judgeChain(chain, starter),
    line: chain.place.lineAt(chain.index),
    evidence: lineAround(chain.place.text, chain.index),
  }));
}
