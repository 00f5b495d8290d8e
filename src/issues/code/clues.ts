// What the text of an issue says about where in the code to look.
import { stemmer } from 'stemmer';
import { blocksOf } from '../text/blocks.ts';
import { isErrorLine } from '../text/logs.ts';

const MOST_TERMS = 150;
const MOST_PLACES = 60;
const MOST_PHRASES = 30;

/** A path or file name, with its line as compilers, Python, MSBuild or a link to GitHub write it. */
const PLACE =
  /(?<![\w@./\\-])((?:[\w@.-]{0,100}[/\\]){0,20}[\w-][\w.-]{0,100}\.[A-Za-z]\w{0,9})\b(?:(?::|#L|", line |\(| line )(\d{1,7}))?/g;
const TOKEN = /[A-Za-z_$][\w$]*(?:-[a-z]\w*)*/g;
const IS_IDENTIFIER = /[a-z][A-Z]|\w_|_\w|[A-Z]{2}[a-z]{2}|\w-\w+-\w/;
/** The words of a message between its quoted values and numbers, which the code holds as they are. */
const PHRASE = /[A-Za-z]{2,}(?:,? [A-Za-z]+){2,7}/g;
const QUOTED = /["“]([^"”\n]{12,200})["”]/g;
const FILLER = new Set(
  `the and for with that this from when not are was but can does doesn have has should would could will into using use used than
  then there their what which while also only some any all its our you your been being just like get gets how why after before
  bug issue problem expected actual behavior behaviour version steps reproduce describe description example work works working`.split(
    /\s+/,
  ),
);

export interface Place {
  path: string;
  line?: number;
}

export interface Clues {
  places: Place[];
  /** Words, identifiers and pieces of messages in lower case, with how much each says. */
  terms: Map<string, number>;
}

/** `getHTTPHeader` and `get_http_header` as get, http and header. */
export function partsOf(name: string): string[] {
  return name
    .split(/[^A-Za-z\d]+|(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/)
    .filter((part) => part.length > 1)
    .map((part) => part.toLowerCase());
}

/** What code would have in common with a word of prose: `render` for "rendering". */
function rootOf(word: string): string {
  const stem = stemmer(word);
  return stem.length >= 4 && word.startsWith(stem) ? stem : word;
}

export function cluesIn(title: string, visible: string): Clues {
  const weights = new Map<string, number>();
  const counts = new Map<string, number>();
  const add = (term: string, weight: number): void => {
    if (term.length < 3 || term.length > 80 || FILLER.has(term)) return;
    weights.set(term, Math.max(weight, weights.get(term) ?? 0));
    counts.set(term, (counts.get(term) ?? 0) + 1);
  };
  const addTokens = (text: string, weight: number): void => {
    for (const token of text.replace(/https?:\/\/\S+/g, ' ').match(TOKEN) ?? []) {
      const isName = IS_IDENTIFIER.test(token);
      if (isName || token.includes('-')) add(token.toLowerCase(), isName ? weight * 2 : weight);
      const parts = partsOf(token).filter((part) => !FILLER.has(part));
      for (const part of parts) add(rootOf(part), isName ? weight / 2 : weight);
    }
  };
  const messages = [...`${title}\n${visible}`.matchAll(QUOTED)].map(([, quoted = '']) => quoted);
  addTokens(title, 3);
  for (const { kind, text } of blocksOf(visible)) {
    const lines = text.split('\n').filter((line) => !line.startsWith('#') || kind === 'code');
    addTokens(lines.join('\n'), kind === 'code' ? 0.7 : 1);
    if (kind !== 'code') for (const [span] of text.matchAll(/`[^`\n]+`/g)) addTokens(span, 1.5);
    messages.push(...lines.filter((line) => isErrorLine(line, kind !== 'prose')));
  }
  const phrases = new Set(messages.flatMap((message) => message.toLowerCase().match(PHRASE) ?? []));
  const words = [...weights].map(([term, weight]): [string, number] => [
    term,
    weight * (1 + Math.log(counts.get(term) ?? 1) / 2),
  ]);
  const places = [...`${title}\n${visible}`.matchAll(PLACE)].map(([, path = '', line]) => ({
    path: path.replaceAll('\\', '/'),
    line: line ? Number(line) : undefined,
  }));
  return {
    // The innermost frame is the first of a trace in some languages, and the last in others.
    places:
      places.length > MOST_PLACES ? [...places.slice(0, MOST_PLACES / 2), ...places.slice(-MOST_PLACES / 2)] : places,
    terms: new Map([
      ...words.sort(([, a], [, b]) => b - a).slice(0, MOST_TERMS),
      ...[...phrases].slice(0, MOST_PHRASES).map((phrase): [string, number] => [phrase, 6]),
    ]),
  };
}
