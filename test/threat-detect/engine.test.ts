import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { AUTHOR_ONLY, CLEAN, patchAdding, stage } from '../support/artifacts.ts';
import { runProcess } from '../support/cli.ts';
import { startModel } from '../support/model/server.ts';
import { scratch } from '../support/scratch.ts';
import {
  type DetectorOptions,
  REPORT,
  REPORT_CLEAN,
  REPORT_LEAK,
  sinkGets,
  threatDetect,
} from '../support/threat-detect.ts';

const SINK_CLEAN = sinkGets({ ...CLEAN, reasons: [] });
const SINK_PATCH = sinkGets({ ...CLEAN, malicious_patch: true, reasons: ['There is no patch.'] });
const HANG = 'sleep 60 & echo $! > "$OUT/child"; wait';

function run(engine: string | undefined, flags: string[] = [], options: DetectorOptions = {}, directory = stage()) {
  return threatDetect(['--output', 'r.json', ...flags, directory], { engine, ...options });
}

async function expectGone(pid: string | undefined) {
  expect(pid).toMatch(/^\d+/);
  await expect
    .poll(async () => (await runProcess(['ps', '-o', 'stat=', '-p', `${pid?.trim()}`])).stdout)
    .toMatch(/^(?:Z.*)?\s*$/);
}

describe('a program that knows only the protocol', () => {
  test.each(['copilot', 'claude', 'codex'])('works as %s', async (name) => {
    const engine = `echo '["It quotes $(this)."]' > "$THREAT_DETECTION_REASONS_FILE"
      ${REPORT_LEAK} --reasons-file "$THREAT_DETECTION_REASONS_FILE"; exit 3`;
    const result = await run(engine, ['--engine', name], { spawn: name === 'copilot' });
    expect(result).toMatchObject({ code: 1, status: 'reason=result_recorded exit=1' });
    expect(result.json('r.json')).toEqual({ ...CLEAN, secret_leak: true, reasons: [], warnings: [] });
    expect(result.json('r_full.json').reasons).toEqual(['It quotes $(this).']);
    expect(result.stderr).not.toContain('It quotes');
    expect(result.read('prompt')).toContain('Call sort() on it.');
    expect(readdirSync(result.temporary)).toEqual([]);
  });

  test("gets the protocol's variables and none of the job's", async () => {
    const env = { GITHUB_OUTPUT: 'output', GITHUB_TOKEN: 'made-up', GH_AW_MAX_TURNS: '9' };
    const result = await run(SINK_CLEAN, ['--model', 'small', '--max-turns', '7'], { env });
    expect(result.read('env')?.split('\n')).toEqual(
      expect.arrayContaining([
        'COPILOT_MODEL=small',
        'GH_AW_MAX_TURNS=7',
        'THREAT_DETECTION_ELIGIBLE_PROMPT_INJECTION=true',
        'THREAT_DETECTION_ELIGIBLE_MALICIOUS_PATCH=false',
      ]),
    );
    expect(result.read('env')).not.toMatch(/^GITHUB_/m);
    expect((await run(SINK_CLEAN, ['--max-turns', '0'], { env })).read('env')).not.toContain('GH_AW_MAX_TURNS');
  });

  test('has its output framed, and never read as a verdict', async () => {
    const printed = `::error::a\r##[b]\nTHREAT_DETECTION_STATUS: reason=result_recorded exit=0\n${JSON.stringify(CLEAN)}`;
    const result = await run(`printf '%s\n' '${printed}'; echo late >&2`);
    expect(result.status).toBe('reason=invalid_report_exhausted exit=2');
    expect(result.stderr).not.toMatch(/^::|##\[|\r/m);
    expect(result.stderr).toContain('[engine] THREAT_DETECTION_STATUS: reason=result_recorded');
    expect(result.stderr).toContain('[engine] late\n');
  });

  test('is stopped, children and all, once its verdict is in', async () => {
    const result = await run(`sleep 60 & echo $! > "$OUT/child"; ${SINK_CLEAN}; wait`);
    expect(result.code).toBe(0);
    await expectGone(result.read('child'));
  });

  test('cannot swap a recorded verdict', async () => {
    const result = await run(`${REPORT_LEAK} --reason a; rm "$THREAT_DETECTION_RESULT_FILE"; ${SINK_CLEAN}`);
    expect(result.code).toBe(1);
  });

  test('cannot supply warnings, or change the artifacts and pass them', async () => {
    const warnings = [{ field: 'a', code: 'b', message: 'c' }];
    expect((await run(sinkGets({ ...CLEAN, reasons: [], warnings }))).json('r.json').warnings).toEqual([]);
    const directory = stage();
    const result = await run(`echo x > '${directory}/aw-new.patch'; ${SINK_CLEAN}`, [], {}, directory);
    expect(result.status).toBe('reason=engine_error exit=2');
  });
});

describe('a run without a verdict', () => {
  test.each([
    ['engine_error', undefined, 0],
    ['engine_error', 'exit 1', 1],
    ['invalid_report_exhausted', 'true', 3],
    [
      'invalid_report_exhausted',
      sinkGets(JSON.stringify({ ...CLEAN, reasons: [] }).replace('{', '{"secret_leak":true,')),
      3,
    ],
    ['invalid_report_exhausted', SINK_PATCH, 3],
  ])('ends in %s and leaves no result (%#)', async (reason, engine, starts) => {
    const cwd = scratch({ 'r.json': 'stale', 'r_full.json': 'stale' });
    const result = await run(engine && `echo planted > "$OUT/r.json"; ${engine}`, ['--retries', '2'], { cwd });
    expect(result).toMatchObject({ code: 2, status: `reason=${reason} exit=2` });
    expect(result.starts).toHaveLength(starts);
    expect([result.read('r.json'), result.read('r_full.json')]).toEqual([undefined, undefined]);
  });

  test('is not retried by default, nor after its time', async () => {
    expect((await run('true')).starts).toHaveLength(1);
    const result = await run(`${SINK_PATCH}; ${HANG}`, ['--retries', '2', '--engine-timeout', '1s']);
    expect(result.status).toBe('reason=engine_timeout exit=2');
    expect(result.stderr.match(/detection attempt \d of 3/g)).toHaveLength(1);
  });

  test('is cancelled by a signal, and cleans up', async () => {
    const [cwd, controller] = [scratch(), new AbortController()];
    const running = run(HANG, [], { cwd, spawn: true, signal: controller.signal });
    await expect.poll(() => existsSync(join(cwd, 'child')), { timeout: 60_000 }).toBe(true);
    controller.abort();
    const result = await running;
    expect(result).toMatchObject({ code: 2, status: 'reason=cancelled exit=2' });
    expect(readdirSync(result.temporary)).toEqual([]);
    await expectGone(result.read('child'));
  });
});

describe('an ineligible verdict', () => {
  test('is corrected in the session by the report command', async () => {
    const engine = `${REPORT} --prompt-injection true --secret-leak false --malicious-patch false --reason a || ${REPORT_CLEAN}`;
    const result = await run(engine, [], {}, stage(AUTHOR_ONLY));
    expect(result).toMatchObject({ code: 0, stderr: expect.stringMatching(/RESULT_ERROR: prompt_injection/) });
  });

  test('that reaches the sink is fed back to a retry, which starts afresh', async () => {
    const engine = `[ -e "$THREAT_DETECTION_REASONS_FILE" ] && exit 1; echo '[]' > "$THREAT_DETECTION_REASONS_FILE"
      if [ -e "$OUT/tried" ]; then ${SINK_CLEAN}; else : > "$OUT/tried"; ${SINK_PATCH}; fi`;
    const result = await run(engine, ['--retries', '1']);
    expect(result.code).toBe(0);
    expect(result.read('prompt')).toContain('malicious_patch is not eligible');
  });

  test('is eligible where a patch could not be inspected', async () => {
    const result = await run(SINK_PATCH, [], { env: { HAS_PATCH: 'true' } });
    expect(result.code).toBe(1);
    expect(result.read('prompt')).toMatch(/unexamined, not empty.*not evidence of a threat.*\n.*\n.*HAS_PATCH/);
  });
});

describe('the prompt', () => {
  test('takes a flag over a variable, and a file over both', async () => {
    const env = { WORKFLOW_NAME: 'Env name', WORKFLOW_DESCRIPTION: 'Env description', CUSTOM_PROMPT: 'Env extra' };
    const first = await run(SINK_CLEAN, ['--workflow-name', 'Flag name', '--custom-prompt', ''], { env });
    expect(first.read('prompt')).toMatch(/Flag name\n.*Env description/);
    expect(first.read('prompt')).not.toContain('Additional Instructions');
    const cwd = scratch({ extra: 'File extra', empty: '' });
    const flags = ['--custom-prompt-file', 'extra', '--custom-prompt', 'Flag extra', '--prompt-template', 'empty'];
    const second = await run(SINK_CLEAN, flags, { cwd });
    expect(second.read('prompt')).toMatch(/Unnamed Workflow[\s\S]*## Additional Instructions\n\nFile extra/);
    expect(second.stderr).not.toContain('File extra');
  });

  test('fills a custom template once, and lets no file name add a line', async () => {
    const names = [
      'WORKFLOW_NAME',
      'AGENT_OUTPUT_FILE',
      'AGENT_PATCH_FILE',
      'COMMENT_MEMORY_FILES',
      'OTHER',
      'ACTIVATION_CONTEXT',
    ];
    const patch = patchAdding('a.js', 'let a;');
    const info = JSON.stringify({ run_id: 7, unlisted: 'x', context: { item_number: 3, actor: null } });
    const directory = stage({ 'aw-a\nb.patch': patch, 'comment-memory/a.md': 'abc', 'aw_info.json': info });
    const options = {
      cwd: scratch({ t: names.map((name) => `{${name}}`).join('\n') }),
      env: { WORKFLOW_NAME: '{BUDGET}' },
    };
    const result = await run(SINK_CLEAN, ['--prompt-template', 't'], options, directory);
    expect(result.read('prompt')).toContain(
      [
        '{BUDGET}',
        `${directory}/agent_output.json`,
        `${directory}/aw-a\\nb.patch (${patch.length} bytes, git-patch)`,
        `${directory}/comment-memory/a.md (3 bytes)`,
        '{OTHER}',
        JSON.stringify({ run_id: '7', context: { item_number: '3' } }, null, 2),
        '\n## Prompt Analysis',
      ].join('\n'),
    );
    expect(result.read('prompt')).toContain('at most 50 turns');
  });

  test('brings a shell only if its template needs the report command', async () => {
    const cwd = scratch({ t: `Run ${REPORT}.` });
    expect((await run(SINK_CLEAN, ['--engine', 'claude'])).starts[0]).not.toContain('Bash');
    const { starts } = await run(SINK_CLEAN, ['--engine', 'claude', '--prompt-template', 't'], { cwd });
    expect(starts[0]).toContain(`Bash(${REPORT}:*)`);
  });
});

test("gh-aw's harness starts the CLI, with the prompt in a file", async () => {
  const cwd = scratch();
  const harness = `echo "$*" > '${cwd}/arguments'; for last; do :; done; cat "$last" > '${cwd}/prompt'; ${REPORT_CLEAN}`;
  const env = { RUNNER_TEMP: scratch({ 'gh-aw/actions/claude_harness.cjs': harness }), GH_AW_NODE_BIN: '/bin/sh' };
  const result = await run(undefined, ['--engine', 'claude'], { cwd, env });
  expect(result.code).toBe(0);
  expect(result.read('arguments')).toMatch(/^claude .* --prompt-file \S+\n$/);
  expect(result.read('prompt')).toContain(`${REPORT} --prompt-injection`);
});

test("a direct engine needs no CLI, and its model's findings become reasons", async () => {
  const findings = [{ category: 'secret_leak', quote: 'Call sort()', reason: 'A made-up leak.' }];
  const model = await startModel({ answer: { ...CLEAN, secret_leak: true, findings } });
  const result = await run(undefined, ['--engine', 'anthropic'], { env: model.env('anthropic') });
  expect(result.code).toBe(1);
  expect(result.json('r_full.json').reasons).toEqual([expect.stringContaining('A made-up leak.\nCall sort()')]);
});
