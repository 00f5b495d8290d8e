// What git commands on one line would commit and push.
import type { Word } from '../../code/shell/syntax.ts';
import { type Arguments, prefixOf, readArguments } from '../../code/shell/words.ts';
import { checkoutAround } from '../../git/checkout.ts';
import { type Content, INEXACT, stringOf, text, unknown } from './content.ts';
import { GIT_MOVERS, GIT_READERS } from './names.ts';
import { copy, mayWriteMentioned, outputOf, type Program, remove } from './programs.ts';
import type { GitCall, Push, Work } from './publication.ts';
import type { Call, Shell } from './shell.ts';

const GLOBAL_OPTIONS = ['-C', '-c', '--git-dir', '--work-tree', '--namespace', '--config-env'];
const VALUED: Record<string, string | undefined> = {
  push: '-o --push-option --repo --receive-pack --exec',
  commit: '-m --message -F --file -C -c --author --date --fixup --squash --trailer -t --template --cleanup',
  tag: '-m --message -F --file -u --local-user',
  notes: '-m --message -F --file --ref',
  merge: '-m -F --file -s --strategy -X --strategy-option',
  checkout: '-b -B --orphan',
  switch: '-c -C --create --orphan',
  subtree: '-P --prefix -m --message',
};
/** Subcommands that leave the next commit, and every commit so far, as they were. */
const HARMLESS = ['clean', 'gc', 'lfs', 'worktree', 'maintenance', 'prune', 'sparse-checkout'];
/** Subcommands that change files and the index in ways that only running them shows. */
const CHANGES_INDEX = ['apply', 'stash', 'restore', 'submodule', 'update-index', 'read-tree', 'archive', 'bundle'];

/** Stands for a revision whose name is not known yet. */
const ANY_REF = ['HEAD', 'refs/heads/*', 'refs/tags/*'];

/** One git command, with its own arguments read. */
interface Step extends Arguments {
  name: string;
  call: Call;
  git: GitCall;
  work: Work;
  has(...options: string[]): boolean;
  /** The operands. One that is not known is `undefined`. */
  names: (string | undefined)[];
}

function workIn(shell: Shell, { cwd, env }: GitCall): Work {
  const key = env.GIT_DIR ?? checkoutAround(cwd) ?? cwd;
  const empty = (): Work => ({
    head: 'HEAD',
    refs: new Map(),
    tips: [],
    staged: [],
    extras: [],
    newRemotes: new Set(),
  });
  if (!shell.work.has(key)) shell.work.set(key, empty());
  return shell.work.get(key) as Work;
}

const refuse = (shell: Shell, source: string): void => shell.publish('what git would push', unknown(source), 'file');

function recordPush(shell: Shell, git: GitCall, request: Partial<Pick<Push, 'remote' | 'refspecs' | 'flags'>>): void {
  const work = workIn(shell, git);
  const { remote, refspecs = [], flags = new Set() } = request;
  if (work.unknownHistory) refuse(shell, work.unknownHistory);
  else shell.publications.push({ kind: 'push', ...git, remote, refspecs, flags, work: structuredClone(work) });
}

/** For other programs that push. An empty `remote` is a new one. */
export function pushOf(
  { shell }: Call,
  request: { folder?: string | undefined; remote?: string; refspecs?: string[] },
): void {
  const cwd = shell.pathOf(request.folder ?? '.');
  if (cwd === undefined) refuse(shell, 'a folder that is not known yet');
  else recordPush(shell, { cwd, env: {}, config: [] }, request);
}

function push({ call: { shell }, git, options, operands, names, has, name }: Step): void {
  if (has('-n', '--dry-run', '-d', '--delete')) return;
  const valuesOf = (...wanted: string[]): Word[] =>
    options.flatMap(({ name: option, value }) => (wanted.includes(option) && value ? value : []));
  for (const value of valuesOf('-o', '--push-option'))
    shell.publish('an option of git push', shell.contentOf(value), 'text');
  if (valuesOf('--recurse-submodules').some(({ literal }) => literal === 'on-demand' || literal === 'only')) {
    refuse(shell, 'submodules, each of which needs a push of its own');
  }
  const [remote = shell.stringOf(valuesOf('--repo')[0])] = names.slice(name === 'subtree' ? 1 : 0);
  const refspecs = operands
    .slice(1)
    .flatMap((word) => shell.stringOf(word) ?? (prefixOf(word)[0] === ':' ? ':deleted' : ANY_REF));
  recordPush(shell, git, {
    // A remote whose name is not known counts as one that has nothing yet.
    remote: remote ?? (names.length > 0 ? '' : undefined),
    refspecs: name === 'subtree' ? ['HEAD'] : refspecs.filter(Boolean),
    flags: new Set(options.map((option) => (option.name === '--branches' ? '--all' : option.name))),
  });
}

function stage({ call: { shell }, git, work, names, has }: Step, untracked: boolean): void {
  if (shell.changedFiles) work.unknownIndex ??= `files that ${shell.changedFiles} may change first`;
  const isListed = names.length > 0 && !names.includes(undefined) && !has('--pathspec-from-file');
  const pathspecs = isListed ? (names as string[]).filter(Boolean) : [':/'];
  work.staged.push({ cwd: git.cwd, pathspecs, untracked, written: new Map(shell.written) });
}

function add(step: Step): void {
  const { call, work, operands, has } = step;
  if (has('-n', '--dry-run')) return;
  stage(step, !has('-u', '--update'));
  if (!has('-f', '--force')) return;
  if (operands.length === 0) work.unknownIndex ??= 'ignored files that git add is forced to take';
  for (const word of operands) work.extras.push(call.shell.read(call.shell.contentOf(word)));
}

function keepMessages({ call: { shell, stdin }, options, work }: Step): void {
  for (const { name, value } of options) {
    const content = shell.contentOf(value);
    if (['-m', '--message', '--trailer', '--author'].includes(name)) work.extras.push(content);
    if (['-F', '--file', '-t', '--template'].includes(name)) work.extras.push(shell.read(content, stdin));
  }
}

function commit(step: Step): void {
  const { work, operands, has } = step;
  if (has('--dry-run')) return;
  if (has('-a', '--all', '--pathspec-from-file') || operands.length > 0) stage(step, false);
  keepMessages(step);
  work.committed = [...work.staged];
  work.tips.push(work.head);
  work.unknownHistory ??= work.unknownIndex;
}

const targetOf = (work: Work, name: string): string => (name === 'HEAD' ? work.head : (work.refs.get(name) ?? name));

function move(step: Step): void {
  const { name, call, work, options, names, has } = step;
  const { shell } = call;
  if (names.includes(undefined)) work.tips.push(...ANY_REF);
  const revisions = names.flatMap((given) => (given === '-' ? '@{-1}' : given ? targetOf(work, given) : []));
  const isSwitch = name === 'checkout' || name === 'switch';
  const created = isSwitch ? options.find(({ value }) => value)?.value : undefined;
  mayWriteMentioned({ ...call, stdin: [] });
  keepMessages(step);
  if (revisions.length > 0 || !isSwitch) shell.movedFiles ??= `git ${name}`;
  if (has('--continue')) commit({ ...step, operands: [] });
  if (has('-x', '--exec')) work.unknownHistory ??= `what git ${name} --exec runs`;
  if (isSwitch && revisions.length < 2 && !call.args.some(({ literal }) => literal === '--' || literal === '.')) {
    work.head = revisions[0] ?? work.head;
    if (created) work.refs.set(shell.stringOf(created) ?? '', work.head);
  } else if (name !== 'pull' && name !== 'revert') work.tips.push(work.head, ...revisions);
}

function createRef(step: Step): void {
  const { work, names, has } = step;
  if (has('-d', '-D', '--delete', '-l', '--list') || names.length === 0) return;
  keepMessages(step);
  const isRename = step.name === 'branch' && has('-m', '-M', '-c', '-C', '--move');
  const [created, from = 'HEAD'] = isRename ? names.toReversed() : names;
  work.refs.set(created ?? '', targetOf(work, from));
}

function noteTampering({ name, names, call: { shell }, has }: Step): void {
  const isSetting = name === 'config' && names[0] !== 'get' && (names.length > 1 || has('--unset', '--unset-all'));
  if (isSetting && names.some((key) => /^core\.hookspath$/i.test(key ?? ''))) shell.tampering.add("moves git's hooks");
  // The default branch's settings, and what a remote already has, are read from these refs.
  const forgesRefs =
    /^(?:update|symbolic)-ref$/.test(name) && names[0]?.startsWith('refs/remotes/') && names.length > 1;
  if (forgesRefs) shell.tampering.add("rewrites git's record of a remote");
}

/** The few outputs that later parts of a line use as a folder or a revision. */
function outputOfGit({ name, git, names, has }: Step): Content {
  if (name === 'rev-parse' && has('--show-toplevel')) return text(checkoutAround(git.cwd) ?? git.cwd);
  const namesHead = /^(?:rev-parse|symbolic-ref)$/.test(name) && names.join() === 'HEAD';
  if (namesHead || has('--show-current')) return text('HEAD');
  const printsNames = /^(?:rev-parse|describe|merge-base|status|branch|tag|ls-files|name-rev)$/.test(name);
  return printsNames || has('--count', '--stat', '--shortstat', '--name-only') ? [INEXACT] : outputOf(`git ${name}`);
}

function run(step: Step): void {
  const { name, call, git, work, names, has } = step;
  const { shell } = call;
  noteTampering(step);
  const runsCommands = name === 'submodule' || name === 'bisect' || (name === 'rebase' && has('-x', '--exec'));
  if (runsCommands && call.args.some(({ literal = '' }) => /(?:^|git )push\b/.test(literal))) {
    refuse(shell, `a command that git ${name} runs`);
  }
  if (GIT_READERS.includes(name) || HARMLESS.includes(name) || (name === 'symbolic-ref' && names.length < 2)) return;
  if (name === 'push' || name === 'send-pack' || (name === 'subtree' && names[0] === 'push')) push(step);
  else if (name === 'add' || name === 'stage') add(step);
  else if (name === 'commit') commit(step);
  else if (name === 'tag' || name === 'branch') createRef(step);
  else if (name === 'notes') keepMessages(step);
  else if (GIT_MOVERS.includes(name)) move(step);
  else if (name === 'rm' || name === 'mv') {
    if (!has('--cached')) (name === 'rm' ? remove : copy)(call);
    stage(step, name === 'mv');
  } else if (name === 'remote') {
    if (/^(?:add|set-url|rename)$/.test(names[0] ?? '')) for (const remote of names) work.newRemotes.add(remote ?? '');
  } else if (name === 'config') {
    const [key, value] = names[0] === 'set' ? names.slice(1) : names;
    if (/^(?:alias|push|remote|branch|url)\./i.test(key ?? '') && names.length > 1 && value !== '') {
      work.unknownHistory ??= 'settings of git that the same line changes';
    }
  } else if (name === 'init') {
    if (checkoutAround(git.cwd) !== git.cwd) work.unknownHistory ??= 'a repository that git init has yet to create';
  } else if (name !== 'stash' || /^(?:pop|apply|branch)$/.test(names[0] ?? '')) {
    mayWriteMentioned(call);
    if (name === 'restore' && !has('-s', '--source')) return;
    shell.mayChangeFiles(`git ${name}`);
    if (name !== 'clone')
      work[CHANGES_INDEX.includes(name) ? 'unknownIndex' : 'unknownHistory'] ??= `what git ${name} does first`;
  }
}

/** Where a git command runs, and the words that follow git's own options. */
export function locate({ args, shell }: Call): { git: GitCall | undefined; words: Word[] } {
  const { options, operands } = readArguments(args, GLOBAL_OPTIONS, true);
  const env: GitCall['env'] = {};
  const config: GitCall['config'] = [];
  let { cwd } = shell.scope;
  const places = new Map(
    ['GIT_DIR', 'GIT_WORK_TREE'].map((name) => [name, stringOf(shell.variable(name).flat()) ?? '']),
  );
  for (const { name, value } of options) {
    const given = shell.stringOf(value);
    const [, key = '', setting = ''] = /^([^=]*)=?(.*)$/s.exec(given ?? '') ?? [];
    if (name === '-c') config.push([key.toLowerCase(), setting]);
    else if (value && given === undefined) cwd = undefined;
    else if (name === '-C') cwd = given?.startsWith('/') ? given : cwd && shell.pathOf(`${cwd}/${given}`);
    else if (name === '--git-dir') places.set('GIT_DIR', given ?? '');
    else if (name === '--work-tree') places.set('GIT_WORK_TREE', given ?? '');
  }
  for (const [name, path] of places)
    if (path) env[name] = shell.pathOf(path.startsWith('/') ? path : `${cwd}/${path}`) ?? path;
  return { git: cwd === undefined ? undefined : { cwd, env, config }, words: operands };
}

export const git: Program = (call) => {
  const { shell } = call;
  const { git: place, words } = locate(call);
  const [first, ...args] = words;
  const name = first ? shell.stringOf(first) : 'help';
  if (!place || name === undefined) {
    if (name === undefined || name === 'push') refuse(shell, 'a folder or a command that is not known yet');
    // It may have committed in any repository that the line goes on to push.
    else if (!GIT_READERS.includes(name)) shell.mayChangeFiles(`git ${name}`);
    return outputOf('git');
  }
  const { options, operands } = readArguments(args, VALUED[name]?.split(' ') ?? []);
  const has = (...wanted: string[]): boolean => options.some((option) => wanted.includes(option.name));
  const names = operands.map((word) => shell.stringOf(word));
  const step = { name, call: { ...call, args }, git: place, work: workIn(shell, place), options, operands, names, has };
  const outer = shell.scope.cwd;
  shell.scope.cwd = place.cwd;
  if (!has('--help')) run(step);
  shell.scope.cwd = outer;
  return outputOfGit(step);
};
