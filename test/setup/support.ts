import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Report } from '../../src/scan/finding.ts';
import { runCli } from '../support/cli.ts';
import type { Permissions } from '../support/github/world.ts';
import { type Files, scratch, writeFiles } from '../support/scratch.ts';

export const PUBLISHED = `octo/sallyport@${'a'.repeat(40)}`;

export const ADMINISTRATOR: Permissions = {
  actions: 'read',
  administration: 'write',
  contents: 'read',
  issues: 'read',
  secrets: 'read',
  variables: 'read',
};

/** A repository in which `init` can run. */
export function project(files: Files = {}) {
  const directory = scratch({ '.git/HEAD': '', ...files });
  return {
    directory,
    init: (...args: string[]) => runCli(['init', ...args], { cwd: directory }),
    has: (path: string) => existsSync(join(directory, path)),
    read: (path: string) => readFileSync(join(directory, path), 'utf8'),
    write: (changed: Files) => writeFiles(directory, changed),
  };
}

/** With a published action, which spares copying the bundle. */
export async function installed(...flows: string[]) {
  const site = project();
  await site.init(...flows, `--action=${PUBLISHED}`);
  return site;
}

/** The result of `sallyport check`, with the rules of each confidence. */
export async function check(cwd: string, flags: string[] = [], env?: Record<string, string>) {
  const { code, stdout } = await runCli(['check', '--format=json', ...flags], { cwd, env });
  const { findings, unexamined }: Report = JSON.parse(stdout);
  const rules = (wanted: string) =>
    [...new Set(findings.filter(({ confidence }) => confidence === wanted).map(({ rule }) => rule))].sort();
  const messages = findings.map(({ message }) => message).join('\n');
  return { code, certain: rules('certain'), suspect: rules('suspect'), messages, unexamined };
}
