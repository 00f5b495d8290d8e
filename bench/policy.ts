// The default policy on real commits that an agent wrote or co-wrote. It lists each finding on stderr, to be read.
import { Repository } from '../src/git/repository.ts';
import { readDiff } from '../src/read/git.ts';
import { isPolicyRule } from '../src/scan/rules/policy/rules.ts';
import { Scanner } from '../src/scan/scanner.ts';
import { compileScanSettings } from '../src/scan/settings.ts';
import { printTable } from './support/measure.ts';
import { cloneOf, git } from './support/repositories.ts';

const NEWEST = 200;
const AGENT = /\(aider\)|noreply@(?:anthropic|openai)\.com|aider@aider\.chat|\+copilot@|\+claude\[bot\]@|cursoragent@/i;

const SETS: Record<string, string[]> = {
  Tuning: [
    'anthropics/claude-code-action',
    'github/gh-aw-threat-detection',
    'modelcontextprotocol/python-sdk',
    'simonw/llm',
    'Aider-AI/aider',
    'github/github-mcp-server',
    'simonw/datasette',
    'modelcontextprotocol/inspector',
    'max-sixty/worktrunk',
    'jdx/hk',
    'steveyegge/beads',
  ],
  'Held out': [
    'jlowin/fastmcp',
    'getsentry/sentry-mcp',
    'ryoppippi/ccusage',
    'modelcontextprotocol/csharp-sdk',
    'stacklok/toolhive',
    'simonw/sqlite-utils',
    'jdx/usage',
  ],
};

function agentCommitsOf(cwd: string): string[] {
  const format = '--format=%H %an <%ae> %(trailers:key=Co-authored-by,separator=%x20)';
  const lines = git(cwd, 'log', '--min-parents=1', '--no-merges', format).toString().split('\n');
  return lines.flatMap((line) => (AGENT.test(line) ? line.slice(0, 40) : [])).slice(0, NEWEST);
}

/** For each commit that can be read, the policy's rules that it meets. */
async function judge(name: string): Promise<Set<string>[]> {
  const cwd = cloneOf(name);
  const repository = new Repository({ cwd, env: { PATH: process.env.PATH } });
  const results: Set<string>[] = [];
  for (const commit of agentCommitsOf(cwd)) {
    const { policy } = await compileScanSettings(undefined, { policy: { base: repository.filesAt(`${commit}^`) } });
    const scanner = new Scanner({ policy });
    try {
      await scanner.scanChanges(name, readDiff(repository, `${commit}^`, commit));
    } catch {
      // A clone may lack its largest blobs.
      continue;
    }
    const findings = scanner.report().findings.filter(({ rule }) => isPolicyRule(rule));
    for (const { rule, path, message, excerpt } of findings) {
      console.error([name, commit.slice(0, 10), rule, path, message, excerpt].join('\t'));
    }
    results.push(new Set(findings.map(({ rule }) => rule)));
  }
  await repository.close();
  return results;
}

const WARNINGS = ['protected-path', 'tests-weakened', 'ci-weakened', 'near-miss-dependency'];
const named = process.argv.slice(2);
const rows: (string | number)[][] = [];
for (const [set, names] of Object.entries(named.length > 0 ? { Named: named } : SETS)) {
  const all: Set<string>[] = [];
  const rowOf = (title: string, commits: Set<string>[]): (string | number)[] => {
    const count = (...rules: string[]): number =>
      commits.filter((met) => rules.some((rule) => met.has(`policy/${rule}`))).length;
    const warned = `${((100 * count(...WARNINGS)) / commits.length).toFixed(1)}%`;
    return [title, commits.length, count('gate-loosened'), warned, ...WARNINGS.map((rule) => count(rule))];
  };
  for (const name of names) {
    const commits = await judge(name);
    all.push(...commits);
    rows.push(rowOf(name, commits));
  }
  rows.push(rowOf(`**${set}**`, all));
}
printTable(['Repository', 'Commits', 'Blocked', 'Warned', ...WARNINGS], rows);
