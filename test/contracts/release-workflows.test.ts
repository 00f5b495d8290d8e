import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { writeChecksums } from '../../scripts/release/checksums.ts';
import { readTargets } from '../../scripts/release/targets.ts';
import { ENGINES } from '../../src/engine/catalog.ts';
import { ROOT, runProcess } from '../support/cli.ts';
import { type Files, scratch, scratchRepository, writeFiles } from '../support/scratch.ts';
import { tool } from '../support/tools.ts';

const ASSETS = readTargets().map(({ asset }) => asset);
const workflow = (name: string) => parse(readFileSync(join(ROOT, '.github/workflows', name), 'utf8'));

/** Keeps one release in the folder `$HUB`, and a line for each call. */
const GH = `#!/bin/bash
echo "$*" >> "$HUB/calls"
case "$1 $2" in
  'release create') mkdir -p "$HUB/assets"; cp release/* "$HUB/assets"; [[ ! -f \${!#} ]] || cp "\${!#}" "$HUB/notes" ;;
  'release download') cp -r "$HUB/assets" release ;;
  'release view') [[ -d $HUB/assets ]] && if [[ $* == *body* ]]; then cat "$HUB/notes"; else echo true; fi ;;
  'attestation verify') [[ ! -f $HUB/unsigned ]] ;;
  api*) echo newest ;;
esac
`;
/** The workflows have Node 24, which reads TypeScript by itself. */
const NODE = `#!/bin/sh\nexec '${process.execPath}' --import '${join(ROOT, 'node_modules/tsx/dist/loader.mjs')}' "$@"\n`;

function site() {
  const hub = scratch({ 'bin/gh': GH, 'bin/node': NODE });
  for (const name of ['gh', 'node']) chmodSync(join(hub, 'bin', name), 0o755);
  execFileSync('git', ['init', '--quiet', '--bare', join(hub, 'octo/project')]);

  /** Runs the shell steps of a job in a fresh checkout, with the built assets if the job downloads them. */
  async function runJob(name: string, job: string, variables: Record<string, string> = {}, changed: Files = {}) {
    const { directory: cwd } = scratchRepository({ 'package.json': '{"version": "1.2.3"}', 'action.yml': 'name: A' });
    symlinkSync(join(ROOT, 'scripts'), join(cwd, 'scripts'));
    const { steps } = workflow(name).jobs[job];
    if (steps.some(({ uses }) => uses?.startsWith('actions/download-artifact@'))) {
      writeFiles(join(cwd, 'release'), Object.fromEntries(ASSETS.map((asset) => [asset, asset])));
      writeChecksums(join(cwd, 'release'), ASSETS);
      execFileSync('tar', ['-czf', 'release/sallyport-action.tar.gz', 'action.yml'], { cwd });
      writeFiles(cwd, changed);
    }
    const env = {
      ...{ PATH: [join(hub, 'bin'), process.env.PATH].join(delimiter), HUB: hub, RUNNER_TEMP: scratch() },
      ...{ TAG: 'v1.2.3', GH_REPO: 'octo/project', GITHUB_SERVER_URL: hub, GITHUB_SHA: 'newest', ...variables },
    };
    const script = steps.flatMap(({ run }) => (run ? `(\n${run}\n)` : [])).join('\n');
    return runProcess(['bash', '-eo', 'pipefail', '-c', script], { cwd, env });
  }

  const read = (name: string) => (existsSync(join(hub, name)) ? readFileSync(join(hub, name), 'utf8') : '');
  return { hub, runJob, read };
}

test.each([
  ['actionlint', []],
  ['zizmor', ['--offline', '.github/workflows']],
])("%s finds nothing in this repository's workflows", async (name, args) => {
  const { code, stdout, stderr } = await runProcess([tool(name), ...args]);
  expect(code, stdout + stderr).toBe(0);
});

test('the smoke run has every engine with an endpoint of its own, under its key', () => {
  const hosted = Object.entries(ENGINES).filter(([, { hosts }]) => hosts.length > 0);
  expect(workflow('smoke.yml').jobs.smoke.strategy.matrix.include).toEqual(
    hosted.map(([engine, { keyVariables }]) => ({ engine, key: keyVariables[0] })),
  );
});

describe('a tag', () => {
  test('becomes a prerelease whose notes have the digests and the commit of the action', async () => {
    const { hub, runJob, read } = site();
    expect(await runJob('release.yml', 'publish')).toMatchObject({ code: 0 });
    const git = (...args: string[]) => execFileSync('git', args, { cwd: join(hub, 'octo/project'), encoding: 'utf8' });
    expect(git('ls-tree', '--name-only', 'action-v1.2.3')).toBe('action.yml\n');
    expect(read('notes')).toContain(`octo/project@${git('rev-parse', 'action-v1.2.3').trim()}`);
    expect(read('notes')).toContain(read('assets/checksums.txt').split('\n')[0]);
    expect(read('calls')).toMatch(/^release create v1.2.3 .* --prerelease/);
  });

  test.each([
    ["is not the package's version", { TAG: 'v1.2.4' }, {}],
    ['has a binary that changed on its way', {}, { [`release/${ASSETS[1]}`]: 'changed' }],
  ])('publishes nothing if it %s', async (_, variables, changed) => {
    const { runJob, read } = site();
    expect(await runJob('release.yml', 'publish', variables, changed)).toMatchObject({ code: 1 });
    expect(read('calls')).toBe('');
  });
});

describe('a promotion', () => {
  async function promote(change: (published: ReturnType<typeof site>) => void) {
    const published = site();
    await published.runJob('release.yml', 'publish');
    change(published);
    const { code } = await published.runJob('release-promote.yml', 'promote');
    return { code, promoted: published.read('calls').includes('release edit v1.2.3 --prerelease=false --latest') };
  }

  test('marks the release as the latest, also after its notes were edited in a browser', async () => {
    const edit = ({ hub, read }) => writeFiles(hub, { notes: `News.\n\n${read('notes')}`.replaceAll('\n', '\r\n') });
    expect(await promote(edit)).toEqual({ code: 0, promoted: true });
  });

  test.each([
    ['a changed binary', { [`assets/${ASSETS[0]}`]: 'changed' }],
    ['a changed action', { 'assets/sallyport-action.tar.gz': 'changed' }],
    ['an added asset', { 'assets/extra': '' }],
    ['notes without digests', { notes: 'News.' }],
    ['an asset without provenance', { unsigned: '' }],
  ])('refuses %s, though checksums.txt agrees', async (_, files) => {
    const change = ({ hub }) => {
      writeFiles(hub, files);
      writeChecksums(join(hub, 'assets'), ASSETS);
    };
    expect(await promote(change)).toEqual({ code: 1, promoted: false });
  });

  const TAG = 'refs/tags/action-v1.2.3';
  function moveTag({ hub }: { hub: string }, action: string) {
    const { git, base } = scratchRepository({ 'action.yml': action });
    git('push', '--quiet', '--force', join(hub, 'octo/project'), `HEAD:${TAG}`);
    return base;
  }
  const pin = ({ hub, read }, commit: string) =>
    writeFiles(hub, { notes: read('notes').replace(/@\w{40}/, `@${commit}`) });

  test.each<[string, (published: ReturnType<typeof site>) => unknown]>([
    [
      'a tag and a pin that were both moved to other code',
      (published) => pin(published, moveTag(published, 'name: B')),
    ],
    ['a tag that is not the pinned commit', (published) => moveTag(published, 'name: A')],
    ['a pin that is not the tag', (published) => pin(published, 'b'.repeat(40))],
    [
      'a second pin',
      ({ hub, read }) => writeFiles(hub, { notes: `Use other/project@${'b'.repeat(40)}\n${read('notes')}` }),
    ],
    ['a deleted tag', ({ hub }) => execFileSync('git', ['update-ref', '-d', TAG], { cwd: join(hub, 'octo/project') })],
  ])('refuses %s', async (_, change) => {
    expect(await promote(change)).toEqual({ code: 1, promoted: false });
  });
});

test('the rolling build replaces its release, but only from the newest commit', async () => {
  const { runJob, read } = site();
  for (const GITHUB_SHA of ['older', 'newest', 'newest']) {
    expect(await runJob('release-rolling.yml', 'publish', { GITHUB_SHA })).toMatchObject({ code: 0 });
  }
  expect(read('calls').match(/(?<=^release )(create|delete)/gm)).toEqual(['create', 'delete', 'create']);
});
