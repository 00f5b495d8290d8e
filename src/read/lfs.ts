import { createHash } from 'node:crypto';
import { join, resolve } from 'node:path';
import { type FileChange, type Gap, isGap, unreadable } from '../git/change.ts';
import type { Repository } from '../git/repository.ts';
import { lazy } from '../text/memo.ts';
import { type OpenFile, openFile } from './open.ts';

const POINTER =
  /^\s*version https?:\/\/(?:git-lfs\.github\.com|hawser\.github\.com|git-media\.io)\/\S+\n(?:\s*ext-.*\n)*\s*oid sha256:([0-9a-f]{64})\n/;
/** An absent object can be told only by its name. */
const PICTURE_OR_MEDIA =
  /\.(?:a?png|jpe?g|gif|webp|avif|hei[cf]|bmp|ico|icns|tiff?|tga|dds|exr|hdr|ps[db]|xcf|mp[34]|m4[av]|mov|avi|mkv|web[ma]|mpe?g|wmv|flv|og[gav]|opus|wav|flac|aac|aiff?|ttf|otf|woff2?|eot|fbx|glb|blend)$/i;

export const NOT_FETCHED = 'its content is in Git LFS, and was not fetched; run "git lfs fetch"';

/** The objects that a pointer file names before and after a change. */
export function pointersIn(change: FileChange): { before: string | undefined; after: string } | undefined {
  const lines = change.hunks().flatMap((hunk) => hunk.lines);
  const idWithout = (mark: string): string | undefined =>
    POINTER.exec(lines.flatMap((line) => (line[0] === mark ? [] : `${line.slice(1)}\n`)).join(''))?.[1];
  const after = idWithout('-');
  return after === undefined ? undefined : { before: idWithout('+'), after };
}

export const isPictureOrMedia = (path: string): boolean => PICTURE_OR_MEDIA.test(path);

/** The Git LFS objects that a checkout has. Nothing is fetched. */
export class LfsStore {
  readonly #folder: () => Promise<string | undefined>;

  constructor({ git }: Repository) {
    this.#folder = lazy(async () => {
      const ask = (...args: string[]): Promise<string> =>
        git.text(args).then(
          (line) => line.slice(0, -1),
          () => '',
        );
      const [common, storage] = await Promise.all([ask('rev-parse', '--git-common-dir'), ask('config', 'lfs.storage')]);
      return common ? resolve(git.context.cwd, common, storage || 'lfs', 'objects') : undefined;
    });
  }

  async open(id: string): Promise<OpenFile | Gap> {
    const folder = await this.#folder();
    const path = folder && join(folder, id.slice(0, 2), id.slice(2, 4), id);
    const file = path ? openFile(path) : undefined;
    if (!path || !file || isGap(file)) return unreadable(NOT_FETCHED);
    const hash = createHash('sha256');
    for (const chunk of file) hash.update(chunk);
    return hash.digest('hex') === id ? openFile(path) : unreadable('its Git LFS object does not match its pointer');
  }
}
