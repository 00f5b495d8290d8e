import { rm } from 'node:fs/promises';
import { arch, platform } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { threatsIn, type Verdict } from '../../detect/verdict.ts';
import { sameName } from '../../github/issues.ts';
import { GitHubReader } from '../../github/reader.ts';
import { renderComment } from '../../markdown/comment.ts';
import { heading, list } from '../../markdown/parts.ts';
import { RESULT_ARTIFACT } from '../../ops/published.ts';
import { comparisonOf, RECORD_FILES, recordOf } from '../../ops/replay/record.ts';
import { assetFor, downloadDetector } from '../../ops/replay/release.ts';
import { type Detector, type Replay, type ReplayRequest, replay, unreadIn } from '../../ops/replay/replay.ts';
import { type ArtifactNames, parseRunReference } from '../../ops/replay/source.ts';
import { maskSecrets } from '../../scan/secrets.ts';
import { UserError } from '../../text/errors.ts';
import { logLine } from '../../text/log.ts';
import { defineCommand, type FlagValues } from '../command.ts';
import { ENGINE_FLAGS } from '../engine.ts';
import type { Io } from '../io.ts';
import { connectionTo, connectionToSubject, makeOutputDirectory, writeJson } from '../ops.ts';
import { exitCodeOf } from '../report/print.ts';
import { addSummary, setOutputs } from '../runner.ts';
import { VERSION } from '../version.ts';

const FLAGS = {
  repo: { type: 'string', value: 'OWNER/NAME', help: "The run's repository (default: GITHUB_REPOSITORY)" },
  attempt: { type: 'string', value: 'N', help: 'Fail unless this is the latest attempt' },
  engine: { ...ENGINE_FLAGS.engine, default: 'none' },
  model: ENGINE_FLAGS.model,
  'custom-prompt': { type: 'string', value: 'TEXT', help: 'Further instructions for the model' },
  'workflow-name': { type: 'string', value: 'TEXT', help: "What the model is told, in place of the run's name" },
  'workflow-description': { type: 'string', value: 'TEXT', help: 'What the model is told that the workflow does' },
  release: { type: 'string', value: 'TAG', help: 'Run this released threat-detect' },
  'release-repo': { type: 'string', value: 'OWNER/NAME', help: 'Where it was released (default: GITHUB_REPOSITORY)' },
  detector: { type: 'string', value: 'FILE', help: 'Run this threat-detect' },
  checkout: { type: 'string', value: 'DIR', help: "A clone of the run's repository, which its bundles build on" },
  awf: { type: 'boolean', help: 'Run the detector under the awf firewall' },
  'agent-artifact': { type: 'string', value: 'NAME', default: 'agent', help: "The agent's output" },
  'activation-artifact': { type: 'string', value: 'NAME', default: 'activation', help: 'The prompt, or none' },
  'experiment-artifact': { type: 'string', value: 'NAME', help: "An experiment's state" },
  'detection-artifact': { type: 'string', value: 'NAME', default: RESULT_ARTIFACT, help: 'The original, or none' },
  out: { type: 'string', value: 'DIR', help: 'Where the files to upload go (default: replay-detection-RUN)' },
} as const;

type Flags = FlagValues<typeof FLAGS>;

function detectorFrom({ release, 'release-repo': releaseRepo, detector }: Flags, io: Io): Detector {
  if (release && detector) throw new UserError('--release and --detector each name a detector.', 'Give one of them.');
  if (detector) return { source: 'file', ref: basename(detector), load: async () => [resolve(io.cwd, detector)] };
  if (!release) {
    if (releaseRepo) throw new UserError('--release-repo was given without a tag.', 'Name one with --release.');
    return { source: 'current', ref: VERSION, load: async () => [...io.self, 'replay', 'detector'] };
  }
  // Never the replayed run's repository by default: its program would be handed the engine's key.
  const repository = releaseRepo || io.env.GITHUB_REPOSITORY;
  if (!repository) throw new UserError('--release needs its repository.', 'Name it with --release-repo OWNER/NAME.');
  const github = new GitHubReader(connectionTo(io, repository));
  const load = (): Promise<Buffer> => downloadDetector(github, release, assetFor(platform(), arch()));
  return { source: 'release', ref: `${repository}@${release}`, load };
}

function namesFrom(flags: Flags): ArtifactNames {
  const roles = ['agent', 'activation', 'experiment', 'detection'] as const;
  const named = roles.map((role) => [role, flags[`${role}-artifact`]] as const);
  return Object.fromEntries(named.filter(([role, name]) => role === 'agent' || (name && name !== 'none')));
}

/** A workflow passes an input that was left blank as an empty flag. */
function settingsFrom(flags: Flags): ReplayRequest['settings'] {
  const { engine, model, 'custom-prompt': customPrompt } = flags;
  if (engine === 'none' && (model || customPrompt)) {
    throw new UserError(
      `--${model ? 'model' : 'custom-prompt'} was given without an engine.`,
      'Name one with --engine.',
    );
  }
  return {
    engine,
    model: model || undefined,
    customPrompt: customPrompt || undefined,
    workflowName: flags['workflow-name'] || undefined,
    workflowDescription: flags['workflow-description'] || undefined,
    useAwf: flags.awf === true,
  };
}

const INCOMPLETE = 'incomplete, with no threat in what was read. For a bundle, name a clone with --checkout';

function linesFor(done: Replay): string[] {
  const { request, result, original, exit, outcome } = done;
  const { engine, model, useAwf } = request.settings;
  const words = (verdict: Verdict): string => threatsIn(verdict).join(', ').replaceAll('_', ' ') || 'clean';
  const replayed = result ? words(result) : `failed with no verdict (exit ${exit}); the detector's log says why`;
  const comparison = comparisonOf(done);
  const how = [`${request.detector.source} ${request.detector.ref}`, `engine ${engine}`, model, useAwf && 'under awf'];
  return [
    `Detector: ${how.filter(Boolean).join(', ')}`,
    `Replay: ${outcome === 'incomplete' ? INCOMPLETE : replayed}`,
    ...unreadIn(result).map(({ message }) => `Not read: ${maskSecrets(message)}`),
    `Original: ${typeof original === 'string' ? `unknown. ${original}` : words(original)}`,
    `Comparison: ${comparison.matches === null ? 'none' : comparison.matches ? 'matches' : 'differs'}`,
  ];
}

async function report(done: Replay, out: string, io: Io): Promise<void> {
  for (const [name, value] of Object.entries(recordOf(done))) if (value) await writeJson(out, name, value);
  const title = `Replay of run ${done.request.id} in ${done.request.repository}`;
  const lines = linesFor(done);
  // Only the log shows the reasons: a summary can be read by anyone who can see the run, and is kept.
  const reasons = (done.result?.reasons ?? []).flatMap((reason) =>
    maskSecrets(reason)
      .split('\n')
      .map((line, at) => `${at === 0 ? 'Reason:' : '      |'} ${line}`),
  );
  for (const line of [title, ...reasons, ...lines, `Wrote ${out}`]) io.stdout.write(`${logLine(line)}\n`);
  await addSummary(io, renderComment([heading(2, title), list(lines)], {}));
  await setOutputs(io, { run: done.request.id, outcome: done.outcome, matches: comparisonOf(done).matches ?? '' });
}

export default defineCommand({
  operands: 'RUN',
  flags: FLAGS,
  examples: [
    'sallyport replay 123456789 --repo octo/project',
    'sallyport replay https://github.com/octo/project/actions/runs/123456789 --engine claude',
  ],
  async run(flags, [reference, ...surplus], io) {
    if (!reference || surplus.length > 0)
      throw new UserError('Name one run.', "Give the run's number, or its address.");
    const run = parseRunReference(reference.trim());
    if (run.repository && flags.repo && !sameName(flags.repo, run.repository)) {
      throw new UserError(`The address is in ${run.repository}, and --repo says ${flags.repo}.`, 'Leave --repo out.');
    }
    const github = new GitHubReader(await connectionToSubject(io, run.repository ?? flags.repo));
    const request: ReplayRequest = {
      repository: github.repository,
      id: run.id,
      attempt: flags.attempt || run.attempt,
      names: namesFrom(flags),
      detector: detectorFrom(flags, io),
      settings: { ...settingsFrom(flags), checkout: flags.checkout && resolve(io.cwd, flags.checkout) },
    };
    const out = resolve(io.cwd, flags.out || `replay-detection-${run.id}`);
    await makeOutputDirectory(out);
    // An earlier replay's verdict must not be taken for this one's.
    for (const name of RECORD_FILES) await rm(join(out, name), { force: true });

    const onOutput = (line: string): unknown => io.stderr.write(`${logLine(maskSecrets(line))}\n`);
    const done = await replay(github, request, { env: io.env, interruption: io.interruption, onOutput });
    await report(done, out, io);
    return exitCodeOf(done.outcome);
  },
});
