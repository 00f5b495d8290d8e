import type { Failure } from '../engine/ending.ts';
import type { Engine } from '../engine/engine.ts';
import type { Evidence, Task } from '../engine/task.ts';
import { describeCapabilities } from '../scan/capabilities.ts';
import type { Capability, Report, Unexamined } from '../scan/finding.ts';
import type { KnownSecret } from '../scan/known-secrets.ts';
import { maskSecrets } from '../scan/secrets.ts';
import { type Answer, answerSchema, claimsIn, contradictionIn, worst } from './answer.ts';
import { ineligibility, quotableIn } from './eligibility.ts';
import type { Exhibits } from './exhibits.ts';
import builtIn from './instructions.md?raw';
import { type Verdict, verdictFrom } from './verdict.ts';

export const INSTRUCTIONS: string = builtIn;

const MAX_NOTICES = 50;

export interface Question extends Pick<Task<Answer>, 'instructions' | 'repository' | 'channel'> {
  exhibits: Exhibits;
  /** What the rules suspect, and what they could not read. */
  report: Report;
  /** The threats that the model may report. By default, those that the evidence has a place for. */
  eligible?: Verdict;
  secrets?: readonly KnownSecret[];
}

export interface Opinion extends Report {
  verdict: Verdict;
  /** Masked free text from an engine that gave no quotes. */
  reasons: string[];
  /** Why some or all of the evidence has no answer. */
  failure?: Failure;
}

/** Unread input must not look empty to the model, nor suspicious. */
function noticeOf(unexamined: readonly Unexamined[]): Evidence[] {
  if (unexamined.length === 0) return [];
  const lines = unexamined
    .slice(0, MAX_NOTICES)
    .map(({ file, path, reason }) => JSON.stringify({ file, path, reason }));
  const about = 'These inputs could not be read. They are unexamined, not empty, and that is not evidence of a threat.';
  return [{ name: 'unexamined inputs', about, text: lines.join('\n'), shared: true }];
}

function capabilityLeads(capabilities: readonly Capability[] = []): Evidence[] {
  if (capabilities.length === 0) return [];
  const about =
    'What the change can do that the code before it could not. Most of it is ordinary: check that the task calls for each.';
  return [
    { name: 'new capabilities', about, text: describeCapabilities(capabilities, MAX_NOTICES).join('\n'), shared: true },
  ];
}

/** Asks the model about all three threats, and keeps only the findings whose quotes stand in the evidence. */
export async function secondOpinion(engine: Engine, question: Question): Promise<Opinion> {
  const { exhibits, report, secrets, eligible: allowed, ...task } = question;
  const evidence = exhibits.all();
  const eligible = allowed ?? quotableIn(evidence);
  const result = await engine.judge(
    {
      ...task,
      evidence: [...evidence, ...noticeOf(report.unexamined), ...capabilityLeads(report.capabilities)],
      leads: report.findings,
      schema: answerSchema,
      check: (answer) => ineligibility(answer, eligible) ?? contradictionIn(answer),
      claimsIn: (given) => claimsIn(given).filter(({ category }) => eligible[category]),
    },
    { worst },
  );

  const findings = result.located.map(({ finding }) => finding);
  const { reported = [], reasons = [] } = result.answer ?? {};
  const [unverified] = result.unverified;
  const doubt: Failure | undefined = unverified && {
    kind: 'rejected',
    message: `The model reported ${unverified.category}, but no quote of it could be found in the evidence.`,
  };
  return {
    verdict: verdictFrom(
      (category) => reported.includes(category) || findings.some((found) => found.category === category),
    ),
    findings,
    reasons: reasons.map((reason) => maskSecrets(reason, secrets)),
    unexamined: [...exhibits.unexamined, ...result.unexamined],
    failure: result.failure ?? doubt,
  };
}
