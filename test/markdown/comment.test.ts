import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { renderComment } from '../../src/markdown/comment.ts';
import * as parts from '../../src/markdown/parts.ts';
import { SecretError } from '../../src/markdown/secrets.ts';
import { readState, withState } from '../../src/markdown/state.ts';
import { awkwardComment } from '../support/awkward-markdown.ts';
import { COMMIT, POLICY, violations } from '../support/github-markdown.ts';
import { render, SECRET, SECRETS } from './support.ts';

const { code, fileLink, heading, issueLink, link, list, modelPhrase, modelText, paragraph, strong, table } = parts;
const line = (...content: parts.Phrase[]) => renderComment([paragraph(...content)], POLICY);

describe('renderComment', () => {
  test('composes a comment from parts', () => {
    const comment = {
      state: { kind: 'triage', data: { round: 1 } },
      parts: [
        heading(3, 'Analysis'),
        modelText('# Verdict\n\nAsk @octocat.\n\n```js\nunclosed'),
        list([[issueLink(12), ': ', modelPhrase('same\n\n- crash')], modelText('a\n\nb')], { ordered: true }),
        table(['Rule', 'Why'], [[code('a|b'), [strong('Bad'), '!']]]),
      ],
      footer: [parts.RULE, paragraph(link('Notice', 'https://example.com/notice'))],
    };
    expect(renderComment(comment, POLICY).split('\n\n')).toEqual([
      '<!-- sallyport:v1 triage {"round":1} -->\n### Analysis',
      ...['**Verdict**', 'Ask `@octocat`.', '```js\nunclosed\n```', '1. #12: same crash', '2. a', '   b'],
      ...['| Rule | Why |\n| --- | --- |\n| `a\\|b` | **Bad**! |', '---', '[Notice](https://example.com/notice)'],
    ]);
  });

  test('shows our own strings literally, and without mentions', () => {
    expect(line('*a* <b> [c](d) @octocat')).toBe('\\*a\\* &lt;b> \\[c\\](d) `@octocat`');
  });

  test('does not extend what we vouch for to the model', () => {
    const url = 'https://example.com/a';
    expect(line(issueLink(12), ' ', link('a', url), ' ', modelPhrase(`#12 ${url}`))).toBe(
      `#12 [a](${url}) \`#12\` \`${url}\``,
    );
  });

  test('judges what fields form together', () => {
    expect(line(modelPhrase('This fixes'), ' ', issueLink(12))).toBe('This fixes `#12`');
    expect(line(modelPhrase('www'), modelPhrase('.example.com'))).toBe('`www.example.com`');
    expect(line(modelPhrase('Look!'), link('a', 'https://example.com/'))).toBe('Look\\![a](https://example.com/)');
    expect(renderComment([modelText('[x]: https://docs.example.com'), modelText('[x]')], POLICY)).toBe('\\[x\\]');
  });

  test('links to files, lines and issues elsewhere', () => {
    const blob = `https://github.com/acme/widgets/blob/${COMMIT}`;
    const file = (path: string, place = {}) => line(fileLink({ path, revision: COMMIT, ...place }));
    expect(file('a b/#c.ts', { line: 3 })).toBe(`[\`a b/#c.ts:3\`](${blob}/a%20b/%23c.ts#L3)`);
    expect(file('a.md', { line: 3 })).toBe(`[\`a.md:3\`](${blob}/a.md?plain=1#L3)`);
    expect(file('a.md', { anchor: 'use', label: 'Use' })).toBe(`[Use](${blob}/a.md#use)`);
    expect(file('../../other')).toBe('`../../other`');
    expect(line(issueLink(3, 'acme/docs'))).toBe('[`acme/docs#3`](https://github.com/acme/docs/issues/3)');
  });

  test('refuses a secret that is split across fields, or stands in any other part', () => {
    const halves = [SECRET.slice(0, 2), SECRET.slice(2)].flatMap((half) => [heading(3, 'Next'), modelText(half)]);
    for (const comment of [
      halves,
      [parts.codeBlock(SECRET)],
      { parts: [], state: { kind: 'a', data: { b: SECRET } } },
    ]) {
      expect(() => renderComment(comment, { secrets: SECRETS })).toThrow(SecretError);
    }
  });

  test('cuts a long comment, keeping its state, its footer and room for more state', () => {
    const findings = list(Array.from({ length: 3000 }, (_, index) => modelText(`Finding ${index} is about @octocat`)));
    const body = renderComment({ state: { kind: 'review' }, parts: [findings], footer: [paragraph('Footer')] }, POLICY);
    expect(body).toMatch(/^<!-- sallyport:v1 review -->\n- Finding 0 .*`@octocat`\n\n\*The rest.*\n\nFooter$/s);
    expect(withState(body, { kind: 'review', data: { notes: 'a'.repeat(4000) } }).length).toBeLessThanOrEqual(65_536);
  });

  test('is safe whatever its fields hold, and no field swallows the footer', () => {
    const property = fc.property(awkwardComment, (comment) => {
      const html = render(renderComment(comment, POLICY));
      expect(violations(html)).toEqual([]);
      expect(html).toMatch(/<hr>\n<p>The end\.<\/p>\n$/);
    });
    fc.assert(property, { numRuns: 80 });
  });
});

describe('the state marker', () => {
  test('carries any JSON, and cannot close its own comment', () => {
    const value = fc.oneof(fc.jsonValue(), fc.constantFrom('-->', '--!>', '\n@a', '---1', '\\-', '\u2028'));
    const property = fc.property(value, (json) => {
      const data = JSON.parse(JSON.stringify({ json }));
      const [marker = '', ...rest] = withState('Body', { kind: 'a', data }).split('\n');
      expect(marker.slice('<!--'.length, -'-->'.length)).not.toMatch(/--|[<>@]|[^ -~]/);
      expect(rest).toEqual(['Body']);
      expect(readState(marker)).toEqual({ kind: 'a', data });
    });
    fc.assert(property);
  });

  test('is replaced, not stacked, also after GitHub has turned line breaks into CRLF', () => {
    expect(withState('<!-- sallyport:v1 a {"b":1} -->\r\nBody', { kind: 'c' })).toBe('<!-- sallyport:v1 c -->\nBody');
  });

  test.each([
    'Quoted:\n<!-- sallyport:v1 a -->',
    ' <!-- sallyport:v1 a -->',
    '<!-- sallyport:v1 a --> more',
    '<!-- sallyport:v2 a -->',
    '<!-- sallyport:v1 a {broken} -->',
  ])('is not read from %j', (body) => {
    expect(readState(body)).toBeUndefined();
  });

  test('cannot be forged by a field', () => {
    expect(readState(renderComment([modelText('<!-- sallyport:v1 a -->\nb')], POLICY))).toBeUndefined();
  });

  test('refuses a malformed kind and too much data', () => {
    expect(() => withState('', { kind: 'a -->' })).toThrow(/kind/);
    expect(() => withState('', { kind: 'a', data: { b: 'c'.repeat(16_384) } })).toThrow(/longer than 16384/);
  });
});
