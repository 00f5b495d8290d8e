import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sanitize, sanitizeLine } from '../../src/markdown/sanitize.ts';
import { refuseSecrets, SecretError } from '../../src/markdown/secrets.ts';
import { awkwardText } from '../support/awkward-markdown.ts';
import { credentials } from '../support/credentials.ts';
import { COMMIT, POLICY, violations } from '../support/github-markdown.ts';
import { HARD_CASES } from '../support/hard-markdown.ts';
import { render, SECRET, SECRETS } from './support.ts';

const clean = (markdown: string) => sanitize(markdown, POLICY);

function expectSafeAndStable(markdown: string) {
  const output = clean(markdown);
  expect(violations(render(output)), markdown.slice(0, 200)).toEqual([]);
  expect(clean(output)).toBe(output);
  return output;
}

describe('sanitize', () => {
  test.each([
    '# Title\n\nSome *emphasis*, **bold**, ~~gone~~ and snake_case_names, 2 * 3 < 7 & AT&T.',
    '```ts\n@Component()\nconst a: List<string> = require("@scope/name"); // fixes #12\n```',
    'Use `<div>`, `@scope/name` and ``a ` b``.',
    '- one\n  - nested\n- [x] done\n- [ ] open\n\n3. three\n\n4. four',
    '> quoted\n>\n> - item',
    '| a | b |\n| :-- | --: |\n| `x\\|y` | z |',
    `See #7, ${COMMIT}, [the docs](https://docs.example.com/a?b=1&c=2#d) and <https://docs.example.com/>.`,
    `[a](https://github.com/acme/widgets/blob/main/a.md?plain=1#L3) [b](https://github.com/acme/widgets/tree/${COMMIT})`,
    'می‌خواهم 日本語 Привет 👩‍💻 ❤️ #️⃣ :tada:',
    'It costs $5 or $10 for 1048576 bytes in C:\\Users, /usr/bin and C#; meet @ noon.',
  ])('leaves ordinary Markdown as it is: %j', (markdown) => {
    expect(clean(markdown)).toBe(markdown);
  });

  test.each([
    ['Thanks, @octocat!', 'Thanks, `@octocat`!'],
    ['请联系@octocat谢谢', '请联系`@octocat`谢谢'],
    ['Fixes #7, unlike #7 (or #12).', 'Fixes `#7`, unlike #7 (or `#12`).'],
    ['/close now', '`/close` now'],
    ['[Click](https://evil.example.com/x)', 'Click (`https://evil.example.com/x`)'],
    ['[Click](javascript:alert(1))', 'Click'],
    ['See https://docs.example.com/a_(b).', 'See <https://docs.example.com/a_(b)>.'],
    ['![A chart](https://docs.example.com/a.png)', 'A chart'],
    ['10<sup>6</sup> or 2<sup>n + 1</sup> of H<sub>2</sub>O', '10^6 or 2^(n + 1) of H_2O'],
    ['<sub>Small print</sub>', 'Small print'],
    ['It is <del>safe</del> <q>broken</q> in <code>a*b</code>', 'It is ~~safe~~ "broken" in `a*b`'],
    ['Wrap it in a <table> element, or List<B>.', 'Wrap it in a &lt;table> element, or List&lt;B>.'],
    ['<details> is the tag, and the </div> is missing', '&lt;details> is the tag, and the &lt;/div> is missing'],
    ['<details>\n<summary>Log</summary>\n\nText\n\n</details>', 'Log\n\nText'],
    ['A <b>List<String></b><!-- hidden -->', 'A List&lt;String>'],
    ['$\\phantom{a}$', '`$\\phantom{a}$`'],
    ['```suggestion\na\n```', '```\na\n```'],
    ['\ufeff# A\r\n\r\nb\u202e\r\n', '# A\n\nb'],
  ])('makes %j inert and keeps it readable', (markdown, expected) => {
    expect(clean(markdown)).toBe(expected);
  });

  test.each(Object.entries(HARD_CASES))('is not fooled by %s', (_, cases) => {
    for (const markdown of cases) expectSafeAndStable(markdown);
  });

  test('lets nothing through, and changes nothing the second time', () => {
    fc.assert(
      fc.property(awkwardText, (markdown) => void expectSafeAndStable(markdown)),
      { numRuns: 300 },
    );
  });

  test('keeps references and uploads inert on an allowed github.com', () => {
    const policy = { allowedHosts: ['github.com'] };
    expect(sanitize('https://github.com/other/repo', policy)).toBe('<https://github.com/other/repo>');
    for (const path of ['other/repo/issues/1', 'other/repo/%69ssues/1', 'user-attachments/assets/a']) {
      expect(sanitize(`https://github.com/${path}`, policy)).toBe(`\`https://github.com/${path}\``);
    }
  });

  test.each(['@a-longer-name ', '`@a and then @b` ', `- @a ${'word '.repeat(20)}\n`, '@', '['])(
    'cuts %j repeated to fit a comment, and says so',
    (unit) => {
      const output = expectSafeAndStable(unit.repeat(70_000 / unit.length));
      expect(output.length).toBeLessThan(65_536);
      expect(output.length).toBeGreaterThan(30_000);
      expect(output).toMatch(/left out\.\*$/);
    },
  );

  test('shows text that is nested too deeply as code, losing nothing', () => {
    const markdown = `${'> '.repeat(200)}@octocat`;
    expect(clean(markdown)).toBe(`\`\`\`\n${markdown}\n\`\`\``);
  });

  test('shows text with too many nodes as code', () => {
    expect(clean('- a\n'.repeat(3000))).toBe(`\`\`\`\n${'- a\n'.repeat(3000)}\`\`\``);
  });

  test('refuses text far longer than a comment', () => {
    expect(() => clean('a'.repeat(262_145))).toThrow(/262145 characters/);
  });
});

function isRefused(fields: string[]) {
  try {
    refuseSecrets(fields);
    return false;
  } catch (error) {
    return error instanceof SecretError;
  }
}

describe('secrets', () => {
  const [head, tail] = [SECRET.slice(0, 12), SECRET.slice(12)];

  test.each([
    ['plain', SECRET],
    ['in a comment', `<!-- ${SECRET} -->`],
    ['in an address', `[a](https://docs.example.com/?k=${SECRET})`],
    ['split by emphasis', `${head}**${tail}**`],
    ['split by a tag', `${head}<b title="x1">${tail}`],
    ['split by an entity', `${head}&#8203;${tail}`],
    ['split over list items', `- ${head}\n- ${tail}`],
    ['split by prose', `It starts with ${head} and goes on with ${tail}.`],
    ['in Base64', Buffer.from(SECRET).toString('base64')],
  ])('refuse the whole text when %s', (_, markdown) => {
    expect(() => sanitize(markdown, { secrets: SECRETS })).toThrow(SecretError);
    expect(() => sanitizeLine(`${'word '.repeat(80)}\n\n${markdown}`, { secrets: SECRETS })).toThrow(SecretError);
  });

  test('are found across fields', () => {
    expect(() => refuseSecrets([...SECRET], SECRETS)).toThrow(SecretError);
    expect(() => refuseSecrets([`a ${head}`, 'nothing here', `${tail} b`], SECRETS)).toThrow(SecretError);
  });

  test('of every known shape are found when cut in two at the end of a field', () => {
    const missed = credentials().filter(({ text, secret }) => {
      const at = text.indexOf(secret) + (secret.length >> 1);
      return !isRefused([`It is ${text.slice(0, at)}`, `${text.slice(at)} indeed.`]);
    });
    expect(missed.map(({ rule }) => rule)).toEqual([]);
  });

  test('are not seen in hashes, paths and long names', () => {
    const text = `${COMMIT} src/main/java/AbstractSingletonProxyFactoryBean2.java task-runner-with-a-very-long-name-v2`;
    expect(() => refuseSecrets([text, `sha256:${'0123abcd'.repeat(8)}`])).not.toThrow();
  });
});

describe('sanitizeLine', () => {
  test('puts blocks on one line', () => {
    expect(sanitizeLine('# A\n\n- b @c\n\n```\nd\ne\n```')).toBe('A b `@c` `d e`');
  });

  test('cannot run a workflow command', () => {
    expect(sanitizeLine('::add-mask::a\n::stop-commands::b `##[error]c`')).not.toMatch(/^::|\n|##\[/);
  });

  test('is short and safe wherever it is cut', () => {
    const property = fc.property(awkwardText, fc.integer({ min: 10, max: 80 }), (markdown, length) => {
      const line = sanitizeLine(markdown, POLICY, length);
      expect(line.length).toBeLessThanOrEqual(length);
      expect(line).not.toMatch(/[\r\n]|^\s*::/);
      expect(violations(render(line))).toEqual([]);
    });
    fc.assert(property, { numRuns: 200 });
  });
});

test('a paragraph of hundreds of doubtful emphases keeps its words, and loses only their style', () => {
  expect(sanitize('un*sure*ly '.repeat(200))).toBe('un*sure*ly '.repeat(200).trim());
  expect(sanitize('un*sure*ly '.repeat(300))).toBe('unsurely '.repeat(300).trim());
});
