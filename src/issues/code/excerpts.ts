import type { Evidence } from '../../engine/task.ts';
import type { Git } from '../../git/run.ts';
import type { KnownSecret } from '../../scan/known-secrets.ts';
import { maskSecrets } from '../../scan/secrets.ts';
import type { Clues } from './clues.ts';
import { isMinor, locate, type Suspect, termCounter } from './locate.ts';
import { mapOf, readTree } from './tree.ts';

/** @limit Files of which the model is given an excerpt unasked | It is told the names of the next ten, and can read any file. */
const MOST_EXCERPTS = 8;
const MOST_NAMED = 10;
const WINDOW_LINES = 24;
const WINDOWS = 2;
const LINE_LENGTH = 160;

/** The middles of the stretches that say most: at the lines that the issue names, and then where its terms are densest. */
function centresOf(lines: readonly string[], { lines: named }: Suspect, weights: Map<string, number>): number[] {
  const count = termCounter(weights.keys());
  const found = lines.map((line) => [...count(line.slice(0, LINE_LENGTH)).keys()]);
  const stretches = [];
  for (let centre = WINDOW_LINES / 4; centre < lines.length + WINDOW_LINES / 4; centre += WINDOW_LINES / 4) {
    const terms = new Set(found.slice(Math.max(0, centre - WINDOW_LINES / 2), centre + WINDOW_LINES / 2).flat());
    stretches.push({ centre, score: [...terms].reduce((sum, term) => sum + (weights.get(term) ?? 0), 0) });
  }
  const densest = stretches.sort((a, b) => b.score - a.score).map(({ centre }) => centre);
  const centres: number[] = [];
  // The ends of a trace are its innermost frames.
  for (const centre of [...named.slice(-1), ...named.slice(0, 1), ...densest]) {
    const isNew =
      centre < lines.length + WINDOW_LINES / 2 && centres.every((other) => Math.abs(other - centre) >= WINDOW_LINES);
    if (isNew && centres.push(centre) === WINDOWS) break;
  }
  return centres;
}

function excerptOf(text: string, suspect: Suspect, weights: Map<string, number>): string {
  const lines = text.trimEnd().split(/\r?\n/);
  const centres = centresOf(lines, suspect, weights);
  const isShown = (at: number): boolean =>
    lines.length <= WINDOWS * WINDOW_LINES || centres.some((centre) => Math.abs(at + 1 - centre) <= WINDOW_LINES / 2);
  return lines
    .flatMap((line, at) => (isShown(at) ? `${at + 1}\t${line.slice(0, LINE_LENGTH)}` : isShown(at - 1) ? '…' : []))
    .join('\n');
}

/** A map of a commit's files, and the code that an issue's traces, paths, identifiers and messages point to. */
export async function codeEvidence(
  git: Git,
  revision: string,
  clues: Clues,
  secrets?: readonly KnownSecret[],
): Promise<Evidence[]> {
  const files = await readTree(git, revision);
  if (files.length === 0) return [];
  const { suspects, weights } = await locate(git, files, clues);
  const evidence: Evidence[] = [
    {
      name: 'map of files',
      about: "The repository's files by folder, or its folders with their numbers of files.",
      text: mapOf(
        files.map(({ path }) => path),
        isMinor,
      ),
      stable: true,
    },
  ];
  for (const suspect of suspects.slice(0, MOST_EXCERPTS)) {
    // Masked whole, so that the cut leaves no half of a secret.
    const text = maskSecrets(await git.text(['cat-file', 'blob', suspect.id]), secrets);
    const about =
      "Numbered lines of a tracked file that a search for the report's words found. It may be the wrong one.";
    evidence.push({ name: suspect.path, path: suspect.path, about, text: excerptOf(text, suspect, weights) });
  }
  const others = suspects.slice(MOST_EXCERPTS, MOST_EXCERPTS + MOST_NAMED).map(({ path }) => path);
  const about = 'The next best results of that search.';
  return others.length > 0 ? [...evidence, { name: 'other files', about, text: others.join('\n') }] : evidence;
}
