import type { State } from './state.ts';

/** A file of this repository. The caller has checked that the file, line and anchor exist. */
export interface FilePlace {
  path: string;
  revision: string;
  line?: number | undefined;
  anchor?: string | undefined;
  /** By default the path and line, as code. */
  label?: string | undefined;
}

/** Part of a line. A bare string is shown literally: only `modelPhrase` and `modelText` are read as Markdown. */
export type Phrase =
  | string
  | { phrase: 'strong' | 'emphasis'; content: readonly Phrase[] }
  | { phrase: 'code'; text: string }
  | { phrase: 'link'; label: Phrase; url: string }
  | { phrase: 'issue'; number: number; repository?: string | undefined }
  | ({ phrase: 'file' } & FilePlace)
  | { phrase: 'model'; markdown: string };

export type Cell = Phrase | readonly Phrase[];
export type Item = Phrase | Part | readonly (Phrase | Part)[];

export type Part =
  | { part: 'paragraph'; content: readonly Phrase[] }
  | { part: 'heading'; level: 1 | 2 | 3 | 4 | 5 | 6; content: readonly Phrase[] }
  | { part: 'list'; ordered: boolean; items: readonly Item[] }
  | { part: 'table'; head: readonly Cell[]; rows: readonly (readonly Cell[])[] }
  | { part: 'quote'; parts: readonly Part[] }
  | { part: 'code'; text: string; language: string }
  | { part: 'suggestion'; text: string }
  | { part: 'pie'; title: string; slices: Readonly<Record<string, number>> }
  | { part: 'rule' }
  | { part: 'model'; markdown: string };

export interface Comment {
  state?: State | undefined;
  parts: readonly Part[];
  /** Kept even when the parts have to be cut. */
  footer?: readonly Part[] | undefined;
}

export const strong = (...content: Phrase[]): Phrase => ({ phrase: 'strong', content });
export const emphasis = (...content: Phrase[]): Phrase => ({ phrase: 'emphasis', content });
export const code = (text: string): Phrase => ({ phrase: 'code', text });

/** A link that we vouch for. It passes whatever the policy says, so its address must not be a stranger's or a model's. */
export const link = (label: Phrase, url: string): Phrase => ({ phrase: 'link', label, url });

/** An issue, pull request or discussion that the caller has seen to exist, here or in the named repository. */
export const issueLink = (number: number, repository?: string): Phrase => ({ phrase: 'issue', number, repository });
export const fileLink = (place: FilePlace): Phrase => ({ phrase: 'file', ...place });

/** A model's Markdown, put on one line. */
export const modelPhrase = (markdown: string): Phrase => ({ phrase: 'model', markdown });

/** A model's Markdown as blocks. Its headings become bold lines, so that it cannot open a section in our name. */
export const modelText = (markdown: string): Part => ({ part: 'model', markdown });

export const paragraph = (...content: Phrase[]): Part => ({ part: 'paragraph', content });
export const quote = (...parts: Part[]): Part => ({ part: 'quote', parts });
export const codeBlock = (text: string, language = ''): Part => ({ part: 'code', text, language });

/**
 * Lines that GitHub offers to commit in place of those that a review comment is on. The caller has scanned them. Text
 * that cannot be posted letter for letter is left out, because an altered suggestion would commit other code.
 */
export const suggestion = (text: string): Part => ({ part: 'suggestion', text });

/** A chart that GitHub draws. Its title and labels keep only letters, digits and spaces. */
export const pieChart = (title: string, slices: Record<string, number>): Part => ({ part: 'pie', title, slices });
export const RULE: Part = { part: 'rule' };

export function heading(level: 1 | 2 | 3 | 4 | 5 | 6, ...content: Phrase[]): Part {
  return { part: 'heading', level, content };
}

export function list(items: readonly Item[], { ordered = false } = {}): Part {
  return { part: 'list', ordered, items };
}

export function table(head: readonly Cell[], rows: readonly (readonly Cell[])[]): Part {
  return { part: 'table', head, rows };
}
