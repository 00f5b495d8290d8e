import type { Settings } from '../../config/schema.ts';
import { CONFIG_PATH, loadSettings, type TrustedFiles } from '../../config/source.ts';
import type { GitHubReader } from '../../github/reader.ts';
import { compileExceptions } from '../../scan/exceptions.ts';
import { INSTALL } from '../../scan/installation-rules.ts';
import { filesFor, optionsOf } from '../../setup/files.ts';
import { pullRequestTemplate } from '../../setup/flows/review.ts';
import type { SetupFile } from '../../setup/setup-file.ts';
import { Workspace } from '../../setup/workspace.ts';
import { onlineProblems } from '../online/online.ts';
import { advisory, type Problem, problem } from '../problem.ts';
import { copyProblems } from './action-copy.ts';
import { assistantProblems } from './assistant.ts';
import type { Installation } from './installation.ts';
import { besideReview } from './review.ts';
import { installedFiles } from './templates.ts';
import { validated } from './validated.ts';

async function loadUsableSettings(files: TrustedFiles): Promise<Settings> {
  const settings = await loadSettings(files);
  await compileExceptions(settings.scan.exceptions);
  return settings;
}

function disclosureBoxes(installation: Installation, community: readonly string[], file: SetupFile): Problem[] {
  const { path, rivals, needs } = file;
  const theirs = community.find((other) => rivals?.test(other)) ?? path;
  const text = installation.read(theirs)?.toLowerCase() ?? '';
  if (needs?.(theirs).words.every((word) => text.includes(word)) ?? true) return [];
  return [advisory(problem(INSTALL.forms, theirs, 'Contributors are not offered the two boxes that intake asks for.'))];
}

/** Whether an installation is as `init` would write it, and safe as it stands. With `github`, also its settings there. */
export async function conformance(installation: Installation, github?: GitHubReader): Promise<Problem[]> {
  const { files, flows, record } = installation;
  const { value: settings, problems } = await validated(installation, CONFIG_PATH, loadUsableSettings);
  if (!settings) {
    const reason = 'the installation cannot be compared with its templates while its settings are invalid';
    files.unexamined.push({ file: CONFIG_PATH, reason, cause: 'unreadable' });
    return problems;
  }
  const options = optionsOf(settings, { flows, action: record.action });
  const community = await new Workspace(files.root).communityFiles();
  const found = [...installedFiles(installation, filesFor(options)), ...copyProblems(installation, options)];
  if (flows.includes('review')) {
    const boxes = pullRequestTemplate(options).flatMap((file) => disclosureBoxes(installation, community, file));
    found.push(...boxes, ...besideReview(installation));
  }
  found.push(...(await assistantProblems({ installation, settings, engine: options.engine, community })));
  return github ? [...found, ...(await onlineProblems({ github, installation, options, settings }))] : found;
}
