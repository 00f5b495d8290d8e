// Whole-process scans of inputs in other shapes than a mailbox of patches.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { noise } from '../test/support/changes.ts';
import { measure, printTable, SCRATCH } from './support/measure.ts';
import { cloneOf, git } from './support/repositories.ts';

const SCAN = [process.execPath, join(import.meta.dirname, '../dist/sallyport.cjs'), 'scan', '--format', 'json'];
const CODE = 'function total(items){let sum=0;for(const item of items){sum+=item.price*item.count}return sum};';
const repository = cloneOf('pallets/flask');
const megabytes = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`;

function file(name: string, content: string | Buffer): string {
  writeFileSync(join(SCRATCH, name), content);
  return join(SCRATCH, name);
}

function tinyFiles(count: number): string {
  for (let at = 0; at < count; at++) {
    if (at < 100) mkdirSync(join(SCRATCH, `tiny/${at}`), { recursive: true });
    file(`tiny/${at % 100}/${at}.js`, CODE);
  }
  return join(SCRATCH, 'tiny');
}

function binaryPatch(): string {
  git(SCRATCH, 'init', '--quiet', 'binary');
  for (let at = 0; at < 20; at++) file(`binary/${at}.bin`, noise(1e6, String(at)));
  git(join(SCRATCH, 'binary'), 'add', '.');
  return file('binary.patch', git(join(SCRATCH, 'binary'), 'diff', '--cached', '--binary'));
}

const repeated = (text: string): Buffer => Buffer.alloc(2e7, text);
const own = (path: string): string => readFileSync(join(import.meta.dirname, '..', path), 'utf8');
const minified = readdirSync(join(import.meta.dirname, '../dist/program'))
  .filter((name) => name.endsWith('.cjs'))
  .map((name) => own(`dist/program/${name}`))
  // The labelled cases are attacks, not code.
  .filter((text) => !text.includes('example.com'))
  .join('\n');
const NON_LATIN = [
  'Поиск теряет фокус после первой буквы, версия 3.2.',
  '输入第一个字母后，搜索框失去焦点。',
  'يفقد مربع البحث التركيز بعد الحرف الأول.',
  'पहले अक्षर के बाद खोज बॉक्स का फ़ोकस हट जाता है।\n',
].join('\n');

const line = CODE.repeat(5e7 / CODE.length);
const bundle = join(SCRATCH, 'history.bundle');
git(repository, 'bundle', 'create', '--quiet', bundle, 'HEAD');
const commits = Number(git(repository, 'rev-list', '--count', 'HEAD')).toLocaleString('en');

const tiny = tinyFiles(20_000);
const READ_ALL = `for (const file of fs.readdirSync('.', { recursive: true })) if (file.endsWith('.js')) fs.readFileSync(file)`;
const CLONE_AND_LOG = 'cd "$(mktemp -d "$0.XXXX")" && git clone --quiet --bare "$0" . && git log -p --cc HEAD';
const libraries = ['markdown-it', 'js-yaml'].map((name) => own(`node_modules/${name}/dist/browser/${name}.umd.min.js`));

const cases = {
  '20,000 files of 100 bytes': [...SCAN, tiny],
  'Node alone, reading the same': ['env', '-C', tiny, process.execPath, '-e', READ_ALL],
  'A file of one 50 MB line': [...SCAN, file('line.js', line)],
  'A patch that adds that line': [...SCAN, file('line.patch', `--- /dev/null\n+++ b/a.js\n@@ -0,0 +1 @@\n+${line}\n`)],
  '20 MB of minified libraries': [...SCAN, file('vendor.min.js', repeated(libraries.join('\n')))],
  '20 MB of our own minified code, rules included': [...SCAN, file('bundle.min.js', repeated(minified))],
  '20 MB of lock file': [...SCAN, file('package-lock.json', repeated(own('package-lock.json')))],
  '20 MB of Russian, Chinese, Arabic and Hindi': [...SCAN, file('notes.md', repeated(NON_LATIN))],
  'A binary patch of 20 random files of 1 MB': [...SCAN, binaryPatch()],
  [`Flask's ${commits} commits, with --git`]: [...SCAN, '--git', 'HEAD'],
  'git log -p --cc alone, on the same': ['git', 'log', '-p', '--cc', 'HEAD'],
  [`The same as a bundle of ${megabytes(statSync(bundle).size)}`]: [...SCAN, bundle],
  'git clone and log alone, on that bundle': ['sh', '-c', CLONE_AND_LOG, bundle],
};
const results = measure(Object.values(cases), repository, Number(process.env.ROUNDS ?? 3));
printTable(
  ['Input', 'Time', 'Memory', 'Exit code'],
  Object.keys(cases).map((name, at) => {
    const { milliseconds, megabytes, code } = results[at];
    return [name, `${milliseconds.toFixed(0)} ms`, `${megabytes.toFixed(0)} MB`, String(code)];
  }),
);
