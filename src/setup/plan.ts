import { matchesDigest, recordedDigest } from './meaning.ts';
import { pinsIn, withPins } from './pins.ts';
import type { Installed } from './record.ts';
import type { SetupFile } from './setup-file.ts';
import type { Step } from './step.ts';

/** The texts of the files that are there, by path, with LF endings. */
type Present = ReadonlyMap<string, string>;

export interface State {
  present: Present;
  installed: Installed;
  update: boolean;
}

export const OUT_OF_DATE = '--update upgrades it';
const EDITED = 'it was edited';

/** A pin that Dependabot or a person has moved is no edit, and stays where they put it. */
function wantedFor({ content }: SetupFile, text: string, { pins }: Installed): string {
  const moved = Object.entries(pinsIn(text)).filter(([name, pin]) => name in pins && pins[name] !== pin);
  return withPins(content, Object.fromEntries(moved));
}

export function isAsWritten(path: string, text: string, { files, starters, pins }: Installed): boolean {
  return [text, withPins(text, pins)].some((form) => matchesDigest(path, form, files[path] ?? starters[path]));
}

function kept({ needs }: SetupFile, path: string, text: string, why: string): Step & { verb: 'kept' } {
  const { words = [], advice } = needs?.(path) ?? {};
  const flat = text.toLowerCase().replace(/\s+/g, ' ');
  return {
    verb: 'kept',
    path,
    why,
    advice: words.every((word) => flat.includes(word.toLowerCase())) ? undefined : advice,
  };
}

function stepsForAbsent(file: SetupFile, { present, installed }: State): Step[] {
  const { path, content, rivals } = file;
  const theirs = [...present].filter(([other, text]) => rivals?.test(other) && !isAsWritten(other, text, installed));
  if (theirs.length > 0) return theirs.map(([other, text]) => kept(file, other, text, 'it is yours'));
  return path in installed.starters ? [] : [{ verb: 'created', path, content }];
}

function stepsFor(file: SetupFile, state: State): Step[] {
  const { path, kind } = file;
  const text = state.present.get(path);
  if (text === undefined) return stepsForAbsent(file, state);
  const content = wantedFor(file, text, state.installed);
  const digest = recordedDigest(path, text);
  if ([content, file.content].some((form) => recordedDigest(path, form) === digest))
    return [{ verb: 'unchanged', path }];
  if (kind === 'generated') return [{ verb: 'updated', path, content }];
  if (kind === 'starter' || !(path in state.installed.files)) {
    const step = kept(file, path, text, 'it is yours');
    // That one of our starters has been filled in is no news.
    return path in state.installed.starters && !step.advice ? [] : [step];
  }
  if (!isAsWritten(path, text, state.installed)) {
    return [kept(file, path, text, `${EDITED}; to get the current version, delete it and run this again`)];
  }
  return [state.update ? { verb: 'updated', path, content } : { verb: 'kept', path, why: OUT_OF_DATE }];
}

/** What to do with each file. Only one that is generated, or as `init` wrote it, is ever replaced. */
export function planFiles(files: readonly SetupFile[], state: State): Step[] {
  return [...new Map(files.flatMap((file) => stepsFor(file, state)).map((step) => [step.path, step])).values()];
}

/** Removes those of these files that are as `init` wrote them, or as it would write them now. */
export function planRemovals(paths: readonly string[], state: State, known: readonly SetupFile[] = []): Step[] {
  return paths.flatMap((path): Step[] => {
    const text = state.present.get(path);
    if (text === undefined) return [];
    const isCurrent = known.some(
      (file) => file.path === path && matchesDigest(path, text, recordedDigest(path, file.content)),
    );
    const isOurs = isCurrent || isAsWritten(path, text, state.installed);
    return [
      isOurs ? { verb: 'removed', path } : { verb: 'kept', path, why: `${EDITED}; delete it if you do not need it` },
    ];
  });
}

/** The record's lists once these steps are done. `dropped` are the paths that are no longer part of the installation. */
export function recordAfter(
  files: readonly SetupFile[],
  steps: readonly Step[],
  dropped: readonly string[],
  { installed, update }: State,
): Pick<Installed, 'pins' | 'starters' | 'files'> {
  const verbs = new Map(steps.map(({ path, verb }) => [path, verb]));
  const current = files.filter(({ path }) => (verbs.get(path) ?? 'kept') !== 'kept');
  const [starters, others] = [true, false].map((is) => current.filter(({ kind }) => (kind === 'starter') === is));
  const pins = Object.assign({}, ...current.map(({ kind, content }) => (kind === 'managed' ? pinsIn(content) : {})));
  const digests = (before: Record<string, string>, written: readonly SetupFile[] = []): Record<string, string> =>
    Object.fromEntries([
      ...Object.entries(before).filter(([path]) => !dropped.includes(path)),
      ...written.map(({ path, content }) => [path, recordedDigest(path, content)]),
    ]);
  return {
    pins: update ? { ...installed.pins, ...pins } : { ...pins, ...installed.pins },
    starters: digests(installed.starters, starters),
    files: digests(installed.files, others),
  };
}
