import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { analyze } from '../../review/stages/analyze.ts';
import { artifactNameOf } from '../../review/stages/artifact.ts';
import { upstreamOf } from '../../review/stages/runs.ts';
import { REVIEW_FILE } from '../../review/workflows.ts';
import { defineCommand, EXIT } from '../command.ts';
import { ENGINE_FLAGS, engineFrom } from '../engine.ts';
import { printLines, reportReviews } from '../review.ts';
import { setOutputs } from '../runner.ts';
import { openStage, readEvent, requireVariable } from '../stage.ts';

export default defineCommand({
  flags: {
    out: {
      type: 'string',
      value: 'FILE',
      default: REVIEW_FILE,
      help: 'Where to write the result for "review publish"',
    },
    ...ENGINE_FLAGS,
  },
  examples: [`sallyport review analyze --out ${REVIEW_FILE}`],
  async run(flags, _operands, io) {
    const stage = openStage(io);
    const token = { name: 'GITHUB_TOKEN', value: stage.connection.token };
    const analysis = await analyze(
      { ...stage, env: io.env },
      {
        intake: upstreamOf(await readEvent(io)),
        run: {
          id: Number(requireVariable(io, 'GITHUB_RUN_ID', 'Run this in GitHub Actions.')),
          attempt: Number(io.env.GITHUB_RUN_ATTEMPT || 1),
          startedBy: io.env.GITHUB_TRIGGERING_ACTOR,
        },
        engine: async () => {
          const { engine, scan } = await stage.settings();
          return engineFrom(flags, engine, io, { secrets: [token, ...scan.secrets] });
        },
      },
    );
    const file = resolve(io.cwd, flags.out);
    await mkdir(dirname(file), { recursive: true });
    await writeFile(file, `${JSON.stringify(analysis)}\n`);
    await setOutputs(io, { artifact: artifactNameOf(analysis) });
    if (analysis.entries.length === 0) printLines(stage, ['There is no open pull request to review.']);
    await reportReviews(
      stage,
      analysis.entries.map(({ head, pull, review }) => ({ head, number: pull?.number, review })),
    );
    return EXIT.passed;
  },
});
