// The programs that can publish. The prefilter is built from these lists, so they import nothing.

export const HTTPIE = ['http', 'https', 'xh', 'xhs'] as const;
export const POWERSHELL_CLIENTS = ['Invoke-WebRequest', 'Invoke-RestMethod', 'iwr', 'irm'] as const;
export const SOCKET_CLIENTS = ['nc', 'ncat', 'netcat', 'socat'] as const;
export const REMOTE_COPIERS = ['scp', 'rsync'] as const;
export const FETCHERS = ['gh', 'glab', 'curl', 'wget', ...HTTPIE, ...POWERSHELL_CLIENTS, ...SOCKET_CLIENTS] as const;
export const PUBLISHERS = ['git', ...FETCHERS, ...REMOTE_COPIERS] as const;
export type Publisher = (typeof PUBLISHERS)[number];

/** These publish only with one of the verbs below, and run far too often to be looked at otherwise. */
export const NPM_CLIENTS = ['npm', 'pnpm', 'yarn', 'bun'];
export const REGISTRY_CLIENTS = ['twine', 'uv', 'poetry', 'hatch', 'pdm', 'flit', 'cargo', 'gem', 'nuget'] as const;
export const PUBLISHING_VERBS = ['publish', 'upload', 'push'];

/** These too are mostly run for other things. Each verb stands for the longer ones that begin with it. */
export const STORAGE_CLIENTS = ['aws', 'gsutil', 'gcloud', 'az', 'rclone'] as const;
export const STORING_VERBS = ['cp', 'mv', 'copy', 'move', 'sync', 'rsync', 'bisync', 'upload', 'put-object', 'rcat'];

/** Subcommands of git that change neither files nor history. */
export const GIT_READERS =
  `status diff log show blame grep rev-parse rev-list ls-files ls-tree ls-remote describe shortlog
  cat-file merge-base reflog show-ref for-each-ref name-rev check-ignore diff-tree range-diff cherry count-objects fsck
  fetch help version --version`.split(/\s+/);

/** Subcommands that put other commits' files into the work tree. */
export const GIT_MOVERS = ['checkout', 'switch', 'merge', 'rebase', 'cherry-pick', 'reset', 'pull', 'revert'];

/** Subcommands that publish nothing. Any other may be an alias for `push`. */
export const GIT_LOCAL = [...GIT_READERS, ...GIT_MOVERS, ...'add commit branch tag stash restore rm mv'.split(' ')];

/** What follows `gh issue`, `glab mr` and their kin in a command that only reads. */
export const GH_READERS = ['view', 'list', 'status', 'diff', 'checks', 'watch'];
