const STAND_IN_WORDS =
  /example|sample|placeholder|redacted|changeme|replace|insert|dummy|fake|mock|test|demo|your|this|real|just|only|value|not|for|here|goes|secret|token|passw(?:or)?d|pass|key|api|invalid|foo|bar|baz|qwerty(?:uiop)?|asdf(?:ghjkl)?|zxcvbnm|dead|beef|cafe|babe|(?<![a-z0-9])(?:my|a|an|is|it|to|of|do|no|the|db)(?![a-z0-9])|[^a-z0-9+/]/g;

/** Four or more capitalised words in a row, each with a vowel. */
const CAMEL_CASE = /(?:[AEIOU][a-z]{1,12}|[A-Z][a-z]{0,3}[aeiouy][a-z]{0,12}){4,64}/g;

/** For each letter from a to z, the letters that often follow it in English words and identifiers. */
const FOLLOWERS = (
  'bcdgiklmnprstuvy aeiloruy acehiklortu adeiou acdeflmnpqrstvwx aefiloru aehilnru aeiotu abcdefglmnoprstvz eos ' +
  'aei adeilostuy abeimopu acdefgiostuv bcdfgjklmnoprstuvw aeiloprtu u acdegikmnorstuvy acehiopstuy aehiorstuy ' +
  'abceilmnprst aei aehior ept op ae'
).split(' ');

/** Marks each stretch in which `continues` holds `steps` times running, with the `lead` characters that start it. */
function markRuns(marks: Uint8Array, lead: number, steps: number, continues: (index: number) => boolean): void {
  let run = 0;
  for (let index = lead; index < marks.length; index++) {
    run = continues(index) ? run + 1 : 0;
    if (run === steps) marks.fill(1, index + 1 - steps - lead, index);
    if (run >= steps) marks[index] = 1;
  }
}

function continuesWord(value: string, lower: string, index: number): boolean {
  const isCapital = (at: number): boolean => value[at] !== lower[at];
  const caseFits = isCapital(index)
    ? isCapital(index - 1)
    : !(index > 1 && isCapital(index - 1) && isCapital(index - 2));
  return caseFits && (FOLLOWERS[lower.charCodeAt(index - 1) - 97]?.includes(lower.charAt(index)) ?? false);
}

/** How many characters are left without the words, repeats and sequences that people type in place of a secret. */
export function unpredictableLength(value: string): number {
  const lower = value.toLowerCase();
  const marks = new Uint8Array(value.length);
  const step = (index: number, stride: number): number => lower.charCodeAt(index) - lower.charCodeAt(index - stride);
  for (const { 0: word, index } of [...lower.matchAll(STAND_IN_WORDS), ...value.matchAll(CAMEL_CASE)]) {
    marks.fill(1, index, index + word.length);
  }
  for (const size of [0, 1, -1]) markRuns(marks, 1, 2, (index) => step(index, 1) === size);
  // Interleaved sequences: a1b2c3, aAbBcC, ab1cd2ef3.
  markRuns(marks, 2, 3, (index) => step(index, 2) === 1);
  markRuns(marks, 3, 4, (index) => step(index, 3) === 1 || step(index, 3) === 2);
  markRuns(marks, 1, 3, (index) => continuesWord(value, lower, index));
  const seen = new Set<string>();
  for (let index = 0; index + 4 <= lower.length; index++) {
    const piece = lower.slice(index, index + 4);
    if (seen.has(piece)) marks.fill(1, index, index + 4);
    seen.add(piece);
  }
  return marks.reduce((left, mark) => left - mark, value.length);
}

/** Judging a value costs about this many times what reading it does. */
export const JUDGING_COST = 32;
const JUDGED_LENGTH = 512;
const OPENING = 32;

export function looksRandom(value: string): boolean {
  // A random opening is a secret, whatever pads it.
  if (value.length > OPENING && unpredictableLength(value.slice(0, OPENING)) >= 0.8 * OPENING) return true;
  const judged = value.slice(0, JUDGED_LENGTH);
  return unpredictableLength(judged) >= Math.min(0.42 * judged.length, 24 + judged.length / 8);
}

/** Pieces of the values that vendors print in their documentation and build into their emulators. */
const DOCUMENTED =
  /EXAMPLE(?:KEY|\d{1,2})?$|wJalrXUtnFEMI|16C7e42F292c6912|1B4a2e77838347a|4eC39HqLyjWDarjt|BQokikJOvBiI2HlW|26PHem9AhJZvU623|Eby8vdM02xNOcqFl|C2y6yDjf5\/R\+ob0N|HdqTcvCH1vGWJxfS|DaGmWKa4JsXZ-HjG|SflKxwRJSMeKKF2Q|dBjftJeZ4CVP-mB9|ngeVfQFYQlKU0ufo|GFPYYSFPL7W6RNLD|iNValIdInValiDinv/;

export function isPlaceholder(value: string): boolean {
  return DOCUMENTED.test(value) || !looksRandom(value);
}

const DEFAULT_PASSWORDS =
  /root|admin|user|guest|postgres|mysql|mongo|redis|oracle|tiger|default|change_?it|local|super|some|new|old|word|pwd|my|x{3,}|123\d*/g;

/** Whether a short text is made of the words that examples and default settings use for a password. */
export function isStandIn(value: string): boolean {
  return (
    value
      .toLowerCase()
      .replace(/passw(?:or)?d/g, '')
      .replace(DEFAULT_PASSWORDS, ' ')
      .replace(STAND_IN_WORDS, '').length < 4
  );
}
