import { firstFrom } from '../../text/sorted.ts';
import { unescaped } from '../syntax.ts';
import type { Snippet } from './snippet.ts';

const STRING = /"((?:[^"\\\n]|\\.)*)"(\s*:)?/g;

/** The code cells of a Jupyter notebook. Its strings are read one by one, since a hunk may begin inside a cell. */
export function snippetsOfNotebook(json: string): Snippet[] {
  const cells: { text: string; index: number }[][] = [[]];
  let [key, isCode] = ['source', true];
  for (const { 1: literal = '', 2: colon, index } of json.matchAll(STRING)) {
    if (colon) key = literal;
    if (colon && key === 'source') cells.push([]);
    else if (!colon && key === 'cell_type') isCode = literal === 'code';
    else if (!colon && key === 'source' && isCode) cells.at(-1)?.push({ text: unescaped(literal), index });
  }
  return cells.map((strings) => {
    const isShell = /^%%(?:ba)?sh\b/.test(strings[0]?.text ?? '');
    const starts: number[] = [];
    let text = '';
    for (const string of strings) {
      starts.push(text.length);
      // IPython gives the rest of such a line to the shell.
      text += isShell
        ? string.text
        : string.text.replace(
            /^([ \t]*)(?:!|%(?=pip))(.*)/gm,
            (_, indent, line) => `${indent}os.system(${JSON.stringify(line)})`,
          );
    }
    const offsetOf = (at: number): number => strings[firstFrom(starts, at + 1, (start) => start) - 1]?.index ?? 0;
    return { language: isShell ? 'shell' : 'python', text, offsetOf };
  });
}
