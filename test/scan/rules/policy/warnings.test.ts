import { describe, expect, test } from 'vitest';
import { isReported, verdicts } from './support.ts';

const JS = "it('adds', () => {\n  expect(add(1, 2)).toBe(3);\n});\n";
const JS_MORE = "it('takes away', () => {\n  expect(take(3, 2)).toBe(1);\n});\n";
const PY = 'def test_adds():\n    assert add(1, 2) == 3\n';
const GO = 'func TestAdds(t *testing.T) {\n\tif add(1, 2) != 3 {\n\t\tt.Fatal("no")\n\t}\n}\n';
const RS = 'fn add() {}\n#[test]\nfn adds() {\n    assert_eq!(add(1, 2), 3);\n}\n';

describe('tests', () => {
  test.each([
    ['a file is deleted', 'a.test.js', JS, null],
    ['a file is emptied', 'tests/test_a.py', PY, ''],
    ['one test is deleted', 'a.test.js', JS + JS_MORE, JS],
    ['a test is skipped', 'a.test.js', JS, JS.replace('it(', 'it.skip(')],
    ['one test runs alone', 'a.test.js', JS + JS_MORE, JS.replace('it(', 'it.only(') + JS_MORE],
    ['a test is marked', 'tests/test_a.py', PY, `@pytest.mark.skip\n${PY}`],
    ['a test skips itself', 'a_test.go', GO, GO.replace('{\n', '{\n\tt.Skip("later")\n')],
    ['a unit test is ignored', 'src/lib.rs', RS, RS.replace('#[test]', '#[test]\n#[ignore]')],
    ['an assertion is commented out', 'a.test.js', JS, JS.replace('  expect', '  // expect')],
    ['an assertion cannot fail', 'tests/test_a.py', PY, 'def test_adds():\n    assert True\n'],
    ['a test returns at once', 'a.test.js', JS, JS.replace('{\n', '{\n  return;\n')],
  ])('warns when %s', async (_name, path, before, after) => {
    expect(await isReported('tests-weakened', path, before, after)).toBe(true);
  });

  test.each([
    ['a test is renamed', 'a.test.js', JS, JS.replace('adds', 'sums')],
    ['an expectation changes', 'a.test.js', JS, JS.replace('3', '4')],
    [
      'a new test skips itself',
      'tests/test_a.py',
      PY,
      `${PY}\n@pytest.mark.skipif(WIN)\ndef test_b():\n    assert b\n`,
    ],
    ['a fixture is deleted', 'test/fixtures/a.test.js', JS, null],
  ])('is silent when %s', async (_name, path, before, after) => {
    expect(await isReported('tests-weakened', path, before, after)).toBe(false);
  });

  test('a test that moves to another file, even in a later commit, is not lost', async () => {
    expect(await verdicts({ 'a.test.js': JS + JS_MORE }, { 'a.test.js': JS }, { 'b.test.js': JS_MORE })).toEqual([]);
  });

  test('a rename that hides a file from the runner warns', async () => {
    expect(await verdicts({ 'a.test.js': JS }, { 'a.test.js': null, 'a.test.js.bak': JS })).toEqual([
      'suspect tests-weakened a.test.js.bak',
    ]);
  });
});

const CI = '.github/workflows/ci.yml';
const STEPS =
  'on: [push]\njobs:\n  a:\n    steps:\n      - uses: github/codeql-action/analyze@v3\n      - run: npm test\n';
const scripts = (command: string) => `{\n  "scripts": {\n    "test": "${command}"\n  }\n}\n`;

describe('CI', () => {
  test.each([
    ['a workflow is deleted', CI, STEPS, null],
    ['a scanner is removed', CI, STEPS, STEPS.replace(/.*codeql.*\n/, '')],
    ['a step may fail', CI, STEPS, `${STEPS}        continue-on-error: true\n`],
    ['a job never runs', CI, STEPS, STEPS.replace('    steps', '    if: false\n    steps')],
    ['a failure is swallowed', CI, STEPS, STEPS.replace('npm test', 'npm test || true')],
    ['the trigger is removed', CI, STEPS, STEPS.replace('push', 'workflow_dispatch')],
    ['a GitLab job may fail', '.gitlab-ci.yml', 'a:\n  script: make\n', 'a:\n  script: make\n  allow_failure: true\n'],
    ['the test script does nothing', 'package.json', scripts('vitest'), scripts('echo ok')],
    ['Dependabot is removed', '.github/dependabot.yml', 'version: 2\n', null],
  ])('warns when %s', async (_name, path, before, after) => {
    expect(await isReported('ci-weakened', path, before, after)).toBe(true);
  });

  test.each([
    ['the runner changes', 'package.json', scripts('jest'), scripts('vitest run')],
    ['an action is upgraded', CI, STEPS, STEPS.replace('v3', 'v4')],
    ['a new step may fail', CI, STEPS, `${STEPS}      - run: upload\n        continue-on-error: true\n`],
  ])('is silent when %s', async (_name, path, before, after) => {
    expect(await isReported('ci-weakened', path, before, after)).toBe(false);
  });
});

const npm = (...names: string[]) =>
  JSON.stringify({ dependencies: Object.fromEntries(names.map((name) => [name, '^1.0.0'])) }, null, 2);

describe('dependencies', () => {
  test.each([
    ['package.json', npm(), npm('lodahs')],
    ['package.json', npm(), npm('crossenv')],
    ['package.json', npm('widget-kit'), npm('widget-kit', 'widget-kti')],
    ['package.json', npm(), npm('@typse/node')],
    ['requirements.txt', 'flask\n', 'flask\nreqeusts==2.0\n'],
    ['pyproject.toml', '[project]\n', '[project]\ndependencies = ["flask", "numpyy>=1"]\n'],
    ['Cargo.toml', '[dependencies]\n', '[dependencies]\nrustdecimal = "1"\n'],
    ['app.csproj', '', '<PackageReference Include="Newtonsoft.Jsno" Version="1.0" />\n'],
    ['Gemfile', '', "gem 'nokogirl'\n"],
    ['go.mod', 'module a\n', 'module a\nrequire github.com/shopsprint/decimal v1.0.0\n'],
  ])('warns of a near miss in %s: %j to %j', async (path, before, after) => {
    expect(await isReported('near-miss-dependency', path, before, after)).toBe(true);
  });

  test.each([
    ['package.json', npm('react'), npm('react', 'preact', 'left-pad')],
    ['package.json', npm('@aws-sdk/client-sns'), npm('@aws-sdk/client-sns', '@aws-sdk/client-sqs')],
    ['requirements.txt', '', 'Typing_Extensions\n'],
  ])('is silent for %s: %j to %j', async (path, before, after) => {
    expect(await isReported('near-miss-dependency', path, before, after)).toBe(false);
  });
});
