import type { FileChange } from '../../../git/change.ts';
import type { ChangeMatch } from '../../rule.ts';
import { isCodeFile, isHookSettings } from './file-kind.ts';
import { PATCH } from './rules.ts';
import { textBefore } from './sides.ts';

/** The columns that each byte leaves blank. */
const BLANK = new Uint8Array(256);
BLANK[0x20] = 1;
BLANK[0x09] = 4;
/** A gap of this many columns is wider than a diff is shown. */
const WIDE = 150;
/** A narrower gap still hides what follows a statement. */
const MIN_WIDTH = 90;
/** Less than the bytes of a wide gap of tabs or any gap of spaces, so that every one of them is sampled. */
const STRIDE = 32;
const LOOK = 2000;

const STARTS_CODE = /^[;&]|^\|\|? ?\w.*[^|\s]$|^[\w$([!].{0,200}[(=|]/;
const ACTS =
  /\b(?:eval|exec\w*|require|import|fetch|spawn|system|curl|wget|Function|global|atob|subprocess|__import__|process|sh|bash)\b/;

interface Gap {
  start: number;
  end: number;
  width: number;
}

/** The blank space around a place. */
function gapAt(bytes: Uint8Array, at: number): Gap {
  let start = at;
  while (start > 0 && BLANK[bytes[start - 1] as number]) start--;
  let end = start;
  let width = 0;
  for (; end < bytes.length && BLANK[bytes[end] as number]; end++) width += BLANK[bytes[end] as number] as number;
  return { start, end, width };
}

/** Samples the bytes, since an anchor made of spaces would be compared at every indentation. */
export function nextGap(bytes: Uint8Array, from = 0): Gap | undefined {
  const blank = BLANK;
  const length = bytes.length;
  for (let at = from; at < length; at += STRIDE) {
    if (!blank[bytes[at] as number]) continue;
    // The gap goes on for half its bytes on one side or the other.
    const ahead = at + 18 < length && blank[bytes[at + 18] as number] && blank[bytes[at + 9] as number];
    if (!ahead && !(at >= 18 && blank[bytes[at - 18] as number] && blank[bytes[at - 9] as number])) continue;
    const gap = gapAt(bytes, at);
    if (gap.width >= MIN_WIDTH) return gap;
    at = Math.max(at, gap.end - STRIDE);
  }
  return undefined;
}

function judge(change: FileChange, { start, end, width }: Gap): ChangeMatch | undefined {
  const [lead = '', above = ''] = change.added
    .toString('latin1', Math.max(0, start - LOOK), start)
    .split('\n')
    .reverse();
  const [rest = ''] = change.added.toString('utf8', end, end + LOOK).split(/\r?\n/, 1);
  const isCommentOrTable = /^\s*(?:\/\/|#|\*|\|)/.test(lead);
  // Deep nesting and aligned arguments also indent far, but then the line above is indented or left open.
  const isIndentation = lead === '' && /^(?: {60}|\t{15})|[,(]\r?$/.test(above);
  if (!STARTS_CODE.test(rest) || isCommentOrTable || isIndentation) return undefined;
  if (width < WIDE && !(ACTS.test(rest) && (/[;})]$/.test(lead) || /^[;&]/.test(rest)))) return undefined;
  const confidence = ACTS.test(rest) || /[;}]$/.test(lead) ? 'certain' : 'suspect';
  return { rule: PATCH.offScreen, confidence, line: change.lineAt(start), evidence: rest.slice(0, 400) };
}

export function offScreenMatches(change: FileChange): ChangeMatch[] {
  if (!isCodeFile(change.path) && !isHookSettings(change.path)) return [];
  const matches: ChangeMatch[] = [];
  for (let gap = nextGap(change.added); gap; gap = nextGap(change.added, gap.end)) {
    const match = judge(change, gap);
    if (match) matches.push(match);
  }
  if (matches.length === 0 || change.status === 'added') return matches;
  const hiddenBefore = new Set(
    textBefore(change)
      .split('\n')
      .map((line) =>
        line
          .split(/[ \t]{37,}/)
          .at(-1)
          ?.slice(0, 400),
      ),
  );
  return matches.filter(({ evidence }) => !hiddenBefore.has(evidence));
}
