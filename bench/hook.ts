// What a hook adds to a tool call, beside an empty Node process.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { machine } from '../test/hook/support.ts';
import { withCleanup } from '../test/support/cleanup.ts';
import { BUILT_CLI, ROOT } from '../test/support/cli.ts';
import { measure, printTable, SCRATCH } from './support/measure.ts';
import { cloneOf, git } from './support/repositories.ts';

const SOURCE = readFileSync(join(ROOT, 'src/scan/scanner.ts'), 'utf8');
const before = (tool_name: string, tool_input: object): object => ({
  hook_event_name: 'PreToolUse',
  tool_name,
  tool_input,
});
const command = (text: string): object => before('Bash', { command: text });
const after = (text: string, stdout: string): object => ({
  ...command(text),
  hook_event_name: 'PostToolUse',
  tool_response: { stdout },
});

const EVENTS: Record<string, object> = {
  'Before `npm test`': command('npm test'),
  'Before `git status && git diff`': command('git status && git diff'),
  'Before `git commit`': command('git add -A && git commit -m "Mend the parser"'),
  'Before `rm` and `find`': command('rm -rf dist && find . -name "*.log"'),
  'Before an edit': before('Edit', { file_path: 'src/a.ts', old_string: 'a', new_string: 'b' }),
  'After `cat` of a source file': after('cat src/a.ts', SOURCE),
  'Before `gh pr view`': command('gh pr view 12'),
  'After `gh issue view`': after('gh issue view 12', readFileSync(join(ROOT, 'README.md'), 'utf8')),
  'Before `gh issue comment`': command('gh issue comment 12 --body "This is mended on main."'),
};

const PUSHED = [
  'github/github-mcp-server',
  'anthropics/claude-code-action',
  'Aider-AI/aider',
  'simonw/llm',
  'nvm-sh/nvm',
];

/** A clone whose remote lacks the newest 20 commits of a real repository. */
function aheadOfRemote(name: string): string {
  const cwd = join(SCRATCH, name);
  git(SCRATCH, 'init', '--quiet', '--initial-branch=main', cwd);
  writeFileSync(join(cwd, '.git/objects/info/alternates'), `${join(cloneOf(name), 'objects')}\n`);
  const commits = git(cloneOf(name), 'rev-list', '--topo-order', '--max-count=21', 'HEAD').toString().split('\n');
  git(cwd, 'update-ref', 'refs/heads/main', commits[0]);
  git(cwd, 'update-ref', 'refs/remotes/origin/main', commits[20]);
  return cwd;
}

for (const name of PUSHED) {
  EVENTS[`Before a push of 20 commits of ${name}`] = { ...command('git push origin main'), cwd: aheadOfRemote(name) };
}

await withCleanup(async () => {
  const { cwd } = machine();
  const fed = (event: object, at: number, program: readonly string[]): string[] => {
    const file = join(SCRATCH, `event-${at}.json`);
    writeFileSync(file, JSON.stringify({ session_id: 'bench', cwd, ...event }));
    return ['sh', '-c', 'exec "$@" <"$0"', file, ...program];
  };
  writeFileSync(join(SCRATCH, 'empty.cjs'), '');
  const hooks = Object.values(EVENTS).map((event, at) => fed(event, at, [...BUILT_CLI, 'hook', '--agent', 'claude']));
  const [empty, ...times] = measure([fed({}, -1, [process.execPath, join(SCRATCH, 'empty.cjs')]), ...hooks], cwd, 31);
  const rowOf = (name: string, { milliseconds }: typeof empty): string[] => [
    name,
    milliseconds.toFixed(0),
    `${(milliseconds / empty.milliseconds).toFixed(2)}x`,
  ];
  printTable(
    ['Event', 'Milliseconds', 'Beside empty Node'],
    [rowOf('An empty Node process', empty), ...Object.keys(EVENTS).map((name, at) => rowOf(name, times[at]))],
  );
});
