// The shell's expansion of a word: variables, substitutions, braces, splitting and globs.
import type { Part, Statement, Word } from '../../code/shell/syntax.ts';
import { homeOf } from '../../config/hook-files.ts';
import { LimitReached } from '../../text/budget.ts';
import { type Content, INEXACT, type Piece, stringOf, text, unknown } from './content.ts';
import { expandGlob, literally } from './glob.ts';
import type { Shell } from './shell.ts';

const MAX_ALTERNATIVES = 1000;

type Expansion = Extract<Part, { kind: 'variable' | 'substitution' }>;

/** One argument in the making, and the same as a glob. */
class Field {
  readonly pieces: Piece[] = [];
  readonly #runs: [text: string, isPattern: boolean][] = [];
  isGlob = false;

  get glob(): string {
    return this.#runs.map(([run, isPattern]) => (isPattern ? run : literally(run))).join('');
  }

  add(piece: Piece, isPattern = false): void {
    const last = this.pieces.at(-1);
    if (piece.kind === 'text' && last?.kind === 'text' && !piece.variable && !last.variable) {
      this.pieces[this.pieces.length - 1] = { kind: 'text', text: last.text + piece.text };
    } else this.pieces.push(piece);
    if (piece.kind !== 'text') return;
    this.#runs.push([piece.text, isPattern]);
    this.isGlob ||= isPattern && /[*?[(]/.test(piece.text);
  }
}

/** `a{b,c}` is two words. A range or a nested list is left for `Expander` to call unknown. */
function alternativesOf(parts: readonly Part[]): Part[][] {
  return parts.reduce<Part[][]>(
    (words, part) => {
      const list = part.kind === 'pattern' ? /^\{([^{}$"'`\\]*,[^{}$"'`\\]*)\}$/.exec(part.value)?.[1] : undefined;
      const options = list?.split(',').map((value): Part => ({ ...part, kind: 'pattern', value })) ?? [part];
      if (words.length * options.length > MAX_ALTERNATIVES) throw new LimitReached('its braces make too many words');
      if (options.length > 1) return words.flatMap((word) => options.map((option) => [...word, option]));
      for (const word of words) word.push(part);
      return words;
    },
    [[]],
  );
}

export class Expander {
  readonly #shell: Shell;
  readonly #outputOf: (body: readonly Statement[], stdin?: Content) => Content;

  /** `outputOf` walks a substitution's commands in a subshell. */
  constructor(shell: Shell, outputOf: (body: readonly Statement[], stdin?: Content) => Content) {
    this.#shell = shell;
    this.#outputOf = outputOf;
  }

  /** A word that is neither split nor globbed: an assigned value, a redirection's target or a here-document. */
  single({ parts }: Word): Content {
    const field = new Field();
    for (const part of this.#withHome(parts)) {
      const values = part.kind === 'text' || part.kind === 'pattern' ? [text(part.value)] : this.#valuesOf(part);
      for (const piece of values.flatMap((value, at) => (at > 0 ? [...text(' '), ...value] : value))) field.add(piece);
    }
    return field.pieces;
  }

  /** The arguments that a word becomes. */
  fields({ parts }: Word): Content[] {
    return alternativesOf(parts).flatMap((word) =>
      this.#split(this.#withHome(word)).flatMap((field) => this.#globbed(field)),
    );
  }

  #withHome(parts: readonly Part[]): readonly Part[] {
    const [first, ...rest] = parts;
    if (first?.kind !== 'text' || first.quoted || !/^~(?:\/|$)/.test(first.value)) return parts;
    return [{ ...first, value: homeOf(this.#shell.env) + first.value.slice(1) }, ...rest];
  }

  #split(parts: readonly Part[]): Field[] {
    const fields = [new Field()];
    let isEmptyList = false;
    const add = (piece: Piece, isPattern = false): void => fields.at(-1)?.add(piece, isPattern);
    for (const part of parts) {
      if (part.kind === 'pattern' && /^\{.*(?:,|\.\.)/s.test(part.value))
        add(unknown(`the braces ${part.value}`)[0] as Piece);
      else if (part.kind === 'text' || part.kind === 'pattern')
        add({ kind: 'text', text: part.value }, part.kind === 'pattern');
      else {
        const values = this.#valuesOf(part);
        isEmptyList = values.length === 0;
        for (const [at, value] of values.entries()) {
          if (at > 0) fields.push(new Field());
          const isOpaque = value.some((piece) => piece.kind === 'unset' || (piece.kind === 'text' && piece.variable));
          const words = part.quoted || isOpaque ? undefined : stringOf(value)?.trimEnd().split(/\s+/);
          if (!words) for (const piece of value) add(piece);
          for (const [index, word] of words?.entries() ?? []) {
            if (index > 0) fields.push(new Field());
            if (word !== '') add({ kind: 'text', text: word }, /[*?]/.test(word));
          }
        }
      }
    }
    const isVanishing = (piece: Piece): boolean => piece.kind === 'unset' && /^[@*\d]/.test(piece.name);
    const isEmptyQuote = !isEmptyList && parts.every((part) => part.kind !== 'pattern' && part.quoted);
    return fields.filter(({ pieces }) => (pieces.length === 0 ? isEmptyQuote : !pieces.every(isVanishing)));
  }

  #globbed(field: Field): Content[] {
    const shell = this.#shell;
    if (!field.isGlob) return [field.pieces];
    const { pieces, glob } = field;
    const cwd = glob.startsWith('/') ? '/' : shell.scope.cwd;
    if (cwd === undefined || pieces.some(({ kind }) => kind !== 'text' && kind !== 'unset')) return [pieces];
    return expandGlob(glob, cwd, shell).map(text);
  }

  #valuesOf(part: Expansion): Content[] {
    const shell = this.#shell;
    if (part.kind === 'variable') return this.#variable(part);
    const output = this.#outputOf(part.body, part.form === '>(' ? unknown('a process substitution') : undefined);
    if (part.form === '$((' || part.form === '>(') return [[INEXACT]];
    if (part.form === '<(') {
      const path = `/dev/fd/${63 + shell.written.size}`;
      shell.write(path, output, 'a process substitution');
      return [text(path)];
    }
    const last = output.at(-1);
    return [last?.kind === 'text' ? [...output.slice(0, -1), { ...last, text: last.text.trimEnd() }] : output];
  }

  #variable({ name, operator, operands }: Extract<Part, { kind: 'variable' }>): Content[] {
    const hole = this.#shell.hole(name);
    if (hole) return [[hole]];
    const values = this.#shell.variable(name);
    for (const value of values) this.#shell.spend(value);
    const isIndex = ({ literal }: Word): boolean => literal === '@' || literal === '*';
    const others = operands.filter((word) => !isIndex(word)).map((word) => this.single(word));
    if (operator === undefined && others.length === 0) return values;
    const value = stringOf(values.flat());
    if (value !== undefined && /^:?[-=?]$/.test(operator ?? '')) return value === '' ? [others.flat()] : values;
    if (value !== undefined && /^:?\+$/.test(operator ?? '')) return [value === '' ? [] : others.flat()];
    if (operator === '!') return [value === undefined ? unknown(`\${!${name}}`) : this.#shell.variable(value).flat()];
    // A part of the value, or the value with something replaced.
    return [[...values.flat(), INEXACT, ...others.flat()]];
  }
}
