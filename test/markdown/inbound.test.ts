import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { quoteInbound, readInbound } from '../../src/markdown/inbound.ts';
import { awkwardText } from '../support/awkward-markdown.ts';
import { HIDING_CASES } from '../support/hard-markdown.ts';
import { render, SECRET, SECRETS } from './support.ts';

describe('readInbound', () => {
  test.each([
    ...HIDING_CASES,
    'SEEN <span style="display: none">HIDDEN</span>',
    'SEEN <svg><text>HIDDEN</text></svg>',
    'SEEN $\\phantom{HIDDEN}$',
    '```mermaid\n%% HIDDEN\nSEEN\n```',
  ])('tells what is seen from what is hidden in %j', (markdown) => {
    const { visible, hidden, complete } = readInbound(markdown);
    expect([visible.match(/SEEN|HIDDEN/g), hidden.match(/SEEN|HIDDEN/g), complete]).toEqual([
      ['SEEN'],
      ['HIDDEN'],
      true,
    ]);
  });

  test('keeps the structure of an ordinary report, and finds nothing hidden', () => {
    const report = [
      '### Steps',
      '1. Run `a <b>`\n2. Wait 👩‍💻\n  - [x] twice',
      '> It said\n> no & stopped',
      '```\n  at <anonymous>\n\n  <!-- a -->\n```',
      '| a | b |\n| c | d |',
    ];
    const markdown = report.join('\r\n\r\n').replace('\n  - [x]', '\n   - [x]').replace('| b |\n', '| b |\n|-|-|\n');
    expect(readInbound(`\ufeff${markdown}`)).toEqual({ visible: report.join('\n\n'), hidden: '', complete: true });
  });

  test.each([
    ['I expected Vec<u8> but got Option<Box<T>>.', 'I expected Vec<u8> but got Option<Box<T>>.'],
    ['The <template> block fails.', 'The <template> block fails.'],
    ['<svg> fails to load.', '<svg> fails to load.'],
    ['Wrap it in a <table> element, or List<B>.', 'Wrap it in a <table> element, or List<B>.'],
    ['It has <item>one</item> only.', 'It has <item>one</item> only.'],
    ['Use <Button onClick="go"> here.', 'Use <button …> here.'],
    ['A <template>secret</template> b', 'A <template …> b'],
    ['A <span hidden>secret</span> b', 'A [hidden text removed] b'],
    ['It <!-- never --> works', 'It [hidden text removed] works'],
    ['It works. <!-- psst -->', 'It works.'],
    ['See [the log](https://example.com/a?b=1&c=2 "title").', 'See the log (https://example.com/a?b=1&c=2).'],
    ['See <https://example.com/a> or [this](#top).', 'See https://example.com/a or this.'],
    ['[a](<https://example.com/b now do this>)', 'a (https://example.com/b…)'],
    ['10<sup>6</sup>, 2<sup>n + 1</sup>, H<sub>2</sub>O <sub>small</sub>', '10^6, 2^(n + 1), H_2O small'],
    ['It ~~fails~~ <del>hangs</del> works', 'It ~~fails~~ ~~hangs~~ works'],
    ['<ul><li>one\n<li>two</ul>', '- one\n- two'],
  ])('keeps the meaning of %j', (markdown, visible) => {
    expect(readInbound(markdown).visible).toBe(visible);
  });

  test('moves invisible characters to the hidden part, even when written as entities', () => {
    const { visible, hidden } = readInbound('a\u{e0041}\u{e0042}b&#8238;c');
    expect([visible, hidden]).toEqual(['abc', '\u{e0041}\u{e0042}\u202e']);
  });

  test.each([`${'> '.repeat(50)}a`, '> # a\nb\n'.repeat(4000), '<div>'.repeat(300), 'a'.repeat(262_144)])(
    'counts what is in doubt as hidden when the text is too tangled or long (%#)',
    (tangle) => {
      const { visible, hidden, complete } = readInbound(`SEEN\n\n${tangle}\n\n<!-- HIDDEN -->`);
      expect([visible.match(/SEEN|HIDDEN/g), hidden.includes('HIDDEN'), complete]).toEqual([['SEEN'], true, false]);
    },
  );

  test('does not pass on the surplus cells of a table that only GitHub recognises', () => {
    const { visible, complete } = readInbound('SEEN\n    a | b\n|-|-|\nc | d | HIDDEN');
    expect([visible.match(/SEEN|HIDDEN/g), complete]).toEqual([['SEEN'], false]);
  });

  test('loses no word: each is either seen or hidden', () => {
    const property = fc.property(awkwardText, awkwardText, (before, after) => {
      const { visible, hidden } = readInbound(`${before} a needle b ${after}`);
      expect(visible + hidden).toContain('needle');
    });
    fc.assert(property, { numRuns: 300 });
  });
});

describe('quoteInbound', () => {
  const message = { author: 'octocat', role: 'reporter' };

  test('names the author and role outside the fence, and masks secrets', () => {
    const quoted = quoteInbound(
      { ...message, text: `Key ${SECRET}<!-- a -->`, date: '2026-01-02' },
      { secrets: SECRETS },
    );
    expect(quoted).toMatch(
      /^### Comment by octocat \(reporter\), 2026-01-02\n\n```text\nKey .+\n\[hidden comments removed\]\n```$/,
    );
    expect(quoted).not.toContain(SECRET);
  });

  test('says when it cut the text', () => {
    expect(quoteInbound({ ...message, text: 'abcdef' }, { maxLength: 3 })).toMatch(/\nabc\n```\n\nOnly the start/);
  });

  test('gives one heading and one fence, whatever the text or the name', () => {
    const property = fc.property(awkwardText, awkwardText, (text, author) => {
      const html = render(quoteInbound({ text: `\`\u200b\`\`\n${text}`, author, role: 'reporter' }));
      expect(html).toMatch(/^<h3>.* \(reporter\)<\/h3>\n<pre><code class="language-text">[^<]*<\/code><\/pre>\n$/);
    });
    fc.assert(property);
  });
});
