import type { Part, Span, Word } from './syntax.ts';

export function wordOf(parts: Part[], { start, end }: Span): Word {
  let literal: string | undefined = '';
  for (const part of parts) literal = part.kind === 'text' && literal !== undefined ? literal + part.value : undefined;
  return { parts, literal, start, end };
}

/** The literal text before a word's first expansion: `--body=` of `--body="$TEXT"`. */
export function prefixOf({ parts, literal }: Word): string {
  if (literal !== undefined) return literal;
  let prefix = '';
  for (const part of parts) {
    if (part.kind !== 'text') break;
    prefix += part.value;
  }
  return prefix;
}

/** A word without the first `length` characters of its literal prefix. */
export function dropPrefix(word: Word, length: number): Word {
  let left = length;
  const parts = word.parts.flatMap((part): Part[] => {
    if (left === 0 || part.kind !== 'text') return [part];
    const cut = Math.min(left, part.value.length);
    left -= cut;
    return cut === part.value.length ? [] : [{ ...part, value: part.value.slice(cut), start: part.start + cut }];
  });
  return wordOf(parts, { start: parts[0]?.start ?? word.end, end: word.end });
}

/** Words as one, with a space between them, as `eval` and `ssh` join theirs. */
export function joinWords(words: readonly Word[]): Word {
  const parts = words.flatMap(({ parts, end }): Part[] => [
    ...parts,
    { kind: 'text', value: ' ', quoted: true, start: end, end },
  ]);
  return wordOf(parts.slice(0, -1), { start: words[0]?.start ?? 0, end: words.at(-1)?.end ?? 0 });
}

interface Option {
  /** With its dashes. `-sS` is two options. */
  name: string;
  value?: Word;
}

export interface Arguments {
  options: Option[];
  operands: Word[];
}

/**
 * Splits arguments as getopt does. `valued` names the options that take a value, which may be joined to the option or
 * follow it. With `inOrder`, the first operand ends the options, as it does for a program that starts another.
 */
export function readArguments(words: readonly Word[], valued: readonly string[], inOrder = false): Arguments {
  const options: Option[] = [];
  const operands: Word[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as Word;
    const prefix = prefixOf(word);
    if (word.literal === '--') return { options, operands: operands.concat(words.slice(at + 1)) };
    if (prefix.length < 2 || prefix[0] !== '-') {
      if (inOrder) return { options, operands: words.slice(at) };
      operands.push(word);
    } else if (prefix[1] === '-' || valued.includes(prefix)) {
      const equals = prefix.indexOf('=');
      if (equals !== -1) options.push({ name: prefix.slice(0, equals), value: dropPrefix(word, equals + 1) });
      else if (word.literal === undefined) options.push({ name: prefix, value: dropPrefix(word, prefix.length) });
      else options.push({ name: prefix, value: valued.includes(prefix) ? words[++at] : undefined });
    } else {
      for (let letter = 1; letter < prefix.length; letter++) {
        const name = `-${prefix[letter]}`;
        if (valued.includes(name)) {
          const rest = dropPrefix(word, letter + 1);
          options.push({ name, value: rest.parts.length > 0 ? rest : words[++at] });
          break;
        }
        options.push({ name });
      }
    }
  }
  return { options, operands };
}
