// Whether triage is shown a file that the real fix changed. CAUSES names a JSON file with a list of cases:
// { "directory": a git repository, "revision": the commit before the fix, "text": title and body, "fixed": [paths] }
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { Git } from '../src/git/run.ts';
import { readable } from '../src/issues/analyze/evidence.ts';
import { cluesIn } from '../src/issues/code/clues.ts';
import { codeEvidence } from '../src/issues/code/excerpts.ts';
import { printTable } from './support/measure.ts';

interface Case {
  project?: string;
  directory: string;
  revision: string;
  text: string;
  fixed: string[];
}

async function measure({ directory, revision, text, fixed, project = basename(directory) }: Case) {
  const [title = '', ...body] = text.trim().split('\n');
  const started = process.cpuUsage();
  const git = new Git({ cwd: directory, env: process.env });
  const evidence = await codeEvidence(git, revision, cluesIn(title, readable(body.join('\n'))));
  const { user, system } = process.cpuUsage(started);
  const shown = evidence.flatMap(({ path }) => path ?? []);
  const characters = evidence.reduce((sum, item) => sum + item.text.length, 0);
  return {
    project,
    place: shown.findIndex((path) => fixed.includes(path)),
    seconds: (user + system) / 1e6,
    characters,
  };
}

if (process.env.CAUSES) {
  const results: Awaited<ReturnType<typeof measure>>[] = [];
  for (const given of JSON.parse(readFileSync(process.env.CAUSES, 'utf8')) as Case[])
    results.push(await measure(given));
  const row = (name: string, some: typeof results): (string | number)[] => [
    name,
    some.length,
    some.filter(({ place }) => place >= 0).length,
    some.filter(({ place }) => place === 0).length,
    Math.max(...some.map(({ characters }) => characters)),
    Math.max(...some.map(({ seconds }) => seconds)).toFixed(2),
  ];
  const projects = [...new Set(results.map(({ project }) => project))];
  printTable(
    ['Project', 'Issues', 'A fixed file is shown', 'It is shown first', 'Most characters', 'Most CPU, s'],
    [
      ...projects.map((name) =>
        row(
          name,
          results.filter(({ project }) => project === name),
        ),
      ),
      row('All', results),
    ],
  );
} else console.log('Skipped: set CAUSES to a file of issues with their fixes.');
