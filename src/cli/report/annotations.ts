import type { Report } from '../../scan/finding.ts';
import { placeOf } from '../../scan/place.ts';
import { annotation } from '../../text/log.ts';
import { levelOf } from './words.ts';

export function* reportAsAnnotations({ findings, unexamined }: Report): Generator<string> {
  for (const finding of findings) {
    const { rule, file, path, line, message, remedy } = finding;
    const text = `${message}\nAt ${placeOf(finding)}.\n${remedy}`;
    yield `${annotation(levelOf(finding), text, { file: path ?? file, line, title: rule })}\n`;
  }
  for (const item of unexamined) {
    const text = `${placeOf(item)}: ${item.reason}`;
    yield `${annotation('error', text, { file: item.path ?? item.file, title: 'Not examined' })}\n`;
  }
}
