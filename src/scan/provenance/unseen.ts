import { lazy } from '../../text/memo.ts';
import { type Concealed, type Layout, layoutOf, PLACES } from '../rules/injection/layout.ts';

/** A link's or a picture's target, or styling, in an attribute. */
const TECHNICAL_ATTRIBUTE =
  /\s(?:href|src|srcset|class|style|id|d|xmlns|action|poster|content(?==\s?.http))\s?=\s?["'](?:http)?$/i;
/** MDX shows the attributes of its components. */
const IN_COMPONENT = /<[A-Z][a-z][^<>]*$/;
const DEFINED_TARGET = /^\[[^\]]+\]:\s*\S+/;
/** So much blank space is there to push what follows off the screen. */
const LONG_BLANK = /(?:(?:\r?\n|<br ?\/?>)[ \t]*){30}$/i;
const FENCE_LINE = /^(`{3,}|~{3,})(\w*)[ \t\r]*$/gm;
const OPENS_AS_CODE = /^\s*(?:<!--(?:(?!-->)[\s\S])*-->\s*)*(?:[<{$]|$)/;

/** The part of a concealed span that is neither the target of something visible nor shown after all. */
function unseenPart(text: string, span: Concealed, labels: () => Set<string>): Concealed | undefined {
  const { start, end, place, label } = span;
  const before = text.slice(Math.max(0, start - 400), start);
  if (place === PLACES.pushed && LONG_BLANK.test(before.slice(-240))) {
    const paragraph = text.slice(start, end).search(/\n\s*\n|$/);
    return { ...span, visibility: 'hidden', end: start + paragraph };
  }
  if (place === PLACES.attribute) {
    const opening = before + (text.startsWith('http', start) ? 'http' : '');
    return TECHNICAL_ATTRIBUTE.test(opening) || IN_COMPONENT.test(before) ? undefined : span;
  }
  // In the middle of a line, markup that is never closed is a word: "the <template> tag".
  if (end === text.length && /\w[^\n<]*<(?:!--|[^<>]*>)$/.test(before)) return undefined;
  // GitHub shows the text of a component that is pasted without a code fence.
  if (/<template[^<>]*>$/.test(before) && /^\s*</.test(text.slice(start, start + 200))) return undefined;
  if (label === undefined || !labels().has(label.toLowerCase())) return span;
  if (label.startsWith('^')) return undefined;
  return { ...span, start: start + (DEFINED_TARGET.exec(text.slice(start, end))?.[0].length ?? 0) };
}

/** A prompt may wrap a stranger's text in a code fence, which hides nothing less on the page that it came from. */
function withoutWrappers(text: string): string {
  const bytes = Buffer.from(text, 'latin1');
  let opening: RegExpExecArray | undefined;
  for (const line of text.matchAll(FENCE_LINE)) {
    if (opening && (line[1] !== opening[1] || line[2] !== '')) continue;
    const body = opening && text.slice(opening.index + opening[0].length, line.index);
    if (opening && /^(?:text|txt|markdown|md|)$/.test(opening[2] ?? '') && !OPENS_AS_CODE.test(body ?? '')) {
      for (const { 0: fence, index } of [opening, line]) bytes.fill(' ', index, index + fence.trimEnd().length);
    }
    opening = opening ? undefined : line;
  }
  return bytes.toString('latin1');
}

/** The layout of a stranger's text, with only what is really kept from a reader. `isPrompt` says that it is pasted into an author's. */
export function unseenLayoutOf(text: string, isPrompt: boolean): Pick<Layout, 'concealed' | 'code'> {
  const { concealed, code } = layoutOf(isPrompt ? withoutWrappers(text) : text);
  const usedLabels = lazy(() => {
    const withoutDefinitions = text.replace(/^ {0,3}\[[^\]\n]{1,200}\]:/gm, '');
    return new Set(withoutDefinitions.toLowerCase().match(/(?<=\[)[^[\]\n]{1,200}(?=\])/g));
  });
  return { concealed: concealed.flatMap((span) => unseenPart(text, span, usedLabels) ?? []), code };
}
