import { expect, test } from 'vitest';
import { loadArtifacts } from '../../src/detect/artifacts.ts';
import { CHANNELS, eligibilityOf, ineligibility } from '../../src/detect/eligibility.ts';
import { Examination } from '../../src/detect/examination.ts';
import { Exhibits } from '../../src/detect/exhibits.ts';
import { threatsIn } from '../../src/detect/verdict.ts';
import { Scanner } from '../../src/scan/scanner.ts';
import { AUTHOR_ONLY, CLEAN, patchAdding, promptWith, stage } from '../support/artifacts.ts';

const EVERYTHING = { prompt_injection: true, secret_leak: true, malicious_patch: true };
const AUTOFIX = JSON.stringify({ items: [{ type: 'autofix_code_scanning_alert', fix_code: 'check(user);' }] });

test.each([
  ['nothing else', {}, ['secret_leak']],
  ['an issue in the prompt', promptWith('Hi'), ['prompt_injection', 'secret_leak']],
  ['no template', { 'aw-prompts/prompt-template.txt': null }, ['prompt_injection', 'secret_leak']],
  ['an activation context', { 'aw_info.json': '{"event_name":"schedule"}' }, ['secret_leak']],
  ['memory', { 'comment-memory/a.md': 'x' }, ['prompt_injection', 'secret_leak']],
  ['a patch', { 'aw-a.patch': patchAdding('a.js', 'run();') }, ['secret_leak', 'malicious_patch']],
  ['code in the output', { 'agent_output.json': AUTOFIX }, ['secret_leak', 'malicious_patch']],
])("an author's prompt and an output with %s", async (_, files, expected) => {
  const artifacts = loadArtifacts(stage({ ...AUTHOR_ONLY, ...files }), {});
  const exhibits = new Exhibits();
  await new Examination(new Scanner(), { exhibits }).artifacts(artifacts, { cwd: artifacts.directory, env: {} });
  expect(threatsIn(eligibilityOf(exhibits.all(), artifacts))).toEqual(expected);
});

test.each(CHANNELS)(
  '$name counts when it cannot be inspected, and is named in a refusal',
  ({ name, fields, raises }) => {
    expect(eligibilityOf([], { warnings: [] })).toEqual(CLEAN);
    for (const field of fields) {
      const warnings = [{ field, file: '', reason: '', cause: 'unreadable' as const }];
      expect(threatsIn(eligibilityOf([], { warnings }))).toEqual(raises);
    }
    expect(ineligibility(EVERYTHING, CLEAN)).toContain(name);
    expect(ineligibility(CLEAN, CLEAN)).toBeUndefined();
  },
);
