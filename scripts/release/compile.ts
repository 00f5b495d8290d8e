import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { bundle, LAYERS } from '../bundle.ts';
import { installRuntimes, runtimeOf } from './runtimes.ts';
import { ROOT, type Target } from './targets.ts';

const FLAGS = [
  '--compile',
  '--bytecode',
  // In chunks, because a single file loads every built-in module that any command needs before the first one starts.
  '--format=esm',
  '--splitting',
  // Most runs end before the JIT has paid for itself, so it waits for code that is hotter than usual.
  '--compile-jit-policy=10',
  // The gate runs in checkouts that an agent wrote. These two files would set its variables and run code in it.
  '--no-compile-autoload-dotenv',
  '--no-compile-autoload-bunfig',
  // With "--" among its own arguments, Bun obeys nothing in BUN_OPTIONS. "--version" there would exit 0 on a threat.
  '--compile-exec-argv=--',
];

/** Writes the binary of each target into `directory`. */
export async function compile(targets: readonly Target[], directory: string): Promise<void> {
  installRuntimes();
  const bun = runtimeOf({ system: process.platform, processor: process.arch });
  const scratch = mkdtempSync(join(tmpdir(), 'sallyport-release-'));
  try {
    await bundle(join(ROOT, 'src/cli/bin/binary.ts'), {
      dir: scratch,
      format: 'esm',
      codeSplitting: { groups: LAYERS },
    });
    for (const target of targets) {
      const args = [
        `--target=bun-${target.system}-${target.processor}`,
        `--compile-executable-path=${runtimeOf(target)}`,
        `--outfile=${resolve(directory, target.asset)}`,
      ];
      // With no variables and relative paths, nothing of this machine gets into the binary.
      execFileSync(bun, ['build', ...FLAGS, ...args, 'binary.js'], { cwd: scratch, env: {}, stdio: 'pipe' });
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
