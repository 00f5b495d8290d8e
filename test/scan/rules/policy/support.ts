import { detect } from '../../../../src/detect/detect.ts';
import { type Files, scratchRepository } from '../../../support/scratch.ts';

export const CONFIG = '.github/sallyport/config.toml';

/** What `detect` finds in commits on top of a repository that holds `base`. */
export async function judge(base: Files, ...commits: Files[]) {
  const { directory, git, commit } = scratchRepository({ 'README.md': '# Example\n', ...base });
  const start = git('rev-parse', 'HEAD').trim();
  for (const files of commits) commit(files);
  return (await detect({ git: `${start}..HEAD`, cwd: directory, env: { PATH: process.env.PATH } })).findings;
}

/** Such as "certain gate-loosened CODEOWNERS", for the policy's findings alone. */
export async function verdicts(base: Files, ...commits: Files[]) {
  return (await judge(base, ...commits))
    .filter(({ rule }) => rule.startsWith('policy/'))
    .map(({ confidence, rule, path }) => `${confidence} ${rule.slice('policy/'.length)} ${path}`);
}

/** Whether one file's edit gets a finding of a rule. `null` deletes the file. */
export async function isReported(rule: string, path: string, before: string | null, after: string | null) {
  const findings = await judge(before === null ? {} : { [path]: before }, { [path]: after });
  return findings.some((finding) => finding.rule === `policy/${rule}`);
}
