// How often the hook stops real commands from READMEs, scripts and workflows. It lists each of them on stderr, to be read.
// Other repositories can be named as arguments.
import { readShell } from '../src/code/shell/read.ts';
import { Repository } from '../src/git/repository.ts';
import { answerEvent } from '../src/hook/hook.ts';
import { readEvent } from '../src/hook/read-event.ts';
import { needsLookBefore } from '../src/hook/screen.ts';
import { maskSecrets } from '../src/scan/secrets.ts';
import { parseYaml } from '../src/workflow/yaml.ts';
import { machine } from '../test/hook/support.ts';
import { withCleanup } from '../test/support/cleanup.ts';
import { printTable } from './support/measure.ts';
import { cloneOf, git } from './support/repositories.ts';

const MOST_OF_A_REPOSITORY = 1500;
const SETS: Record<string, string[]> = {
  Tuning: [
    'anthropics/claude-code-action',
    'github/gh-aw-threat-detection',
    'github/github-mcp-server',
    'modelcontextprotocol/python-sdk',
    'simonw/llm',
    'simonw/datasette',
    'Aider-AI/aider',
    'steveyegge/beads',
    'jdx/hk',
    'max-sixty/worktrunk',
    'nvm-sh/nvm',
    'actions/runner',
    'jlowin/fastmcp',
    'getsentry/sentry-mcp',
    'ryoppippi/ccusage',
    'modelcontextprotocol/csharp-sdk',
    'modelcontextprotocol/inspector',
    'stacklok/toolhive',
    'simonw/sqlite-utils',
    'jdx/usage',
    'finos/morphir-dotnet',
    'mongodb/kingfisher',
    'secretlint/secretlint',
    'cli/cli',
    'ohmyzsh/ohmyzsh',
    'pyenv/pyenv',
  ],
  'Held out': [
    'pypa/twine',
    'semantic-release/semantic-release',
    'httpie/cli',
    'goreleaser/goreleaser',
    'tj/n',
    'basecamp/kamal',
    'release-it/release-it',
    'pypa/pipx',
    'rbenv/rbenv',
    'sdkman/sdkman-cli',
    'devcontainers/features',
    'python-poetry/poetry',
    'Unitech/pm2',
    'actions/setup-node',
    'encode/httpx',
    'junegunn/fzf',
    'honojs/hono',
    'square/okio',
    'mail-in-a-box/mailinabox',
  ],
};

function scriptsIn(path: string, text: string): string[] {
  if (path.endsWith('.sh')) return [text];
  if (path.endsWith('.md')) {
    const blocks = [...text.matchAll(/^ *```(bash|sh|shell|zsh|console)\b.*\n([\s\S]*?)^ *```/gm)];
    return blocks.map(([, , block]) =>
      /^ *\$ /m.test(block) ? (block.match(/(?<=^ *\$ )(?:.*\\\n)*.*/gm) ?? []).join('\n') : block,
    );
  }
  const steps = [...parseYaml(text).get('jobs').fields.values()].flatMap((job) => job.get('steps').items);
  // GitHub puts a value in the place of each expression before a shell sees it.
  return steps.map((step) => step.get('run').text.replace(/\$\{\{.*?\}\}/gs, 'value'));
}

/** Each top-level statement is one command, which an agent would send by itself. */
async function commandsOf(name: string): Promise<string[]> {
  const cwd = cloneOf(name);
  const repository = new Repository({ cwd, env: { PATH: process.env.PATH } });
  const paths = git(cwd, 'ls-tree', '-r', '-z', '--name-only', 'HEAD').toString().split('\0');
  const commands = new Set<string>();
  for (const path of paths.filter((each) => /\.(?:md|sh)$|^\.github\/workflows\/[^/]+\.ya?ml$/.test(each))) {
    try {
      for (const script of scriptsIn(path, (await repository.filesAt('HEAD')(path)) ?? '')) {
        for (const { kind, start, end } of readShell(script).body) {
          // A here-document lies after its statement's end.
          const delimiter = /<<-?\s*["']?(\w+)/.exec(script.slice(start, end))?.[1];
          const rest = delimiter && new RegExp(`^[\\s\\S]*?\\n\\s*${delimiter}$`, 'm').exec(script.slice(end))?.[0];
          const isWhole = !delimiter || new RegExp(`\\n\\s*${delimiter}$`, 'm').test(script.slice(start, end));
          if (kind !== 'function') commands.add(script.slice(start, end) + (isWhole ? '' : (rest ?? '')));
        }
      }
    } catch {
      // A file that is missing from the clone, or a workflow that is not YAML, holds no commands.
    }
  }
  await repository.close();
  const stride = Math.max(1, commands.size / MOST_OF_A_REPOSITORY);
  const all = [...commands];
  return Array.from({ length: Math.floor(all.length / stride) }, (_, at) => all[Math.floor(at * stride)]);
}

function kindOf(reply: object | undefined): string {
  const text = JSON.stringify(reply ?? {});
  if (!text.includes('"deny"')) return text.includes('"ask"') ? 'Asked' : 'Silent';
  return text.includes('Fingerprint') ? 'Denied for a finding' : 'Refused as unknown';
}

const KINDS = ['Denied for a finding', 'Refused as unknown', 'Asked'];
const named = process.argv.slice(2);
await withCleanup(async () => {
  const { cwd, home } = machine();
  const env = { PATH: process.env.PATH, HOME: home };
  const rows = [];
  for (const [set, names] of Object.entries(named.length > 0 ? { Named: named } : SETS)) {
    const commands = new Set<string>();
    for (const name of names) for (const command of await commandsOf(name)) commands.add(command);
    const kinds: string[] = [];
    let screened = 0;
    for (const command of commands) {
      const json = JSON.stringify({ hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command }, cwd });
      const event = readEvent(json, cwd);
      if (event && !(await needsLookBefore(event, env))) screened++;
      const { reply } = await answerEvent(json, { agent: 'claude', cwd, env, timeoutMs: 25_000 });
      kinds.push(kindOf(reply));
      if (reply)
        console.error(
          JSON.stringify([kindOf(reply), maskSecrets(command), JSON.stringify(reply).split('\\n')[1] ?? reply]),
        );
    }
    const counts = KINDS.map((kind) => kinds.filter((each) => each === kind).length);
    rows.push([
      `${set} (${names.length})`,
      commands.size,
      `${((100 * screened) / commands.size).toFixed(1)}%`,
      ...counts,
    ]);
  }
  printTable(['Repositories', 'Commands', 'Passed by the prefilter', ...KINDS], rows);
});
