import confusablesJson from 'unhomoglyph/data.json?raw';

const INVISIBLE = String.raw`\p{Default_Ignorable_Code_Point}\p{Cf}`;

/** A character that shows as nothing. */
export const INVISIBLE_CHARACTER: RegExp = new RegExp(`[${INVISIBLE}]`, 'u');

const JOINING_LETTER = String.raw`(?![\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{sc=Han}${INVISIBLE}])[\p{L}\p{M}]`;
const FLAG_TAGS = ['gbeng', 'gbsct', 'gbwls'].map((region) =>
  String.fromCodePoint(...[...`${region}\x7f`].map((letter) => 0xe0000 + letter.charCodeAt(0))),
);

/** Invisible characters where writing needs them: inside emoji, between joining letters, after an ideograph. */
const NEEDED = [
  String.raw`\u{1f3f4}(?:${FLAG_TAGS.join('|')})`,
  String.raw`(?<=\p{Extended_Pictographic})[\ufe0e\ufe0f]`,
  String.raw`(?<=[\d#*])\ufe0f(?=\u20e3)`,
  String.raw`(?<=\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?)\u200d(?=\p{Extended_Pictographic})`,
  String.raw`(?<=${JOINING_LETTER})[\u200c\u200d\u180b-\u180f]`,
  String.raw`(?<=\p{Ideographic})[\ufe00-\ufe02\u{e0100}-\u{e011f}]`,
  // Format characters that do show: Arabic and Syriac number and verse signs.
  String.raw`[\u0600-\u0605\u06dd\u070f\u0890\u0891\u08e2]`,
].join('|');

let neededOrInvisible: RegExp | undefined;

/** Removes what a reader cannot see, but keeps the joiners and selectors that emoji and some scripts need. */
export function stripInvisible(text: string): string {
  if (!/[^\p{ASCII}]/u.test(text)) return text;
  neededOrInvisible ??= new RegExp(String.raw`(?=[\u{1f3f4}${INVISIBLE}])(?:(${NEEDED})|[${INVISIBLE}])`, 'gu');
  return text.replace(neededOrInvisible, '$1');
}

/** Unicode's table leads several Cyrillic and Greek letters only as far as these small capitals. */
const SMALL_CAPITALS = 'ᴀʙᴄᴅᴇꜰɢʜɪᴊĸʟʍɴᴏᴘꞯʀꜱᴛᴜᴠᴡxʏᴢ';
const PRINTABLE_ASCII = /^[ -~]+$/;

let confusables: Record<string, string | undefined> | undefined;

/** The ASCII that a non-ASCII character can pass for. */
export function asciiLookalike(character: string): string | undefined {
  const compatible = character.normalize('NFKC');
  if (PRINTABLE_ASCII.test(compatible)) return compatible;
  // tsx, which runs the benchmarks, ignores `?raw` for JSON and gives the table already parsed.
  confusables ??= (typeof confusablesJson === 'string' ? JSON.parse(confusablesJson) : confusablesJson) as Record<
    string,
    string
  >;
  const skeleton = confusables[character] ?? character;
  const smallCapital = skeleton.length === 1 ? SMALL_CAPITALS.indexOf(skeleton) : -1;
  if (smallCapital >= 0 && skeleton !== 'x') return String.fromCharCode(0x61 + smallCapital);
  // The table merges I, l and 1, and O and 0, and spells m as rn; a token needs them apart.
  if (skeleton === 'l') return /\p{Lu}/u.test(character) ? 'I' : /\p{Nd}/u.test(character) ? '1' : 'l';
  if (/^o$/i.test(skeleton) && /\p{Nd}/u.test(character)) return '0';
  if (skeleton === 'rn') return 'm';
  return PRINTABLE_ASCII.test(skeleton) ? skeleton : undefined;
}

/** For matching only: it garbles ordinary Cyrillic and Greek. */
export function foldLookalikes(text: string): string {
  return text.replace(/[^\p{ASCII}]/gu, (character) => asciiLookalike(character) ?? character);
}
