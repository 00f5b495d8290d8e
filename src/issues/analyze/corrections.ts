import type { Evidence } from '../../engine/task.ts';
import { hasName } from '../../github/issues.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { isBot } from '../../github/roles.ts';
import { isOptedOut } from '../form.ts';
import { hasLabel, inGroups, namesOf } from '../labels.ts';
import type { Setup } from '../setup.ts';
import { titleLine } from './evidence.ts';

const MOST_CORRECTIONS = 20;

/** The labels that people took off among the repository's latest hundred events, so that a mistake is not repeated. */
export async function readCorrections(github: GitHubReader, { settings, labels }: Setup): Promise<Evidence[]> {
  const chosen = namesOf(inGroups(labels, 'type', 'area', 'topic', 'priority'));
  const events = await github.get('/repos/{owner}/{repo}/issues/events', { per_page: 100 });
  const lines = events.flatMap(({ event, actor, label, issue }) => {
    const isCorrection = event === 'unlabeled' && !isBot(actor) && hasName(chosen, label?.name ?? '');
    if (!isCorrection || !issue || issue.pull_request) return [];
    if (hasLabel(issue, settings.labels.muted) || isOptedOut(issue.body, settings.forms)) return [];
    return [JSON.stringify({ title: titleLine(issue.title), removed: label?.name })];
  });
  const about = 'Labels that maintainers lately removed from other issues.';
  return lines.length > 0 ? [{ name: 'corrections', about, text: lines.slice(0, MOST_CORRECTIONS).join('\n') }] : [];
}
