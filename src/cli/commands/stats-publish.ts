import { resolve } from 'node:path';
import { isGap } from '../../git/change.ts';
import { refuseToExpose } from '../../ops/exposure.ts';
import { planReport } from '../../ops/stats/publish.ts';
import { parseStats } from '../../ops/stats/schema.ts';
import { readFileSafely } from '../../read/open.ts';
import { decodeText } from '../../text/decode.ts';
import { UserError } from '../../text/errors.ts';
import { defineCommand, EXIT } from '../command.ts';
import { GATE_FLAGS, withGate } from '../gated.ts';
import { openStage } from '../stage.ts';

/** @limit A `stats.json` to publish | An error. */
const MAX_BYTES = 128 * 1024 * 1024;
const EXAMPLE = 'sallyport stats publish detection-stats/stats.json';

export default defineCommand({
  operands: 'FILE',
  flags: GATE_FLAGS,
  examples: [EXAMPLE],
  async run(flags, [file, ...surplus], io) {
    if (!file || surplus.length > 0) throw new UserError('Name one stats.json.', `For example: ${EXAMPLE}`);
    const bytes = readFileSafely(resolve(io.cwd, file), { maxBytes: MAX_BYTES });
    if (isGap(bytes)) throw new UserError(`Cannot read ${file}: ${bytes.reason}.`, 'Run "sallyport stats" first.');
    const stats = parseStats(decodeText(bytes), file);
    const stage = openStage(io);
    await refuseToExpose(stage.connection, stats.repository, stage.github.repository);
    const { plan, grant } = await planReport(stage.github, stats, stage.connection.serverUrl);
    await withGate(stage, flags, { grant }, (gate) => gate.apply(plan));
    return EXIT.passed;
  },
});
