import type { Language } from '../file-kind.ts';
import { matchesOf } from '../patterns.ts';
import { outsideHereDocuments, withHereCommands } from './here-documents.ts';
import type { Span } from './syntax.ts';

/** Stands for each character of a string's contents in `code`. */
const LITERAL = '¤';
const TOKEN_LEAD = 100;

/** Two views of a program, of the same length as its source. Comments are blank in both. */
export interface ProgramText {
  text: string;
  /** Strings hold `¤` here, but for the expressions inside them. */
  code: string;
  /** Strings that are run where they stand, such as Ruby's backticks. */
  commands: Span[];
}

// A one-line string ends with its line, so one stray quote cannot hide the rest of a file.
const DOUBLE = String.raw`"[^"\\\n]*(?:\\[^][^"\\\n]*)*"?`;
const SINGLE = DOUBLE.replaceAll('"', "'");
const BACKTICK = String.raw`(?<!\\)\x60[^\x60\\\0]*(?:\\[^][^\x60\\\0]*)*\x60`;
const SLASH_COMMENT = String.raw`(?<!:)//.*|/\*(?:[^\0]{0,8000}?\*/)|^[ \t]*\* .*`;
const REGEX = String.raw`/(?<=(?:[(,=:!&|?[]|=>|\breturn)\s{0,16}/)(?:[^/\\\n[]|\\.|\[[^\]\n]{0,80}\]){1,500}/`;
// A hunk may begin inside a docstring, so three quotes open one only where a value can start.
const TRIPLE = String.raw`(?="""|''')(?:(?<=(?:(?<![^])|[:=(,[{+%]|return|^#.{0,200})\s{0,80}[rbfuRBF]{0,2})(?:"""[^\0]*?"""|'''[^\0]*?''')|...)`;

/** Ruby's `%x(…)` and Perl's `qx(…)`, with one more pair of brackets inside. */
const QUOTED_COMMAND = `(?:%|\\bq)x(?:${['()', '{}', '[]']
  .map(
    ([open, close]) =>
      `\\${open}(?:[^\\${open}\\${close}\\0]|\\${open}[^\\${open}\\${close}\\n]{0,200}\\${close}){0,2000}\\${close}`,
  )
  .join('|')}|\\|[^|\\n]{1,2000}\\|)`;
const HEADING = String.raw`^=(?:begin|pod|head\d)\b`;
const DOCUMENTATION = String.raw`${HEADING}[^\0]{0,8000}?(?:^=(?:end|cut)\b|(?=${HEADING}))`;

function tokens(...parts: string[]): RegExp {
  return new RegExp(parts.join('|'), 'gm');
}

const BRACES = tokens(SLASH_COMMENT, DOUBLE, SINGLE, BACKTICK, REGEX);
const RUBY = tokens('#.*', DOCUMENTATION, DOUBLE, SINGLE, BACKTICK, QUOTED_COMMAND);
const TOKENS: Partial<Record<Language, RegExp>> = {
  python: tokens('#.*', TRIPLE, DOUBLE, SINGLE),
  ruby: RUBY,
  rust: tokens(SLASH_COMMENT, 'r#"[^\\0]{0,8000}?"#', `'\\\\?"'`, DOUBLE),
  unknown: tokens(SLASH_COMMENT, '(?<=^|\\s)#.*', TRIPLE, DOUBLE, SINGLE, BACKTICK),
};

function hideContents(token: string, interpolates: boolean): string {
  if (token.length < 3) return token;
  if (!interpolates) return token[0] + LITERAL.repeat(token.length - 2) + token[token.length - 1];
  const parts = token.slice(1, -1).split(/((?<!\\)[$#]?\{[^{}\n]{1,200}\})/);
  const marked = token[0] === '`' ? /^[$#]/ : /^/;
  const hidden = parts.map((part, position) =>
    position % 2 === 1 && marked.test(part)
      ? part.replace(/^[$#]/, ' ').replace(/'[^']*'|"[^"]*"/g, (inner) => hideContents(inner, false))
      : LITERAL.repeat(part.length),
  );
  return `${token[0]}${hidden.join('')}${token.at(-1)}`;
}

/** Widens stretches of a program, which are in order, until none begins or ends inside a string or a comment. */
export function withWholeTokens(source: string, language: Language, spans: readonly Span[]): Span[] {
  const pattern = TOKENS[language] ?? BRACES;
  pattern.lastIndex = 0;
  // The end of the token before the last one read, and that last one's start and end.
  let [earlier, start, end] = [0, 0, 0];
  const tokenAround = (place: number): Span | undefined => {
    while (end <= place) {
      earlier = end;
      start = pattern.exec(source)?.index ?? Number.POSITIVE_INFINITY;
      end = Math.max(start, pattern.lastIndex);
    }
    // What stands just before a token decides how it is read.
    const lead = Math.max(earlier, start - TOKEN_LEAD);
    return lead < place ? { start: lead, end } : undefined;
  };
  return spans.map((span) => ({
    start: tokenAround(span.start)?.start ?? span.start,
    end: tokenAround(span.end)?.end ?? span.end,
  }));
}

/** Writes `%x(…)` and `system <<~SH` with backticks, so that they need no reading of their own. */
function withBackticks(written: string): string {
  const source = withHereCommands(written);
  if (!/[%q]x[({[|]/.test(source)) return source;
  return source.replace(RUBY, (token) =>
    /^[%q]/.test(token) ? `  \`${token.slice(3, -1).replaceAll('`', "'")}\`` : token,
  );
}

export function programText(written: string, language: Language): ProgramText {
  const source = language === 'ruby' ? withBackticks(written) : written;
  const runsBackticks = language === 'ruby' || (source.includes('<?php') && !source.includes('?>'));
  const commands: Span[] = [];
  let text = '';
  let code = '';
  let done = 0;
  for (const { 0: token, index } of matchesOf(TOKENS[language] ?? BRACES, source)) {
    const between = source.slice(done, index);
    done = index + token.length;
    if (/^(?:[#=]|\/[/*]|\s*\*)/.test(token)) {
      text += between + ' '.repeat(token.length);
      code += between + ' '.repeat(token.length);
    } else {
      const interpolates =
        token[0] === '`' || /\b[rR]?[fF][rR]?$/.test(between.slice(-3)) || (language === 'ruby' && token[0] === '"');
      text += between + token;
      code += between + hideContents(token, interpolates);
      // In JavaScript, `$` is the tag with which zx, execa and Bun run a command.
      if (token[0] === '`' && (runsBackticks || /(?<![\w$])\$$/.test(between.slice(-2))))
        commands.push({ start: index, end: done });
    }
  }
  code += source.slice(done);
  return { text: text + source.slice(done), code, commands: outsideHereDocuments(commands, source, code) };
}
