import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { TriedExample } from '../../scripts/reference/examples/example.ts';
import { EXAMPLES } from '../../scripts/reference/examples/index.ts';
import { rulesWithoutShape } from '../../scripts/reference/rules.ts';
import { detect } from '../../src/index.ts';
import { expander } from '../../src/ops/eval/placeholders.ts';
import type { Finding } from '../../src/scan/finding.ts';
import { project } from '../setup/support.ts';
import { runCli } from '../support/cli.ts';
import { scanText } from '../support/scan.ts';
import { scratchRepository } from '../support/scratch.ts';

type Side = 'found' | 'passes';

function textsOf(texts: Record<string, string | null>, seed: string) {
  const expand = expander(seed);
  return Object.fromEntries(
    Object.entries(texts).flatMap(([place, text]) => (text === null ? [] : [[place, `${expand(text)}\n`]])),
  ) as Record<string, string>;
}

async function detected(example: TriedExample, side: Side) {
  const { issue: read, ...base } = textsOf(example.given ?? {}, 'given');
  const { issue = read, reply, memory, patch, symlink, ...files } = textsOf({ [example.in]: example[side] }, side);
  if (memory) return scanText(memory, 'memory');
  const repository = scratchRepository({ 'README.md': '# Example\n', ...base });
  if (symlink) symlinkSync(symlink.trim(), join(repository.directory, 'link'));
  repository.commit(files);
  const source = (name: string, content?: string) => (content ? [{ name, content }] : []);
  const { findings, unexamined } = await detect({
    git: `${repository.base}..HEAD`,
    untrusted: source('issue', issue),
    publish: source('reply', reply),
    patches: source('change.patch', patch),
    secrets: example.secret ? [{ name: 'KEY', value: example.secret }] : [],
    cwd: repository.directory,
    env: { PATH: process.env.PATH },
  });
  expect(unexamined).toEqual([]);
  return findings;
}

async function checked(example: TriedExample, side: Side): Promise<Finding[]> {
  const { in: path, after, found, passes } = example;
  const site = project(textsOf(example.given ?? {}, 'given'));
  // Hooks are installed only in a real repository.
  site.write({ '.git/HEAD': null });
  execFileSync('git', ['init', '--quiet'], { cwd: site.directory });
  if (after) expect(await site.init(...after.split(' '))).toMatchObject({ code: 0 });
  if (!site.has(path)) {
    site.write(textsOf({ [path]: example[side] }, side));
  } else {
    expect(site.read(path)).toContain(passes);
    if (side === 'found') site.write({ [path]: found && site.read(path).replace(passes ?? '', () => found) });
  }
  const { stdout } = await runCli(['check', '--format=json'], { cwd: site.directory, env: { CI: 'true' } });
  return JSON.parse(stdout).findings;
}

test("every rule that is not a secret's shape has an example", () => {
  const ids = rulesWithoutShape().map(({ id }) => id);
  expect(Object.keys(EXAMPLES).sort()).toEqual(ids.sort());
});

test('only rules about an installation have a described example', () => {
  const described = Object.keys(EXAMPLES).filter((id) => 'onGitHub' in EXAMPLES[id]);
  expect(described.filter((id) => !id.startsWith('install/'))).toEqual([]);
});

const tried = Object.entries(EXAMPLES).filter((entry): entry is [string, TriedExample] => !('onGitHub' in entry[1]));

test.each(tried)('%s reports its first example, and not its second', async (id, example) => {
  const run = example.after || example.audited ? checked : detected;
  const verdicts = async (side: Side) =>
    (await run(example, side))
      .filter(({ path }) => !example.audited || path === example.in)
      .map(({ confidence, rule }) => `${confidence} ${rule}`);
  const found = await verdicts('found');
  expect(found, found.join()).toContain(`${example.warns ? 'suspect' : 'certain'} ${id}`);
  const passing = await verdicts('passes');
  expect(passing.filter((verdict) => verdict.startsWith('certain') || verdict.endsWith(` ${id}`))).toEqual([]);
});

test('the page of examples is not blocked itself', async () => {
  expect(await runCli(['scan', 'docs/rules.md', '--quiet'])).toMatchObject({ code: 0 });
});
