import picomatch from 'picomatch';

/** Tests a path against globs of the settings. One that ends in a slash covers the whole folder. */
export function matcherOf(
  globs: readonly string[],
  { nocase = false, negatable = false } = {},
): (path: string) => boolean {
  const matches = picomatch(
    globs.map((glob) => glob.replace(/\/$/, '/**')),
    { dot: true, nonegate: !negatable, flags: nocase ? 'si' : 's' },
  );
  return (path) => matches(path);
}

/** As `matcherOf`, but a folder's name needs no slash. A glob that ends in a wildcard, such as `docs/*`, gains nothing. */
export function fileOrFolderMatcher(globs: readonly string[]): (path: string) => boolean {
  return matcherOf(globs.flatMap((glob) => (/(?:^|\/)[^/*?]+$/.test(glob) ? [glob, `${glob}/`] : [glob])));
}

/** As `matcherOf`, for lists that guard paths: letter case and accent form are ignored, and a folder needs no slash. */
export function pathMatcher(globs: readonly string[]): (path: string) => boolean {
  const withFolders = globs.flatMap((glob) => (glob.endsWith('/') ? [glob] : [glob, `${glob}/`]));
  const matches = matcherOf(
    withFolders.map((glob) => glob.normalize()),
    { nocase: true },
  );
  return (path) => matches(path.normalize());
}
