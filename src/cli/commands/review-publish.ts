import { reviewSettings } from '../../config/review.ts';
import { spentOn } from '../../review/result.ts';
import { grantFor, publicationsOf } from '../../review/stages/publication.ts';
import { publish, recordUnposted } from '../../review/stages/publish.ts';
import { receive } from '../../review/stages/receive.ts';
import { upstreamOf } from '../../review/stages/runs.ts';
import { defineCommand, EXIT } from '../command.ts';
import { GATE_FLAGS, withGate } from '../gated.ts';
import { printLines, reportReviews } from '../review.ts';
import { openStage, readEvent } from '../stage.ts';

export default defineCommand({
  flags: GATE_FLAGS,
  examples: ['sallyport review publish --ledger ledger.jsonl'],
  async run(flags, _operands, io) {
    const stage = openStage(io);
    const { github, connection } = stage;
    const upstream = upstreamOf(await readEvent(io));
    // An edited workflow may lack the condition that keeps this job from starting.
    if (upstream.conclusion === 'skipped') {
      printLines(stage, ['Nothing to post: the analysis was skipped.']);
      return EXIT.passed;
    }
    const received = await receive(stage, upstream);
    // Broken settings must not keep this stage from posting the status that says so.
    const settings = await stage.settings().then(
      ({ review }) => review,
      () => reviewSettings.parse({}),
    );
    const publications = await publicationsOf(github, received, settings);
    const runUrl = `${connection.serverUrl}/${connection.repository}/actions/runs/${upstream.id}`;
    const posted = new Set(publications.filter(({ verdicts }) => verdicts.length > 0).map(({ head }) => head));
    const unposted = received.analysis.entries.filter(({ head, review }) => spentOn(review) && !posted.has(head));
    if (publications.length === 0) printLines(stage, ['Nothing to post: no status needs to change.']);
    if (publications.length > 0 || unposted.length > 0) {
      await withGate(stage, flags, { grant: grantFor(publications) }, (gate) => {
        recordUnposted(gate, unposted);
        return publish(gate, publications, runUrl);
      });
    }
    await reportReviews(
      stage,
      publications.flatMap(({ head, verdicts }) =>
        verdicts.map(({ review, comment }) => ({ head, number: comment?.number, review })),
      ),
    );
    if (received.fault) throw received.fault;
    return EXIT.passed;
  },
});
