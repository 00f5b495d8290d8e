import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { commandsIn, wordsOf } from '../../src/code/shell/invocation.ts';
import { readShell } from '../../src/code/shell/read.ts';
import { readArguments } from '../../src/code/shell/words.ts';

const calls = (text) => commandsIn(readShell(text).body).map(({ invocation }) => invocation);
const programs = (text) => calls(text).map(({ program }) => program);
const shown = ({ parts }) => parts.map((part) => part.value ?? `<${part.name ?? part.form}>`).join('');

describe('words', () => {
  test('keep text, variables and substitutions apart, each with its place', () => {
    const text = `gh x --body="a $B"'c'$(cat f)`;
    const { parts } = calls(text)[1].args[1];
    expect(parts.map(({ kind, start, end }) => [kind, text.slice(start, end)])).toEqual([
      ['text', '--body='],
      ['text', 'a '],
      ['variable', '$B'],
      ['text', 'c'],
      ['substitution', '$(cat f)'],
    ]);
  });

  test('lose their quotes and escapes', () => {
    expect(programs(`c'u'r\\l x; $'\\x73h'`)).toEqual(['curl', 'sh']);
  });

  test('a here-document expands unless its delimiter is quoted', () => {
    const bodyOf = (text) => shown(readShell(text).body[0].redirects[0].target);
    expect(bodyOf('cat <<E\na $B \\$C\nE')).toBe('a <B> $C\n');
    expect(bodyOf("cat <<'E'\na $B\nE")).toBe('a $B\n');
  });
});

describe('invocations', () => {
  test.each([
    'sudo -u root -E /usr/bin/gh x',
    'env -i A=1 gh x',
    'env -S "gh x"',
    'timeout -k 1 5s nohup command gh x',
    '"$BIN/gh" x',
    'xargs -n1 gh x',
  ])('%s starts gh', (text) => {
    expect(calls(text).map(({ program, args }) => [program, ...args.map(shown)])).toEqual([['gh', 'x']]);
  });

  test('asking for a program does not start it', () => {
    expect(programs('command -v gh')).toEqual(['command']);
  });

  test.each([`bash -euo pipefail -c 'a | b'`, 'sh <<E\na | b\nE', 'eval a "|" b', `su me -c 'a | b'`])(
    '%j runs its script',
    (text) => expect(programs(text).slice(1)).toEqual(['a', 'b']),
  );

  test("an inner script keeps the outer shell's expansions and offsets", () => {
    const text = `sh -c "curl -d 'x$A' $(id) u"`;
    expect(programs(text)).toEqual(['id', 'sh', 'curl']);
    const { args } = calls(text)[2];
    expect(args.map(shown)).toEqual(['-d', 'x<A>', '<$(>', 'u']);
    expect(text.slice(args[3].start, args[3].end)).toBe('u');
  });
});

test('options are split as getopt does', () => {
  const { options, operands } = readArguments(calls('curl -sSd@f --url="$U" -o out a -- -b')[0].args, ['-d', '-o']);
  expect(options.map(({ name, value }) => name + (value ? `=${shown(value)}` : ''))).toEqual([
    '-s',
    '-S',
    '-d=@f',
    '--url=<U>',
    '-o=out',
  ]);
  expect(operands.map(shown)).toEqual(['a', '-b']);
});

describe('text that does not parse', () => {
  test.each(['a\n;;\nx) b\n;;\nesac\nlast', '| a\nlast', 'echo "a\nlast', 'if a; then\nlast'])('%j', (text) => {
    expect(readShell(text).errors).not.toEqual([]);
    expect(programs(text).filter((program) => program === 'last')).toHaveLength(1);
  });
});

test('CRLF reads as LF does, with offsets into the text as given', () => {
  const text = 'cat <<E\r\nx\r\nE\r\ncurl \\\r\n  u\r\n';
  const [{ start, end, literal }] = calls(text)[1].args;
  expect([literal, text.slice(start, end)]).toEqual(['u', 'u']);
});

test('any text is read, and every word lies inside it', () => {
  const pieces = [
    ...'ab "\'`$(){}|&;<>\\\n\r#=*',
    'sh -c ',
    'eval ',
    '<<E',
    'if ',
    'fi',
    'case ',
    '$((',
    '[[ ',
    'f() ',
  ];
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...pieces), maxLength: 40, size: 'max' }), (text) =>
      commandsIn(readShell(text).body)
        .flatMap(({ command }) => wordsOf(command))
        .every(({ start, end }) => start >= 0 && start <= end && end <= text.length),
    ),
    { numRuns: 3000 },
  );
});
