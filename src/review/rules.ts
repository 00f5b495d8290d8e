import type { Changes } from '../git/change.ts';
import { readCommits, readDiff } from '../read/git.ts';
import { type Finding, fingerprintOf, type Report, type Unexamined } from '../scan/finding.ts';
import { STATUS_NAME } from '../scan/installation-rules.ts';
import { Scanner } from '../scan/scanner.ts';
import { maskSecrets } from '../scan/secrets.ts';
import { compileScanSettings } from '../scan/settings.ts';
import { messageOf } from '../text/errors.ts';
import { parseYaml } from '../workflow/yaml.ts';
import { DIFF, type NetDiff } from './diff.ts';
import { jobsNamedLikeStatus, type Namesake } from './status-name.ts';
import { keptPaths, type Outline, type Subject } from './subject.ts';

export const COMMITS = 'commits';
export const DESCRIPTION = 'description';

const WORKFLOW_FILE = /^\.github\/workflows\/[^/]+\.ya?ml$/i;

async function* messagesOf(changes: Changes): Changes {
  for await (const batch of changes) yield batch.filter(({ kind }) => kind !== 'file');
}

function statusNameFinding({ settings }: Subject, path: string, { id, line, confidence }: Namesake): Finding {
  return {
    rule: STATUS_NAME.id,
    category: STATUS_NAME.category,
    confidence,
    file: DIFF,
    path: maskSecrets(path, settings.scan.secrets),
    line,
    message: STATUS_NAME.summary,
    remedy: STATUS_NAME.remedy,
    fingerprint: fingerprintOf(STATUS_NAME.id, path, id),
  };
}

async function findStatusNames(subject: Subject, outline: Outline, scanner: Scanner): Promise<Finding[]> {
  const jobsAt = async (revision: string, path: string): Promise<Namesake[]> =>
    jobsNamedLikeStatus(parseYaml((await subject.repository.filesAt(revision)(path)) ?? ''));
  const findings: Finding[] = [];
  for (const path of keptPaths(outline.touched).filter((kept) => WORKFLOW_FILE.test(kept))) {
    try {
      const jobs = await jobsAt(subject.head, path);
      const before = jobs.length > 0 ? await jobsAt(outline.mergeBase, path) : [];
      const isNew = (job: Namesake): boolean =>
        !before.some(({ id, confidence }) => id === job.id && confidence === job.confidence);
      findings.push(...jobs.filter(isNew).map((job) => statusNameFinding(subject, path, job)));
    } catch (error) {
      scanner.skip({ file: DIFF, path, reason: `Its jobs cannot be read: ${messageOf(error)}`, cause: 'unreadable' });
    }
  }
  return findings;
}

/** What a commit adds and a later one removes is still published, so the history is read beside the net change. */
export async function runRules(subject: Subject, outline: Outline, diff: NetDiff | undefined): Promise<Report> {
  const { repository, base, head, settings, proposal } = subject;
  const trusted = await compileScanSettings(settings, { policy: { base: repository.filesAt(base), forReview: true } });
  const scanner = new Scanner({ ...trusted, capabilities: true });
  if (proposal) {
    scanner.scanText(proposal.title, { file: 'title', origin: 'output' });
    scanner.scanText(proposal.body, { file: DESCRIPTION, origin: 'output' });
  }
  const net = readDiff(repository, outline.mergeBase, head);
  await scanner.scanChanges(DIFF, diff?.watch(net) ?? net);
  const history = readCommits(repository, { revisions: [head, `^${base}`] });
  await scanner.scanChanges(COMMITS, outline.commits.length > 1 ? history : messagesOf(history));
  const statusNames = (await findStatusNames(subject, outline, scanner)).filter(
    (found) => !trusted.exceptions?.cover(found),
  );

  const { findings, capabilities, unexamined, ...rest } = scanner.report();
  const keyOf = ({ fingerprint, confidence }: Finding): string => fingerprint + confidence;
  const inDiff = new Set(findings.filter(({ file }) => file === DIFF).map(keyOf));
  // A mere lead in a file that has changed since is of no use to anyone.
  const addsToDiff = (found: Finding): boolean =>
    !inDiff.has(keyOf(found)) && (found.confidence === 'certain' || found.path === undefined);
  const gapOf = ({ path, reason }: Unexamined): string => JSON.stringify([path, reason]);
  const gapsInDiff = new Set(unexamined.filter(({ file }) => file === DIFF).map(gapOf));
  return {
    unexamined: unexamined.filter((gap) => gap.file !== COMMITS || !gapsInDiff.has(gapOf(gap))),
    findings: [...statusNames, ...findings.filter((found) => found.file !== COMMITS || addsToDiff(found))],
    capabilities: capabilities?.filter(({ file }) => file === DIFF),
    ...rest,
  };
}
