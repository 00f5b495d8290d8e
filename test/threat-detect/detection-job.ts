// A detection job in the layouts that gh-aw compiles, with the steps that `sallyport init gh-aw` prints.
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { splitCommandLine } from '../../src/cli/action.ts';
import { PUBLISHED } from '../setup/support.ts';
import { stage } from '../support/artifacts.ts';
import { runCli, runProcess } from '../support/cli.ts';
import { type Files, scratch, scratchRepository, writeFiles } from '../support/scratch.ts';

interface Step {
  run?: string;
  uses?: string;
  with?: Record<string, string>;
}

export interface Job {
  /** Newer locks stage the inputs in a folder of their own. */
  layout?: 'shared' | 'separate';
  artifacts?: Files;
  /** The branch that the job checks out, one commit deep. */
  checkout?: string;
  /** What gh-aw's own detector leaves in its folder. Without it, the workflow has `engine: false`. */
  host?: Files;
  env?: Record<string, string>;
  /** In place of the printed command's flags. */
  flags?: string[];
}

/** The front matter in what `init` printed. */
export function frontMatterIn(printed: string) {
  const [block = '', indent = ''] = /^( *)safe-outputs:\n(?:\1 .*\n)+/m.exec(printed) ?? [];
  return block.replaceAll(new RegExp(`^${indent}`, 'gm'), '');
}

/** A repository on a server, with Sallyport installed on its default branch. */
export async function hostedRepository(files: Files = {}, ...initFlags: string[]) {
  const repository = scratchRepository({ 'src/app.js': 'export const one = 1;\n'.repeat(40), ...files });
  const { stdout } = await runCli(['init', 'gh-aw', `--action=${PUBLISHED}`, ...initFlags], {
    cwd: repository.directory,
  });
  repository.commit({});
  const server = scratch();
  mkdirSync(join(server, 'octo'));
  symlinkSync(repository.directory, join(server, 'octo/app'));
  const { steps, 'post-steps': postSteps } = parse(frontMatterIn(stdout))['safe-outputs']['threat-detection'];
  const clone = (branch: string, to: string) =>
    repository.git('clone', '--quiet', '--depth=1', `--branch=${branch}`, `file://${repository.directory}`, to);

  async function runJob({ layout = 'separate', artifacts, checkout, host, env: more, flags }: Job) {
    const [root, workspace] = [scratch(), scratch()];
    const results = join(root, 'threat-detection');
    const runner = {
      GITHUB_SERVER_URL: `file://${server}`,
      GITHUB_REPOSITORY: 'octo/app',
      GITHUB_WORKSPACE: workspace,
    };
    const options = { cwd: workspace, env: { ...runner, RUNNER_TEMP: scratch(), ...more } };
    let ending = { code: -1, stdout: '', stderr: '' };
    const runSteps = async (list: Step[]) => {
      for (const step of list) {
        if (step.run) {
          const { code, stderr } = await runProcess(['bash', '-ec', step.run.replaceAll('/tmp/gh-aw', root)], options);
          if (code !== 0) throw new Error(stderr);
        } else if (step.uses === PUBLISHED) {
          const words = splitCommandLine(step.with?.command ?? '') ?? [];
          ending = await runCli([...(flags ? [...words.slice(0, 2), ...flags] : words), root], options);
        } else clone('main', join(workspace, step.with?.path ?? ''));
      }
    };

    if (checkout) clone(checkout, workspace);
    cpSync(stage(artifacts), layout === 'shared' ? results : `${results}-inputs`, { recursive: true });
    await runSteps(steps);
    writeFiles(results, { 'detection.log': '', ...host });
    await runSteps(postSteps);
    const read = (name: string) =>
      existsSync(join(results, name)) ? readFileSync(join(results, name), 'utf8') : undefined;
    return {
      ...ending,
      results,
      read,
      result: JSON.parse(read('detection_result.json') ?? 'null'),
      log: read('detection.log'),
    };
  }

  /** The agent's commit on top of a branch, as gh-aw's default transport carries it. */
  function bundleOn(base: string, changed: Files) {
    const file = join(scratch(), 'work.bundle');
    repository.git('switch', '--quiet', '--create', 'agent', base);
    repository.commit(changed);
    repository.git('bundle', 'create', file, `${base}..agent`);
    repository.git('switch', '--quiet', 'main');
    repository.git('branch', '--delete', '--force', 'agent');
    return { 'aw-agent.bundle': readFileSync(file) };
  }

  /** Commits to a branch, which is made if it is new. */
  function push(branch: string, changed: Files) {
    repository.git('switch', '--quiet', ...(repository.git('branch', '--list', branch) ? [] : ['--create']), branch);
    const commit = repository.commit(changed);
    repository.git('switch', '--quiet', 'main');
    return commit;
  }
  return { ...repository, printed: stdout, runJob, bundleOn, push };
}
