import type { Failure } from '../../engine/ending.ts';
import type { Engine } from '../../engine/engine.ts';
import type { Evidence } from '../../engine/task.ts';
import { Git, type GitContext, GitError } from '../../git/run.ts';
import type { GitHubReader } from '../../github/reader.ts';
import type { TextPolicy } from '../../markdown/policy.ts';
import { sanitize } from '../../markdown/sanitize.ts';
import { refuseSecrets } from '../../markdown/secrets.ts';
import { containsSecret } from '../../scan/secrets.ts';
import { UserError } from '../../text/errors.ts';
import { type Answer, answerSchema, mapProse, proseOf, reduce } from '../answers.ts';
import { cluesIn } from '../code/clues.ts';
import { codeEvidence } from '../code/excerpts.ts';
import type { Setup } from '../setup.ts';
import { readSubject, type Subject } from '../subject.ts';
import { judgedComment, MAX_RESULT_BYTES, type Result, type Task, toJobOutput, WARNING_ONLY } from '../tasks.ts';
import { byReporter, replies } from '../thread.ts';
import { verify } from '../verify.ts';
import { candidateEvidence, readCandidates } from './candidates.ts';
import { readCorrections } from './corrections.ts';
import { amongCandidates, confirmDuplicate } from './duplicates.ts';
import { discussionEvidence, readable, threadEvidence } from './evidence.ts';
import { INVITATION_TO_READ, instructionsFor } from './instructions.ts';

const FEWEST_TURNS = 4;
/** Of the reporter's latest replies, for clues to the code. */
const MOST_ANSWERS = 3;

export interface AnalysisContext extends Setup {
  github: GitHubReader;
  /** With a budget for this task alone. */
  engine: Engine;
  checkout: GitContext;
  /** The commit that the run is on, if the runner names one. */
  revision: string | undefined;
  projectNotes: string | undefined;
  policy: TextPolicy;
  log(line: string): void;
}

const isYesOrNo = ({ name }: Task): boolean => name === 'maintainer-reply' || name === 'release-reply';

function turnsFor(task: Task, most: number): number {
  const share = isYesOrNo(task) ? 0.1 : task.name === 'follow-up' ? 0.5 : 1;
  return Math.max(FEWEST_TURNS, Math.floor(most * share));
}

/** Some messages quote what the model wrote, which has not been reduced or sanitised. */
function explain({ kind, message }: Failure): string {
  return kind === 'no_answer' || kind === 'rejected' ? 'The model gave no answer that fits the schema.' : message;
}

/** The model sees masks, and no hidden text, so the rules have to say whether a secret was pasted. */
function hasPastedSecret(task: Task, { thread, discussion }: Subject, { settings }: Setup): boolean {
  const { title, body } = thread ? thread.issue : discussion;
  const comments = thread ? replies(thread, judgedComment(task, thread)) : [];
  return [title, body, ...comments.map((comment) => comment.body)].some((text) =>
    containsSecret(text ?? '', settings.scan.secrets),
  );
}

/** The code that the report and its author's replies point to. Without a checkout the model does without. */
async function readCode(
  { checkout, policy, log }: AnalysisContext,
  task: Task,
  { thread, discussion }: Subject,
): Promise<Evidence[]> {
  const { title, body } = thread ? thread.issue : discussion;
  const asked = thread && task.name === 'maintainer-question' ? judgedComment(task, thread) : undefined;
  const answers = thread
    ? replies(thread)
        .filter((reply) => byReporter(thread, reply))
        .slice(-MOST_ANSWERS)
    : [];
  const texts = [body, asked?.body, ...answers.map((answer) => answer.body)].map((text) =>
    readable(text, policy.secrets),
  );
  try {
    return await codeEvidence(new Git(checkout), 'HEAD', cluesIn(title, texts.join('\n\n')), policy.secrets);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    log(`Going on without the code. ${error.message}`);
    return [];
  }
}

async function ask(context: AnalysisContext, task: Task, subject: Subject): Promise<Answer> {
  const { github, engine, settings, labels, checkout, projectNotes, policy } = context;
  const { thread, discussion } = subject;
  const looksAround = task.name === 'triage' || task.name === 'discussion-answer';
  const candidates = looksAround ? await readCandidates(context, thread ? thread.issue : discussion) : [];
  const corrections = task.name === 'triage' ? await readCorrections(github, context) : [];
  const own = thread
    ? await threadEvidence(github, task, thread, policy.secrets)
    : discussionEvidence(discussion, policy.secrets);
  const code = isYesOrNo(task) ? [] : await readCode(context, task, subject);
  const { answer, failure } = await engine.ask({
    instructions: instructionsFor(task, github.repository, labels, isYesOrNo(task) ? undefined : projectNotes),
    evidence: [...own, ...code, ...candidateEvidence(candidates), ...corrections],
    schema: answerSchema(task.name, context, 'as written'),
    repository: isYesOrNo(task) ? undefined : { directory: checkout.cwd },
    focus: isYesOrNo(task) ? undefined : INVITATION_TO_READ,
    reserveTurns: task.name === 'triage' ? 1 : 0,
    light: isYesOrNo(task),
    maxTurns: turnsFor(task, settings.engine.max_turns),
  });
  if (failure) throw new UserError(explain(failure));
  if (answer.sensitive_data && hasPastedSecret(task, subject, context)) answer.sensitive_data = 'secret';
  const reduced = reduce(task.name, answer);
  if (!thread || task.name !== 'triage') return reduced;
  return confirmDuplicate(github, engine, thread, amongCandidates(reduced, candidates), policy.secrets);
}

async function answerTask(context: AnalysisContext, task: Task): Promise<Result> {
  const { github, engine, settings, revision, policy } = context;
  if (task.warnOnly) return WARNING_ONLY;
  const subject = await readSubject(github, task, settings);
  if (typeof subject === 'string') return { outcome: 'skipped', reason: subject };
  const given = await ask(context, task, subject);
  // Before the look-ups, which would send a path to GitHub.
  refuseSecrets([...proseOf(given), ...(given.references ?? []).map(({ path }) => path)], policy.secrets);
  const { answer, issues } = await verify(github, given, task.number, revision);
  const safe = mapProse(answer, (text) => sanitize(text, { ...policy, issues }));
  const result: Result = { outcome: 'answered', engine: engine.name, answer: safe };
  if (Buffer.byteLength(toJobOutput([result])) > MAX_RESULT_BYTES) throw new UserError('The answer is too long.');
  return result;
}

/** Puts one task to the model. What comes back is safe to show in a public log. */
export async function analyze(context: AnalysisContext, task: Task): Promise<Result> {
  try {
    return await answerTask(context, task);
  } catch (error) {
    if (error instanceof UserError) return { outcome: 'failed', reason: error.message };
    throw error;
  }
}
