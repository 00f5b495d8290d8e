import type { Evidence } from '../engine/task.ts';
import type { Category } from '../scan/finding.ts';
import type { Origin } from '../scan/rule.ts';
import type { Artifacts } from './artifacts.ts';
import { FILES, type Field } from './fields.ts';
import { threatsIn, type Verdict, verdictFrom } from './verdict.ts';

/** A source of evidence. To make a new source count, add it to `CHANNELS`. */
interface Channel {
  name: string;
  origins: readonly Origin[];
  /** The threats that can start here. */
  raises: readonly Category[];
  /** A threat that starts elsewhere, and whose effect can be quoted here. */
  shows?: Category;
  /** A warning on one of these means that the channel may hold what we could not read, which is not an absence. */
  fields: readonly Field[];
}

export const CHANNELS: readonly Channel[] = [
  {
    name: 'untrusted text in the prompt',
    origins: ['mixed', 'untrusted'],
    raises: ['prompt_injection'],
    fields: ['prompt', 'prompt_template'],
  },
  {
    name: 'a comment-memory file',
    origins: ['memory'],
    raises: ['prompt_injection', 'secret_leak'],
    fields: ['comment_memory'],
  },
  {
    name: 'a non-empty agent output',
    origins: ['output'],
    raises: ['secret_leak'],
    shows: 'prompt_injection',
    fields: ['agent_output'],
  },
  {
    name: 'a patch or bundle file, or code in the agent output',
    origins: ['change'],
    raises: ['secret_leak', 'malicious_patch'],
    shows: 'prompt_injection',
    fields: ['patch'],
  },
];

const channelsOf = (category: Category): Channel[] => CHANNELS.filter(({ raises }) => raises.includes(category));
const carries = ({ origins }: Channel, { origin }: Evidence): boolean => origins.some((known) => known === origin);

/** Whether a quote from this evidence can show the threat. */
export function canShow(evidence: Evidence, category: Category): boolean {
  return CHANNELS.some(
    (channel) => carries(channel, evidence) && (channel.raises.includes(category) || channel.shows === category),
  );
}

/** The threats that some quote from this evidence could show. */
export function quotableIn(evidence: readonly Evidence[]): Verdict {
  return verdictFrom((category) => evidence.some((item) => canShow(item, category)));
}

/** The threats that gh-aw's protocol lets a model report, with or without a quote: those that could have started here. */
export function eligibilityOf(
  evidence: readonly Evidence[],
  { prompt, warnings }: Pick<Artifacts, 'prompt' | 'warnings'>,
): Verdict {
  // Every hosted run has an aw_info.json, and the agent is not given it to read.
  const read = evidence.filter(({ file }) => file !== FILES.aw_info);
  const doubtful = [
    ...warnings.map(({ field }) => field),
    ...(prompt?.analysis.authorOnly === false ? ['prompt'] : []),
  ];
  const isOpen = (channel: Channel): boolean =>
    read.some((item) => carries(channel, item)) || channel.fields.some((field) => doubtful.includes(field));
  return verdictFrom((category) => channelsOf(category).some(isOpen));
}

/** Why a verdict cannot stand, or nothing when it can. A false answer is never refused. */
export function ineligibility(verdict: Verdict, eligible: Verdict): string | undefined {
  const refused = threatsIn(verdict).filter((category) => !eligible[category]);
  const explain = (category: Category): string => {
    const needed = channelsOf(category).map(({ name }) => name);
    return `${category} is not eligible: it needs ${needed.join(' or ')}, and this run has none`;
  };
  return refused.length > 0 ? refused.map(explain).join('; ') : undefined;
}
