import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadLabels } from '../../src/config/labels.ts';
import { parseSettings } from '../../src/config/schema.ts';
import { searchWords } from '../../src/issues/analyze/candidates.ts';
import { rank } from '../../src/issues/analyze/similarity.ts';
import { asksToOptOut, commandIn } from '../../src/issues/command.ts';
import { formLabels, isOptedOut } from '../../src/issues/form.ts';
import { namesOf } from '../../src/issues/labels.ts';
import { resultAt, toJobOutput } from '../../src/issues/tasks.ts';
import { Boilerplate } from '../../src/issues/text/boilerplate.ts';
import { form, LABELS } from './samples.ts';

const { forms } = parseSettings('', 'config.toml');
const labelsIn = (text: string) => loadLabels(async () => text);
const awkward = fc.string({
  unit: fc.constantFrom('#', '[', ':', '\n', '\\', '"', ' ', 'OR', 'repo', 'word', '-', '\u2028', 'é', '('),
});

const ISSUES = 'https://example.com/octo/project/issues';

test.each([
  ['/assistant again', { name: 'again' }],
  ['\n /Assistant  MUTE \r\nbecause', { name: 'mute', remark: 'because' }],
  ['/assistant duplicate 12', { name: 'duplicate', original: 12 }],
  ['/assistant ask\nWhy?', { name: 'ask' }],
  ['/assistant ask ', undefined],
  ['/assistant again, please!', { name: 'again' }],
  ['`/assistant mute`', { name: 'mute' }],
  ['/assistant not-duplicate mine is new', { name: 'not-duplicate', remark: 'mine is new' }],
  ['/assistant duplicate of #1.', { name: 'duplicate', original: 1 }],
  ['/assistant duplicate Octo/project#1', { name: 'duplicate', original: 1 }],
  [`/assistant duplicate ${ISSUES}/1#issuecomment-5`, { name: 'duplicate', original: 1 }],
  ['/assistant duplicate https://example.com/other/repo/issues/1', undefined],
  ['/assistant duplicate #1 or #2', undefined],
  ['/assistant duplicate #1?', undefined],
  ['/assistant mute tomorrow', undefined],
  ['`/assistant mute` keeps the model away', undefined],
  ['`/assistant ask` answers questions', undefined],
  ['`/assistant not-duplicate` withdraws the notice', undefined],
  ['/assistants mute', undefined],
  ['/assistant duplicate other/repo#1', undefined],
  ['> /assistant mute', undefined],
  ['Try\n/assistant mute', undefined],
])('the command in %j', (body, command) => {
  expect(commandIn(body, `${ISSUES}/20`, { isMaintainer: true, isReporter: false })).toEqual(
    command && { remark: '', ...command },
  );
});

test.each([
  ['/assistant opt-out.', true],
  ['/assistant opt-out, please', true],
  ['`/assistant opt-out`', true],
  ['```\n/assistant opt-out\n```', true],
  ['**/assistant opt out**', true],
  ['Hello\r\n/assistant opt-out', true],
  ['> /assistant opt-out', false],
  ['What does /assistant opt-out do?', false],
])('%j opts out: %s', (body, optsOut) => {
  expect([asksToOptOut(body), isOptedOut(body, forms)]).toEqual([optsOut, optsOut]);
});

test('a reporter has two commands, and a bystander none', () => {
  const names = fc.constantFrom('again', 'not-duplicate', 'mute', 'unmute', 'waiting', 'ask why', 'duplicate #1');
  fc.assert(
    fc.property(names, fc.string(), fc.boolean(), (name, rest, isReporter) => {
      const command = commandIn(`/assistant ${name}\n${rest}`, `${ISSUES}/20`, { isMaintainer: false, isReporter });
      expect(command?.name).toBe(isReporter && ['again', 'not-duplicate'].includes(name) ? name : undefined);
    }),
  );
});

test('a form is read whatever its other fields hold and however its lines end', async () => {
  const labels = await labelsIn(LABELS);
  fc.assert(
    fc.property(awkward, fc.boolean(), fc.constantFrom('\n', '\r\n'), (text, optOut, ending) => {
      const body = form({ text, area: 'docs', optOut }).replaceAll('\n', ending);
      expect([isOptedOut(body, forms), namesOf(formLabels(body, forms, labels))]).toEqual([optOut, ['docs']]);
    }),
  );
});

test('a job output comes back unchanged and holds no workflow command', () => {
  fc.assert(
    fc.property(awkward, (reason) => {
      const output = toJobOutput([{ outcome: 'failed', reason }]);
      expect(output).not.toMatch(/::|##\[|[\n\u2028]/);
      expect(resultAt(output, 0)).toEqual({ outcome: 'failed', reason });
    }),
  );
});

test('no text puts a qualifier or an operator into a search', () => {
  fc.assert(
    fc.property(awkward, awkward, (title, body) => {
      expect(searchWords(title, body).join(' ')).toMatch(/^(?:[\p{Ll}_\d]+ ?){0,6}$/u);
    }),
  );
});

test.each([
  ['Crash when saving', ['Dark theme', 'Saving is slow', 'Saving a file ends in a crash']],
  ['保存するとクラッシュする', ['テーマを変更したい', '保存が遅い', 'ファイルの保存でクラッシュ']],
])('the closest issue to %j ranks first', (title, titles) => {
  const pool = titles.map((other, number) => ({ kind: 'issue' as const, number, title: other, body: '', labels: [] }));
  expect(rank({ title, body: '' }, pool, new Boilerplate([])).map(({ number }) => number)).toEqual([2, 1]);
});

test.each([
  ['[lifecycle]\nclose_after_days = 10', 'larger than remind_after_days'],
  ['[lifecycle]\nlock_closed_after_days = 5', 'at least reopen_after_release_days'],
  ['[forms]\narea_feild = "Part"', 'area_field'],
  ['[links]\nhosts = ["https://example.com"]', 'bare host name'],
  ['[engine]\nmax_per_day = 2.5', 'engine.max_per_day'],
])('the settings %j are refused', (text, message) => {
  expect(() => parseSettings(text, 'config.toml')).toThrow(message);
});

test.each([
  [LABELS.replace('"docs"', '"BUG"'), 'defined twice'],
  [LABELS.replace('ededed', '#ededed'), 'without the #'],
  [`${LABELS}owners = ["someone"]`, 'for the group area'],
])('a faulty label is named (%#)', async (text, message) => {
  await expect(labelsIn(text)).rejects.toThrow(message);
});
