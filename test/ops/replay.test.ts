import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { verdictsInLog } from '../../src/ops/replay/original.ts';
import { assetFor } from '../../src/ops/replay/release.ts';
import { parseRunReference } from '../../src/ops/replay/source.ts';
import { sha256 } from '../../src/text/digest.ts';
import { AUTHOR_ONLY, CLEAN, outputWith, patchAdding, promptWith } from '../support/artifacts.ts';
import { runCli } from '../support/cli.ts';
import { githubToken } from '../support/credentials.ts';
import { resultJson, verdict } from '../support/detection-day.ts';
import { addArtifact, addRun } from '../support/github/actions.ts';
import { startGitHub } from '../support/github/index.ts';
import { addAssets } from '../support/github/release-assets.ts';
import { zip } from '../support/github/zip.ts';
import { startModel } from '../support/model/server.ts';
import { scratch, scratchRepository } from '../support/scratch.ts';

type Artifacts = Record<string, Parameters<typeof addArtifact>[3] | null>;

const OUTPUT = { 'agent_output.json': outputWith('Call sort() on it.') };

/** A detector as old ones were: it prints what it was given, and leaves its reasons in the result. */
const script = (result = resultJson({ secret_leak: true, reasons: ['A private reason.'] }), exit = 1) =>
  `#!/bin/sh\nenv\necho "::error::$*"\nprintf '%s' '${result}' >"$4"\nexit ${exit}\n`;

function executable(name: string, content: string) {
  const directory = scratch({ [name]: content });
  chmodSync(join(directory, name), 0o755);
  return { directory, file: join(directory, name) };
}

async function pastRun(changed: Artifacts = {}) {
  const hub = await startGitHub();
  const run = addRun(hub.repo, { path: 'triage.lock.yml', name: 'Triage', event: 'issues', head_sha: 'a'.repeat(40) });
  const all = { activation: promptWith('How do I sort a list?'), agent: OUTPUT, detection: verdict({}), ...changed };
  const [activation, agent, detection] = Object.entries(all).map(([name, files]) =>
    files ? addArtifact(hub.repo, run, name, files) : undefined,
  );
  const cwd = scratch();
  const out = join(cwd, `replay-detection-${run.id}`);
  const replay = async (flags: string[] = [], variables = {}, reference = String(run.id)) => {
    const GITHUB_STEP_SUMMARY = join(cwd, 'summary.md');
    const env = { ...hub.env({ actions: 'read', contents: 'read' }), GITHUB_STEP_SUMMARY, ...variables };
    const ran = await runCli(['replay', reference, ...flags], { cwd, env });
    const names = existsSync(out) ? readdirSync(out) : [];
    const files = Object.fromEntries(names.map((name) => [name, JSON.parse(readFileSync(join(out, name), 'utf8'))]));
    const summary = existsSync(GITHUB_STEP_SUMMARY) ? readFileSync(GITHUB_STEP_SUMMARY, 'utf8') : '';
    return { ...ran, files, kept: JSON.stringify(files) + summary };
  };
  return { hub, run, activation, agent, detection, replay };
}

const withScript = (content = script()) => ['--detector', executable('detector', content).file];

test('it lays the artifacts out as the host does, and compares with detection_result.json', async () => {
  const token = githubToken();
  const agent = {
    ...OUTPUT,
    'aw-prompts/prompt.txt': AUTHOR_ONLY['aw-prompts/prompt.txt'],
    'aw-fix.patch': patchAdding('src/key.js', `const key = '${token}';`),
    'comment-memory/notes.md': 'Nothing yet.',
    [`logs/${token}.log`]: 'Not an input.',
  };
  const { replay, hub } = await pastRun({ agent, experiment: { 'state.json': '{}' } });
  const { code, stdout, files, kept } = await replay(['--experiment-artifact', 'experiment']);
  expect(code).toBe(1);
  expect(stdout).toMatch(/Reason: \[secret\/.*Replay: secret leak\nOriginal: clean\nComparison: differs/s);
  expect(files['comparison.json']).toEqual({
    matches: false,
    original: CLEAN,
    replay: { ...CLEAN, secret_leak: true },
  });
  expect(files['manifest.json'].replay).toMatchObject({ detector_source: 'current', outcome: 'threat', exit_code: 1 });
  const inputs = files['file-inventory.json'].filter(({ area }: { area: string }) => area === 'input');
  expect(Object.fromEntries(inputs.map((file: Record<string, string>) => [file.path, file.size_in_bytes]))).toEqual({
    'aw-prompts/prompt.txt': 'Say hello.\n'.length,
    'aw-prompts/prompt-template.txt': expect.any(Number),
    'agent_output.json': expect.any(Number),
    'aw-fix.patch': expect.any(Number),
    'comment-memory/notes.md': 12,
    'experiments/state.json': 2,
  });
  expect(Object.keys(files)).toHaveLength(5);
  expect(kept + stdout).not.toContain(token);
  expect(kept).not.toContain('[secret/');
  expect(hub.writes()).toEqual([]);
});

test('the engine gets the model, the extra prompt and the name of the run', async () => {
  const model = await startModel({ answer: { ...CLEAN, findings: [] } });
  const { replay, run } = await pastRun();
  const flags = ['--engine', 'anthropic', '--model', 'other-model', '--custom-prompt', 'Mind the lock files.'];
  const { code, files } = await replay(flags, model.env('anthropic'), `${run.html_url}/attempts/1`);
  expect({ code, matches: files['comparison.json'].matches }).toEqual({ code: 0, matches: true });
  for (const text of ['other-model', 'Mind the lock files.', 'Triage']) expect(model.requests[0]?.text).toContain(text);
});

test("a released detector is checked, gets only its engine's key, and leaves no reason in what is kept", async () => {
  const { hub, replay } = await pastRun({ detection: verdict({ secret_leak: true, reasons: ['A private reason.'] }) });
  const asset = assetFor(process.platform, process.arch);
  const checksums = `${sha256(Buffer.from(script()))}  ${asset}\n`;
  addAssets(hub.repo, 'v1.0.0', { [asset]: script(), 'checksums.txt': checksums });
  addAssets(hub.repo, 'v1.0.1', { [asset]: `${script()}\n`, 'checksums.txt': checksums });
  const keys = { ANTHROPIC_API_KEY: 'dummy', OPENAI_API_KEY: 'dummy' };
  const { code, stdout, stderr, kept, files } = await replay(['--release', 'v1.0.0', '--engine', 'claude'], keys);
  expect({ code, matches: files['comparison.json'].matches }).toEqual({ code: 1, matches: true });
  expect(stdout).toContain('Reason: A private reason.');
  expect(kept).not.toContain('private reason');
  expect(stderr).toContain('ANTHROPIC_API_KEY=');
  expect(stderr).not.toMatch(/GITHUB_|OPENAI|^::/m);
  expect(existsSync(/\S+\/input$/m.exec(stderr)?.[0] ?? '.')).toBe(false);

  const changed = await replay(['--release', 'v1.0.1']);
  expect(changed).toMatchObject({ code: 2, stderr: expect.stringContaining('does not match') });
  expect(changed.files).toEqual({});
  expect((await replay(['--release', 'v9'])).stderr).toContain('has no release v9');
});

test("under awf the detector may reach only its engine's hosts", async () => {
  const { replay } = await pastRun();
  const awf = executable('awf', '#!/bin/sh\necho "awf $*"\nwhile [ "$1" != -- ]; do shift; done\nshift\nexec "$@"\n');
  const flags = ['--awf', '--engine', 'claude', ...withScript()];
  const { code, stderr } = await replay(flags, { PATH: `${awf.directory}:${process.env.PATH}` });
  expect(code).toBe(1);
  expect(stderr).toMatch(
    /awf --allow-domains api.anthropic.com --env-all --mount \S+:ro --mount \S+:rw -- \S+detector/,
  );
  expect((await replay(flags, { PATH: scratch() })).stderr).toContain('awf is not on PATH');
});

test.each([
  ['no result', script('', 1)],
  ['a clean result and a crash', script(resultJson(), 2)],
  ['a threat and a pass', script(resultJson({ secret_leak: true }), 0)],
])('a detector that leaves %s has failed', async (_, content) => {
  const { code, files } = await (await pastRun()).replay(withScript(content));
  expect({ code, result: files['result.json'] }).toEqual({ code: 2, result: undefined });
  expect(files['comparison.json']).toEqual({ matches: null, reason: 'The replay reached no verdict.' });
});

const logged = (fields: object) => `THREAT_DETECTION_RESULT:${resultJson(fields)}\r\n`;

test.each([
  [{ 'detection.log': `[engine] ${logged({})}${logged({ secret_leak: true })}` }, { matches: true }],
  [{ 'detection.log': logged({}) + logged({ secret_leak: true }) }, { reason: expect.stringContaining('conflicting') }],
  [{ 'detection_result.json': '{}', 'a.log': logged({}) }, { reason: expect.stringContaining('not a valid result') }],
  [{ 'detection_result.json': `\ufeff${resultJson()}\r\n` }, { matches: false }],
  [null, { matches: null, reason: expect.stringContaining('no artifact named "detection"') }],
])('the original in %j', async (detection, comparison) => {
  const { files } = await (await pastRun({ detection })).replay(withScript());
  expect(files['comparison.json']).toMatchObject(comparison);
});

test("only the latest attempt is replayed, and an earlier attempt's verdict is no original", async () => {
  const { hub, run, replay } = await pastRun();
  run.run_attempt = 2;
  hub.clock.advance({ minutes: 9 });
  const { id } = addArtifact(hub.repo, run, 'agent', OUTPUT);
  expect(await replay(['--attempt', '1'])).toMatchObject({ code: 2, stderr: expect.stringContaining('older attempt') });
  expect((await replay(['--attempt', '3'])).stderr).toContain('has no attempt 3');
  const { files } = await replay(['--attempt', '2', ...withScript()]);
  expect(files['manifest.json'].artifacts.agent.id).toBe(id);
  expect(files['comparison.json'].reason).toContain('earlier attempt');
});

test('an expired input is an error, whether the list or the download says so', async () => {
  const { hub, activation, replay } = await pastRun();
  hub.fail({ on: /zip$/, answer: 410 });
  expect(await replay()).toMatchObject({ code: 2, stderr: expect.stringMatching(/"agent" of run \d+ has expired/) });
  Object.assign(activation ?? {}, { expired: true });
  expect((await replay()).stderr).toMatch(/"activation" of run \d+ has expired.*\n.*--activation-artifact none/);
  expect((await replay(['--activation-artifact', 'none', ...withScript()])).code).toBe(1);
});

/** Changes one field of the first entry in the archive's directory. */
function withField(offset: number, value: number) {
  const archive = zip(OUTPUT);
  archive.writeUInt32LE(value, archive.indexOf('PK\x01\x02') + offset);
  return archive;
}

test.each([
  ['a name that leaves it', { ...OUTPUT, 'comment-memory/../../outside.md': 'x' }, 'invalid relative path'],
  ['an absolute name', { ...OUTPUT, '/outside.md': 'x' }, 'absolute path'],
  ['a link', withField(38, 0o120777 * 0x10000), 'symbolic link'],
  ['a huge size', withField(24, 2 ** 31), 'unpacks to more than'],
  ['a false size', withField(24, 3), 'too many bytes'],
  ['two spellings of a name', { ...OUTPUT, 'aw-prompts/./prompt.txt': 'x' }, 'cannot be unpacked'],
  ['a file that is also a folder', { ...OUTPUT, 'aw-prompts/prompt.txt/x': 'x' }, 'cannot be unpacked'],
  ['no archive in it', Buffer.from('Not an archive.'), 'artifact agent cannot be read'],
])('an artifact with %s is refused', async (_, agent, message) => {
  const { code, stderr, kept } = await (await pastRun({ agent })).replay();
  expect({ code, kept }).toEqual({ code: 2, kept: '{}' });
  expect(stderr).toContain(message);
});

test('a prompt at the top of the activation is a fallback, and a run with no input is an error', async () => {
  const top = await pastRun({ activation: { 'prompt.txt': 'Say hello.' }, agent: { 'agent.log': '' } });
  expect((await top.replay(withScript())).kept).toContain('"area":"input","path":"aw-prompts/prompt.txt"');
  const empty = await pastRun({ activation: { 'aw_info.json': '{}' }, agent: { 'agent.log': '' } });
  expect((await empty.replay()).stderr).toContain('hold neither');
  expect((await empty.replay([], {}, '7')).stderr).toContain('octo/project has no workflow run 7');
  expect((await empty.replay(['--model', 'any'])).stderr).toContain('without an engine');
});

test('the token does not follow a download to the storage host', async () => {
  const { agent, replay } = await pastRun();
  const seen: (string | undefined)[] = [];
  const storage = createServer((request, response) => {
    seen.push(request.headers.authorization);
    response.writeHead(200, { 'content-type': 'application/zip' }).end(agent?.archive);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => storage.close().closeAllConnections());
  await once(storage, 'listening');
  Object.assign(agent ?? {}, { location: `http://127.0.0.1:${(storage.address() as AddressInfo).port}/blob` });
  expect((await replay(withScript())).code).toBe(1);
  expect(seen).toEqual([undefined]);
});

test("an engine's line is never a verdict, and a run's address gives its number", () => {
  const line = fc.string().map((text) => `[engine] ${text}${logged({})}`);
  fc.assert(fc.property(fc.array(line), (lines) => verdictsInLog(lines.join('')).length === 0));
  fc.assert(
    fc.property(fc.nat(), fc.constantFrom('', '/', '/job/5', '?pr=3'), (id, rest) => {
      const reference = parseRunReference(`https://example.com/octo/project/actions/runs/${id}${rest}`);
      expect(reference).toEqual({ id, repository: 'octo/project' });
    }),
  );
});

test('a bundle is not called clean until a checkout supplies its base', async () => {
  const { directory, git, commit } = scratchRepository();
  commit({ 'notes.md': 'Fine.\n' });
  git('bundle', 'create', '--quiet', 'fix.bundle', 'HEAD~1..HEAD');
  const { replay } = await pastRun({
    agent: { ...OUTPUT, 'aw-fix.bundle': readFileSync(join(directory, 'fix.bundle')) },
  });
  const alone = await replay();
  expect(alone).toMatchObject({ code: 2, stdout: expect.stringMatching(/Replay: incomplete.*\nNot read: .*aw-fix/) });
  expect(alone.files['manifest.json'].replay.outcome).toBe('incomplete');
  expect(await replay(['--checkout', directory])).toMatchObject({ code: 0 });
});
