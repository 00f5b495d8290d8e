import { firstFrom } from '../../../../text/sorted.ts';
import type { Pattern } from '../patterns.ts';
import type { Flow } from './flow.ts';
import type { Span } from './syntax.ts';
import { START_PROCESS } from './vocabulary.ts';

export interface Call {
  index: number;
  name: string;
  args: Span;
}

const NEARBY = 1200;

export function callsIn(flow: Flow, pattern: Pattern, span: Span = flow.whole): Call[] {
  const { syntax } = flow;
  return flow.matches(pattern, span).map(({ 0: name, index: offset }) => {
    const index = span.start + offset;
    const end = index + name.length;
    // Rust builds a command with a chain of calls, and Ruby needs no brackets.
    const bracketed = syntax.code[end] === '(' && name !== 'Command::new';
    return { index, name, args: bracketed ? syntax.inside(end) : syntax.statement(end) };
  });
}

/** Calls that start a process, and strings that are run where they stand. */
export function processesIn(flow: Flow, span: Span = flow.whole): Call[] {
  const from = (place: number): number => firstFrom(flow.commands, place, ({ start }) => start);
  const strings = flow.commands.slice(from(span.start), from(span.end));
  return [...callsIn(flow, START_PROCESS, span), ...strings.map((args) => ({ index: args.start, name: '`', args }))];
}

/** What a method is called on. */
export function receiverOf({ syntax }: Flow, { index }: Call): Span {
  return { start: syntax.chainStart(index), end: index };
}

export function around({ index }: Call): Span {
  return { start: Math.max(0, index - NEARBY), end: index + NEARBY };
}
