// Which package a release is of, and which packages a change is in. In a monorepo a tag names its package.

/** A version at the end of a tag, such as `v1.2.3`, `1_2`, `2027-03-01` or `1.0.0-rc.1+build`. */
const VERSION = /(?:^|[-_@/ ]|(?<=[a-z])(?=\d+\.\d))v?\d+(?:[._-]\d+)*([-+.]?[a-z][\w.+-]*|\+[\w.-]+)?$/gi;
/** In semver any hyphen after the numbers starts a pre-release. A date such as `2027-03-01` has no dot. */
const HYPHENATED = /^[^+]*\d\.\d+-/;
/** What may follow the numbers of a final version: `.post1`, `.Final`, a patch level as in `9.6p1` or `1.1.1w`, a build. */
const FINAL_SUFFIX = /^(?:\.?post\d*|\.(?:final|release|ga)|p\d+|[a-z])?(?:\+.*)?$/i;
const GENERIC_NAMES = ['', 'v', 'ver', 'version', 'rel', 'release', 'releases', 'stable'];
/** Folders whose every subfolder is a package. */
const WORKSPACES = ['packages', 'crates', 'apps', 'libs', 'plugins', 'modules', 'services', 'gems', 'charts'];
/** Such files go along with a change, and do not say which package it is in. */
const ANCILLARY =
  /(?:^|\/)(?:\.[^/]+|docs?|tests?|__tests__|e2e|examples?)\/|\.(?:md|lock|snap)$|[-.]lock\.\w+$|[._](?:test|spec)\.\w+$/i;
/** A package's folder is at most this deep, and never inside another's sources. */
const MOST_DEPTH = 3;

/** The name of the releases that are of the whole repository. */
export const WHOLE = '';

const slug = (name: string): string => name.toLowerCase().replace(/[-_.]/g, '-');
const lastPart = (name: string): string => slug(name.slice(name.lastIndexOf('/') + 1));

/** The package that a tag releases. Nothing for a tag without a version, such as `nightly`, or for a pre-release. */
export function packageOf(tag: string, repository: string): string | undefined {
  // In `client-2fa-v1.0` the version is the last that has a dot.
  const dotted = /[-_@/]v?\d+\.\d/.exec(tag)?.index ?? 0;
  const [version] = tag.slice(/^v?\d+\.\d/.test(tag) ? 0 : dotted).matchAll(VERSION);
  if (!version || HYPHENATED.test(version[0]) || !FINAL_SUFFIX.test(version[1] ?? '')) return undefined;
  const name = tag.slice(0, -version[0].length);
  return GENERIC_NAMES.includes(name.toLowerCase()) || slug(name) === lastPart(repository) ? WHOLE : name;
}

export interface Layout {
  repository: string;
  /** The packages that have had a release. */
  released: readonly string[];
  /** The setting `releases.packages`. */
  folders: Readonly<Record<string, string>>;
}

/** Nothing if it cannot be told. */
function ownerOf(path: string, { repository, released, folders }: Layout): string | undefined {
  const named = released.filter((name) => name !== WHOLE);
  const set = Object.entries(folders).map(([name, folder]) => ({
    name: packageOf(`${name}-1.0`, repository) ?? name,
    folder: folder.replace(/^\.(?:\/|$)|\/$/g, ''),
  }));
  // A Go module's tag starts with its folder.
  const [deepest] = [...set, ...named.map((name) => ({ name, folder: name }))]
    .filter(({ folder }) => path.startsWith(`${folder}/`))
    .sort((a, b) => b.folder.length - a.folder.length);
  if (deepest) return deepest.name;
  const parts = path.split('/').slice(0, -1).slice(0, MOST_DEPTH).map(slug);
  const sources = parts.findIndex((part, at) => at > 0 && (part === 'src' || part === 'lib'));
  const above = sources < 0 ? parts : parts.slice(0, sources);
  for (const part of above) {
    const owner = named.find((name) => [part, `${lastPart(repository)}-${part}`].includes(lastPart(name)));
    if (owner) return owner;
  }
  const isOwnPackage = WORKSPACES.includes(above[0] ?? '') && above.length > 1 && above[1] !== lastPart(repository);
  return (
    set.find(({ folder }) => folder === '')?.name ?? (released.includes(WHOLE) && !isOwnPackage ? WHOLE : undefined)
  );
}

/** The packages whose releases ship a change to these files. Nothing if that cannot be told. */
export function packagesOf(paths: readonly string[], layout: Layout): string[] | undefined {
  const telling = paths.filter((path) => !ANCILLARY.test(path));
  const inFolders = telling.filter((path) => path.includes('/'));
  const deciding = [inFolders, telling, paths].find(({ length }) => length > 0) ?? [];
  const owners = [...new Set(deciding.map((path) => ownerOf(path, layout)))];
  return owners.length > 0 && owners.every((owner) => owner !== undefined) ? owners : undefined;
}
