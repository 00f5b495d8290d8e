import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Io } from '../cli/io.ts';
import type { Answer } from '../detect/answer.ts';
import { ineligibility } from '../detect/eligibility.ts';
import { threatsIn, type Verdict, verdictFrom } from '../detect/verdict.ts';
import type { AnswerChannel } from '../engine/task.ts';
import { CATEGORIES } from '../scan/finding.ts';
import { REPORT_USAGE } from './report-result.ts';
import { eligibilityVariable, listen, REPORT_COMMAND } from './sink.ts';

/** Lets the report command's answer reach the engine before the engine is stopped. */
const GRACE_MS = 250;

export interface ChannelOptions {
  self: Io['self'];
  eligible: Verdict;
  /** Whether the model needs a shell to run the command. Other programs bring their own. */
  shell: boolean;
  /** Called once, as soon as an eligible verdict is in the sink. */
  onRecorded(verdict: Verdict): void;
}

const quoted = (word: string): string => `'${word.replaceAll("'", "'\\''")}'`;

/** The script names the sink too, because some CLIs strip unknown variables from the commands that they run. */
function reportScript(self: Io['self'], sink: string): string {
  return [
    '#!/bin/sh',
    // A model that may run only this command must not make the runtime run something else.
    'unset NODE_OPTIONS BUN_OPTIONS BUN_BE_BUN',
    `[ -n "\${THREAT_DETECTION_RESULT_FILE+set}" ] || export THREAT_DETECTION_RESULT_FILE=${quoted(sink)}`,
    `exec ${self.map(quoted).join(' ')} report-result "$@"\n`,
  ].join('\n');
}

/** Provides `threat_detection_result` to one engine process. Eligibility is checked here, whatever the command allowed. */
export async function openChannel(directory: string, options: ChannelOptions): Promise<AnswerChannel<Answer>> {
  const { self, eligible, shell, onRecorded } = options;
  const sink = join(directory, 'result.json');
  const reasonsFile = join(directory, 'reasons.json');
  const binDirectory = join(directory, 'bin');
  await mkdir(binDirectory, { mode: 0o700 });
  await writeFile(join(binDirectory, REPORT_COMMAND), reportScript(self, sink), { mode: 0o700 });
  const recorded = await listen(sink);
  let recordedAt: number | undefined;
  return {
    binDirectory,
    env: {
      THREAT_DETECTION_RESULT_FILE: sink,
      THREAT_DETECTION_REASONS_FILE: reasonsFile,
      ...Object.fromEntries(CATEGORIES.map((category) => [eligibilityVariable(category), String(eligible[category])])),
    },
    instructions:
      `If you have no \`answer\` tool, write your reasons to ${reasonsFile} as a JSON array of strings, and then run ` +
      `this once. Put no quoted evidence on a command line.\n${REPORT_USAGE}`,
    shell: shell ? { command: REPORT_COMMAND, writableFile: reasonsFile, program: self } : undefined,
    async poll(ended) {
      const result = recorded();
      if (!result) return undefined;
      const rejected = ineligibility(result, eligible);
      if (rejected) return ended ? { rejected } : undefined;
      if (recordedAt === undefined) onRecorded(result);
      recordedAt ??= Date.now();
      if (!ended && Date.now() - recordedAt < GRACE_MS) return undefined;
      return {
        answer: {
          ...verdictFrom((category) => result[category]),
          findings: [],
          reported: threatsIn(result),
          reasons: result.reasons,
        },
      };
    },
  };
}
