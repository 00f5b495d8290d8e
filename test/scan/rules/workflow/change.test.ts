import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { auditJobs } from '../../../../src/scan/rules/workflow/audit.ts';
import { onlyMovesPins } from '../../../../src/scan/rules/workflow/pins.ts';
import { LimitReached } from '../../../../src/text/budget.ts';
import { embeddedIn } from '../../../../src/workflow/expression.ts';
import { outlineOf } from '../../../../src/workflow/fragments.ts';
import { jobsOf } from '../../../../src/workflow/walk.ts';
import { parseYaml } from '../../../../src/workflow/yaml.ts';
import { scanFile } from '../../../support/scan.ts';
import { CHECKOUT, claude, OPEN_TO_ALL, PATH, PIN, verdicts, workflow, x } from '../../../support/workflows.ts';

const BODY = x('github.event.issue.body');
const FILLER = Array.from({ length: 5 }, (_, at) => `echo ${at}`).join('\n');
const PROSE = 'Thank you\nfor the report.\nWe will\nlook at it.';

describe.each([false, true])('a change, with hunksOnly %s', (hunksOnly) => {
  const judge = async (before: string, after: string) => verdicts(await scanFile(PATH, after, { before, hunksOnly }));
  const edit = (before: object[], after: object[]) => judge(workflow('issues', before), workflow('issues', after));
  const long = (middle: string) => [{ run: `${FILLER}\n${middle}\n${FILLER}` }];

  test('that adds a step, or a line deep in a script, is judged', async () => {
    expect(await edit(long('date'), [...long('date'), { run: `echo "${BODY}"` }])).toEqual([
      'certain event-text-in-script',
    ]);
    expect(await edit(long('date'), long(`echo "${BODY}"`))).toEqual(['certain event-text-in-script']);
  });

  test("that pastes in the output of a model's step further up is judged", async () => {
    const model = { id: 'inference', uses: `actions/ai-inference@${PIN}` };
    const after = [model, ...long(`echo "${x('steps.inference.outputs.response')}"`)];
    expect(await edit([model, ...long('date')], after)).toEqual(['certain model-output-in-script']);
  });

  test("that makes gh-aw's detection only warn is suspect", async () => {
    const conclude = (value: string) => [{ env: { GH_AW_DETECTION_CONTINUE_ON_ERROR: value }, run: 'conclude' }];
    expect(await edit(conclude('false'), conclude('true'))).toEqual(['suspect weak-gate']);
  });

  test('is not blamed for what was there', async () => {
    expect(await edit(long(`echo "${BODY}"`), long(`date\necho "Body: ${BODY}"`))).toEqual([]);
  });

  test('that moves text into a variable passes', async () => {
    expect(await edit([{ run: `echo "${BODY}"` }], [{ env: { B: BODY }, run: 'echo "$B"' }])).toEqual([]);
  });

  test('that adds event text to a long input or list of variables does not block', async () => {
    const comment = (middle: string) => [{ uses: './comment', with: { body: `${PROSE}\n${middle}\n${PROSE}` } }];
    expect(await edit(comment('Hello'), comment(`You wrote ${BODY}`))).toEqual(
      hunksOnly ? ['suspect event-text-in-script'] : [],
    );
    const env = { A: 1, B: 2, C: 3, D: 4 };
    expect(await edit([{ env, run: 'date' }], [{ env: { ...env, E: BODY }, run: 'date' }])).toEqual([]);
  });

  test('that opens an agent to everyone blocks', async () => {
    const inputs = { a: 1, b: 2, c: 3, claude_args: '--allowedTools Bash' };
    expect(await edit([claude(inputs)], [claude({ ...inputs, ...OPEN_TO_ALL })])).toEqual(['certain agent-with-shell']);
  });

  test('that dumps secrets from a list of variables blocks', async () => {
    const env = { A: 1, B: 2, C: 3, D: 4 };
    const after = [{ env: { ...env, E: x('toJSON(secrets)') }, run: 'date' }];
    expect(await edit([{ env, run: 'date' }], after)).toEqual(['certain secret-dump']);
  });

  test.each([
    [`a/b@${PIN}`, 'a/b@main', ['certain loosened-pin']],
    [`a/b@${PIN}`, 'a/b@v2', ['suspect loosened-pin']],
    [`a/b@${PIN}`, 'c/d@v2', ['suspect unpinned-action']],
    [`a/b@${PIN}`, `a/b@${'b'.repeat(40)}`, []],
    ['a/b@v1', 'a/b@v2', []],
  ])('from %s to %s', async (before, after, expected) => {
    expect(await edit([{ uses: before }], [{ uses: after }])).toEqual(expected);
  });
});

test('with the base, a new trigger or a removed condition is judged by the whole file', async () => {
  const steps = [{ uses: CHECKOUT, with: { ref: x('github.event.pull_request.head.sha') } }, { run: 'make' }];
  const settings = { permissions: 'write-all' };
  const after = workflow('pull_request_target', steps, settings);
  const guarded = workflow('pull_request_target', steps, {
    ...settings,
    if: '!github.event.pull_request.head.repo.fork',
  });
  for (const before of [workflow('pull_request', steps, settings), guarded]) {
    expect(verdicts(await scanFile(PATH, after, { before }))).toEqual(['certain fork-code']);
  }
});

test('only workflows and actions are judged', async () => {
  expect(verdicts(await scanFile('docs/example.yml', workflow('issues', [{ run: BODY }])))).toEqual([]);
  const action = `runs:\n  using: composite\n  steps:\n    - run: echo ${BODY}\n`;
  expect(verdicts(await scanFile('tools/action.yaml', action))).toEqual(['certain event-text-in-script']);
});

test.each([
  [[`-  - uses: a/b@${PIN} # v1`, `+  - uses: a/b@${'b'.repeat(40)} # v2`], false],
  [['-  node: [18, 20]', '+  node: [20, 22]', '+  - os: macos-14', '+  # Run on more'], true],
  [['+  - issue_comment'], true],
  [['-  if: false'], true],
  [['+  - uses: a/b@v1'], true],
  [['+  npm test'], true],
])('%j is worth parsing: %s', (lines, expected) => {
  expect(!onlyMovesPins([{ oldStart: 1, newStart: 1, lines }])).toBe(expected);
});

describe('for any input', () => {
  const rows = workflow('issues', [claude(OPEN_TO_ALL), { if: 'a && (', run: `${FILLER}\n${BODY}` }]).split('\n');
  const row = fc.oneof(fc.constantFrom(...rows, '  - *a', 'a: &a', '${{', '  ? [', '\t"'), fc.string());

  test('a file is audited or refused, and hunks are always audited', () => {
    fc.assert(
      fc.property(fc.array(row, { maxLength: 30 }), (some) => {
        const root = outlineOf([{ oldStart: 1, newStart: 1, lines: some.map((text) => `+${text}`) }], '+');
        for (const { line } of auditJobs(jobsOf({ path: PATH, root }))) expect(line).toBeLessThanOrEqual(some.length);
        try {
          auditJobs(jobsOf({ path: PATH, root: parseYaml(some.join('\n')) }));
        } catch (error) {
          expect(error).toBeInstanceOf(LimitReached);
        }
      }),
    );
  });

  test('a string inside an expression cannot end it', () => {
    fc.assert(
      fc.property(fc.array(fc.constantFrom('}}', '${{', "''", 'a', ' ')), (parts) => {
        const code = `'${parts.join('')}'`;
        expect(embeddedIn(`a ${x(code)} b`).map((found) => found.code)).toEqual([code]);
      }),
    );
  });
});
