import type { Content } from './content.ts';

/** Paths that `git add` or `git commit` takes from the work tree. */
export interface Staging {
  cwd: string;
  pathspecs: string[];
  untracked: boolean;
  /** What the command itself has written by then, by absolute path. A removed file has `undefined`. */
  written: ReadonlyMap<string, Content | undefined>;
}

/** What earlier parts of a command line do to one repository. */
export interface Work {
  /** What HEAD then stands for, and what each branch or tag that the line creates does. */
  head: string;
  refs: Map<string, string>;
  /** Revisions that are merged, picked or built upon. */
  tips: string[];
  staged: Staging[];
  /** Set once the line commits, which takes the index too. */
  committed?: Staging[];
  /** The messages of new commits and tags, and ignored files that are added by force. */
  extras: Content[];
  /** Why the next commit cannot be known, and why the history cannot. */
  unknownIndex?: string | undefined;
  unknownHistory?: string | undefined;
  /** Remotes that the line adds or points elsewhere, of which nothing is known. */
  newRemotes: Set<string>;
}

export interface GitCall {
  cwd: string;
  /** GIT_DIR and GIT_WORK_TREE, where the command sets them. */
  env: Record<string, string>;
  /** From `git -c`, with keys in lower case. */
  config: [string, string][];
}

export interface Push extends GitCall {
  kind: 'push';
  remote: string | undefined;
  refspecs: string[];
  /** `--all`, `--tags`, `--follow-tags` and `--mirror`. */
  flags: ReadonlySet<string>;
  work: Work;
}

export interface Upload {
  kind: 'content';
  /** Such as "the --body of gh issue create". */
  label: string;
  content: Content;
  /** `text` is posted for people and agents to read. An `argument`, such as a label or a URL, may stay unknown. */
  role: 'text' | 'file' | 'argument';
  /** What is left out of a folder, as lines of a `.gitignore`. */
  ignored?: readonly string[];
  /** The content logs in at these addresses, so a credential in it matters only if it is not theirs. */
  logsInAt?: readonly string[];
}

/** Something that a command sends off the machine. */
export type Publication = Push | Upload;
