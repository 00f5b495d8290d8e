import { Repository } from './repository.ts';
import { type GitContext, GitError } from './run.ts';

/** Searches what the repository held before the agent's work for the lines that hold any of the values, in any case. */
export type Base = (values: readonly string[]) => Promise<{
  lines: { path: string; text: string }[];
  /** Whether it has templates with hidden hints of its own. */
  hasTemplates: boolean;
}>;

const TEMPLATES = [
  ':(top,icase)*issue_template*',
  ':(top,icase)*pull_request_template*',
  ':(top).github/DISCUSSION_TEMPLATE',
];
/** @limit Matching lines read from the base, to clear what the agent took from hidden text | The finding stays. */
const MAX_MATCHING_BYTES = 16 * 1024 * 1024;

/** No match, no repository and a partial clone all end git with an error. What it printed until then is kept. */
async function grep({ git }: Repository, args: readonly string[], input = ''): Promise<string> {
  let output = '';
  try {
    const flags = ['--no-color', '--no-line-number', '--no-column', '--full-name', '-I', '-z'];
    for await (const chunk of git.stream(['grep', ...flags, ...args], input)) {
      output += chunk.toString('latin1');
      if (output.length > MAX_MATCHING_BYTES) break;
    }
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
  }
  return output;
}

/** The checkout of a pull request is its author's work, so there the branch that it targets is the base. */
async function revisionOf(repository: Repository, range: string | undefined): Promise<string | undefined> {
  if (range !== undefined) return (await repository.range(range)).base;
  const target = repository.git.context.env.GITHUB_BASE_REF;
  try {
    return (target && (await repository.find(`refs/remotes/origin/${target}`))) || (await repository.find('HEAD'));
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  }
}

/** Searches the repository as it was before the agent's work: the base of the range, or else the checkout's commit. */
export function searchableBase(context: GitContext, range?: string): Base {
  return async (values) => {
    const repository = new Repository(context);
    try {
      const revision = await revisionOf(repository, range);
      if (revision === undefined) return { lines: [], hasTemplates: false };
      const patterns = values.flatMap((value) => [value, value.replaceAll('-', '_')]).join('\n');
      const search = (paths: readonly string[]): Promise<string> =>
        grep(repository, ['-F', '-i', '-f', '-', revision, '--', ...paths], patterns);
      // A sparse clone has the files under .github and little else, and git stops at the first file that it lacks.
      const found = (await search([':(top).github'])) + (await search([':(top)', ':(top,exclude).github']));
      const lines = found.split('\n').map((line) => {
        const [name = '', text = ''] = line.split('\0');
        return { path: Buffer.from(name.slice(revision.length + 1), 'latin1').toString(), text };
      });
      return {
        lines,
        hasTemplates: (await grep(repository, ['-l', '-F', '<!--', revision, '--', ...TEMPLATES])) !== '',
      };
    } finally {
      await repository.close();
    }
  };
}
