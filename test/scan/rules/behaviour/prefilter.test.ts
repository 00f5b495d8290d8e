import { expect, test } from 'vitest';
import { END } from '../../../../src/scan/rules/patch/programs/ends.ts';
import { endsIn } from '../../../../src/scan/rules/patch/programs/prefilter.ts';

const evaluates = (format: string, text: string) => (endsIn(format, Buffer.from(text)) & END.evaluate) !== 0;

test.each([
  ['python', '"""The option is given to eval later."""'],
  ['python', 'def eval(self): pass'],
  ['python', 'eval("1 + 1")'],
  ['javascript', 'const tools = { eval: function () {} };'],
  ['ruby', 'klass.class_eval do\nend'],
])('%s that only spells a sink is not parsed for it: %s', (format, text) => {
  expect(evaluates(format, text)).toBe(false);
});

test.each([
  ['python', 'x = 1 if a else eval(a)'],
  ['python', 'return eval(a)'],
  ['python', 'run = eval if a else print'],
  ['python', 'eval("1 + " + a)'],
  ['javascript', 'if (a instanceof eval(b)) c();'],
  ['javascript', 'export default eval;'],
  ['javascript', '/* a note */eval(a)'],
  ['ruby', 'puts eval a'],
])('%s that uses a sink beside other words is parsed: %s', (format, text) => {
  expect(evaluates(format, text)).toBe(true);
});
