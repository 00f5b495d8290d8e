import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { OVERLAP_BYTES, PART_BYTES } from '../../src/git/file-change.ts';
import { readPatch } from '../../src/git/patch/read.ts';
import { readWholeFile } from '../../src/git/whole-file.ts';
import { addedByPath, collect } from '../support/changes.ts';

const ID = 'a'.repeat(40);
const read = (text: string) => collect(readPatch([Buffer.from(text)]));
const diff = (path: string, hunks: string) =>
  `diff --git a/${path} b/${path}\nindex 1111111..2222222 100644\n--- a/${path}\n+++ b/${path}\n${hunks}`;
const mail = (body: string, headers = '') =>
  `From ${ID} Mon Sep 17 00:00:00 2001\nFrom: A <a@example.com>\nSubject: [PATCH] Fix it\n${headers}\n${body}`;
const EDIT = diff('src/a.js', '@@ -4,3 +4,4 @@ start\n one\n-old\n+new\n two\n+last\n');
const STAT = '---\n src/a.js | 3 ++-\n 1 file changed, 2 insertions(+), 1 deletion(-)\n\n';
const MAIL = mail(`Because.\n${STAT}${EDIT}-- \n2.39.5\n\n`);

describe('a patch', () => {
  it('gives the message, the added lines and their places', async () => {
    const { files, text, gaps } = await read(MAIL);
    expect(files).toMatchObject([{ commit: ID, path: 'src/a.js', status: 'modified', mode: '100644', binary: false }]);
    expect(addedByPath(files)).toEqual({ 'src/a.js': 'new\nlast\n' });
    expect([0, 3, 4].map((offset) => files[0].lineAt(offset))).toEqual([5, 5, 7]);
    expect(files[0].hunks()).toEqual([{ oldStart: 4, newStart: 4, lines: [' one', '-old', '+new', ' two', '+last'] }]);
    expect(text).toContain('Fix it\n\nBecause.');
    expect(text).not.toContain('old');
    expect(gaps).toEqual([]);
  });

  it.each([
    ['CRLF', MAIL.replaceAll('\n', '\r\n')],
    ['blank lines around it', `\n\n${MAIL}\n\n`],
    ['trailing spaces removed', MAIL.replace(/ +$/gm, '')],
    ['spaces after its headers', MAIL.replace(/^(?:From|\+\+\+|---) .*/gm, '$&  ')],
    ['no final newline', MAIL.trimEnd()],
    ['no prefix', MAIL.replace(/ [ab]\//g, ' ')],
    ['other prefixes', MAIL.replaceAll(' a/', ' before/').replaceAll(' b/', ' after-it/')],
    ['the same prefix twice', MAIL.replaceAll(' b/', ' a/')],
    ['doubled slashes', MAIL.replaceAll('src/', 'src//./')],
    ['no git header', EDIT.replace(/^diff.*\nindex.*\n/, '').replaceAll('.js\n', '.js\t2026-01-01 10:00:00\n')],
    ['counts that are too low', MAIL.replace('@@ -4,3 +4,4', '@@ -4,3 +4,3')],
    ['the layout of git log', `commit ${ID} (HEAD)\nAuthor: A\n\n    Fix it\n\n${EDIT}`],
  ])('reads the same with %s', async (_, patch) => {
    const { files, gaps } = await read(patch);
    expect(addedByPath(files)).toEqual({ 'src/a.js': 'new\nlast\n' });
    expect(files[0].hunks()[0].lines.at(-1)).toBe('+last');
    expect(gaps).toEqual([]);
  });

  it('takes lines that look like headers for content while the hunk lasts', async () => {
    const { files } = await read(diff('a', '@@ -1,2 +1,2 @@\n--- a/x\n+++ b/x\n diff --git a/y b/y\n'));
    expect(addedByPath(files)).toEqual({ a: '++ b/x\n' });
  });

  it('reads a mode as git does', async () => {
    const { files } = await read(
      `diff --git a/l b/l\nnew file mode 120777\n--- /dev/null\n+++ b/l\n@@ -0,0 +1 @@\n+/etc\n\\ No newline at end of file\n`,
    );
    expect(files).toMatchObject([{ mode: '120000', status: 'added', added: Buffer.from('/etc') }]);
  });

  it.each([
    ['before the first mail', `MARK\n${MAIL}`],
    ['after the signature', `${MAIL}MARK\n`],
    ['between files', `${EDIT}MARK\n${EDIT}`],
    ['in a file header', EDIT.replace('index', 'similarity index MARK\nindex')],
    [
      'in a name that git ignores',
      EDIT.replace('--git a/src', '--git a/MARK').replace('b/src/a.js\nindex', 'b/src/a.js.\nindex'),
    ],
    ['in a remark about newlines', EDIT.replace('+new', '\\ MARK and more\n+new')],
    [
      'in the removed lines of a diff that the message quotes',
      mail(`${diff('q', '@@ -1 +1 @@\n-MARK\n+x\n')}${STAT}${EDIT}`),
    ],
    ['in a Q-encoded header', mail(STAT + EDIT, 'X-Note: =?UTF-8?q?M=41?=\n =?UTF-8?q?RK?=\n')],
    [
      'in a B-encoded header',
      mail(STAT + EDIT, `X-Note: =?utf-16le?B?${Buffer.from('MARK', 'utf16le').toString('base64')}?=\n`),
    ],
  ])('reads text %s', async (_, patch) => {
    const { text, gaps } = await read(patch);
    expect(text).toContain('MARK');
    expect(gaps).toEqual([]);
  });

  it('does not call a mail damaged for a broken diff in its message', async () => {
    const { files, gaps } = await read(mail(`${diff('q', '@@ -1,9 +1,9 @@\n+x\n')}Prose.\n${STAT}${EDIT}`));
    expect(Object.keys(addedByPath(files))).toEqual(['q', 'src/a.js']);
    expect(gaps).toEqual([]);
  });

  it('reads a message that ends in half a hunk', async () => {
    const { text, gaps } = await read(mail(`${diff('q', '@@ -1,9 +1,9 @@\n-MARK\n')}${STAT}${EDIT}`));
    expect(text).toContain('MARK');
    expect(gaps).toEqual([]);
  });

  it('is incomplete wherever it is cut before the end of its last added line', async () => {
    for (let length = MAIL.indexOf('\n') + 1; length < MAIL.indexOf('\n-- \n'); length++) {
      expect((await read(MAIL.slice(0, length))).gaps, MAIL.slice(0, length)).not.toEqual([]);
    }
  });

  it('tells a lost final line break from a cut by the blob that the diff names', async () => {
    const hello =
      'diff --git a/a b/a\nnew file mode 100644\nindex 0000000..ce01362\n--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n+hello';
    expect((await read(hello)).gaps).toEqual([]);
    expect((await read(hello.replaceAll('\n', '\r\n'))).gaps).toEqual([]);
    expect((await read(hello.slice(0, -1))).gaps).toMatchObject([
      { path: 'a', reason: expect.stringContaining('cut') },
    ]);
    expect((await read(diff('a', '@@ -1 +1,2 @@\n+new\n old'))).gaps).toEqual([]);
  });

  it('accepts a cover letter, whose figures describe the whole series', async () => {
    expect((await read(mail(STAT).replace('[PATCH]', '[PATCH 0/1]') + MAIL)).gaps).toEqual([]);
  });

  it('reports a binary file that is left out, unless it is deleted', async () => {
    const left = 'diff --git a/x b/x\nindex 1111111..2222222 100644\nBinary files a/x and b/x differ\n';
    expect((await read(left)).gaps).toMatchObject([{ path: 'x', reason: expect.stringContaining('--binary') }]);
    expect((await read(left.replace('index', 'deleted file mode 100644\nindex'))).gaps).toEqual([]);
    expect((await read(`${EDIT}Binary files a/x and b/x differ\n`)).gaps).toHaveLength(1);
  });
});

describe('an encoded mail', () => {
  const base64 = `${Buffer.from(STAT + EDIT)
    .toString('base64')
    .replace(/.{76}/g, '$&\n')}\n`;
  it.each([
    ['base64', mail(base64, 'Content-Transfer-Encoding: BASE64\n')],
    [
      'a false character set',
      mail(base64, `Content-Type: text/plain; charset=utf-16\nContent-Transfer-Encoding:\n${' '.repeat(999)}base64\n`),
    ],
    [
      'quoted-printable',
      mail(STAT + EDIT.replace('+new', '=2Bn=\new'), 'Content-Transfer-Encoding: quoted-printable\n'),
    ],
    [
      'an attachment',
      mail(
        `--B\n\nHello\n--B\nContent-Transfer-Encoding: base64\n\n${base64}--B--\n`,
        'Content-Type: multipart/mixed;\n boundary="B"\n',
      ),
    ],
  ])('is decoded from %s', async (_, patch) => {
    const { files, gaps } = await read(patch);
    expect(addedByPath(files)).toEqual({ 'src/a.js': 'new\nlast\n' });
    expect(files[0].commit).toBe(ID);
    expect(gaps).toEqual([]);
  });

  it('is also read as written, as git apply would', async () => {
    const body = diff('a', '@@ -1 +1,2 @@\n context=\n+hidden\n');
    const { files } = await read(mail(body, 'Content-Transfer-Encoding: quoted-printable\n'));
    expect(addedByPath(files).a).toBe('hidden\n');
  });
});

describe('a large file', () => {
  it('arrives in overlapping parts with true line numbers', async () => {
    const lines = Array.from({ length: 9000 }, (_, at) => `+${at + 1} ${'x'.repeat(1000)}\n`);
    const { files } = await read(diff('big', `@@ -0,0 +1,9000 @@\n${lines.join('')}`));
    expect(files).toHaveLength(3);
    for (const [at, part] of files.entries()) {
      const last = part.added.lastIndexOf('\n', -2) + 1;
      for (const offset of [0, last])
        expect(part.lineAt(offset)).toBe(Number.parseInt(part.added.toString('latin1', offset, offset + 9), 10));
      expect(part.hunks()[0].newStart).toBe(part.lineAt(0));
      if (at > 0) expect(files[at - 1].added.includes(part.added.subarray(0, OVERLAP_BYTES))).toBe(true);
    }
  });

  it('may be one line', async () => {
    const { files, gaps, text } = await read(
      diff('min.js', `@@ -1 +1,2 @@\n-${'o'.repeat(500_000)}\n+${'n'.repeat(PART_BYTES * 1.5)}END\n+next\n`),
    );
    expect(files.map(({ added }) => added.includes('o'))).toEqual([false, false]);
    expect(files[1].lineAt(files[1].added.indexOf('END'))).toBe(1);
    expect(files[1].lineAt(files[1].added.indexOf('next'))).toBe(2);
    expect([gaps, text]).toEqual([[], '']);
  });
});

describe('for any input', () => {
  const fragments = [
    ...MAIL.split(/(?<=\n)/),
    'GIT binary patch\n',
    'literal 3\n',
    '@@@ -1 -1 +1 @@@\n',
    '\\ x\n',
    '\r\n',
  ];
  const anyPatch = fc.array(fc.oneof(fc.constantFrom(...fragments, EDIT), fc.string()), { maxLength: 40 });

  it('the result does not depend on where the chunks are cut', async () => {
    await fc.assert(
      fc.asyncProperty(anyPatch, fc.integer({ min: 1, max: 200 }), async (pieces, size) => {
        const bytes = Buffer.from(pieces.join(''));
        const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
          bytes.subarray(at * size, (at + 1) * size),
        );
        const [whole, cut] = [await collect(readPatch([bytes])), await collect(readPatch(chunks))];
        const view = ({ files, gaps, text }: typeof whole) => [
          files.map((file) => [{ ...file }, file.hunks()]),
          gaps,
          text,
        ];
        expect(view(cut)).toEqual(view(whole));
      }),
      { numRuns: 300 },
    );
  });

  it('a line that starts with a plus is always read', async () => {
    await fc.assert(
      fc.asyncProperty(anyPatch, anyPatch, async (before, after) => {
        const lead = before.filter((piece) => !piece.startsWith('@@@')).join('');
        const { files, text } = await read(`${lead}\n+MARK\n${after.join('')}`);
        expect(text + files.map(({ added }) => added).join('')).toContain('MARK');
      }),
      { numRuns: 300 },
    );
  });

  it('the hunks rebuild the new file', async () => {
    const edit = fc.array(fc.tuple(fc.constantFrom(' ', '+', '-'), fc.stringMatching(/^[a-z+@ -]{0,9}$/)), {
      minLength: 1,
    });
    await fc.assert(
      fc.asyncProperty(edit, async (lines) => {
        const [before, after] = ['+', '-'].map((other) =>
          lines.filter(([mark]) => mark !== other).map(([, text]) => `${text}\n`),
        );
        const header = `@@ -${Math.min(1, before.length)},${before.length} +1,${after.length} @@\n`;
        const patch = diff('a', header + lines.map((line) => `${line.join('')}\n`).join(''));
        const { files } = await collect(
          readPatch([Buffer.from(patch)], { read: async () => Buffer.from(before.join('')) }),
        );
        expect(await files[0].versions()).toEqual({ before: before.join(''), after: after.join('') });
      }),
    );
  });
});

it.each([
  [true, '\0'.repeat(999), 'a'],
  [false, 'a', '\0'],
])('a large file is binary (%s) in all its parts or in none', async (binary, first, later) => {
  const lines = [first, ...Array(9).fill('a'.repeat(999)), ...Array(PART_BYTES / 512).fill(later.repeat(999))];
  const patch = diff('a', `@@ -0,0 +1,${lines.length} @@\n+${lines.join('\n+')}\n`);
  const whole = readWholeFile({ path: 'a', status: 'added' }, [Buffer.from(lines.join('\n'))]);
  for (const { files } of [await read(patch), await collect(whole)]) {
    expect(files.length).toBeGreaterThan(1);
    expect(new Set(files.map((file) => file.binary))).toEqual(new Set([binary]));
  }
});
