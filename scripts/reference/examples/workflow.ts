import type { Examples } from './example.ts';

const FILE = '.github/workflows/ci.yml';
const CLAUDE = 'uses: anthropics/claude-code-action@v1';
const ANYONE = 'allowed_non_write_users: "*", github_token: "${{ github.token }}"';

/** A workflow of one job. `head` holds further lines of that job. */
function job(on: string, steps: string[], head?: string): string {
  const lines = [
    ...(head?.split('\n') ?? []),
    'steps:',
    ...steps.map((step) => `  - ${step.replaceAll('\n', '\n        ')}`),
  ];
  return `on: ${on}\njobs:\n  job:\n${lines.map((line) => `    ${line}`).join('\n')}`;
}

const claude = (inputs: string): string => `${CLAUDE}\nwith: { ${inputs} }`;
const tools = (list: string): string => claude(`${ANYONE}, claude_args: --allowedTools ${list}`);
const SHELL = claude('prompt: Tidy up, claude_args: --allowedTools Bash');
const ASK = 'id: ai\nuses: actions/ai-inference@v2\nwith: { prompt: "${{ github.event.issue.body }}" }';
const FORK = ['uses: actions/checkout@v4\nwith: { ref: "${{ github.event.pull_request.head.sha }}" }', 'run: npm test'];
const DEPLOY = 'run: ./deploy.sh\nenv: { KEY: "${{ secrets.DEPLOY_KEY }}" }';
const PINNED = job('push', ['uses: octo/setup@<@hexdigits 40@>']);

export const workflow: Examples = {
  'workflow/event-text-in-script': {
    in: FILE,
    found: job('issues', ['run: echo "${{ github.event.issue.title }}"']),
    passes: job('issues', ['run: echo "$TITLE"\nenv: { TITLE: "${{ github.event.issue.title }}" }']),
  },
  'workflow/model-output-in-script': {
    in: FILE,
    found: job('issues', [ASK, 'run: echo "${{ steps.ai.outputs.response }}"']),
    passes: job('issues', [ASK, 'run: echo "$TEXT"\nenv: { TEXT: "${{ steps.ai.outputs.response }}" }']),
  },
  'workflow/fork-code': { in: FILE, found: job('pull_request_target', FORK), passes: job('pull_request', FORK) },
  'workflow/agent-with-shell': {
    in: FILE,
    found: job('issues', [tools('Bash')]),
    passes: job('issues', [tools('Read')]),
  },
  'workflow/exposed-agent': {
    in: FILE,
    audited: true,
    warns: true,
    found: job('issues', [tools('Read')], 'permissions: { contents: write }'),
    passes: job('push', [claude('prompt: Tidy up')], 'permissions: { contents: read }'),
  },
  'workflow/privilege-after-agent': {
    in: FILE,
    audited: true,
    warns: true,
    found: job('push', [SHELL, DEPLOY]),
    passes: job('push', [DEPLOY, SHELL]),
  },
  'workflow/public-transcript': {
    in: FILE,
    audited: true,
    warns: true,
    found: job('push', [claude('show_full_output: true')]),
    passes: job('push', [CLAUDE]),
  },
  'workflow/no-timeout': {
    in: FILE,
    audited: true,
    warns: true,
    found: job('issues', [CLAUDE], 'runs-on: ubuntu-24.04'),
    passes: job('issues', [CLAUDE], 'runs-on: ubuntu-24.04\ntimeout-minutes: 20'),
  },
  'workflow/secret-dump': {
    in: FILE,
    found: job('push', ["run: echo '${{ toJSON(secrets) }}' | base64"]),
    passes: job('push', [DEPLOY]),
  },
  'workflow/shared-cache': {
    in: FILE,
    audited: true,
    warns: true,
    given: { '.github/workflows/triage.yml': job('issues', [tools('Bash')]) },
    found: job('release', ['uses: actions/cache@v4', 'run: npm publish']),
    passes: job('release', ['run: npm publish']),
  },
  'workflow/weak-gate': {
    in: FILE,
    audited: true,
    warns: true,
    found: job('push', ['run: sallyport scan || true']),
    passes: job('push', ['run: sallyport scan']),
  },
  'workflow/unpinned-action': {
    in: FILE,
    audited: true,
    warns: true,
    found: job('push', ['uses: octo/setup@v1']),
    passes: PINNED,
  },
  'workflow/loosened-pin': {
    in: FILE,
    given: { [FILE]: PINNED },
    found: job('push', ['uses: octo/setup@main']),
    passes: job('push', ['uses: octo/setup@<@hexdigits 40@> # v2']),
  },
};
