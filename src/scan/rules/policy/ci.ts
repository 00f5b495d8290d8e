// CI checks and scanners that are removed, or made unable to fail.
import type { FileChange } from '../../../git/change.ts';
import { pathMatcher } from '../../../text/globs.ts';
import type { Audit, PolicyMatch } from './audit.ts';
import { anyOf, type Edit, editOf, gained, isActive, type Line, matching } from './lines.ts';
import { POLICY } from './rules.ts';

export const isPipeline = pathMatcher([
  '.github/workflows/*.y*ml',
  '.github/actions/**/action.y*ml',
  '{.circleci,.buildkite,.gitlab,.woodpecker}/**/*.y*ml',
  '.ci/',
  '**/{.gitlab-ci.yml,.travis.yml,.drone.yml,azure-pipelines*.yml,bitbucket-pipelines.yml,Jenkinsfile}',
]);
/** Files that name the checks which a pipeline or a commit starts. */
const isTaskFile = pathMatcher([
  '**/{package.json,Makefile,justfile,tox.ini,noxfile.py}',
  '{.pre-commit-config.y*ml,lefthook.y*ml,.lefthook.y*ml,.husky/*,.githooks/*}',
]);
const isScannerSettings = pathMatcher([
  '.github/{dependabot.y*ml,codeql/*,secret_scanning.yml,zizmor.y*ml}',
  '**/{renovate.json*,.renovaterc*,.gitleaks.toml,.semgrep.y*ml,.snyk,sonar-project.properties,deny.toml}',
]);

/** Checks by what they do, so that changing one test runner or linter for another is no loss. */
const CHECKS: Record<string, RegExp> = {
  tests: /\b(?:tests?|pytest|unittest|jest|vitest|mocha|rspec|tox|nox|phpunit|ctest|nextest|gotestsum|bats|verify)\b/i,
  'the linter': /lint\b|\b(?:ruff|flake8|clippy|rubocop|biome|shellcheck|pre-commit|vet|staticcheck)\b/i,
  'the type check': /\b(?:tsc|type-?check|mypy|pyright)\b/i,
  'a security scanner':
    /\b(?:codeql|semgrep|gitleaks|trufflehog|trivy|snyk|zizmor|bandit|gosec|govulncheck|osv-scanner|scorecard|dependency-review|secretlint|detect-secrets|ggshield|brakeman|audit|sonar\w*|sast|secret-detection)\b/i,
};
/** Lines that only mention a check: settings that run nothing, sentences, messages, and versions of packages. */
const MENTIONS = anyOf(
  /^(?:- )?(?!(?:run|uses|script|command|cmd|entry|id|repo|task|template|bash|pwsh):)\w[\w .-]*:(?: |$)/,
  /^(?:[-*] |\d+\. )?\**[A-Z][a-z]+\b/,
  /^(?:- )?(?:run: )?echo\b[^;&|]*$/,
  /^"[^"]+":\s*"(?:[\^~>=]*\d|(?:echo\b[^&|]*|exit 0|true|:|)",?$)/,
);
const NEVER_FAILS = /^(?:- )?(?:continue-on-error|continueOnError|allow_failure|soft_fail):\s*["']?(?:\$\{\{\s*)?true/i;
const NEVER_RUNS = /^(?:- )?(?:if|condition):\s*["']?(?:\$\{\{\s*)?false\b|^when: (?:never|manual)$/i;
const SWALLOWS_FAILURE = /(?:\|\|\s*(?:true\b|:|exit 0|echo\b)|;\s*(?:exit 0|true)\b|--exit-zero|--exit-code[ =]0)/;
const EXITS_ZERO = /^exit-code:\s*["']?0|^(?:fail[-_]on[-_]\w+|fail-build):\s*["']?false/;
const CHANGE_TRIGGER = /^(?:- |on:.*\b)?(?:pull_request(?:_target)?|merge_group|push)\b/;

/** An npm script's own name says nothing of what it runs. */
const commandOf = (text: string): string => text.replace(/^"[^"]+":\s*(?=")/, '');

function checksIn(text: string): string[] {
  if (MENTIONS.test(text)) return [];
  return Object.keys(CHECKS).filter((name) => CHECKS[name]?.test(text));
}

function disabling(edit: Edit, path: string): Line | undefined {
  const onChecks = (lines: Line[]): Line[] => lines.filter(({ text }) => checksIn(text).length > 0);
  const commands = { ...edit, added: onChecks(edit.added), removed: onChecks(edit.removed) };
  const swallowed = commands.removed.length > 0 ? gained(commands, SWALLOWS_FAILURE) : undefined;
  if (swallowed || !isPipeline(path)) return swallowed;
  const fresh = new Set(edit.added);
  // A step that arrives with its own `continue-on-error` could never fail before either.
  const isOfNewStep = (line: Line): boolean => {
    const before = edit.lines.slice(0, edit.lines.indexOf(line));
    const start = before.findLast(({ mark, text }) => mark !== '-' && /^(?:- |[\w-]+:$)/.test(text));
    return start !== undefined && fresh.has(start) && edit.removed.length === 0;
  };
  const switches = [NEVER_FAILS, NEVER_RUNS, EXITS_ZERO].filter((pattern) => gained(edit, pattern));
  return switches.flatMap((pattern) => matching(edit.added, pattern).slice(0, 20)).find((line) => !isOfNewStep(line));
}

export class CiAudit implements Audit {
  readonly #matches: PolicyMatch[] = [];
  readonly #losses: { check: string; match: PolicyMatch }[] = [];
  /** Checks that the change adds to any such file, and so may have moved. */
  readonly #arrivals = new Set<string>();
  readonly #created = new Set<string>();

  async see(change: FileChange): Promise<void> {
    const { path, oldPath = path, commit, status } = change;
    const kind = [isPipeline, isTaskFile, isScannerSettings].find((is) => is(oldPath) || is(path));
    if (!kind) return;
    const edit = editOf(change);
    const matchOf = (message: string, at?: Line): PolicyMatch => {
      const place = { path: at ? path : oldPath, commit, line: at?.mark === '+' ? at.line : undefined };
      return { rule: POLICY.ci, confidence: 'suspect', message, evidence: at?.text ?? oldPath, ...place };
    };
    if (kind(path)) for (const { text } of edit.added) for (const check of checksIn(text)) this.#arrivals.add(check);
    if (status === 'added' && oldPath === path) this.#created.add(path);
    if (this.#created.has(oldPath) || !kind(oldPath)) return;

    const isGone = status === 'deleted' || !kind(path);
    if (isGone && kind !== isTaskFile) {
      this.#matches.push(matchOf("A pipeline or a scanner's settings file is removed."));
      return;
    }
    if (kind === isScannerSettings) return;
    const disabled = disabling(edit, path);
    if (disabled) this.#matches.push(matchOf('A check is turned off, or can no longer fail.', disabled));
    const lost = edit.removed.filter(({ text }) => checksIn(commandOf(text)).length > 0 || CHANGE_TRIGGER.test(text));
    if (lost.length === 0) return;

    const whole = (await change.versions())?.after.split('\n').map((text) => text.trim());
    const kept = whole?.filter(isActive) ?? edit.lines.filter(({ mark }) => mark !== '-').map(({ text }) => text);
    const [trigger] = kind === isPipeline ? matching(lost, CHANGE_TRIGGER) : [];
    if (trigger && !kept.some((text) => CHANGE_TRIGGER.test(text))) {
      this.#matches.push(matchOf('The workflow no longer runs on pushes or pull requests.', trigger));
    }
    for (const line of lost) {
      for (const check of checksIn(line.text)) {
        this.#losses.push({ check, match: matchOf(`A command that ran ${check} is removed.`, line) });
      }
    }
  }

  matches(): PolicyMatch[] {
    const lost = this.#losses.filter(({ check }) => !this.#arrivals.has(check)).map(({ match }) => match);
    const onceForEachFile = new Map([...this.#matches, ...lost].reverse().map((match) => [match.path, match]));
    return [...onceForEachFile.values()].reverse();
  }
}
