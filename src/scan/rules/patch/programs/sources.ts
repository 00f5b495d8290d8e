// Cuts the files of a group into what is parsed: their sides, the pieces of a long one, and the steps that matter.
import type { Snippet } from '../../../../code/embedded/snippet.ts';
import type { SourceFile } from '../../../../code/flow/analyse.ts';
import { snippetsOf } from '../../../../code/snippets.ts';
import { memoised } from '../../../../text/memo.ts';
import { type Starter, starterOf } from '../file-kind.ts';
import { commandsIn } from '../hooks.ts';
import { HUNK_BREAK, hunkSides, type Passage, type Sides } from '../sides.ts';
import { addsToFlow, END, type Ends, holdsFlow } from './ends.ts';
import { endsIn } from './prefilter.ts';
import type { ChangedProgram, ProgramOptions } from './program.ts';

/** @limit A file of code that names both ends of a flow | The file is unexamined, though flows within each 192 KiB of it are still reported. */
const MAX_WHOLE_BYTES = 1024 * 1024;
const MAX_PIECE_BYTES = 192 * 1024;
const PIECE_OVERLAP = 32 * 1024;
const MAX_GROUP_BYTES = 2 * MAX_PIECE_BYTES;
const SHORT_STEP = 300;

/** One side of a file, or a piece of it. */
export interface Source {
  program: ChangedProgram;
  passage: Passage;
}

const startsOf = (program: ChangedProgram): Starter | undefined => starterOf(program.change.path);

const sidesOf = (program: ChangedProgram): Sides => program.sides ?? hunkSides(program.change);

/** Whether a flow could join two parts of a file that are parsed apart. */
export function isTooLongToFollow(program: ChangedProgram): boolean {
  return addsToFlow(program) && sidesOf(program).after().bytes.length > MAX_WHOLE_BYTES;
}

function sourcesOf(program: ChangedProgram, when: 'before' | 'after'): Source[] {
  const side = sidesOf(program)[when]();
  const { bytes } = side;
  if (bytes.length <= (holdsFlow(program.ends) ? MAX_WHOLE_BYTES : MAX_PIECE_BYTES))
    return [{ program, passage: side.passage() }];
  const old = when === 'after' ? program.sides?.before().bytes : undefined;
  // A piece starts where a statement at the top of the file is likely to.
  const cutNear = (at: number): number => {
    const found = [/\n(?=[a-z])/i, /\n/, /;/]
      .map((mark) => bytes.toString('latin1', at, at + PIECE_OVERLAP / 2).search(mark))
      .find((index) => index >= 0);
    return Math.min(bytes.length, at + (found ?? -1) + 1);
  };
  const sources: Source[] = [];
  for (let start = 0; start < bytes.length; start = cutNear(start + MAX_PIECE_BYTES - 2 * PIECE_OVERLAP)) {
    const end = cutNear(start + MAX_PIECE_BYTES - PIECE_OVERLAP / 2);
    const piece = bytes.subarray(start, end);
    if (!old?.includes(piece) && (program.format === 'hooks' || holdsFlow(endsIn(program.format, piece))))
      sources.push({ program, passage: side.passage(start, end) });
    if (end === bytes.length) break;
  }
  return sources;
}

/** The sets of sources that are analysed in one go. The pieces of a long file, and files past the limit, go alone. */
export function runsOf(group: readonly ChangedProgram[], when: 'before' | 'after'): Source[][] {
  const ordered = [...group.filter(startsOf), ...group.filter((program) => !startsOf(program))];
  const [together, apart]: [Source[], Source[][]] = [[], []];
  let bytes = 0;
  for (const program of ordered) {
    if (when === 'before' && program.change.status === 'added') continue;
    const sources = sourcesOf(program, when);
    bytes += sources.length === 1 ? (sources[0]?.passage.text.length ?? 0) : 0;
    const isRepeat = together.some((source) => source.program.change.path === program.change.path);
    if (sources.length === 1 && bytes <= MAX_GROUP_BYTES && !isRepeat) together.push(...sources);
    else apart.push(...sources.map((source) => [source]));
  }
  return together.length > 0 ? [together, ...apart] : apart;
}

/** Workflows repeat their steps, and each is met again on the other side of an edit. */
const endsOfShortStep = memoised((text) => endsIn('shell', Buffer.from(text)));

function endsOfStep({ language, text }: Snippet): Ends {
  return language === 'shell' && text.length < 4 * SHORT_STEP
    ? endsOfShortStep(text)
    : endsIn(language, Buffer.from(text));
}

/** A workflow has many steps. Shell steps share files and variables, so they are kept if they hold a flow between them. */
function stepsThatMatter(snippets: Snippet[], { capabilities }: ProgramOptions): Snippet[] {
  const steps = snippets.map((snippet) => ({ snippet, ends: endsOfStep(snippet) }));
  const shared = steps.reduce((all, { snippet, ends }) => (snippet.language === 'shell' ? all | ends : all), 0);
  const passesOn = capabilities || holdsFlow(shared & ~END.whole) || (shared & END.network && shared & END.address);
  const matters = ({ snippet: { language, text }, ends }: (typeof steps)[number]): boolean =>
    holdsFlow(ends) ||
    Boolean(passesOn && (language === 'shell' || capabilities) && (ends !== 0 || text.length < SHORT_STEP));
  return steps.filter(matters).map(({ snippet }) => snippet);
}

export function fileOf(
  { program: { change, format }, passage: { text } }: Source,
  options: ProgramOptions,
): SourceFile {
  const { path } = change;
  if (format !== 'hooks') {
    const snippets = snippetsOf(path, change.binary ? text.replaceAll('\0', ' ') : text, HUNK_BREAK);
    const isMixed = format === 'yaml' || (format === 'unknown' && snippets.length > 1);
    return { path, snippets: isMixed && !options.unfiltered ? stepsThatMatter(snippets, options) : snippets };
  }
  const commands = commandsIn(text, path).filter(
    ({ value, starter }) => starter || holdsFlow(endsIn('shell', Buffer.from(value))),
  );
  // npm gives a script to `cmd` on Windows.
  const asShell = (value: string): string =>
    /%\w+%/.test(value) ? value.replace(/%(\w+)%/g, '${$1}').replaceAll('\\', '/') : value;
  return {
    path,
    snippets: commands.map(({ value, index }) => ({ language: 'shell', text: asShell(value), offsetOf: () => index })),
  };
}
