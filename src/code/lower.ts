import { type Budget, LimitReached } from '../text/budget.ts';
import type { Snippet } from './embedded/snippet.ts';
import { languageNamed } from './formats.ts';
import { type Grammar, loadGrammar, parse } from './grammars.ts';
import { collection, type Expr } from './ir.ts';
import { readTokens } from './languages/tokens.ts';
import { lowerShell } from './shell/lower.ts';

const COST_PER_CHARACTER = 8;

/** Lowering does not wait, so it stops with this when a grammar must be loaded first. */
class GrammarNeeded extends Error {
  readonly grammar: Grammar;

  constructor(grammar: Grammar) {
    super(grammar);
    this.grammar = grammar;
  }
}

export function lower({ language, grammar, style = 'script', text }: Omit<Snippet, 'offsetOf'>, budget: Budget): Expr {
  budget.spend(text.length * COST_PER_CHARACTER);
  if (language === 'shell') return lowerShell(text);
  const adapter = languageNamed(language);
  if (!adapter) return collection(readTokens(text, style));
  const chosen = grammar ?? (Object.values(adapter.grammars)[0] as Grammar);
  // PowerShell's grammar wants the last statement ended.
  const root = parse(chosen, `${text}\n`, budget);
  if (!root) throw new GrammarNeeded(chosen);
  return adapter.lower(root);
}

/** Runs something that lowers code, and starts it again whenever it needs one more grammar. */
export async function withGrammars<T>(run: () => T): Promise<T> {
  for (;;) {
    try {
      return run();
    } catch (error) {
      if (error instanceof RangeError && /call stack/i.test(error.message))
        throw new LimitReached('its code is nested too deeply');
      if (!(error instanceof GrammarNeeded)) throw error;
      await loadGrammar(error.grammar);
    }
  }
}
