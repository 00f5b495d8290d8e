import fc from 'fast-check';
import { expect, test } from 'vitest';
import { packageChanges } from '../../src/engine/lock-changes.ts';
import { readLockFile } from '../../src/engine/lock-files.ts';

/** Each writes one package from a host, with a checksum. */
const FORMATS: Record<string, (version: string, host: string, sum: string) => string> = {
  'package-lock.json': (version, host, integrity) =>
    JSON.stringify({
      packages: {
        '': {},
        'node_modules/a/node_modules/pad': { version, resolved: `${host}/pad/-/pad-${version}.tgz`, integrity },
      },
    }),
  'npm-shrinkwrap.json': (version, host, integrity) =>
    JSON.stringify({ dependencies: { pad: { version, resolved: `${host}/pad/-/pad-${version}.tgz`, integrity } } }),
  'pnpm-lock.yaml': (version, host, sum) =>
    `packages:\n  pad@${version}:\n    resolution: {integrity: ${sum}, tarball: "${host}"}\n`,
  'yarn.lock': (version, host, sum) =>
    `# yarn lockfile v1\n\n"pad@^1", "pad@^1.0":\n  version "${version}"\n  resolved "${host}/pad/-/pad-${version}.tgz"\n  integrity ${sum}\n  dependencies:\n    "@a/b" "^1"\n`,
  'berry/yarn.lock': (version, host, sum) =>
    `# Generated\n__metadata:\n  version: 8\n\n"pad@npm:^1":\n  version: ${version}\n  resolution: "pad@${host}"\n  checksum: ${sum}\n`,
  'bun.lock': (version, host, sum) =>
    `{\n  "packages": {\n    "pad": ["pad@${version}", "${host}", {}, "${sum}"],\n  },\n}\n`,
  'Cargo.lock': (version, host, sum) =>
    `[[package]]\nname = "pad"\nversion = "${version}"\nsource = "${host}"\nchecksum = "${sum}"\n`,
  'uv.lock': (version, host, sum) =>
    `[[package]]\nname = "pad"\nversion = "${version}"\nsource = { registry = "https://pypi.org/simple" }\nwheels = [{ url = "${host}/pad.whl", hash = "${sum}" }]\n`,
  'composer.lock': (version, url, reference) =>
    JSON.stringify({ packages: [{ name: 'pad', version, source: { url, reference } }] }),
  'Pipfile.lock': (version, index, sum) => JSON.stringify({ default: { pad: { version, index, hashes: [sum] } } }),
  'pubspec.lock': (version, host, sum) =>
    `packages:\n  pad:\n    version: "${version}"\n    description:\n      url: "${host}"\n      sha256: ${sum}\n`,
};

const [HOST, OTHER] = ['https://one.example.com', 'https://two.example.com'];
const changes = (path: string, before: string, after: string) =>
  packageChanges(readLockFile(path, before) ?? [], readLockFile(path, after) ?? []);

test.each(Object.entries(FORMATS))('%s gives added, removed, updated and re-sourced packages', (path, write) => {
  const before = write('1.0.0', HOST, 'abc');
  expect(changes(path, '', before)).toEqual([expect.stringMatching(/^added pad 1\.0\.0 from .*one\.example/)]);
  expect(changes(path, before, '')).toEqual(['removed pad 1.0.0']);
  expect(changes(path, before, write('1.1.0', HOST, 'def'))).toEqual(['updated pad 1.0.0 to 1.1.0']);
  expect(changes(path, before, write('1.0.0', OTHER, 'abc'))).toEqual([
    expect.stringMatching(/^re-sourced pad .*one\..* to .*two\./),
  ]);
  expect(changes(path, before, write('1.0.0', HOST, 'def'))).toEqual(['re-sourced pad 1.0.0: its checksum differs']);
  expect(readLockFile(path, before.replaceAll('\n', '\r\n'))).toEqual(readLockFile(path, before));
});

test('Bundler and Go are read too', () => {
  const gems = (remote: string) =>
    `GEM\r\n  remote: ${remote}\r\n  specs:\r\n    pad (1.0)\r\n      dep (>= 1)\r\n\r\nDEPENDENCIES\r\n  pad\r\n`;
  expect(changes('Gemfile.lock', gems('https://rubygems.org/'), gems(OTHER))).toEqual([
    `re-sourced pad 1.0 from the usual registry to ${OTHER}`,
  ]);
  expect(changes('go.sum', 'example.com/pad v1.0.0 h1:abc=\n', 'example.com/pad v1.1.0 h1:def=\n')).toEqual([
    'updated example.com/pad v1.0.0 to v1.1.0',
  ]);
});

test("another package's tarball on the usual registry, and a new install script, are named", () => {
  const lock = (name: string, more = {}) =>
    JSON.stringify({
      packages: {
        'node_modules/pad': {
          version: '1.0.0',
          resolved: `https://registry.npmjs.org/${name}/-/${name}-1.0.0.tgz`,
          ...more,
        },
      },
    });
  expect(changes('package-lock.json', lock('pad'), lock('pod'))).toEqual([
    expect.stringContaining('to https://registry.npmjs.org/pod/'),
  ]);
  expect(changes('package-lock.json', lock('pad'), lock('pad', { name: 'pod' }))[0]).toContain('registry to pod');
  expect(changes('package-lock.json', lock('pad'), lock('pad', { hasInstallScript: true }))).toEqual([
    'changed pad 1.0.0, with a new install script',
  ]);
});

test('no text makes a reader throw, and a file does not differ from itself', () => {
  const cut = fc
    .tuple(fc.constantFrom(...Object.values(FORMATS)), fc.nat(200))
    .map(([write, at]) => write('1', HOST, 'a').slice(0, at));
  fc.assert(
    fc.property(
      fc.constantFrom(...Object.keys(FORMATS), 'go.sum', 'Gemfile.lock'),
      fc.oneof(fc.json(), fc.string(), cut),
      (path, text) => {
        expect(changes(path, text, text)).toEqual([]);
      },
    ),
    { numRuns: 300 },
  );
});
