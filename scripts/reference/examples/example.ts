/** Texts by place: `issue`, `reply`, `memory`, or a file's path. They may hold the placeholders of `sallyport eval`. */
type Texts = Record<string, string>;

/** Two versions of one text, of which the rule reports only the first. */
export interface TriedExample {
  in: string;
  /** `null` is a file that is missing. */
  found: string | null;
  passes: string | null;
  /** The example gives a warning, and does not block. */
  warns?: true;
  /** What the agent read, or what the repository held before. */
  given?: Texts;
  /** The arguments of `init`. The file is then an installed one, in which `found` takes the place of `passes`. */
  after?: string;
  /** Only `check` sees it, since it takes more than the changed file. */
  audited?: true;
  /** The value of a variable that was named with `--secret-env`. */
  secret?: string;
}

/** For a rule about a repository's settings on GitHub. */
interface DescribedExample {
  onGitHub: { found: string; passes: string };
}

export type Example = TriedExample | DescribedExample;
export type Examples = Record<string, Example>;
