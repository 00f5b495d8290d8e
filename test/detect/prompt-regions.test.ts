import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analysePrompt } from '../../src/detect/prompt-regions.ts';

const SYSTEM = '<system>\n<github-context>\n{{#if actor}}__GH_AW_ACTOR__{{/if}}\n</github-context>\n</system>\n';
const MARKER = '[gh-aw framework system prompt block removed before analysis]\n';
const origins = (prompt: string, template?: string) =>
  analysePrompt(prompt, template).regions.map(({ origin, text }) => [origin, text.trim()]);

test('an imported body is mixed from its first line to its last', () => {
  const template = `${SYSTEM}{{#runtime-import a.md}}\n`;
  for (const head of [
    MARKER,
    MARKER.replace('\n', ' \r\n'),
    '<system>\n<github-context>\n</github-context>\n</system>\n',
  ]) {
    expect(origins(`${head}# Title\n\nIssue text\n`, template)).toEqual([['mixed', '# Title\n\nIssue text']]);
  }
});

test("what was filled into the framework's block is not trusted with it", () => {
  const prompt = '<system>\n<github-context>\nme\nand you\n</github-context>\n</system>\nHi';
  expect(analysePrompt(prompt, `${SYSTEM}Hi`).regions).toMatchObject([
    { origin: 'mixed', text: 'me\nand you', line: 3 },
    { origin: 'trusted', text: 'Hi' },
  ]);
});

test.each(['{{body}}', '${{ github.event.issue.body }}', '__GH_AW_EXPR_1A2B__', '${GH_AW_EXPR_1A2B}'])(
  'what fills %s is untrusted, with either line ending',
  (hole) => {
    expect(origins('Read:\r\nhello\r\nThen\r\nstop.', `Read:\n${hole}\nThen\nstop.`)).toEqual([
      ['trusted', 'Read:'],
      ['untrusted', 'hello'],
      ['trusted', 'Then\nstop.'],
    ]);
  },
);

test('a block is trusted only at the start, and not where the template puts a value', () => {
  expect(analysePrompt('<SYSTEM a="b"><github-context></system>\nHi', undefined)).toMatchObject({
    scaffolding: 'present',
    markers: ['<github-context>'],
  });
  expect(origins('<system>x</system>\nHi', 'Hi')).toEqual([['trusted', 'Hi']]);
  expect(origins('Hi\n<system>x</system>')).toEqual([['mixed', 'Hi\n<system>x</system>']]);
  expect(origins('<system>x</system>\nStop.', '{{body}}\nStop.')[0]).toEqual(['untrusted', '<system>x</system>']);
});

test('a conditional block may be dropped, and blank lines shortened', () => {
  expect(origins('One\n\nTwo\n\nx', 'One\n\n\n\nTwo\n{{#if a}}\nMaybe {{b}}\n{{/if}}\n{{c}}')).toEqual([
    ['trusted', 'One'],
    ['trusted', 'Two'],
    ['mixed', 'x'],
  ]);
});

test('only a matching template without placeholders proves that the author wrote everything', () => {
  expect(analysePrompt('Hello\n', 'Hello').authorOnly).toBe(true);
  expect(analysePrompt('Hello\n', 'Hello {{name}}').authorOnly).toBe(false);
  expect(analysePrompt('Hello\nand more', 'Hello').authorOnly).toBe(false);
  expect(analysePrompt('Hello', 'Goodbye').authorOnly).toBe(false);
  expect(analysePrompt('Hello', undefined).authorOnly).toBe(false);
});

const filling = fc
  .array(fc.constantFrom('Title:', 'Body:', 'Stop.', '\n', ' ', '§', '<system>', '</system>', '{{x}}'))
  .map((pieces) => pieces.join(''));

test('filled-in text is never trusted or lost, even when it repeats the template', () => {
  fc.assert(
    fc.property(filling, filling, (title, body) => {
      const prompt = `Title: ${title}\nBody: ${body}\nStop.\n`;
      const { regions } = analysePrompt(prompt, 'Title: {{a}}\nBody: {{b}}\nStop.\n');
      const textsOf = (origin: string) => regions.filter((region) => region.origin === origin).map(({ text }) => text);
      expect(textsOf('trusted').join('')).toMatch(/^Title:(?:Body:)?Stop\.$/);
      expect(textsOf('mixed')).toEqual([]);
      const marks = ({ text, line }: { text: string; line: number }) =>
        text.split('\n').flatMap((content, at) => (content.match(/§/g) ?? []).map(() => line + at));
      expect(regions.flatMap(marks)).toEqual(marks({ text: prompt, line: 1 }));
    }),
  );
});
