import testedLock from '../../.ci/tools/package-lock.json?raw';
import { SETTINGS_FOLDER } from '../config/source.ts';
import { ENGINES } from '../engine/catalog.ts';
import type { InstalledEngine, Options } from './flow.ts';
import type { SetupFile } from './setup-file.ts';

export const ENGINE_FOLDER = `${SETTINGS_FOLDER}/engine`;
/** The registry, and where npm gets the keys that check its signatures. */
export const INSTALL_HOSTS = ['registry.npmjs.org', 'tuf-repo-cdn.sigstore.dev'];

interface LockEntry {
  version: string;
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
}

type Packages = Record<string, LockEntry>;

export function packageOf(engine: InstalledEngine | undefined): string | undefined {
  return engine && ENGINES[engine.name].package;
}

/** Without its install script Claude Code's command is a stub, so the runner's own binary is used. */
export function binFolderOf({ name }: InstalledEngine): string {
  return name === 'claude' ? `node_modules/${ENGINES.claude.package}-linux-x64` : 'node_modules/.bin';
}

function withDependencies(packages: Packages, name: string): Packages {
  const names = new Set([name]);
  for (const next of names) {
    const { dependencies, optionalDependencies } = packages[`node_modules/${next}`] ?? {};
    for (const needed of Object.keys({ ...dependencies, ...optionalDependencies })) names.add(needed);
  }
  return Object.fromEntries(Object.entries(packages).filter(([path]) => names.has(path.replace('node_modules/', ''))));
}

/** Pins a CLI engine to the very packages that the contract tests run. */
export function engineFiles({ engine, jsonIndent = '  ' }: Options): SetupFile[] {
  const cli = packageOf(engine);
  if (!cli) return [];
  const packages = withDependencies(JSON.parse(testedLock).packages, cli);
  const root = { name: 'sallyport-engine', dependencies: { [cli]: packages[`node_modules/${cli}`]?.version } };
  const lock = { name: root.name, lockfileVersion: 3, requires: true, packages: { '': root, ...packages } };
  return Object.entries({ 'package.json': { ...root, private: true }, 'package-lock.json': lock }).map(
    ([name, value]) => ({
      path: `${ENGINE_FOLDER}/${name}`,
      content: `${JSON.stringify(value, null, jsonIndent)}\n`,
      kind: 'managed',
    }),
  );
}
