import type { ReviewSettings } from '../../config/review.ts';
import type { Inbound } from '../../markdown/inbound.ts';
import { fileOrFolderMatcher } from '../../text/globs.ts';
import type { Problem } from '../result.ts';
import { keptPaths, type Outline, type Subject } from '../subject.ts';
import { codeList } from './words.ts';

export interface Spec {
  path: string;
  text: string;
}

const DEFAULT_PATHS = {
  builtin: ['docs/specs/*.md'],
  openspec: ['openspec/changes/*/specs/**/*.md', 'openspec/specs/**/*.md'],
} as const;

const WORD = /[^\s"'`<>()[\]{},;*|]{1,1000}/g;
const LINK_TARGET = /^<a href="([^"]{1,1000})"/gm;
const SPEC_TRAILER = /^Spec:(.{1,1000})/gim;
const MOST_LOOKED_UP = 20;

const globsOf = ({ spec_paths, spec_tool }: ReviewSettings): readonly string[] =>
  spec_paths ?? DEFAULT_PATHS[spec_tool];

/** In an address, a branch's name may hold slashes, so the path can start at any of them. */
function pathsIn(word: string): string[] {
  const path = word.replace(/[#?].*/, '').replace(/(?::\d{1,9})?[.:!]{0,3}$/, '');
  if (path.split('/').includes('..')) return [];
  const segments = /^https?:\/\/.*?\/(?:blob|tree)\/(.+)/.exec(path)?.[1]?.split('/');
  return segments?.map((_, at) => segments.slice(at).join('/')) ?? [path.replace(/^\.?\//, '')];
}

/** The specs of the base that the description or a `Spec:` trailer names, unless the change removes them. */
export async function namedSpecs(subject: Subject, outline: Outline, { visible, hidden }: Inbound): Promise<Spec[]> {
  const captured = (text: string, pattern: RegExp): string[] => [...text.matchAll(pattern)].map(([, at = '']) => at);
  const trailers = outline.commits.flatMap(({ message }) => captured(message, SPEC_TRAILER));
  const words = [visible, ...captured(hidden, LINK_TARGET), ...trailers].join('\n').match(WORD) ?? [];
  const removed = new Set(outline.touched.map(({ path, oldPath, status }) => (status === 'deleted' ? path : oldPath)));
  const isSpec = fileOrFolderMatcher(globsOf(subject.settings.review));
  const paths = [...new Set(words.flatMap(pathsIn))].filter((path) => isSpec(path) && !removed.has(path));
  const specs: Spec[] = [];
  for (const path of paths.slice(0, MOST_LOOKED_UP)) {
    const text = await subject.repository.filesAt(subject.base)(path);
    if (text !== undefined) specs.push({ path, text });
  }
  return specs;
}

export function checkSpec(settings: ReviewSettings, { touched }: Outline, named: readonly Spec[]): Problem[] {
  const globs = globsOf(settings);
  if (named.length > 0 || keptPaths(touched).some(fileOrFolderMatcher(globs))) return [];
  const fix = `Add or update a file that matches ${codeList(globs)}, or name an existing one in the description.`;
  return [{ check: 'spec', message: 'This change needs a spec, and has none.', fix }];
}
