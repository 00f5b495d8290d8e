// Chooses the files of a commit that are analysed together: those that hold a flow, alone or with what they import.
import { posix } from 'node:path';
import { languageNamed } from '../../../../code/formats.ts';
import { matchesOf } from '../patterns.ts';
import { lineAround } from '../sides.ts';
import { addsToFlow, joinInFlow } from './ends.ts';
import { type ChangedProgram, isEdited, isLinkable, mayHandOn } from './program.ts';

/** What makes a line name another file: an import, or the start of a script. */
const NAMES_FILE =
  /\b(?:import|require\w*|from|source|use|mod|Import-Module)\b|\.(?:sh|ps1)\b|\n\t(?:\w+ )?"[\w./-]+"$/gm;
const INDEX_FILES = ['index', '__init__', 'mod'];
const MOST_IN_GROUP = 24;

/** The word by which others import a file. */
function importedAs({ change: { path }, format }: ChangedProgram): string {
  const { name, dir } = posix.parse(path);
  return INDEX_FILES.includes(name) || languageNamed(format)?.sharesFolder ? posix.basename(dir) : name;
}

/** The words of the lines that may name another file. */
function wordsOfImports(text: string): string[] {
  const lines = matchesOf(NAMES_FILE, text).map(({ index }) => lineAround(text, index + 1));
  return lines.join(' ').match(/[\w-]+/g) ?? [];
}

/** The files of one commit have been judged together. */
const isOpen = (group: readonly ChangedProgram[]): boolean =>
  group.some(({ isJudged, change }) => !isJudged || change.commit !== group[0]?.change.commit);

export function groupsOf(
  programs: readonly ChangedProgram[],
  isWanted: (program: ChangedProgram) => boolean,
): ChangedProgram[][] {
  const live = programs.filter(isEdited);
  const linkable = live.filter(({ format }) => isLinkable(format));
  if (linkable.length < 2) return live.filter(isWanted).map((program) => [program]);
  const byName = new Map<string, ChangedProgram[]>();
  for (const program of linkable)
    if (!byName.get(importedAs(program))?.push(program)) byName.set(importedAs(program), [program]);
  const known = new Map<ChangedProgram, ChangedProgram[]>();
  const importsOf = (program: ChangedProgram): ChangedProgram[] => {
    if (!known.has(program)) {
      const words = new Set([
        ...wordsOfImports((program.sides?.after().bytes ?? program.change.added).toString('latin1')),
        ...(languageNamed(program.format)?.sharesFolder ? [importedAs(program)] : []),
      ]);
      const named = [...words].flatMap((word) => byName.get(word) ?? []);
      known.set(
        program,
        named.filter((other) => other !== program && (other.format === program.format || other.format === 'shell')),
      );
    }
    return known.get(program) ?? [];
  };
  const joined = linkable.flatMap((program) => {
    const isSmall = ({ change }: ChangedProgram): boolean => mayHandOn(change);
    const near = importsOf(program).filter((one) => one.ends !== 0 || isSmall(one));
    const reached = [...new Set([program, ...near, ...near.flatMap(importsOf).filter(({ ends }) => ends !== 0)])].slice(
      0,
      MOST_IN_GROUP,
    );
    const joins = (a: ChangedProgram, b: ChangedProgram): boolean => a !== b && joinInFlow(a, b);
    const holdsOne = addsToFlow(program);
    const joining = reached.filter((a) => reached.some((b) => joins(a, b)));
    const group = reached.filter((one) => one === program || joining.includes(one) || isSmall(one));
    return group.length > 1 && (joining.length > 0 || holdsOne) && isOpen(group) ? [group] : [];
  });
  // Groups that share a file become one while they are small, so that the file is parsed once.
  const groups: Set<ChangedProgram>[] = [];
  for (const group of joined.sort((a, b) => b.length - a.length)) {
    const shared =
      groups.find((other) => group.every((one) => other.has(one))) ??
      groups.find((other) => other.size < MOST_IN_GROUP && group.some((one) => other.has(one)));
    if (shared) for (const one of group) shared.add(one);
    else groups.push(new Set(group));
  }
  const grouped = new Set(joined.flat());
  return [
    ...groups.map((group) => [...group]),
    ...live.filter((one) => !grouped.has(one) && isWanted(one)).map((one) => [one]),
  ];
}
