import { hasName, labelNames, readEvents, sameName } from '../../github/issues.ts';
import type { GitHubReader } from '../../github/reader.ts';
import type { Override } from '../result.ts';
import { OVERRIDE_LABELS } from '../workflows.ts';
import type { Memory } from './memory.ts';
import type { Pull } from './pulls.ts';

/** Who last set each override label that the pull request has; the wider label first. */
export async function readLabellings(github: GitHubReader, pull: Pull): Promise<Override[]> {
  const labels = [OVERRIDE_LABELS.security, OVERRIDE_LABELS.ordinary].filter((name) => hasName(labelNames(pull), name));
  const events = labels.length > 0 ? await readEvents(github, pull.number) : [];
  return labels.flatMap((name) => {
    const last = events.findLast(({ event, label }) => event === 'labeled' && sameName(label?.name, name));
    if (!last?.actor) return [];
    return { by: last.actor.login, event: Number(last.id), coversSecurity: name === OVERRIDE_LABELS.security };
  });
}

/** Whether our comment is about the pull request as it stands. One from before there were digests knows only its head. */
export function isAbout(memory: Memory | undefined, head: string, digest: string): memory is Memory {
  return memory?.head === head && (memory.judged ?? digest) === digest;
}

/** A label names nothing, so it counts only if it was set while our comment was about this head and digest. */
export function counts({ event }: Override, memory: Memory | undefined, head: string, digest: string): boolean {
  return isAbout(memory, head, digest) && event > memory.labelled;
}
