import fc from 'fast-check';
import { expect, test } from 'vitest';
import { boundedResult, formatResult, parseResult } from '../../src/detect/result.ts';
import { parseGoFlags } from '../../src/threat-detect/go-flags.ts';
import { formatDuration, parseDuration, parseInteger } from '../../src/threat-detect/go-values.ts';
import { Log } from '../../src/threat-detect/log.ts';
import { fullResultPath } from '../../src/threat-detect/result-files.ts';
import { statusIn } from '../../src/threat-detect/status.ts';

test('durations are read as Go reads them', () => {
  const valid = { '0': 0, '5m': 300_000, '1h2m3.5s': 3_723_500, '.5s': 500, '+1500us': 1.5, '-1s': -1000 };
  for (const [text, milliseconds] of Object.entries(valid)) expect(parseDuration(text)).toBe(milliseconds);
  for (const text of ['', '5', '5 m', '5M', '1d', 's', '1s2', '--1s', '3000000h'])
    expect(parseDuration(text)).toBeUndefined();
  expect([300_000, 1500, 3_600_000, 20].map(formatDuration)).toEqual(['5m0s', '1.5s', '1h0m0s', '20ms']);
  fc.assert(fc.property(fc.nat(), (value) => Math.abs(Number(parseDuration(formatDuration(value))) - value) < 0.001));
});

test('integers are read as Go reads them', () => {
  for (const text of ['16', '+16', '0x10', '0o20', '020', '0b10000', '1_6']) expect(parseInteger(text)).toBe(16);
  for (const text of ['', '1.0', '1e3', '09', '_1', '1__6', ' 1', '0x']) expect(parseInteger(text)).toBeUndefined();
});

test('every spelling gives any value, the last repeat wins, and an operand ends the flags', () => {
  const spelling = fc.tuple(fc.constantFrom('-', '--'), fc.boolean(), fc.string());
  fc.assert(
    fc.property(fc.array(spelling, { minLength: 1 }), (given) => {
      const args = given.flatMap(([dashes, joined, value]) =>
        joined ? [`${dashes}x=${value}`] : [`${dashes}x`, value],
      );
      expect(parseGoFlags({ x: { type: 'string', help: '' } }, [...args, 'dir', '-x'])).toEqual({
        values: { x: given.at(-1)?.[2] },
        operands: ['dir', '-x'],
        help: false,
      });
    }),
  );
});

test('the full result is named after the result', () => {
  const paths = ['/d/a.b.json', '/d/.res', '/d.e/r', '/dev/stdout'];
  expect(paths.map(fullResultPath)).toEqual(['/d/a.b_full.json', '/d/.res_full', '/d.e/r_full', undefined]);
});

test('whatever is written as a result reads back the same', () => {
  const text = fc
    .tuple(fc.string({ unit: 'binary' }), fc.nat(2100))
    .map(([start, size]) => `x${start}${'😀'.repeat(size)}`);
  const verdict = fc.record({
    prompt_injection: fc.boolean(),
    secret_leak: fc.boolean(),
    malicious_patch: fc.boolean(),
  });
  const warnings = fc.array(fc.record({ field: text, code: text, message: text }), { maxLength: 2 });
  const reasons = fc.array(text, { maxLength: 25, size: 'max' });
  fc.assert(
    fc.property(verdict, reasons, warnings, (...parts) => {
      expect(parseResult(formatResult(boundedResult(...parts)))).toEqual(boundedResult(...parts));
    }),
    { numRuns: 25 },
  );
});

test('no text can add a line, a workflow command or a status to the log', () => {
  const pieces = fc.constantFrom('\n', '\r', '::error::', '##[', ' ', 'THREAT_DETECTION_STATUS: reason=x exit=0', 'a');
  fc.assert(
    fc.property(fc.array(pieces), fc.constantFrom('line', 'note', 'engine'), (parts, method) => {
      let written = '';
      new Log({ write: (chunk) => (written += chunk) })[method](parts.join(''));
      expect(written).toMatch(/^[^\r\n]*\n$/);
      expect(written).not.toMatch(/^\s*::|##\[/);
      expect(statusIn(written)).toBeUndefined();
    }),
  );
});
