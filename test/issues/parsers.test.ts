import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadLabels } from '../../src/config/labels.ts';
import { parseSettings } from '../../src/config/schema.ts';
import { searchWords } from '../../src/issues/analyze/candidates.ts';
import { rank } from '../../src/issues/analyze/similarity.ts';
import { commandIn } from '../../src/issues/command.ts';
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

test.each([
  ['/assistant again', { name: 'again' }],
  ['\n /Assistant  MUTE \r\nbecause', { name: 'mute' }],
  ['/assistant duplicate 12', { name: 'duplicate', original: 12 }],
  ['/assistant ask\nWhy?', { name: 'ask' }],
  ['/assistant ask ', undefined],
  ['/assistant again please', undefined],
  ['/assistant duplicate other/repo#1', undefined],
  ['> /assistant mute', undefined],
  ['Try\n/assistant mute', undefined],
])('the command in %j', (body, command) => {
  expect(commandIn(body, { isMaintainer: true, isReporter: false })).toEqual(command);
});

test('a reporter has two commands, and a bystander none', () => {
  const names = fc.constantFrom('again', 'not-duplicate', 'mute', 'unmute', 'waiting', 'ask why', 'duplicate #1');
  fc.assert(
    fc.property(names, fc.string(), fc.boolean(), (name, rest, isReporter) => {
      const command = commandIn(`/assistant ${name}\n${rest}`, { isMaintainer: false, isReporter });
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
