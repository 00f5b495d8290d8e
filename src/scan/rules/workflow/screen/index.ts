/** Cheap tests on raw text. They decide whether a change is worth parsing, so each errs towards yes. */

import { mayRunAnswer } from './agents.ts';
import { Layout } from './layout.ts';
import { mayPasteText } from './scripts.ts';
import { mayDumpSecrets } from './secrets.ts';
import { mayAdmitStranger } from './strangers.ts';

/** In a quoted YAML string, an escape can stand for a letter, and a word can run over two lines. */
const HIDES_WORDS = /\\(?:(?:x|u00|u000000)(?:[2-6]|7[^f]|0[9ad])|(?<=[^\s"']\\)\r?\n)/;

/** Whether a file, or what is seen of it, has the makings of a certain finding. */
export function mayHoldCertain(written: string): boolean {
  const layout = new Layout(written);
  return (
    HIDES_WORDS.test(layout.text) ||
    mayPasteText(layout) ||
    mayRunAnswer(layout) ||
    mayAdmitStranger(layout) ||
    mayDumpSecrets(layout)
  );
}
