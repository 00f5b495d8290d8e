import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { convertWorkflowTemplate, NoOperationTraceWriter, parseWorkflow } from '@actions/workflow-parser';
import { format, getFileInfo } from 'prettier';
import { describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { ENGINE_NAMES } from '../../src/config/engine-names.ts';
import { filesFor } from '../../src/setup/files.ts';
import { FLOW_NAMES, isWorkflow, type Options } from '../../src/setup/flow.ts';
import type { Workflow } from '../support/act/workflow.ts';
import { ROOT } from '../support/cli.ts';
import { frontMatterIn } from '../threat-detect/detection-job.ts';
import { check, PUBLISHED, project } from './support.ts';

async function errorsIn(name: string, content: string) {
  const { context, value } = parseWorkflow({ name, content }, new NoOperationTraceWriter());
  if (value && context.errors.count === 0) await convertWorkflowTemplate(context, value);
  return context.errors.getErrors().map(({ message }) => message);
}

describe("GitHub's own parser", () => {
  const everything = { flows: FLOW_NAMES };

  test.each<Options>([
    everything,
    { ...everything, action: PUBLISHED, runner: ['self-hosted', 'linux'] },
    ...ENGINE_NAMES.map((name) => ({ ...everything, engine: { name } })),
  ])('accepts every workflow for $engine.name, $action', async (options) => {
    for (const { path, content } of filesFor(options).filter(isWorkflow))
      expect(await errorsIn(path, content)).toEqual([]);
  });

  test.each([[], ['--engine=claude']])("accepts the steps for gh-aw's detection job (%j)", async (...flags) => {
    const { stdout } = await project().init('gh-aw', `--action=${PUBLISHED}`, ...flags);
    const { steps, 'post-steps': later } = parse(frontMatterIn(stdout))['safe-outputs']['threat-detection'];
    const agent = { 'runs-on': 'ubuntu-latest', steps: [{ run: 'true' }] };
    const detection = { ...agent, needs: 'agent', steps: [...steps, ...later] };
    expect(await errorsIn('a.lock.yml', stringify({ on: 'issues', jobs: { agent, detection } }))).toEqual([]);
  });

  test('refuses a key or a context that is out of place', async () => {
    const [{ content }] = filesFor({ flows: ['scan'] });
    expect(await errorsIn('a.yml', content.replace('runs-on', 'run-on'))).not.toEqual([]);
    expect(await errorsIn('a.yml', content.replace('github.ref', 'steps.a.outputs.b'))).not.toEqual([]);
  });
});

describe('what GitHub does with them', () => {
  const generated = filesFor({ flows: FLOW_NAMES, engine: { name: 'anthropic' } }).filter(isWorkflow);
  const workflows: Workflow[] = generated.map(({ content }) => parse(content));
  const scheduled = workflows.filter(({ on }) => 'schedule' in on);

  test('a schedule shares its file with nothing but what hurries it, and wakes one workflow', () => {
    expect(scheduled).toHaveLength(5);
    for (const { name, on } of scheduled) {
      expect(Object.keys(on)).toEqual(name === 'Sallyport review schedule' ? ['schedule', 'push'] : ['schedule']);
      expect(workflows.filter((other) => other.on.workflow_run?.workflows?.includes(name))).toHaveLength(1);
    }
  });

  test('no two schedules start in the same minute of a day', () => {
    const hoursOf = (field: string) =>
      Array.from({ length: 24 }, (_, hour) => hour).filter((hour) =>
        field.split(',').some((part) => {
          const [from, to = from] = part.split('-').map(Number);
          return part.startsWith('*/') ? hour % Number(part.slice(2)) === 0 : hour >= from && hour <= to;
        }),
      );
    const starts = scheduled
      .flatMap(({ on }) => on.schedule as unknown as { cron: string }[])
      .map(({ cron }) => cron.split(' '))
      .flatMap(([minute, hours]) => hoursOf(hours).map((hour) => `${hour}:${minute}`));
    expect([starts.length, new Set(starts).size]).toEqual([31, 31]);
  });

  test('no environment makes a deployment, and nothing trusts author_association', () => {
    const environments = workflows.flatMap(({ jobs }) => Object.values(jobs).flatMap((job) => job.environment ?? []));
    expect(environments.length).toBeGreaterThan(5);
    expect(environments).toEqual(environments.map(() => ({ name: expect.any(String), deployment: false })));
    expect(generated.map(({ content }) => content).join()).not.toContain('author_association');
  });

  test("this repository's own pull requests share no file with a schedule", () => {
    const folder = join(ROOT, '.github/workflows');
    const triggers = readdirSync(folder).map((name) => Object.keys(parse(readFileSync(join(folder, name), 'utf8')).on));
    const beside = triggers.filter((events) => events.includes('schedule')).flat();
    expect([...new Set(beside)].sort()).toEqual(['schedule', 'workflow_dispatch']);
  });
});

describe('Prettier', () => {
  async function formatted({ directory, read }: ReturnType<typeof project>, options: object) {
    const files: Record<string, string> = {};
    for (const filepath of readdirSync(directory, { recursive: true, encoding: 'utf8' })) {
      if (!(await getFileInfo(filepath)).inferredParser) continue;
      const text = await format(read(filepath), { ...options, filepath });
      if (text !== read(filepath)) files[filepath] = text;
    }
    return files;
  }

  test.each([
    [{}, ['scan'], '  '],
    [{ proseWrap: 'always' }, ['scan'], '  '],
    [{}, [...FLOW_NAMES, '--asdd', '--engine=claude', `--action=${PUBLISHED}`], '  '],
    [{ singleQuote: true, semi: false, useTabs: true, printWidth: 120 }, [...FLOW_NAMES, '--engine=codex'], '\t'],
  ])('with %j leaves the files of init %j as they are', async (options, args, indent) => {
    const site = project({ 'package.json': `{\n${indent}"name": "ours"\n}\n` });
    await site.init(...args);
    expect(Object.keys(await formatted(site, options))).toEqual([]);
  });

  test("with a width of four, as the project's own workflows have it, leaves them too", async () => {
    const site = project({
      'package.json': '{\n    "name": "ours"\n}\n',
      '.github/workflows/ci.yml': 'on: push\njobs:\n    test:\n        runs-on: ubuntu-24.04\n',
    });
    await site.init(...FLOW_NAMES, '--engine=claude');
    expect(Object.keys(await formatted(site, { tabWidth: 4 }))).toEqual([]);
    expect(await check(site.directory)).toMatchObject({ code: 0 });
    expect((await site.init('--update')).stdout).toBe('Nothing was changed.\n');
  });

  test('with any other options makes no edit: check passes, and the files are upgraded and removed', async () => {
    const site = project();
    await site.init(...FLOW_NAMES, '--engine=claude', `--action=${PUBLISHED}`);
    const changed = await formatted(site, { tabWidth: 4, printWidth: 50, proseWrap: 'always', singleQuote: true });
    expect(Object.keys(changed).length).toBeGreaterThan(20);
    site.write(changed);
    expect(await check(site.directory)).toMatchObject({ code: 0 });
    expect((await site.init('--update')).stdout).toBe('Nothing was changed.\n');
    expect((await site.init('--update', '--engine=google')).stdout).not.toContain('kept');
    expect((await site.init('--remove')).stdout).not.toContain('kept');
  });
});
