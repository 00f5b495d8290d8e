import { shapesInUse } from '../config/shapes-in-use.ts';
import type { Io, Output } from './io.ts';

type Mask = (text: string) => string;

/** Plain words and numbers, such as a summary or the version, need no rules to be loaded. */
const MAY_HOLD_SECRET = /[\w+/=%-]{20}|[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z]|:\S+@/;
const TOKEN_VARIABLES = ['GITHUB_TOKEN', 'GH_TOKEN'];
const SHORTEST_SECRET = 6;

const mayHoldSecret = (text: string): boolean =>
  MAY_HOLD_SECRET.test(text) || shapesInUse().some(({ prefix }) => text.includes(prefix));

/** The values that the command line calls secret, and GitHub's token. */
function secretValues(args: readonly string[], env: Io['env']): string[] {
  const named = args.flatMap((arg, at) =>
    args[at - 1] === '--secret-env' ? arg : (/^--secret-env=(.*)/.exec(arg)?.[1] ?? []),
  );
  return [...named, ...TOKEN_VARIABLES]
    .map((name) => env[name] ?? '')
    .filter(({ length }) => length >= SHORTEST_SECRET);
}

/**
 * The one place where text leaves the process. Reports are masked where they are made, and this catches the rest, such
 * as an error that repeats an argument.
 */
export class MaskedStreams {
  readonly stdout: Output;
  readonly stderr: Output;
  #rules: typeof import('../scan/secrets.ts') | undefined;
  /** Writes that wait, in order, for the rules to load. */
  #waiting: (() => void)[] | undefined;
  #written: Promise<void> = Promise.resolve();

  constructor({ stdout, stderr, env }: Pick<Io, 'stdout' | 'stderr' | 'env'>, args: readonly string[]) {
    const values = secretValues(args, env);
    // A result can be JSON or a user's own text, which a mere suspicion must not alter.
    this.stdout = this.#masking(stdout, (text) => this.#rules?.maskOutput(text, 'certain') ?? text);
    this.stderr = this.#masking(stderr, (text) => {
      const unnamed = values.reduce((rest, value) => rest.replaceAll(value, '[masked]'), text);
      return this.#rules?.maskOutput(unnamed, 'suspect') ?? unnamed;
    });
  }

  /** Resolves once all text has been handed on. */
  flushed(): Promise<void> {
    return this.#written;
  }

  #masking(output: Output, mask: Mask): Output {
    return {
      write: (text) => {
        const write = (): unknown => output.write(mask(text));
        if (!this.#rules && !this.#waiting && mayHoldSecret(text)) this.#load();
        return this.#waiting ? this.#waiting.push(write) : write();
      },
      get isTTY() {
        return output.isTTY;
      },
      get errored() {
        return output.errored;
      },
    };
  }

  #load(): void {
    const waiting: (() => void)[] = [];
    this.#waiting = waiting;
    this.#written = import('../scan/secrets.ts').then((rules) => {
      this.#rules = rules;
      this.#waiting = undefined;
      for (const write of waiting) write();
    });
  }
}
