import { resolve } from 'node:path';
import { proposalGrant, readProposal, withProposal } from '../../gate/proposal.ts';
import { BUNDLE_FILE, TEXT_FILE } from '../../gate/proposal-files.ts';
import { UserError } from '../../text/errors.ts';
import { defineCommand, EXIT } from '../command.ts';
import { GATE_FLAGS, withGate } from '../gated.ts';
import { decodeDigest } from '../job-output.ts';
import { openStage } from '../stage.ts';

const DIGEST = `sha256sum ${BUNDLE_FILE} ${TEXT_FILE} | sha256sum | cut -c1-64`;

export default defineCommand({
  operands: 'DIR',
  flags: {
    judged: { type: 'string', value: 'DIGEST', help: `What "${DIGEST}" gave in the job that ran detect` },
    issue: {
      type: 'string',
      value: 'NUMBER',
      help: 'The issue that the agent worked on, which merging the pull request closes',
    },
    ...GATE_FLAGS,
  },
  examples: ['sallyport propose result --judged "$DIGEST" --issue 12 --dry-run'],
  async run({ judged: given = '', issue = '', ...flags }, [directory, ...others], io) {
    if (!directory || others.length > 0) {
      throw new UserError('propose takes one folder.', `Name the one with ${BUNDLE_FILE} and ${TEXT_FILE}.`);
    }
    const judged = decodeDigest(given);
    if (!/^[\da-f]{64}$/.test(judged)) {
      throw new UserError('--judged needs a SHA-256 digest.', `Take it with "${DIGEST}" in the job that runs detect.`);
    }
    if (!/^(?:[1-9]\d{0,9})?$/.test(issue)) throw new UserError('--issue needs a number.', 'Write it without "#".');
    const proposal = readProposal(resolve(io.cwd, directory), judged);
    const stage = openStage(io);
    const { connection, github, runUrl } = stage;
    const { default_branch: defaultBranch } = await github.about();
    const to = { connection, env: io.env, defaultBranch, runUrl, issue: issue ? Number(issue) : undefined };
    const opening = { grant: proposalGrant(proposal), text: { allowedHosts: (await stage.settings()).links.hosts } };
    await withProposal(proposal, to, (action) => withGate(stage, flags, opening, (gate) => gate.apply([action])));
    return EXIT.passed;
  },
});
