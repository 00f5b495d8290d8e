import { LABELS_PATH, loadLabels } from '../../config/labels.ts';
import { hasName } from '../../github/issues.ts';
import { OVERRIDE_LABELS } from '../../review/workflows.ts';
import { INSTALL } from '../../scan/installation-rules.ts';
import { AGENT_LABEL, LABEL_VARIABLE } from '../../setup/flows/gate.ts';
import { validated } from '../conformance/validated.ts';
import { advisory, type Problem } from '../problem.ts';
import { onGitHub, type Site, shellWord, variableOf } from './site.ts';

/** The labels that people must be able to choose, and those that the assistant sets. */
export async function missingLabels(site: Site): Promise<Problem[]> {
  const { github, options, settings, installation } = site;
  const { flows } = options;
  const existing = (await github.list('/repos/{owner}/{repo}/labels', {})).map(({ name }) => name);
  const absent = (names: readonly string[]): string[] => names.filter((name) => !hasName(existing, name));
  const lacking = (names: readonly string[], purpose: string): Problem[] =>
    absent(names).map((name) =>
      onGitHub(
        INSTALL.missingLabel,
        `The label "${name}", ${purpose}, is missing.`,
        `Run: gh label create ${shellWord(name)}`,
      ),
    );
  const found: Problem[] = [];
  if (flows.includes('gate')) {
    found.push(...lacking([(await variableOf(site, LABEL_VARIABLE)) || AGENT_LABEL], 'which starts the agent'));
  }
  if (flows.includes('review')) {
    const { lanes, review_override_owners: owners } = settings.review;
    const missing = lacking(lanes, 'one of the lanes');
    found.push(...(missing.length === lanes.length ? missing : missing.map(advisory)));
    found.push(
      ...lacking(owners.length > 0 ? Object.values(OVERRIDE_LABELS) : [], 'which overrides a review').map(advisory),
    );
  }
  const undefinedYet = absent(
    ((await validated(installation, LABELS_PATH, loadLabels)).value ?? []).map(({ name }) => name),
  );
  if (undefinedYet.length > 0 && (flows.includes('triage') || flows.includes('upkeep') || flows.includes('labels'))) {
    const message = `These labels are missing, so no form or person can set them: ${undefinedYet.join(', ')}.`;
    const remedy = flows.includes('labels')
      ? 'Run: gh workflow run sallyport-labels.yml'
      : 'Run: sallyport issues sync-labels';
    found.push(advisory(onGitHub(INSTALL.missingLabel, message, remedy, LABELS_PATH)));
  }
  return found;
}
