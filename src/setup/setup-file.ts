/** What a file that `init` may not write must mention, and what to tell its owner if it does not. */
export interface Requirement {
  words: readonly string[];
  advice: string;
}

export interface SetupFile {
  path: string;
  content: string;
  /**
   * `--update` rewrites a `managed` file unless it was edited, and a `generated` one even then. A `starter` is written
   * once and is then the user's.
   */
  kind: 'managed' | 'generated' | 'starter';
  /** Paths of files that already do its job, in which case it is not written. */
  rivals?: RegExp;
  /** For the file at this path, which is this one or a rival. */
  needs?(path: string): Requirement;
}
