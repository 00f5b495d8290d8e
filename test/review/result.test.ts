import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bounded, type Review, reviewSchema, stateOf } from '../../src/review/result.ts';
import { parseAnalysis } from '../../src/review/stages/artifact.ts';
import { packOpinion, unpackOpinion } from '../../src/review/stages/memory.ts';
import { jobsNamedLikeStatus } from '../../src/review/status-name.ts';
import { allRules } from '../../src/scan/catalog.ts';
import { UserError } from '../../src/text/errors.ts';
import { parseYaml } from '../../src/workflow/yaml.ts';

const finding = fc.record({
  rule: fc.constant('model/security'),
  category: fc.constant('review' as const),
  confidence: fc.oneof(
    { arbitrary: fc.constant('suspect' as const), weight: 99 },
    { arbitrary: fc.constant('certain' as const), weight: 1 },
  ),
  file: fc.constant('diff'),
  message: fc.oneof(fc.string(), fc.constant('long '.repeat(600))),
  remedy: fc.constant(''),
  fingerprint: fc.constant('0'.repeat(16)),
});
const findings = fc.array(finding, { maxLength: 150, size: 'max' });
const opinion = findings.map((list) => ({
  digest: 'a'.repeat(32),
  summaries: [],
  findings: list,
  unexamined: [],
  unlisted: 0,
}));
const reviewWith = (given: Partial<Review>): Review => ({
  files: { changed: 1, unshown: 0 },
  findings: [],
  unexamined: [],
  protectedFiles: [],
  unlisted: 0,
  ...given,
});

test('a review of any size fits the artifact and the marker, and keeps its state', () => {
  fc.assert(
    fc.property(findings, opinion, (byRules, byModel) => {
      const whole = reviewWith({ findings: byRules, opinion: byModel });
      const fitted = reviewSchema.parse(bounded(whole));
      const recalled = fitted.opinion && unpackOpinion(packOpinion(fitted.opinion) ?? '');
      expect(recalled).toBeDefined();
      expect(stateOf({ ...fitted, opinion: recalled })).toBe(stateOf(whole));
    }),
    { numRuns: 25 },
  );
});

test('arbitrary text is neither an analysis nor an opinion', () => {
  fc.assert(
    fc.property(fc.oneof(fc.json(), fc.base64String()), (text) => {
      expect(() => parseAnalysis(text)).toThrow(UserError);
      expect(unpackOpinion(text)).toBeUndefined();
    }),
  );
});

test.each([
  ['name: ASDD / Review', 1],
  ['name: "asdd\\u002freview"', 1],
  ['name: \u0430sdd/review', 1],
  ['<<: { name: asdd/review }', 1],
  [`name: \${{ format('{0}/{1}', 'asdd', 'review') }}`, 1],
  [`name: asdd/\${{ matrix.x }}, strategy: { matrix: { x: [review] } }`, 1],
  [`name: \${{ env.NOTHING }}asdd/review`, 1],
  [`name: \${{ matrix.os }}, strategy: { matrix: { os: [linux] } }`, 0],
  [`name: \${{ github.head_ref }}`, 1],
  [`name: \${{ github['REF_NAME'] }}`, 1],
  [`name: asdd/\${{ github.event.pull_request.title }}`, 1],
  [`name: \${{ fromJSON(toJSON(github)).head_ref || 'x' }}`, 1],
  [`name: \${{ needs.first.outputs.name }}`, 1],
  [`name: \${{ matrix.x }}, strategy: { matrix: { x: ["\${{ github.head_ref }}"] } }`, 1],
  [`name: Test \${{ github.head_ref }}`, 0],
  [`name: \${{ github.event_name }}`, 0],
  ['name: Wait for asdd/review', 0],
  ['steps: [{ name: asdd/review }]', 0],
])('a job with %s passes for the status %i times', (job, count) => {
  const workflow = parseYaml(`jobs:\n  a:\n    ${job.replace(', strategy', '\n    strategy')}\n`);
  expect(jobsNamedLikeStatus(workflow)).toHaveLength(count);
});

test('a job that is named from a computed matrix is only a suspect', () => {
  const job = 'name: ${{ matrix.name }}\n    strategy:\n      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}';
  expect(jobsNamedLikeStatus(parseYaml(`jobs:\n  a:\n    ${job}\n`))).toMatchObject([{ confidence: 'suspect' }]);
});

test('a finding of any rule fits the artifact', () => {
  const place = { confidence: 'certain', file: 'diff', fingerprint: '0'.repeat(16) } as const;
  for (const { id: rule, category, summary: message, remedy } of allRules()) {
    const review = reviewWith({ findings: [{ rule, category, message, remedy, ...place }] });
    expect(reviewSchema.safeParse(review).success, rule).toBe(true);
  }
});
