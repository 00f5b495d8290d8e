/** One run of changed lines with its context. Lines keep their `+`, `-` or space, and have no line ending. */
export interface Hunk {
  oldStart: number;
  newStart: number;
  lines: string[];
}

/** What one commit does to one file. A plain file is a change that adds it. */
export interface FileChange {
  kind: 'file';
  commit?: string;
  path: string;
  /** The path before a rename or a copy. */
  oldPath?: string;
  /** The file at `oldPath` stays. */
  isCopy?: boolean;
  status: 'added' | 'modified' | 'deleted';
  /** Git's octal modes, where the input names them: `100755` is executable, `120000` a symlink, `160000` a submodule. */
  mode?: string;
  oldMode?: string;
  /** The file was read as it stands, as in a scan of a folder, and is no part of a change. */
  plain?: boolean;
  /** For a member of a container: the path of the outermost one. `path` is then like `a.tgz!package/package.json`. */
  container?: string;
  /** For a member: its path inside, by which the rules judge it. */
  innerPath?: string;
  /** Part of the net change of a range, so most of it repeats the commits. With `code`, only its flows are judged. */
  net?: true | 'code';
  /** Another reading of a file, or markup whose text comes separately. It is not counted, and a model does not get it. */
  rulesOnly?: boolean;
  /** A container whose members come separately. `added` holds only its names, comments and the like. */
  opened?: boolean;
  /** Data such as a picture. Text in UTF-16 and a script with a NUL in it are not binary. */
  binary: boolean;
  /**
   * The added lines without their `+`, or the new bytes of a binary file. A large file arrives as several changes whose
   * bytes overlap, so that nothing hides at a cut.
   */
  added: Buffer;
  /** The line of the new file that holds this byte of `added`. */
  lineAt(offset: number): number;
  hunks(): Hunk[];
  /** The whole file on both sides, where the change or its base can give it. A side that does not exist is empty. */
  versions(): Promise<{ before: string; after: string } | undefined>;
  /** The same content under another identity. */
  with(identity: Partial<FileIdentity>): FileChange;
}

export type FileIdentity = Omit<FileChange, 'kind' | 'binary' | 'added' | 'lineAt' | 'hunks' | 'versions' | 'with'>;

/** A commit's headers and message, decoded, or text of a patch that belongs to no file. */
interface CommitText {
  kind: 'message';
  commit?: string;
  text: Buffer;
}

/** Something that could not be read: staged wrongly or damaged, or readable but past one of our limits. */
export interface Gap {
  kind: 'gap';
  cause: 'unreadable' | 'limit';
  reason: string;
  commit?: string;
  path?: string;
  /** As in a file's change. */
  container?: string;
}

/** Patches, bundles, ranges and files all become a stream of these, in batches to keep promises off the hot path. */
export type Change = FileChange | CommitText | Gap;
export type Changes = AsyncIterable<readonly Change[]>;

export function isGap(value: object): value is Gap {
  return 'kind' in value && value.kind === 'gap';
}

export function unreadable(reason: string): Gap {
  return { kind: 'gap', cause: 'unreadable', reason };
}

export async function* only(...changes: Change[]): Changes {
  yield changes;
}
