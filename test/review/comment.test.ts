import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../support/cli.ts';
import { answer, remark } from './fixtures.ts';
import { startProject } from './support.ts';

const manual = readFileSync(join(ROOT, 'docs/review.md'), 'utf8');

/** As the manual quotes it: without the marker, and with addresses and hashes that do not change. */
function asQuoted(comment: string) {
  const lines = comment
    .replace(/http:\/\/[^)]+/g, '#read-the-result')
    .replace(/`[\da-f]{7}`/g, '`83373e6`')
    .replace(/[\d,]+ tokens .*?\$[\d.]+\d/, () => '9,400 tokens (4,300 cached), $0.0210')
    .split('\n');
  return lines
    .slice(1)
    .map((line) => `> ${line}`.trimEnd())
    .join('\n');
}

test('the manual shows the comment as it is posted', async () => {
  const query = 'db.query(`select * from users where id = ${id}`)';
  const flaw = remark(
    'block',
    query,
    '`id` comes from the request and is pasted into the query. Pass it as a parameter.',
  );
  const project = await startProject({
    files: { '.github/CODEOWNERS': '/.github/ @octo/admins\n*.json @octo/admins\n/tools/package.json\n' },
    script: [
      answer({ summary: 'It adds a look-up of names by id.', security: [flaw] }),
      answer({ summary: 'The new route has no test.' }),
    ],
  });
  const files = {
    'src/users.js': `export async function nameOf(db, id) {\n  const rows = await ${query};\n  return rows[0].name;\n}\n`,
    'tools/package.json': '{ }\n',
  };
  const reviewed = await project.review(project.open({ files }));
  expect(manual).toContain(asQuoted(reviewed.comment));
});

test('every test that the manual names exists', () => {
  const standard = readFileSync(join(ROOT, 'docs/threat-model.md'), 'utf8');
  const named = [...standard.matchAll(/`([a-z]+\/[a-z-]+)`: "(.+?)"/g)];
  expect(named.length).toBeGreaterThan(15);
  for (const [, file, words] of named)
    expect(readFileSync(join(ROOT, `test/${file}.test.ts`), 'utf8'), file).toContain(words);
});
