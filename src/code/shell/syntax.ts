/** Offsets count UTF-16 units of the text that was given to `readShell`, also inside substitutions and `sh -c`. */
export interface Span {
  start: number;
  end: number;
}

/** Literal text, without its quotes and escapes. */
interface Text extends Span {
  kind: 'text';
  value: string;
  quoted: boolean;
}

/** An unquoted `*`, `?`, `[a-z]` or `{a,b}`, as written. */
interface Pattern extends Span {
  kind: 'pattern';
  value: string;
}

/** `$NAME`, `$1`, or `${NAME:-word}` with its operator and the words in its braces. */
interface Variable extends Span {
  kind: 'variable';
  name: string;
  quoted: boolean;
  operator?: string;
  operands: Word[];
}

/** `$(…)` and backticks give a script's output, `<(…)` and `>(…)` a path to or from it, and `$((…))` a number. */
interface Substitution extends Span {
  kind: 'substitution';
  form: '$(' | '<(' | '>(' | '$((';
  quoted: boolean;
  body: Statement[];
}

export type Part = Text | Pattern | Variable | Substitution;

export interface Word extends Span {
  parts: Part[];
  /** The word's value, when it is all literal text. A leading `~` is left as it is. */
  literal: string | undefined;
}

export interface Assignment extends Span {
  name: string;
  /** One word, or the elements of an array. */
  values: Word[];
  /** `+=`, or an assignment to one element. */
  appends: boolean;
  /** Tells `a=($list)` from `a=$list`. */
  isArray?: boolean;
}

export interface Redirect extends Span {
  /** `<<` stands for `<<-` too. */
  operator: '>' | '>>' | '<' | '<>' | '<&' | '>&' | '>|' | '&>' | '&>>' | '<<' | '<<<';
  descriptor?: number;
  /** The path or the descriptor. For `<<` and `<<<`, the text that the command reads. */
  target: Word;
}

export interface Command extends Span {
  kind: 'command';
  /** Those before the program's name, and those that `export`, `local` and their kin declare. */
  assignments: Assignment[];
  /** The program's name and its arguments. A bare assignment has none. */
  words: Word[];
  redirects: Redirect[];
}

interface Pipeline extends Span {
  kind: 'pipeline';
  stages: Statement[];
}

/** Statements joined by `&&` and `||`, or one that `&` sends to the background. An operator follows its item. */
export interface List extends Span {
  kind: 'list';
  items: Statement[];
  operators: ('&&' | '||' | '&')[];
}

export interface Block extends Span {
  kind: 'block';
  /** `test` is `[[ … ]]` or `(( … ))`. */
  form: 'subshell' | 'group' | 'if' | 'while' | 'for' | 'case' | 'test';
  /** The variable of a `for`. */
  variable?: string;
  /** What a `for` walks through, a `case` looks at or a test compares. */
  words: Word[];
  /** The conditions and the branches, in the order written. */
  body: Statement[];
  redirects: Redirect[];
}

interface FunctionDefinition extends Span {
  kind: 'function';
  name: string;
  body: Statement[];
}

export type Statement = Command | Pipeline | List | Block | FunctionDefinition;

export interface Script {
  body: Statement[];
  /** Syntax errors. The statements around them are still read. */
  errors: { message: string; offset: number }[];
}
