// Tells patches and bundles from other files. It is given text that has been unpacked and decoded.
import { isSourceName } from '../git/binary.ts';
import { type Decoration, decorationOf, undecorate } from '../git/patch/decoration.ts';

export const SNIFF_BYTES = 64 * 1024;

const BUNDLE = /^# v[23] git bundle\r?\n/;
const DIFF = /^(?:diff --(?:git|cc) .*\r?\n(?:\r?\n)?[a-z-]|--- .*\r?\n\+\+\+ .*\r?\n@@ -\d)/m;
/** diff(1)'s context and normal formats, and its note on a file that it left out. The parser lists them as unread. */
const OTHER_DIFF = /^(?:\*{15}.*\r?\n\*\*\* \d|\d+(?:,\d+)?[acd]\d+(?:,\d+)?\r?\n[<>] |Only in .+: .)/m;
const CERTAIN_START = /^From [0-9a-f]{40,64} Mon Sep 17 00:00:00 2001\s|^diff --git /;
const LIKELY_START = new RegExp(
  `^(?:${[
    String.raw`diff |--- |\*\*\* |Index: |Only in |\d+(?:,\d+)?[acd]\d+(?:,\d+)?\r?\n`,
    // `git log` and `git show` in their built-in formats, also with a graph or in colour.
    String.raw`(?:\* +)?(?:\x1b|commit [0-9a-f]{4}|[0-9a-f]{7,64} )|tag \S+\r?\nTagger`,
    // --stat, --shortstat, --numstat and --raw.
    String.raw`.* \| +(?:\d|Bin)|\d+ files? changed|[\d-]+\t[\d-]+\t|:\d{6} `,
    String.raw`From[ :]|(?:Subject|Return-Path|Received|Delivered-To|Date|To|MIME-Version|Message-I[Dd]|Content-Type|X-[\w-]+): `,
  ].join('|')})`,
);
const MAIL = /^(?:From .*\n)?(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*){0,200}?(?:From|Subject):/i;
const ENCODED = /^Content-(?:Transfer-Encoding|Type: multipart)/im;
const LOG = /^commit \w{7,}.*\r?\n\w+:? /;
const PATCH_NAME = /\.(?:patch|diff|eml|mbox)$/i;

export interface Reading {
  /** Absent for an ordinary file. A `garbled diff` has wide characters without a byte-order mark. */
  kind?: 'bundle' | 'patch' | 'garbled diff';
  decoration?: Decoration | undefined;
  /** It must also be read as it stands, with the lines that a patch would only remove. */
  alsoPlain?: boolean;
}

export interface Clues {
  name: string;
  /** The user named this very input, so a diff anywhere in it is meant as one. */
  isOperand?: boolean | undefined;
  isExpectedToBeChange?: boolean | undefined;
}

export const isBundle = (head: Buffer): boolean => BUNDLE.test(head.toString('latin1', 0, 20));

/** Whether text that was read as it stands holds a diff that the user may have meant. */
export function holdsDiff(bytes: Buffer, { name, isOperand }: Clues): boolean {
  return isOperand === true && !isSourceName(name) && DIFF.test(bytes.toString('latin1'));
}

const withoutMark = (text: string): string => (text.startsWith('\xef\xbb\xbf') ? text.slice(3) : text);

export function readingOf(head: Buffer, { name, isOperand, isExpectedToBeChange }: Clues): Reading {
  const start = withoutMark(head.toString('latin1', 0, 512)).trimStart();
  const isNamedPatch = isExpectedToBeChange || PATCH_NAME.test(name);
  if (!isNamedPatch && !isOperand && !LIKELY_START.test(start) && !BUNDLE.test(start)) return {};
  // A shell or a reader takes a source file's lines for what they are, however it starts.
  const alsoPlain = !isNamedPatch && isSourceName(name);
  if (BUNDLE.test(start)) return { kind: 'bundle', alsoPlain };
  if (CERTAIN_START.test(start)) return { kind: 'patch', alsoPlain };

  const written = withoutMark(head.toString('latin1', 0, isOperand ? head.length : SNIFF_BYTES));
  const decoration = decorationOf(written);
  const text = decoration ? undecorate(decoration)(written) : written;
  const opening = text.trimStart().slice(0, SNIFF_BYTES);
  const isMail = MAIL.test(opening.replaceAll('\r', ''));
  const isLikely = isMail || LIKELY_START.test(opening.slice(0, 512));
  if (alsoPlain && !isLikely) return {};
  const hasDiff = DIFF.test(text) || ((isLikely || isNamedPatch) && !alsoPlain && OTHER_DIFF.test(opening));
  if (hasDiff || (isMail && ENCODED.test(opening)) || LOG.test(opening)) {
    return { kind: 'patch', decoration, alsoPlain: alsoPlain || !(isLikely || isNamedPatch) };
  }
  return start.includes('\0') && DIFF.test(opening.replaceAll('\0', '')) && /^.{0,4}\0.{0,3}\0.{0,3}\0/s.test(start)
    ? { kind: 'garbled diff' }
    : {};
}
