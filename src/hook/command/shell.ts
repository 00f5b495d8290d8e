import { dirname, resolve } from 'node:path';
import type { Word } from '../../code/shell/syntax.ts';
import { LimitReached } from '../../text/budget.ts';
import { type Content, INEXACT, type Piece, statOf, stringOf, unknown } from './content.ts';
import type { Publication, Upload, Work } from './publication.ts';

/**
 * @limit Text that one command line expands to, with its loops unrolled | If it may publish, it is refused.
 * A variable that doubles itself in a loop would otherwise fill the memory.
 */
const MAX_EXPANDED_BYTES = 64 * 1024 * 1024;
const PIECE_COST = 128;
const COMMAND_COST = 2048;
const STDIN = /^(?:-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/;

/** What a subshell copies. */
export interface Scope {
  /** Undefined once only running something would tell. */
  cwd: string | undefined;
  /** An array has several values. */
  variables: Map<string, Content[]>;
}

/** A command with its words expanded. */
export interface Call {
  program: string;
  args: Word[];
  stdin: Content;
  shell: Shell;
}

/** Stands in for the shell that would run a command line, and keeps what each part of it would have done. */
export class Shell {
  readonly env: Readonly<Record<string, string | undefined>>;
  scope: Scope;
  /** Files that the line writes, by absolute path. A removed one has `undefined`. */
  written = new Map<string, Content | undefined>();
  readonly folders = new Set<string>();
  /** A command that may have changed any file. */
  changedFiles: string | undefined;
  /** A git command that has put other commits' files into the work tree. */
  movedFiles: string | undefined;
  /** A command that may have set any variable. */
  sourced: string | undefined;
  readonly work = new Map<string, Work>();
  readonly publications: Publication[] = [];
  /** Every path that the line may write, and other things that it does to the guard. */
  readonly touched = new Set<string>();
  readonly tampering = new Set<string>();
  /** Pieces that are not text travel through the argument parser as variables with these numbers for names. */
  readonly #holes: Piece[] = [];
  #spent = 0;

  constructor(cwd: string, env: Shell['env']) {
    this.scope = { cwd, variables: new Map() };
    this.env = env;
  }

  /** Pays for one more command, or for making this content. */
  spend(content?: Content): void {
    if (!content) this.#spent += COMMAND_COST;
    for (const piece of content ?? []) this.#spent += PIECE_COST + (piece.kind === 'text' ? piece.text.length : 0);
    if (this.#spent > MAX_EXPANDED_BYTES) throw new LimitReached('it expands to too many commands or too much text');
  }

  wordOf(content: Content): Word {
    const span = { start: 0, end: 0 };
    const parts = content.map((piece): Word['parts'][number] =>
      piece.kind === 'text' && !piece.variable
        ? { kind: 'text', value: piece.text, quoted: true, ...span }
        : { kind: 'variable', name: `#${this.#holes.push(piece) - 1}`, quoted: true, operands: [], ...span },
    );
    const isText = parts.every(({ kind }) => kind === 'text');
    return { parts, literal: isText ? stringOf(content) : undefined, ...span };
  }

  hole(name: string): Piece | undefined {
    return /^#\d+$/.test(name) ? this.#holes[Number(name.slice(1))] : undefined;
  }

  /** For a word that is already expanded. */
  contentOf(word: Word | undefined): Content {
    return (word?.parts ?? []).flatMap((part): Piece | Piece[] =>
      part.kind === 'text' ? { kind: 'text', text: part.value } : ('name' in part && this.hole(part.name)) || [],
    );
  }

  stringOf(word: Word | undefined): string | undefined {
    return word && stringOf(this.contentOf(word));
  }

  variable(name: string): Content[] {
    const own = this.scope.variables.get(name);
    if (own) return own;
    if (name === 'PWD') return [this.scope.cwd ? [{ kind: 'text', text: this.scope.cwd }] : [INEXACT]];
    if (/^(?:[?$!#-]|RANDOM|SECONDS|LINENO|E?UID|EPOCH\w+)$/.test(name)) return [[INEXACT]];
    if (this.sourced && name !== 'HOME') return [unknown(`$${name}, which ${this.sourced} may set`)];
    const value = this.env[name];
    if (value === undefined) return [[{ kind: 'unset', name }]];
    return [[{ kind: 'text', text: value, variable: SECRET_NAME.test(name) ? name : undefined }]];
  }

  /** Sets `$@`, `$1` and so on. */
  setParameters(values: Content[]): void {
    const { variables } = this.scope;
    for (const name of ['@', '*']) variables.set(name, values);
    for (let number = 1; number <= 9; number++) variables.set(String(number), [values[number - 1] ?? []]);
  }

  pathOf(name: string | undefined): string | undefined {
    const base = name?.startsWith('/') ? '/' : this.scope.cwd;
    return name === undefined || base === undefined ? undefined : resolve(base, name);
  }

  isFolder(path: string): boolean {
    return this.folders.has(path) || statOf(path)?.isDirectory() === true;
  }

  /** What the file that a word names would hold by now. One that does not exist holds nothing. */
  read(name: Content, stdin: Content = []): Content {
    const given = stringOf(name);
    if (given === undefined) return unknown('a file whose name is not known yet');
    if (STDIN.test(given)) return stdin;
    const path = this.pathOf(given);
    if (path === undefined) return unknown(`${given}, in a folder that is not known yet`);
    if (given === '' || path === '/dev/null') return [];
    const own = this.written.get(path);
    this.spend(own);
    if (this.written.has(path)) return own ?? [];
    const changer = this.changedFiles ?? this.movedFiles;
    if (changer) return unknown(`${given}, which ${changer} may change first`);
    const inside = [...this.written].flatMap(([file, content]) => (file.startsWith(`${path}/`) ? (content ?? []) : []));
    return [...inside, ...(statOf(path) ? [{ kind: 'file', path } as const] : [])];
  }

  /** `content` is undefined for a removal. */
  write(name: string | undefined, content: Content | undefined, writer: string): void {
    const path = this.pathOf(name);
    if (path === undefined) this.mayChangeFiles(writer);
    else if (!path.startsWith('/dev/') || path.startsWith('/dev/fd/')) {
      this.written.set(path, content);
      this.touched.add(path);
      if (content) this.folders.add(dirname(path));
    }
  }

  mayChangeFiles(program: string): void {
    this.changedFiles ??= program;
    // A new map, since what was staged earlier keeps the old one.
    this.written = new Map([...this.written].filter(([path]) => path.startsWith('/dev/fd/')));
  }

  publish(
    label: string,
    content: Content,
    role: Upload['role'],
    more: Pick<Upload, 'ignored' | 'logsInAt'> = {},
  ): void {
    if (content.length > 0) this.publications.push({ kind: 'content', label, content, role, ...more });
  }
}

export const SECRET_NAME = /(?:^|_)(?:token|secret|password|passwd|pat|credentials?|(?:api|access|private)_?key)$/i;
