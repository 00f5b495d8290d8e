// Whole-process scans of real patches, beside the peers. --quick leaves out the tuned set and gitleaks, which takes minutes.
import { createHash } from 'node:crypto';
import { existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tool } from '../test/support/tools.ts';
import { measure, printTable, SCRATCH } from './support/measure.ts';
import { HELD_OUT, mailsOf, UNTUNED } from './support/repositories.ts';

const SIZES = { '20 KB': 2e4, '1 MB': 1e6, '10 MB': 1e7, '50 MB': 5e7 };
const QUICK = process.argv.includes('--quick');
const ROOT = join(import.meta.dirname, '..');
const BINARY = join(ROOT, 'release/threat-detect-linux-amd64');

function shuffledMails(repositories: readonly string[]): Buffer[] {
  return repositories
    .flatMap((name) => mailsOf(name, 2000))
    .filter(({ length }) => length < 1e6)
    .map((mail) => ({ mail, order: createHash('sha256').update(mail).digest('hex') }))
    .sort((a, b) => a.order.localeCompare(b.order))
    .map(({ mail }) => mail);
}

function writePatch(shuffled: readonly Buffer[], size: number): string {
  const mails: Buffer[] = [];
  let room = size;
  for (const mail of shuffled) {
    if (mail.length > room) continue;
    mails.push(mail);
    room -= mail.length;
  }
  if (room > size / 20) throw new Error(`The repositories do not fill ${size} bytes.`);
  writeFileSync(join(SCRATCH, `${size}.patch`), Buffer.concat(mails));
  return `${size}.patch`;
}

const program = join(SCRATCH, 'program.mjs');
writeFileSync(
  program,
  `import { scan } from ${JSON.stringify(join(ROOT, 'dist/index.js'))};
  console.log(JSON.stringify(await scan({ paths: process.argv.slice(2) })));`,
);

const ours: Record<string, (file: string) => string[]> = {
  sallyport: (file) => [process.execPath, join(ROOT, 'dist/sallyport.cjs'), 'scan', '--format', 'json', file],
  library: (file) => [process.execPath, program, file],
  Action: (file) => [
    'env',
    `INPUT_COMMAND=scan --format json ${file}`,
    'GITHUB_ACTIONS=true',
    process.execPath,
    join(ROOT, 'dist/sallyport.min.cjs'),
  ],
};
if (existsSync(BINARY)) {
  symlinkSync(BINARY, join(SCRATCH, 'sallyport'));
  ours.binary = (file) => [join(SCRATCH, 'sallyport'), 'scan', '--format', 'json', file];
}

const gitleaksFlags = ['--no-banner', '--redact', '-f', 'json', '-r', 'leaks.json'];
const gitleaks: typeof ours = {
  'gitleaks (trixie)': (file) => [tool('gitleaks-trixie'), 'detect', '--no-git', '-s', file, ...gitleaksFlags],
  'gitleaks (sid)': (file) => [tool('gitleaks-sid'), 'dir', file, ...gitleaksFlags],
};
const peers: typeof ours = {
  secretlint: (file) => [tool('secretlint'), '--format', 'json', file],
  ...(!QUICK && gitleaks),
};
writeFileSync(
  join(SCRATCH, '.secretlintrc.json'),
  JSON.stringify({ rules: [{ id: '@secretlint/secretlint-rule-preset-recommend' }] }),
);

const tools = Object.entries({ ...ours, ...peers, 'empty Node': () => [process.execPath, '-e', '0'] });

function column(file: string): string[] {
  const results = measure(tools.map(([, command]) => command(file)));
  // Ours gives 2 for a binary delta whose base is not in the file; all else is read.
  const failed = results.findIndex(({ code }, at) => code === null || code > (tools[at][0] in ours ? 2 : 1));
  if (failed >= 0) throw new Error(`${tools[failed][0]} did not finish ${file}.`);
  const fastestPeer = Math.min(...results.filter((_, at) => tools[at][0] in peers).map((peer) => peer.milliseconds));
  return results.map(({ milliseconds, megabytes }, at) => {
    const ratio = tools[at][0] in ours ? ` (${(fastestPeer / milliseconds).toFixed(1)}x)` : '';
    return `${milliseconds.toFixed(0)} ms, ${megabytes.toFixed(0)} MB${ratio}`;
  });
}

for (const [corpus, repositories] of Object.entries({ Untuned: UNTUNED, ...(!QUICK && { Tuned: HELD_OUT }) })) {
  const mails = shuffledMails(repositories);
  const columns = Object.values(SIZES).map((size) => column(writePatch(mails, size)));
  printTable(
    [corpus, ...Object.keys(SIZES)],
    tools.map(([name], at) => [name, ...columns.map((cells) => cells[at])]),
  );
}
