import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blocksOf } from '../../src/issues/text/blocks.ts';
import { acceptsNotice, asksReporter, takesOn } from '../../src/issues/text/intent.ts';
import { withoutMailTrail } from '../../src/issues/text/mail.ts';
import { readInbound } from '../../src/markdown/inbound.ts';

const MAIL =
  '\r\n\r\nOn Mon, Mar 1, 2027 at 9:00 AM Ann ***@***.***>\r\nwrote:\r\n\r\n> It is not the same, is it?\r\n';

const ACCEPTING = [
  'Thanks!',
  "Oh, sorry, I didn't see that one. I'll keep an eye on #1.",
  'ok thanks @ann',
  '👍',
  'Danke für den Hinweis',
  'Duplicate of #1',
  "Yep, let's track this in #1.",
  'Correct.',
];

test.each([...ACCEPTING, `Thanks.${MAIL}`])('%j accepts a duplicate notice', (body) => {
  expect(acceptsNotice(1, body)).toBe(true);
});

test.each([
  'False positive, the bot flagged this as a duplicate by mistake.',
  'The duplicate rows come from the exporter. I will fix it next week.',
  "Thanks, it's another issue.",
  'Thanks, this is a new one.',
  'Thanks for the link - my crash is in the exporter and that one is about the parser',
  'Thanks for nothing',
  'Thanks 😕',
  'Duplicate?',
  'Confirmed.',
  'Oops, I missed this.',
  'Thanks!\n\n```\nSegmentation fault\n```',
  'Thanks!\n\n![](https://example.com/crash.png)',
  '> It is another crash.\n\nAgreed.',
  '~~Duplicate of #1~~',
  'Yes, a duplicate of #17.',
  'Duplicate of other/repo#1',
  'Same here.',
  '谢谢，但是我的问题不一样',
  '',
])('%j objects to a duplicate notice', (body) => {
  expect(acceptsNotice(1, body)).toBe(false);
});

test('any word about the problem turns thanks or agreement into an objection', () => {
  const words = fc.constantFrom('exporter', 'new', 'another', 'mine', 'no', '2', 'другой');
  fc.assert(
    fc.property(fc.constantFrom(...ACCEPTING), words, fc.nat(), (body, word, at) => {
      const parts = body.split(' ');
      expect(acceptsNotice(1, parts.toSpliced(at % (parts.length + 1), 0, word).join(' '))).toBe(false);
    }),
  );
});

test.each([
  ['Confirmed on main.', true],
  ['I was able to reproduce it. Which version do you have?', true],
  ["I'll take a look this week, could you send the log?", true],
  ["That's a bug in the lexer.", true],
  ['I see this too.', true],
  ["On it. I'll rewrite that loop.", true],
  ["We'll need the log, or I will close this.", false],
  ["I can't reproduce this. Which version?", false],
  ['I could not reproduce it.', false],
  ['Please send a minimal reproducible example, so we can fix it.', false],
  ['Can you confirm that it happens on main?', false],
  ['> I can reproduce it\n\nHow?', false],
])('a maintainer who writes %j takes the issue on: %s', (body, isTakenOn) => {
  expect(takesOn(body)).toBe(isTakenOn);
});

test.each([
  ['@Reporter which version?', true],
  ['Please attach the log.', true],
  ['Cannot reproduce. Needs more details.', true],
  ['Thanks for the report! Please send:\n\n- the version\n- the log', true],
  ['Bitte schick uns das Log.', true],
  ['The cache key ignores the locale. Is it new in 2.4?', false],
  ["Please don't close this.", false],
  ['Bitte nicht schließen.', false],
  ['Thanks!', false],
  ['@expert, what do you think?', false],
  ['See https://example.com/?page=2', false],
])('a maintainer who writes %j asks the reporter: %s', (body, asks) => {
  expect(asksReporter(body, 'reporter')).toBe(asks);
});

const withoutMail = (markdown: string) => withoutMailTrail(readInbound(markdown).visible);

test.each([
  [`Version 2.${MAIL}`, 'Version 2.'],
  [`${MAIL}\r\nVersion 2.`, 'Version 2.'],
  ['Version 2.\n\n-- \nAnn Example\nExample Ltd', 'Version 2.'],
  ['Version 2.\n\nSent from my phone', 'Version 2.'],
  ['Version 2.\n\nFrom: Bob <notifications@github.com>\nSent: Monday\n\nWhich version?', 'Version 2.'],
  ['Version 2.\n\nAm 01.03.2027 um 09:00 schrieb Bob:\n\n> Welche Version?', 'Version 2.'],
])('the mail around %j is dropped', (markdown, kept) => {
  expect(withoutMail(markdown)).toBe(kept);
});

test.each([
  'The manual says:\n\n> Call it twice.\n\nThat fails.',
  'This header breaks the parser:\n\nFrom: ann@example.com\nSent: Monday\n\nWhy?',
  '```\nOn day 1 it wrote:\n\n> x\n\n--\nSent from my phone\n```',
])('%j is no mail', (markdown) => {
  expect(withoutMail(markdown)).toBe(markdown);
});

test('blocks hold every line that is not blank, in order', () => {
  const lines = fc.array(fc.constantFrom('', '```', '````', '> quote', 'text', '--'));
  const filled = (text: string) => text.split('\n').filter(Boolean);
  fc.assert(
    fc.property(lines, (given) => {
      expect(blocksOf(given.join('\n')).flatMap(({ text }) => filled(text))).toEqual(given.filter(Boolean));
    }),
  );
});
