import { posix } from 'node:path';
import { fromByteString } from '../../text/byte-string.ts';
import type { FileIdentity } from '../file-change.ts';

const NO_FILE = '/dev/null';
const FIELD =
  /^(index|---|\+\+\+|(?:new file |deleted file |old |new )?mode|(?:rename|copy) (?:from|to|old|new)|(?:dis)?similarity index) (.*)$/s;
const INDEX = /^([0-9a-f,]{1,1000})\.\.([0-9a-f]{1,64})(?: ([0-7]{1,7}))?$/;
const ONLY_NUMBERS = /^(?:index [0-9a-f,. ]*|[a-z ]*(?:mode|index) [\d,.%]*|... \/dev\/null)$/;
const MAX_LINES = 100;
const QUOTED = /^"((?:[^"\\]|\\.)*)"/s;
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };
/** The start of the empty blob's name under SHA-1 and SHA-256, or no blob at all. */
const NO_CONTENT = /^(?:0+$|e69d|473a)/;

/** A name as git quotes it, from a Latin-1 view of its bytes. */
function decodeName(written: string): string {
  const quoted = written[0] === '"' ? QUOTED.exec(written)?.[1] : undefined;
  const name =
    quoted?.replace(/\\([0-3][0-7]{2}|.)/gs, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    ) ?? written;
  return fromByteString(name);
}

/** The name on a `---` or `+++` line, without the time that diff(1) puts after it. */
function sideName(written: string): string {
  const name = written.includes('\t') ? written : written.replace(/ {1,99}$/, '');
  return decodeName(name.replace(/\t.*| \d{4}-\d\d-\d\d \d\d:\d\d:\d\d[\d. +-]{0,20}$/s, ''));
}

function withoutPrefix(name: string): string {
  return name.slice(name.indexOf('/') + 1);
}

/** Splits `a/NAME b/NAME`, where the name may hold spaces. */
function splitNames(names: string): [string, string] {
  const quoted = QUOTED.exec(names)?.[0].length ?? names.indexOf(' "');
  const middle = names.length >> 1;
  const prefixed = /^[^/]*\/(.*) [^/ ]*\/\1$/s;
  const same = names[middle] === ' ' || names.length > 500 ? undefined : prefixed.exec(names)?.[1];
  const gap = quoted > 0 ? quoted : same ? names.indexOf('/') + 1 + same.length : middle;
  const at = names[gap] === ' ' ? gap : names.lastIndexOf(' ');
  return [decodeName(names.slice(0, at)), decodeName(names.slice(at + 1))];
}

/** Git reads only the type and the owner's execute bit of a mode, so `120777` is a symlink too. */
function canonicalMode(written: string | undefined): string | undefined {
  const mode = Number.parseInt(written ?? '', 8);
  if (!mode) return undefined;
  const type = mode & 0o170000;
  if (type === 0o120000) return '120000';
  if (type === 0o160000) return '160000';
  return mode & 0o100 ? '100755' : '100644';
}

/** What the lines above a file's hunks say. */
export interface Header {
  readonly oldBlob: string | undefined;
  readonly newBlob: string | undefined;
  readonly merge: boolean;
  identify(commit: string | undefined): FileIdentity;
}

const USUAL =
  /diff --git a\/((?:\.?[\w@+-][\w.@+-]*\/)*[\w.@+-]+) b\/\1\n(?:(new|deleted) file mode (100644|100755)\n)?index ([0-9a-f]+)\.\.([0-9a-f]+)(?: (100644|100755))?\n--- (?:a\/\1|(\/dev\/null))\n\+\+\+ (?:b\/\1|(\/dev\/null))\n(?=@@ -\d)/y;

/** Nearly every header has one shape, and matching it whole is several times faster than going line by line. */
export class UsualHeader implements Header {
  readonly merge = false;
  readonly length: number;
  readonly oldBlob: string | undefined;
  readonly newBlob: string | undefined;
  readonly #match: RegExpExecArray;

  private constructor(match: RegExpExecArray) {
    this.#match = match;
    this.length = match[0].length;
    this.oldBlob = match[4];
    this.newBlob = match[5];
  }

  static at(text: string, start: number): UsualHeader | undefined {
    USUAL.lastIndex = start;
    const match = USUAL.exec(text);
    return match ? new UsualHeader(match) : undefined;
  }

  identify(commit: string | undefined): FileIdentity {
    const match = this.#match;
    const status = match[7] ? 'added' : match[8] ? 'deleted' : 'modified';
    const mode = match[3] ?? match[6];
    return {
      commit,
      path: match[1] as string,
      oldPath: undefined,
      status,
      mode: status === 'deleted' ? undefined : mode,
      oldMode: status === 'added' ? undefined : mode,
    };
  }
}

/** The lines that name a file, from `diff --git` or `---` to the first hunk. They arrive as Latin-1 without line endings. */
export class FileHeader implements Header {
  oldBlob: string | undefined;
  newBlob: string | undefined;
  readonly #names: string;
  readonly merge: boolean;
  readonly #lines: string[] = [];
  #status: FileIdentity['status'] = 'modified';
  #oldName: string | undefined;
  #newName: string | undefined;
  #movedFrom: string | undefined;
  #movedTo: string | undefined;
  #mode: string | undefined;
  #oldMode: string | undefined;

  /** `names` follows `diff --git`, or `diff --cc` in a merge. */
  constructor(names = '', merge = false) {
    this.#names = names;
    this.merge = merge;
  }

  /** Whether the line belonged to the header. */
  take(line: string): boolean {
    const [, field, value = ''] = FIELD.exec(line) ?? [];
    if (field === undefined || this.#lines.length === MAX_LINES) return false;
    this.#lines.push(line);
    if (field === 'index') this.#takeIndex(value);
    else if (field === '---') this.#oldName = sideName(value);
    else if (field === '+++') this.#newName = sideName(value);
    else if (field.endsWith('mode')) this.#takeMode(field, value);
    else if (/from|old/.test(field)) this.#movedFrom = decodeName(value);
    else if (!field.endsWith('index')) this.#movedTo = decodeName(value);
    return true;
  }

  /** Whether hunks or binary data must follow, so that a patch without them was cut off. */
  get promisesContent(): boolean {
    if (this.merge) return false;
    if (this.#lines.length % MAX_LINES === 0 || (this.#oldName ?? this.#newName) !== undefined) return true;
    return this.newBlob !== this.oldBlob && !NO_CONTENT.test(this.newBlob ?? '0');
  }

  identify(commit: string | undefined): FileIdentity {
    const status = this.#oldName === NO_FILE ? 'added' : this.#newName === NO_FILE ? 'deleted' : this.#status;
    const path = this.#movedTo ?? this.#pathOfNames();
    return {
      commit,
      path: /\/\/|(?:^|\/)\.\//.test(path) ? posix.normalize(path) : path,
      oldPath: this.#movedFrom,
      isCopy: this.#lines.some((line) => line.startsWith('copy ')) || undefined,
      status,
      mode: status === 'deleted' ? undefined : canonicalMode(this.#mode),
      oldMode: status === 'added' ? undefined : canonicalMode(this.#oldMode),
    };
  }

  /** The lines that say more than this file's names, modes and blobs. */
  strayText({ path, oldPath = path }: FileIdentity): string {
    const isName = (line: string, name: string): boolean => line.length <= name.length + 12 && line.endsWith(name);
    let stray = this.#names.length > path.length + oldPath.length + 5 ? `${this.#names}\n` : '';
    for (const line of this.#lines) {
      if (!isName(line, path) && !isName(line, oldPath) && !ONLY_NUMBERS.test(line)) stray += `${line}\n`;
    }
    return stray;
  }

  #takeIndex(value: string): void {
    const [, oldBlob, newBlob, mode] = INDEX.exec(value) ?? [];
    this.oldBlob = oldBlob;
    this.newBlob = newBlob;
    this.#mode ??= mode;
    this.#oldMode ??= mode;
  }

  #takeMode(field: string, value: string): void {
    if (field === 'new file mode') this.#status = 'added';
    if (field === 'deleted file mode') this.#status = 'deleted';
    if (field !== 'new mode' && field !== 'new file mode') this.#oldMode = value;
    if (field !== 'old mode' && field !== 'deleted file mode') this.#mode = value.split('..').at(-1);
  }

  #pathOfNames(): string {
    if (this.merge) return decodeName(this.#names);
    const [left, right] = this.#names ? splitNames(this.#names) : [this.#oldName, this.#newName];
    const name = [this.#newName, this.#oldName].find((side) => side && side !== NO_FILE) ?? right ?? '';
    const first = name.slice(0, name.indexOf('/') + 1);
    const unprefixed = left === NO_FILE || right === NO_FILE || (left?.startsWith(first) && right?.startsWith(first));
    // `git apply` drops the first folder whatever it is, so one that would hide a dot folder counts as a prefix.
    return unprefixed && !/^(?:[abciow]\/|[^/.][^/]*\/\.[^/]+\/)/.test(name) ? name : withoutPrefix(name);
  }
}
