/**
 * A form spells one way that a credential looks: literal text, `(this|that)` choices, and fields such as `{a36}` or
 * `{u20,80}` that name an alphabet and a length. `{uuid}` stands for the five hexadecimal groups.
 */
export type Forms = Readonly<Record<string, string>>;

const ALPHABETS: Readonly<Record<string, string>> = {
  a: '[A-Za-z0-9]',
  A: '[1-9A-HJ-NP-Za-km-z]',
  b: '[A-Za-z0-9+/]',
  d: '[0-9]',
  h: '[0-9a-fA-F]',
  l: '[a-z0-9]',
  p: '[\\w+/=.%~-]',
  s: '[\\w.~-]',
  t: '[\\w.=-]',
  T: '[A-Z2-7]',
  u: '[\\w-]',
  U: '[A-Z0-9]',
  w: '\\w',
  z: '[A-Za-z]',
};

const FIELD = /\{(\w)(\d+)(?:,(\d+))?\}/g;
const ANY_FIELD = /\{[^}]*\}/;

interface Field {
  /** A character class. */
  alphabet: string;
  min: number;
  max: number;
}

export type Part = string | Field;

/** One form for each choice in a space-separated list of forms. */
export function expand(forms: string): string[] {
  const expanded: string[] = [];
  for (const form of forms.split(' ')) addChoices(form, expanded);
  return expanded;
}

function addChoices(form: string, expanded: string[]): void {
  const open = form.indexOf('(');
  if (open < 0) {
    expanded.push(form);
    return;
  }
  const close = form.indexOf(')', open);
  for (const choice of form.slice(open + 1, close).split('|')) {
    addChoices(form.slice(0, open) + choice + form.slice(close + 1), expanded);
  }
}

export function partsOf(form: string): Part[] {
  const spelled = form.replaceAll('{uuid}', '{h8}-{h4}-{h4}-{h4}-{h12}');
  const parts: Part[] = [];
  let end = 0;
  for (const { 0: field, 1: letter = '', 2: min, 3: max = min, index } of spelled.matchAll(FIELD)) {
    parts.push(spelled.slice(end, index), { alphabet: ALPHABETS[letter] ?? '', min: Number(min), max: Number(max) });
    end = index + field.length;
  }
  return [...parts, spelled.slice(end)].filter((part) => part !== '');
}

/** The form's longest literal, which is the rarest in other text. */
export function anchorOf(form: string): string {
  let longest = '';
  for (const literal of form.split(ANY_FIELD)) if (literal.length > longest.length) longest = literal;
  return longest;
}

/** Regular expression source that captures each field. */
export function sourceOf(parts: readonly Part[]): string {
  return parts
    .map((part) =>
      typeof part === 'string' ? part.replace(/[^\w-]/g, '\\$&') : `(${part.alphabet}{${part.min},${part.max}})`,
    )
    .join('');
}
