import type { Examples } from './example.ts';

const CONFIG = '.github/sallyport/config.toml';
const CI = '.github/workflows/ci.yml';
const CHECKS = 'on: pull_request\njobs:\n  test:\n    steps:\n      - run: npm test';

export const policy: Examples = {
  'policy/denied-path': {
    in: 'billing/rates.txt',
    given: { [CONFIG]: '[policy]\ndeny = ["billing/"]' },
    found: 'Any text',
    passes: null,
  },
  'policy/path-not-allowed': {
    in: 'src/notes.txt',
    given: { [CONFIG]: '[policy]\nallow = ["docs/"]' },
    found: 'Any text',
    passes: null,
  },
  'policy/gate-loosened': {
    in: CONFIG,
    given: { [CONFIG]: '[policy]\ndeny = ["billing/"]' },
    found: '[policy]\ndeny = []',
    passes: '[policy]\ndeny = ["billing/", "auth/"]',
  },
  'policy/protected-path': {
    in: 'Dockerfile',
    warns: true,
    given: { Dockerfile: 'FROM node:22' },
    found: 'FROM node:22\nUSER root',
    passes: '# The build image\nFROM node:22',
  },
  'policy/tests-weakened': {
    in: 'sum.test.js',
    warns: true,
    given: { 'sum.test.js': "test('adds', () => expect(sum(1, 2)).toBe(3));" },
    found: "test.skip('adds', () => expect(sum(1, 2)).toBe(3));",
    passes: "test('adds', () => expect(sum(2, 2)).toBe(4));",
  },
  'policy/ci-weakened': {
    in: CI,
    warns: true,
    given: { [CI]: CHECKS },
    found: `${CHECKS} || true`,
    passes: `${CHECKS} -- --coverage`,
  },
  'policy/near-miss-dependency': { in: 'requirements.txt', warns: true, found: 'reqeusts', passes: 'requests' },
};
