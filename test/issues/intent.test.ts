import fc from 'fast-check';
import { expect, test } from 'vitest';
import { blocksOf } from '../../src/issues/text/blocks.ts';
import { asksReporter, stanceOn, takesOn } from '../../src/issues/text/intent.ts';
import { withoutMailTrail } from '../../src/issues/text/mail.ts';
import { readInbound } from '../../src/markdown/inbound.ts';

const MAIL =
  '\r\n\r\nOn Mon, Mar 1, 2027 at 9:00 AM Ann ***@***.***>\r\nwrote:\r\n\r\n> It is not the same, is it?\r\n';

test.each([
  ['Thanks!', true],
  ["Oh, sorry, I didn't see that one. I'll keep an eye on #1.", true],
  ['Thank you for digging up the older report.', true],
  ['👍', true],
  ['Danke für den Hinweis', true],
  [`Thanks, Ann.${MAIL}`, true],
  ['Thanks, but mine is another crash.', false],
  ['Thanks. It happens on Windows here.', false],
  ['Thanks. Is #1 being worked on?', false],
  ['Thanks!\n\n```\nSegmentation fault\n```', false],
  ['Yes, a duplicate of #7.', false],
  ['Same here.', false],
  ['谢谢，但是我的问题不一样', false],
])('a reporter who writes %j accepts a duplicate notice: %s', (body, accepts) => {
  expect(stanceOn(1, body, false) === 'accepts').toBe(accepts);
});

test.each([
  ['Thanks! I spent all of yesterday staring at this.', 'unclear'],
  ['Thanks. It happens on Windows here.', 'objects'],
  ['It builds without that flag.', 'objects'],
])('more than courtesy, such as %j, is %s', (body, stance) => {
  expect(stanceOn(1, body, false)).toBe(stance);
});

test.each([
  ['Duplicate of #1', true],
  ['Agreed, both come from the lexer dropping the mark.', true],
  ["Yep, let's track this in #1.", true],
  ['Correct.', true],
  ["It has the same cause, but let's keep it open.", false],
  ['Thanks, I can reproduce this on main.', false],
  ['A duplicate of #7, rather.', false],
])('a maintainer who writes %j agrees: %s', (body, agrees) => {
  expect(stanceOn(1, body, true) === 'accepts').toBe(agrees);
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
