// Git's pre-commit and pre-push hooks, beside whatever the repository manages its hooks with.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isMap, parseDocument } from 'yaml';
import { homeOf } from '../../config/hook-files.ts';
import { Git, type GitContext, GitError, linesOf } from '../../git/run.ts';
import { UserError } from '../../text/errors.ts';

export const GIT_HOOK_NAMES = ['pre-commit', 'pre-push'] as const;
export type GitHookName = (typeof GIT_HOOK_NAMES)[number];

const LEFTHOOK_FILES = ['lefthook.yml', 'lefthook.yaml', '.lefthook.yml', '.lefthook.yaml'];
const OPENING = '# Added by "sallyport init hooks".';
const CLOSING = '# End of Sallyport.';
const BLOCK = new RegExp(`^${OPENING}\\n[\\s\\S]*?^${CLOSING}\\n?`, 'm');
const SHEBANG = '#!/bin/sh\n';

/** Where the hooks go. Paths are absolute. */
export type GitHookPlace = { manager: 'lefthook'; file: string } | { manager: 'husky' | 'git'; folder: string };

/** Our own git commands turn hooks off with a setting on the command line, which is left out here. */
async function hooksPathOf(git: Git, scopes: RegExp): Promise<string | undefined> {
  const lines = await git.text(['config', '--show-scope', '--get-all', 'core.hooksPath']).then(linesOf);
  const path = lines.findLast((line) => scopes.test(line))?.replace(/^\w+\t/, '');
  return path?.replace(/^~(?=\/)/, homeOf(git.context.env));
}

export async function gitHookPlaceOf(root: string, env: GitContext['env']): Promise<GitHookPlace> {
  const git = new Git({ cwd: root, env });
  const lefthook = LEFTHOOK_FILES.map((name) => join(root, name)).find(existsSync);
  if (lefthook) return { manager: 'lefthook', file: lefthook };
  const hooksPath = await hooksPathOf(git, /^(?!command)/);
  if (existsSync(join(root, '.husky')) && /husky/.test(hooksPath ?? 'husky'))
    return { manager: 'husky', folder: join(root, '.husky') };
  const common = (await git.text(['rev-parse', '--git-common-dir'])).trimEnd();
  return { manager: 'git', folder: resolve(root, hooksPath ?? join(common, 'hooks')) };
}

/** Setting a global folder ourselves would turn off every repository's own hooks. */
export async function userGitHookPlaceOf(env: GitContext['env']): Promise<GitHookPlace | undefined> {
  const folder = await hooksPathOf(new Git({ cwd: homeOf(env), env }), /^global/).catch((error: unknown) => {
    if (!(error instanceof GitError)) throw error;
  });
  return folder ? { manager: 'git', folder: resolve(homeOf(env), folder) } : undefined;
}

export const gitHookCommand = (launch: string, name: GitHookName): string => `${launch} hook --agent git ${name}`;

function blockOf(launch: string, name: GitHookName): string {
  const command = gitHookCommand(launch, name);
  // Git writes the refs to stdin once, and the rest of the script may need them too.
  const lines =
    name === 'pre-commit'
      ? [`${command} || exit`]
      : [
          'sallyport_refs=$(cat)',
          `printf '%s\\n' "$sallyport_refs" | ${command} "$1" || exit`,
          '[ -z "$sallyport_refs" ] || exec <<SALLYPORT_REFS',
          '$sallyport_refs',
          'SALLYPORT_REFS',
        ];
  return `${[OPENING, ...lines, CLOSING].join('\n')}\n`;
}

export const isShellScript = (text: string): boolean => !/^#!(?!.*\b(?:ba|da|z|k)?sh\b)|\0/.test(text);

/** Ours comes first, since the script's own lines may end in `exec` or `exit`. */
export function scriptWithHook(text: string | undefined, launch: string, name: GitHookName): string {
  const [, opening = '', rest = ''] =
    /^(#!.*\n(?:\. .*husky\.sh"?\n)?)?([\s\S]*)$/.exec(text?.replace(BLOCK, '') ?? SHEBANG) ?? [];
  return opening + blockOf(launch, name) + rest;
}

export function scriptWithoutHook(text: string): string | undefined {
  const rest = text.replace(BLOCK, '');
  return rest !== text && rest === SHEBANG ? undefined : rest;
}

/** With no `launch`, ours are taken out. */
export function lefthookWith(text: string, name: string, launch: string | undefined): string {
  const document = parseDocument(text);
  const [error] = document.errors;
  if (error) throw new UserError(`${name} is not valid YAML: ${error.message.split('\n')[0]}`, 'Mend it first.');
  const before = JSON.stringify(document.toJS());
  for (const hook of GIT_HOOK_NAMES) {
    const path = [hook, 'commands', 'sallyport'];
    if (launch !== undefined) {
      const run = gitHookCommand(launch, hook);
      // Lefthook skips a command when a push changes no file in all, as when one commit adds a secret and the next
      // removes it, or only a tag goes. A list of files of the command's own is never empty.
      const push = { run: `${run} {1} {files}`, files: `echo ${name}`, use_stdin: true };
      document.setIn(path, document.createNode(hook === 'pre-push' ? push : { run }));
    } else if (document.hasIn(path)) {
      const isLeftEmpty = (node: unknown): boolean => isMap(node) && node.items.length === 0;
      do document.deleteIn(path);
      while (path.pop() && path.length > 0 && isLeftEmpty(document.getIn(path)));
    }
  }
  return JSON.stringify(document.toJS()) === before
    ? text
    : document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
