import type { Example, Examples } from './example.ts';

const REVIEW = 'review --engine anthropic';
const ISSUES = 'issues --engine anthropic';

const edit = (after: string, path: string, passes: string, found: string): Example => ({
  after,
  in: path,
  passes,
  found,
});
const inReview = (name: string, passes: string, found: string): Example =>
  edit(REVIEW, `.github/workflows/sallyport-${name}.yml`, passes, found);
const onGitHub = (found: string, passes: string): Example => ({ onGitHub: { found, passes } });

export const installation: Examples = {
  'review/status-name': inReview('intake', 'name: Intake', 'name: asdd/review'),
  'install/default-permissions': inReview('intake', 'permissions:\n  contents: read', 'permissions: write-all'),
  'install/analysis-privilege': inReview('review', 'pull-requests: read', 'pull-requests: write'),
  'install/analysis-origin': inReview(
    'review',
    'ref: ${{ github.event.repository.default_branch }}',
    'ref: ${{ github.event.workflow_run.head_sha }}',
  ),
  'install/intake-first': inReview('review', 'workflows: [Sallyport intake,', 'workflows: [CI,'),
  'install/event-text': inReview(
    'intake',
    'command: review intake',
    'command: review intake ${{ github.event.pull_request.title }}',
  ),
  'install/unpinned-action': inReview('intake', 'uses: ./.github/sallyport/action', 'uses: octo/sallyport@main'),
  'install/write-scope': inReview('intake', 'pull-requests: read', 'pull-requests: write'),
  'install/ungated-write': inReview('publish', 'steps:', 'steps:\n      - run: gh pr merge --auto'),
  'install/key-exposure': inReview('review', 'steps:', 'steps:\n      - run: echo "${{ secrets.ANTHROPIC_API_KEY }}"'),
  'install/intake': inReview('intake', 'command: review intake', 'command: rules'),
  'install/status': inReview('publish', 'statuses: write', 'statuses: read'),
  'install/no-actionlint': {
    after: REVIEW,
    in: '.github/workflows/lint.yml',
    warns: true,
    found: null,
    passes: 'on: push\njobs:\n  lint:\n    steps:\n      - run: actionlint',
  },
  'install/changed-file': inReview('intake', 'runs-on: ubuntu-24.04', 'runs-on: self-hosted'),
  'install/missing-file': { after: REVIEW, in: '.github/workflows/sallyport-publish.yml', found: null, passes: '' },
  'install/settings': edit(
    'issues --engine none',
    '.github/sallyport/config.toml',
    'remind_after_days',
    'remind_after_day',
  ),
  'install/labels': edit(ISSUES, '.github/sallyport/labels.toml', 'name = "needs-info"', 'name = "waiting"'),
  'install/forms': edit(ISSUES, '.github/ISSUE_TEMPLATE/bug.yml', 'labels: [bug]', 'labels: [defect]'),
  'install/notice': { after: ISSUES, in: 'SUPPORT.md', found: null, passes: '' },
  'install/egress-policy': edit(ISSUES, '.github/egress-firewall.yaml', 'mode: enforce', 'mode: log'),
  'install/hooks': { after: 'hooks --agent claude', in: '.claude/settings.json', found: null, passes: '' },
  'install/required-status': onGitHub('No ruleset requires `asdd/review`.', 'A ruleset of the default branch does.'),
  'install/code-owners': onGitHub(
    'There is no CODEOWNERS file.',
    '`.github/` has an owner, whose review a ruleset requires.',
  ),
  'install/environment': onGitHub("Every branch may use the key's environment.", 'Only the default branch may.'),
  'install/secret': onGitHub("The model's key is not set.", 'It is a secret of its environment.'),
  'install/disabled-workflow': onGitHub('An installed workflow was disabled in the Actions tab.', 'It is enabled.'),
  'install/missing-label': onGitHub("The gate's label does not exist.", 'It was made with `gh label create`.'),
  'install/repository-setting': onGitHub('The gate is installed, and Actions may not open pull requests.', 'It may.'),
  'install/action-policy': onGitHub('The repository allows only its own actions.', 'It allows each installed action.'),
  'install/runner': onGitHub(
    'The analysis runs on a runner whose network cannot be blocked.',
    "It runs on GitHub's standard Ubuntu runner.",
  ),
};
