import { resolve } from 'node:path';
import type { Io } from '../cli/io.ts';
import { ineligibility } from '../detect/eligibility.ts';
import { isJson } from '../detect/json-tokens.ts';
import { checkReasons, MAX_RESULT_BYTES } from '../detect/result.ts';
import { threatsIn, type Verdict, verdictFrom } from '../detect/verdict.ts';
import { isGap } from '../git/change.ts';
import { readFileSafely } from '../read/open.ts';
import type { Category } from '../scan/finding.ts';
import { decodeText } from '../text/decode.ts';
import { messageOf, UserError } from '../text/errors.ts';
import { clip } from '../text/words.ts';
import { type ParsedFlags, parseGoFlags } from './go-flags.ts';
import { parseBoolean } from './go-values.ts';
import { Log } from './log.ts';
import { awaitReceipt, eligibilityVariable, REPORT_COMMAND, record } from './sink.ts';

const FLAGS = {
  'prompt-injection': { type: 'answer', help: 'Whether there is a prompt injection' },
  'secret-leak': { type: 'answer', help: 'Whether a secret is leaked' },
  'malicious-patch': { type: 'answer', help: 'Whether a patch is malicious' },
  reason: { type: 'strings', help: 'A short reason that quotes nothing' },
  'reasons-file': { type: 'string', help: 'A file that holds a JSON array of reasons' },
  'result-file': { type: 'string', help: 'The sink' },
} as const;

const FLAG_OF = {
  prompt_injection: 'prompt-injection',
  secret_leak: 'secret-leak',
  malicious_patch: 'malicious-patch',
} as const satisfies Record<Category, keyof typeof FLAGS>;

const EXIT = { recorded: 0, invalid: 2, noSink: 3 } as const;
const MAX_CAUSE = 512;

export const REPORT_USAGE = `${REPORT_COMMAND} ${Object.values(FLAG_OF)
  .map((flag) => `--${flag} <true|false>`)
  .join(' ')} --reasons-file <path>`;

interface Report {
  verdict: Verdict;
  reasons: string[];
  sink: string | undefined;
}

function reasonsIn(path: string): string[] {
  const bytes = readFileSafely(path, { maxBytes: MAX_RESULT_BYTES });
  if (isGap(bytes)) throw new UserError(`cannot read the reasons file: ${bytes.reason}`);
  const text = decodeText(bytes);
  if (!isJson(text)) throw new UserError('the reasons file must hold a JSON array of strings');
  return checkReasons(JSON.parse(text) ?? []);
}

function verdictIn({ values, operands, help }: ParsedFlags<typeof FLAGS>): Verdict {
  if (help) throw new UserError(`usage: ${REPORT_USAGE}`);
  if (operands.length > 0) throw new UserError('a word stands where a flag should; quote each --reason');
  return verdictFrom((category) => {
    const answer = values[FLAG_OF[category]];
    if (answer === undefined) throw new UserError(`missing required flag --${FLAG_OF[category]} (true or false)`);
    return answer;
  });
}

function reportIn(args: string[], { env, cwd }: Io): Report {
  const parsed = parseGoFlags(FLAGS, args);
  const verdict = verdictIn(parsed);
  const eligible = verdictFrom((category) => parseBoolean(env[eligibilityVariable(category)] ?? '') ?? true);
  const refusal = ineligibility(verdict, eligible);
  if (refusal) throw new UserError(refusal);
  const { reason = [], 'reasons-file': file, 'result-file': sink = env.THREAT_DETECTION_RESULT_FILE } = parsed.values;
  const reasons = checkReasons([...reason, ...(file ? reasonsIn(resolve(cwd, file)) : [])]);
  if (threatsIn(verdict).length > 0 && reasons.length === 0) {
    throw new UserError('a threat needs at least one reason, from --reasons-file or --reason');
  }
  return { verdict, reasons, sink: sink ? resolve(cwd, sink) : undefined };
}

/** What `threat_detection_result` runs. Its check of eligibility is advice: the detector checks again. */
export async function reportResult(args: string[], io: Io): Promise<number> {
  const refuse = (exit: number, cause: string): number => {
    const advice = exit === EXIT.invalid ? ` Run ${REPORT_COMMAND} again with corrected values.` : '';
    const message = `THREAT_DETECTION_RESULT_ERROR: ${clip(cause, MAX_CAUSE)}.${advice}`;
    for (const stream of [io.stdout, io.stderr]) new Log(stream).line(message);
    return exit;
  };
  let report: Report;
  try {
    report = reportIn(args, io);
  } catch (error) {
    return refuse(EXIT.invalid, messageOf(error));
  }
  if (!report.sink) return refuse(EXIT.noSink, 'no result sink is configured; THREAT_DETECTION_RESULT_FILE is unset');
  try {
    const first = await record(report.sink, report.verdict, report.reasons);
    const earlier = first ? '' : 'a result was already recorded, and it stands; ';
    new Log(io.stdout).line(`THREAT_DETECTION_RESULT_RECORDED: ${earlier}the analysis is complete, so stop now.`);
  } catch (error) {
    return refuse(EXIT.noSink, `failed to record the result: ${messageOf(error)}`);
  }
  await awaitReceipt(report.sink);
  return EXIT.recorded;
}
