/** As `matchAll`, which makes a copy of the pattern at every call. The pattern must be global. */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  pattern.lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    matches.push(match);
    if (pattern.lastIndex === match.index) pattern.lastIndex++;
  }
  return matches;
}
