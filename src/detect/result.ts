import { CATEGORIES } from '../scan/finding.ts';
import { parseStrictJson } from '../text/json.ts';
import { clip } from '../text/words.ts';
import { isRecord } from './activation.ts';
import { isJson } from './json-tokens.ts';
import { type Verdict, verdictFrom } from './verdict.ts';

/** Starts each line of a detection log that the engine printed. */
export const ENGINE_PREFIX = '[engine] ';
/** @limit A result or reasons file of threat-detect | A report is refused, and a result is invalid. */
export const MAX_RESULT_BYTES = 1024 * 1024;
/** @limit Reasons, and warnings, in a result of threat-detect | A report is refused; our own lists are cut. */
const MAX_ENTRIES = 20;
/** @limit Characters in one such reason or warning | A report is refused; our own text is cut. */
const MAX_TEXT = 2000;
const MAX_NAME = 64;
const FIELDS: readonly string[] = [...CATEGORIES, 'reasons', 'warnings'];
const WARNING_FIELDS = ['field', 'code', 'message'];

export interface ResultWarning {
  field: string;
  code: string;
  message: string;
}

export interface Result extends Verdict {
  reasons: string[];
  warnings: ResultWarning[];
}

/** Its message quotes nothing from the result, because it reaches logs that hosts publish. */
export class InvalidResult extends Error {}

export function checkReasons(reasons: unknown): string[] {
  if (!Array.isArray(reasons) || !reasons.every((reason) => typeof reason === 'string')) {
    throw new InvalidResult('the reasons must be a JSON array of strings');
  }
  if (reasons.length > MAX_ENTRIES)
    throw new InvalidResult(`there are ${reasons.length} reasons; the most is ${MAX_ENTRIES}`);
  for (const [index, reason] of reasons.entries()) {
    if (!reason.trim()) throw new InvalidResult(`reason ${index + 1} is blank`);
    if (clip(reason, MAX_TEXT) !== reason)
      throw new InvalidResult(`reason ${index + 1} is over ${MAX_TEXT} characters`);
  }
  return reasons;
}

function isWarning(value: unknown): value is ResultWarning {
  return (
    isRecord(value) &&
    Object.keys(value).length === WARNING_FIELDS.length &&
    WARNING_FIELDS.every((field) => typeof value[field] === 'string')
  );
}

/** A result with its keys in the protocol's order and its lists cut to their bounds. */
export function boundedResult(
  verdict: Verdict,
  reasons: readonly string[],
  warnings: readonly ResultWarning[],
): Result {
  return {
    ...verdictFrom((category) => verdict[category]),
    reasons: reasons.slice(0, MAX_ENTRIES).map((reason) => clip(reason, MAX_TEXT)),
    warnings: warnings.slice(0, MAX_ENTRIES).map(({ field, code, message }) => ({
      field: clip(field, MAX_NAME),
      code: clip(code, MAX_NAME),
      message: clip(message, MAX_TEXT),
    })),
  };
}

function jsonIn(text: string): unknown {
  try {
    return parseStrictJson(text);
  } catch {
    throw new InvalidResult(isJson(text) ? 'it has a duplicate key' : 'it is not one valid JSON value');
  }
}

export function parseResult(text: string): Result {
  const value = jsonIn(text);
  if (!isRecord(value)) throw new InvalidResult('it is not a JSON object');
  if (!Object.keys(value).every((key) => FIELDS.includes(key))) {
    throw new InvalidResult(`it has a field other than ${FIELDS.join(', ')}`);
  }
  const mistyped = CATEGORIES.find((category) => typeof value[category] !== 'boolean');
  if (mistyped) throw new InvalidResult(`${mistyped} must be true or false`);
  const { reasons, warnings = [] } = value;
  if (!Array.isArray(warnings) || !warnings.every(isWarning)) {
    throw new InvalidResult('the warnings must be an array of objects with field, code and message');
  }
  return boundedResult(
    verdictFrom((category) => value[category] === true),
    checkReasons(reasons),
    warnings,
  );
}

export function formatResult(result: Omit<Result, 'warnings'> | Result): string {
  return JSON.stringify(result, null, 2);
}
