import type * as z from 'zod';
import type { Finding, Unexamined } from '../scan/finding.ts';
import type { KnownSecret } from '../scan/known-secrets.ts';
import type { Origin } from '../scan/rule.ts';
import type { Failure, Usage } from './ending.ts';

export type Variables = Record<string, string | undefined>;

/** Untrusted text for the model to judge. */
export interface Evidence {
  /** What the model calls it: a path, or a few words. */
  name: string;
  text: string;
  /** Our own caption, which the model may trust. */
  about?: string;
  /** Context that goes into every part of a split task. */
  shared?: boolean;
  /** The same from run to run, so it goes first, where the provider can cache it. */
  stable?: boolean;
  /** Who wrote it. */
  origin?: Origin;
  /** The line of its file at which the text starts, where the text is the file's own. */
  firstLine?: number;
  /** The text is the hunks of a unified diff. */
  diff?: boolean;
  /** Its place, as in a finding. */
  file?: string;
  path?: string;
  commit?: string;
}

/** The tracked files that the toolbox may read. They come from git's objects, never from the working tree. */
export interface Repository {
  directory: string;
  revision?: string;
  /** Whether the settings keep this path, counted from the root, from the model. */
  isWithheld?(path: string): boolean;
}

/** A way for a CLI to answer without our toolbox. It serves one process. */
export interface AnswerChannel<Answer> {
  env: Variables;
  /** Put first on `PATH`. */
  binDirectory: string;
  /** Tells the model how to use the channel. */
  instructions: string;
  /** The first result is final. `ended` marks the last look, after the process is gone. */
  poll(ended: boolean): Promise<{ answer: Answer } | { rejected: string } | undefined>;
  /** The one command that the model may run, the one file that it may write, and the program behind the command. */
  shell?: { command: string; writableFile?: string; program?: readonly string[] };
}

export interface Task<Answer> {
  instructions: string;
  evidence: readonly Evidence[];
  /** Our own words after the evidence. Tasks that differ only in these share the provider's cache. */
  focus?: string;
  /** Another task of this run has the same instructions, schema and evidence, so all of that is worth caching. */
  repeated?: boolean;
  /** What the rules suspect. */
  leads?: readonly Finding[];
  /** The schema of an object. */
  schema: z.ZodType<Answer>;
  /** Says what the model must correct, or nothing to accept the answer. The evidence is masked, as the model saw it. */
  check?(answer: Answer, evidence: readonly Evidence[]): string | undefined | Promise<string | undefined>;
  repository?: Repository;
  /** A simple question, for `light_model` where one is set. */
  light?: boolean;
  /** A cap for this question, below the run's. */
  maxTurns?: number;
  /** How many of the run's turns to keep for later questions. */
  reserveTurns?: number;
  /** Called before each CLI process with a private directory, which is removed afterwards. */
  channel?(directory: string): Promise<AnswerChannel<Answer>>;
}

/** How the answers to the parts of a task become one. */
export interface Combination<Answer> {
  worst(a: Answer, b: Answer): Answer;
  /** No other part could make this answer worse, so the rest is not asked. */
  decisive?(answer: Answer): boolean;
}

export interface Asked {
  usage: Usage;
  /** The evidence as the model saw it: the place to look up quotes. */
  evidence: readonly Evidence[];
}

export type Reply<Answer> = { answer: Answer; failure?: undefined } | { answer?: undefined; failure: Failure };
export type Result<Answer> = Asked & Reply<Answer>;

export interface SplitResult<Answer> extends Asked {
  /** The worst answer of the parts that got one. */
  answer?: Answer;
  /** Why a part got none. */
  failure?: Failure;
  unexamined: Unexamined[];
}

/** What an engine needs from the program around it. */
export interface Host {
  env: Variables;
  signal?: AbortSignal;
  secrets?: readonly KnownSecret[];
  /** A script that starts the CLI for us, as gh-aw's harnesses do; `command` replaces the CLI's name. */
  harness?: { node: string; script: string; command?: string };
  /** Each line that a CLI prints: masked, but not escaped for a log. */
  onOutput?(line: string): void;
  /** Called as a CLI starts. */
  onAttempt?(attempt: number, of: number, command: readonly string[]): void;
}
