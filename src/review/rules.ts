import { createHash } from 'node:crypto';
import { ChangeEvidence, isShown } from '../engine/changes.ts';
import type { Evidence } from '../engine/task.ts';
import type { Changes } from '../git/change.ts';
import { type Finding, fingerprintOf, type Report } from '../scan/finding.ts';
import { STATUS_NAME } from '../scan/rules/installation.ts';
import { Scanner } from '../scan/scanner.ts';
import { maskSecrets } from '../scan/secrets.ts';
import { compileScanSettings } from '../scan/settings.ts';
import { messageOf } from '../text/errors.ts';
import { parseYaml } from '../workflow/yaml.ts';
import { jobsNamedLikeStatus, type Namesake } from './status-name.ts';
import { keptPaths, type Outline, type Subject } from './subject.ts';

const DIFF = 'diff';
export const COMMITS = 'commits';
export const DESCRIPTION = 'description';

const WORKFLOW_FILE = /^\.github\/workflows\/[^/]+\.ya?ml$/i;

/** The net change as a model would get it. */
export class DiffEvidence {
  readonly seen = new ChangeEvidence();
  /** Binary and generated files, which the rules alone read. */
  readonly unshown = new Set<string>();
  readonly #added = createHash('sha256');

  async *watch(changes: Changes): Changes {
    for await (const batch of this.seen.watch(DIFF, changes)) {
      for (const change of batch) {
        if (change.kind !== 'file') continue;
        this.#added.update(change.added);
        if (!isShown(change)) this.unshown.add(change.path);
      }
      yield batch;
    }
  }

  get evidence(): readonly Evidence[] {
    return this.seen.evidence;
  }

  get changedLines(): number {
    return this.evidence.reduce((sum, { text }) => sum + (text.match(/^[+-]/gm)?.length ?? 0), 0);
  }

  digest(): string {
    return this.evidence.reduce((hash, { text }) => hash.update(`${text}\0`), this.#added.copy()).digest('hex');
  }
}

async function* messagesOf(changes: Changes): Changes {
  for await (const batch of changes) yield batch.filter(({ kind }) => kind !== 'file');
}

function statusNameFinding(path: string, { id, line, confidence }: Namesake): Finding {
  return {
    rule: STATUS_NAME.id,
    category: STATUS_NAME.category,
    confidence,
    file: DIFF,
    path: maskSecrets(path),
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
      findings.push(...jobs.filter(isNew).map((job) => statusNameFinding(path, job)));
    } catch (error) {
      scanner.skip({ file: DIFF, path, reason: `Its jobs cannot be read: ${messageOf(error)}`, cause: 'unreadable' });
    }
  }
  return findings;
}

/** What a commit adds and a later one removes is still published, so the history is read beside the net change. */
export async function runRules(subject: Subject, outline: Outline, diff: DiffEvidence | undefined): Promise<Report> {
  const { repository, base, head, settings, proposal } = subject;
  const trusted = await compileScanSettings(settings, { policy: { base: repository.filesAt(base), forReview: true } });
  const scanner = new Scanner(trusted);
  if (proposal) {
    scanner.scanText(proposal.title, { file: 'title', origin: 'output' });
    scanner.scanText(proposal.body, { file: DESCRIPTION, origin: 'output' });
  }
  const net = repository.diff(outline.mergeBase, head);
  await scanner.scanChanges(DIFF, diff?.watch(net) ?? net);
  const history = repository.changes({ revisions: [head, `^${base}`] });
  await scanner.scanChanges(COMMITS, outline.commits.length > 1 ? history : messagesOf(history));
  const statusNames = (await findStatusNames(subject, outline, scanner)).filter(
    (found) => !trusted.exceptions?.cover(found),
  );

  const { findings, ...rest } = scanner.report();
  const keyOf = ({ fingerprint, confidence }: Finding): string => fingerprint + confidence;
  const inDiff = new Set(findings.filter(({ file }) => file === DIFF).map(keyOf));
  // A mere lead in a file that has changed since is of no use to anyone.
  const addsToDiff = (found: Finding): boolean =>
    !inDiff.has(keyOf(found)) && (found.confidence === 'certain' || found.path === undefined);
  return {
    findings: [...statusNames, ...findings.filter((found) => found.file !== COMMITS || addsToDiff(found))],
    ...rest,
  };
}
