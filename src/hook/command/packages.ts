// What `npm publish` and its kin would pack.
import { join } from 'node:path';
import { readArguments } from '../../code/shell/words.ts';
import { tableOf } from '../event.ts';
import { statOf, stringOf, text, unknown } from './content.ts';
import type { Call } from './shell.ts';

const VALUED = `--tag --access --otp --registry --userconfig --loglevel --prefix -C --dir --cwd -w --workspace --filter
  --new-version`.split(/\s+/);
const FOLDER_OPTIONS = ['--prefix', '-C', '--dir', '--cwd', '-w', '--workspace'];
const NEVER_PACKED = ['node_modules', '.npmrc', '/package-lock.json', '/yarn.lock', '/pnpm-lock.yaml'];
const ALWAYS_PACKED = ['package.json', 'README*', 'readme*', 'LICEN[CS]E*'];

function manifestIn(json: string): Record<string, unknown> | undefined {
  try {
    return tableOf(JSON.parse(json.replace(/^\ufeff/, '')));
  } catch {
    return undefined;
  }
}

/** Notes what a package manager would publish, if this call does. */
export function publishPackage({ program, args, shell }: Call): void {
  const { options, operands } = readArguments(args, VALUED);
  const words = operands.map((word) => shell.stringOf(word));
  const [command, given = '.'] = words[0] === 'npm' ? words.slice(1) : words;
  if (command !== 'publish' || options.some(({ name, value }) => name === '--dry-run' && !value)) return;
  const folder = shell.stringOf(options.findLast(({ name }) => FOLDER_OPTIONS.includes(name))?.value) ?? '.';
  const root = shell.pathOf(given.startsWith('/') ? given : join(folder, given));
  const label = `the package that ${program} publishes`;
  const content = root === undefined ? unknown('a folder that is not known yet') : shell.read(text(root));
  if (root === undefined || content.some(({ kind }) => kind === 'unknown')) {
    shell.publish(label, content, 'file');
    return;
  }
  const textOf = (name: string): string => stringOf(shell.read(text(join(root, name)))) ?? '';
  const manifest = shell.isFolder(root) ? manifestIn(textOf('package.json')) : {};
  // Without a manifest, the command fails by itself.
  if (!manifest) return;
  const { files, main = [], bin } = manifest;
  const lines = Array.isArray(files)
    ? ['/*', ...files.map((glob) => `!${glob}`.replace(/^!!/, ''))]
    : textOf(statOf(join(root, '.npmignore')) ? '.npmignore' : '.gitignore').split(/\r?\n/);
  const entries = [main, typeof bin === 'string' ? bin : Object.values(tableOf(bin))].flat();
  const kept = [...ALWAYS_PACKED, ...entries].map((glob) => `!/${String(glob).replace(/^\.\//, '')}`);
  shell.publish(label, content, 'file', { ignored: [...lines, ...kept, ...NEVER_PACKED] });
}
