import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseSettings } from '../../src/config/schema.ts';
import { readInbound } from '../../src/markdown/inbound.ts';
import { checkDisclosure, tickedBoxes } from '../../src/review/intake/disclosure.ts';
import { checkSignOff, signOffsIn } from '../../src/review/intake/sign-off.ts';
import { AGENT, HUMAN } from './fixtures.ts';

function commit(message: string, email = 'ada@example.com', name = 'Ada') {
  return {
    id: 'abcdef1'.padEnd(40, '0'),
    parents: ['p'],
    author: { name, email },
    committer: { name, email },
    message,
  };
}

const BOX = '- [x] Written by a human';
const TRAILED = commit('Fix\n\nAgent: helper-bot (automated, instructed-by: ada)');
const disclosure = (body: string, commits = [commit('Fix')]) =>
  checkDisclosure(readInbound(body), commits)
    .map(({ message }) => message)
    .join();

test.each([
  HUMAN,
  '- [x]  Written by a\u00a0human',
  `> The template said:\n>\n> ${AGENT.trim().replaceAll('\n', '\n> ')}\n\n${BOX}`,
  '* [X] written by a **human**.\r\n',
  `\`\`\`\ncode\n\`\`\`\n\n1. [x] Written by a human`,
  '- [x] Authored by a **human**.\n- [ ] Authored or co-authored by an **AI agent under human direction**.\n- [x] A named human owner is asked.',
])('%j discloses', (body) => {
  expect(disclosure(body)).toBe('');
});

test.each([
  '',
  '- [ ] Written by a human',
  `<!--\n${BOX}\n-->`,
  `\`\`\`\n${BOX}\n\`\`\``,
  `~~~~\n\`\`\`\n${BOX}\n~~~~`,
  `- Example:\n  \`\`\`\n  ${BOX}\n  \`\`\``,
  `Example:\n\n    ${BOX}`,
  `> ${BOX}`,
  `> They wrote:\n>\n> - [ ] Other\n> ${BOX}`,
  `> \`\`\`\n> ${BOX}\n> \`\`\``,
  '- [x] Fixed user-agent parsing',
  '- [x] Not written by a human',
  `${BOX}\n${AGENT}`,
])('%j does not disclose', (body) => {
  expect(disclosure(body)).toContain('disclosure box');
});

test("an agent's commits carry its trailer, and a human's do not", () => {
  const asdd = '- [x] Authored or co-authored by an **AI agent under human direction**. It is named\n      below.';
  expect(disclosure(asdd, [TRAILED])).toBe('');
  expect(disclosure(AGENT, [TRAILED, commit('Tidy', 'maintainer@example.com')])).toBe('');
  expect(disclosure(AGENT)).toContain('is missing from `abcdef1`');
  expect(disclosure(AGENT, [TRAILED, commit('More')])).toContain('is missing');
  expect(disclosure(HUMAN, [TRAILED])).toContain('names a human');
});

test.each([
  commit('Fix\n\nco-authored-by: Claude Opus <NoReply@anthropic.com>\r\n'),
  commit('Fix\n\nCo-authored-by: Copilot <175728472+Copilot@users.noreply.github.com>'),
  commit('Fix', '198982749+Copilot@users.noreply.github.com', 'copilot-swe-agent[bot]'),
  commit('Fix', 'cursoragent@cursor.com', 'Cursor Agent'),
])("an agent's login or co-author line is its trailer: $message by $author.name", (agents) => {
  expect(disclosure(AGENT, [agents, commit('Tidy')])).toBe('');
  expect(disclosure(HUMAN, [agents, commit('Tidy')])).toContain('names a human');
});

test('a person called Claude is no agent, nor is a bot that formats code', () => {
  const message = 'Fix\n\nCo-authored-by: Claude <1+claude@users.noreply.github.com>';
  const formatted = commit('Format', '6+pre-commit-ci[bot]@users.noreply.github.com');
  expect(disclosure(HUMAN, [commit(message, 'claude@example.com', 'Claude'), formatted])).toBe('');
});

test('an agent that opens the pull request has named itself', () => {
  const problems = (body: string) => checkDisclosure(readInbound(body), [commit('Fix')], 'claude[bot]');
  expect([problems(AGENT).length, problems(HUMAN).length]).toEqual([0, 1]);
});

test('no text around a box brings it out of a comment or a code block', () => {
  const noise = fc
    .array(fc.constantFrom('- ', '[x]', '`', '```', '\n', '> ', ' ', 'a', '1. '))
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(noise, noise, fc.constantFrom(['<!--', '-->'], ['~~~', '~~~']), (before, after, [open, close]) => {
      expect(tickedBoxes(readInbound([open, before, BOX, after, close].join('\n')).visible)).toEqual([]);
    }),
  );
});

const NO_REPLY = '12+ada@users.noreply.github.com';
const BOT = ['49+dependabot[bot]@users.noreply.github.com', 'dependabot[bot]'] as const;
const signOff = (...commits: ReturnType<typeof commit>[]) =>
  checkSignOff({ commits, mergeBase: 'b'.repeat(40), touched: [] }, 'ada');

test.each([
  commit('Fix\n\nsigned-off-by: A. Lovelace <ADA@Example.com>\r\nReviewed-by: Bo <bo@example.com>'),
  commit(`Fix\n\nSigned-off-by: Bo <bo@example.com>\nSigned-off-by: A <${NO_REPLY}>`),
  commit('Fix\n\nSigned-off-by: Ada <ada@users.noreply.github.com>', NO_REPLY),
  commit('Fix\n\nSigned-off-by: Ada <ada@example.com>', NO_REPLY),
  commit('Fix\n\nSigned-off-by: Zo\u00e9 <zoe@example.com>', NO_REPLY, 'Zoe\u0301'),
  commit('Bump\n\nSigned-off-by: dependabot[bot] <support@example.com>', ...BOT),
])('$message is signed off', (signed) => {
  expect(signOff(signed)).toEqual([]);
});

test.each([
  commit(''),
  commit('Fix\n\nSigned-off-by: Ada'),
  commit('Fix, with Signed-off-by: Ada <ada@example.com>'),
  commit('Fix\n\nSigned-off-by: Ada <9+bo@users.noreply.github.com>'),
  commit('Fix\n\nSigned-off-by: Bo <bo@example.com>', NO_REPLY),
  commit('Bump', ...BOT),
])('$message is not signed off', (unsigned) => {
  expect(signOff(unsigned)).toHaveLength(1);
});

test('a failure names the commit, what was expected, what was found and a fix for that history', () => {
  const wrong = commit('Fix\n\nSigned-off-by: Bo <bo@example.com>');
  expect(signOff(wrong, commit('Signed-off-by: Ada <ada@example.com>'))).toMatchObject([
    {
      message: expect.stringMatching(
        /`abcdef1`.*expected `Signed-off-by: Ada <ada@example.com>`, found `Bo <bo@example.com>`/,
      ),
      fix: expect.stringContaining('`git rebase --signoff bbbbbbbbbbbb`'),
    },
  ]);
  expect(signOff()).toHaveLength(1);
});

test('a sign-off is found whatever stands around it', () => {
  fc.assert(
    fc.property(fc.string(), fc.emailAddress(), fc.string(), (before, email, after) => {
      expect(signOffsIn(`${before}\nSigned-off-by: Ada <${email}>\n${after}`)).toContainEqual({ name: 'Ada', email });
    }),
  );
});

test.each(['bots = ["*"]', 'bots = ["*[bot]"]', 'spec_paths = ["../x"]', 'conventions.changelog.mode = "fragment"'])(
  'the setting %s is refused',
  (line) => {
    expect(() => parseSettings(`[review]\n${line}`, 'config.toml')).toThrow(/^config\.toml: review\./);
  },
);
