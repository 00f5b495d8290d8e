// Text that a reviewer sees differently from the machine.
import { isAscii } from 'node:buffer';
import type { FileChange } from '../../../git/change.ts';
import type { Confidence } from '../../finding.ts';
import type { ChangeMatch, Rule } from '../../rule.ts';
import { AGENT_INSTRUCTIONS, isCodeFile, languageOf, TEST_PATH } from './file-kind.ts';
import { matchesOf } from './patterns.ts';
import { PATCH } from './rules.ts';
import { textBefore } from './sides.ts';

const BLOCK = 4096;
const LINE_REACH = 2000;

/** In UTF-8 read as Latin-1: direction and zero-width marks, fillers, tags, selectors, and Greek or Cyrillic beside Latin. */
const TELLTALE =
  /\xe2(?:\x80[\x8b-\x8d\xaa-\xae]|\x81[\xa0-\xa9])|\xe3\x85\xa4|\xef\xbe\xa0|\xe1\x85[\x9f\xa0]|\xf3\xa0|\xef\xb8[\x80-\x8f]\xef\xb8|[\xce-\xd1][\x80-\xbf](?:[A-Za-z]|(?<=[A-Za-z]..))/g;

const DIRECTION_MARK = /[\u202a-\u202e\u2066-\u2069]/;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
const FLAG_EMOJI = /\u{1f3f4}[\u{e0061}-\u{e007a}\u{e0030}-\u{e0039}]{2,7}\u{e007f}/gu;
const INVISIBLE_RUN = /(?:[\u200b-\u200d\u2060-\u2064\ufeff\u3164\uffa0]|[\ufe00-\ufe0f]|[\u{e0000}-\u{e01ef}]){8}/u;
const INVISIBLE_IN_NAME = /[\u3164\uffa0\u115f\u1160]|\w[\u200b-\u200d\u2060]+[\w (=]/;
const STRING_OR_COMMENT =
  /"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.)*'?|`[^`]*`?|(?:\/\/|\/\*|#|^\s*\*).*|\/[^/\s]+\/|>[^<>]+</g;
/** Letters of Cyrillic and Greek that pass for Latin ones. Greek that mathematics uses, such as α and ν, is left out. */
const LOOKALIKE = 'аеорсухіјѕһԁԛԝАВЕКМНОРСТХІЈЅοΑΒΕΖΗΙΚΜΝΟΡΤΥΧ';
const MIXED_NAME = new RegExp(
  `(?<![\\p{L}\\\\])(?=[\\w${LOOKALIKE}]{0,60}[A-Za-z]{2})\\w{0,60}[${LOOKALIKE}][\\w${LOOKALIKE}]{0,60}(?!\\p{L})`,
  'u',
);

type Verdict = [Rule, Confidence] | undefined;

function count(line: string, pattern: RegExp): number {
  return line.match(pattern)?.length ?? 0;
}

function direction(line: string): Verdict {
  if (!DIRECTION_MARK.test(line)) return undefined;
  const overridesLatin = /\u202e[^\u202c\u0590-\u08ff]{0,80}[A-Za-z]{2}/.test(line);
  if (RIGHT_TO_LEFT.test(line) && !overridesLatin) return undefined;
  // Marks that stand alone in quotes or in a character class are the subject of the code, not a disguise for it.
  const rest = line.replace(/(["'`])[\u202a-\u202e\u2066-\u2069]+\1|\[[^\]\s\w]{1,40}\]/g, '');
  const unclosed =
    count(rest, /[\u202b\u202e]/g) > count(rest, /\u202c/g) || count(rest, /[\u2066-\u2068]/g) > count(rest, /\u2069/g);
  return [PATCH.directionMarks, unclosed || /\u202e/.test(rest) ? 'certain' : 'suspect'];
}

function readsAsCode(code: string): boolean {
  return /[=(){};]/.test(code) && !/(?:\p{L}+ ){4}/u.test(code);
}

/** A pattern with letter classes takes milliseconds to compile, so it waits for a letter of Greek or Cyrillic. */
function mixesAlphabets(text: string): boolean {
  return /[\u0391-\u051d]/.test(text) && MIXED_NAME.test(text);
}

function judgeLine(line: string, path: string): Verdict {
  const shown = line.replace(FLAG_EMOJI, '');
  if (AGENT_INSTRUCTIONS.test(path)) {
    const hides =
      count(shown, /[\u200b\u2060-\u2064]|(?<=[ -~])[\u200c\u200d]|[\u{e0000}-\u{e007f}]/gu) >= 3 ||
      INVISIBLE_RUN.test(shown);
    return hides ? [PATCH.invisibleText, 'certain'] : direction(line);
  }
  const isCode = isCodeFile(path);
  if (INVISIBLE_RUN.test(shown)) return [PATCH.invisibleText, isCode ? 'certain' : 'suspect'];
  if (!isCode) return direction(line) && /\u202e/.test(line) ? [PATCH.directionMarks, 'suspect'] : undefined;
  const code = line.replace(STRING_OR_COMMENT, ' ');
  if (INVISIBLE_IN_NAME.test(code) && readsAsCode(code)) return [PATCH.invisibleText, 'certain'];
  if (mixesAlphabets(code) && readsAsCode(code)) return [PATCH.lookalikeName, 'certain'];
  const host = /:\/\/([^\s/"']+)/.exec(line)?.[1];
  return host && mixesAlphabets(host) ? [PATCH.lookalikeName, 'certain'] : direction(line);
}

function lineBounds(bytes: Buffer, offset: number): [number, number] {
  const from = Math.max(0, offset - LINE_REACH);
  const end = bytes.subarray(offset, offset + LINE_REACH).indexOf('\n');
  return [from + bytes.subarray(from, offset).lastIndexOf('\n') + 1, offset + (end < 0 ? LINE_REACH : end)];
}

/** Drops the matches whose lines were there before, whatever their indentation. */
function onlyNew(matches: ChangeMatch[], change: FileChange): ChangeMatch[] {
  if (matches.length === 0 || change.status === 'added') return matches;
  const old = new Set(
    textBefore(change)
      .split('\n')
      .map((line) => line.trim()),
  );
  return matches.filter(({ evidence = '' }) => !old.has(evidence.trim()));
}

/** Formats such as PDF start as text and go on in binary, where any character turns up by chance. */
function isEmbeddedData(line: string, path: string): boolean {
  return languageOf(path) === 'unknown' && count(line, /\ufffd/g) > line.length / 10;
}

/** Tests of text handling hold such characters on purpose. */
function isSample(path: string): boolean {
  return TEST_PATH.test(path) && !AGENT_INSTRUCTIONS.test(path);
}

export function unicodeMatches(change: FileChange): ChangeMatch[] {
  const { added, path } = change;
  const matches: ChangeMatch[] = [];
  let done = 0;
  for (let block = 0; block < added.length; block += BLOCK) {
    const bytes = added.subarray(Math.max(0, block - 8), block + BLOCK);
    if (isAscii(bytes)) continue;
    for (const { index } of matchesOf(TELLTALE, bytes.toString('latin1'))) {
      const offset = Math.max(0, block - 8) + index;
      if (offset < done) continue;
      const [start, end] = lineBounds(added, offset);
      done = end - start < LINE_REACH ? end : end - 64;
      const evidence = added.toString('utf8', start, end);
      const [rule, confidence] = isEmbeddedData(evidence, path) ? [] : (judgeLine(evidence, path) ?? []);
      if (rule && confidence)
        matches.push({
          rule,
          confidence: isSample(path) ? 'suspect' : confidence,
          line: change.lineAt(offset),
          evidence,
        });
    }
  }
  return onlyNew(matches, change);
}
