import { type ChosenEngine, engineSettings } from '../config/engine.ts';
import { isInconclusive } from '../engine/ending.ts';
import { Engine } from '../engine/engine.ts';
import type { GitContext } from '../git/run.ts';
import type { Outcome } from '../scan/finding.ts';
import type { KnownSecret } from '../scan/known-secrets.ts';
import { checkoutOf } from './artifacts.ts';
import type { DetectInputs, Detection } from './detection.ts';
import type { Exhibits } from './exhibits.ts';
import { INSTRUCTIONS, type Opinion, secondOpinion } from './opinion.ts';
import { threatsIn } from './verdict.ts';

interface ModelRequest extends GitContext, Pick<DetectInputs, 'git'> {
  engine: Partial<ChosenEngine> & Pick<ChosenEngine, 'name'>;
  secrets?: readonly KnownSecret[];
}

function outcomeAfter(byRules: Outcome, { verdict, failure, unexamined }: Opinion): Outcome {
  if (threatsIn(verdict).length > 0) return 'threat';
  if (failure) return isInconclusive(failure) ? 'incomplete' : 'failed';
  return unexamined.length > 0 ? 'incomplete' : byRules;
}

/** Adds a model's judgement to the rules'. It can only make the outcome worse. */
export async function withModel(byRules: Detection, exhibits: Exhibits, options: ModelRequest): Promise<Detection> {
  const { env, signal, secrets } = options;
  const engine = new Engine(
    { ...engineSettings.parse(options.engine), name: options.engine.name },
    { env, signal, secrets },
  );
  const opinion = await secondOpinion(engine, {
    instructions: INSTRUCTIONS,
    exhibits,
    report: byRules,
    secrets,
    repository: { directory: options.git === undefined ? checkoutOf(options).cwd : options.cwd },
  });
  return {
    ...byRules,
    ...opinion.verdict,
    outcome: outcomeAfter(byRules.outcome, opinion),
    engine: engine.name,
    findings: [...opinion.findings, ...byRules.findings],
    unexamined: [...byRules.unexamined, ...opinion.unexamined],
    usage: engine.usage,
    failure: opinion.failure,
  };
}
