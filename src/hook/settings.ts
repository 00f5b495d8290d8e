// The settings that a hook trusts: the default branch's and the user's own. The working tree is the agent's.
import { userSettingsOf } from '../config/hook-files.ts';
import type { Settings } from '../config/schema.ts';
import { CONFIG_PATH, settingsFrom, type TrustedFiles } from '../config/source.ts';
import { checkoutAround } from '../git/checkout.ts';
import { findDefaultBranch } from '../git/default-branch.ts';
import { Repository } from '../git/repository.ts';
import type { GitContext } from '../git/run.ts';
import { readOptionalText } from '../read/text.ts';
import { compileScanSettings, type ScanSettings } from '../scan/settings.ts';

const NO_FILES: TrustedFiles = async () => undefined;

/** A local branch holds the agent's own commits, so it counts only in a repository that has no remote. */
async function trustedFilesIn(repository: Repository): Promise<TrustedFiles> {
  const { cwd, env } = repository.git.context;
  if (env.GIT_DIR === undefined && checkoutAround(cwd) === undefined) return NO_FILES;
  const branch = await findDefaultBranch(repository);
  const isTrusted = branch?.name.includes('/') || (branch && (await repository.git.text(['remote'])) === '');
  return branch && isTrusted ? repository.filesAt(branch.commit) : NO_FILES;
}

function merged(project: Settings, user: Settings): Settings {
  const lists = Object.entries(project.scan).map(([key, list]) => [key, [list, user.scan[key as 'exceptions']].flat()]);
  const policy = {
    allow: project.policy.allow ?? user.policy.allow,
    deny: [...project.policy.deny, ...user.policy.deny],
    protected: [...project.policy.protected, ...user.policy.protected],
  };
  return { ...project, scan: Object.fromEntries(lists), policy };
}

export async function hookSettingsIn(repository: Repository, { withPolicy = false } = {}): Promise<ScanSettings> {
  const base = await trustedFilesIn(repository);
  const userFile = userSettingsOf(repository.git.context.env);
  const sources = [
    { configName: `${CONFIG_PATH} on the default branch`, text: await base(CONFIG_PATH) },
    { configName: userFile, text: readOptionalText(userFile) },
  ].filter(({ text }) => text !== undefined);
  const [first, second] = await Promise.all(
    sources.map(({ configName, text = '' }) =>
      settingsFrom(
        text,
        Object.assign(async () => undefined, { configName }),
      ),
    ),
  );
  const file = sources.map(({ configName }) => configName).join(' and ');
  return compileScanSettings(first && second ? merged(first, second) : first, {
    file,
    policy: withPolicy ? { base } : undefined,
  });
}

/** For masking and warning, which broken settings must not stop. */
export async function settingsAt(context: GitContext): Promise<ScanSettings> {
  const repository = new Repository(context);
  return hookSettingsIn(repository)
    .catch(() => ({}))
    .finally(() => repository.close());
}
