import { stemmer } from 'stemmer';
import { ObjectReader } from '../../git/objects.ts';
import type { Git } from '../../git/run.ts';
import { type Clues, type Place, partsOf } from './clues.ts';
import type { TrackedFile } from './tree.ts';

/** @limit Size of a file that is searched for an issue's words | It is shown only if the issue names it. */
const MAX_FILE_BYTES = 600 * 1024;
/** @limit Source that is searched for an issue's words | Files whose paths fit the issue best are searched first; the model can search the rest. */
const MAX_SEARCHED_BYTES = 32 * 1024 * 1024;
const FILES_AT_ONCE = 200;
/** A bare name that fits more files than this, such as `index.js`, points to none. */
const MOST_NAMESAKES = 3;

const NOT_SOURCE =
  /\.(?:png|jpe?g|gif|svg|ico|webp|pdf|zip|gz|jar|woff2?|ttf|eot|mp[34]|wasm|map|lock|snap|po|mo|csv|tsv|geojson|ipynb|min\.\w+)$|-lock\.\w+$|(?:^|\/)node_modules\//i;
const MINOR =
  /(?:^|\/)(?:\.\w[^/]*|tests?|__tests__|testdata|specs?|e2e|fixtures?|docs?|examples?|demos?|samples?|bench\w*|vendor|third[_-]party|dist|build|locales?|changelogs?)\/|[._](?:test|spec|d)\.\w+$|(?:^|\/)test_[^/]+$|\.(?:md|mdx|rst|txt|json|html|xml)$|(?:^|\/)[A-Z_]+$/;

/** Tests, documents, data and copies mention what the code does, but are seldom where the cause is. */
export const isMinor = (path: string): boolean => MINOR.test(path);

export interface Suspect extends TrackedFile {
  /** The lines that the issue names. */
  lines: number[];
}

export interface Search {
  /** The likeliest first. */
  suspects: Suspect[];
  /** How much a term says, given how rare it is in this repository. */
  weights: Map<string, number>;
}

/** Finds every term, also inside a longer one. Short terms count only as whole words. */
export function termCounter(terms: Iterable<string>): (text: string) => Map<string, number> {
  const longestFirst = [...terms].sort((a, b) => b.length - a.length);
  const escaped = longestFirst.map((term) => (term.length < 4 ? `\\b${term}\\b` : term).replaceAll('$', '\\$'));
  const pattern = new RegExp(escaped.join('|') || '(?!)', 'g');
  const within = new Map(
    longestFirst.map((term) => [
      term,
      longestFirst.filter((part) => part === term || (part.length >= 4 && term.includes(part))),
    ]),
  );
  return (text) => {
    const counts = new Map<string, number>();
    for (const found of text.toLowerCase().match(pattern) ?? []) {
      for (const term of within.get(found) ?? []) counts.set(term, (counts.get(term) ?? 0) + 1);
    }
    return counts;
  };
}

function sharedEnding(a: readonly string[], b: readonly string[]): number {
  let shared = 0;
  while (shared < a.length && a.at(-1 - shared) === b.at(-1 - shared)) shared++;
  return shared;
}

const withoutExtension = (path: string): string[] => path.replace(/\.\w+$/, '').split('/');

/** The files that the issue names. A trace has the reporter's own folders, and perhaps the compiled file's extension. */
function namedFiles(files: readonly TrackedFile[], places: readonly Place[]): Map<TrackedFile, number[]> {
  const byName = new Map<string | undefined, TrackedFile[]>(
    places.map(({ path }) => [withoutExtension(path).at(-1), []]),
  );
  for (const file of files) byName.get(withoutExtension(file.path).at(-1))?.push(file);
  const named = new Map<TrackedFile, number[]>();
  for (const { path, line } of places) {
    const segments = withoutExtension(path);
    const isSameKind = (file: TrackedFile): boolean => file.path.endsWith(path.slice(path.lastIndexOf('.')));
    const fit = (file: TrackedFile): number =>
      sharedEnding(segments, withoutExtension(file.path)) + Number(isSameKind(file)) / 2;
    // "response.json" is more often code than a file.
    const namesakes = (byName.get(segments.at(-1)) ?? []).filter(
      (file) => isSameKind(file) || (line && /\.[cm]?js$/.test(path)),
    );
    const best = Math.max(...namesakes.map(fit));
    const fitting = namesakes.filter((file) => fit(file) === best);
    for (const file of fitting.length <= MOST_NAMESAKES ? fitting : []) {
      named.set(file, [...(named.get(file) ?? []), ...(line && isSameKind(file) ? [line] : [])]);
    }
  }
  return named;
}

const rarity = (among: number, total: number): number => Math.log(1 + (total - among + 0.5) / (among + 0.5));

/** How well each file's path fits the terms. Its name counts for more than its folders. */
function pathScores(files: readonly TrackedFile[], terms: Clues['terms']): number[] {
  const wanted = new Map<string, number>();
  for (const [term, weight] of terms) {
    const key = stemmer(term.replace(/[_-]/g, ''));
    wanted.set(key, Math.max(weight, wanted.get(key) ?? 0));
  }
  const known = new Map<string, string[]>();
  const keysOf = (segment: string): string[] => {
    const parts = known.has(segment) ? [] : partsOf(segment);
    const keys = known.get(segment) ?? [...new Set([parts.join(''), ...parts].map((part) => stemmer(part)))];
    known.set(segment, keys);
    return keys;
  };
  const among = new Map<string, number>();
  const hits = files.map(({ path }) => {
    const segments = withoutExtension(path);
    const found = new Map<string, number>();
    for (const [at, segment] of segments.entries()) {
      const keys = keysOf(segment);
      const share = (at === segments.length - 1 ? 1 : 0.4) / Math.sqrt(Math.max(1, keys.length - 1));
      for (const key of keys.filter((candidate) => wanted.has(candidate))) found.set(key, share);
    }
    for (const key of found.keys()) among.set(key, (among.get(key) ?? 0) + 1);
    return found;
  });
  return hits.map((found) =>
    [...found].reduce(
      (sum, [key, share]) => sum + share * (wanted.get(key) ?? 0) * rarity(among.get(key) ?? 0, files.length),
      0,
    ),
  );
}

async function countTerms(
  git: Git,
  files: readonly TrackedFile[],
  terms: Clues['terms'],
): Promise<Map<TrackedFile, Map<string, number>>> {
  const count = termCounter(terms.keys());
  const counts = new Map<TrackedFile, Map<string, number>>();
  const reader = new ObjectReader(git);
  try {
    for (let start = 0; start < files.length; start += FILES_AT_ONCE) {
      const batch = files.slice(start, start + FILES_AT_ONCE);
      const objects = await Promise.all(batch.map(({ id }) => reader.read(id)));
      for (const [at, file] of batch.entries()) {
        const content = objects[at]?.content;
        if (content && !content.includes(0)) counts.set(file, count(content.toString('latin1')));
      }
    }
  } finally {
    await reader.close();
  }
  return counts;
}

/** Ranks the files by BM25 over their text, by their paths, and by whether the issue names them. */
export async function locate(git: Git, tracked: readonly TrackedFile[], { places, terms }: Clues): Promise<Search> {
  const files = tracked.filter(({ path }) => !NOT_SOURCE.test(path));
  const named = namedFiles(files, places);
  const byPath = new Map(pathScores(files, terms).map((score, at) => [files[at], score]));
  const priority = (file: TrackedFile): number =>
    (named.has(file) ? 1000 : 0) + ((byPath.get(file) ?? 0) + 1) * (isMinor(file.path) ? 0.05 : 1);
  let room = MAX_SEARCHED_BYTES;
  const searched = files
    .filter((file) => file.bytes <= MAX_FILE_BYTES || (named.has(file) && file.bytes <= room / 8))
    .map((file) => ({ file, priority: priority(file) }))
    .sort((a, b) => b.priority - a.priority)
    .flatMap(({ file }) => {
      room -= file.bytes;
      return room >= 0 ? file : [];
    });
  const counts = await countTerms(git, searched, terms);

  const among = new Map<string, number>();
  for (const found of counts.values()) for (const term of found.keys()) among.set(term, (among.get(term) ?? 0) + 1);
  const weights = new Map(
    [...among].map(([term, count]) => [term, (terms.get(term) ?? 0) * rarity(count, counts.size)]),
  );
  const usualBytes = searched.reduce((sum, { bytes }) => sum + bytes, 1) / searched.length;
  const byText = new Map(
    [...counts].map(([file, found]) => {
      // Capped, or a rare identifier would count for nothing in a long file.
      const damping = 2 * Math.min(4, 0.4 + (0.6 * file.bytes) / usualBytes);
      return [
        file,
        [...found].reduce((sum, [term, count]) => sum + ((weights.get(term) ?? 0) * count) / (count + damping), 0),
      ];
    }),
  );
  const topOf = (scores: Map<TrackedFile | undefined, number>): number =>
    [...counts.keys()].reduce((top, file) => (isMinor(file.path) ? top : Math.max(top, scores.get(file) ?? 0)), 1);
  const [topText, topPath] = [topOf(byText), topOf(byPath)];
  const scored = [...counts.keys()].map((file) => {
    const fit = Math.min(1, (byText.get(file) ?? 0) / topText) + 0.4 * Math.min(1, (byPath.get(file) ?? 0) / topPath);
    const mention = named.has(file) ? (named.get(file)?.length ? 0.8 : 0.5) : 0;
    return { ...file, lines: named.get(file) ?? [], score: (fit + mention) * (isMinor(file.path) ? 0.35 : 1) };
  });
  return { suspects: scored.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score), weights };
}
