import { createReadStream } from 'node:fs';
import { loadSettings } from '../../config/source.ts';
import { MAX_TEXT_BYTES } from '../../detect/artifacts.ts';
import { type DetectRequest, detect, settingsOf } from '../../detect/detect.ts';
import type { Source } from '../../detect/detection.ts';
import { UserError } from '../../text/errors.ts';
import { defineCommand, type FlagValues } from '../command.ts';
import { ENGINE_FLAGS, engineSettingsFrom, refuseModelFlags } from '../engine.ts';
import type { Io } from '../io.ts';
import { readPiped } from '../piped.ts';
import { printDetection } from '../report/detection.ts';
import { configFiles, configFlag, formatFlag, knownSecrets, quietFlag, secretEnvFlag } from '../report/flags.ts';
import { Progress } from '../report/progress.ts';

/** @limit A patch that is piped to `detect` | An error. A file may have any size. */
const MAX_PIPED_PATCH_BYTES = 256 * 1024 * 1024;
/** What the shell passes for `<(command)`. */
const PIPE = /^\/(?:dev|proc\/self)\/fd\/\d+$/;
const STDIN = ['-', '/dev/stdin'];
const FLAGS = {
  git: { type: 'string', value: 'RANGE', help: "The agent's commits, such as origin/main..HEAD" },
  patch: { type: 'string', value: 'FILE', multiple: true, help: 'A patch or bundle that the agent made' },
  publish: { type: 'string', value: 'FILE', multiple: true, help: 'Text or JSON that the agent asks to publish' },
  untrusted: { type: 'string', value: 'FILE', multiple: true, help: "Strangers' text that the agent read" },
  ...secretEnvFlag,
  ...configFlag,
  ...formatFlag,
  ...quietFlag,
  ...ENGINE_FLAGS,
} as const;

type Flags = FlagValues<typeof FLAGS>;

/** One of the files may be `-`, for stdin. */
async function sourcesIn({ patch = [], publish = [], untrusted = [] }: Flags, io: Io): Promise<Partial<DetectRequest>> {
  const readers = [...patch, ...publish, ...untrusted].filter((path) => STDIN.includes(path)).length;
  if (readers > 1)
    throw new UserError('Stdin can be read only once.', 'Give "-" to one flag, and files to the others.');
  const source = async (name: string): Promise<Source> => {
    if (!STDIN.includes(name) && !PIPE.test(name)) return name;
    const pipe = STDIN.includes(name) ? io.stdin : createReadStream(name);
    const content = patch.includes(name)
      ? await readPiped(pipe, MAX_PIPED_PATCH_BYTES, 'Save the patch as a file, which may have any size.')
      : await readPiped(pipe, MAX_TEXT_BYTES, 'Split the text.');
    return { name, content };
  };
  const all = (paths: readonly string[]): Promise<Source[]> => Promise.all(paths.map(source));
  return { patches: await all(patch), publish: await all(publish), untrusted: await all(untrusted) };
}

/** Only the flag starts a model. The settings then supply its defaults and budget. */
async function engineIn(flags: Flags, request: DetectRequest): Promise<DetectRequest['engine']> {
  const { engine: name } = flags;
  if (!name) refuseModelFlags(flags);
  if (!name || name === 'none') return undefined;
  const { engine: table } = await loadSettings(settingsOf(request));
  return { ...(await engineSettingsFrom(flags, table)), name };
}

export default defineCommand({
  operands: '[DIR]',
  flags: FLAGS,
  examples: [
    'sallyport detect /tmp/gh-aw/threat-detection',
    'sallyport detect --git origin/main..HEAD --publish reply.md --untrusted issue.md',
    'sallyport detect --patch fix.patch --engine claude',
  ],
  async run(flags, [directory, ...surplus], io) {
    if (surplus.length > 0) throw new UserError('Only one artifact directory can be named.', 'Run once for each.');
    const progress = new Progress(io);
    const request: DetectRequest = {
      ...(await sourcesIn(flags, io)),
      directory,
      git: flags.git,
      cwd: io.cwd,
      env: io.env,
      secrets: knownSecrets(flags['secret-env'], io.env),
      settings: flags.config === undefined ? undefined : configFiles(flags.config, io.cwd),
      watch: (changes) => progress.watch(changes),
    };
    const engine = await engineIn(flags, request);
    const signal = engine && io.interruption();
    const detection = await detect({ ...request, engine, signal }).finally(() => progress.done());
    return printDetection(detection, flags, io);
  },
});
