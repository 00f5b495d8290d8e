import type { SecretShape } from '../config/secret-shapes.ts';
import { UserError } from '../text/errors.ts';
import { base64DigitsAt } from './base64-digits.ts';
import type { Rule, TextMatch, TextRules } from './rule.ts';
import { rulesOf } from './rules/secret/index.ts';
import { finderOfShape } from './rules/secret/own-shapes.ts';

/** A value that must not appear, whatever its shape. */
interface KnownValue {
  name: string;
  value: string;
}

/** What the caller or the settings add to the built-in rules. */
export type KnownSecret = KnownValue | SecretShape;

/** @limit Shortest value for `--secret-env`, in bytes | A shorter one is refused. */
const SHORTEST_VALUE = 6;
/** The decoders pass over anything shorter, so such values are sought in their encoded spellings. */
const SHORTEST_DECODED = 16;
const ANCHOR_LENGTH = 24;

export const KNOWN_SECRET: Rule = {
  id: 'secret/known-value',
  category: 'secret_leak',
  summary: 'The exact value of a variable that was named as a secret.',
  remedy: 'Rotate the secret, and keep it out of the environment that the agent runs in.',
};

/** The base64 digits that the value alone decides, at each of its three alignments. */
function base64Spellings(bytes: Buffer): string[] {
  return [0, 1, 2].flatMap((shift) => {
    const digits = base64DigitsAt(shift, bytes);
    return [digits, digits.replaceAll('+', '-').replaceAll('/', '_')];
  });
}

function spellingsOf({ name, value }: KnownValue): string[] {
  const text = value.trim();
  const bytes = Buffer.from(text);
  if (bytes.length < SHORTEST_VALUE) {
    throw new UserError(
      `The value of ${name} has fewer than ${SHORTEST_VALUE} characters, so it would match ordinary text.`,
      'Name only variables that hold a secret.',
    );
  }
  if (text.includes('\0')) throw new UserError(`The value of ${name} holds a NUL.`, 'Give it in base64 or hex.');
  const hex = bytes.toString('hex');
  const encoded = bytes.length < SHORTEST_DECODED ? [hex, hex.toUpperCase(), ...base64Spellings(bytes)] : [];
  const quoted = [JSON.stringify(text).slice(1, -1), new URLSearchParams({ '': text }).toString().slice(1)];
  return [...new Set([text, text.replace(/\r?\n/g, '\r\n'), text.replaceAll('\r', ''), ...quoted, ...encoded])];
}

function knownValueRules(secrets: readonly KnownValue[]): TextRules {
  const sought = secrets.flatMap((secret) =>
    spellingsOf(secret).map((spelling) => ({
      message: `The value of ${secret.name}.`,
      bytes: Buffer.from(spelling),
      anchor: [...spelling].slice(0, ANCHOR_LENGTH).join(''),
    })),
  );
  const anchors = sought.map(({ anchor }) => anchor);
  return {
    rules: [KNOWN_SECRET],
    anchors,
    scrambledAnchors: anchors,
    inspect: (subject, hits) =>
      hits.flatMap(({ anchor, offset: start }): TextMatch[] => {
        const { bytes, message } = sought[anchor] as (typeof sought)[number];
        const end = start + bytes.length;
        const found = bytes.equals(subject.bytes.subarray(start, end));
        return found ? [{ rule: KNOWN_SECRET, confidence: 'certain', message, start, end }] : [];
      }),
  };
}

export function knownSecretRules(secrets: readonly KnownSecret[]): TextRules[] {
  const values = secrets.filter((secret) => 'value' in secret);
  const shapes = secrets.filter((secret) => 'prefix' in secret);
  return [
    knownValueRules(values),
    ...(shapes.length > 0 ? [{ rules: [], ...rulesOf(shapes.map(finderOfShape)) }] : []),
  ];
}
