import type { Window } from './window.ts';

// The rules also see hunks, logs and quotations, where no parser applies. So these patterns say only what can stand between a
// name and its value.
const NAME = String.raw`([\w.-]{3,40})`;
const SCHEME = '(?:Bearer |Basic |Bot |[Tt]oken )?';
const VALUE = String.raw`${SCHEME}([\w+/!#$%*@^~-][\w+/=.:|!#$%*@^~-]{7,1023})`;
const QUOTE = String.raw`\\{0,3}["'\x60]`;
/** What ends a name: its quotes, and the brackets of `env["NAME"]` or `getenv("NAME")`. */
const CLOSE = String.raw`[\\"'\x60\])}]{0,4}`;
const BLANK = String.raw`[ \t]{0,40}`;
/** Blank space with at most one line break, real or written as an escape, and a quotation's or a comment's mark. */
const SPACE = String.raw`${BLANK}(?:\\?(?:\r?\n|\\n)(?:[>#+]|//)?${BLANK})?`;
const NEXT_LINE = String.raw`${BLANK}(?:\r?\n|\\n)[>+]?${BLANK}`;
/** The opening of a string in source code, with its prefix or the call that wraps it. */
const STRING = String.raw`(?:(?:new )?[\w.:[\]]{0,40}\(${SPACE})?[@bruL]?(?:${QUOTE}){1,3}`;
const VALUE_FIELD = '(?:[Pp]arameter|[Ss]tring|[Ss]ecret|[Dd]efault)?_?(?:[Vv]alue|[Dd]efault|VALUE)';
/** A field such as `type: string` between the name and the value. It does not start another entry. */
const OTHER_FIELD = String.raw`(?:${QUOTE})?(?:[Tt]ype|[Dd]escription|[Ss]ensitive|secure|masked|enabled)(?:${QUOTE})?${BLANK}[:=][^\n]{1,120}?,?${SPACE}`;

/** `NAME=value`, `"name": "value"`, `<name>value`, "the name is value" and their kin. */
const SAME_LINE = String.raw`(?:[\\"'\x60\]*]{0,3}[ \t]{0,24}(?:: ?(?:str|string|&str) ?=|[:?]?=>?|:|,(?= ?["'])|\((?=["'])|>| is:?|" value=)[ \t*]{0,24}[\\"'\x60]{0,2}|[ \t]{1,8}["'\x60]?)`;

const APART = {
  'a name field and a value field': String.raw`${CLOSE}${BLANK}[,{]?${SPACE}(?:${OTHER_FIELD}){0,3}(?:${QUOTE}|--|\w+:)?${VALUE_FIELD}(?:${QUOTE})?${BLANK}(?:=>?|:(?: [>|][-+]?)?| )${SPACE}(?:${QUOTE})?`,
  'typed, wrapped by a formatter, or both': String.raw`${CLOSE}(?:\[\]|:? [\w&' .[\]|?]{1,32}?)?${BLANK}(?:[:?]?=>?|<-|[:,])${SPACE}${STRING}(?:${NEXT_LINE})?`,
  'a YAML scalar on the next line': `${CLOSE}:(?: [>|][-+]?| &[\\w-]+| !![a-z]+)?(?:${NEXT_LINE}| )(?![\\w.-]{1,200}:\\s)`,
  'the element of an XML property list': `</(?:key|[Nn]ame)>${SPACE}<(?:string|data|[Vv]alue)>${SPACE}`,
  'the text of an XML element': String.raw`(?:${QUOTE}[^<>\n]{0,80})?>${SPACE}(?:<value>|<!\[CDATA\[)?`,
  'a default in code': String.raw`${CLOSE}(?:${BLANK}[:=]${SPACE}[\w.$:]{1,60}(?:[[(][^\s()[\]]{1,60}[\])])?)?${SPACE}(?:\|\||\?[?:]|or |\| ?default ?\(?|\.(?:unwrap_or|orElse|getOrElse)(?:_else)?\((?:\|_\| )?|\{ )${SPACE}${STRING}`,
  'a default in the shell': ':[-=]',
  'a cell of a table': String.raw`${CLOSE}(?:${BLANK}\|${BLANK}|[,;])(?:${QUOTE})?`,
  'the argument of a flag': `${CLOSE} (?:--body|-b) (?:${QUOTE})?`,
};

const ON_ONE_LINE = new RegExp(`${NAME}${SAME_LINE}${VALUE}`, 'y');
const FURTHER = new RegExp(
  `(?=${NAME})\\1(?:${Object.values(APART).join('|')})${SCHEME}((?![-=])[\\w+/!#$%*@^~-][\\w+/=.:|!#$%*@^~-]{13,1023})`,
  'y',
);
/** A generated password has symbols that no bare value has, and then stands in quotes. */
const QUOTED = new RegExp(
  String.raw`${NAME}${CLOSE}${BLANK}(?:[:?]?=>?|[:,])${SPACE}(["'])((?:(?!\2)[ -~]){10,200})\2`,
  'y',
);
/** `value:` first and `name:` second, in one entry of a list. */
const VALUE_FIRST = new RegExp(
  String.raw`(?<=(?:- |\{\s{0,40})"?${VALUE_FIELD}"?: ?["']?([\w+/=.~-]{14,200})["']?,?${SPACE}"?(?:name|key)"?: ?["']?[\w.-]{0,48})${NAME}`,
  'dy',
);

export interface Assignment {
  /** The name, from the credential word on. */
  name: string;
  value: string;
  /** Where the value starts in the window. */
  start: number;
}

function ending(window: Window, pattern: RegExp, quoted = 0): Assignment | undefined {
  const found = window.match(pattern, window.at);
  const [name, value] = [found?.[1], found?.at(-1)];
  if (!found || name === undefined || value === undefined) return undefined;
  return { name, value, start: window.at + found[0].length - value.length - quoted };
}

/** The bare value on the name's own line. */
export const valueOnLine = (window: Window): Assignment | undefined => ending(window, ON_ONE_LINE);

/** The whole of a quoted value, whatever symbols it holds. */
export const quotedValue = (window: Window): Assignment | undefined => ending(window, QUOTED, 1);

/** The value that a format or a formatter has put further from its name. */
export function valueApart(window: Window): Assignment | undefined {
  const after = ending(window, FURTHER);
  if (after) return after;
  const found = window.match(VALUE_FIRST, window.at);
  const [value, name, start] = [found?.[1], found?.[2], found?.indices?.[1]?.[0]];
  return value === undefined || name === undefined || start === undefined ? undefined : { name, value, start };
}
