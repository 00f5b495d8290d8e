// The package has no dependencies, so its public types may not reach zod's or Node's.
import type { EFFORTS, EngineName } from '../config/engine-names.ts';
import type { DetectInputs } from '../detect/detection.ts';

interface CommonOptions {
  /** Exact values to look for, in every disguise. A finding gives the name. */
  secrets?: readonly { name: string; value: string }[];
  /** A settings file with exceptions. Without it they come from the base of `git`, or from HEAD for `staged`. */
  config?: string;
  /** Where paths count from. The default is the process's. */
  cwd?: string;
  /** The environment for git, with the engine's key. The default is the process's. */
  env?: Record<string, string | undefined>;
  signal?: AbortSignal;
}

export interface ScanOptions extends CommonOptions {
  /** Files, folders, patches and bundles. */
  paths?: readonly string[];
  /** A patch, a bundle or plain text that is in no file. The report calls it `-`. */
  content?: string | Uint8Array | AsyncIterable<Uint8Array>;
  /** `A..B`, `A...B`, or one revision for its whole history. */
  git?: string;
  staged?: boolean;
  /** Of the folders in `paths`, read only the files that git tracks. */
  tracked?: boolean;
  /** Globs of paths to leave out, as in .gitignore. */
  exclude?: readonly string[];
}

/** The keys of the `[engine]` table that bear on one verdict. */
export interface EngineOptions {
  name: EngineName;
  model?: string;
  effort?: (typeof EFFORTS)[number];
  base_url?: string;
  max_turns?: number;
  max_tokens?: number;
  max_budget_usd?: number;
  usd_per_million_tokens?: { input: number; output: number };
  timeout_seconds?: number;
  retries?: number;
  part_bytes?: number;
}

export interface DetectOptions extends DetectInputs, CommonOptions {
  /** Without it the rules decide alone. */
  engine?: EngineOptions;
}
