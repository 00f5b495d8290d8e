import { posix } from 'node:path';
import { load as parseYaml } from 'js-yaml';
import { parse as parseToml } from 'smol-toml';

/** One entry of a lock file. `source` is empty for the ecosystem's usual registry. */
export interface Locked {
  name: string;
  version: string;
  source: string;
  checksum: string;
  hasInstallScript?: boolean;
}

type Table = Record<string, unknown>;
type Reader = (text: string) => Locked[];

const USUAL_SOURCE =
  /^(?:https:\/\/(?:registry\.npmjs\.org|registry\.yarnpkg\.com|pypi\.org\/simple|rubygems\.org|pub\.dev)\/?|registry\+https:\/\/github\.com\/rust-lang\/crates\.io-index|hexpm)$/;

const tableOf = (value: unknown): Table => (typeof value === 'object' && value !== null ? (value as Table) : {});
const entriesOf = (value: unknown): [string, Table][] =>
  Object.entries(tableOf(value)).map(([key, one]) => [key, tableOf(one)]);

/** Every scalar of a value, however a format nests it. */
function textOf(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value ?? '');
  return Object.values(value).map(textOf).filter(Boolean).join(' ');
}

function locked(name: unknown, version: unknown, source: unknown, checksum: unknown): Locked {
  const entry = { name: textOf(name), version: textOf(version), source: textOf(source), checksum: textOf(checksum) };
  // A registry's address for this very package says no more than its host does. One for another package stays in view.
  const file = `/${entry.name}/-/${entry.name.replace(/^@.*\//, '')}-${entry.version}.tgz`;
  const host = entry.source.replace(/#[\da-f]{40}$/, '').endsWith(file) ? entry.source.split(file)[0] : entry.source;
  return { ...entry, source: host === undefined || USUAL_SOURCE.test(host) ? '' : host };
}

/** `name@version`, where the name may start with a scope's `@`. */
function splitId(id: string): [string, string] {
  const at = id.indexOf('@', 1);
  return at < 0 ? [id, ''] : [id.slice(0, at), id.slice(at + 1)];
}

function npm(text: string): Locked[] {
  const { packages, dependencies } = tableOf(JSON.parse(text));
  const nested = (table: unknown): [string, Table][] =>
    entriesOf(table).flatMap((entry) => [entry, ...nested(entry[1].dependencies)]);
  return (packages ? entriesOf(packages) : nested(dependencies)).flatMap(([path, entry]) => {
    const { version, resolved, integrity, hasInstallScript } = entry;
    const name = path.split('node_modules/').at(-1);
    // An alias installs another package under this name.
    const source = entry.name === undefined || entry.name === name ? resolved : [entry.name, resolved];
    return name ? { ...locked(name, version, source, integrity), hasInstallScript: hasInstallScript === true } : [];
  });
}

function pnpm(text: string): Locked[] {
  return entriesOf(tableOf(parseYaml(text)).packages).map(([key, { resolution }]) => {
    const { integrity, ...source } = tableOf(resolution);
    return locked(...splitId(key.replace(/^\/|\(.*/g, '')), source, integrity);
  });
}

/** Bun's is JSON with trailing commas, which YAML allows. */
function bun(text: string): Locked[] {
  return entriesOf(tableOf(parseYaml(text)).packages).map(([, { 0: id, 1: source, 3: checksum }]) =>
    locked(...splitId(textOf(id)), typeof source === 'string' ? source : '', checksum),
  );
}

/** Yarn 1 leaves out the colons that would make its file YAML, as later versions' is. */
function yarn(text: string): Locked[] {
  const asYaml = text.includes('\n__metadata:')
    ? text
    : text
        .replace(/^([^\s#].*):\r?$/gm, (_line, key: string) => `? ${JSON.stringify(key.replaceAll('"', ''))}\n:`)
        .replace(/^( +\S*[^\s:]) /gm, '$1: ');
  return entriesOf(parseYaml(asYaml)).flatMap(([key, { version, resolved, resolution, integrity, checksum }]) => {
    const [name] = splitId(key);
    const source = resolution === `${name}@npm:${version}` ? '' : (resolved ?? resolution);
    return key === '__metadata' ? [] : locked(name, version, source, integrity ?? checksum);
  });
}

/** Cargo, Poetry, uv and PDM. A Python package lists each of its files, so only their hosts are kept as its source. */
function packageTables(text: string): Locked[] {
  return entriesOf(parseToml(text).package).map(
    ([, { name, version, source, git, checksum, files, sdist, wheels }]) => {
      const downloads = [sdist, ...Object.values(tableOf(wheels)), ...Object.values(tableOf(files))].map(tableOf);
      const hosts = downloads.flatMap(({ url }) =>
        typeof url === 'string' && URL.canParse(url) ? new URL(url).host : [],
      );
      const elsewhere = [...new Set(hosts)].filter((host) => host !== 'files.pythonhosted.org');
      return locked(name, version, [source, git, elsewhere], checksum ?? downloads.map(({ hash }) => hash));
    },
  );
}

function composer(text: string): Locked[] {
  const { packages, 'packages-dev': development } = tableOf(JSON.parse(text));
  return [...entriesOf(packages), ...entriesOf(development)].map(([, { name, version, source, dist }]) => {
    const [from, archive] = [tableOf(source), tableOf(dist)];
    const reference = textOf(archive.reference ?? from.reference);
    return locked(name, version, [from.url, textOf(archive.url).replace(reference, '')], reference);
  });
}

/** For a file that keys its packages by name, in one table or in several. */
function byName(parse: (text: string) => unknown, groupsOf: (root: Table) => unknown[]): Reader {
  return (text) =>
    groupsOf(tableOf(parse(text)))
      .flatMap(entriesOf)
      .map(([name, { version, resolved, git, file, index, description, locked: pin, ...rest }]) => {
        const { rev, narHash, lastModified: _time, ...origin } = tableOf(pin);
        const { url, sha256 } = tableOf(description);
        const checksum = [rest.hashes, rest.contentHash, rest.integrity, sha256, narHash];
        return locked(
          name,
          version ?? resolved ?? rev ?? rest.ref,
          [git, file, index === 'pypi' ? '' : index, url, origin],
          checksum,
        );
      });
}

function goSum(text: string): Locked[] {
  return text.split('\n').flatMap((line) => {
    const [name, version, checksum] = line.trim().split(/\s+/);
    return checksum ? locked(name, version, '', checksum) : [];
  });
}

/** Each section names its remote, and then its gems, indented by four spaces. */
function bundler(text: string): Locked[] {
  return text.split(/\n(?=\S)/).flatMap((section) => {
    const source = [...section.matchAll(/^ {2}(?:remote|revision): (\S+)/gm)].map(([, value]) => value);
    return [...section.matchAll(/^ {4}(\S+) \((.+)\)/gm)].map(([, name, version]) => locked(name, version, source, ''));
  });
}

const READERS: Record<string, Reader> = {
  'package-lock.json': npm,
  'npm-shrinkwrap.json': npm,
  'pnpm-lock.yaml': pnpm,
  'bun.lock': bun,
  'yarn.lock': yarn,
  'Cargo.lock': packageTables,
  'poetry.lock': packageTables,
  'uv.lock': packageTables,
  'pdm.lock': packageTables,
  'composer.lock': composer,
  'go.sum': goSum,
  'Gemfile.lock': bundler,
  'Pipfile.lock': byName(JSON.parse, (root) => [root.default, root.develop]),
  'packages.lock.json': byName(JSON.parse, (root) => Object.values(tableOf(root.dependencies))),
  'deno.lock': byName(JSON.parse, (root) => [root.npm, root.jsr]),
  'flake.lock': byName(JSON.parse, (root) => [root.nodes]),
  'pubspec.lock': byName(parseYaml, (root) => [root.packages]),
};

/** The packages of a lock file; nothing if we have no reader for it, or if it does not parse. */
export function readLockFile(path: string, text: string): Locked[] | undefined {
  const name = posix.basename(path);
  try {
    return Object.hasOwn(READERS, name) ? (text.trim() === '' ? [] : READERS[name]?.(text)) : undefined;
  } catch {
    return undefined;
  }
}
