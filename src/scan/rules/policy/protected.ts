import { CODEOWNERS_PATHS } from '../../../config/code-owners.ts';
import type { Settings } from '../../../config/schema.ts';
import type { FileChange } from '../../../git/change.ts';
import { pathMatcher } from '../../../text/globs.ts';
import {
  AGENT_INSTRUCTIONS,
  isHookSettings,
  LOCK_FILE,
  languageOf,
  namesPackageSources,
  starterOf,
} from '../patch/file-kind.ts';
import { namesDependency } from './dependencies.ts';
import { isActive } from './lines.ts';

const CI_AND_MANIFESTS = [
  ...CODEOWNERS_PATHS,
  '{.github,.circleci,.buildkite,.ci}/',
  '**/{action.y*ml,.gitlab-ci.yml,.travis.yml,azure-pipelines*.yml,Jenkinsfile,.pre-commit-config.yaml,.gitmodules}',
  '**/{Dockerfile,Dockerfile.*,*.dockerfile,Containerfile,setup.py,setup.cfg,environment.y*ml,go.sum,go.work}',
  '**/{pom.xml,*.gradle,*.gradle.kts,libs.versions.toml,build.sbt,*.csproj,*.fsproj,packages.config,nuget.config}',
  '**/{Directory.Packages.props,*.gemspec,Podfile,Package.swift,Package.resolved,mix.exs,pubspec.yaml,flake.nix}',
  '**/{conanfile.*,vcpkg.json,pnpm-workspace.yaml,MODULE.bazel,*.lock}',
];

function isKnownToTheRules(path: string): boolean {
  return (
    namesPackageSources(path) || isHookSettings(path) || AGENT_INSTRUCTIONS.test(path) || starterOf(path) !== undefined
  );
}

/** The list that names a path: the project's own, or ours of the files that decide what is built, run or trusted. */
export type Protection = 'listed' | 'built-in';

/** Tells the paths that a person must approve. */
export function protectionUnder(
  settings: Pick<Settings, 'policy' | 'review'> | undefined,
): (path: string) => Protection | undefined {
  const isListed = pathMatcher([...(settings?.policy.protected ?? []), ...(settings?.review.protected_paths ?? [])]);
  const isBuiltIn = pathMatcher(CI_AND_MANIFESTS);
  return (path) => (isListed(path) ? 'listed' : isBuiltIn(path) || isKnownToTheRules(path) ? 'built-in' : undefined);
}

const TEMPLATES = /^\.github\/(?:ISSUE|DISCUSSION)_TEMPLATE\//i;
const VERSION_NUMBER = /(?<![\w.])v?\d+(?:\.\d+){1,2}(?:-[\w.]+)?(?![\w.])|(?<=@)v\d+\b/g;

/**
 * An edit to a built-in path that is not worth a warning: to a lock file or prose, or to nothing but comments, version
 * numbers and the list of dependencies, which other rules judge.
 */
export function isRoutine(change: FileChange): boolean {
  const { path, status, oldPath } = change;
  if (LOCK_FILE.test(path) || /(?:^|\/)go\.sum$|\.lock$/.test(path)) return true;
  if (TEMPLATES.test(path) || (languageOf(path) === 'prose' && !namesPackageSources(path))) return true;
  if (status !== 'modified' || oldPath !== undefined || change.binary || change.mode !== change.oldMode) return false;
  const sideOf = (leftOut: string): string =>
    change
      .hunks()
      .flatMap(({ lines }) => lines.flatMap((line) => (line[0] === leftOut ? [] : line.slice(1))))
      .filter((line) => isActive(line.trim()) && !namesDependency(path, line.trim()))
      .map((line) => line.replace(VERSION_NUMBER, '').replace(/,?\s*$/, ''))
      .join('\n');
  return sideOf('+') === sideOf('-');
}
