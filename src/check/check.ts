import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { SETTINGS_FOLDER, type TrustedFiles } from '../config/source.ts';
import type { GitContext } from '../git/run.ts';
import type { GitHubReader } from '../github/reader.ts';
import { filesIn } from '../read/text.ts';
import { NO_EXCEPTIONS } from '../scan/exceptions.ts';
import { shorten } from '../scan/excerpt.ts';
import type { Report } from '../scan/finding.ts';
import { Findings } from '../scan/findings.ts';
import { maskSecrets } from '../scan/secrets.ts';
import { loadScanSettings, type ScanSettings } from '../scan/settings.ts';
import { UserError } from '../text/errors.ts';
import { audit } from './audit.ts';
import type { Installation } from './conformance/installation.ts';
import { WorkflowFiles } from './files.ts';
import type { AttackPath } from './paths.ts';
import type { Problem } from './problem.ts';

export interface CheckOptions {
  /** Where exceptions come from, if not from the repository's own settings. */
  settings?: TrustedFiles;
  /** Also checks what only GitHub knows about an installation. */
  github?: GitHubReader;
  /** The machine on which agents' hooks are looked for. Without it they are not checked. */
  env?: GitContext['env'];
}

export interface CheckResult {
  report: Report;
  /** The folder that the findings' paths start from. */
  root: string;
  paths: AttackPath[];
  workflows: number;
  /** The installed flows, whose conformance was checked. */
  flows: readonly string[];
}

const byPlace = (one: Problem, other: Problem): number =>
  one.path === other.path ? (one.line ?? 0) - (other.line ?? 0) : one.path < other.path ? -1 : 1;

/** Most repositories have none, and need not load the templates. */
async function findInstallation(files: WorkflowFiles): Promise<Installation | undefined> {
  const mayHaveOne =
    existsSync(join(files.root, SETTINGS_FOLDER)) || files.workflows.some(({ path }) => path.includes('/sallyport-'));
  return mayHaveOne ? (await import('./conformance/installation.ts')).Installation.find(files) : undefined;
}

/** Audits a repository's workflows, and checks its installation if it has one. */
export async function checkRepository(
  location: string,
  { settings, github, env }: CheckOptions = {},
): Promise<CheckResult> {
  const files = new WorkflowFiles(location);
  const installation = await findInstallation(files);
  if (github && !installation) {
    throw new UserError('--online checks an installation, and there is none here.', 'Leave it out, or run init first.');
  }
  const trusted = await loadScanSettings(settings ?? filesIn(files.root)).catch((error: unknown): ScanSettings => {
    // An installation's invalid settings are among its findings.
    if (installation && !settings && error instanceof UserError) return {};
    throw error;
  });
  const findings = new Findings(trusted.exceptions ?? NO_EXCEPTIONS, maskSecrets);
  const { weaknesses, paths } = audit(files);
  const problems: Problem[] = [...weaknesses];
  if (installation) {
    const { conformance } = await import('./conformance/conformance.ts');
    problems.push(...(await conformance(installation, github)));
  }
  if (env) problems.push(...(await (await import('./hooks.ts')).hookProblems(files.root, env)));
  for (const problem of problems.sort(byPlace)) {
    const { path, line, evidence, identity } = problem;
    const excerpt = (): string | undefined => shorten(maskSecrets(evidence)) || undefined;
    findings.add({ place: { file: path, path, line }, judgement: problem, evidence: evidence || identity, excerpt });
  }
  for (const unexamined of files.unexamined) findings.skip(unexamined);
  const { root, workflows } = files;
  return { report: findings.report(), root, paths, workflows: workflows.length, flows: installation?.flows ?? [] };
}
