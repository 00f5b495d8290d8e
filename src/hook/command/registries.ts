// What the clients of PyPI, crates.io, RubyGems and NuGet would upload.
import { readArguments } from '../../code/shell/words.ts';
import { type Content, stringOf, text } from './content.ts';
import type { REGISTRY_CLIENTS } from './names.ts';
import type { Call, Shell } from './shell.ts';

interface Client {
  verb: string;
  /** Options that take a value, with spaces between them. */
  valued: string;
  /** The folder that it uploads when no file is named. */
  folder?: string;
  /** Whether it packs the project itself, given these options. */
  builds?(options: ReadonlySet<string>): boolean;
}

const LOGIN = '-r --repository --repo -u --username --user -p --password --cert --client-cert';
const PYTHON = { verb: 'publish', valued: LOGIN, folder: 'dist' };

const CLIENTS: Record<(typeof REGISTRY_CLIENTS)[number], Client> = {
  twine: { verb: 'upload', valued: `${LOGIN} --repository-url --config-file -c --comment -i --identity --sign-with` },
  uv: { ...PYTHON, valued: `${LOGIN} -t --token --index --publish-url --check-url --trusted-publishing` },
  hatch: { ...PYTHON, valued: `${LOGIN} -a --auth --client-key --ca-cert -o --option` },
  poetry: { ...PYTHON, builds: (options) => options.has('--build') },
  pdm: { ...PYTHON, valued: `${LOGIN} -P`, builds: (options) => !options.has('--no-build') },
  flit: { ...PYTHON, valued: `${LOGIN} --format --pypirc`, builds: () => true },
  cargo: {
    verb: 'publish',
    valued: '-p --package --token --registry --index -F --features --target --target-dir -j --manifest-path',
    builds: () => true,
  },
  gem: { verb: 'push', valued: '-k --key --otp --host --attestation' },
  nuget: { verb: 'push', valued: '-s --source -k --api-key -t --timeout --configfile' },
};

const NEVER_PACKED = ['/target', '/dist', '.venv'];

/** What is left out when a project is packed: what git ignores, and what Cargo's own lists say. */
function unpacked(shell: Shell): string[] {
  const textOf = (name: string): string => stringOf(shell.read(text(name))) ?? '';
  const listed = (key: string): string[] => {
    const list = new RegExp(`^${key}\\s*=\\s*\\[([^\\]]*)`, 'm').exec(textOf('Cargo.toml'))?.[1] ?? '';
    return [...list.matchAll(/["']([^"']+)["']/g)].map(([, glob = '']) => glob);
  };
  const included = listed('include');
  if (included.length > 0) return ['/*', ...included.map((glob) => `!${glob}`.replace(/^!!/, '')), '!/Cargo.toml'];
  return [...textOf('.gitignore').split(/\r?\n/), ...listed('exclude'), ...NEVER_PACKED];
}

/** Notes what a client would upload, if this call is one or starts one, as `python -m twine` and `dotnet nuget` do. */
export function publishToRegistry({ program, args, shell }: Call): void {
  const words = [program, ...args.map(({ literal }) => literal ?? '')];
  const clientAt = (at: number): Client | undefined =>
    Object.hasOwn(CLIENTS, words[at] ?? '') ? CLIENTS[words[at] as keyof typeof CLIENTS] : undefined;
  const at = words.findIndex((_, index) => clientAt(index) && clientAt(index)?.verb === words[index + 1]);
  const client = clientAt(at);
  if (!client) return;
  const { options, operands } = readArguments(args.slice(at + 1), client.valued.split(' '));
  const given = new Set(options.map(({ name }) => name));
  if (given.has('--dry-run') || given.has('--help')) return;
  const label = `the package that ${words[at]} publishes`;
  if (client.builds?.(given)) {
    shell.publish(label, shell.read(text('.')), 'file', { ignored: unpacked(shell) });
    return;
  }
  const paths: Content[] =
    operands.length > 0 ? operands.map((word) => shell.contentOf(word)) : [text(client.folder ?? '')];
  for (const path of paths) shell.publish(label, shell.read(path), 'file');
}
