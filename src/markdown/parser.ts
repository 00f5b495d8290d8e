import MarkdownIt, { type StateBlock, type Token } from 'markdown-it';
import { footnoteDefinition } from './footnotes.ts';
import { MAX_COMMENT_LENGTH } from './policy.ts';

/**
 * Past the last level, markdown-it drops text silently.
 * @limit Levels of nesting in Markdown, where a quote takes one and a list two | Going out, it is shown as code. Coming in, it is incomplete.
 */
const MAX_NESTING = 42;
/**
 * Real text of a comment's length has about 4,000, and seldom twice that.
 * @limit Markdown nodes for each 65,536 characters | Going out, it is shown as code. Coming in, it is incomplete.
 */
const MAX_TOKENS_PER_COMMENT = 12_000;
const INTERRUPTS = { alt: ['paragraph', 'reference', 'blockquote', 'list'] };

class OverBudget extends Error {}

/** Some shapes take markdown-it quadratic time. This rule matches nothing: it counts the lines that are looked at. */
function spendBudget({ env, level, tokens }: StateBlock): boolean {
  env.steps = Number(env.steps) - 1;
  if (Number(env.steps) < 0 || tokens.length > Number(env.maxTokens) || level >= MAX_NESTING - 2)
    throw new OverBudget();
  return false;
}

const parser = new MarkdownIt({ html: true, maxNesting: MAX_NESTING });
// Addresses are judged as they were written.
parser.validateLink = (): boolean => true;
parser.normalizeLink = (url: string): string => url;
parser.normalizeLinkText = (url: string): string => url;
parser.core.ruler.disable('strip_references');
parser.block.ruler.before('table', 'budget', spendBudget, INTERRUPTS);
parser.block.ruler.before('table', 'footnote', footnoteDefinition, INTERRUPTS);

/** The text's tokens, or nothing if it is denser or more tangled than anything that people write. */
export function parseBlocks(markdown: string, density = MAX_TOKENS_PER_COMMENT): Token[] | undefined {
  const maxTokens = density * Math.max(1, markdown.length / MAX_COMMENT_LENGTH);
  try {
    const tokens = parser.parse(markdown, { steps: 1000 + markdown.length, maxTokens });
    for (const token of tokens) {
      if (token.type === 'html_block' || token.type === 'footnote') token.children = parseInline(token.content);
    }
    const count = tokens.reduce((sum, { children }) => sum + 1 + (children?.length ?? 0), 0);
    return count > maxTokens ? undefined : tokens;
  } catch (error) {
    if (error instanceof OverBudget) return undefined;
    throw error;
  }
}

export function parseInline(markdown: string): Token[] {
  return parser.parseInline(markdown, {})[0]?.children ?? [];
}

export function renderHtml(tokens: Token[]): string {
  return parser.renderer.render(tokens, parser.options, {});
}
