// The here-documents of Ruby and Perl.
import { firstFrom } from '../../../../text/sorted.ts';
import { matchesOf } from '../patterns.ts';
import type { Span } from './syntax.ts';

const TEXT_OPENER = /<<(?<!eval[ (]<<|\d ?<<)[~-]?["']?([A-Z_]+)\b/g;
const COMMAND_OPENER = /\b(?:system|exec|spawn|sh)[ (]<<[~-]?["']?([A-Z_]+)\b["']?\)?$/gm;
/** A marker on a line of its own, or the end of a hunk, past which nothing is known. */
const CLOSER = /^[ \t]*([A-Z_]+)$|\0/gm;

interface HereDocument {
  opener: Span;
  /** Up to its closing marker. */
  body: Span;
  marker: string;
}

/** Those that are closed, in order. */
function hereDocumentsIn(source: string, openers: readonly RegExpExecArray[]): HereDocument[] {
  if (openers.length === 0) return [];
  const closers = new Map<string, number[]>();
  for (const { 0: line, 1: marker = line, index } of matchesOf(CLOSER, source)) {
    const place = index + line.length - marker.length;
    if (!closers.get(marker)?.push(place)) closers.set(marker, [place]);
  }
  const next = (marker: string, from: number): number => {
    const places = closers.get(marker) ?? [];
    return places[firstFrom(places, from, (place) => place)] ?? Number.POSITIVE_INFINITY;
  };
  const found: HereDocument[] = [];
  for (const { 0: opening, 1: marker = '', index } of openers) {
    const end = next(marker, index);
    if (index < (found.at(-1)?.body.end ?? 0) || end >= next('\0', index)) continue;
    const opener = { start: index, end: index + opening.length };
    found.push({ opener, body: { start: source.indexOf('\n', index), end }, marker });
  }
  return found;
}

/** Writes `system <<~SH` and its body as one command in backticks, of the same length. */
export function withHereCommands(source: string): string {
  if (!source.includes('<<')) return source;
  let text = '';
  for (const { opener, body, marker } of hereDocumentsIn(source, matchesOf(COMMAND_OPENER, source))) {
    const command = source.slice(opener.end, body.end).replaceAll('`', "'");
    const before = source.slice(text.length, opener.start);
    text += before + '`'.padStart(opener.end - opener.start) + command + '`'.padEnd(marker.length);
  }
  return text + source.slice(text.length);
}

/** In a here-document, backticks mark up text for people, unless they are interpolated. Only `code` can open one. */
export function outsideHereDocuments(commands: Span[], source: string, code: string): Span[] {
  if (commands.length === 0 || !code.includes('<<')) return commands;
  const openers = matchesOf(TEXT_OPENER, source).filter(({ index }) => code[index] === '<');
  const documents = hereDocumentsIn(source, openers);
  return commands.filter(({ start }) => {
    const holder = documents[firstFrom(documents, start, ({ body }) => body.end)];
    return !holder || start < holder.body.start || source.endsWith('#{', start);
  });
}
