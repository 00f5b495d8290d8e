import { Thing, type Value } from './values.ts';

export interface Call {
  /** The last segment of the callee, and its whole name. */
  key: string;
  name: string;
  receiver: Value;
  args: Thing;
  constructs: boolean;
  callbacks: Value;
}

export const argumentsOf = (...items: Value[]): Thing => new Thing([], { items });

/** Matched against a name in lower case without its underscores. */
export const words = (list: string): RegExp => new RegExp(`^(?:${list.replaceAll(' ', '|')})[?!]?$`);
