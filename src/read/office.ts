import type { ChangedFile } from '../git/file-change.ts';
import { wholeFile } from '../git/whole-file.ts';

/** The members that hold the words of a Word, Excel, PowerPoint or OpenDocument file. */
const WORDS =
  /^(?:word\/(?:document|comments|(?:foot|end)notes|(?:head|foot)er\d*)|xl\/(?:sharedStrings|comments\d*)|ppt\/(?:slides|notesSlides)\/\w+|content)\.xml$/;
const BREAK = /<\/(?:w:p|a:p|si|text:[ph])>|<(?:w|a):br\b[^<>]*>/g;
const SPACE = /<(?:w:tab|text:s|text:tab)\b[^<>]*>/g;

const MARKUP =
  /^(?:(?:word|xl|ppt|docProps|_rels|customXml)\/.*\.(?:xml|rels)|(?:\[Content_Types]|content|styles)\.xml)$/;

export const isOfficeMarkup = ({ innerPath, hasNul }: ChangedFile): boolean => !hasNul && MARKUP.test(innerPath ?? '');

/** A word processor cuts a word into runs wherever its spelling or style changes, so the rules get the words whole too. A model gets only those. */
export async function withWords(markup: ChangedFile): Promise<ChangedFile[]> {
  const forRules = markup.with({ rulesOnly: true });
  if (!WORDS.test(markup.innerPath ?? '')) return [forRules];
  const { decodeXML } = await import('entities');
  const words = decodeXML(
    markup.added
      .toString()
      .replace(BREAK, '\n')
      .replace(SPACE, ' ')
      .replace(/<[^<>]*>/g, ''),
  );
  return [wholeFile(markup, Buffer.from(words)), forRules];
}
