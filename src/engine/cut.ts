// Local servers such as Ollama cut a prompt to their context window and answer as if they had read it all. Only their
// count of its tokens gives them away.
import { EngineError } from './failure.ts';
import { estimateTokens } from './tokens.ts';

/** No server has a smaller context window. A lower count is a gateway's placeholder, and shows nothing. */
const SMALLEST_WINDOW = 500;
/** The stretches that tokenisers split text into before they merge anything: each makes at least one token. */
const WORD = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Hang}]{1,2}|\.?[\p{L}\p{M}]{1,12}|\p{N}{1,3}|[^\s\p{L}\p{N}]+/gu;

/** The text of a request, and how many tokens the server says that it read. */
export interface Count {
  text: string;
  tokens: number;
}

export const showsAnything = ({ tokens }: Count): boolean => tokens >= SMALLEST_WINDOW;

/** A count that a server which read all of the text would exceed, whatever its tokeniser. */
function fewestTokens(text: string): number {
  return 0.9 * Math.min(text.match(WORD)?.length ?? 0, text.length / 4);
}

function cutTo({ text, tokens }: Count): EngineError {
  return new EngineError(
    'provider',
    `The endpoint read only ${tokens} tokens of a request of about ${Math.max(estimateTokens(text), tokens)}, so its ` +
      "answer does not count. Raise the server's context length, or lower engine.part_bytes.",
  );
}

/** The count is too low for the text, or it is exactly a window's size while the text could be longer. */
export function throwIfCut(count: Count): void {
  const { text, tokens } = count;
  if (!showsAnything(count)) return;
  const fillsWindow = [tokens, tokens + 1].some((size) => Number.isInteger(Math.log2(size)));
  if ((fillsWindow && tokens < 1.4 * estimateTokens(text)) || tokens < fewestTokens(text)) throw cutTo(count);
}

/** A request that goes on from an earlier one must count for more, apart from `slack` tokens that it may leave out. */
export function throwUnlessGrown(earlier: Count, later: Count, slack = 0): void {
  const least = earlier.tokens + fewestTokens(later.text.slice(earlier.text.length)) - slack;
  if (showsAnything(earlier) && showsAnything(later) && later.tokens < least) throw cutTo(later);
}
