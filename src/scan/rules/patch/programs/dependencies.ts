import type { FileChange } from '../../../../git/change.ts';
import { hunkSides, type Passage, type Sides } from '../sides.ts';

const REQUIREMENT = String.raw`([A-Za-z][\w.-]*)(?:\[[\w, -]+\])? *(?:[<>=!~]=?|@|;|$)`;

/** For each kind of manifest: how a dependency is written, and the headings under which that form means one. */
const MANIFESTS: [file: RegExp, dependency: RegExp, heading?: RegExp][] = [
  [
    /(?:^|\/)(?:package|composer)\.json$/,
    /"([@\w][\w./-]*)"\s*:\s*"(?:[\^~<>=]*\d|\*"|latest"|(?:npm|git\S*|https?|workspace|github|file):)/g,
    /ependencies"|"require/,
  ],
  [/(?:^|\/)[\w.-]*requirements[\w./-]*\.(?:txt|in)$/, new RegExp(`^${REQUIREMENT}`, 'gm')],
  [
    /(?:^|\/)pyproject\.toml$/,
    new RegExp(
      `(?<=^ +|[[,] ?)"${REQUIREMENT.replace('$', '"')}|^([\\w.-]+) *= *(?:"[\\^~*\\d]|\\{ *(?:version|git))`,
      'gm',
    ),
    /dependenc|requires/,
  ],
  [
    /(?:^|\/)Cargo\.toml$/,
    /^([\w-]+)(?:\.workspace)? *= *["{t]|^\[[\w.-]*dependencies\.([\w-]+)\]/gm,
    /dependencies\]|^\[[\w.-]*dependencies\./,
  ],
  [/(?:^|\/)go\.mod$/, /^(?:require |\t)(\w[\w.-]*\.\w+\/\S+) v\S+$/gm],
  [/(?:^|\/)Gemfile$|\.gemspec$/, /^\s*(?:gem|\w+\.add_\w*dependency)[ (]["']([\w.-]+)/gm],
];
const HEADING = /^\[.*|^[\w-]*(?:dependencies|requires|classifiers|keywords) *= *\[|"[\w-]+"\s*:\s*\{/gm;
const OWN_FIELDS = ['version', 'name', 'edition', 'node', 'npm', 'php', 'python', 'features', 'optional', 'path'];

export const isManifest = (path: string): boolean => MANIFESTS.some(([file]) => file.test(path));

function dependenciesIn(path: string, { text, lineAt }: Passage): { name: string; line: number }[] {
  const [, dependency, heading] = MANIFESTS.find(([file]) => file.test(path)) ?? [];
  const headings = heading ? [...text.matchAll(HEADING)] : [];
  return (dependency ? [...text.matchAll(dependency)] : []).flatMap(({ 1: first, 2: second, index }) => {
    const name = first ?? second ?? '';
    // A hunk may start below its heading.
    const under = headings.findLast((one) => one.index <= index)?.[0];
    return OWN_FIELDS.includes(name) || (under && !heading?.test(under)) ? [] : { name, line: lineAt(index) };
  });
}

/** The packages that a change to a manifest adds. A new version of an old one is not among them. */
export function newDependencies(
  change: FileChange,
  sides: Sides = hunkSides(change),
): { name: string; line: number }[] {
  const old = new Set(dependenciesIn(change.path, sides.before().passage()).map(({ name }) => name));
  return dependenciesIn(change.path, sides.after().passage()).filter(({ name }) => !old.has(name));
}
