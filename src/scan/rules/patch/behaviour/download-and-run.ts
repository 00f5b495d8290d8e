import { type Effect, type Run, type Taint, withoutHoles } from '../../../../code/flow/effects.ts';
import {
  type Address,
  FORGES,
  isAnonymous,
  isVendor,
  looksLikeInstaller,
  looksLikeRelease,
  MIRRORS,
  MODULE_HOSTS,
  REGISTRIES,
} from '../hosts.ts';
import { PATCH } from '../rules.ts';
import { type Behaviour, type Blocks, hostsOf, remoteOf, type Verdict } from './behaviour.ts';

/** A tool that is meant to stay is no script, and is not kept in a temporary folder. */
const TEMPORARY = /te?mp|appdata[/\\][^/\\]+$/i;
const SCRIPT = /\.(?:sh|py|[mc]?js|ps1|bat)$/i;
const HIDDEN_FILE = /\/tmp\/\.\w|\/dev\/shm\//i;
/** What a library's sources are built with. */
const BUILD_SCRIPT = /(?:^|\/)(?:config|autogen|bootstrap|build|gradlew|mvnw)[^/]*$/i;
/** A program that upgrades itself, or installs another on request, does the work of a set-up script. */
const INSTALLER = /upgrade|install|self_?update/i;

type Placed = Run & Effect;

function downloadBlocks(remote: readonly Address[], { saved, interpreted, detached, site, as }: Placed): Blocks {
  const setsUp =
    site.inScript ||
    ((as === 'command' || interpreted) && [...site.functions, site.path].some((name) => INSTALLER.test(name))) ||
    /rakefile$|\.rake$|vagrantfile$/i.test(site.path);
  const isScript = saved !== undefined && (interpreted || SCRIPT.test(saved));
  // Tests start a released server in the background, and set-up scripts an installer without its window.
  const isReleased =
    saved !== undefined && !isScript && (setsUp || !TEMPORARY.test(saved)) && remote.every(looksLikeRelease);
  const concealed = HIDDEN_FILE.test(saved ?? '') || (detached && !isReleased);
  if (remote.some(isAnonymous)) return 'always';
  if (remote.length === 0) return saved && !concealed ? 'never' : 'unasked';
  if (remote.every(isVendor)) return saved ? 'never' : 'install';
  if (concealed) return 'always';
  if (detached) return 'unasked';
  if (saved && remote.every(({ host, path }) => FORGES.test(host) && path.includes('/releases/'))) return 'never';
  if (saved && !TEMPORARY.test(saved) && !isScript && remote.every(({ scheme }) => scheme !== 'http')) return 'unasked';
  const isOffered = remote.every((address) => looksLikeInstaller(address) && (setsUp || address.path.length > 1));
  return (saved || setsUp) && isOffered ? 'unasked' : 'always';
}

/** Installing from an address runs the package's own install script. Forks and known wheels are everyday. */
function packageBlocks(address: Address): Blocks | undefined {
  const { host } = address;
  if (
    isVendor(address) ||
    MIRRORS.test(host) ||
    REGISTRIES.test(host) ||
    (FORGES.test(host) && !host.startsWith('gist.'))
  )
    return undefined;
  return isAnonymous(address) ? 'unasked' : 'install';
}

/** Running a script of a fresh clone is how much software is set up. A hook has no need of a throwaway one. */
function cloneBlocks(address: Address, folder: string, script: string): Blocks | undefined {
  if (isVendor(address) || BUILD_SCRIPT.test(script)) return undefined;
  if (isAnonymous(address) || HIDDEN_FILE.test(folder)) return 'always';
  if (!FORGES.test(address.host)) return 'unasked';
  return TEMPORARY.test(folder) ? 'install' : undefined;
}

function blocksOf(remote: Address[], run: Placed, { connection, name = '', indirect }: Taint): Blocks | undefined {
  const [address] = remote;
  // Scripts put a looked-up version or name into code all the time, though the server could send code instead.
  if (run.partly && (indirect || !address || remote.every(isVendor))) return undefined;
  if (run.partly) return remote.some(isAnonymous) ? 'always' : 'never';
  if (connection?.kind === 'package') return address && packageBlocks(address);
  if (connection?.kind === 'clone') return address && cloneBlocks(address, name, run.saved ?? '');
  // No project publishes its code in the records of a name server.
  if (connection?.kind === 'lookup') return address && 'always';
  // Caches and workers exchange serialised objects all the time, and pages import libraries at a fixed version.
  if (run.as === 'object' && !address) return undefined;
  if (
    run.as === 'module' &&
    remote.every(({ host, path }) => MODULE_HOSTS.test(host) || /[@/v-]\d+\.\d|@\d/.test(path))
  )
    return undefined;
  if (connection?.verified && !remote.some(isAnonymous)) return run.saved ? undefined : 'never';
  if (indirect && (run.as !== 'code' || run.saved || !address)) return address && 'never';
  return downloadBlocks(remote, { ...run, saved: run.saved && withoutHoles(run.saved) });
}

export const downloadAndRun: Behaviour = {
  rule: PATCH.downloadAndRun,
  judge(effect) {
    if (effect.kind !== 'run') return undefined;
    return effect.taints.flatMap((taint): Verdict | [] => {
      const { connection } = taint;
      const remote = connection && !['socket', 'listener'].includes(connection.kind) ? remoteOf(connection) : undefined;
      const blocks = remote && blocksOf(remote, effect, taint);
      if (!blocks) return [];
      const hosts = hostsOf(remote);
      const message =
        connection?.kind === 'package'
          ? `This installs a package from ${hosts}, past the registry and the lock file.`
          : effect.partly
            ? `This puts a download from ${hosts} into code that it runs.`
            : `This downloads code${hosts && ` from ${hosts}`} and runs it.`;
      return { blocks, identity: hosts, message };
    });
  },
};
