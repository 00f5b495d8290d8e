import { posix } from 'node:path';
import type { Touch } from '../context/related.ts';
import { stemOf } from '../context/related.ts';
import { type Dossier, MOST_TOUCHES, touchesIn } from '../lenses/dossier.ts';
import type { Opinion } from '../result.ts';
import { reachedBy } from './reach.ts';
import { type News, newsSince } from './replay.ts';

/** What a model is asked about. */
export interface Scope {
  /** The changed files whose diff it gets. */
  paths: ReadonlySet<string>;
  /** The lines that it gets the context of. */
  touches: readonly Touch[];
  /** In a re-review: what is new since the last one, and the messages of the commits that bring it. */
  since?: { news: News; messages: string };
}

export async function wholeScope(dossier: Dossier): Promise<Scope> {
  const paths = dossier.files.map(({ path }) => path);
  const written = paths.filter((path) => dossier.diff.rowsIn(path).length > 0);
  return {
    paths: new Set(paths),
    touches: await touchesIn(
      dossier,
      written.map((path) => [path, 'all']),
    ),
  };
}

/** Only what differs from the change that the model last judged in full, and what that reaches. */
export async function scopeSince(dossier: Dossier, judged: NonNullable<Opinion['judged']>): Promise<Scope> {
  const { subject, outline, files, diff, sources } = dossier;
  const news = await newsSince(subject.repository, judged, outline.touched);
  const shown = [...news].filter(([path]) => !dossier.isExcluded(path));
  // Past this many files their flows are not followed, so nothing can be left out.
  if (shown.length > 0 && Math.max(files.length, shown.length) > MOST_TOUCHES) return wholeScope(dossier);
  const all = files.map(({ path }) => path);
  const [changed, others] = [all.filter((path) => news.has(path)), all.filter((path) => !news.has(path))];

  const fresh = await touchesIn(dossier, shown);
  const earlier = await touchesIn(
    dossier,
    (shown.length > 0 ? others : []).map((path) => [path, 'all']),
  );
  const reached = await reachedBy(fresh, earlier, sources, subject);
  // What is deleted, binary or too large to parse has no flows to follow, and is linked by its name.
  const isParsed = new Set([...fresh, ...earlier].map(({ source }) => source.path));
  const names = (from: string, path: string): boolean =>
    !(isParsed.has(from) && isParsed.has(path)) &&
    diff.piecesOf(from).some(({ text }) => text.includes(posix.basename(path)) || text.includes(`/${stemOf(path)}`));
  const linked = others.filter((path) => shown.some(([other]) => names(path, other) || names(other, path)));
  const paths = new Set([...changed, ...reached, ...linked]);

  const before = await subject.repository.commits({
    revisions: [judged.head, `^${judged.mergeBase}`, `^${subject.base}`],
  });
  const known = new Set(before.map(({ message }) => message));
  const messages = outline.commits.filter(({ message }) => !known.has(message)).map(({ message }) => message.trim());
  return {
    paths,
    touches: fresh.filter(({ source }) => paths.has(source.path)),
    since: { news, messages: messages.join('\n\n') },
  };
}
