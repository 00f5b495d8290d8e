import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { ENGINE_NAMES } from '../../src/config/engine-names.ts';
import { loadLabels } from '../../src/config/labels.ts';
import { parseSettings } from '../../src/config/schema.ts';
import { ENGINES } from '../../src/engine/catalog.ts';
import { formLabels, isOptedOut } from '../../src/issues/form.ts';
import { filesFor } from '../../src/setup/files.ts';
import { ASSISTANT_PARTS, type Options } from '../../src/setup/flow.ts';
import type { Job, Workflow } from '../support/act/workflow.ts';
import { PUBLISHED } from './support.ts';

const flows = ['review', ...ASSISTANT_PARTS] as const;
const textOf = (options: Options, path: string) => filesFor(options).find((file) => file.path === path)?.content;
const writes = ({ permissions = {} }: Job) => Object.values(permissions).includes('write');
const secretsOf = (part: object) => [...JSON.stringify(part).matchAll(/secrets\.(\w+)/g)].map(([, name]) => name);

describe.each<Options>([
  { flows, engine: { name: 'anthropic' } },
  { flows, engine: { name: 'codex' }, action: PUBLISHED },
])('with $engine.name', (options) => {
  const workflows = filesFor(options)
    .filter(({ path }) => path.startsWith('.github/workflows/'))
    .map(({ path, content }) => ({ ...(parse(content) as Workflow), file: path.replace(/.*sallyport-|\.yml/g, '') }));
  const jobs = workflows.flatMap(({ file, jobs }) =>
    Object.entries(jobs).map(([id, job]) => ({ ...job, id: `${file}/${id}` })),
  );
  const steps = jobs.flatMap((job) => job.steps);
  const assistant = jobs.filter(({ id }) => !/^(?:intake|review|publish|.*-schedule)\//.test(id));
  const hasModel = ({ id }: { id: string }) => id.includes('/analyze');

  test('a workflow grants at most contents: read, never uses pull_request_target, and limits each job', () => {
    for (const { permissions, on } of workflows) {
      expect([{}, { contents: 'read' }]).toContainEqual(permissions);
      expect(on).not.toHaveProperty('pull_request_target');
    }
    expect(jobs.filter((job) => !job.permissions || !job['timeout-minutes'])).toEqual([]);
  });

  test('no job both writes and holds a secret, and one step of an analysis holds the one key', () => {
    expect(jobs.filter((job) => writes(job) && secretsOf(job).length > 0)).toEqual([]);
    for (const job of jobs.filter(hasModel)) {
      expect([job.environment, secretsOf(job)]).toEqual([
        { name: 'sallyport', deployment: false },
        [ENGINES[options.engine?.name ?? 'claude'].keyVariables[0]],
      ]);
    }
    expect(jobs.filter((job) => !hasModel(job) && !job.id.endsWith('/export')).flatMap(secretsOf)).toEqual([]);
  });

  test('of the review and the triage, only these jobs write', () => {
    const ours = jobs.filter(({ id }) => /^(?:intake|review|publish|issues|discussions)\//.test(id));
    expect(ours.filter(writes).map(({ id }) => id)).toEqual([
      'publish/publish',
      'issues/event',
      'issues/apply',
      'discussions/apply',
    ]);
  });

  test('no script holds an expression, and no command line holds text of an event', () => {
    expect(steps.filter(({ run }) => run?.includes('${{'))).toEqual([]);
    expect(steps.filter((step) => /github\.event\b/.test(String(step.with?.command)))).toEqual([]);
  });

  test('it pins every remote action, and checks out only the default branch, without credentials', () => {
    expect(steps.filter(({ uses }) => uses && !/^\.\/|@[\da-f]{40}$/.test(uses))).toEqual([]);
    for (const step of steps.filter(({ uses }) => uses?.startsWith('actions/checkout'))) {
      expect([undefined, '${{ github.event.repository.default_branch }}']).toContain(step.with?.ref);
      expect(step.with?.['persist-credentials']).toBe(false);
    }
  });

  test("the assistant's jobs start with Harden-Runner and its check, or run on the firewall", () => {
    for (const { steps } of assistant.filter((job) => job['runs-on'] !== 'ubuntu-24.04-firewall')) {
      expect(steps[0].with).toMatchObject({ 'egress-policy': 'block', 'disable-sudo-and-containers': true });
      expect(steps[1].run).toContain('systemctl is-active');
    }
    for (const { steps } of assistant.filter(writes)) {
      expect(steps[0].with?.['allowed-endpoints']).toBe('api.github.com:443 github.com:443');
    }
  });

  test("the assistant's analysis probes the network before it installs anything or holds the key", () => {
    for (const { steps } of assistant.filter(hasModel)) {
      const guarded = steps.slice(0, steps.findIndex((step) => String(step.with?.command).startsWith('probe')) + 1);
      expect(guarded.length).toBeGreaterThan(0);
      expect(JSON.stringify(guarded)).not.toMatch(/secrets\.|npm ci/);
    }
  });
});

test.each(ENGINE_NAMES)('the firewall policy and the notice follow the engine %s', (name) => {
  const options = { flows, engine: { name } };
  const { hosts, vendor, package: cli } = ENGINES[name];
  const registry = cli ? ['registry.npmjs.org', 'tuf-repo-cdn.sigstore.dev'] : [];
  expect(parse(textOf(options, '.github/egress-firewall.yaml') ?? '')).toEqual({
    mode: 'enforce',
    allow: [...new Set(['api.github.com', 'github.com', ...registry, ...hosts])],
  });
  expect(textOf(options, 'SUPPORT.md')).toContain(vendor);
});

test('without an engine nothing names a key or an AI', () => {
  const texts = filesFor({ flows }).filter(({ path }) => /workflows|ISSUE_TEMPLATE|SUPPORT/.test(path));
  expect(texts.map(({ content }) => content).join()).not.toMatch(/_API_KEY|An AI/);
});

test('the starter labels, forms and settings fit the assistant', async () => {
  const options: Options = { flows, engine: { name: 'anthropic' } };
  const labels = await loadLabels(async (path) => textOf(options, path));
  const { forms, labels: lifecycle } = parseSettings('', '');
  const names = labels.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(Object.values(lifecycle)));
  for (const file of ['bug', 'feature']) {
    const form = parse(textOf(options, `.github/ISSUE_TEMPLATE/${file}.yml`) ?? '');
    const [area, optOut] = form.body.slice(-2).map((field: { attributes: object }) => field.attributes);
    const body = `### ${area.label}\n\n${area.options.join(', ')}\n\n### ${optOut.label}\n\n- [x] ${optOut.options[0].label}`;
    expect(names).toEqual(expect.arrayContaining(form.labels));
    expect(formLabels(body, forms, labels)).toEqual(labels.filter(({ group }) => group === 'area'));
    expect(isOptedOut(body, forms)).toBe(true);
  }
});
