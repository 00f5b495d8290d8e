import { resolve } from 'node:path';
import type { EngineSettings } from '../config/engine.ts';
import type { EngineName } from '../config/engine-names.ts';
import type { TrustedFiles } from '../config/source.ts';
import { searchableBase } from '../git/base-search.ts';
import type { Changes, Gap } from '../git/change.ts';
import { Repository } from '../git/repository.ts';
import type { GitContext } from '../git/run.ts';
import { EMPTY_RANGE, readRange } from '../read/git.ts';
import { Inputs } from '../read/input.ts';
import { readFileSafely } from '../read/open.ts';
import { outcomeOf } from '../scan/finding.ts';
import type { KnownSecret } from '../scan/known-secrets.ts';
import { Scanner } from '../scan/scanner.ts';
import { maskSecrets } from '../scan/secrets.ts';
import { loadScanSettings } from '../scan/settings.ts';
import { decodeText } from '../text/decode.ts';
import { UserError } from '../text/errors.ts';
import { type Artifacts, checkoutOf, loadArtifacts, MAX_TEXT_BYTES } from './artifacts.ts';
import type { DetectInputs, Detection, Source } from './detection.ts';
import { Examination } from './examination.ts';
import { Exhibits } from './exhibits.ts';
import { fieldOf } from './fields.ts';
import { verdictOf } from './verdict.ts';

export interface DetectRequest extends DetectInputs, GitContext {
  secrets?: readonly KnownSecret[];
  /** Where exceptions and the policy come from. The default is the base of the range. */
  settings?: TrustedFiles;
  /** Without it the rules decide alone. */
  engine?: Partial<EngineSettings> & { name: EngineName };
  /** Sees each stream of changes, to show progress. */
  watch?(changes: Changes): Changes;
}

const nameOf = (source: Source): string => (typeof source === 'string' ? source : source.name);

function contentOf(source: Source, cwd: string): Buffer | Gap {
  if (typeof source !== 'string') return Buffer.from(source.content);
  return readFileSafely(resolve(cwd, source), { maxBytes: MAX_TEXT_BYTES });
}

async function inRepository<T>(context: GitContext, use: (repository: Repository) => Promise<T>): Promise<T> {
  const repository = new Repository(context);
  try {
    return await use(repository);
  } finally {
    await repository.close();
  }
}

/** The settings of a run. What is under examination never supplies them. */
export function settingsOf(options: DetectRequest): TrustedFiles {
  const { settings, git: range } = options;
  if (settings) return settings;
  return range === undefined ? async () => undefined : baseOf(options);
}

/** The repository before the agent's work: the base of the range, or else the checkout that patches build on. */
export function baseOf(options: GitContext & Pick<DetectInputs, 'git'>): TrustedFiles {
  const { git: range } = options;
  return (path) =>
    inRepository(range === undefined ? checkoutOf(options) : options, async (repository) => {
      if (range === undefined) return repository.blob(`HEAD:${path}`).then((bytes) => bytes && decodeText(bytes));
      const { base } = await repository.range(range);
      return base === undefined ? undefined : repository.filesAt(base)(path);
    });
}

async function examinePatches(examination: Examination, options: DetectRequest): Promise<void> {
  const inputs = new Inputs(checkoutOf(options));
  try {
    const patches = (options.patches ?? []).map((source) => {
      const input = { name: nameOf(source), expect: 'change' } as const;
      const changes =
        typeof source === 'string'
          ? inputs.file(resolve(options.cwd, source), input)
          : inputs.stream([Buffer.from(source.content)], input);
      return { file: input.name, changes };
    });
    await examination.series(patches);
  } finally {
    await inputs.close();
  }
}

async function examine(examination: Examination, options: DetectRequest, artifacts?: Artifacts): Promise<void> {
  const { cwd, git: range, untrusted = [], publish = [] } = options;
  for (const source of untrusted) await examination.text(nameOf(source), contentOf(source, cwd), 'untrusted');
  if (artifacts) await examination.artifacts(artifacts, options);
  for (const source of publish) await examination.text(nameOf(source), contentOf(source, cwd), 'output');
  await examinePatches(examination, options);
  if (range === undefined) return;
  await inRepository(options, async (repository) =>
    examination.changes(range, readRange(repository, await repository.range(range))),
  );
}

function notesOn({ warnings, inventory }: Artifacts): Detection['notes'] {
  return [
    ...warnings.filter(({ cause }) => cause === 'degraded').map(({ file, reason }) => ({ file, reason })),
    ...inventory
      .filter(({ name }) => !fieldOf(name))
      .map(({ name }) => ({ file: name, reason: 'it is not an input, so it was not read' })),
  ];
}

/** The verdict on an agent's run: by the rules, and then by a model if one is named and no rule is certain. */
export async function detect(options: DetectRequest): Promise<Detection> {
  const { cwd, env, directory, git: range, patches = [], publish = [], untrusted = [], engine, watch } = options;
  if (directory === undefined && range === undefined && patches.length + publish.length + untrusted.length === 0) {
    throw new UserError(
      'There is nothing to examine.',
      'Name an artifact directory, or use --git, --patch or --publish.',
    );
  }
  if (directory === '' || range === '')
    throw new UserError('An empty directory or range names nothing.', 'Check the variable that holds it.');
  const artifacts = directory === undefined ? undefined : loadArtifacts(resolve(cwd, directory), env);
  const settings = await loadScanSettings(settingsOf(options), { base: baseOf(options) });
  const exhibits = engine && new Exhibits(settings.exceptions);
  const scanner = new Scanner({ secrets: options.secrets, ...settings, capabilities: true, signal: options.signal });
  const secrets = [...(options.secrets ?? []), ...(settings.shapes ?? [])];
  const examination = new Examination(scanner, { exhibits, watch });
  await examine(examination, options, artifacts);
  await scanner.consult(searchableBase(range === undefined ? checkoutOf(options) : options, range));

  const report = examination.report();
  const masked = <Named extends { file: string }>(item: Named): Named => ({
    ...item,
    file: maskSecrets(item.file, secrets),
  });
  const isEmptyRange =
    range !== undefined && ![...examination.examined, ...report.unexamined].some(({ file }) => file === range);
  const byRules: Detection = {
    outcome: outcomeOf(report),
    engine: 'none',
    ...verdictOf(report.findings),
    examined: examination.examined.map(masked),
    ...report,
    notes: [
      ...(artifacts ? notesOn(artifacts) : []),
      ...(isEmptyRange ? [{ file: range, reason: EMPTY_RANGE }] : []),
    ].map(masked),
  };
  if (!engine || !exhibits || byRules.outcome === 'threat') return byRules;
  if (!exhibits.holdWork && untrusted.length === 0) return byRules;
  const { withModel } = await import('./with-model.ts');
  return withModel(byRules, exhibits, { ...options, secrets, engine });
}
