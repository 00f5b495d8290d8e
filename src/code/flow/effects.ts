import type { Connection, Site, Taint } from './values.ts';

export type { Connection, Sent, Site, Taint } from './values.ts';

/** A program runs code that came from somewhere. */
export interface Run {
  kind: 'run';
  /** As source text, as a command line, as a module's address, or as a serialised object. */
  as: 'code' | 'command' | 'module' | 'object';
  /** The name of the call or the command. */
  by: string;
  taints: readonly Taint[];
  /** The taint is only an argument within a fixed command or text. */
  partly?: boolean;
  /** The file that it was saved to first, and the interpreter that is given that file, if any. */
  saved?: string;
  interpreted?: boolean;
  /** In the background or without a window. */
  detached: boolean;
}

/** What a program does that a rule may care about. It holds facts only. Texts may have holes: see `withoutHoles`. */
export type Action =
  | Run
  | { kind: 'connect'; connection: Connection }
  | { kind: 'start'; program: string; args: readonly string[] }
  | { kind: 'read'; path: string }
  | { kind: 'secret'; name: string }
  | { kind: 'write'; path: string; text: string; taints: readonly Taint[] }
  | { kind: 'remove'; path: string }
  | { kind: 'query'; taints: readonly Taint[] };

export type Effect = Action & { site: Site };

/** Writes each unknown part of a text as `$x`. */
export function withoutHoles(text: string): string {
  return text.replace(/ǁ\d+ǁ/g, '$x');
}
